"""Reads a table as people save it, and says what was done to it."""

from __future__ import annotations

import csv
import itertools
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from theorems.conformance import containers
from theorems.conformance.cells import MISSING, Found, decimal_mark, is_number, typed
from theorems.conformance.dates import as_days, holds_dates
from theorems.conformance.limits import MAX_BYTES, check_size
from theorems.conformance.request import listed, quoted
from theorems.support.errors import UsageError

_SAMPLE_LINES, _SAMPLE_CELLS = 300, 20_000
_TOTALS = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|合計|総計|平均")


@dataclass
class Table:
    frame: pd.DataFrame
    notes: list[str]
    dates: list[str]


def _key(name: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def column_named(wanted: str, names: Sequence[str]) -> str:
    matches = [name for name in names if name == wanted] or [
        name for name in names if _key(name) == _key(wanted)
    ]
    if len(matches) != 1:
        problem = "More than one column could be" if matches else "There is no column"
        raise UsageError(
            f"{problem} {quoted(wanted)}. The columns are: {listed(matches or names, 60)}."
        )
    return matches[0]


def read_table(
    path: Path,
    target: str,
    encoding: str | None = None,
    as_text: str | None = None,
    ignored: Sequence[str] = (),
) -> Table:
    """`target` helps to tell the header from a title. `as_text` and `ignored` are not read as numbers."""
    found, untyped = Found(), [*filter(None, [as_text]), *ignored]
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES / 1e9:g} GB, which is the limit.")
        containers.check_named_rightly(path)
        if path.suffix.lower() == ".parquet":
            return _from_parquet(containers.parquet(path), untyped, found)
        # A column of mixed types is dealt with, cell by cell, afterwards.
        quiet = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            with quiet:
                sheet = containers.sheet_as_text(
                    path, lambda cell: _key(cell) == _key(target), found.notes
                )
                return _read(sheet, target, untyped, found, ",")
        with path.open(encoding=encoding or "utf-8-sig", newline="") as file, quiet:
            return _read(file, target, untyped, found, ",;\t|")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(
            f"{path} is not {encoding or 'UTF-8'} text. Name its encoding with --encoding, such as"
            " cp932, cp1252 or utf-16."
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        raise UsageError(
            f"{path} is not a well-formed table: {str(error).rpartition('error: ')[2].strip()}"
        ) from None
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise UsageError(f"There is no text encoding named {quoted(encoding)}.") from None


def _filled(row: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _layout(lines: list[str], target: str, separators: str) -> tuple[str, list[list[str]], int]:
    """The separator, the sample's rows, and which of them is the header."""
    options = []
    for separator in separators:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        widths = Counter(len(row) for row in rows if _filled(row) > 1)
        if widths:
            ((width, agreeing),) = widths.most_common(1)
            usual = Counter(
                _filled(row) for row in rows if len(row) == width and _filled(row)
            ).most_common(1)[0][0]
            full = [k for k, row in enumerate(rows) if _filled(row) >= max(2, usual - 1)]
            named = [k for k in full if _key(target) in map(_key, rows[k])]
            options.append(((bool(named), agreeing, width), separator, rows, (named or full)[0]))
    if not options:
        raise UsageError(
            "The file has no table: it needs two or more columns, separated by commas, semicolons"
            " or tabs."
        )
    return max(options, key=lambda option: option[0])[1:]


def _check_is_header(rows: list[list[str]], header: int, target: str) -> None:
    """It is a row of data if it has numbers over all columns of numbers, and its target is a value."""
    names, below = (
        rows[header],
        [row for row in rows[header + 1 :] if len(row) == len(rows[header])],
    )
    columns = list(zip(*below, strict=True)) or [()] * len(names)
    over_numbers = [
        n
        for n, cells in zip(names, columns, strict=True)
        if 2 * sum(map(is_number, cells[:50])) > len(cells[:50])
    ]
    recurs = any(
        _key(n) == _key(target) and cells.count(n) > 1
        for n, cells in zip(names, columns, strict=True)
    )
    filled = [name.strip() for name in names if name.strip()]
    is_counter = any(filled == [str(k + start) for k in range(len(filled))] for start in (0, 1))
    is_value = all(map(is_number, over_numbers)) and (is_number(target) or recurs)
    if is_value and not (is_counter and not any(map(_filled, rows[:header]))):
        raise UsageError(
            f"The table seems to have no header: line {header + 1}, which holds {quoted(target)}, looks"
            " like a row of data. Add a first line that names the columns."
        )


def _read(file: IO[str], target: str, untyped: list[str], found: Found, separators: str) -> Table:
    lines = list(itertools.islice(file, _SAMPLE_LINES))
    if any("\0" in line for line in lines):
        raise UnicodeError
    separator, rows, header = _layout(lines, target, separators)
    _check_is_header(rows, header, target)
    names = [" ".join(name.lstrip("\ufeff").split()) for name in rows[header]]
    check_size(0, len(names))
    column_named(target, [name for name in names if name])
    if repeated := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise UsageError(f"Two columns are both named {quoted(repeated[0])}.")
    for count, _ in enumerate(file, len(lines) - header):
        if count % 4096 == 0:
            check_size(count, len(names))
    found.notes += [f"The header is line {header + 1}; what stands above it is left out."] * any(
        map(_filled, rows[:header])
    )
    cells = (cell for row in rows[header + 1 :] for cell in row)
    decimal = decimal_mark(itertools.islice(cells, _SAMPLE_CELLS), separator)
    names = [name or f"unnamed column {k}" for k, name in enumerate(names, 1)]
    untyped = [column_named(name, names) for name in untyped]

    def body() -> IO[str]:
        file.seek(0)
        next(
            itertools.islice(csv.reader(iter(file.readline, ""), delimiter=separator), header, None)
        )
        return file

    _check_widths(
        csv.reader(body(), delimiter=separator, skipinitialspace=True), rows[header], header + 2
    )
    is_ragged = max(map(len, rows[header:])) > len(names)

    def parsed(columns: Sequence[str] | None, as_text: Sequence[str]) -> pd.DataFrame:
        return pd.read_csv(
            body(),
            sep=separator,
            header=None,
            names=names,
            usecols=[names.index(name) for name in columns] if columns else None,
            index_col=False,
            # While the mark is unknown, a column with either mark stays text and is looked at closely.
            decimal=decimal or "\x01",
            dtype=dict.fromkeys(as_text, str),
            keep_default_na=False,
            na_values=[*MISSING, "NA", "N/A", "NaN", "NULL", "#N/A"],
            skip_blank_lines=False,
            skipinitialspace=True,
        )

    frame = parsed(names if is_ragged else None, untyped)
    # pandas reads in chunks, so a column with one word in it comes back partly as numbers.
    if mixed := [name for name in names if frame[name].dtype == object]:
        frame[mixed] = parsed(mixed, mixed)[mixed]
    frame.index += header + 2
    return _cleaned(frame, decimal, untyped, found)


def _from_parquet(frame: pd.DataFrame, untyped: list[str], found: Found) -> Table:
    untyped = [column_named(name, list(frame.columns)) for name in untyped]
    for name in frame.columns:
        if name in untyped:
            frame[name] = frame[name].astype("string")
        elif holds_dates(frame[name]):
            found.notes.append(f"{quoted(name)} holds dates, and is read as a number of days.")
            found.dates.append(name)
            frame[name] = as_days(frame[name])
        elif frame[name].dtype.kind in "iuf" and not isinstance(frame[name].dtype, np.dtype):
            frame[name] = frame[name].astype(float)
    return _cleaned(frame, ".", untyped, found)


def _check_widths(rows: Iterable[list[str]], header: list[str], first_line: int) -> None:
    """pandas would fill a short row up silently."""
    named = max(k for k, name in enumerate(header, 1) if name.strip())
    for line, row in enumerate(rows, first_line):
        if (
            len(row) != len(header)
            and _filled(row)
            and (len(row) < named or _filled(row[len(header) :]))
        ):
            raise UsageError(
                f"Line {line} has {len(row)} cell{'s' * (len(row) != 1)}, and the header has"
                f" {len(header)}. It starts with {quoted(row[0][:40])}."
            )


def _cleaned(frame: pd.DataFrame, decimal: str | None, untyped: list[str], found: Found) -> Table:
    is_empty = frame.isna().all(axis=1)
    if is_empty.any():
        found.notes.append(f"{is_empty.sum():,} empty row(s) are left out.")
        frame = frame[~is_empty]
    if len(frame) and _TOTALS.fullmatch(label := _key(frame.iloc[-1].dropna().iloc[0])):
        raise UsageError(
            f"Line {frame.index[-1]} starts with {quoted(label)}, so it looks like a summary and not a"
            " row of data. Remove it."
        )
    for name in frame.columns:
        if name not in untyped and frame[name].dtype.kind not in "iuf":
            frame[name] = typed(frame[name], decimal, found)
    found.check()
    return Table(frame, found.notes, found.dates)
