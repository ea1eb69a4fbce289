"""Rounds of the search, each with its own sizes and dice, until one refutes or the work is spent."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from theorems.evidence.instances import Finding, examine
from theorems.evidence.numbers import Array
from theorems.evidence.refuter.breeding import Breeder, simplified
from theorems.evidence.refuter.candidates import Candidate
from theorems.evidence.refuter.code import plain_world
from theorems.evidence.refuter.equations import Equations
from theorems.evidence.refuter.layout import MAX_GENES, MAX_OUTCOMES, Layout, TooBig
from theorems.evidence.refuter.problem import problems
from theorems.evidence.refuter.scoring import Scorer, Scores
from theorems.evidence.refuter.sizes import Sizes
from theorems.evidence.subject import Subject
from theorems.evidence.world import World
from theorems.language.statements import Statement
from theorems.language.substitution import walk
from theorems.records.run import Outcome
from theorems.support.errors import StatementError, WorldError

#: The work of laying out a round, and of judging a world exactly without and with the solver.
_ROUND, _JUDGING, _SOLVING = 150, 600, 2500
#: Rounds that prefer the smallest worlds get this much work first, and then half of all work.
_ON_SMALL_WORLDS = 60_000
_MAX_CONFIRMED, _MAX_FAILED_ROUNDS = 3, 25
_TOO_BIG = (
    f"It was not searched: even its smallest worlds have over {MAX_GENES} numbers or {MAX_OUTCOMES}"
    " outcomes, or take too many operations."
)


@dataclass
class Found:
    outcome: Outcome
    message: str
    #: What was searched, in words.
    scope: str
    #: The counterexample or the suspicion, or else an instance of the assumptions.
    world: World | None = None
    finding: Finding | None = None
    cases: int = 0
    #: The comparisons of the conclusion that a confirmed instance put to the test.
    exercised: set[int] = field(default_factory=set)
    #: Whether an instance is confirmed, and whether the conclusion has no value on `world`.
    has_instance: bool = False
    is_undefined: bool = False


def bare_subject(statement: Statement) -> Subject:
    nodes = (
        node
        for formula in statement.formulas
        for place in walk(formula)
        for node in (place[0], *place[1])
    )
    names = {node.name for node in (*nodes, *statement.symbols) if hasattr(node, "name")}
    return Subject(statement, statement.definitions, {}, frozenset(names))


def search(statement: Statement, rng: np.random.Generator, work: float) -> Found:
    """`work` is a count of operations, of about 10 µs each."""
    statement = statement.essential
    if computed := statement.computed:
        return Found(
            "inconclusive",
            f"It was not searched, since {computed[0].name} is computed and not free.",
            "nothing",
        )
    try:
        return _Search(statement, rng, work).result()
    except StatementError as error:
        return Found("inconclusive", f"It was not searched. {error}", "nothing")


class _Search:
    def __init__(self, statement: Statement, rng: np.random.Generator, work: float) -> None:
        self._subject, self._rng, self._budget, self._spent = (
            bare_subject(statement),
            rng,
            work,
            0.0,
        )
        self._problems = [(problem, Equations(problem)) for problem in problems(statement)]
        self._constants = self._problems[0][0].constants
        self._layouts: list[Layout] = []
        self._cases, self._failures, self._spent_modestly = 0, 0, 0.0
        #: Worlds that seem to meet the assumptions, by what they put to the test.
        self._instances: dict[tuple[bool, tuple[bool, ...]], list[tuple[Scorer, Array]]] = {}
        self._undefined: list[tuple[Scorer, Array]] = []
        self._suspicion: Candidate | None = None
        self._sizes = Sizes(rng)

    def result(self) -> Found:
        best: tuple[float, Found] | None = None
        while self._spent < self._budget and (self._layouts or self._failures < _MAX_FAILED_ROUNDS):
            if found := self._round(best[0] if best else math.inf):
                # A little more work may find a world with smaller sizes or fewer outcomes.
                self._budget = (
                    self._budget
                    if best
                    else self._spent + min(self._budget / 8, 8000) * (found[0] > 2)
                )
                best = found
        if best:
            return replace(best[1], scope=self._scope(), cases=self._cases)
        if not self._layouts:
            return Found("inconclusive", _TOO_BIG, "nothing")
        return self._without_a_counterexample()

    def _round(self, to_beat: float) -> tuple[float, Found] | None:
        rng, rounds = self._rng, len(self._layouts)
        problem, equations = self._problems[-1 if rng.random() < 0.25 else 0]
        is_modest = bool(self._cases or rounds < 6) and self._spent_modestly < max(
            _ON_SMALL_WORLDS, self._spent / 2
        )
        ambition = rng.random() ** (2 if is_modest else 0.5) * min(1, (rounds + 1) / 4)
        ambition *= to_beat == math.inf
        self._charge(_ROUND, is_modest)
        scorer = None
        try:
            layout = Layout(
                problem, self._sizes.drawn(problem, ambition), equations.plan(rng), rng, ambition
            )
            bulk = sum(layout.sizes.values()) - len(layout.sizes) + layout.outcomes
            if bulk >= to_beat:
                return None
            scorer = Scorer(layout, rng)
            found = self._climb(scorer)
        except (TooBig, WorldError):
            self._failures, found = self._failures + 1, None
        self._charge(scorer.work if scorer else 0, is_modest)
        return (bulk, found) if found else None

    def _charge(self, work: float, is_modest: bool) -> None:
        self._spent += work
        self._spent_modestly += work * is_modest

    def _climb(self, scorer: Scorer) -> Found | None:
        rng, breeder = self._rng, Breeder(scorer.layout, self._constants, self._rng)
        # Two worlds show the cost of the calls, and what a world adds to it.
        scorer(breeder.drawn(1))
        single = scorer.work
        scorer(breeder.drawn(8))
        count = int(np.clip(7 * single / max(scorer.work - 2 * single, 1e-9), 12, 192))
        self._layouts.append(scorer.layout)
        weight, genes = rng.choice([0.3, 1, 3]), breeder.drawn(count)
        patience = int(rng.choice([2, 4] if self._spent < 12_000 else [3, 6, 14]))

        def cost(scores: Scores) -> Array:
            undone = np.where(
                scores.conclusion > 0, 0.2 + np.minimum(scores.conclusion, 1.2) / 2, 1.0
            )
            return scores.misfit + weight * undone * (scores.conclusion >= 0)

        scores = self._noted(scorer, scorer(genes))
        solved, costs, idle, tries = scores.solved, cost(scores), 0, 0
        while idle <= patience and self._spent + scorer.work < self._budget + 3 * single:
            if costs.min() == 0:
                best = genes[
                    int(np.argmin(np.where(costs == 0, np.abs(solved).sum(axis=1), np.inf)))
                ]
                found, is_wiser = self._judged(scorer, best)
                if found or not is_wiser or (tries := tries + 1) > 4:
                    return found
                costs = cost(scorer(genes))
                continue
            order = np.argsort(costs, kind="stable")
            parents = np.arange(count)
            parents[order[count * 2 // 3 :]] = order[
                rng.integers(1 + count // 8, size=count - count * 2 // 3)
            ]
            children = breeder.changed(genes[parents], solved[parents])
            scorer.work += 40 + children.size / 120
            scores = self._noted(scorer, scorer(children))
            new = cost(scores)
            idle = 0 if new.min() < costs.min() - 0.02 else idle + 1
            is_kept = (new <= costs[parents] + 0.02 * rng.random(count)) | (new == 0)
            genes = np.where(is_kept[:, None], children, genes[parents])
            solved = np.where(is_kept[:, None], scores.solved, solved[parents])
            costs = np.where(is_kept, new, costs[parents])
        return None

    def _noted(self, scorer: Scorer, scores: Scores) -> Scores:
        fits = scores.misfit == 0
        if not fits.any():
            return scores
        self._cases += int(fits.sum())
        if (undefined := np.flatnonzero(fits & (scores.conclusion == 0))).size and len(
            self._undefined
        ) < 2:
            self._undefined.append(
                (scorer, min(scores.solved[undefined], key=lambda g: np.abs(g).sum()))
            )
        varies = np.full(len(fits), scorer.layout.outcomes == 1 and not _has_chance(scorer.layout))
        for places in (places for places in scorer.layout.places.values() if len(places) > 1):
            varies |= np.ptp(scores.solved[:, places], axis=1).reshape(len(fits), -1).any(axis=1)
        merit = np.where(
            fits & (scores.conclusion > 0), 1 + scores.applies.sum(axis=1) + 9 * varies, 0
        )
        for k in sorted({int(np.argmax(merit * column)) for column in (1, *scores.applies.T)}):
            kept = (
                self._instances.setdefault((bool(varies[k]), tuple(scores.applies[k])), [])
                if merit[k]
                else None
            )
            if kept is not None and all(other is not scorer for other, _ in kept):
                kept.append((scorer, scores.solved[k]))
        return scores

    def _examined(self, candidate: Candidate) -> tuple[World, Finding]:
        world = plain_world(candidate)
        return world, examine(
            self._subject, self._subject.evaluator(world), in_depth=False, is_witness=True
        )

    def _judged(self, scorer: Scorer, genes: Array) -> tuple[Found | None, bool]:
        """A counterexample; or else whether the search has learnt a point that spoils this one."""
        first = Candidate(scorer, scorer(genes[None]).solved[0])
        scorer.work += _JUDGING + _SOLVING * bool(scorer.layout.problem.variables)
        if (points := first.doubts(refutes=True)) is not None:
            scorer.points.learn(points)
            is_spoiled = bool(points) and not scorer(genes[None]).refutes[0]
            self._suspicion = self._suspicion or (None if is_spoiled else first)
            if points:
                return None, is_spoiled
        # Where the solver could not tell, it may for simpler functions.
        trail = simplified(scorer, genes, 5000)
        for solved in [trail[-1], trail[len(trail) // 2], trail[0]][: 3 if points is None else 1]:
            candidate = Candidate(scorer, solved)
            with suppress(WorldError):
                if candidate.doubts(refutes=True) is None:
                    world, finding = self._examined(candidate)
                    if finding.outcome == "refuted":
                        finding.listed, finding.genuine = [], True
                        return Found(
                            "refuted", finding.message, "", world, finding, has_instance=True
                        ), False
        return None, False

    def _confirmed(self) -> Iterator[tuple[World, Finding, bool]]:
        """Instances that each put something new to the test, and whether anything in them is random."""
        tested, tries = np.zeros(len(self._problems[0][0].goals) + 1, dtype=bool), 0
        for (varies, applies), pool in sorted(
            self._instances.items(), key=lambda item: (-item[0][0], -sum(item[0][1]), item[0])
        ):
            for scorer, solved in pool[:3]:
                new = np.array([True, *applies]) & np.array([True, *[varies] * len(applies)])
                if not (new & ~tested).any() or (tries := tries + 1) > 2 * _MAX_CONFIRMED:
                    break
                with suppress(WorldError):
                    if (candidate := Candidate(scorer, solved)).doubts(refutes=False) is None:
                        world, finding = self._examined(candidate)
                        if finding.outcome == "holds":
                            tested |= new
                            yield world, finding, varies

    def _without_a_counterexample(self) -> Found:
        found = Found(
            "inconclusive",
            "No world that surely meets the assumptions was found.",
            self._scope(),
            cases=self._cases,
        )
        for world, finding, varies in self._confirmed():
            if not found.has_instance:
                found = replace(
                    found,
                    outcome="holds",
                    message="",
                    world=world,
                    finding=finding,
                    has_instance=True,
                )
            found.exercised |= {
                k for k, r in enumerate(finding.conclusion) if varies and r.is_exercised
            }
        for scorer, solved in self._undefined:
            if (candidate := Candidate(scorer, solved)).doubts(refutes=False) is None:
                with suppress(WorldError):
                    world = plain_world(candidate)
                    try:
                        examine(self._subject, self._subject.evaluator(world), in_depth=False)
                    except WorldError as error:
                        message = f"{error} Add an assumption that rules that out."
                        return replace(
                            found,
                            outcome="inconclusive",
                            message=message,
                            world=world,
                            finding=Finding("inconclusive"),
                            is_undefined=True,
                        )
        with suppress(WorldError):
            if (
                self._suspicion
                and (examined := self._examined(self._suspicion))[1].outcome == "refuted"
            ):
                message = "Only a suspicion: it could not be confirmed for all numbers."
                examined[1].genuine = False
                return replace(
                    found,
                    outcome="inconclusive",
                    message=message,
                    world=examined[0],
                    finding=examined[1],
                )
        return found

    def _scope(self) -> str:
        layouts = self._layouts
        parts = [
            f"{name} ≤ {max(layout.sizes[name] for layout in layouts)}" for name in layouts[0].sizes
        ]
        parts += [
            f"up to {most} outcomes"
            for most in [max(layout.outcomes for layout in layouts)]
            if most > 1
        ]
        parts += ["small fractions"]
        parts += ["small tables and short formulas for functions"] * bool(layouts[0].families)
        return f"{self._cases:,} worlds that meet the assumptions, with {', '.join(parts)}"


def _has_chance(layout: Layout) -> bool:
    return layout.problem.is_random and not all(symbol.fixed for symbol in layout.problem.unknowns)
