"""Each check of the catalogue runs once, for its own item and for the tests that read its result."""

import hashlib

import msgspec
import pytest
from filelock import FileLock

from theorems import catalogue, testing
from theorems.records.run import CheckResult


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """One for all the processes of this run."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session")
def once(shared_folder):
    """`once(name, type, compute)` is what `compute` gave in the first process to ask."""

    def stored(name, type, compute):
        path = shared_folder / hashlib.sha256(name.encode()).hexdigest()
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.write_bytes(msgspec.json.encode(compute()))
        return msgspec.json.decode(path.read_bytes(), type=type)

    return stored


@pytest.fixture(scope="session", autouse=True)
def shared_checks(once):
    run_task = testing.run_task

    def shared(task, settings):
        if not catalogue.owns(task.claim):
            return run_task(task, settings)
        name = f"{task.claim.id}:{task.name} {settings}"
        return once(name, CheckResult, lambda: run_task(task, settings))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(testing, "run_task", shared)
        yield
