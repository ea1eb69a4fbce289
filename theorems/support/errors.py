"""The errors that name a user's mistake, and how a crash is put into words."""

import traceback
from pathlib import Path


class UsageError(ValueError):
    """Bad input. The message names the cause; the command prints it and exits with status 2."""


class StatementError(UsageError):
    """A claim is written in a way that has no meaning."""


class WorldError(UsageError):
    """The numbers of an instance do not fit the statement."""


class NotEvaluable(WorldError):
    """A formula needs something that this world does not give."""


class Undecided(WorldError):
    """A formula has a value in this world, but the finest numbers could not find it."""


def crash_message(error: BaseException) -> str:
    if isinstance(error, UsageError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"
    return f"{type(error).__name__}: {error} ({place})"
