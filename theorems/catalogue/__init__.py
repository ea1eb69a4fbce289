"""The claims that come with the project: one file each, in one folder for each topic.

A file is named after its claim's id. Its `ORDER` places it within its topic, and a topic's
`__init__.py` has its title as the docstring and an `ORDER` of its own.
"""

from __future__ import annotations

import ast
import difflib
import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from theorems.support.errors import UsageError

if TYPE_CHECKING:
    from theorems.claims.builder import Claim
    from theorems.claims.view import ClaimView

_FOLDER = Path(__file__).parent
HEADLINES = (
    *("erm-bound", "bias-variance", "optimism"),
    *("regularization-monotonicity", "selection-bias", "cv-unbiasedness"),
)


class Entry(NamedTuple):
    id: str
    title: str
    number: str | None
    topic: str
    fallacy: bool
    module: str
    idea: str
    theorem: str
    title_ja: str
    generalises: tuple[str, ...]


def _assignments(path: Path) -> tuple[str, dict[str, Any]]:
    tree = ast.parse(path.read_text(encoding="utf-8").partition("\n# Statement\n")[0])
    assigned = (node for node in tree.body if isinstance(node, ast.Assign))
    return ast.get_docstring(tree) or "", {
        getattr(node.targets[0], "id", ""): node.value for node in assigned
    }


@cache
def entries() -> dict[str, Entry]:
    """Every claim in reading order. The files are read and not run, so that a listing is instant."""
    found = []
    for init in _FOLDER.glob("[!_]*/__init__.py"):
        topic, about_topic = _assignments(init)
        for path in init.parent.glob("[!_]*.py"):
            _, names = _assignments(path)
            call = names["claim"]
            options = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
            module = f"{__name__}.{init.parent.name}.{path.stem}"
            entry = Entry(
                call.args[0].value,
                call.args[1].value,
                options.get("number"),
                topic,
                ast.unparse(call.func).endswith("Fallacy"),
                module,
                *(
                    " ".join(options.get(name, "").split())
                    for name in ("idea", "theorem", "title_ja")
                ),
                tuple(options.get("generalises", ())),
            )
            found.append((about_topic["ORDER"].value, names["ORDER"].value, entry))
    return {entry.id: entry for *_, entry in sorted(found, key=lambda row: (*row[:2], row[2].id))}


def in_full(id: str) -> str | None:
    """The claim of which this one is a special case."""
    return next((entry.id for entry in entries().values() if id in entry.generalises), None)


def get(name: str) -> Claim:
    """The claim with this id or number."""
    known = {key: entry for entry in entries().values() for key in (entry.id, entry.number) if key}
    if name not in known:
        containing = [key for key in known if name and name.lower() in key]
        nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.5) or containing
        hint = f"Did you mean {nearest[0]}?" if nearest else "'theorems list' shows them all."
        raise UsageError(f"There is no claim {name!r}. {hint}")
    return importlib.import_module(known[name].module).claim


def owns(claim: ClaimView) -> bool:
    is_here = claim.file is not None and Path(claim.file).is_relative_to(_FOLDER)
    return is_here and claim.id in entries() and get(claim.id) is claim.source
