"""A share of benchmarks/soundness.py, and proof that it would notice a broken kernel."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from theorems.kernel import algebra, meanings, probability, rewriting, signs
from theorems.language import operators as ops
from theorems.prover import arithmetic

pytest.importorskip("z3")


@pytest.fixture
def soundness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("soundness")


FAMILIES = 11


@pytest.mark.parametrize("place", range(FAMILIES))
def test_nothing_false_is_accepted(soundness, place):
    assert len(soundness.FAMILIES) == FAMILIES
    counts, failures = soundness.run(0, range(place, 80 * FAMILIES, FAMILIES))
    assert failures == []
    assert counts[list(soundness.FAMILIES)[place], "judged"] >= 15


def test_the_command_prints_a_table(soundness):
    command = [sys.executable, soundness.__file__, "--attempts", "5", "--jobs", "2"]
    assert "| all | 5 |" in subprocess.check_output(command, text=True)


def always_sure(self, variables, zero, pivot, sure, match, real=rewriting.Equation.__init__):
    real(self, variables, zero, pivot, True, match)


def strict_nature(atom, real=signs.by_nature):
    return (fact._replace(relation=">") for fact in real(atom))


NO_TRANSPOSE = meanings.Meaning(lambda by, node, at, scope: by.entry(node.args[0], at, scope))


@pytest.mark.parametrize(
    ("family", "owner", "name", "bug"),
    [
        ("arithmetic", arithmetic, "_sign", lambda poly, *_: signs.Known(">", poly)),
        ("probability", probability, "is_function_of", lambda *_: True),
        ("probability", rewriting.Equation, "__init__", always_sure),
        ("quantifiers", signs, "by_nature", strict_nature),
        ("sums", algebra, "_size_of", lambda _: algebra.ONE),
        ("matrices", meanings.MEANINGS, ops.TRANSPOSE, NO_TRANSPOSE),
    ],
)
def test_a_planted_bug_is_caught(family, owner, name, bug, soundness, monkeypatch):
    (monkeypatch.setitem if isinstance(owner, dict) else monkeypatch.setattr)(owner, name, bug)
    # This bug is rare, so its search starts just before the first step that shows it.
    numbers = range(420 if name == "is_function_of" else 0, 1500)
    counts = (soundness.run(0, [number], [family])[0] for number in numbers)
    assert any(count[family, "falsely accepted"] for count in counts)
