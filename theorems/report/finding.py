"""The glossary, and the words by which a claim can be found."""

from __future__ import annotations

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import NamedTuple, Protocol

from theorems.report.languages import _, catalogue


class Term(NamedTuple):
    english: str
    japanese: str
    meaning: str
    #: The ids of the claims that show it, the best first.
    claims: list[str]

    @property
    def anchor(self) -> str:
        return re.sub(r"\W+", "-", self.english).strip("-")


class Described(Protocol):
    """A claim's result, or its entry in the catalogue."""

    @property
    def id(self) -> str: ...
    @property
    def number(self) -> str | None: ...
    @property
    def title(self) -> str: ...
    @property
    def title_ja(self) -> str: ...
    @property
    def idea(self) -> str: ...
    @property
    def theorem(self) -> str: ...


@cache
def glossary() -> list[Term]:
    source = (
        resources.files("theorems.report").joinpath("glossary.toml").read_text(encoding="utf-8")
    )
    terms = (
        Term(english, ja, meaning, ids.split())
        for english, (ja, meaning, ids) in tomllib.loads(source).items()
    )
    return sorted(terms, key=lambda term: term.english.lower())


def terms_of(id: str) -> list[Term]:
    return [term for term in glossary() if id in term.claims]


def folded(text: str) -> str:
    """Without the differences of case, width, hyphens and -ise or -ize. search.js does the same."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("z", "s").replace("our", "or")
    return re.sub(r"[-–‐・]", "", plain)


def words_of(claim: Described) -> tuple[str, str]:
    """Those that name it, and those that describe it, in both languages."""
    terms = (name for term in terms_of(claim.id) for name in term[:2])
    names = [claim.id, claim.number or "", claim.title, claim.title_ja, *terms]
    english = [" ".join(text.split()) for text in (claim.idea, claim.theorem)]
    japanese = (catalogue("ja", "claims").get(text, "") for text in english)
    return folded(" ".join(names)), folded(" ".join([*english, *japanese]))


def matches(query: str, claim: Described) -> bool:
    """Each word must occur. A number such as 1.2 must be the whole of one."""
    text = " ".join(words_of(claim))
    return all(
        word in (text.split() if re.fullmatch(r"\d+\.\d+", word) else text)
        for word in folded(query).split()
    )


def index_script(pages: Iterable[tuple[Described, str]]) -> str:
    """Each claim comes with its label. It is a script, since a page from disk may fetch no data."""
    entries = [[f"{claim.id}.html", label, *words_of(claim)] for claim, label in pages]
    entries += [
        [
            f"book.glossary.html#{term.anchor}",
            _("Glossary: {english} ({japanese})", english=term.english, japanese=term.japanese),
            "",
            folded(f"{term.english} {term.japanese}"),
        ]
        for term in glossary()
    ]
    return f"const SEARCH_INDEX = {json.dumps(entries, ensure_ascii=False)};\n"
