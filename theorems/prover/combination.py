"""Looking for weights that add facts up to 0 > 0: an LP finds the facts, and elimination the weights."""

from __future__ import annotations

import itertools
import threading
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import highspy
from flint import fmpq, fmpq_mat

from theorems.kernel.normal import Monomial
from theorems.kernel.signs import Known, combined
from theorems.support.work import spend


class _Solver(threading.local):
    """One for each thread, since making one takes as long as solving. A new model resets it."""

    def __init__(self) -> None:
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("solver", "simplex")
        self.highs.setOptionValue("presolve", "off")
        self.highs.setOptionValue("simplex_iteration_limit", 5000)


_solver = _Solver()


def absurd_combination(facts: Sequence[Known]) -> Known | None:
    facts = _usable(facts)
    if not any(fact.relation == ">" for fact in facts):
        return None
    support = _proposed_support(facts)
    if (weights := _exact_weights(support) if support else None) is None:
        return None
    parts = list(zip(weights, support, strict=True))
    if any(weight < 0 for weight, fact in parts if fact.relation != "="):
        return None
    return combined(*parts)


def _usable(facts: Sequence[Known]) -> list[Known]:
    """Drop each fact with a term that no other fact could cancel."""
    signed = [(fact, *_signs(fact)) for fact in facts]
    while True:
        spend(sum([len(fact.poly.terms) for fact, _, _ in signed]) // 2)
        free = Counter(
            [m for fact, _, _ in signed if fact.relation == "=" for m in fact.poly.terms]
        )
        positive = set[Monomial]().union(*[added for _, added, _ in signed])
        negative = set[Monomial]().union(*[subtracted for _, _, subtracted in signed])
        alone = {monomial for monomial, count in free.items() if count == 1}
        if not (stuck := (positive ^ negative).difference(free) | (alone - positive - negative)):
            return [fact for fact, _, _ in signed]
        signed = [each for each in signed if stuck.isdisjoint(each[0].poly.terms)]


def _signs(fact: Known) -> tuple[set[Monomial], set[Monomial]]:
    """The terms that an inequality adds, and those that it subtracts."""
    terms = {} if fact.relation == "=" else fact.poly.terms
    positive = {monomial for monomial, weight in terms.items() if weight.numerator > 0}
    return positive, terms.keys() - positive


def _rows(facts: Sequence[Known]) -> list[dict[int, Fraction | int]]:
    """One row for each monomial, which must cancel, and a last one for the strict facts."""
    rows: dict[Monomial, dict[int, Fraction | int]] = {}
    for column, fact in enumerate(facts):
        for monomial, weight in fact.poly.terms.items():
            rows.setdefault(monomial, {})[column] = weight
    strict: dict[int, Fraction | int] = {
        k: 1 for k, fact in enumerate(facts) if fact.relation == ">"
    }
    return [*(rows[monomial] for monomial in sorted(rows)), strict]


def _proposed_support(facts: Sequence[Known]) -> list[Known]:
    rows, lp = _rows(facts), highspy.HighsLp()
    scales = [max(map(abs, fact.poly.terms.values()), default=1) for fact in facts]  # type: ignore[type-var]
    is_free = [fact.relation == "=" for fact in facts]
    lp.num_col_, lp.num_row_ = len(facts), len(rows)
    lp.col_cost_ = [1.0 - free for free in is_free]
    lp.col_lower_ = [-highspy.kHighsInf if free else 0.0 for free in is_free]
    lp.col_upper_ = [highspy.kHighsInf] * len(facts)
    lp.row_lower_ = lp.row_upper_ = [0.0] * (len(rows) - 1) + [1.0]
    values = [float(w / scales[column]) for row in rows[:-1] for column, w in row.items()]  # type: ignore[operator]
    lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    lp.a_matrix_.start_ = list(itertools.accumulate(map(len, rows), initial=0))
    lp.a_matrix_.index_ = [column for row in rows for column in row]
    lp.a_matrix_.value_ = values + [1.0] * len(rows[-1])
    solver = _solver.highs
    solver.passModel(lp)
    solver.run()
    spend(2000 + len(values) * (2 + solver.getInfo().simplex_iteration_count // 100))
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    weights = solver.getSolution().col_value
    return [fact for fact, weight in zip(facts, weights, strict=True) if abs(weight) > 1e-11]


def _exact_weights(support: Sequence[Known]) -> list[Fraction] | None:
    rows = _rows(support)
    spend(len(rows) * len(support) ** 2 // 50)
    rows[-1][len(support)] = 1
    matrix = fmpq_mat(len(rows), len(support) + 1)
    for place, row in enumerate(rows):
        for column, value in row.items():
            matrix[place, column] = fmpq(value.numerator, value.denominator)
    (reduced, rank), weights, pivot = matrix.rref(), [Fraction(0)] * len(support), 0
    for place in range(rank):
        pivot = next(k for k in itertools.count(pivot) if reduced[place, k])
        if pivot == len(support):
            return None
        weight = reduced[place, len(support)]
        weights[pivot] = Fraction(int(weight.numerator), int(weight.denominator))
    return weights
