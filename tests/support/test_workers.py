"""Several jobs and a cluster give what one job gives. The cluster runs on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import msgspec
import numpy as np
import psutil
import pytest
from distributed import Client

import theorems

EXAMPLE = Path(__file__).parents[2] / "examples" / "mean_beats_any_guess.py"
# The first worker to get here dies, halfway through the claim.
KILLS_ITS_WORKER = """
import os, pathlib
def last_words():
    marker = os.environ.get("DIE_ONCE")
    if marker and not pathlib.Path(marker).exists():
        pathlib.Path(marker).touch()
        os.kill(os.getpid(), 9)
    return guessing(coin, 1)
claim.exact("Fatal to one worker.", last_words)
"""
# Each chunk notes the process that drew it.
NOTES_ITS_PROCESSES = """
import os, pathlib, time
def noted(rng, size, fails=0):
    time.sleep(0.01)
    pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
    if rng.random() < fails:
        raise RuntimeError(f"Bad draw {rng.random()}")
    return th.World(X=rng.uniform(size=size))
X = th.Real("X", computed="a uniform generator")
claim = th.Claim("uniform-mean")
claim.conclude(th.And(th.Eq(2 * th.E(X), 1), X <= 1))
claim.simulate("Sound.", noted, resolution=0.1, chunk=64)
"""
SLOW = """
import pathlib, time
claim.exact("Slow.", lambda: (pathlib.Path("started").touch(), time.sleep(600)))
"""


def results(run):
    claims = msgspec.to_builtins(run.claims)
    for check in (check for claim in claims for check in claim["checks"]):
        del check["seconds"]
    return claims


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    address, folder = free_address(), tmp_path_factory.mktemp("cluster")
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = ["scheduler", "--port", address.rpartition(":")[2], *quiet]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", *quiet]
    with ExitStack() as stack:
        for arguments in (scheduler, worker, worker):
            command = [sys.executable, "-m", "dask", *arguments]
            environment = os.environ | {"DIE_ONCE": str(folder / "died")}
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, folder / "died"


@pytest.mark.parametrize("where", ["jobs", "cluster"])
def test_a_slow_simulation_is_spread_and_gives_the_same(cluster, tmp_path, monkeypatch, where):
    monkeypatch.setattr("theorems.running.sharing.PATIENCE", 0)
    (tmp_path / "mine.py").write_text("import theorems as th" + NOTES_ITS_PROCESSES)
    options = {"jobs": 2} if where == "jobs" else {"cluster": cluster[0]}
    spread = theorems.verify(tmp_path / "mine.py", **options)
    assert len({int(path.stem) for path in tmp_path.glob("*.pid")} - {os.getpid()}) == 2
    assert os.getpid() in {int(path.stem) for path in tmp_path.glob("*.pid")}
    assert spread.ok
    assert results(spread) == results(theorems.verify(tmp_path / "mine.py"))


def test_a_spread_simulation_fails_as_it_does_in_one_job(tmp_path, monkeypatch):
    monkeypatch.setattr("theorems.running.sharing.PATIENCE", 0)
    fails = "claim.simulate('Fails.', lambda *a: noted(*a, 0.1), resolution=0.1, chunk=64)"
    (tmp_path / "mine.py").write_text("import theorems as th" + NOTES_ITS_PROCESSES + fails)
    alone = theorems.verify(tmp_path / "mine.py")
    assert "Bad draw" in alone.claims[0].checks[-2].message
    assert results(theorems.verify(tmp_path / "mine.py", jobs=2)) == results(alone)


def test_a_cluster_agrees_with_one_job_and_two_even_if_a_worker_dies(cluster, tmp_path):
    address, died = cluster
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text("utf-8") + KILLS_ITS_WORKER, "utf-8")
    claims = (tmp_path / "mine.py", "1.23", "1.16", "1.15")
    alone = theorems.verify(*claims, effort="quick")
    assert alone.ok
    assert results(theorems.verify(*claims, effort="quick", jobs=2)) == results(alone)
    assert results(theorems.verify(*claims, effort="quick", cluster=address)) == results(alone)
    assert died.exists()


def test_an_audit_on_a_cluster(cluster):
    X, y = np.random.default_rng(0).normal(size=(2, 60, 3))
    arguments = (X, y[:, 0], {"tree": "tree"})
    assert theorems.audit(*arguments, cluster=cluster[0]) == theorems.audit(*arguments)


def test_a_claim_file_may_import_its_neighbours(cli):
    Path("my_laws.py").write_text("def shifted(guess):\n    return guess + 1")
    extra = "import my_laws\nclaim.exact('Far.', lambda: guessing(coin, my_laws.shifted(3)))"
    Path("mine.py").write_text(EXAMPLE.read_text("utf-8") + extra, "utf-8")
    assert cli("verify", "mine.py", "1.16", "--effort", "quick", "--jobs", "2")[0] == 0


@pytest.mark.parametrize(
    "extra",
    [
        "import os\nclaim.exact('Dies.', lambda: os._exit(1))",
        "import threading\nclaim.exact('Cannot be sent.', guessing, law=threading.Lock())",
    ],
)
def test_work_that_cannot_run_elsewhere_gets_a_message(cli, extra):
    Path("mine.py").write_text(EXAMPLE.read_text("utf-8") + extra, "utf-8")
    status, _, err = cli("verify", "mine.py", "1.16", "--effort", "quick", "--jobs", "2")
    assert (status, "try one job" in err) == (2, True)


def test_an_unreachable_scheduler_is_named(cli):
    address = free_address()
    status, _, err = cli("verify", "1.16", "--cluster", address)
    assert status == 2
    assert f"No Dask scheduler answers at {address}" in err


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C is sent as a POSIX signal.")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_leaves_no_workers_and_the_earlier_file(tmp_path, jobs):
    (tmp_path / "slow.py").write_text(EXAMPLE.read_text("utf-8") + SLOW, "utf-8")
    (tmp_path / "run.json").write_text("earlier")
    command = [
        sys.executable,
        "-m",
        "theorems",
        "verify",
        "slow.py",
        "1.16",
        "--jobs",
        jobs,
        "--json",
        "run.json",
    ]
    process = subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "started").exists() and process.poll() is None:
        time.sleep(0.1)
    workers = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    alive = psutil.wait_procs(workers, timeout=5)[1]
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []
    assert (tmp_path / "run.json").read_text() == "earlier"
