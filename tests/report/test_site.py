import json
import os
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from theorems import catalogue
from theorems.records import saved
from theorems.report import charts, site
from theorems.running import exercises, runner

FALSE_CLAIM = str(Path(__file__).parents[2] / "examples" / "mean_minimises_absolute_error.py")
INTERACTIVE = [
    *exercises.available(),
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


def test_the_site_is_under_15_mb(book):
    assert sum(map(len, contents(book).values())) < 15e6


@pytest.mark.parametrize("claim", INTERACTIVE)
def test_the_central_claims_have_sliders(verified, claim):
    assert any(figure.slider and len(figure.frames) > 2 for figure in verified(claim).figures)


@pytest.mark.parametrize("claim", catalogue.entries())
def test_no_two_series_differ_in_colour_alone(verified, claim):
    for figure in verified(claim).figures:
        looks = [(style.shape, style.dash) for style in charts.styles(figure).values()]
        assert len(set(looks)) == len(looks)


def test_a_page_keeps_the_order_of_a_lesson(book):
    parts = ["idea", "figure-1", "statement", "example", "proof", "drop", "near-misses", "evidence"]
    found = re.findall('id="([^"]+)"', (book / "optimism.html").read_text(encoding="utf-8"))
    assert [name for name in found if name in parts] == parts


def test_a_long_table_is_shown_in_full(book):
    page = (book / "polynomial-degree.html").read_text(encoding="utf-8")
    last = re.search(r'<tr><th scope="row">19</th>(.*?)</tr>', page)[1]
    assert re.findall("<td>(.*?)</td>", last)[-3:] == ["0.0900", "0.0000", "0.1800"]


def test_a_proof_with_a_step_on_trust_says_so_wherever_it_is_named(run_of):
    run = run_of("selection-bias")
    run.claims[0].proof[0].kind = "trusted"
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
