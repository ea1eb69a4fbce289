import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
TRUE, FALSE = (
    str(EXAMPLES / name) for name in ("mean_beats_any_guess.py", "mean_minimises_absolute_error.py")
)


def without_times(value):
    if isinstance(value, dict):
        return {
            k: without_times(v) for k, v in value.items() if k not in ("seconds", "environment")
        }
    return list(map(without_times, value)) if isinstance(value, list) else value


FALSE_WITH_A_MODEL = str(Path(__file__).parent / "released/programs" / Path(FALSE).name)


def python(*arguments, cwd, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=300
    )


def test_list_imports_nothing_heavy(tmp_path):
    result = python("-X", "importtime", "-m", "theorems", "list", cwd=tmp_path)
    assert "1.18" in result.stdout
    assert not any(heavy in result.stderr for heavy in ("numpy", "sympy", "hypothesis"))


def test_show_has_statement_example_and_proof(cli):
    status, out, _ = cli("show", "1.16")
    assert status == 0
    for expected in (
        "error = v(x) + bias² + variance",
        "3/2 = 3/2",
        "the first has mean zero",
        "proved",
    ):
        assert expected in " ".join(out.split())


def test_show_drop(cli):
    status, out, _ = cli("show", "bias-variance", "--drop", "fresh-response")
    assert status == 0
    assert "The factors are independent" in out
    assert "0 against 2" in out


def test_a_true_claim_in_a_file(cli):
    assert cli("verify", TRUE, "--json", "run.json")[0] == 0
    run = json.loads(Path("run.json").read_text("utf-8"))
    (claim,) = run["claims"]
    assert (run["format"], run["seed"], run["ok"], claim["verdict"]) == (1, 0, True, "proved")
    assert {
        "kind": "counterexample",
        "drops": "blind-guess",
        "outcome": "refuted",
    }.items() <= claim["checks"][3].items()
    assert os.listdir() == ["run.json"]


def test_a_false_claim_is_found_and_shrunk(cli):
    status, out, _ = cli("verify", FALSE)
    assert status == 1
    assert "statement: refuted" in out and "On 2 outcomes" in out and "th.World(" in out
    _, out, _ = cli("verify", FALSE_WITH_A_MODEL)
    assert "values=[0.0, 0.0, 1.0], guess=0.0" in out
    assert "4/9 against 1/3" in out
    assert "Reproduce with: theorems verify " in out


def test_new_starts_a_claim_that_verifies_and_never_overwrites(cli):
    assert cli("new", "My bound.py")[0] == 0
    assert "my-bound: proved" in cli("verify", "My bound.py")[1]
    assert "already exists" in cli("new", "My bound.py")[2]


@pytest.mark.parametrize(
    ("arguments", "source", "cause"),
    [
        (["verify", "optimsm"], "", "Did you mean optimism?"),
        (["show", "1.16", "--drop", "x"], "", "It has: squared-loss, fresh-response"),
        (["verify", "absent.py"], "", "no claim file absent.py"),
        (["verify", "c.py"], "x = 1", "makes no claim"),
        (["verify", "c.py"], "\ndef f(:", "c.py, line 2: SyntaxError"),
        (["verify", "c.py"], "import sys\nsys.exit(0)", "c.py, line 2: SystemExit"),
        (
            ["verify", "c.py"],
            "from theorems import *\nReal('x') * 0.5",
            "line 2: Statements hold no floats",
        ),
        (["verify", "c.py"], "from theorems import *\nc = Claim('c')", "conclusion is missing"),
        (
            ["verify", "c.py"],
            "from theorems import *\nc = Claim('../c')",
            "letters, digits and hyphens",
        ),
        (
            ["verify", "c.py"],
            "from theorems import *\nClaim('c').conclude(Real('x') == 1)",
            "Write Eq(a, b)",
        ),
        (["verify", "--json", "c.py/run.json"], "", "Cannot write to c.py"),
        (["verify", "--json", "."], "", "it is a folder"),
        (["report", "--out", "c.py"], "", "Cannot write to c.py"),
        (["verify", "1.16", "--seed", "-1"], "", "non-negative"),
        (["verify", "1.16", "--jobs", "0"], "", "positive integer"),
        (["new", "impl.py"], "", "would hide the package"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, source, cause):
    Path("c.py").write_text(source)
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes here.")
def test_a_pipe_is_not_replaced_by_a_file(cli):
    os.mkfifo("pipe")
    assert "a device or a pipe" in cli("verify", "--json", "pipe")[2]


def test_a_local_file_that_hides_impl_is_named(tmp_path):
    (tmp_path / "impl.py").touch()
    result = python("-m", "theorems", "verify", "1.16", cwd=tmp_path)
    assert result.returncode == 2
    assert "impl.py hides this project's package" in result.stderr


def test_a_file_beside_a_claim_that_hides_a_package_is_named(cli):
    Path("impl.py").touch()
    cli("new", "mine.py")
    status, _, err = cli("verify", "mine.py")
    assert (status, "impl.py hides" in err) == (2, True)


def test_one_seed_gives_one_file_across_processes_jobs_and_company(tmp_path):
    (tmp_path / "constants.py").write_text(
        Path(TRUE).read_text("utf-8") + "\nLARGE = [123, 4567, 0.321]\n", "utf-8"
    )
    runs = []
    for number, extra in enumerate([[], ["constants.py", "1.16", "--jobs", "2"]]):
        arguments = [
            "-m",
            "theorems",
            "verify",
            *extra,
            "1.23",
            FALSE,
            "--seed",
            "7",
            "--json",
            "run.json",
        ]
        assert python(*arguments, cwd=tmp_path, PYTHONHASHSEED=str(number)).returncode == 1
        runs.append(
            without_times(json.loads((tmp_path / "run.json").read_text("utf-8"))["claims"][-2:])
        )
    assert runs[0] == runs[1]
    assert not (tmp_path / ".hypothesis").exists()


def test_pytest_runs_each_check_as_an_item(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        f"import theorems\ntest_mine = theorems.as_tests({TRUE!r}, {FALSE_WITH_A_MODEL!r})"
    )
    result = python("-m", "pytest", "-n", "2", "--junitxml", "junit.xml", cwd=tmp_path)
    assert "3 failed, 7 passed" in result.stdout
    assert "Smallest failing instance: values=[0.0, 0.0, 1.0]" in result.stdout
    assert "Reproduce with: theorems verify" in result.stdout
    assert "mean-beats-any-guess:without-blind-guess" in (tmp_path / "junit.xml").read_text("utf-8")
