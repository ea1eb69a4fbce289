"""The reader's language: gettext catalogues, and the looking up of a sentence in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

LOCALES = Path(__file__).with_name("locales")
_NUMERAL = re.compile(r"(?<![A-Za-z#])[−-]?\d+(?:[.,]\d+)*(?:e[−+-]?\d+)?")
_WORD = re.compile("[A-Za-z][a-z]{2}")


@dataclass(frozen=True)
class Language:
    code: str = "en"
    #: What was asked for and had no translation, as a catalogue would list it.
    missing: set[str] = field(default_factory=set)


_spoken: ContextVar[Language | None] = ContextVar("language", default=None)


@contextmanager
def speaking(code: str) -> Iterator[Language]:
    token = _spoken.set(language := Language(code))
    try:
        yield language
    finally:
        _spoken.reset(token)


def spoken() -> Language:
    return _spoken.get() or Language()


@cache
def catalogue(code: str, name: str) -> dict[str, str]:
    """The translations in `name`.po, or in the files of the folder `name`."""
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    found: dict[str, str] = {}
    for path in sorted([*LOCALES.glob(f"{code}/{name}.po"), *LOCALES.glob(f"{code}/{name}/*.po")]):
        with path.open("rb") as file:
            entries = (entry for entry in read_po(file) if entry.id and not entry.fuzzy)
            found |= {str(entry.id): str(entry.string) for entry in entries if entry.string}
    return found


def _fallback(sentence: str, key: str) -> str:
    if _WORD.search(key):
        spoken().missing.add(key)
    return sentence


def _(sentence: str, **fields: Any) -> str:
    """A sentence of the frame, with its {fields} filled in."""
    found = catalogue(spoken().code, "frame").get(sentence) or _fallback(sentence, sentence)
    return found.format(**fields) if fields else found


def later(sentence: str) -> str:
    """Marks a sentence of the frame that is translated where it is used."""
    return sentence


def counted(count: int, noun: str, plural: str = "") -> str:
    """A catalogue lists the plural alone, since Japanese has no other form."""
    many = "{n} " + (plural or noun + "s")
    return "1 " + noun if count == 1 and spoken().code == "en" else _(many, n=f"{count:,}")


def prose(text: str, *, has_results: bool = False) -> str:
    """An author's text. Where it reports a run's numbers, a catalogue has #1, #2, … for them."""
    known, key = catalogue(spoken().code, "claims"), " ".join(text.split())
    numerals = _NUMERAL.findall(key) if has_results else []
    if numerals:
        places = iter(range(1, len(numerals) + 1))
        key = _NUMERAL.sub(lambda _: f"#{next(places)}", key)
    if key not in known:
        return _fallback(text, key)
    return (
        re.sub(r"#(\d+)", lambda m: numerals[int(m[1]) - 1], known[key]) if numerals else known[key]
    )


@cache
def _patterns(code: str) -> list[tuple[re.Pattern[str], str]]:
    """The most specific first."""
    entries = sorted(
        catalogue(code, "messages").items(), key=lambda e: -len(re.sub("{.*?}", "", e[0]))
    )
    return [
        (re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(english))), translation)
        for english, translation in entries
    ]


def message(text: str, *, is_part: bool = False) -> str:
    """A sentence that the run itself wrote. In a catalogue, {name} stands for any text."""
    for pattern, translation in _patterns(spoken().code):
        if found := pattern.fullmatch(text):
            parts = {name: message(part, is_part=True) for name, part in found.groupdict().items()}
            return translation.format(**parts)
    known = catalogue(spoken().code, "claims").get(text)
    return known or (text if is_part else _fallback(text, text))
