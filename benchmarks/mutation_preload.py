"""Loads the catalogue and checks its proofs once, in the process from which each trial is forked."""

import gc
from types import FunctionType

import mutation_claims
from mutation_trials import LOADED_FUNCTIONS

# Terms are many and form no cycles.
gc.set_threshold(100_000)
mutation_claims.check_proofs(mutation_claims.tasks().values())
LOADED_FUNCTIONS += [thing for thing in gc.get_objects() if type(thing) is FunctionType]
gc.freeze()
