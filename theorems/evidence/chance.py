"""Means and laws of SymPy's expressions in independent random variables.

A variable without a distribution stands for any law. Its moments are unknowns, such as E[e**2].
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import sympy
from sympy import stats
from sympy.stats.crv_types import NormalDistribution
from sympy.stats.rv import RandomSymbol

from theorems.support.errors import NotEvaluable


def variables_in(*expressions: Any) -> list[Any]:
    found = (v for expression in expressions for v in sympy.ordered(expression.atoms(RandomSymbol)))
    return list(dict.fromkeys(found))


def distribution(variable: Any) -> Any:
    law = getattr(variable.pspace, "distribution", None)
    if law is not None and law.has(RandomSymbol):
        raise NotEvaluable(
            f"The law of {variable} depends on another variable. Write it as a function of independent ones."
        )
    return law


def is_normal(variable: Any) -> bool:
    return isinstance(distribution(variable), NormalDistribution)


def _by_intervals(factor: Any, variable: Any) -> Any:
    """The mean of a piecewise polynomial of a Gaussian. Integrating by parts is far quicker than stats.E."""
    z, law, total = sympy.Dummy(real=True), distribution(variable), sympy.S.Zero
    standard = factor.xreplace({variable: law.mean + law.std * z})
    if any(when.free_symbols - {z} for _, when in standard.args):
        raise NotImplementedError

    def up_to(end: Any, power: int) -> Any:
        if power == 0:
            return (1 + sympy.erf(end / sympy.sqrt(2))) / 2
        edge = (
            end ** (power - 1) * sympy.exp(-(end**2) / 2) / sympy.sqrt(2 * sympy.pi)
            if end.is_finite
            else 0
        )
        return ((power - 1) * up_to(end, power - 2) if power > 1 else 0) - edge

    for value, region in standard.as_expr_set_pairs():
        for piece in region.args if isinstance(region, sympy.Union) else [region]:
            if not isinstance(piece, sympy.Interval | sympy.FiniteSet):
                raise NotImplementedError
            for (power,), weight in sympy.Poly(value, z).terms() if piece.is_Interval else ():
                total += weight * (up_to(piece.end, power) - up_to(piece.start, power))
    return total


def _power_and_rate(factor: Any, variable: Any) -> tuple[int, Any] | None:
    """k and a, if the factor is Xᵏ exp(aX)."""
    k, a = 0, sympy.S.Zero
    for part in sympy.Mul.make_args(factor):
        base, exponent = part.as_base_exp()
        if base == variable and exponent.is_Integer and exponent > 0:
            k += int(exponent)
        elif base == sympy.E and not (exponent / variable).has(variable):
            a += exponent / variable
        else:
            return None
    return k, a


@cache
def _mean(factor: Any, variable: Any) -> Any:
    if is_normal(variable) and (found := _power_and_rate(factor, variable)):
        law, t = distribution(variable), sympy.Dummy()
        generating = sympy.exp(law.mean * t + law.std**2 * t**2 / 2)
        return generating.diff(t, found[0]).subs(t, found[1])
    if isinstance(factor, sympy.Piecewise) and is_normal(variable):
        with suppress(NotImplementedError, sympy.PolynomialError):
            return _by_intervals(factor, variable)
    if isinstance(factor, sympy.Piecewise) and not any(
        value.has(variable) for value, _ in factor.args
    ):
        earlier, total = sympy.false, 0
        for value, when in factor.args:
            total += value * stats.P(when & ~earlier) if value != 0 else 0
            earlier |= when
        return total
    return stats.E(factor)


class Chance:
    def __init__(self) -> None:
        #: The unknown moments, each with its variable and the function of which it is the mean.
        self.unknowns: dict[Any, tuple[Any, Any]] = {}
        self._solved: dict[Any, Any] = {}
        self._alike: dict[Any, Any] = {}

    def mean(self, expression: Any, held: Collection[Any] = ()) -> Any:
        free = [v for v in variables_in(expression) if v not in held]
        if not free:
            return expression
        total = []
        for term in sympy.Add.make_args(sympy.expand(expression)):
            factors = []
            for variable in free:
                own = sympy.Mul(*(f for f in sympy.Mul.make_args(term) if f.has(variable)))
                term = sympy.Mul(*(f for f in sympy.Mul.make_args(term) if not f.has(variable)))
                if own != 1:
                    factors.append(
                        self._of_one(
                            own, variable, [v for v in free if v != variable and own.has(v)], held
                        )
                    )
            total.append(sympy.Mul(term, *factors))
        return sympy.Add(*total)

    def _of_one(self, factor: Any, variable: Any, tangled: list[Any], held: Collection[Any]) -> Any:
        if tangled or any(factor.has(v) for v in held):
            raise NotEvaluable(
                f"SymPy takes the mean of one variable at a time, and '{factor}' has several."
            )
        if distribution(variable) is not None:
            return _mean(sympy.piecewise_fold(factor), variable)
        first = self._alike.get(variable, variable)
        moment = sympy.Symbol(f"E[{factor.xreplace({variable: first})}]", real=True)
        self.unknowns[moment] = (first, factor.xreplace({variable: first}))
        return moment

    def known(self, expression: Any) -> Any:
        """With all that is supposed of the unknown moments put in."""
        renamed = {
            m: self.mean(factor)
            for m, (v, factor) in list(self.unknowns.items())
            if v in self._alike
        }
        return expression.xreplace(renamed).xreplace(
            {old.xreplace(renamed): new for old, new in self._solved.items()}
        )

    def suppose_zero(self, difference: Any) -> bool:
        """Take an equation as a fact about one unknown moment, if it is linear in one."""
        for moment in sympy.ordered(difference.free_symbols & self.unknowns.keys()):
            slope = difference.diff(moment)
            if slope.is_nonzero and not slope.has(moment):
                value = sympy.expand(moment - difference / slope)
                self._solved = {m: v.xreplace({moment: value}) for m, v in self._solved.items()} | {
                    moment: value
                }
                return True
        return False

    def suppose_alike(self, first: Sequence[Any], second: Sequence[Any]) -> None:
        """Give variables without a distribution the laws of those in the same places."""
        for a, b in zip(variables_in(*first), variables_in(*second), strict=False):
            solved = {self.unknowns[moment][0] for moment in self._solved}
            a, b = sorted(
                (self._alike.get(v, v) for v in (a, b)), key=lambda v: (v not in solved, v.name)
            )
            if a != b and distribution(a) is distribution(b) is None and b not in solved:
                self._alike = {v: a if old == b else old for v, old in self._alike.items()} | {b: a}

    def form(self, entries: Sequence[Any]) -> tuple[Any, ...]:
        """Equal for two lists of expressions only if they have one law."""
        variables = variables_in(*entries)
        names = {variable: sympy.Symbol(f"#{k}") for k, variable in enumerate(variables)}
        laws = (
            self._alike.get(v, v) if distribution(v) is None else distribution(v) for v in variables
        )
        return (*(sympy.expand(entry.xreplace(names)) for entry in entries), *laws)
