"""NumPy's and Python's habits on a term: each works, or says what to write."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

from theorems.language import words
from theorems.language.habits import FOR_SYMPY
from theorems.language.substitution import renamed_apart
from theorems.language.symbols import free_symbols
from theorems.language.terms import Number, Term, as_term
from theorems.support.errors import StatementError


class NotForTerms(StatementError, TypeError):
    """It is a TypeError too, by which libraries learn that a term is no number or list."""


def _over_entries(reduce: Callable[..., Term]) -> Callable[[Term], Term]:
    def whole(array: Term) -> Term:
        if not array.shape:
            raise NotForTerms(
                f"'{array}' is one number, and has no entries. Its mean over the outcomes is E({array})."
            )
        i = renamed_apart(
            words.Index("ij"[len(array.shape) - 1], array.shape[0]), free_symbols(array)
        )
        return reduce(whole(array[i]) if array.shape[1:] else array[i], i)

    return whole


def _entrywise(function: Callable[[Term], Term]) -> Callable[[Term], Term]:
    def each(array: Term) -> Term:
        if not array.shape:
            return function(array)
        i = renamed_apart(
            words.Index("ij"[len(array.shape) - 1], array.shape[0]), free_symbols(array)
        )
        return words.Array(each(array[i]), i)

    return each


def _entries(array: Term) -> Iterator[Term]:
    shape = getattr(array, "shape", ())
    if not shape:
        raise NotForTerms(f"'{array}' has no entries to run through. {FOR_SYMPY}")
    if not (isinstance(shape[0], Number)):
        raise NotForTerms(
            f"Python cannot run through '{array}'. With i = Index('i', n), write Sum(x[i], i) or x.sum()."
        )
    return (array[k] for k in range(int(shape[0].value)))


def _float(term: Term) -> float:
    raise NotForTerms(
        f"'{term}' is a term, and no float. Use Exp, Log and Sqrt from theorems, not those of math."
    )


def _bitwise(*_: Any) -> None:
    raise NotForTerms(
        "& and | bind before a comparison. Write (a < b) & (c < d), or And(a < b, c < d)."
    )


_WORKS: dict[str, Callable[..., Any]] = {
    "exp": _entrywise(words.Exp),
    "log": _entrywise(words.Log),
    "sqrt": _entrywise(words.Sqrt),
    "absolute": _entrywise(abs),
    "square": _entrywise(lambda x: x**2),
    "sum": _over_entries(words.Sum),
    "mean": _over_entries(words.Mean),
    "prod": _over_entries(words.Product),
    **dict.fromkeys(("max", "amax"), _over_entries(words.Sup)),
    **dict.fromkeys(("min", "amin"), _over_entries(words.Inf)),
    **dict.fromkeys(("dot", "matmul"), operator.matmul),
    "norm": lambda x: words.Sqrt(words.Norm2(x)),
    "transpose": lambda x: x.T,
    "trace": words.Trace,
    "inv": words.Inverse,
    "matrix_rank": words.Rank,
    "maximum": words.Max,
    "minimum": words.Min,
    "negative": operator.neg,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
_REMEDIES = {
    "var": "Var(x) over the outcomes, or Mean((x[i] - x.mean()) ** 2, i) over the entries",
    "std": "Sqrt(Var(x)) over the outcomes",
    "where": "Cases((a, condition), otherwise=b)",
    "sign": "Cases((1, x > 0), (-1, x < 0), otherwise=0)",
    "equal": "Eq(a, b)",
}


def as_numpy(name: str, *arguments: Any, **options: Any) -> Any:
    if name in ("iter", "float", "bitwise"):
        return {"iter": _entries, "float": _float, "bitwise": _bitwise}[name](*arguments)  # type: ignore[operator]
    is_plain = not any(value is not None for value in options.values())
    if (
        name not in _WORKS
        or not is_plain
        or (name in ("sum", "mean", "norm") and len(arguments) > 1)
    ):
        remedy = _REMEDIES.get(name, "it with Sum, Array and the other words of theorems")
        raise NotForTerms(
            f"NumPy's {name}{' with these options' * (name in _WORKS)} takes no term. Write {remedy}."
        )
    return _WORKS[name](*map(as_term, arguments))
