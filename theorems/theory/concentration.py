"""How far a random quantity strays from its mean."""

from collections.abc import Callable
from typing import Any

import theorems as th
from theorems.theory.convexity import is_share
from theorems.theory.samples import Sample

__all__ = ["count_events", "exp_of_independent_sum", "hoeffding", "hoeffding_bound"]


def exp_of_independent_sum(
    proof: Any, term: th.Term, cap: th.Term, i: th.Term, *, by: list[Any]
) -> Any:
    """The step E exp(Σ term) ≤ exp(Σ cap), with sums over i.

    `by` must show that the terms are independent, and that E exp(term) ≤ exp(cap) for each i.
    """
    factors, means, caps = (th.Array(f, i) for f in (th.Exp(term), th.E(th.Exp(term)), th.Exp(cap)))
    split = proof.use(th.law("independent-product", x=factors), "Their means multiply.", by=by)
    capped = proof.use(th.law("product-increasing", x=means, y=caps), "So do the bounds.", by=by)
    totals = [th.law("exp-of-total", x=th.Array(exponent, i)) for exponent in (term, cap)]
    return proof.step(
        th.E(th.Exp(th.Sum(term, i))) <= th.Exp(th.Sum(cap, i)),
        "A product of exponentials is the exponential of the sum.",
        by=[split, capped, *totals],
    )


def hoeffding_bound(n: th.Term, epsilon: th.Term) -> th.Term:
    """2·exp(−2nε²)."""
    return 2 * th.Exp(-2 * n * epsilon**2)


def hoeffding(
    proof: Any, sample: Sample, g: Callable[[th.Term], th.Term], epsilon: th.Term, *, by: list[Any]
) -> Any:
    """The step that the sample mean of g misses E g(Z) by ε with a chance of at most 2·exp(−2nε²).

    `by` must show that the sample is i.i.d. like Z, that g is fixed with g(Z) in [0, 1], and ε > 0.
    """
    i, term, typical = sample.i, g(sample.S[sample.i]), g(sample.Z)
    sure = proof.step(
        th.Eq(th.Indicator(is_share(typical)), 1), "At Z the term is in [0, 1].", by=by
    )
    bounded = proof.step(
        th.ForAll(i, th.Eq(th.P(is_share(term)), 1)),
        "So it is at each point, with probability 1.",
        by=[sure.expected(), *by],
    )
    return proof.lemma(
        "hoeffding",
        "The terms are independent, and each has the same mean.",
        by=[bounded, *by],
        n=sample.n,
        X=th.Array(term, i),
        epsilon=epsilon,
        X_bar=th.Mean(term, i),
        mu=th.E(typical),
    )


def count_events(
    proof: Any, name: str, event: th.Formula, k: th.Term, about: str
) -> tuple[th.Term, Any]:
    """For a union bound: how many k have the event, and the fact that below 1 means none."""
    count = proof.let(name, th.Sum(th.Indicator(event), k), about)
    each = proof.step(th.ForAll(k, th.Indicator(event) >= 0), "Each adds 0 or 1 to that count.")
    none = th.And(count >= 0, th.ForAll(k, th.Implies(count < 1, th.Not(event))))
    return count, proof.step(none, "If the count is 0, none does.", by=[count, each.one_term(k)])
