"""Convex functions and minimisers. A function is a symbol, or any callable on terms."""

from collections.abc import Callable

from theorems import And, Exists, ForAll, Formula, Implies, Term, Variable, oo

__all__ = [
    "below_chord",
    "convex",
    "goes_on",
    "is_interior",
    "is_share",
    "minimises",
    "penalised",
    "proper",
]

Function = Callable[[Term], Term]


def is_share(t: Term) -> Formula:
    """The number t is between 0 and 1."""
    return And(t >= 0, t <= 1)


def below_chord(h: Function, a: Term, b: Term, t: Term) -> Formula:
    """At the mixture with the share t of a, h is at most its chord from a to b."""
    return h(t * a + (1 - t) * b) <= t * h(a) + (1 - t) * h(b)


def convex(h: Function, a: Term, b: Term, t: Term) -> Formula:
    """h is below all its chords, on the range of the variables a and b."""
    return ForAll((a, b, t), Implies(is_share(t), below_chord(h, a, b, t)))


def proper(h: Function, x: Term) -> Formula:
    """h is never −∞, and is finite somewhere."""
    return And(ForAll(x, h(x) > -oo), Exists(x, h(x) < oo))


def goes_on(inside: Callable[[Term], Formula], start: Term, point: Term, t: Term) -> Formula:
    """The segment from the start to the point stays in a set for a while t beyond the point."""
    s = Variable("s")
    beyond = Implies(And(s > 0, s <= t), inside(point + s * (point - start)))
    return And(t > 0, ForAll(s, beyond))


def is_interior(point: Term, inside: Callable[[Term], Formula], x: Term, t: Term) -> Formula:
    """The point is in a convex set's relative interior: each segment to it goes on beyond it."""
    return And(
        inside(point), ForAll(x, Implies(inside(x), Exists(t, goes_on(inside, x, point, t))))
    )


def minimises(objective: Function, point: Term, rival: Term) -> Formula:
    """No value of the variable `rival` has a smaller objective than the point."""
    return ForAll(rival, objective(point) <= objective(rival))


def penalised(risk: Function, penalty: Function, weight: Term) -> Function:
    """The objective that adds the weighted penalty to the risk."""
    return lambda f: risk(f) + weight * penalty(f)
