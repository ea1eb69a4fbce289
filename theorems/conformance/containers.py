"""Tables that are no text: a workbook, which becomes the text of its sheet, and Parquet."""

from __future__ import annotations

import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from theorems.conformance.limits import MAX_ROWS, MAX_WORKBOOK_BYTES, check_size
from theorems.conformance.request import listed, quoted
from theorems.support.errors import UsageError

_KINDS = {
    b"PK\x03\x04": ("an Excel workbook, or another zip archive", ".xlsx"),
    b"\xd0\xcf\x11\xe0": ("a workbook in Excel's old format, or one with a password", ""),
    b"PAR1": ("a Parquet file", ".parquet"),
}


def check_named_rightly(path: Path) -> None:
    with path.open("rb") as file:
        what, suffix = _KINDS.get(file.read(4), ("", path.suffix.lower()))
    if what and (suffix != path.suffix.lower() or not suffix):
        remedy = f"Rename it to end in {suffix}." if suffix else "Save it as plain .xlsx or .csv."
        raise UsageError(f"{path} is {what}. {remedy}")


@contextmanager
def _as_a(what: str, path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except ImportError as error:
        raise UsageError(
            f"Reading {path} needs {error.name or 'more packages'}. In a clone of this"
            ' project, run: pip install ".[ml]"'
        ) from None
    except Exception as error:  # Neither library's errors share a base class.
        raise UsageError(f"{path} cannot be read as {what}: {error}") from None


def sheet_as_text(path: Path, is_target: Callable[[object], bool], notes: list[str]) -> io.StringIO:
    """The sheet that names the target, with one line for each of its rows."""
    with _as_a("a workbook", path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise UsageError(
                    f"{path} unpacks to more than {MAX_WORKBOOK_BYTES / 1e6:g} MB, which is"
                    " the limit. Save it as .csv."
                )
        with pd.ExcelFile(path, engine="openpyxl") as book:

            def rows(sheet: str, most: int) -> pd.DataFrame:
                return pd.read_excel(
                    book, sheet, header=None, dtype=object, nrows=most, keep_default_na=False
                )

            names = list(map(str, book.sheet_names))
            having = [
                name
                for name in names
                if len(names) > 1 and rows(name, 300).map(is_target).any(axis=None)
            ]
            sheet = (having or names)[0]
            cells = rows(sheet, MAX_ROWS).fillna("")
    if len(names) > 1:
        notes.append(
            f"The sheet {quoted(sheet)} is read, and not {listed([n for n in names if n != sheet])}."
        )
    text = io.StringIO(newline="")
    csv.writer(text).writerows(cells.itertuples(index=False))
    text.seek(0)
    return text


def parquet(path: Path) -> pd.DataFrame:
    with _as_a("Parquet", path):
        from pyarrow.parquet import read_metadata

        about = read_metadata(path)
        check_size(about.num_rows, about.num_columns)
        frame = pd.read_parquet(path)
    frame = frame.reset_index(drop=not any(frame.index.names))
    return frame.set_axis(range(1, len(frame) + 1)).rename(columns=str)
