"""The table of operators. The printer, the kernel and the evaluator each have one keyed by these."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from theorems.language import shapes

ALL: dict[str, Operator] = {}
MANY = 1 << 30


@dataclass(frozen=True, eq=False, repr=False)
class Operator:
    name: str
    #: The number of arguments, or the least and the most.
    arity: int | tuple[int, int]
    shape: Callable[..., shapes.Shape | None]
    #: A quantity or an average is a term, and the others are formulas.
    sort: Literal["quantity", "average", "relation", "logic", "law"] = "quantity"
    #: Whether its first argument is a variable that is bound in the second.
    binds: bool = False
    #: False where it looks at all outcomes at once, so that its value is the same on each.
    may_be_random: bool = True
    #: Whether a random term may take the place of a variable under it.
    admits_random: bool = True
    #: The arguments that are a Function or a Set, by position. All others are quantities.
    roles: Mapping[int, str] = field(default_factory=dict)
    takes_functions: bool = False
    #: The arguments from which its values come unchanged, so that it is an index if they are.
    passes_on: slice | None = None
    #: Whether its last argument is a condition. Its value is then random through that alone, and
    #: a function of the condition may take the place of a variable under it.
    conditional: bool = False
    #: Whether its arguments may be ±∞. Any other operator gets them through `FINITE`.
    takes_infinite: bool = False

    def __post_init__(self) -> None:
        ALL[self.name] = self

    @property
    def is_formula(self) -> bool:
        return self.sort in ("relation", "logic", "law")

    def takes(self, count: int) -> bool:
        least, most = self.arity if isinstance(self.arity, tuple) else (self.arity, self.arity)
        return least <= count <= most

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name.upper()


_OVER_OUTCOMES: dict[str, Any] = {"may_be_random": False, "admits_random": False}

_GIVEN: dict[str, Any] = {"conditional": True, "admits_random": False}

NUMBER = Operator("number", 0, shapes.numbers)
SYMBOL = Operator("symbol", 0, shapes.numbers)
PI = Operator("pi", 0, shapes.numbers)
INFINITY = Operator("infinity", 0, shapes.numbers)
FINITE = Operator("finite", 1, shapes.numbers, takes_infinite=True)

ADD = Operator("add", 2, shapes.common, takes_infinite=True)
SUB = Operator("sub", 2, shapes.common, takes_infinite=True)
NEG = Operator("neg", 1, shapes.of_first, takes_infinite=True)
MUL = Operator("mul", 2, shapes.scaled, takes_infinite=True)
DIV = Operator("div", 2, shapes.divided)
POW = Operator("pow", 2, shapes.numbers)
ABS = Operator("abs", 1, shapes.numbers)
MAX = Operator("max", 2, shapes.numbers, takes_infinite=True)
MIN = Operator("min", 2, shapes.numbers, takes_infinite=True)
EXP = Operator("exp", 1, shapes.numbers)
LOG = Operator("log", 1, shapes.numbers)
SQRT = Operator("sqrt", 1, shapes.numbers)
NORMAL_CDF = Operator("normal_cdf", 1, shapes.numbers)
INDICATOR = Operator("indicator", 1, shapes.numbers)
CASES = Operator(
    "cases", (1, MANY), shapes.numbers, passes_on=slice(0, None, 2), takes_infinite=True
)
CALL = Operator("call", (1, MANY), shapes.called, roles={0: "function"}, passes_on=slice(1))

ENTRY = Operator("entry", (1, MANY), shapes.indexed, passes_on=slice(1))
MATMUL = Operator("matmul", 2, shapes.contracted)
TRANSPOSE = Operator("transpose", 1, shapes.transposed)
TRACE = Operator("trace", 1, shapes.of_square)
INVERSE = Operator("inverse", 1, shapes.inverted)
RANK = Operator("rank", 1, shapes.of_matrix)
NORM2 = Operator("norm2", 1, shapes.anything)
IDENTITY = Operator("identity", 1, shapes.square)
PART = Operator("part", 2, shapes.masked)
FIRST = Operator("first", 2, shapes.counted)
TOGETHER = Operator("together", (0, MANY), shapes.anything)

ARRAY = Operator("array", 2, shapes.stacked, binds=True, passes_on=slice(1, 2))
SUM = Operator("sum", 2, shapes.summed, binds=True, takes_infinite=True)
PRODUCT = Operator("product", 2, shapes.multiplied, binds=True)
SUP = Operator("sup", 2, shapes.extreme, binds=True, takes_infinite=True)
INF = Operator("inf", 2, shapes.extreme, binds=True, takes_infinite=True)

E = Operator("E", 1, shapes.of_first, "average", **_OVER_OUTCOMES)
VAR = Operator("var", 1, shapes.numbers, "average", **_OVER_OUTCOMES)
COV = Operator("cov", 2, shapes.numbers, "average", **_OVER_OUTCOMES)
PROB = Operator("prob", 1, shapes.numbers, "average", **_OVER_OUTCOMES)
E_GIVEN = Operator("e_given", 2, shapes.of_first, "average", **_GIVEN)
VAR_GIVEN = Operator("var_given", 2, shapes.numbers, "average", **_GIVEN)
COV_GIVEN = Operator("cov_given", 3, shapes.numbers, "average", **_GIVEN)
PROB_GIVEN = Operator("prob_given", 2, shapes.numbers, "average", **_GIVEN)

EQ = Operator("eq", (2, MANY), shapes.compared, "relation", takes_infinite=True)
NE = Operator("ne", 2, shapes.numbers, "relation", takes_infinite=True)
LE = Operator("le", 2, shapes.compared, "relation", takes_infinite=True)
LT = Operator("lt", 2, shapes.compared, "relation", takes_infinite=True)
GE = Operator("ge", 2, shapes.compared, "relation", takes_infinite=True)
GT = Operator("gt", 2, shapes.compared, "relation", takes_infinite=True)

AND = Operator("and", (0, MANY), shapes.anything, "logic")
OR = Operator("or", (0, MANY), shapes.anything, "logic")
NOT = Operator("not", 1, shapes.anything, "logic")
IMPLIES = Operator("implies", 2, shapes.anything, "logic")
IFF = Operator("iff", 2, shapes.anything, "logic")
FORALL = Operator("forall", 2, shapes.anything, "logic", binds=True)
EXISTS = Operator("exists", 2, shapes.anything, "logic", binds=True)
IN = Operator("in", 2, shapes.anything, "logic", roles={1: "set"})

FIXED = Operator("fixed", (1, MANY), shapes.anything, "law", takes_functions=True, **_OVER_OUTCOMES)
INDEPENDENT = Operator("independent", (1, 2), shapes.two_or_a_vector, "law", **_OVER_OUTCOMES)
SAMELAW = Operator("samelaw", 2, shapes.same_layout, "law", **_OVER_OUTCOMES)
EXCHANGEABLE = Operator("exchangeable", 1, shapes.two_or_a_vector, "law", **_OVER_OUTCOMES)
GAUSSIAN = Operator("gaussian", (3, 4), shapes.gaussian, "law", **_OVER_OUTCOMES)

#: Each average with a condition, by the one without.
GIVEN = {E: E_GIVEN, VAR: VAR_GIVEN, COV: COV_GIVEN, PROB: PROB_GIVEN}

#: The relation that holds of two numbers exactly when this one does not.
DENIED = {EQ: NE, NE: EQ, LE: GT, LT: GE, GE: LT, GT: LE}
