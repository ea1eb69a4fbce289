"""Coefficients that are split into groups, and the lengths of the groups."""

from typing import Any

import theorems as th
from theorems import And, Eq, ForAll, Indicator, Sum, Term
from theorems.theory.inequalities import discriminant

__all__ = ["Groups"]


class Groups:
    """Each entry j of a vector such as the variable b is in one of K groups.

    It defines `size(b, g)`, the length of b within the group g, and `dot(a, b, g)` likewise.
    """

    def __init__(self, claim: Any, b: Any, j: Any) -> None:
        self.b, self.j, self.a = b, j, th.Variable("a", b.shape[0])
        self.K = K = th.Size("K", about="the number of groups")
        self.g = g = th.Index("g", K)
        self.group = th.Vector("group", b.shape[0], fixed=True, below=K, about="each one's group")
        self.member = member = Indicator(Eq(self.group[j], g))
        product, length = Sum(member * self.a[j] * b[j], j), th.Sqrt(Sum(member * b[j] ** 2, j))
        self.dot = claim.define("dot", product, "the product within a group", of=(self.a, b, g))
        self.size = claim.define("size", length, "the length within a group", of=(b, g))

    def inequalities(self, proof: Any) -> tuple[Any, Any, Any]:
        """Three steps on lengths: their sign, Cauchy–Schwarz, and the triangle inequality.

        They are for all (b, g), all (a, b, g), and all (a, b, g, t, u) with weights t, u ≥ 0.
        """
        a, b, g, size, step = self.a, self.b, self.g, self.size, proof.step
        t, u = th.Variable("t"), th.Variable("u")
        A, B, AB, mixed = size(a, g), size(b, g), self.dot(a, b, g), size(t * a + u * b, g)
        sign = step(ForAll((b, g), B >= 0), "A length is not negative.", by=[size])
        with proof.suppose(None, "Take two vectors, and a group.", any=(a, b, g)):
            square = Eq(mixed**2, t**2 * A**2 + 2 * t * u * AB + u**2 * B**2)
            expanded = step(ForAll((t, u), square), "Expand the square.", by=[size, self.dot])
            above = ForAll(t, A**2 * t**2 - 2 * AB * t + B**2 >= 0)
            parabola = step(above, "A square is not negative.", by=[expanded.at(t, -1)])
            squared = discriminant(proof, parabola, A**2, AB, B**2, by=[])
            schwarz = step(abs(AB) <= A * B, "This is Cauchy–Schwarz.", by=[squared, sign])
            with proof.suppose(And(t >= 0, u >= 0), "Take two weights.", any=(t, u)) as weights:
                apart, facts = t * A + u * B, [expanded.at(t, u), schwarz, weights, sign]
                both = step(And(mixed**2 <= apart**2, apart >= 0), "Put that in.", by=facts)
                triangle = step(mixed <= apart, "This is the triangle inequality.", by=[both])
        return sign, schwarz, triangle

    def only(self, proof: Any, x: Term, h: Any) -> tuple[Term, Any]:
        """x with zeros outside the group g, and the step that gives its length in each group h."""
        j, g, same = self.j, self.g, th.Identity(self.K)[self.g, h]
        part, other = th.Array(self.member * x[j], j), Indicator(Eq(self.group[j], h))
        entries = ForAll((h, j), Eq(other * part[j] ** 2, same * self.member * x[j] ** 2))
        disjoint = proof.step(entries, "The groups are disjoint.")
        lengths = ForAll(h, Eq(self.size(part, h) ** 2, same * self.size(x, g) ** 2))
        return part, proof.step(lengths, "Add up.", by=[disjoint.summed(j), self.size])
