"""Decides what a column of text holds: numbers, dates or categories. It never guesses between readings."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pandas as pd

from theorems.support.errors import UsageError

MISSING = ["", "-", "--", "–", "—", ".", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"]
_UNIT = r"[$€£¥%円]"
_GROUPED = {".": r"\d{1,3}(?:[,' ]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}", ",": r"\d{1,3}(?:[.' ]\d{3})+"}
_TIME = r"(?:[ t]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z| ?[+-]\d\d:?\d\d)?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = rf"\d{{4}}[-/.年] ?\d\d?[-/.月] ?\d\d?日?{_TIME}"
_YEAR_LAST = rf"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}}){_TIME}"
_NAMED_MONTH = rf"(?:\d\d?[-. ]+{_MONTH}[-, ]+|{_MONTH} \d\d?,? )(?:\d\d|\d{{4}}){_TIME}"


def _number_pattern(decimal: str) -> str:
    point = re.escape(decimal)
    return rf"[-+]?(?:(?:{_GROUPED[decimal]}|\d+)(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that some cell can only be read with; None if every cell could be read with either."""
    cells = [re.sub(_UNIT, "", cell).strip().lower() for cell in cells]
    votes = {
        mark: sum(
            bool(re.fullmatch(_number_pattern(mark), c))
            and (not re.fullmatch(_number_pattern(other), c) or bool(re.match(rf"-?0\{mark}", c)))
            for c in cells
        )
        for mark, other in (".,", ",.")
    }
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    return (
        "."
        if separator == "," or (separator == "\t" and not any("," in cell for cell in cells))
        else None
    )


def typed(column: pd.Series, decimal: str | None, notes: list[str]) -> pd.Series:
    """The column, whose index holds line numbers, as numbers or as cleaned text."""
    text = (
        column.astype("string").str.normalize("NFKC").str.strip().str.lower().str.replace("−", "-")
    )
    text = text.mask(text.isin(MISSING))
    present = text.dropna()
    digits = present.str.replace(rf"^([-+]?){_UNIT} ?| ?{_UNIT}$", r"\1", regex=True).str.replace(
        r"^\((.+)\)$", r"-\1", regex=True
    )
    is_number = {mark: digits.str.fullmatch(_number_pattern(mark)) for mark in ".,"}
    if (is_number["."] | is_number[","]).sum() * 2 > len(present):
        if (
            decimal is None
            and (
                unsure := digits[is_number["."] & is_number[","] & digits.str.contains("[.,]")]
            ).size
        ):
            raise _bad_cell(
                column,
                unsure.index[0],
                "could be a decimal or a number of thousands. Save the table without thousands"
                " separators, with commas between cells and a point for decimals",
            )
        mark = decimal or max(".,", key=lambda mark: is_number[mark].sum())
        if not is_number[mark].all():
            raise _bad_cell(
                column,
                digits.index[~is_number[mark]][0],
                f"is not a number with the decimal mark {mark!r}, as the rest of the column is."
                " Mend it, or leave it empty",
            )
        units = present.str.extract(f"({_UNIT})", expand=False).fillna("")
        if units.nunique() > 1:
            raise _bad_cell(
                column,
                units.index[units != units.mode()[0]][0],
                "has another unit than the rest of the column",
            )
        notes += [f"The sign {units.iloc[0]} in {column.name!r} is left off."] * bool(units.iloc[0])
        plain = digits.str.replace(
            r"[,' ]" if mark == "." else r"[.' ]", "", regex=True
        ).str.replace(",", ".")
        return plain.astype(float).reindex(column.index)
    if present.str.fullmatch(f"{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED_MONTH}").sum() * 2 > len(present):
        notes.append(f"{column.name!r} holds dates, and is read as a number of days.")
        return _days(column, present).reindex(column.index)
    if present.nunique() < column[present.index].nunique():
        notes.append(
            f"In {column.name!r}, values that differ only in letter case or spacing count as one."
        )
    return text.astype(object).where(text.notna(), float("nan"))


def _days(column: pd.Series, present: pd.Series) -> pd.Series:
    spelled = present.str.replace("[年月]", "-", regex=True).str.replace("日", "").str.upper()
    is_year_last = present.str.fullmatch(_YEAR_LAST)
    first, second = (
        present[is_year_last].str.extract(r"(\d+)\D(\d+)")[k].astype(int) for k in (0, 1)
    )
    if (first > 12).any() == (second > 12).any() and (first != second).any():
        raise _bad_cell(
            column,
            first.index[first != second][0],
            "could have the day or the month first. Write dates as 2024-12-31",
        )
    dates = pd.concat(
        pd.to_datetime(spelled[rows], format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        for rows, day_first in ((is_year_last, bool((first > 12).any())), (~is_year_last, False))
        if rows.any()
    )
    if dates.isna().any():
        raise _bad_cell(
            column, dates.index[dates.isna()][0], "is not a date, as the rest of the column is"
        )
    return (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)


def _bad_cell(column: pd.Series, line: int, problem: str) -> UsageError:
    return UsageError(f"Line {line}, column {column.name!r}: {str(column[line])[:60]!r} {problem}.")
