"""The site as a reader meets it: opened from disk in Chromium, on a phone's screen."""

import re
from xml.etree import ElementTree

import pytest

from theorems import catalogue
from theorems.report import site
from theorems.support import output

PAGES = ["index", "book.glossary", "book.exercises", *catalogue.entries()]
DRAWN = "[...document.querySelectorAll('figure')].every(figure => 'drawn' in figure.dataset)"
MARKS = "chart => [...chart.querySelectorAll('.role-mark > *')].map(m => m.outerHTML).join()"


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all the tests, and a list of what went wrong in it."""
    context = browser.new_context(viewport={"width": 360, "height": 740}, offline=True)
    page, problems = context.new_page(), []
    page.on("console", lambda m: m.type in ("error", "warning") and problems.append(m.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("requestfailed", lambda request: problems.append(f"{request.url} failed"))
    local = ("file:", "data:", "blob:")
    page.on("request", lambda r: r.url.startswith(local) or problems.append(f"{r.url} asked for"))
    yield page, problems
    context.close()


@pytest.fixture
def visit(tab):
    page, problems = tab
    problems.clear()

    def opened(path):
        page.goto(path.as_uri())
        page.wait_for_function(DRAWN)
        return page

    yield opened
    assert problems == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_and_its_sliders_move_its_figures(visit, book, name):
    page = visit(book / f"{name}.html")
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert not re.findall(r"\\[A-Za-z]+|[_^]\{|\$", page.inner_text("main"))
    assert page.locator(".formula:not(:has(math))").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    for link in set(
        page.evaluate("[...document.querySelectorAll('a')].map(a => a.getAttribute('href'))")
    ):
        file, _, anchor = link.partition("#")
        target = book / (file or f"{name}.html")
        assert target.is_file(), link
        assert not anchor or f'id="{anchor}"' in target.read_text(encoding="utf-8"), link

    for figure in page.locator("figure:has(input)").all():
        slider, chart = figure.locator("input"), figure.locator(".chart")
        slider.press("Home")
        first = chart.evaluate(MARKS), figure.locator("output").inner_text()
        slider.press("End")
        assert chart.evaluate(MARKS) != first[0]
        assert figure.locator("output").inner_text() != first[1]


def test_formulas_use_the_bundled_font(visit, book):
    page = visit(book / "optimism.html")
    loaded = "document.fonts.ready.then(fonts => [...fonts].map(font => font.status))"
    assert page.evaluate(loaded) == ["loaded"]


def test_save_as_svg_gives_the_current_frame(visit, book):
    page = visit(book / "polynomial-degree.html")
    figure = page.locator("#figure-1")

    def saved():
        with page.expect_download() as download:
            figure.get_by_text("Save as SVG").click()
        assert download.value.suggested_filename == "polynomial-degree.1.svg"
        root = ElementTree.parse(download.value.path()).getroot()
        return list(root.itertext()), [element.get("d") for element in root.iter()]

    words, paths = saved()
    figure.locator("input").press("ArrowRight")
    later_words, later_paths = saved()
    assert "degree = 3" in words and "degree = 4" in later_words
    assert paths != later_paths


def test_print_opens_what_is_folded(visit, book):
    page = visit(book / "erm-bound.html")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open], .instance)").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("details[open]").count() == 0


@pytest.mark.parametrize("name", ["index", "marked-up"])
def test_a_users_markup_stays_text(visit, marked_up, tmp_path, name):
    output.write_files(tmp_path, site.build(marked_up))
    page = visit(tmp_path / f"{name}.html")
    assert page.evaluate("window.ran") is None
    assert page.locator("img, math [href]").count() == 0
    assert marked_up.claims[0].title in page.inner_text("main")
