"""The report's files, built from a run's records alone."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import escape
from msgspec.structs import replace

from theorems.records import integrity, saved
from theorems.records.quantities import signed
from theorems.records.run import Run
from theorems.report import charts, finding, graph, mathml, numerals, wording
from theorems.report.languages import _, speaking, spoken
from theorems.report.markdown import markdown
from theorems.report.signs import signs
from theorems.report.translating import translated
from theorems.support.errors import UsageError

_PACKAGE = resources.files("theorems.report")


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("theorems.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "inline": mathml.inline,
        "display": mathml.display,
        "chart": charts.specification,
        "aligned": numerals.aligned,
        "probability": numerals.probability,
        "quantity": numerals.in_html,
        "fill": lambda sentence, **fields: escape(sentence).format(**fields),
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals |= {"wording": wording, "in_html": numerals.in_html, "signed": signed}
    environment.globals |= {
        "_": _,
        "signs": signs,
        "glossary": finding.glossary,
        "terms_of": finding.terms_of,
    }
    environment.globals |= {
        "language": lambda: spoken().code,
        "other_language": lambda: "ja" if spoken().code == "en" else "en",
    }
    return environment


def asset(name: str) -> bytes:
    return _PACKAGE.joinpath("assets", name).read_bytes()


@cache
def _vega() -> bytes:
    import vl_convert

    notice = b"/*! Vega, Vega-Lite, Vega-Embed and D3: see Vega-LICENSE.txt beside this file. */\n"
    return notice + vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


def check_free(path: Path, folder: Path) -> None:
    """Refuse a path at which the report in this folder may write something else."""
    if path.resolve().is_relative_to(folder.resolve()):
        first, *rest = (
            part.lower() for part in path.resolve().relative_to(folder.resolve()).parts or [""]
        )
        is_page = not rest and (first.endswith(".html") or first == "verification.md")
        if is_page or first in ("", "assets", "figures"):
            raise UsageError(f"The report itself writes to {path}. Choose another --json.")


def build(
    run: Run, progress: Callable[[int, int, str], None] = lambda *unused: None, *, lang: str = "en"
) -> dict[str, bytes]:
    """Each file's content, by its path within the report. The Markdown and the JSON stay English."""
    integrity.check(run)
    files = {
        f"assets/{item.name}": item.read_bytes() for item in _PACKAGE.joinpath("assets").iterdir()
    }
    files |= {"verification.json": saved.encode(run), "verification.md": markdown(run).encode()}
    if any(claim.figures for claim in run.claims):
        files["assets/vega.js"] = _vega()
    with speaking(lang):
        shown = in_reading_order(run)
        for place, claim in enumerate(shown.claims, 1):
            for number, figure in enumerate(claim.figures, 1):
                files[f"figures/{claim.id}.{number}.svg"] = charts.svg(figure).encode()
            progress(place, len(run.claims), claim.id)
        return files | {name: text.encode() for name, text in pages(run, shown).items()}


def in_reading_order(run: Run) -> Run:
    """Translated, and as the contents list them."""
    topics = wording.by_topic(map(translated, run.claims))
    return replace(run, claims=[claim for claims in topics.values() for claim in claims])


def pages(run: Run, shown: Run) -> dict[str, str]:
    known, neighbours = {claim.id: claim for claim in shown.claims}, [None, *shown.claims, None]

    def page(template: str, **context: Any) -> str:
        return templates().get_template(template).render(run=shown, known=known, **context)

    labels = {
        id: f"{wording.numbers(c, known)} {wording.title(c)}".strip() for id, c in known.items()
    }
    numbered = (replace(c, number=wording.numbers(c, known).replace(",", "")) for c in run.claims)
    # No id has a dot in it, so these names are never taken.
    files = {
        "assets/search-index.js": finding.index_script((c, labels[c.id]) for c in numbered),
        "book.glossary.html": page("glossary.html"),
        "book.exercises.html": page("exercises.html"),
        "book.map.html": page("map.html", trees=graph.trees(shown.claims)),
    }
    for place, claim in enumerate(shown.claims):
        files[f"{claim.id}.html"] = page(
            "claim.html", claim=claim, previous=neighbours[place], next=neighbours[place + 2]
        )
        if claim.exercises:
            files[f"{claim.id}.exercises.html"] = page("sheet.html", claim=claim)
    return files | {"index.html": page("index.html")}
