"""The box that opens a page, and the notation of the statement below it."""

import re

import numpy as np
import pytest

import theorems as th
from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.language.substitution import conjuncts, walk
from theorems.records.run import Math
from theorems.report import charts, mathml, site
from theorems.running.assemble import stated as record_of
from theorems.support import output
from theorems.support.errors import StatementError

#: How the main result begins, for every claim whose conclusion has several parts.
MAIN_RESULTS = {
    "empirical-risk-unbiased": "E[R̂] = R",
    "tower-rule": "E[g(X, Y)] = E[h(X)]",
    "total-expectation": "E[g(X, Y)] = E[c[X]]",
    "bayes-pointwise": "R* ≤ R",
    "pointwise-minimizer": "R* ≤ R",
    "bayes-conditional-mean": "R = E[v(X)] + E[(f(X) − m(X))²]",
    "bayes-regression": "R = E[v[X]] + E[(f[X] − m[X])²]",
    "bayes-most-probable": "R* ≤ R",
    "bayes-classifier": "R* ≤ R",
    "bayes-binary": "R − R* = E[|2 η(X) − 1| · 1[f(X) ≠ f*(X)]]",
    "binary-excess-risk": "R − R* = E[|2 η[X] − 1| · 1[f[X] ≠ f*[X]]]",
    "cost-threshold": "R* ≤ R",
    "gaussian-bayes-risk": "R* = Φ((−(μ_1 − μ_0))/(2 σ))",
    "two-gaussians": "η > 1/2  ⟺  x > 1",
    "gaussian-posterior": "L = wᵀ x + b",
    "memorization": "R̂ = 0",
    "likelihood-is-erm": "L(f) ≥ L(g)  ⟺  R̂(f) ≤ R̂(g)  for all f ∈",
    "density-risk": "R(p) ≤ R(q)",
    "separable-lp": "(y[i] (X[i]ᵀ w + b) > 0  for all i)  ⟹",
    "erm-bound": "estimation ≤ 2 Δ",
    "nested-classes": "A_G ≤ A_F",
    "finite-class-bound": "P(estimation ≤ B) ≥ 1 − δ",
    "optimism": "optimism = 2 σ² p/n",
    "mallows-cp": "E[C_p] = test",
    "polynomial-degree": "test_q = test_p − gain + cost",
    "covariance-penalty": "optimism = penalty",
    "regularization-monotonicity": "Ω(f_λ) ≥ Ω(f_μ)",
    "ridge-variance": "λ > 0  and  n λ ‖β‖² ≤ 2 σ²  ⟹  mse(λ) <",
    "bridge-family": "γ ≥ 1  ⟺  (0 ≤ t ≤ 1  ⟹  h(t a + (1 − t) b)",
    "soft-threshold": "prox = soft",
    "lasso-selection": "(J(β̂) ≤ J(b)  for all b)  ⟺  ((β̂[j] > 0  ⟹",
    "scad-threshold": "Q(v, rule(v)) ≤ Q(v, b)  for all v, b",
    "aic-is-l0": "J(fit(S)) ≤ J(b)  for all b",
    "l1-envelope": "g(x) ≤ L_1(x)  for all x ∈ B",
    "group-sparsity": "M[k,j] = 1  and  r[k] ≤ s  ⟹  prox[j] = 0",
    "fused-levels": "prox[j] = μ[c[j]]  for all j",
    "trace-norm-rank": "‖Z − A‖²/2 + s ‖Z‖_* + ‖B − Z‖²/2 ≤ ‖B −",
    "conjugate-of-sum": "H*(v) = (h*)(v)",
    "conjugate-duality": "(w ∈ X  ⟺  f(w) < ω  for all w)",
    "test-error": "E[R̂] = R",
    "best-of-k": "Q(t) = 1 − (1 − q(t))^K  for all t",
    "close-scores": "reversal = Σ_w Σ_v",
    "leakage-duplicates": "CV_row = 0",
    "sauer-shelah": "growth ≤ bound",
    "gauss-markov": "Var(cᵀ β̂) ≤ Var(cᵀ β̃)",
    "james-stein": "risk = p − (p − 2)² E[W]",
    "logistic-regression": "J(t a + (1 − t) b) ≤ t J(a) + (1 − t) J(b)",
    "hinge-calibration": "R − R* ≤ H − H*",
    "lloyd-descent": "assigned ≤ before",
    "pca": "kept ≤ best",
    "em-ascent": "ℓ(θ′) ≥ ℓ(θ)",
}


def record(id):
    return record_of(frozen(catalogue.get(id)))


@pytest.mark.parametrize("id", catalogue.entries())
def test_the_box_shows_the_main_result(id):
    claim = record(id)
    assert (id in MAIN_RESULTS) == (len(claim.conclusion) > 1)
    assert claim.conclusion[claim.headline].text.startswith(MAIN_RESULTS.get(id, ""))


