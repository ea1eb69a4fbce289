"""What was released keeps working. interface.txt has a paragraph for each release: only add to it."""

import importlib
import inspect
import json
import pkgutil
import shutil
from pathlib import Path

import msgspec
import pytest
import typer

import impl
import theorems
from theorems import catalogue, cli, theory
from theorems.claims.builder import Remark, frozen
from theorems.claims.proofs import Proof
from theorems.conformance.procedure import ProcedureResult
from theorems.conformance.solver import SolverResult
from theorems.conformance.splitter import SplitterResult
from theorems.evidence.mean import MeanResult
from theorems.language.citations import Citable
from theorems.records import audit as audit_records
from theorems.records import run as records
from theorems.records import saved
from theorems.running.checks import tasks_of

HERE = Path(__file__).parent


def described(name, value):
    yield name
    if inspect.isfunction(value) or inspect.isclass(value):
        try:
            parameters = inspect.signature(value).parameters.values()
        except ValueError:
            parameters = ()
        for position, p in enumerate(parameters):
            if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and p.name != "self":
                yield f"{name}({p.name} {'by name' if p.kind == p.KEYWORD_ONLY else position})"
    if inspect.isclass(value):
        owners = (c for c in value.__mro__ if c.__module__.startswith(("impl", "theorems")))
        members = {m for owner in owners for m in (*vars(owner), *inspect.get_annotations(owner))}
        for member in sorted(m for m in members if m[0] != "_"):
            yield from described(f"{name}.{member}", getattr(value, member, None))


def names():
    topics = (found.name for found in pkgutil.iter_modules(theory.__path__, "theorems.theory."))
    vocabulary = map(importlib.import_module, topics)
    for module in (theorems, theorems.strategies, impl, impl.penalties, *vocabulary):
        for name in module.__all__:
            # What a formula is made of is private.
            value = None if name in ("Term", "Formula") else getattr(module, name)
            yield from described(f"{module.__name__}.{name}", value)
    for name in ("T", "where", "first"):
        yield from described(f"term.{name}", getattr(theorems.Term, name))
    yield from described("proof", Proof)
    yield from described("fact", Citable)
    yield from (line for line in described("remark", Remark) if line.startswith("remark."))


def results():
    structs = (value for module in (records, audit_records) for value in vars(module).values())
    saved_as_json = [s for s in structs if isinstance(s, type) and issubclass(s, msgspec.Struct)]
    for result in (*saved_as_json, MeanResult, SolverResult, SplitterResult, ProcedureResult):
        stem = f"result {result.__name__}"
        yield from (line for line in described(stem, result) if line.startswith(f"{stem}."))


def commands():
    for name, command in typer.main.get_command(cli.app).commands.items():
        yield f"command {name}"
        yield from (f"command {name} {o}" for p in command.params for o in p.opts if o[0] == "-")


def claims():
    for id, entry in catalogue.entries().items():
        yield f"claim {id} {entry.number or ''}".strip()
        claim = frozen(catalogue.get(id))
        for name, part in [(id, claim.main), *((f"{id}/{r.name}", r) for r in claim.remarks)]:
            statement = part.statement
            yield f"claim {name}: is stated"
            yield from (f"claim {name}: symbol {symbol.name}" for symbol in statement.symbols)
            yield from (f"claim {name}: assumption {a.name}" for a in statement.assumptions)
        yield from (f"claim {id}: check {task.name}" for task in tasks_of(claim))
        yield from parts_without(claim)


def parts_without(claim):
    """What `proof.lemma(claim, without=...)` gives depends on how the claim's proof is written."""
    from theorems.language.substitution import conjuncts
    from theorems.running.proving import checked_proof

    statement = claim.main.statement
    for k, part in enumerate(conjuncts(statement.conclusion), 1):
        lines = checked_proof(claim.main).lines
        reaching = [n for n in lines if n.formula is not None and part in conjuncts(n.formula)]
        for assumption in statement.assumptions:
            if any(assumption.name not in line.basis.assumptions for line in reaching):
                yield f"claim {claim.id}: part {k} without {assumption.name}"


def test_nothing_released_is_gone():
    released = filter(None, (HERE / "interface.txt").read_text("utf-8").splitlines())
    assert sorted(set(released) - {*names(), *results(), *commands(), *claims()}) == []


def contains(now, then):
    """Whether every saved key is back unchanged. New keys may stand beside them."""
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(contains, now, then))
    return now == then


@pytest.mark.parametrize(
    ("name", "page"), [("run-format-1", "selection-bias"), ("run-format-1-with-numbers", "markov")]
)
def test_a_run_of_format_1_opens_whole(cli, name, page):
    path = HERE / f"{name}.json"
    assert contains(json.loads(saved.encode(saved.load(path))), json.loads(path.read_bytes()))
    assert cli("report", "--from", path)[0] == 0
    assert "proved" in Path(f"reports/{page}.html").read_text("utf-8")


def test_an_audit_of_format_1_opens_whole():
    content = (HERE / "audit-format-1.json").read_bytes()
    audit = msgspec.json.decode(content, type=audit_records.Audit)
    assert contains(json.loads(msgspec.json.encode(audit)), json.loads(content))
    assert audit["ridge"].cv_error > audit["ridge"].train_error
    assert "ridge" in str(audit)


def test_the_saved_audit_is_found_again(cli):
    shutil.copy(HERE / "programs" / "visits.csv", ".")
    options = ["--target", "y", "--group", "patient", "--model", "ridge", "--model", "tree"]
    assert cli("audit", "visits.csv", *options, "--json", "audit.json")[0] == 1
    then, now = (
        json.loads(p.read_bytes()) for p in (HERE / "audit-format-1.json", Path("audit.json"))
    )
    assert then.keys() <= now.keys()
    assert now["selection"]["winner"] == then["selection"]["winner"]
    assert {f["kind"] for f in then["findings"]} == {f["kind"] for f in now["findings"]}
    for old, new in zip(then["models"], now["models"], strict=True):
        assert new["cv_error"] == pytest.approx(old["cv_error"], rel=1e-6)


@pytest.mark.parametrize(
    ("program", "verdicts"),
    [
        ("mean_beats_any_guess", ["proved"]),
        ("mean_minimises_absolute_error", ["refuted"]),
        ("starter", ["proved"]),
        ("cites_duality", ["supported"]),
        ("cites_lemmas", ["proved", "proved", "proved"]),
    ],
)
def test_a_released_claim_file_keeps_its_verdicts(program, verdicts):
    run = theorems.verify(HERE / "programs" / f"{program}.py", effort="quick")
    assert [claim.verdict for claim in run.claims] == verdicts, str(run)
