"""Runs the catalogue's checks without pytest, so that a trial loads only the claims that it needs.

Proofs, the refuter and figures are left out: the first two never call `impl`, and a figure is no
check. Imports are inside the functions, since a trial may load `theorems` anew.
"""

from functools import cache


@cache
def _tasks(claim):
    from theorems.running.checks import tasks_of
    from theorems.running.loading import resolve

    tasks = (task for view in resolve([claim]) for task in tasks_of(view))
    return {f"{claim}:{task.name}": task for task in tasks if task.check.model is not None}


def tasks():
    from theorems import catalogue

    return {name: task for claim in catalogue.entries() for name, task in _tasks(claim).items()}


def check_proofs(tasks):
    """A check also evaluates the lines of its proof, and so needs the kernel's result."""
    from theorems.running.proving import checked_proof

    for task in tasks:
        checked_proof(task.part)


def failure_of(name):
    """Why this check fails, or None if it passes or no longer exists."""
    from theorems import catalogue
    from theorems.report.plain import check_text
    from theorems.running.checks import run_task
    from theorems.running.settings import checked_settings

    claim = name.partition(":")[0]
    if claim not in catalogue.entries() or name not in _tasks(claim):
        return None
    result = run_task(_tasks(claim)[name], checked_settings(0, "normal"))
    return None if result.ok else check_text(result)


forget = _tasks.cache_clear
