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
