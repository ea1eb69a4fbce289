"""How a symbol is spelt, and how the symbols of one page are told apart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache

from sympy.printing.latex import LatexPrinter

from theorems.language.symbols import by_name
from theorems.language.terms import Symbol

#: A symbol's equality ignores its LaTeX, so that stands beside it in a cache's key.
_Spelt = tuple[tuple[Symbol, str | None], ...]


class Page:
    def __init__(self, symbols: Iterable[Symbol] = ()) -> None:
        self._symbols = dict.fromkeys(symbols)
        self._own = cache(self._spelt)

    def _spelt(self, as_text: bool, others: Iterable[Symbol] = ()) -> dict[Symbol, str]:
        return _spellings(tuple((s, s.latex) for s in (*self._symbols, *others)), as_text)

    def spellings(self, symbols: frozenset[Symbol], as_text: bool) -> dict[Symbol, str]:
        others = symbols.difference(self._symbols)
        return self._spelt(as_text, by_name(others)) if others else self._own(as_text)


_BLANK = Page()
on_page: ContextVar[Page] = ContextVar("on_page", default=_BLANK)


@lru_cache(maxsize=8)
def _page_of(symbols: _Spelt) -> Page:
    return Page(symbol for symbol, _ in symbols)


@contextmanager
def told_apart(symbols: Iterable[Symbol]) -> Iterator[None]:
    """Of these symbols, no two are printed alike, even in different formulas."""
    token = on_page.set(_page_of(tuple((symbol, symbol.latex) for symbol in symbols)))
    try:
        yield
    finally:
        on_page.reset(token)


def spelling(symbol: Symbol, *, as_text: bool = False) -> str:
    """As the symbol is written where no other looks like it."""
    source = symbol.latex or symbol_latex(symbol.name)
    return _symbol_text(source) if as_text else source


def unlike(symbol: Symbol, taken: Iterable[str], as_text: bool) -> str:
    written, looks = spelling(symbol, as_text=as_text), set(map(_look, taken))
    while _look(written) in looks:
        written = f"{written}′" if as_text else f"{{{written}}}'"
    return written


@cache
def _look(written: str) -> str:
    return re.sub(r"[{} ]", "", written)


@lru_cache(maxsize=256)
def _spellings(symbols: _Spelt, as_text: bool) -> dict[Symbol, str]:
    spellings: dict[Symbol, str] = {}
    for symbol, _ in symbols:
        spellings[symbol] = unlike(symbol, spellings.values(), as_text)
    return spellings


@cache
def symbol_latex(name: str) -> str:
    stem = name.rstrip("_")
    for suffix, accent in (("_hat", r"\hat{%s}"), ("_bar", r"\bar{%s}"), ("_star", "{%s}^{*}")):
        if stem.endswith(suffix) and stem != suffix:
            return accent % symbol_latex(stem.removesuffix(suffix))
    if subscripted := re.fullmatch(r"([A-Za-z]+)_([A-Za-z])", stem):
        return f"{symbol_latex(subscripted[1])}_{{{subscripted[2]}}}"
    base, digits = re.fullmatch(r"(.*?)_?(\d*)", stem).groups()  # type: ignore[union-attr]
    known = LatexPrinter()._deal_with_super_sub(base) if base.isalpha() else ""
    if len(base) != 1 and not re.fullmatch(r"\\[A-Za-z]+", known):
        known = r"\text{%s}" % base.replace("_", " ").strip()  # noqa: UP031
    return f"{known or base}_{{{digits}}}" if digits else known or base


@cache
def _symbol_text(source: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    for old, new in ((r"\,", ""), (r"\mathcal", ""), (r"\|", "‖")):
        source = source.replace(old, new)
    try:
        plain = LatexNodes2Text().latex_to_text(source)
    except Exception:
        return source  # The converter fails in many ways on LaTeX that it does not expect.
    for old, new in (("^2", "²"), ("^*", "*"), ("'", "′"), ("^⊤", "ᵀ")):
        plain = plain.replace(old, new)
    return plain.strip().replace(" ", "_")
