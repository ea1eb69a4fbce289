"""Reads a CSV or TSV file as people save it, and says what was done to it."""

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

import pandas as pd

from theorems.conformance.cells import MISSING, decimal_mark, typed
from theorems.conformance.limits import MAX_BYTES, check_size
from theorems.support.errors import UsageError

_SAMPLE_LINES, _SAMPLE_CELLS = 300, 20_000
_TOTALS = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|合計|総計|平均")


@dataclass
class Table:
    frame: pd.DataFrame
    notes: list[str]


def _key(name: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def column_named(wanted: str, names: Sequence[str]) -> str:
    matches = [name for name in names if name == wanted] or [
        name for name in names if _key(name) == _key(wanted)
    ]
    if len(matches) != 1:
        problem = "More than one column could be" if matches else "There is no column"
        listed = ", ".join(map(repr, (matches or names)[:60])) + ", …" * (
            len(matches or names) > 60
        )
        raise UsageError(f"{problem} {wanted!r}. The columns are: {listed}.")
    return matches[0]


def read_table(
    path: Path, target: str, encoding: str | None = None, as_text: str | None = None
) -> Table:
    """`target` helps to tell the header from a title. The column `as_text` is not read as numbers."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES / 1e9:g} GB, which is the limit.")
        # A column of mixed types is dealt with, cell by cell, afterwards.
        quiet = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
        with path.open(encoding=encoding or "utf-8-sig", newline="") as file, quiet:
            return _read(file, target, as_text)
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
        raise UsageError(f"There is no text encoding named {encoding!r}.") from None


def _filled(row: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _layout(lines: list[str], target: str) -> tuple[str, list[list[str]], int]:
    """The separator, the sample's rows, and which of them is the header."""
    options = []
    for separator in ",;\t|":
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


def _read(file: IO[str], target: str, as_text: str | None) -> Table:
    lines = list(itertools.islice(file, _SAMPLE_LINES))
    if any("\0" in line for line in lines):
        raise UnicodeError
    separator, rows, header = _layout(lines, target)
    names = [" ".join(name.lstrip("\ufeff").split()) for name in rows[header]]
    check_size(0, len(names))
    column_named(target, [name for name in names if name])
    if repeated := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise UsageError(f"Two columns are both named {repeated[0]!r}.")
    for count, _ in enumerate(file, len(lines) - header):
        if count % 4096 == 0:
            check_size(count, len(names))
    notes = [f"The header is line {header + 1}; what stands above it is left out."] * any(
        map(_filled, rows[:header])
    )
    cells = (cell for row in rows[header + 1 :] for cell in row)
    decimal = decimal_mark(itertools.islice(cells, _SAMPLE_CELLS), separator)
    names = [name or f"unnamed column {k}" for k, name in enumerate(names, 1)]
    kept_as_text = column_named(as_text, names) if as_text else None

    def body() -> IO[str]:
        file.seek(0)
        next(
            itertools.islice(csv.reader(iter(file.readline, ""), delimiter=separator), header, None)
        )
        return file

    _check_widths(
        csv.reader(body(), delimiter=separator, skipinitialspace=True), rows[header], header + 2
    )
    frame = pd.read_csv(
        body(),
        sep=separator,
        header=None,
        names=names,
        usecols=range(len(names)) if max(map(len, rows[header:])) > len(names) else None,
        index_col=False,
        # While the mark is unknown, a column with either mark stays text and is looked at closely.
        decimal=decimal or "\x01",
        dtype={kept_as_text: str} if kept_as_text else None,
        keep_default_na=False,
        na_values=[*MISSING, "NA", "N/A", "NaN", "NULL", "#N/A"],
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    frame.index += header + 2
    return Table(_cleaned(frame, decimal, kept_as_text, notes), notes)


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
                f" {len(header)}. It starts with {row[0][:40]!r}."
            )


def _cleaned(
    frame: pd.DataFrame, decimal: str | None, as_text: str | None, notes: list[str]
) -> pd.DataFrame:
    is_empty = frame.isna().all(axis=1)
    if is_empty.any():
        notes.append(f"{is_empty.sum():,} empty row(s) are left out.")
        frame = frame[~is_empty]
    if len(frame) and _TOTALS.fullmatch(label := _key(frame.iloc[-1].dropna().iloc[0])):
        raise UsageError(
            f"Line {frame.index[-1]} starts with {label!r}, so it looks like a summary and not a"
            " row of data. Remove it."
        )
    for name in frame.columns:
        if name != as_text and frame[name].dtype.kind not in "iuf":
            frame[name] = typed(frame[name], decimal, notes)
    return frame
