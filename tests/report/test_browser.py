"""The site as a reader meets it: opened from disk, in Chromium and Firefox, wide and narrow."""

import re
import shutil
import socket
from xml.etree import ElementTree

import pytest

from theorems import catalogue
from theorems.report import site
from theorems.support import output

FRAME = ["index", "book.glossary", "book.exercises", "book.map", "optimism.exercises"]
PAGES = [*FRAME, *catalogue.entries()]
#: Each other pairing of a browser and a language takes these, and its own share of the rest.
ALWAYS = [*FRAME, "cv-unbiasedness", "constrained-form"]
OTHERS = [
    (browser, lang, name)
    for k, (browser, lang) in enumerate([("chromium", "ja"), ("firefox", "en"), ("firefox", "ja")])
    for name in dict.fromkeys([*ALWAYS, *PAGES[k::9]])
]
#: What is wrong with the page as it is laid out now.
FAULTS = """(async () => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
  await document.fonts.ready;
  const root = document.documentElement, all = (selector) => [...document.querySelectorAll(selector)];
  const unmarked = () => all(".formula, .notation dt, .scroll")
    .filter((box) => box.scrollWidth > box.clientWidth + 2 && !box.classList.contains("cut"));
  const isBusy = () => unmarked().length || all("figure:not([data-drawn])").length;
  for (let k = 0; k < 300 && isBusy(); k++) await new Promise((done) => setTimeout(done, 20));
  const wraps = (dt) => {
    const parts = [...dt.children].map((math) => math.getBoundingClientRect());
    const width = parts.reduce((sum, part) => sum + part.width, 0);
    return width < dt.parentElement.clientWidth - 30 && parts.some((part) => part.top >= parts[0].bottom);
  };
  const isClipped = (text) => {
    const inner = text.getBoundingClientRect(), outer = text.closest("svg").getBoundingClientRect();
    return inner.left < outer.left - 1 || inner.right > outer.right + 1;
  };
  return [
    ...all(".chart .role-axis-title text").filter(isClipped).map((text) => `clipped: ${text.textContent}`),
    root.scrollWidth > root.clientWidth && "the page scrolls sideways",
    ...unmarked().map((box) => `cut without a sign: ${box.textContent}`),
    ...all(".notation dt").filter(wraps).map((dt) => `wraps though it fits: ${dt.textContent}`),
    ...all("figure:not(:has(.chart svg))").map(() => "a figure is not drawn"),
    ...all(".formula:not(:has(math))").map((box) => `not typeset: ${box.textContent}`),
    ...performance.getEntriesByType("resource").map((r) => r.name).filter((n) => /^http/.test(n)),
  ].filter(Boolean);
})()"""
SEARCH = """(() => {
  const input = document.querySelector(".search input");
  input.value = WORD;
  input.dispatchEvent(new Event("input"));
  return [...document.querySelectorAll(".search a")].map((a) => a.getAttribute("href"));
})()"""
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

    def opened(path, width=360):
        page.set_viewport_size({"width": width, "height": 740})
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
    assert page.evaluate(FAULTS) == []
    page.set_viewport_size({"width": 1280, "height": 740})
    assert page.evaluate(FAULTS) == []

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


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Its window cannot be as narrow as a phone, so a page is shown in a frame of that width."""
    if not (executable := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed, so the pages are not tested in it.")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    driver = Marionette(
        port=port,
        bin=executable,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs=offline,
    )
    driver.start_session()
    driver.set_window_rect(width=1400, height=900)

    def evaluated(path, script):
        (folder / "frame.html").write_text(
            f'<iframe src="{path.as_uri()}" width="360" height="740"></iframe>'
        )
        driver.navigate((folder / "frame.html").as_uri())
        for width in (360, 1280):
            driver.execute_script(f"document.querySelector('iframe').width = {width}")
            driver.switch_to_frame(0)
            waiting = f"for (; innerWidth != {width}; ) await new Promise((done) => setTimeout(done, 20));"
            yield driver.execute_script(
                f"return (async () => {{ {waiting} return {script}; }})()", sandbox=None
            )
            driver.switch_to_frame()

    yield evaluated
    driver.cleanup()


@pytest.fixture
def at_both_widths(request):
    def evaluated(browser, path, script):
        if browser == "firefox":
            return list(request.getfixturevalue("firefox")(path, script))
        return [
            request.getfixturevalue("visit")(path, width).evaluate(script) for width in (360, 1280)
        ]

    return evaluated


@pytest.mark.parametrize(("which", "lang", "name"), OTHERS)
def test_a_page_is_whole_elsewhere(at_both_widths, books, which, lang, name):
    assert at_both_widths(which, books(lang) / f"{name}.html", FAULTS) == [[], []]


@pytest.mark.parametrize("which", ["chromium", "firefox"])
@pytest.mark.parametrize(("lang", "word"), [("en", "過学習"), ("ja", "Over-fitting")])
def test_search_works_from_disk_in_either_language(at_both_widths, books, which, lang, word):
    for found in at_both_widths(
        which, books(lang) / "index.html", SEARCH.replace("WORD", repr(word))
    ):
        assert {"polynomial-degree.html", "book.glossary.html#overfitting"} <= set(found)
        assert len(found) < 20


def test_search_by_keyboard_finds_what_the_command_does(visit, book, cli):
    page = visit(book / "markov.html")
    listed = re.findall(r"^  (\S+)", cli("list", "lasso")[1], re.M)
    found = page.evaluate(SEARCH.replace("WORD", "'lasso'"))
    assert {f"{id}.html" for id in listed} == {link for link in found if "#" not in link}
    page.get_by_role("searchbox").fill("1.18")
    page.get_by_role("searchbox").press("Enter")
    page.wait_for_url("**/optimism.html")


def test_in_print_a_long_step_shrinks_alone(visit, book):
    page = visit(book / "conjugate-of-sum.html", 658)
    page.evaluate("document.fonts.ready.then(() => dispatchEvent(new Event('beforeprint')))")
    page.emulate_media(media="print")
    width = page.evaluate("document.documentElement.scrollWidth")
    page.emulate_media(media="screen")
    assert width <= 658


def test_in_print_nothing_follows_the_last_answer(visit, run_of, tmp_path):
    """Even a rule or a margin there can take a sheet of paper for itself."""
    output.write_files(tmp_path, site.build(run_of("selection-bias")))
    page = visit(tmp_path / "selection-bias.exercises.html", 658)
    page.evaluate("document.fonts.ready.then(() => dispatchEvent(new Event('beforeprint')))")
    page.emulate_media(media="print")
    last, whole = (page.locator(s).last.bounding_box() for s in (".answers .case", "html"))
    page.emulate_media(media="screen")
    assert whole["y"] + whole["height"] == pytest.approx(last["y"] + last["height"], abs=1)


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
    assert page.locator("details:not([open], .code)").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("details[open]:not(#notation)").count() == 0


@pytest.mark.parametrize("name", ["index", "marked-up"])
def test_a_users_markup_stays_text(visit, marked_up, tmp_path, name):
    output.write_files(tmp_path, site.build(marked_up))
    page = visit(tmp_path / f"{name}.html")
    assert page.evaluate("window.ran") is None
    assert page.locator("img, math [href]").count() == 0
    assert marked_up.claims[0].title in page.inner_text("main")
