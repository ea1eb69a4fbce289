"""Letting Hypothesis look for a problem on which the conclusion fails."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import numpy as np

from theorems.evidence.instances import Finding, Subject, examine
from theorems.evidence.world import World
from theorems.support.errors import crash_message

#: The proof's own steps are evaluated on this many of the problems.
_WITH_STEPS = 10
_lock = threading.RLock()


@dataclass
class Searched:
    cases: int = 0
    #: For each comparison in the conclusion, whether any problem put it to the test.
    exercised: dict[int, bool] = field(default_factory=dict)
    finding: Finding | None = None
    world: World | None = None
    arguments: str = ""
    tolerance: float = 0.0


class _Found(Exception):
    pass


@contextmanager
def _repeatable() -> Iterator[None]:
    """Keep Hypothesis from drawing on whichever modules are imported, and from writing files."""
    from hypothesis import configuration
    from hypothesis.internal.conjecture import providers

    with (
        _lock,
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(providers, "_get_local_constants", providers.Constants, create=True),
    ):
        home = configuration.storage_directory(intent_to_write=False)
        configuration.set_hypothesis_home_dir(folder)
        providers.CONSTANTS_CACHE.cache.clear()
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home.path)
            providers.CONSTANTS_CACHE.cache.clear()


def explore(
    test: Callable[[dict[str, Any]], None], strategies: Mapping[str, Any], examples: int, seed: int
) -> None:
    """Run `test` on generated arguments. If it raises, its last call is on the smallest such ones."""
    import hypothesis
    from hypothesis import HealthCheck, Phase
    from hypothesis import strategies as st

    drawn = {
        k: v if isinstance(v, st.SearchStrategy) else st.just(v) for k, v in strategies.items()
    }

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        print_blob=False,
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.target, Phase.shrink],
    )
    @hypothesis.given(st.tuples(*drawn.values()))
    def run(values: tuple[Any, ...]) -> None:
        test(dict(zip(drawn, values, strict=True)))

    with _repeatable():
        run()


def search(
    subject: Subject,
    model: Callable[..., World],
    strategies: Mapping[str, Any],
    examples: int,
    seed: int,
) -> Searched:
    import hypothesis

    result = Searched()

    def test(arguments: dict[str, Any]) -> None:
        is_shrinking = result.finding is not None
        try:
            world = model(**arguments)
            finding = examine(
                subject, subject.evaluator(world), steps=is_shrinking or result.cases < _WITH_STEPS
            )
        except hypothesis.errors.UnsatisfiedAssumption:
            raise
        except Exception as error:
            world, finding = None, Finding("error", crash_message(error))
        result.cases += not is_shrinking
        if finding.outcome != "holds":
            result.finding, result.world, result.arguments = finding, world, written(arguments)
            raise _Found
        result.tolerance = max(result.tolerance, world.tolerance if world else 0.0)
        with np.errstate(all="ignore"):
            for place, reading in enumerate(finding.conclusion):
                result.exercised[place] = result.exercised.get(place, False) or reading.is_exercised
                if (tightness := reading.tightness) is not None:
                    hypothesis.target(round(tightness, 9), label=str(place))

    # A conditional part of the conclusion may need more problems before one meets its condition.
    for factor in (1, 4, 16):
        with suppress(_Found, hypothesis.errors.Unsatisfiable):
            explore(test, strategies, factor * examples, seed + factor - 1)
        if result.finding or all(result.exercised.values()):
            break
    return result


def written(arguments: Mapping[str, Any]) -> str:
    def plain(value: Any) -> str:
        if callable(value) and hasattr(value, "__name__"):
            return value.__name__
        return repr(value.tolist() if isinstance(value, np.ndarray) else value)

    return ", ".join(f"{name}={plain(value)}" for name, value in arguments.items())
