"""How far a random quantity strays from its mean."""

from typing import Any

import theorems as th

__all__ = ["chebyshev", "count_events", "hoeffding", "hoeffding_bound"]


def chebyshev(proof: Any, error: th.Term, epsilon: th.Term, *, by: list[Any]) -> Any:
    """The fact ε²·P(|error| ≥ ε) ≤ E[error²]. `by` must show that ε is not negative."""
    return proof.step(
        epsilon**2 * th.Indicator(abs(error) >= epsilon) <= error**2,
        "Where the estimate is off by ε, its squared error is at least ε².",
        by=by,
    ).expected()


def hoeffding_bound(n: th.Term, epsilon: th.Term) -> th.Term:
    """2·exp(−2nε²)."""
    return 2 * th.Exp(-2 * n * epsilon**2)


def hoeffding(
    proof: Any, error: th.Term, n: th.Term, epsilon: th.Term, *, given: list[Any], every: Any = None
) -> Any:
    """On trust: if the assumptions `given` hold and ε ≥ 0, P(|error| ≥ ε) ≤ 2·exp(−2nε²).

    The caller vouches that they make `error` a mean of n independent terms in [0, 1], less its
    expectation. `every` is a variable in `error`, for each value of which this is so.
    """
    tail = th.P(abs(error) >= epsilon) <= hoeffding_bound(n, epsilon)
    conditions = th.And(*(assumption.formula for assumption in given), epsilon >= 0)
    return proof.trust(
        th.Implies(conditions, tail if every is None else th.ForAll(every, tail)),
        "Hoeffding's inequality, for the mean of independent losses in [0, 1].",
    )


def count_events(
    proof: Any, name: str, event: th.Formula, k: th.Term, about: str
) -> tuple[th.Term, Any]:
    """For a union bound: how many k have the event, and the fact that below 1 means none."""
    count = proof.let(name, th.Sum(th.Indicator(event), k), about)
    each = proof.step(th.ForAll(k, th.Indicator(event) >= 0), "Each adds 0 or 1 to that count.")
    none = th.And(count >= 0, th.ForAll(k, th.Implies(count < 1, th.Not(event))))
    return count, proof.step(none, "If the count is 0, none does.", by=[count, each.one_term(k)])
