"""Puts the signs of leakage into words, with what to run next and what was found clear."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from theorems.conformance import estimates
from theorems.conformance.dataset import Dataset
from theorems.conformance.fits import relied_on
from theorems.conformance.leaks import clusters, giveaways
from theorems.conformance.leaks.copies import Copies
from theorems.conformance.leaks.dependence import Dependence, Probe
from theorems.conformance.measuring import Measured
from theorems.conformance.plan import Plan
from theorems.conformance.request import Request, listed
from theorems.records.audit import AuditFinding, Kind
from theorems.report.numerals import plain

_CLAIMS = {
    "duplicate-rows": "leakage-duplicates",
    "group-leak": "leakage-duplicates",
    "target-leak": "leakage-screening",
    "time-leak": "shuffled-cv-for-time-series",
}
_KNOWN_BEFORE = "Make sure that {} known before the target is, and not derived from it."


@dataclass
class Inquiry:
    data: Dataset
    request: Request
    copies: Copies
    plan: Plan
    measured: list[Measured]
    rng: np.random.Generator
    findings: list[AuditFinding] = field(default_factory=list)
    clear: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def run(self) -> None:
        probe = Probe(self.data, self.copies.codes, self.rng)
        self._copies()
        self._groups(probe)
        self._time(probe)
        self._giveaways()

    def _found(self, kind: Kind, message: str, columns: Sequence[str], option: str | None) -> None:
        """`option` is what would mend it, or None if the audit's own folds have."""
        is_frame = hasattr(self.data.X, "iloc")
        command = (
            self.request.next_command(option, columns, is_frame)
            if option
            else f"theorems show {_CLAIMS[kind]}"
        )
        self.findings.append(
            AuditFinding(kind, message, _CLAIMS[kind], list(columns), command, option is None)
        )

    def _note(self, what: str, kind: str, obstacle: str = "") -> None:
        if not any(finding.kind == kind for finding in self.findings):
            (self.unchecked if obstacle else self.clear).append(
                f"{what}, since {obstacle}" if obstacle else what
            )

    def _flattery(self) -> tuple[bool, str]:
        """Whether folds drawn by row make some model look clearly better, and by how much."""
        if self.plan.row_folds is None:
            return False, ""
        scored = self.plan.folds >= 0
        gains = [
            (result.held_out - result.by_rows[scored], result.figures)
            for result in self.measured
            if result.by_rows is not None
        ]
        gain, most = max(gains, key=lambda pair: pair[0].mean())
        noise = estimates.margin(gain, self.plan.blocks, 0.9999)
        how = "going forwards" if self.data.time is not None else "with them kept together"
        return bool(gain.mean() > max(noise, 0.1 * most.cv_error)), (
            f" With folds drawn by row, {most.name} scores {plain(most.cv_error_by_rows or 0)}; {how},"
            f" as in all figures here, {plain(most.cv_error)}."
        )

    def _copies(self) -> None:
        copies, frame = self.copies, self.data.frame
        if copies.are_suspect:
            apart = f", apart from {listed(copies.behind)}" * bool(copies.behind)
            message = (
                f"{copies.repeats:,} of {len(frame):,} rows are exact copies of earlier ones{apart}, so"
                " random folds would score rows that were trained on."
            )
            same = [name for name in frame if name not in copies.behind]
            self._found("duplicate-rows", message + self._flattery()[1], same, None)
        is_coarse = copies.repeats > len(frame) / 10
        self._note("rows pasted in a block" if is_coarse else "copied rows", "duplicate-rows")
        if is_coarse:
            self._note(
                "scattered copies", "duplicate-rows", "rows with so few values repeat by chance"
            )

    def _groups(self, probe: Probe) -> None:
        data = self.data
        if data.groups is not None:
            share, (is_flattered, effect) = (
                clusters.groups_share_target(data, data.groups),
                self._flattery(),
            )
            if share or (is_flattered and not self.copies.are_suspect and data.time is None):
                alike = (
                    f" The groups account for {share:.0%} of the target's variance."
                    if share
                    else ""
                )
                message = (
                    f"Rows of one group are alike, and random folds would split the groups.{alike}"
                )
                self._found("group-leak", message + effect, [self.request.group or ""], None)
        if data.time is not None:
            return self._note(
                "subjects with several rows",
                "group-leak",
                "later rows of a known subject are fair to score" * (data.groups is None),
            )
        for found in probe.in_groups() if probe.can_tell else ():
            message = (
                f"Rows with one value of {listed(found.columns[:1])} are alike, as repeated"
                " measurements of one"
                f" subject are, and these folds split them. {_probed(found, 'they are kept together')} If"
                " you will predict only for these same values, that is no leak."
            )
            self._found("group-leak", message, found.columns, "group")
        is_open = data.groups is None and not any(f.kind == "group-leak" for f in self.findings)
        twins = clusters.near_twins(data, self.copies.codes, self.rng) if is_open else None
        if twins:
            message = (
                "Most rows sit in small clusters of near-identical rows with nearly the same target, as"
                " repeated measurements of one subject do. These folds split the clusters, so the"
                " errors here may be far too low. Name the group of each row."
            )
            self._found("group-leak", message, [], "group")
            self.findings[-1].columns = twins
        self._note(
            "subjects that a column names",
            "group-leak",
            "there are too few rows" * (not probe.can_tell),
        )
        if is_open:
            self._note(
                "clusters of near-identical rows",
                "group-leak",
                "that takes 30 rows and three finely measured columns" * (twins is None),
            )
        return None

    def _time(self, probe: Probe) -> None:
        if self.data.time is not None:
            names, effect = [self.request.time or ""], self._flattery()[1]
            if probe.can_tell and probe.in_time(names, self.data.time):
                message = "Rows that are near in time are alike, and random folds would train on the future."
                self._found("time-leak", message + effect, names, None)
        else:
            found = [d for name in probe.times * probe.can_tell for d in probe.in_time([name])]
            found.sort(key=lambda d: (d.columns[0] not in self.data.dates, d.shuffled))
            if found:
                message = (
                    f"Rows that are near in {listed(found[0].columns)} are alike, and these"
                    " folds train on both"
                    f" sides of each. {_probed(found[0], 'it is trained on earlier rows alone')}"
                )
                self._found("time-leak", message, [d.columns[0] for d in found], "time")
        has_time = self.data.time is not None or probe.times
        obstacle = "no column is a date or a counter" * (
            not has_time
        ) or "there are too few rows" * (not probe.can_tell)
        self._note("dependence in time", "time-leak", obstacle)

    def _giveaways(self) -> None:
        data, kinds = self.data, ("group-leak", "time-leak")
        orderings = {
            name for f in self.findings if f.kind in kinds and f.columns for name in f.columns
        }
        found = list(
            giveaways.giveaways(data, self.copies.codes, self.plan.units, orderings, self.rng)
        )
        best, blind = (
            min(self.measured, key=lambda m: m.figures.cv_error),
            data.truth.var(axis=0).sum(),
        )
        is_uncanny = (
            best.figures.cv_error <= (1 - giveaways.TOGETHER) * blind and len(best.held_out) >= 50
        )
        if (
            is_uncanny
            and not found
            and giveaways.can_tell(data)
            and all(f.handled for f in self.findings)
        ):
            columns = relied_on(best.model, data, *self.plan.fold(0), self.request.seed)
            words = (
                f"{best.figures.name} makes almost no error on unseen rows, and relies on"
                f" {listed(columns)}."
            )
            found.append(giveaways.Giveaway(columns, words))
        for columns, words in found:
            advice = _KNOWN_BEFORE.format("it is" if len(columns) == 1 else "they are")
            self._found("target-leak", f"{words} {advice}", columns, "ignore")
        self._note(
            "columns that give the target away",
            "target-leak",
            "the smaller classes have too few rows" * (not giveaways.can_tell(data)),
        )


def _probed(found: Dependence, honestly: str) -> str:
    return (
        f"A simple model scores {plain(found.shuffled)} with such folds, and"
        f" {plain(found.honest)} when {honestly}."
    )
