"""A claim's record with its words in the reader's language. Names and numbers stay."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from theorems.records import run as records
from theorems.records.run import ClaimResult, Math
from theorems.report.languages import catalogue, message, prose, spoken

_with_results = partial(prose, has_results=True)
#: The fields that hold words, by record.
_WORDS: dict[type, dict[str, Callable[[str], str]]] = {
    ClaimResult: {"topic": prose, "idea": prose, "theorem": prose, "message": message},
    records.RemarkResult: {"text": prose},
    records.Notation: {"about": prose, "computed": prose},
    records.AssumptionRecord: {"text": prose, "no_counterexample": prose, "need": message},
    records.ProofLine: {"reason": prose},
    records.Citation: {"fact": prose},
    records.CheckResult: {"text": prose, "message": message, "scope": message},
    records.Place: {"name": partial(message, is_part=True)},
    records.Exercise: {"question": message, "answer": partial(message, is_part=True)},
    records.FigureRecord: {"caption": prose, "slider": prose},
    records.Axis: {"title": prose},
    records.Frame: {"value": _with_results, "note": _with_results},
    records.Series: {"label": _with_results},
}


def translated(claim: ClaimResult) -> ClaimResult:
    if spoken().code == "en":
        return claim
    found = _translated(claim)
    # The second title is always the one in the other language.
    return replace(found, title=claim.title_ja, title_ja=claim.title) if claim.title_ja else found


def _translated(value: Any) -> Any:
    if isinstance(value, Math):
        return formula(value)
    if isinstance(value, list) and value and isinstance(value[0], Struct):
        return list(map(_translated, value))
    if isinstance(value, dict):
        return {key: _translated(item) for key, item in value.items()}
    if not isinstance(value, Struct):
        return value
    words = _WORDS.get(type(value), {})
    fields = ((name, getattr(value, name)) for name in value.__struct_fields__)
    return replace(
        value, **{name: words.get(name, _translated)(old) for name, old in fields if old}
    )


def formula(math: Math) -> Math:
    """With its connectives, such as "for all", translated."""
    if not (known := catalogue(spoken().code, "formulas")):
        return math
    phrases = "|".join(sorted(known, key=len, reverse=True))
    return Math(
        re.sub(rf"(\\text{{ ?)({phrases})(?= ?}})", lambda m: m[1] + known[m[2]], math.latex),
        re.sub(rf"(?<![^ (\[])({phrases})(?![^ }})\],])", lambda m: known[m[1]], math.text),
    )
