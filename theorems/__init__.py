"""An executable textbook of statistical learning: claims, their proofs and their evidence."""

import lazy_loader

# These register the renderers through which results and claims print themselves.
from theorems import report, running  # noqa: F401
from theorems.support import display

display.register("theorems.claims.habits", "as_numpy")
display.register("theorems.prover.to_and_from_sympy", "as_sympy", "from_sympy")
display.register("theorems.prover.derivatives", "sympy_diff")

# The names are listed in __init__.pyi and imported on first use, so the command starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
