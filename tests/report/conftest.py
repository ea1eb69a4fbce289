import shutil

import msgspec
import pytest
from filelock import FileLock

import theorems as th
from theorems import catalogue
from theorems.records.run import Run
from theorems.report import site
from theorems.support import output

MARKUP = '<script>window.ran = 1</script><img src=x onerror="ran = 1"> [a](b) *c* | $d$ & ```'


@pytest.fixture(scope="session")
def run_of(verified):
    """A run of these claims, which the caller may edit. Nothing is verified twice."""

    def assembled(*claims):
        results = [verified(claim) for claim in claims]
        run = Run(
            seed=0,
            effort="normal",
            ok=all(results),
            command="theorems report --seed 0 --effort normal",
            seconds=0.0,
            environment={"python": "3"},
            claims=results,
        )
        return msgspec.json.decode(msgspec.json.encode(run), type=Run)

    return assembled


@pytest.fixture(scope="session")
def whole_run(run_of):
    return run_of(*catalogue.entries())


@pytest.fixture(scope="session")
def books(whole_run, shared_folder):
    """The folder with the site of the whole catalogue, by language."""

    def built(lang):
        with FileLock(shared_folder / f"{lang}.lock"):
            if not (shared_folder / lang).exists():
                output.write_files(shared_folder / lang, site.build(whole_run, lang=lang))
        return shared_folder / lang

    return built


@pytest.fixture(scope="session")
def book(books):
    return books("en")


@pytest.fixture(scope="session")
def marked_up():
    """The run of a user's claim that has markup wherever it can have text."""
    claim = th.Claim("marked-up", MARKUP, idea=MARKUP, number=MARKUP, title_ja=MARKUP)
    x = th.Real("x", fixed=True, about=MARKUP, latex=r"\text{<img src=x>}\href{elsewhere}{x}")
    y = claim.define("y", x + 1, MARKUP, latex="</math><script>ran = 1</script>$ [a](b) $")
    positive = claim.assume("positive", x > 0, MARKUP)
    claim.conclude(y > 1)
    claim.proof().qed(MARKUP, y, positive)
    claim.example(MARKUP, lambda: th.World(x=1))
    claim.counterexample(positive, MARKUP, lambda: th.World(x=0))
    claim.near_miss(y > 2, MARKUP, lambda: th.World(x=1))
    claim.cite(MARKUP, MARKUP)
    remark = claim.remark("false", MARKUP)
    remark.conclude(y > 3)
    remark.example(MARKUP, lambda: th.World(x=1))

    @claim.figure(MARKUP, slider=MARKUP, values=[MARKUP, "plain"])
    def figure(rng, value):
        return th.Plot(th.Line(MARKUP, [0, 1], [0, len(value)]), x=MARKUP, y=MARKUP, note=MARKUP)

    return th.verify(claim, effort="quick")


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not installed, so the pages are not tested in a browser.")
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    # What only pays off in a window that stays open.
    unused = "RenderDocument,BackForwardCache,SpareRendererForSitePerProcess,WebUIOmniboxPopup,InitialWebUI"
    lean = [f"--disable-features={unused}", "--disable-gpu", "--js-flags=--no-turbofan --no-maglev"]
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=quiet + lean)
