"""The rules for which arguments an operator takes. Each gives the result's shape, or None."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from theorems.support.errors import StatementError

if TYPE_CHECKING:
    from theorems.language.terms import Symbol, Term

Shape: TypeAlias = "tuple[Term, ...]"


def anything(*_: Any) -> Shape:
    return ()


def numbers(*args: Any) -> Shape | None:
    return None if any(getattr(arg, "shape", ()) for arg in args) else ()


def of_first(first: Term, *_: Any) -> Shape:
    return first.shape


def common(*args: Term) -> Shape | None:
    return args[0].shape if len({arg.shape for arg in args}) == 1 else None


def compared(*sides: Term) -> Shape | None:
    # A literal 0 stands for the zero vector or matrix.
    shapes = {side.shape for side in sides if getattr(side, "value", None) != 0}
    return () if len(shapes) <= 1 else None


def scaled(left: Term, right: Term) -> Shape | None:
    return None if left.shape and right.shape else left.shape or right.shape


def divided(top: Term, bottom: Term) -> Shape | None:
    return None if bottom.shape else top.shape


def called(function: Symbol, *arguments: Term) -> Shape:
    if not arguments:
        raise StatementError(f"The function {function} needs an argument.")
    return function.shape


def contracted(left: Term, right: Term) -> Shape | None:
    fits = left.shape and left.shape[-1:] == right.shape[:1]
    return (*left.shape[:-1], *right.shape[1:]) if fits else None


def transposed(matrix: Term) -> Shape | None:
    return matrix.shape[::-1] if len(matrix.shape) == 2 else None


def of_square(matrix: Term) -> Shape | None:
    return () if len(matrix.shape) == 2 and matrix.shape[0] == matrix.shape[1] else None


def of_matrix(matrix: Term) -> Shape | None:
    return () if len(matrix.shape) == 2 else None


def inverted(matrix: Term) -> Shape | None:
    return None if of_square(matrix) is None else matrix.shape


def gaussian(value: Term, mean: Term, variance: Term, *_: Term) -> Shape | None:
    fits = len(value.shape) < 2 and variance.shape == 2 * value.shape
    return () if fits and (mean.shape == value.shape or getattr(mean, "value", None) == 0) else None


def square(size: Term) -> Shape | None:
    return (size, size) if size.is_size else None


def indexed(array: Term, *positions: Term) -> Shape | None:
    if not 0 < len(positions) <= len(array.shape):
        return None
    for position, size in zip(positions, array.shape, strict=False):
        if position.shape or not position.is_index(size):
            raise StatementError(
                f"'{position}' is not an index below {size}, so it cannot index {array}. "
                "Declare it with Index, or with below=. For x[t + 1], x is one longer than t's range."
            )
    return array.shape[len(positions) :]


def masked(sample: Term, mask: Term) -> Shape | None:
    return () if len(sample.shape) == 1 and mask.shape == sample.shape else None


def counted(sample: Term, count: Term) -> Shape | None:
    return () if len(sample.shape) == 1 and not count.shape else None


def same_layout(first: Term, second: Term) -> Shape | None:
    return () if [m.shape for m in first.members] == [m.shape for m in second.members] else None


def two_or_a_vector(first: Term, *others: Term) -> Shape | None:
    return () if others or len(first.shape) == 1 else None


def summed(index: Symbol, body: Term) -> Shape:
    _require(index.below, index, "sum", "an Index")
    return body.shape


def multiplied(index: Symbol, body: Term) -> Shape | None:
    _require(index.below, index, "product", "an Index")
    return numbers(body)


def extreme(variable: Symbol, body: Term) -> Shape | None:
    return numbers(body)


def stacked(index: Symbol, body: Term) -> Shape | None:
    size = _require(index.below, index, "array", "an Index")
    return (size, *body.shape) if len(body.shape) < 2 else None


def _require(limit: Term | None, variable: Symbol, what: str, needed: str) -> Term:
    if limit is None:
        raise StatementError(f"The variable of a {what} must be {needed}; '{variable}' is not.")
    return limit