@pytest.mark.parametrize("id", catalogue.entries())
def test_the_box_explains_each_letter_of_its_formula(id):
    claim = frozen(catalogue.get(id))
    statement, entries = claim.main.statement, record_of(claim).headline_notation
    nodes = walk(conjuncts(statement.conclusion)[claim.lead])
    letters = {node for node, bound in nodes if node in statement.symbols and node not in bound}
    defined = letters & {definition.symbol for definition in statement.definitions}
    assert sorted(e.about for e in entries if e.definition) == sorted(s.about for s in defined)
    assert {s.about for s in letters} <= {e.about for e in entries if e.about}


def test_a_definition_within_a_definition_gets_words_alone():
    entries = record("optimism").headline_notation
    assert [e.definition.text for e in entries if e.definition] == ["optimism = test − train"]
    words = {e.symbol.text for e in entries if not e.definition}
    assert words == {"n", "p", "σ²", "train", "test"}


@pytest.mark.parametrize(
    ("lang", "words"),
    [("en", ["where", "Markov's bound", "a level"]), ("ja", ["ここで", "マルコフ"])],
)
def test_the_page_has_the_definition_in_the_box(run_of, tmp_path, lang, words):
    output.write_files(tmp_path, site.build(run_of("markov"), lang=lang))
    page = (tmp_path / "markov.html").read_text("utf-8").replace("&#39;", "'")
    box = page[page.index('id="theorem"') : page.index('id="idea"')]
    where = box[box.index('class="where"') :].partition(">")[2]
    assert "<mfrac>" in where and all(word in where for word in words)


def test_the_terminal_has_the_definition_under_the_formula(cli):
    assert re.search(r"P\(X ≥ t\) ≤ B\s+where\s+B = E\[X\]/t", cli("show", "markov")[1])


def test_the_author_chooses_the_part_and_their_order_stays():
    claim, x = th.Claim("trial"), th.Real("x")
    claim.conclude((x > 0) & (x > 1), x > 2, lead=1)
    result = record_of(frozen(claim))
    assert [part.text for part in result.conclusion] == ["x > 0", "x > 1", "x > 2"]
    assert result.headline == 1


@pytest.mark.parametrize("lead", [-1, 2, True, 1.0, None, th.Real("x") > 1])
def test_only_a_part_of_the_conclusion_can_lead(lead):
    claim, x = th.Claim("trial"), th.Real("x")
    with pytest.raises(StatementError, match="from 0 to 1"):
        claim.conclude(x > 0, x > 1, lead=lead)
    claim.conclude(x > 0)


def test_a_long_formula_can_break_at_an_arrow():
    formula = Math(r"a \;\Longleftrightarrow\; b \;\Longrightarrow\; c", "")
    assert mathml.display(formula).count("<wbr>") == 2


n = th.Size("n")


@pytest.mark.parametrize(
    ("symbol", "text", "latex"),
    [
        (th.Vector("v", n, below=n), "v ∈ {0, …, n − 1}^n", r"\ldots, n - 1\}"),
        (th.Vector("v", n, below=n + 1), "v ∈ {0, …, n}^n", r"\ldots, n\}"),
        (th.Vector("v", n, below=2 * n), "v ∈ {0, …, 2 n − 1}^n", r"n - 1\}"),
        (th.Vector("v", n, below=2), "v ∈ {0, 1}^n", r"\{0, 1\}"),
        (th.Vector("v", n, below=10), "v ∈ {0, …, 9}^n", r"\ldots, 9\}"),
        (th.Vector("v", n + 1), "v ∈ ℝ^(n + 1)", "^{n + 1}"),
        (th.Matrix("v", n + 1, n), "v ∈ ℝ^((n + 1)×n)", r"^{(n + 1) \times n}"),
    ],
)
def test_a_range_or_shape_is_written_as_in_a_book(stated, symbol, text, latex):
    claim, _ = stated(th.Eq(symbol, symbol))
    (domain,) = (e.domain for e in record_of(frozen(claim)).notation if e.domain)
    assert domain.text == text and latex in domain.latex


def test_the_representer_fit_fills_its_figure_and_stands_out(verified):
    (figure,) = verified("representer").figures
    everything = [y for frame in figure.frames for series in frame.series for y in series.y]
    (fit,) = (series for series in figure.frames[figure.start].series if series.label == "fit")
    assert np.ptp(fit.y) > np.ptp(everything) / 2
    rows = charts.specification(figure)["data"]["values"]
    widths = {row["label"]: row.get("width") for row in rows}
    assert widths["fit"] > 2 * widths["bumps"]
