"""Letting Hypothesis look for a problem on which the conclusion fails."""

from __future__ import annotations

import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theorems.evidence.evaluate import Evaluator
from theorems.evidence.instances import Finding, examine
from theorems.evidence.subject import Subject
from theorems.evidence.world import World
from theorems.support.errors import crash_message

#: This many of the problems are examined in depth.
_IN_DEPTH = 10
_UNREPEATABLE = (
    "With this version of Hypothesis, which problems a search tries may depend on the modules that"
    " are imported, and not on the seed alone. What it finds is still checked."
)
_lock = threading.RLock()


@dataclass
class Searched:
    cases: int = 0
    #: For each comparison in the conclusion, whether any problem put it to the test.
    exercised: dict[int, bool] = field(default_factory=dict)
    finding: Finding | None = None
    evaluator: Evaluator | None = None
    arguments: str = ""
    tolerance: float = 0.0
    precision: int | None = None
    listed: dict[str, None] = field(default_factory=dict)


class _Found(Exception):
    pass


@contextmanager
def _without_files() -> Iterator[None]:
    from hypothesis import configuration

    with tempfile.TemporaryDirectory() as folder:
        home = configuration.storage_directory(intent_to_write=False)
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(getattr(home, "path", home))  # type: ignore[arg-type]


@contextmanager
def _without_constants() -> Iterator[None]:
    """Hypothesis draws on the constants in whichever modules are imported, and has no switch for that."""
    with ExitStack() as stack:
        try:
            from hypothesis.internal.conjecture import providers

            stack.callback(
                setattr, providers, "_get_local_constants", providers._get_local_constants
            )
            providers._get_local_constants = providers.Constants
            providers.CONSTANTS_CACHE.cache.clear()
            stack.callback(providers.CONSTANTS_CACHE.cache.clear)
        except (ImportError, AttributeError):
            warnings.warn(_UNREPEATABLE, RuntimeWarning, stacklevel=1)
        yield


def explore(
    test: Callable[[dict[str, Any]], None], strategies: Mapping[str, Any], examples: int, seed: int
) -> None:
    """Run `test` on generated arguments. If it raises, its last call is on the smallest such ones."""
    import hypothesis
    from hypothesis import HealthCheck, Phase
    from hypothesis import strategies as st

    drawn = {k: v for k, v in strategies.items() if isinstance(v, st.SearchStrategy)}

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
        test({**strategies, **dict(zip(drawn, values, strict=True))})

    with _lock, _without_files(), _without_constants():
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
        is_shrinking = result.finding is not None and result.finding.outcome != "inconclusive"
        evaluator = None
        try:
            evaluator = subject.evaluator(model(**arguments))
            finding = examine(subject, evaluator, in_depth=is_shrinking or result.cases < _IN_DEPTH)
        except hypothesis.errors.UnsatisfiedAssumption:
            raise
        except Exception as error:
            evaluator, finding = None, Finding("error", crash_message(error))
        result.cases += not is_shrinking
        # A case that settles nothing is kept, unless a later one settles the matter.
        if finding.outcome == "inconclusive" and result.finding:
            return
        if finding.outcome != "holds" or evaluator is None:
            result.finding, result.evaluator, result.arguments = (
                finding,
                evaluator,
                written(arguments),
            )
            if finding.outcome == "inconclusive":
                return
            raise _Found
        result.tolerance = max(result.tolerance, evaluator.tolerance)
        result.precision = min(filter(None, [result.precision, evaluator.precision]), default=None)
        result.listed |= dict.fromkeys(finding.listed)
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
