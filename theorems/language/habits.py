"""What NumPy, SymPy and Python call on a term. Higher layers register the answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from theorems.support.display import rendered
from theorems.support.errors import StatementError

FOR_SYMPY = "Give SymPy to_sympy(term), and likewise each symbol."


class _OnlySymPyHas(StatementError, AttributeError):
    pass


class _Lacking:
    """An attribute of SymPy's expressions. A `__getattr__` would slow down all the others."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, term: object, owner: type | None = None) -> Any:
        raise _OnlySymPyHas(f"A term has no {self._name}. {FOR_SYMPY}")


def _answered(by: str, name: str) -> Callable[..., Any]:
    return lambda self, *arguments, **options: rendered(by, name, self, *arguments, **options)


class Habits:
    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return rendered(
            "as_numpy", ufunc.__name__ + f".{method}" * (method != "__call__"), *inputs, **options
        )

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return rendered("as_numpy", function.__name__, *arguments, **options)

    _eval_Integral = _answered("as_sympy", "integrate")
    __iter__, __float__ = _answered("as_numpy", "iter"), _answered("as_numpy", "float")
    __rand__ = __ror__ = __and__ = __or__ = _answered("as_numpy", "bitwise")
    mean, sum, dot = (_answered("as_numpy", name) for name in ("mean", "sum", "dot"))
    var, std, max, min = (_answered("as_numpy", name) for name in ("var", "std", "max", "min"))

    expand, factor, subs = (_answered("as_sympy", name) for name in ("expand", "factor", "subs"))
    evalf, series, as_poly = (_answered("as_sympy", name) for name in ("evalf", "series", "Poly"))
    diff = _answered("sympy_diff", "diff")
    simplify = _eval_simplify = _answered("as_sympy", "simplify")
    _lambdacode = _pythoncode = _numpycode = _mpmathcode = _answered("as_sympy", "lambdify")


for _name in set(dir(sympy.Expr)) - {*dir(sympy.Basic), *dir(Habits)}:
    if _name[0] != "_":
        setattr(Habits, _name, _Lacking(_name))
