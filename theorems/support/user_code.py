"""Lets a user's file import its neighbours, here and on the workers."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cloudpickle

from theorems.support.shadowing import PACKAGES, check_not_hidden


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Modules imported from the folder are sent to workers whole, since those cannot import them."""
    folder = folder.resolve()
    check_not_hidden(folder)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
    for name, module in list(sys.modules.items()):
        places = (
            (str(folder / f"{name}.py"), str(folder / name / "__init__.py"))
            if name.isidentifier()
            else ()
        )
        if places and name not in PACKAGES and getattr(module, "__file__", None) in places:
            cloudpickle.register_pickle_by_value(module)
