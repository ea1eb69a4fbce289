"""Dates in their common spellings, as numbers of days. It never guesses an order or a century."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

_TIME = r"(?:[ t]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z| ?[+-]\d\d:?\d\d)?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = rf"\d{{4}}[-/.年] ?\d\d?[-/.月] ?\d\d?日?{_TIME}"
_YEAR_LAST = rf"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}}){_TIME}"
_NAMED_MONTH = rf"(?:\d\d?[-. ]+{_MONTH}[-, ]+|{_MONTH} \d\d?,? )(?:\d\d|\d{{4}}){_TIME}"

ANY = f"{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED_MONTH}"
_SHORT_YEAR = rf"^(.*[-/., ])(\d\d)({_TIME})$"
_REMEDY = "Write dates as 2024-12-31"


def holds_dates(column: pd.Series) -> bool:
    is_object = column.dtype == object
    return column.dtype.kind == "M" or (
        is_object and pd.api.types.infer_dtype(column) in ("date", "datetime")
    )


def as_days(column: pd.Series) -> pd.Series:
    """In milliseconds first, since nanoseconds end in the year 2262."""
    if column.dtype.kind == "M":
        moments = (column.dt.tz_convert(None) if column.dt.tz else column).to_numpy(
            "datetime64[ms]"
        )
    else:
        moments = np.array(
            [pd.Timestamp(value).asm8 if pd.notna(value) else "NaT" for value in column],
            "datetime64[ms]",
        )
    return pd.Series((moments - np.datetime64(0, "ms")) / np.timedelta64(1, "D"), column.index)


def days(present: pd.Series, spoiled: Callable[[Iterable[int], str], None]) -> pd.Series:
    """`present` is lower-case text. `spoiled` is told of the lines that cannot be read, and why."""
    is_year_last = present.str.fullmatch(_YEAR_LAST)
    first, second, third = (
        present[is_year_last].str.extract(r"(\d+)\D(\d+)\D(\d+)")[k].astype(int) for k in range(3)
    )
    if (first > 12).any() == (second > 12).any() and (first != second).any():
        spoiled(
            first.index[first != second][:1], f"could have the day or the month first. {_REMEDY}"
        )
    elif (
        len(first)
        and third.between(1, 31).all()
        and (second <= 12).all()
        and present[is_year_last].str.match(r"\d\d").all()
    ):
        spoiled(first.index[first != third][:1], f"could have the day or the year first. {_REMEDY}")
    short = (
        present[is_year_last | present.str.fullmatch(_NAMED_MONTH)]
        .str.extract(_SHORT_YEAR)
        .dropna()
    )
    years = short[1].astype(int)
    if not ((years < 50).all() or (years >= 69).all()):
        spoiled(
            years.index[years >= 50][:1],
            f"has a year of two digits, whose century is not clear. {_REMEDY}",
        )
    spelled = present.copy()
    spelled[short.index] = (
        short[0] + (years + np.where(years < 50, 2000, 1900)).astype(str) + short[2]
    )
    spelled = spelled.str.replace("[年月]", "-", regex=True).str.replace("日", "").str.upper()
    found = pd.concat(
        as_days(
            pd.to_datetime(
                spelled[rows], format="mixed", dayfirst=day_first, errors="coerce", utc=True
            )
        )
        for rows, day_first in ((is_year_last, bool((first > 12).any())), (~is_year_last, False))
        if rows.any()
    )
    spoiled(found.index[found.isna()], "is not a date, as the rest of the column is")
    return found
