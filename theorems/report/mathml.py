"""LaTeX as MathML that is safe to put in a page, in pieces between which a line may break."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from markupsafe import Markup

from theorems.records.run import Math

# A claim's author chooses the LaTeX, so only layout gets through: no links, styles or scripts.
_TAGS = {
    *("mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "mover", "munder", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {"accent", "fence", "form", "stretchy", "width", "linethickness", "mathvariant"}
_BREAK_BEFORE = set("=≤≥<>≠⟹⟺+−")
_TALL = {"mfrac", "mtable", "msqrt"}
_WITH_LIMITS = {"∑", "∏", "sup", "inf", "min", "max"}


def inline(formula: Math) -> Markup:
    pieces = _pieces(formula.latex)
    return Markup(f"<math>{''.join(pieces)}</math>") if pieces else Markup.escape(formula.text)


def display(formula: Math) -> Markup:
    pieces = _pieces(formula.latex)
    body = "<wbr>".join(f'<math displaystyle="true">{piece}</math>' for piece in pieces)
    return Markup(body) if pieces else Markup.escape(formula.text)


@cache
def _pieces(latex: str) -> tuple[str, ...]:
    from latex2mathml.converter import convert_to_element

    try:
        (row,) = convert_to_element(latex)
    except Exception:
        return ()  # The converter's errors share no base class. The caller shows the plain text.
    # The converter leaves a command that it does not know as it is.
    if any(re.match(r"\\[A-Za-z]", element.text or "") for element in row.iter()):
        return ()
    _mark_signs(list(row))
    pieces, is_after_operator = [""], True
    for element in row:
        # The converter takes a long arrow for a letter.
        sign = html.unescape(element.text or "") if element.tag in ("mo", "mi") else ""
        is_gap = element.tag == "mspace" and element.get("width") == "1em"
        if sign in _BREAK_BEFORE and not is_after_operator:
            # The empty operand keeps the spacing of an operator between two terms.
            pieces.append("<mi></mi>")
        pieces[-1] += _written(element)
        if is_gap:
            pieces.append("")
        is_after_operator = sign in _BREAK_BEFORE or is_gap
    return tuple(filter(None, pieces))


def _mark_signs(row: list[Element]) -> None:
    """A minus after an operator or an opening bracket is a sign, and has no space around it."""
    for before, element in pairwise(row):
        is_open = before.tag == "mo" and html.unescape(before.text or "") in {
            *_BREAK_BEFORE,
            *"([,",
        }
        if is_open and html.unescape(element.text or "") == "−":
            element.set("form", "prefix")


def _on_the_line(element: Element) -> Iterator[Element]:
    """The element and all within it, apart from subscripts and superscripts."""
    yield element
    for child in list(element)[:1] if element.tag.startswith(("msub", "msup")) else element:
        yield from _on_the_line(child)


def _styled(character: str, variant: str) -> str:
    """Browsers ignore mathvariant, and want the letter that Unicode has in that style."""
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    older = style.replace("FRAKTUR", "BLACK-LETTER")
    for name in (f"MATHEMATICAL {style}", older, f"MATHEMATICAL {style.removesuffix(' ITALIC')}"):
        with suppress(KeyError):
            return unicodedata.lookup(f"{name} {letter}")
    return character


def _written(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    text, children = html.unescape(element.text or ""), list(element)
    attributes = {key: value for key, value in element.attrib.items() if key in _ATTRIBUTES}
    if tag in ("msub", "msubsup") and html.unescape(children[0].text or "") in _WITH_LIMITS:
        tag = {"msub": "munder", "msubsup": "munderover"}[tag]
    if (
        tag == "mover"
        and attributes.get("accent")
        and html.unescape(children[-1].text or "") == "^"
    ):
        return f'<mover accent="true">{_written(children[0])}<mo stretchy="false">ˆ</mo></mover>'
    if tag == "msup" and html.unescape(children[-1].text or "") in ("′", "″"):
        tag = "mrow"  # The font draws a prime raised already.
    if tag == "mrow" and not any(
        inner.tag in _TALL or html.unescape(inner.text or "") in _WITH_LIMITS
        for inner in _on_the_line(element)
    ):
        # Brackets grow around fractions and sums, and not around a mere hat or power.
        for child in children:
            child.attrib.update({"stretchy": "false"} if child.get("fence") else {})
    if tag in ("mrow", "mtd"):
        _mark_signs(children)
    if (variant := attributes.get("mathvariant", "normal")) != "normal":
        text = "".join(_styled(character, variant) for character in text)
    if element.tag == "menclose":
        attributes["class"] = "strike" if "strike" in element.get("notation", "") else "box"
    if (tag, text) == ("mi", "~"):
        tag, text = "mo", "∼"
    if tag == "mo" and attributes.get("fence"):
        attributes |= {"lspace": "0", "rspace": "0"}
    if tag == "mo" and text in ("⊤", "∞"):
        tag = "mtext"
    listed = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
    return f"<{tag}{listed}>{html.escape(text)}{''.join(map(_written, children))}</{tag}>"
