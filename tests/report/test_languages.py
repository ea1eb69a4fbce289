"""Every sentence has its Japanese. One that was changed falls back to English, and is listed here."""

import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

from theorems import catalogue
from theorems.report import finding, languages, site, terminal, wording
from theorems.report.translating import translated

SOURCES = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]


def frame_sentences():
    found = extract_from_dir(
        Path(site.__file__).parent, SOURCES, keywords={"_": DEFAULT_KEYWORDS["_"], "later": None}
    )
    return {row[2] for row in found} | {
        *wording.WORDS,
        *(term.meaning for term in finding.glossary()),
    }


def as_entries(sentences):
    return "".join(f'\nmsgid "{sentence}"\nmsgstr ""\n' for sentence in sorted(sentences))


def test_the_frame_is_translated():
    assert not as_entries(frame_sentences() - languages.catalogue("ja", "frame").keys())


def test_all_that_the_catalogue_shows_is_translated(whole_run):
    with languages.speaking("ja") as language:
        shown = site.in_reading_order(whole_run)
        site.pages(whole_run, shown)
        for claim in shown.claims:
            terminal.claim_view(claim)
    assert not as_entries(language.missing)


@pytest.mark.parametrize(
    ("name", "field"), [("frame", r"\{\w+"), ("messages", r"\{\w+"), ("claims", r"#\d+")]
)
def test_a_translation_keeps_the_fields(name, field):
    entries = languages.catalogue("ja", name).items()
    assert [
        en for en, ja in entries if set(re.findall(field, en)) != set(re.findall(field, ja))
    ] == []


def test_a_changed_sentence_falls_back_and_is_noted(run_of):
    (claim,) = run_of("optimism").claims
    claim.idea += " And more."
    with languages.speaking("ja") as language:
        shown = translated(claim)
    assert (shown.idea, shown.title) == (claim.idea, claim.title_ja)
    assert shown.theorem != claim.theorem and language.missing == {" ".join(claim.idea.split())}


def test_the_commands_speak_japanese(cli):
    _, out, _ = cli("show", "erm-bound", "--lang", "ja")
    assert "証明" in out and "モデル" in out and "for all" not in out
    assert "問題 1" in cli("exercise", "erm-bound", "--lang", "ja")[1]


@pytest.mark.parametrize(
    ("words", "id"),
    [
        (["overfitting"], "polynomial-degree"),
        (["Lasso"], "soft-threshold"),
        (["過学習"], "polynomial-degree"),
        (["crossvalidation", "unbiased"], "cv-unbiasedness"),
        (["regularisation"], "regularization-monotonicity"),
        (["１.１８"], "optimism"),
        (["1.10"], "bayes-most-probable"),
    ],
)
def test_the_list_is_searched(cli, words, id):
    status, out, _ = cli("list", *words)
    assert status == 0 and f"  {id} " in out and out.count("\n") < len(catalogue.entries()) / 3


def test_a_word_that_no_claim_has(cli):
    assert cli("list", "zebra") == (1, "", "No claim has 'zebra'.\n")
