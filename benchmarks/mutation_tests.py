"""Runs pytest's tests one by one, and collects a file only when one of its tests is asked for."""

import importlib
from functools import cache
from pathlib import Path

import pytest


class _Failures(list):
    def pytest_exception_interact(self, call):
        self.append(call.excinfo.exconly())


@cache
def _session():
    # Otherwise pytest imports a module that has doctests anew, and without the mutant.
    importlib.import_module("impl")
    options = ["--tb=no", "--capture=no", "-p", "no:cacheprovider"]
    config = pytest.Config.fromdictargs({}, options)
    config.pluginmanager.register(_Failures(), "failures")
    config.hook.pytest_configure.call_historic(kwargs={"config": config})
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    return session


def _failures():
    return _session().config.pluginmanager.get_plugin("failures")


@cache
def _children(folder):
    """Each folder is collected once, since its fixtures belong to its first collector."""
    (collector,) = _collectors(folder)
    return collector.ihook.pytest_make_collect_report(collector=collector).result


def _collectors(path):
    if path == Path.cwd():
        return [pytest.Dir.from_parent(_session(), path=path)]
    return [child for child in _children(path.parent) if child.path == path]


@cache
def _items(file):
    collectors = _collectors(Path(file).absolute())
    return {item.nodeid: item for found in collectors for item in _session().genitems(found)}


def names(files):
    found = [name for file in files for name in _items(file)]
    if _failures():
        raise RuntimeError(f"The tests cannot be collected: {_failures()}")
    return found


def failure_of(name):
    """Why this test fails, or None if it passes or no longer exists."""
    if item := _items(name.partition("::")[0]).get(name):
        # The session's fixtures stay for the next test.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
    failures = _failures()
    first = failures[0] if failures else None
    failures.clear()
    return first


def forget():
    for cached in (_session, _children, _items):
        cached.cache_clear()
