"""A run as JSON. Loading one only reads data: nothing in it is imported or evaluated."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import msgspec

from theorems.records import integrity, old_runs
from theorems.records.run import FORMAT, Run
from theorems.support.errors import UsageError

MAX_BYTES = 200_000_000


class _Header(msgspec.Struct):
    format: int


def _plain(value: Any) -> Any:
    """A NumPy scalar that an author passed in place of a number or a string."""
    return value.item()


def encode(run: Run) -> bytes:
    return msgspec.json.encode(run, enc_hook=_plain) + b"\n"


def load(path: Path) -> Run:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(
                f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit for a saved run."
            )
        content = path.read_bytes()
        found = msgspec.json.decode(content, type=_Header).format
        if found != FORMAT:
            raise UsageError(
                f"{path} has the format {found}, and this version reads format {FORMAT}."
            )
        run = msgspec.json.decode(content, type=Run)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is damaged, or is not a saved run: {error}.") from None
    old_runs.add_numbers(run)
    integrity.check(run)
    return run
