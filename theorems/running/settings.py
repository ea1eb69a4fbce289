"""What a run's results depend on, beside its claims."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import get_args

from theorems.evidence.mean import check_seed
from theorems.records.run import Effort
from theorems.support.errors import UsageError


@dataclass(frozen=True)
class Settings:
    seed: int
    effort: Effort
    #: Whether a check that takes long says so on standard error.
    announce: bool = field(default=False, compare=False)
    #: Whether every theorem gets exercises, and not only the headline ones.
    all_exercises: bool = False


def checked_settings(seed: int, effort: Effort) -> Settings:
    check_seed(seed)
    if effort not in get_args(Effort):
        raise UsageError(f"The effort is one of {', '.join(get_args(Effort))}, not {effort!r}.")
    return Settings(int(seed), effort)
