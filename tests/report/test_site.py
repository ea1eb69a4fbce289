import json
import os
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markupsafe import escape

from theorems import catalogue
from theorems.language import operators
from theorems.records import saved
from theorems.records.run import Math
from theorems.report import charts, finding, mathml, signs, site
from theorems.running import runner

FALSE_CLAIM = str(Path(__file__).parents[2] / "examples" / "mean_minimises_absolute_error.py")
INTERACTIVE = [
    *catalogue.HEADLINES,
    *("polynomial-degree", "double-descent", "two-gaussians", "best-of-k", "leakage-screening"),
    *("bridge-family", "soft-threshold", "scad-threshold"),
]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def run_file(run_of, tmp_path):
    path = tmp_path / "run.json"
    path.write_bytes(saved.encode(run_of("selection-bias")))
    return path


def test_the_site_is_under_30_mb(book):
    assert sum(map(len, contents(book).values())) < 30e6


@pytest.mark.parametrize("claim", INTERACTIVE)
def test_the_central_claims_have_sliders(verified, claim):
    assert any(figure.slider and len(figure.frames) > 2 for figure in verified(claim).figures)


@pytest.mark.parametrize("claim", catalogue.entries())
def test_no_two_series_differ_in_colour_alone(verified, claim):
    for figure in verified(claim).figures:
        looks = [(style.shape, style.dash) for style in charts.styles(figure).values()]
        assert len(set(looks)) == len(looks)


def test_a_page_keeps_the_order_of_a_lesson(book):
    parts = [
        "theorem",
        "idea",
        "figure-1",
        "statement",
        "notation",
        "example",
        "proof",
        "drop",
        "near-misses",
        "evidence",
    ]
    found = re.findall('id="([^"]+)"', (book / "optimism.html").read_text(encoding="utf-8"))
    assert [name for name in found if name in parts] == parts


def test_a_long_table_is_shown_in_full(book):
    page = (book / "polynomial-degree.html").read_text(encoding="utf-8")
    last = re.search(r'<tr><th scope="row">19</th>(.*?)</tr>', page)[1]
    assert re.findall("<td>(.*?)</td>", last)[-3:] == ["0.0900", "0.0000", "0.1800"]


def test_a_proof_with_a_step_on_trust_says_so_wherever_it_is_named(run_of):
    run = run_of("selection-bias")
    run.claims[0].proof[0].kind, run.claims[0].verdict = "trusted", "supported"
    files = site.build(run)
    for name in ("index.html", "selection-bias.html", "verification.md"):
        assert b"roof with 1 step on trust" in files[name]
    before_remarks, _, _ = files["selection-bias.html"].partition(b'id="remarks"')
    assert b"Each step is checked" not in before_remarks


def test_a_saved_run_gives_the_same_files_and_verifies_nothing(cli, monkeypatch):
    assert cli("report", "selection-bias", "--effort", "quick", "--out", "first")[0] == 0
    monkeypatch.delattr(runner, "run")
    monkeypatch.delattr(catalogue, "get")
    assert cli("report", "--from", "first/verification.json", "--out", "second")[0] == 0
    assert contents("first") == contents("second")


def edited(path, value):
    """Sets one place of a saved run. `*` is the first entry of a list that has the next key."""

    def edit(content):
        place = run = json.loads(content)
        *keys, last = path.split(".")
        for key, following in zip(keys, [*keys[1:], last], strict=False):
            place = next(item for item in place if item[following]) if key == "*" else place[key]
        place[last] = value
        return json.dumps(run).encode()

    return edit


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (edited("format", 2), "has the format 2"),
        (lambda content: content[: len(content) // 2], "truncated"),
        (lambda content: b"", "not a saved run"),
        (lambda content: b"[1]", "not a saved run"),
        (lambda content: b"\xff\xfe", "not a saved run"),
        (edited("seed", "zero"), "$.seed"),
        (edited("ok", False), "does not agree"),
        (edited("claims.*.id", "../x"), "'../x' is not a valid id"),
        (edited("claims.*.id", "x\n"), "not a valid id"),
        (edited("claims.*.id", "Index"), "first page"),
        (edited("claims.*.verdict", "certain"), "verdict"),
        (edited("claims.*.verdict", "refuted"), "does not agree"),
        (edited("claims.*.checks.*.outcome", "error"), "does not agree"),
        (edited("claims.*.figures.*.frames", []), "a figure of selection-bias"),
        (edited("claims.*.figures.*.start", 999), "a figure of selection-bias"),
        (edited("claims.*.figures.*.frames.*.series.*.y", []), "a figure of selection-bias"),
        (edited("claims.*.checks.*.instance.values.*.shown", []), "an instance of selection-bias"),
        (edited("claims.*.exercises.*.instance.probabilities", ["1"]), "an instance of"),
    ],
)
def test_a_damaged_run_gets_one_message_and_status_2(cli, run_file, edit, cause):
    run_file.write_bytes(edit(run_file.read_bytes()))
    status, _, errors = cli("report", "--from", run_file, "--out", "deep/out")
    assert (status, errors.count("\n")) == (2, 1)
    assert cause in errors
    assert os.listdir() == ["run.json"]


