"""The manual's links lead somewhere, its how-to code runs, and it names all that is public."""

import importlib
import pkgutil
import re
import textwrap
from pathlib import Path

import pytest

import impl
import theorems
from theorems import theory
from theorems.kernel.laws import LAWS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings
            ]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("check-solver", "refuted (lambda-scale)"),
        ("check-splitter", "refuted (selection-leak)"),
        ("audit", "Pick ridge"),
    ],
)
def test_how_to_code(name, printed, capsys):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / f"{name}.md").read_text("utf-8"), re.S
    )
    exec("\n".join(blocks), {})
    assert printed in capsys.readouterr().out


def test_the_readme_shows_what_its_conjecture_prints(tmp_path):
    code, shown = re.findall(r"```(?:python|text)\n(.*?)```", PAGES[0].read_text("utf-8"), re.S)
    (file := tmp_path / "conjecture.py").write_text(code, "utf-8")
    assert textwrap.indent(shown, "    ") in str(theorems.verify(file))


def test_every_public_name_is_in_the_manual():
    words = set(re.findall(r"\w+", " ".join(page.read_text("utf-8") for page in PAGES)))
    assert {*theorems.__all__, *impl.__all__, *impl.penalties.__all__} - words == set()
    for module in pkgutil.iter_modules(theory.__path__, "theorems.theory."):
        assert set(importlib.import_module(module.name).__all__) - words == set()


def test_the_manual_lists_exactly_the_kernels_laws():
    section = (ROOT / "docs" / "kernel.md").read_text("utf-8").split("## Laws")[1].split("\n## ")[0]
    listed = re.findall(r"^\| `(.*?)` \| (.*) \|$", section.replace("∣", "|"), re.M)
    assert listed == [(law.name, " ".join(law.says.split())) for law in LAWS]
