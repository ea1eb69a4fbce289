"""Finds claims: in the catalogue by id or number, and in users' files."""

from __future__ import annotations

import os
import runpy
import traceback
from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path

from theorems import catalogue
from theorems.claims.builder import Claim, frozen, made_in
from theorems.claims.view import ClaimView
from theorems.support.errors import UsageError
from theorems.support.shadowing import check_not_hidden
from theorems.support.user_code import importing_from

#: Whether a claim file is being run.
is_loading: ContextVar[bool] = ContextVar("is_loading", default=False)


def resolve(requested: Sequence[Claim | str | os.PathLike[str]]) -> list[ClaimView]:
    check_not_hidden()
    found: dict[Claim, None] = {}
    for item in dict.fromkeys(requested or catalogue.entries()):
        if isinstance(item, Claim):
            found[item] = None
        elif isinstance(item, os.PathLike) or (isinstance(item, str) and item.endswith(".py")):
            found |= dict.fromkeys(load_file(Path(item)))
        elif isinstance(item, str):
            found[catalogue.get(item)] = None
        else:
            hint = (
                " A number is a string, since 1.10 is not 1.1." if isinstance(item, float) else ""
            )
            raise UsageError(f"Expected a claim, an id, a number or a file, not {item!r}.{hint}")
    seen = set()
    for claim in found:
        if claim.id.lower() in seen:
            raise UsageError(f"Two different claims have the id {claim.id}.")
        seen.add(claim.id.lower())
    return list(map(frozen, found))


def load_file(path: Path) -> list[Claim]:
    """Run a claim file as Python would run a script, and return the claims that it makes."""
    if not path.is_file():
        raise UsageError(f"There is no claim file {path}.")
    with importing_from(path.resolve().parent):
        token = is_loading.set(True)
        try:
            names = runpy.run_path(str(path), run_name=f"claim_file_{path.stem}")
        except (Exception, SystemExit) as error:
            raise UsageError(_broken(path, error)) from None
        finally:
            is_loading.reset(token)
    claims = [v for v in names.values() if made_in(str(path), v)]
    if not claims:
        raise UsageError(f"{path} makes no claim. 'theorems new FILE.py' writes one to start from.")
    return claims


def _broken(path: Path, error: BaseException) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    if isinstance(error, SyntaxError) and not lines:
        return f"{path}, line {error.lineno}: SyntaxError: {error.msg}"
    cause = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
    return f"{path}, line {lines[-1]}: {cause}" if lines else f"{path}: {cause}"
