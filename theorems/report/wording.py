"""Phrases that the terminal, the Markdown and the pages share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby

from markupsafe import Markup
from msgspec.structs import replace

from theorems.records.quantities import Listing, is_cut, written
from theorems.records.run import (
    AssumptionRecord,
    CheckResult,
    ClaimResult,
    Comparison,
    Estimate,
    Instance,
    Math,
    Notation,
    ProofLine,
    Run,
    Value,
)
from theorems.report import numerals
from theorems.report.languages import _, counted, later, message

KINDS = ("proof", "derivation", "exact", "search", "simulation", "counterexample", "near-miss")
SIGNS = {"proved": "✓", "supported": "≈", "refuted": "✗", "inconclusive": "?", "error": "!"}
_MEANINGS = {
    "proved": later("The kernel accepts a general proof, and every numerical check agrees."),
    "supported": later("Every check agrees, but there is no complete proof."),
    "refuted": later("An instance meets the assumptions and breaks the conclusion."),
    "inconclusive": later("Some check could not settle the matter."),
    "error": later(
        "A check crashed, or an instance missed an assumption that it was built to meet."
    ),
}
#: The words that a record holds, and that are translated where they are shown.
WORDS = (*SIGNS, *KINDS[:5], "holds")
_UNITS = {"proof": "step", "search": "problem", "simulation": "replicate"}
#: More checks of one kind than this are folded into one line.
_MAX_LIKE_CHECKS = 3


def verdict_meaning(verdict: str) -> str:
    return _(_MEANINGS[verdict])


def verdict_words(claim: ClaimResult) -> str:
    return _("refuted, as expected") if claim.fallacy and claim.ok else _(claim.verdict)


def meaning(entry: Notation) -> str:
    return "; ".join(
        filter(
            None,
            [entry.about, entry.computed and _("computed by {program}", program=entry.computed)],
        )
    )


def title(claim: ClaimResult) -> str:
    """A fallacy's title is never given as if it were true."""
    return _("Fallacy: “{title}”", title=claim.title) if claim.fallacy else claim.title


def summary(run: Run) -> str:
    tally = Counter(map(verdict_words, run.claims))
    checks = sum(len(claim.checks) for claim in run.claims)
    failures = sum(not claim.ok for claim in run.claims)
    parts = (_("{n} {verdict}", n=count, verdict=verdict) for verdict, count in tally.most_common())
    return _(
        "{claims}, {checks}: {verdicts}. {ending}",
        claims=counted(len(run.claims), "claim"),
        checks=counted(checks, "check"),
        verdicts=_("; ").join(parts),
        ending=_("{n} did not come out as expected.", n=failures)
        if failures
        else _("All came out as expected."),
    )


def is_idle(check: CheckResult) -> bool:
    """Whether it is a search by the refuter that settled nothing."""
    return check.automatic and check.outcome == "inconclusive"


def searched(check: CheckResult) -> str:
    return _("Searched: {scope}.", scope=check.scope) if check.cases and check.scope else ""


def no_counterexample(assumption: AssumptionRecord) -> str:
    """An author's reason stands in place of a guess that it is not needed."""
    need = "" if assumption.no_counterexample and assumption.need_is_guess else assumption.need
    return " ".join(filter(None, [assumption.no_counterexample, need])) or _("None is given.")


def evidence(claim: ClaimResult) -> str:
    tally = Counter(c.kind for c in claim.checks if c.remark is None and not is_idle(c))
    plurals = {"counterexample": "counterexamples", "near-miss": "near misses"}

    def words(kind: str, count: int) -> str:
        if kind in plurals:
            return counted(count, kind.replace("-", " "), plurals[kind])
        return proof_words(claim.proof) if kind == "proof" else _(kind)

    return _(", ").join(words(kind, tally[kind]) for kind in KINDS if kind in tally)  # type: ignore[index]


def proof_words(lines: list[ProofLine]) -> str:
    """What a list of lines amounts to, so that nothing short of a proof is called one."""
    if lines and lines[-1].kind != "qed":
        return _("checked steps")
    trusted = sum(line.kind == "trusted" for line in lines)
    return (
        _("proof with {steps} on trust", steps=counted(trusted, "step")) if trusted else _("proof")
    )


def cases(check: CheckResult, count: int | None = None) -> str:
    return counted(
        check.cases if count is None else count,
        "replicate"
        if check.estimates
        else "world"
        if check.automatic
        else _UNITS.get(check.kind, "outcome"),
    )


def _distinct(chain: list[str]) -> list[str]:
    """A chain without its repeats, unless nothing else would be left to compare."""
    kept = [side for side, repeats in groupby(chain)]
    return kept if len(kept) > 1 else chain


def _joined(between: str, parts: Iterable[str], medium: numerals.Medium) -> str:
    return (Markup.escape(between) if medium is numerals.in_html else between).join(parts)


