"""The report's files, built from a run's records alone."""

from __future__ import annotations

import tomllib
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Any

import jinja2

from theorems.records import integrity, saved
from theorems.records.quantities import signed
from theorems.records.run import Run
from theorems.report import charts, graph, mathml, numerals, wording
from theorems.report.markdown import markdown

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
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals |= {"wording": wording, "in_html": numerals.in_html, "signed": signed}
    return environment


def asset(name: str) -> bytes:
    return _PACKAGE.joinpath("assets", name).read_bytes()


@cache
def _vega() -> bytes:
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


def build(
    run: Run, progress: Callable[[int, int, str], None] = lambda *_: None
) -> dict[str, bytes]:
    """Each file's content, by its path within the report."""
    integrity.check(run)
    known = {claim.id: claim for claim in run.claims}

    def page(template: str, **context: Any) -> bytes:
        return templates().get_template(template).render(run=run, known=known, **context).encode()

    files = {
        f"assets/{item.name}": item.read_bytes() for item in _PACKAGE.joinpath("assets").iterdir()
    }
    if any(claim.figures for claim in run.claims):
        files["assets/vega.js"] = _vega()
    neighbours = [None, *run.claims, None]
    for place, claim in enumerate(run.claims):
        for number, figure in enumerate(claim.figures, 1):
            files[f"figures/{claim.id}.{number}.svg"] = charts.svg(figure).encode()
        files[f"{claim.id}.html"] = page(
            "claim.html", claim=claim, previous=neighbours[place], next=neighbours[place + 2]
        )
        progress(place + 1, len(run.claims), claim.id)
    glossary = tomllib.loads(_PACKAGE.joinpath("glossary.toml").read_text(encoding="utf-8"))
    # No id has a dot in it, so these two names are never taken.
    return files | {
        "book.glossary.html": page("glossary.html", glossary=glossary),
        "book.exercises.html": page("exercises.html"),
        "verification.json": saved.encode(run),
        "verification.md": markdown(run).encode(),
        "index.html": page("index.html", clusters=graph.clusters(run.claims), row=graph.ROW),
    }