def test_a_users_markup_stays_text(marked_up):
    files, markup = site.build(marked_up), marked_up.claims[0].title
    for name in ("index.html", "marked-up.html"):
        assert not re.search(r"<script>|<img src=x|elsewhere\"", files[name].decode())
    picture = ElementTree.fromstring(files["figures/marked-up.1.svg"])
    assert markup in picture.itertext()
    assert not any(element.tag.endswith(("script", "img")) for element in picture.iter())
    prose = re.sub(r"(?ms)^(`{3,})\w*\n.*?^\1$", "", files["verification.md"].decode())
    assert not re.search(r"<script|<img|\[a\]|\*c|\$d|``", re.sub(r"\\.", "", prose))


def test_failures_come_first(run_of):
    files = site.build(run_of("selection-bias", FALSE_CLAIM))
    for name in ("index.html", "verification.md"):
        page = files[name].decode()
        assert page.index("mean-minimises-absolute-error") < page.index("selection-bias")
        assert "1 did not come out as expected" in page


def failing(error, after):
    """`Path.write_bytes` on a disk that gives out after some files."""
    write, calls = Path.write_bytes, iter(range(after))

    def write_bytes(path, content):
        if next(calls, None) is None:
            raise error
        return write(path, content)

    return write_bytes


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_build_leaves_the_earlier_report_whole(cli, run_file, monkeypatch, error):
    cli("report", "--from", run_file)
    before = contents("reports")
    run_file.write_bytes(edited("claims.*.title", "Changed")(run_file.read_bytes()))
    monkeypatch.setattr(Path, "write_bytes", failing(error, after=len(before) - 1))
    assert cli("report", "--from", run_file)[0] in (2, 130)
    assert contents("reports") == before


def test_an_interruption_while_files_move_in_waits_for_the_last(cli, run_file, monkeypatch):
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda *p: (signal.raise_signal(signal.SIGINT), replace(*p)))
    assert cli("report", "--from", run_file)[0] == 130
    assert contents("reports") == site.build(saved.load(run_file))


def test_files_that_the_report_did_not_write_stay(cli, run_file):
    mine = {"notes.html": b"1", "figures/mine.svg": b"2", "assets/logo.png": b"3"}
    for name, content in mine.items():
        Path("reports", name).parent.mkdir(exist_ok=True)
        Path("reports", name).write_bytes(content)
    assert cli("report", "--from", run_file)[0] == 0
    assert mine.items() < contents("reports").items()


def text_of(book, name):
    return (book / f"{name}.html").read_text(encoding="utf-8")


def test_a_failing_page_opens_with_its_failure(run_of):
    page = site.build(run_of(FALSE_CLAIM))["mean-minimises-absolute-error.html"].decode()
    assert page.index('id="failure"') < page.index("✗") < page.index('id="statement"')


def test_each_sign_beyond_school_algebra_is_explained(book):
    explained = {name for row in signs.SIGNS for name in row[0].split()}
    plain = (
        "number symbol pi add sub neg mul div pow abs max min exp sqrt cases call eq ne le"
        " lt ge gt and or not"
    )
    assert operators.ALL.keys() - explained == set(plain.split())
    page = text_of(book, "optimism")
    assert all(words in page for words in ("Equal in law", "1 if i = j", "count from 0", "Fixed:"))
    assert "subsample" not in page


def test_like_checks_are_grouped(book):
    assert re.search(r"(Search|Exact check) × \d+", text_of(book, "regularization-monotonicity"))


def test_a_special_case_leads_to_the_theorem_in_full(book):
    page, index = text_of(book, "bayes-classifier"), text_of(book, "index")
    assert page.index("bayes-most-probable.html") < page.index('id="theorem"')
    assert index.index('bayes-most-probable.html">1.10') < index.index("bayes-classifier.html")


def test_the_map_has_every_claim_by_its_title(book, whole_run):
    page = text_of(book, "book.map")
    assert page.count('class="node') == len(whole_run.claims)
    assert all(escape(claim.title) in page for claim in whole_run.claims)


def test_a_glossary_link_leads_to_a_page_with_the_term(book):
    for term in finding.glossary():
        assert all(term.english in text_of(book, id) for id in term.claims)


def test_a_failure_shows_values_and_none_is_nan(whole_run, book):
    for claim in whole_run.claims:
        failures = [
            c
            for check in claim.checks
            if check.instance
            for c in check.instance.conclusion
            if not c.holds
        ]
        assert all(c.quantities or c.inner or "∈" in c.formula.text for c in failures), claim.id
        assert not re.search(r"\bnan\b", text_of(book, claim.id))


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\boldsymbol{\beta}", "𝜷"),
        (r"\mathscr{F}", "ℱ"),
        (r"\mathscr{A}", "𝒜"),
        (r"\cancel{x}", '"strike"'),
    ],
)
def test_a_users_styles_reach_the_page(latex, shown):
    assert shown in mathml.inline(Math(latex, "x"))


def test_vega_comes_with_its_licence(book):
    assert b"Vega-LICENSE.txt" in (book / "assets/vega.js").read_bytes()[:200]
    assert "University of Washington" in (book / "assets/Vega-LICENSE.txt").read_text("utf-8")


def test_no_file_is_overwritten_silently(cli, run_file):
    for path in ("reports/index.html", "reports/verification.md", "reports/assets/site.css"):
        assert cli("report", "--from", run_file, "--json", path)[0] == 2
    assert cli("report", "--from", run_file, "--json", "reports/verification.json")[0] == 0
    Path("reports/audit.json").touch()
    run_file.write_bytes(edited("claims.*.id", "audit")(run_file.read_bytes()))
    assert "would replace the audit" in cli("report", "--from", run_file)[2]