def values(comparison: Comparison, medium: numerals.Medium = numerals.in_text) -> str:
    """The sides' values, such as '1/2 ≤ 1', or '1/2 against 0 (outcome 2)' where that fails."""
    if not comparison.quantities and comparison.holds:
        return _("true") if comparison.applies else _("its condition is not met here")
    is_weak = comparison.holds and comparison.sign in ("=", "≤", "≥")
    digits = numerals.without_dust if is_weak else numerals.telling_apart(comparison.quantities)
    short = [medium(side, digits) for side in comparison.quantities]
    joint = f" {comparison.sign} " if comparison.holds else _(" against ")
    sides = _joined(joint, short if comparison.holds else _distinct(short), medium) or _("false")
    return (
        _joined("", [sides, " (", where(comparison, medium), ")"], medium)
        if comparison.at
        else sides
    )


def where(comparison: Comparison, medium: numerals.Medium = numerals.in_text) -> str:
    places = (
        place.name if place.value is None else f"{place.name} = " + medium(place.value, written)
        for place in comparison.at
    )
    return _joined(", ", places, medium)


def interval(estimate: Estimate, write: Callable[[float, str], str] = format) -> str:
    sides = write(estimate.left, ".5g") + _(" against ") + write(estimate.right, ".5g")
    if (low := estimate.low) is None or (high := estimate.high) is None:
        return _("{sides}; no interval for the difference", sides=sides)
    kind = _("guaranteed") if estimate.guaranteed else _("calibrated")
    spec = next((f".{d}g" for d in range(2, 8) if f"{low:.{d}g}" != f"{high:.{d}g}"), ".5g")
    ends = f"[{write(low, spec)}, {write(high, spec)}]"
    return _(
        "{sides}; the difference lies in {ends} ({kind}), resolution {resolution:g}",
        sides=sides,
        ends=ends,
        kind=kind,
        resolution=estimate.resolution,
    )


def grounds(line: ProofLine) -> str:
    """What a line cites, such as 'by 1, 3, full-rank'."""
    cited = [
        *map(str, line.cites_lines),
        *line.cites_assumptions,
        *(_("the law {law}", law=law) for law in line.laws),
    ]
    prefix = {
        "trusted": _("taken on trust"),
        "let": _("notation"),
        "suppose": _("supposed"),
        "lemma": _("lemma {id}", id=line.lemma),
    }.get(line.kind, "")
    return ", ".join(
        filter(None, [prefix, _("by {cited}", cited=", ".join(cited)) if cited else ""])
    )


def failures_first(claims: Iterable[ClaimResult]) -> list[ClaimResult]:
    return sorted(claims, key=lambda claim: claim.ok)


def counterexamples(claim: ClaimResult, assumption: str) -> list[CheckResult]:
    return [check for check in claim.checks if check.drops == assumption and check.remark is None]


def worked_example(claim: ClaimResult) -> CheckResult | None:
    names = ("example", "refutation", "exact", "statement")
    found = (
        c
        for name in names
        for c in claim.checks
        if c.name == name and c.instance and c.instance.outcomes
    )
    return next(found, None)


def stopped_line(
    claim: ClaimResult, assumption: str, check: CheckResult | None
) -> ProofLine | None:
    """The first line that is false on the counterexample, or else the first that cites the assumption."""
    steps = check.instance.steps if check and check.instance else {}
    false = (line for line in claim.proof if not all(c.holds for c in steps.get(line.number, [])))
    citing = (line for line in claim.proof if assumption in line.assumptions)
    return next(false, None) or next(citing, None)


def stopped_formulas(line: ProofLine, check: CheckResult | None) -> list[Math]:
    """The first part of the line that is false on the counterexample, or else all of it."""
    seen = check.instance.steps.get(line.number, []) if check and check.instance else []
    false = (part for part in line.formulas if any(c.formula == part and not c.holds for c in seen))
    return list(false)[:1] or line.formulas


def by_topic(claims: Iterable[ClaimResult]) -> dict[str, list[ClaimResult]]:
    """The claims in reading order, after any that did not come out as expected."""
    topics: dict[str, list[ClaimResult]] = {}
    listed = {claim.id: claim for claim in claims}
    # A theorem in full stands just before its first special case.
    ordered = dict.fromkeys(id for c in listed.values() for id in (c.in_full, c.id) if id in listed)
    for claim in failures_first(listed[id] for id in ordered):
        topics.setdefault(claim.topic if claim.ok else _("Not as expected"), []).append(claim)
    return topics


def value_table(instance: Instance) -> tuple[list[Value], list[Value]]:
    """The values that are the same on every outcome, and those that vary."""
    fixed = [
        value for value in instance.values if len(value.quantities) == 1 and not value.all_entries
    ]
    return fixed, [value for value in instance.values if len(value.quantities) > 1]


