"""Decides what a column of text holds: numbers, dates or categories. It never guesses between readings."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from theorems.conformance import dates
from theorems.conformance.request import quoted
from theorems.support.errors import UsageError

MISSING = ["", "-", "--", "–", "—", ".", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"]
_MAX_LISTED = 50
_UNIT = r"[$€£¥%円]"
_GROUPED = {".": r"\d{1,3}(?:[,' ]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}", ",": r"\d{1,3}(?:[.' ]\d{3})+"}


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


def is_number(cell: str) -> bool:
    plain = re.sub(_UNIT, "", cell).strip().lower()
    return any(re.fullmatch(_number_pattern(mark), plain) for mark in ".,")


@dataclass
class Found:
    """What reading the columns brought to light."""

    notes: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    #: The first damaged cells of each column, with their lines, and how many there are in all.
    damaged: list[tuple[int, str]] = field(default_factory=list)
    count: int = 0

    def spoiled(self, column: pd.Series, lines: Iterable[int], problem: str) -> None:
        lines = list(lines)
        self.count += len(lines)
        self.damaged += [
            (
                line,
                f"Line {line}, column {quoted(column.name)}: {quoted(str(column[line])[:60])} {problem}.",
            )
            for line in lines[:_MAX_LISTED]
        ]

    def check(self) -> None:
        lines = [words for _, words in sorted(self.damaged)[:_MAX_LISTED]]
        if self.count > 1:
            more = [f"… and {self.count - len(lines):,} more."] * (self.count > len(lines))
            lines = [
                f"{self.count:,} cells cannot be read. Mend them, or leave them empty.",
                *lines,
                *more,
            ]
        if lines:
            raise UsageError("\n  ".join(lines))


def typed(column: pd.Series, decimal: str | None, found: Found) -> pd.Series:
    """The column, whose index holds line numbers, as numbers or as cleaned text."""
    text = (
        column.astype("string").str.normalize("NFKC").str.strip().str.lower().str.replace("−", "-")
    )
    text = text.mask(text.isin(MISSING))
    present = text.dropna()
    digits = present.str.replace(rf"^([-+]?){_UNIT} ?| ?{_UNIT}$", r"\1", regex=True).str.replace(
        r"^\((.+)\)$", r"-\1", regex=True
    )
    fits = {mark: digits.str.fullmatch(_number_pattern(mark)) for mark in ".,"}
    if (fits["."] | fits[","]).sum() * 2 > len(present):
        return _numbers(column, present, digits, fits, decimal, found)
    if present.str.fullmatch(dates.ANY).sum() * 2 > len(present):
        found.notes.append(f"{quoted(column.name)} holds dates, and is read as a number of days.")
        found.dates.append(str(column.name))
        return dates.days(present, partial(found.spoiled, column)).reindex(column.index)
    if present.nunique() < column[present.index].nunique():
        found.notes.append(
            f"In {quoted(column.name)}, values that differ only in letter case or spacing count as one."
        )
    return text.astype(object).where(text.notna(), float("nan"))


def _numbers(
    column: pd.Series,
    present: pd.Series,
    digits: pd.Series,
    fits: dict[str, pd.Series],
    decimal: str | None,
    found: Found,
) -> pd.Series:
    if decimal is None:
        unsure = digits[fits["."] & fits[","] & digits.str.contains("[.,]")]
        found.spoiled(
            column,
            unsure.index[:1],
            "could be a decimal or a number of thousands. Save the table without thousands"
            " separators, with commas between cells and a point for decimals",
        )
    mark = decimal or max(".,", key=lambda mark: fits[mark].sum())
    problem = f"is not a number with the decimal mark {quoted(mark)}, as the rest of the column is"
    found.spoiled(column, digits.index[~fits[mark]], problem)
    digits = digits[fits[mark]]
    units = present[fits[mark]].str.extract(f"({_UNIT})", expand=False).fillna("")
    for unit in units.mode()[:1]:
        found.spoiled(
            column, units.index[units != unit], "has another unit than the rest of the column"
        )
        found.notes += [f"The sign {unit} in {quoted(column.name)} is left off."] * bool(unit)
    plain = digits.str.replace(r"[,' ]" if mark == "." else r"[.' ]", "", regex=True)
    return plain.str.replace(",", ".").astype(float).reindex(column.index)
