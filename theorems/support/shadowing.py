"""The names `theorems` and `impl` are common, so a user's own file may hide one of them."""

from importlib.machinery import PathFinder
from pathlib import Path

from theorems.support.errors import UsageError

PACKAGES = ("theorems", "impl")


def check_not_hidden(folder: Path | None = None) -> None:
    """Look in the folder, or else wherever Python looks."""
    home = Path(__file__).resolve().parents[2]
    for package in PACKAGES:
        spec = PathFinder.find_spec(package, None if folder is None else [str(folder)])
        if spec and spec.origin and Path(spec.origin).resolve() != home / package / "__init__.py":
            raise UsageError(
                f"{spec.origin} hides this project's package '{package}'. "
                "Rename it, or work in another folder."
            )