def without_answers(instance: Instance) -> Instance:
    """What a problem gives."""
    given = [replace(value, expectation=None) for value in instance.values if not value.defined]
    return replace(instance, values=given)


def numbers(claim: ClaimResult, known: Mapping[str, ClaimResult]) -> str:
    """Its own number, or those of its special cases."""
    special = (known[id].number for id in claim.generalises if id in known)
    return claim.number or ", ".join(filter(None, special))


def equals_sign(value: Value) -> str:
    return ":" if getattr(value.quantities[0], "kind", "") == "function" else " ="


def long_vectors(instance: Instance) -> list[list[Value]]:
    """The vectors that are listed entry by entry. Those of one length make one table."""
    tables: dict[int, list[Value]] = {}
    for value in instance.values:
        if value.all_entries:
            tables.setdefault(len(value.all_entries), []).append(value)
    return list(tables.values())


def is_table(instance: Instance) -> bool:
    """Whether the instance computes long vectors, which are then the point of it."""
    return any(value.all_entries and value.defined for value in instance.values)


def remark_example(claim: ClaimResult, remark: str) -> CheckResult | None:
    exact = (c for c in claim.checks if c.remark == remark and c.kind == "exact")
    found = sorted(
        (c for c in exact if c.ok and c.instance), key=lambda c: "/example" not in c.name
    )
    return next(iter(found), None)


def derivations(claim: ClaimResult, remark: str | None = None) -> list[CheckResult]:
    return [
        c
        for c in claim.checks
        if c.derivation and c.remark == remark and c.kind in ("derivation", "exact")
    ]


def refutations(claim: ClaimResult) -> list[CheckResult]:
    stored = [check for check in claim.checks if check.name.startswith("refutation")]
    found = [c for c in claim.checks if c.name == "statement" and c.outcome == "refuted"]
    return stored or found * claim.fallacy


def main_checks(checks: Iterable[CheckResult]) -> list[CheckResult]:
    """All but the counterexamples and near misses that came out as expected."""
    return [c for c in checks if not c.ok or not (c.drops or c.kind == "near-miss")]


def like_checks(checks: Iterable[CheckResult]) -> list[list[CheckResult]]:
    """Each check alone, but many of one kind together, if they came out as expected."""
    kinds: dict[object, list[CheckResult]] = {}
    for check in checks:
        is_plain = check.ok and not check.automatic
        kinds.setdefault(
            (check.kind, bool(check.estimates)) if is_plain else check.name, []
        ).append(check)
    return [
        group
        for like in kinds.values()
        for group in ([like] if len(like) > _MAX_LIKE_CHECKS else [[check] for check in like])
    ]


def kind_words(check: CheckResult) -> str:
    if check.automatic:
        return _("Refuter")
    special = {
        "exact": _("Exact check"),
        "near-miss": _("Near miss"),
        "counterexample": _("Counterexample"),
    }
    return special.get(check.kind) or _(check.kind).capitalize()


def outcome_words(check: CheckResult) -> str:
    if not check.ok:
        return _(
            "{outcome}, expected {expected}", outcome=_(check.outcome), expected=_(check.expected)
        )
    return _("refuted, as expected") if check.outcome == "refuted" else _(check.outcome)


def extent(check: CheckResult) -> str:
    rounding = _("rounding bound {bound:g}", bound=check.tolerance) if check.tolerance else ""
    precision = _("equal to {bits:,} bits", bits=check.precision) if check.precision else ""
    return _(", ").join(filter(None, [cases(check), rounding, precision]))


def labels(names: Iterable[str]) -> str:
    return _(", ").join(map(message, names))


def only_listed(check: CheckResult) -> str:
    """What a list of values cannot settle."""
    return (
        _("At the listed values only: {what}.", what=labels(check.listed)) if check.listed else ""
    )


def on_example(
    line: ProofLine, example: CheckResult | None, medium: numerals.Medium = numerals.in_text
) -> str:
    """The line's values on an instance."""
    if not (example and example.instance):
        return ""
    instance = example.instance
    seen = instance.conclusion if line.kind == "qed" else instance.steps.get(line.number, [])
    notes = [_briefly(c, medium) for c in seen if c.quantities or not c.holds]
    return _joined("; ", notes[:1] if len(set(notes)) == 1 else notes, medium)


def _briefly(comparison: Comparison, medium: numerals.Medium) -> str:
    """An equation's one value is given once, and an array that is cut short not at all."""
    sides = comparison.quantities
    if comparison.holds and any(map(is_cut, sides)):
        return _("true of every entry")
    is_one_array = len(set(map(written, sides))) == 1 and isinstance(sides[0], Listing)
    if comparison.holds and comparison.sign == "=" and is_one_array:
        return _("each side is ") + values(replace(comparison, quantities=sides[:1]), medium)
    return values(comparison, medium)
