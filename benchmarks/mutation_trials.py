"""Runs tests in a process of its own: once to see which runs which line, then on each mutant.

A mutant is put in when its module is imported, or into its loaded function. No file is changed.
"""

import importlib
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import Counter
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import accumulate
from types import CodeType

import mutation_claims
import pytest
from coverage import Coverage
from hypothesis.internal.conjecture import engine

PRELOADED = ["mutation_trials", "scipy.stats", "sympy", "hypothesis", "cvxpy", "sklearn.ensemble"]
MAX_BYTES = 6 << 30
#: A test may take this many seconds of CPU time, and this many times its usual time.
GRACE, SLOWDOWN = 10, 5
#: In place of pytest's arguments: the checks of the catalogue.
CLAIMS = None
#: Filled by mutation_preload.
LOADED_FUNCTIONS = []

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(PRELOADED)


def preload_claims():
    _processes.set_forkserver_preload([*PRELOADED, "mutation_preload"])


def in_own_process(function, *arguments):
    receiver, sender = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_quietly, args=(sender, function, *arguments))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        process.join()
        return "timeout" if process.exitcode == -signal.SIGPROF else "crash", "the process died"


def _quietly(sender, function, *arguments):
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    sender.send(function(*arguments))


def _unload():
    for name in [name for name in sys.modules if name.split(".")[0] in ("impl", "theorems")]:
        del sys.modules[name]
    mutation_claims.forget()


def _pytest(arguments, plugin):
    # Otherwise pytest imports a module that has doctests anew, and without the mutant.
    importlib.import_module("impl")
    return pytest.main([*arguments, "-x", "--tb=line", "-p", "no:cacheprovider"], plugins=[plugin])


class Survey:
    def __init__(self, coverage, known):
        self.coverage, self.known, self.seconds, self.failed = coverage, known, {}, []

    @contextmanager
    def watching(self, test):
        self.coverage.switch_context(test)
        started = time.process_time()
        yield
        self.seconds[test] = time.process_time() - started

    def run_claims(self):
        for name in [name for name in mutation_claims.tasks() if name not in self.known]:
            with self.watching(name):
                self.failed += [name] * bool(mutation_claims.failure_of(name))
        # Loading them anew shows which lines run on import.
        self.coverage.switch_context("")
        _unload()
        mutation_claims.tasks()

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid not in self.known]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        with self.watching(item.nodeid):
            return (yield)

    def pytest_runtest_logreport(self, report):
        self.failed += [report.nodeid] * report.failed


def survey(arguments, paths, known):
    """Of the tests not yet known: each one's time, those that run each line, and what failed."""
    if arguments is not CLAIMS:
        _unload()
    plugin = Survey(coverage := Coverage(data_file=None, include=paths), known)
    with coverage.collect():
        status = plugin.run_claims() if arguments is CLAIMS else _pytest(arguments, plugin)
    data, is_fine = coverage.get_data(), not status or status == pytest.ExitCode.NO_TESTS_COLLECTED
    lines = {path: data.contexts_by_lineno(os.path.abspath(path)) for path in paths}
    return plugin.seconds, lines, plugin.failed or ([] if is_fine else [repr(status)])


def runs_on_import(mutant, lines):
    return any("" in lines[mutant.path].get(line, ()) for line in mutant.span)


def tests_for(mutant, seconds, lines, patience):
    """The tests that run the mutated statement, or its file if it runs on import.

    The quickest come first, and none starts after `patience` seconds of their usual time.
    """
    by_line = lines[mutant.path]
    tests = {test for line in mutant.span for test in by_line.get(line, ())}
    if runs_on_import(mutant, lines):
        tests = {test for tests in by_line.values() for test in tests} - {""} or seconds
    tests = sorted(tests, key=lambda test: (seconds[test], test))
    starts = accumulate(map(seconds.get, tests), initial=0)
    return {t: seconds[t] for t, start in zip(tests, starts, strict=False) if start < patience}


def _allow(seconds):
    signal.setitimer(signal.ITIMER_PROF, GRACE + SLOWDOWN * seconds)


class Trial:
    def __init__(self, tests):
        self.tests, self.failure = tests, None

    def pytest_collection_modifyitems(self, items):
        by_id = {item.nodeid: item for item in items}
        items[:] = [by_id[test] for test in self.tests if test in by_id]

    def pytest_runtest_logstart(self, nodeid):
        _allow(self.tests[nodeid])

    def pytest_exception_interact(self, node, call):
        self.failure = self.failure or f"{node.nodeid}: {call.excinfo.exconly()[:600]}"


def trial(mutant, tests, are_claims, on_import):
    """`survived` or `killed`, and the first failure."""
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    signal.setitimer(signal.ITIMER_PROF, 6 * GRACE)
    # Any failure will do, so Hypothesis need not look for the smallest.
    engine.MAX_SHRINKING_SECONDS = 0
    target, unchanged, loaded = os.path.abspath(mutant.path), SourceFileLoader.get_code, []
    if are_claims and not on_import and _swap(compile(mutant.source, target, "exec")):
        return _outcome(tests, are_claims)

    def get_code(loader, name):
        if loader.path == target:
            loaded.append(name)
            return compile(mutant.source, target, "exec")
        return unchanged(loader, name)

    SourceFileLoader.get_code = get_code
    _unload()
    outcome = _outcome(tests, are_claims)
    return outcome if loaded else ("not loaded", "")


def _swap(module):
    """Gives the loaded functions of a module this code, and says whether there were any."""
    codes = [module]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    places = Counter(map(_place, codes))
    new = {_place(code): code for code in codes if places[_place(code)] == 1}
    functions = [f for f in LOADED_FUNCTIONS if f.__code__.co_filename == module.co_filename]
    if not all(_place(function.__code__) in new for function in functions):
        return False
    for function in functions:
        function.__code__ = new[_place(function.__code__)]
    return bool(functions)


def _place(code):
    return code.co_qualname, code.co_firstlineno


def _outcome(tests, are_claims, collected=()):
    if are_claims:
        return _outcome_of_claims(tests)
    status = _pytest(collected or files_of(tests), plugin := Trial(tests))
    if status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        return "survived", ""
    return "killed", plugin.failure or repr(status)


def _outcome_of_claims(tests):
    for test, seconds in tests.items():
        # The claim may have yet to be loaded, and its proof checked.
        _allow(seconds + 1)
        try:
            failure = mutation_claims.failure_of(test)
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
        if failure:
            return "killed", f"{test}: {failure[:600]}"
    return "survived", ""


def files_of(tests):
    files = {test.partition("::")[0] for test in tests}
    return tuple(sorted(filter(os.path.exists, files)))


def _control(test, seconds, are_claims, files):
    if not are_claims:
        _unload()
    return _outcome({test: seconds}, are_claims, files)


@cache
def passes_unmutated(test, seconds, are_claims, files):
    """The control: a test that fails without the mutant too has killed nothing."""
    return in_own_process(_control, test, seconds, are_claims, files)[0] == "survived"
