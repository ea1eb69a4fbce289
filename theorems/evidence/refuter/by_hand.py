"""A function that the refuter made, as one would write it by hand."""

from __future__ import annotations

from typing import Any

import numpy as np
import sympy
from sympy.printing.str import StrPrinter

_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


class _Plain(StrPrinter):
    def _print_Symbol(self, node: Any) -> str:
        name, is_summed, _ = node.name.partition(".sum")
        return "Σ" * bool(is_summed) + name.replace("..., ", "")

    def _print_Piecewise(self, node: Any) -> str:
        *branches, (last, _) = node.args
        if (last, len(branches)) == (0, 1):
            value, when = branches[0]
            return f"{self.parenthesize(value, 50)}*" * (value != 1) + f"1[{self._print(when)}]"
        rows = (f"{self._print(value)} if {self._print(when)}" for value, when in branches)
        return f"{{{'; '.join(rows)}; {self._print(last)} otherwise}}"

    def _print_Relational(self, node: Any) -> str:
        return f"{self._print(node.lhs)} {_SIGNS.get(node.rel_op, node.rel_op)} {self._print(node.rhs)}"

    def _print_And(self, node: Any) -> str:
        return self.stringify(sympy.ordered(node.args), ", ")

    def _print_Or(self, node: Any) -> str:
        return f"({self.stringify(sympy.ordered(node.args), ' or ')})"

    def _print_Abs(self, node: Any) -> str:
        return f"|{self._print(node.args[0])}|"

    def _print_LatticeOp(self, node: Any) -> str:
        return str(super()._print_LatticeOp(node)).replace("M", "m", 1)

    def _print_Pow(self, node: Any, rational: bool = False) -> str:
        if node.exp == 2:
            return f"{self.parenthesize(node.base, 60)}²"
        return str(super()._print_Pow(node)).replace("**", "^")

    def _print_Infinity(self, node: Any) -> str:
        return "∞"


def by_hand(value: Any) -> str:
    if np.ndim(value):
        return f"({', '.join(map(by_hand, value))})"
    return str(_Plain().doprint(value)).replace("*", "·").replace("-", "−")
