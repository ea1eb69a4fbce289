"""Runs tests in a process of its own: once to see which runs which line, then on each mutant.

A mutant is put in when its module is imported, or into its loaded function. No file is changed.
"""

import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import Counter
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import accumulate
from pathlib import Path
from types import CodeType

import mutation_claims
import mutation_tests
from coverage import Coverage
from hypothesis.internal.conjecture import engine

LIBRARIES = {
    "impl": ["scipy.stats", "cvxpy", "sklearn.ensemble"],
    "kernel": [
        "z3",
        "sympy.stats",
        "sympy.physics.units",
        "sympy.tensor.tensor",
        "sympy.sets.setexpr",
        "latex2mathml.converter",
        "pylatexenc.latex2text",
    ],
}
MAX_BYTES = 6 << 30
#: A test may take this many seconds of CPU time, and this many times its usual time.
GRACE, SLOWDOWN = 4, 5
#: In place of the folders of tests: the checks of the catalogue.
CLAIMS = ()
#: The environment variable that tells mutation_preload what to load.
PRELOADED_STAGE = "MUTATION_FOLDERS"
#: Filled by mutation_preload.
LOADED_FUNCTIONS = []

_processes = multiprocessing.get_context("forkserver")


def preload(target, folders):
    os.environ[PRELOADED_STAGE] = " ".join(folders)
    _processes.set_forkserver_preload(["__main__", *LIBRARIES[target], "mutation_preload"])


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


def quiet(*streams):
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def _quietly(sender, function, *arguments):
    quiet(1, 2)
    sender.send(function(*arguments))


def _unload():
    ours = tuple(
        map(os.path.abspath, ("impl", "theorems", "tests", "conftest", "benchmarks/sound"))
    )
    for name, module in list(sys.modules.items()):
        if (vars(module).get("__file__") or "").startswith(ours):
            del sys.modules[name]
    # Python's own limit, which `theorems` raises when it is loaded.
    sys.setrecursionlimit(1000)
    mutation_claims.forget()
    mutation_tests.forget()


def files_in(folders):
    files = (file for folder in folders for file in Path(folder).rglob("*.py"))
    return sorted(file.as_posix() for file in files)


def _runner(folders):
    return mutation_tests if folders else mutation_claims


def _names(folders):
    return mutation_tests.names(files_in(folders)) if folders else list(mutation_claims.tasks())


def survey(folders, paths, known):
    """Of the tests not yet known: each one's time, those that run each line, and what failed."""
    coverage, seconds, failed = Coverage(data_file=None, include=paths), {}, []
    with coverage.collect():
        for name in [name for name in _names(folders) if name not in known]:
            coverage.switch_context(name)
            started = time.process_time()
            failed += [name] * bool(_runner(folders).failure_of(name))
            seconds[name] = time.process_time() - started
        # Loading them anew shows which lines run on import.
        coverage.switch_context("")
        _unload()
        _names(folders)
    data = coverage.get_data()
    return seconds, {path: data.contexts_by_lineno(os.path.abspath(path)) for path in paths}, failed


def runs_on_import(mutant, lines):
    return any("" in lines[mutant.path].get(line, ()) for line in mutant.span)


def tests_for(mutant, seconds, lines, patience, killers):
    """The tests that run the mutated statement, or all of them if it runs on import.

    The `killers` of nearby mutants come first, then those that run the statement, then those that
    run its file, the quickest first. None starts after `patience` seconds of their usual time.
    """
    by_line, on_import = lines[mutant.path], runs_on_import(mutant, lines)
    direct = {test for line in mutant.span for test in by_line.get(line, ())}
    of_file, tests = (set().union(*by_line.values()), seconds) if on_import else (direct, direct)
    rest = sorted(tests, key=lambda t: (t not in direct, t not in of_file, seconds[t], t))
    tests = list(dict.fromkeys([test for test in killers if test in tests] + rest))
    starts = accumulate(map(seconds.get, tests), initial=0)
    return {t: seconds[t] for t, start in zip(tests, starts, strict=False) if start < patience}


def trial(mutant, tests, folders, may_swap):
    """`survived` or `killed`, and the first failure."""
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    signal.setitimer(signal.ITIMER_PROF, 15 * GRACE)
    # Any failure will do, so Hypothesis need not look for the smallest.
    engine.MAX_SHRINKING_SECONDS = 0
    target, unchanged, loaded = os.path.abspath(mutant.path), SourceFileLoader.get_code, []
    if may_swap and _swap(compile(mutant.source, target, "exec")):
        return _outcome(tests, folders)

    def get_code(loader, name):
        if loader.path == target:
            loaded.append(name)
            return compile(mutant.source, target, "exec")
        return unchanged(loader, name)

    SourceFileLoader.get_code = get_code
    _unload()
    outcome = _outcome(tests, folders)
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


def _outcome(tests, folders):
    for test, seconds in tests.items():
        # The test may have yet to be loaded, and a claim's proof checked.
        signal.setitimer(signal.ITIMER_PROF, GRACE + SLOWDOWN * (seconds + (folders == CLAIMS)))
        try:
            failure = _runner(folders).failure_of(test)
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
        if failure:
            return "killed", f"{test}: {failure[:600]}"
    return "survived", ""


def _control(test, seconds, folders, may_swap):
    if not may_swap:
        _unload()
    return _outcome({test: seconds}, folders)


@cache
def passes_unmutated(test, seconds, folders, may_swap):
    """The control: a test that fails without the mutant too has killed nothing."""
    return in_own_process(_control, test, seconds, folders, may_swap)[0] == "survived"
