"""Loads the first stage's tests once, in the process from which each trial is forked."""

import gc
import os
from types import FunctionType

import mutation_claims
import mutation_tests
from mutation_trials import LOADED_FUNCTIONS, PRELOADED_STAGE, files_in, quiet

# Terms are many and form no cycles.
gc.set_threshold(100_000)
quiet(1)
if folders := os.environ[PRELOADED_STAGE].split():
    mutation_tests.names(files_in(folders))
else:
    mutation_claims.check_proofs(mutation_claims.tasks().values())
LOADED_FUNCTIONS += [thing for thing in gc.get_objects() if type(thing) is FunctionType]
gc.freeze()
