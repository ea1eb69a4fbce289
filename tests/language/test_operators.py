"""Each operator has one entry in each table, and those entries work."""

import pickle
import re
from pathlib import Path

import pytest

import theorems as th
from theorems.evidence.operations import EVALUATIONS
from theorems.kernel.meanings import MEANINGS
from theorems.language import operators as ops
from theorems.language.printer import FORMS
from theorems.language.terms import make
from theorems.support.errors import StatementError

x = th.Real("x")


@pytest.mark.parametrize("op", ops.ALL.values(), ids=str)
def test_an_operator_is_in_every_table(op):
    assert callable(op.shape)
    assert op in FORMS and op in MEANINGS and op in EVALUATIONS
    assert pickle.loads(pickle.dumps(op)) is op


@pytest.mark.parametrize("unknown", ["bogus", "add", None, ops.SYMBOL])
def test_an_unknown_operator_is_an_error(unknown):
    with pytest.raises(StatementError, match="no operator"):
        make(unknown, x, x)


def test_the_arguments_are_counted():
    with pytest.raises(StatementError, match="does not take 3"):
        make(ops.ADD, x, x, x)


def test_no_code_names_an_operator_by_a_string():
    sources = Path(th.__file__).parent.rglob("*.py")
    by_string = re.compile(r"""\.op (==|!=|in|not in) \(?["']""")
    assert [path.name for path in sources if by_string.search(path.read_text("utf-8"))] == []


def named(names):
    return set(map(ops.ALL.get, names.split()))


LAWS = "fixed independent samelaw exchangeable gaussian"
GIVEN = "e_given var_given cov_given prob_given"


@pytest.mark.parametrize(
    ("trait", "value", "names"),
    [
        ("binds", True, "array sum product sup inf forall exists"),
        ("may_be_random", False, f"E var cov prob {LAWS}"),
        ("admits_random", False, f"E var cov prob {LAWS} {GIVEN}"),
        ("conditional", True, GIVEN),
        ("takes_functions", True, "fixed"),
        (
            "takes_infinite",
            True,
            "finite add sub neg mul max min cases sum sup inf eq ne le lt ge gt",
        ),
        ("is_formula", True, f"eq ne le lt ge gt and or not implies iff forall exists in {LAWS}"),
    ],
)
def test_the_operators_that_have_a_trait(trait, value, names):
    assert {str(op) for op in ops.ALL.values() if getattr(op, trait) == value} == {*names.split()}


def test_how_many_arguments_each_operator_takes():
    counts = {
        (0,): "number symbol pi infinity",
        (1,): "finite neg abs exp log sqrt normal_cdf indicator transpose trace inverse rank norm2"
        " identity E var prob not exchangeable",
        (3,): "cov_given",
        (1, 2): "independent",
        (3, 4): "gaussian",
        (0, 1, 2, 3, 4, 5, 999): "together and or",
        (1, 2, 3, 4, 5, 999): "cases call entry fixed",
        (2, 3, 4, 5, 999): "eq",
    }
    expected = {op: taken for taken, names in counts.items() for op in named(names)}
    for op in ops.ALL.values():
        assert tuple(filter(op.takes, (-1, 0, 1, 2, 3, 4, 5, 999))) == expected.get(op, (2,)), op
