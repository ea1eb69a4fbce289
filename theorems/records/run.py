"""The results of a run, as plain data. A saved run is these records in JSON."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from theorems.records.quantities import Quantity
from theorems.support.display import rendered

FORMAT = 1
#: An id is also a file name.
ID_PATTERN = r"(?=.{1,80}$)[A-Za-z0-9]+([-_][A-Za-z0-9]+)*"

Kind: TypeAlias = Literal[
    "proof", "derivation", "exact", "search", "simulation", "counterexample", "near-miss"
]
Outcome: TypeAlias = Literal["holds", "refuted", "inconclusive", "error"]
Verdict: TypeAlias = Literal["proved", "supported", "refuted", "inconclusive", "error"]
Effort: TypeAlias = Literal["quick", "normal", "thorough"]


class Math(Struct, frozen=True):
    latex: str
    text: str


class Place(Struct):
    """A bound variable with its value, or an outcome."""

    name: str
    value: Quantity | None = None


class Comparison(Struct):
    """A formula on an instance: each side as shown, and as a float where it is one number."""

    formula: Math
    holds: bool
    sides: list[str] = []
    numbers: list[float | None] = []
    where: str = ""
    sign: str = ""
    #: Whether the conditions around the comparison are met in any case.
    applies: bool = True
    #: The formula with the values of its symbols put in.
    worked: Math | None = None
    #: `sides` and `where`, as numbers.
    quantities: list[Quantity] = []
    at: list[Place] = []
    #: Whether that is known only at the values that the world lists for a variable.
    listed: bool = False
    #: Where it is "for some", "or" or the like, and fails: the comparisons within it.
    inner: list[Comparison] = []


class Value(Struct):
    """A symbol on an instance: one entry in `shown` if it is fixed, else one for each outcome."""

    name: str
    symbol: Math
    shown: list[str]
    defined: bool
    #: Its expectation, where it is one number.
    mean: str = ""
    number: float | None = None
    #: Every entry of a fixed vector that `shown` cuts short, unless there are very many.
    entries: list[str] = []
    #: `shown`, `mean` and `entries`, as numbers.
    quantities: list[Quantity] = []
    expectation: Quantity | None = None
    all_entries: list[Quantity] = []


class Instance(Struct):
    outcomes: int
    #: One for each outcome that is shown; a large instance shows only its first ones.
    probabilities: list[str]
    in_fractions: bool
    values: list[Value]
    conclusion: list[Comparison]
    broken: list[Comparison] = []
    #: By the number of the proof's line.
    steps: dict[int, list[Comparison]] = {}
    arguments: str = ""
    #: `probabilities`, as numbers.
    weights: list[Quantity] = []


class Estimate(Struct):
    """The simulated mean of a relation's left side minus its right side."""

    formula: Math
    outcome: Outcome
    left: float
    right: float
    low: float | None
    high: float | None
    resolution: float
    replicates: int
    guaranteed: bool
    message: str


class Derivation(Struct):
    """The values that SymPy was given, and what it worked out from them."""

    given: list[Math]
    lines: list[Math]


class CheckResult(Struct, kw_only=True):
    """What one check found."""

    kind: Kind
    name: str
    text: str = ""
    drops: str | None = None
    remark: str | None = None
    outcome: Outcome
    expected: Outcome
    cases: int = 0
    seconds: float = 0.0
    message: str = ""
    #: The wrong conclusion of a near miss.
    formula: Math | None = None
    tolerance: float | None = None
    instance: Instance | None = None
    estimates: list[Estimate] = []
    #: Assumptions and definitions that a sample cannot confirm; the simulation is built to meet them.
    unchecked: list[str] = []
    #: What is known only at the values that the world lists for a variable.
    listed: list[str] = []
    #: Whether a refutation is known to be one for all values, and without any rounding.
    genuine: bool = True
    #: The bits to which sides agreed that were then taken as equal.
    precision: int | None = None
    #: The comparisons of the conclusion, counted from 0, whose conditions some case met.
    exercised: list[int] = []
    #: Whether the refuter made it unasked. It then counts only where it settles something.
    automatic: bool = False
    #: What the refuter searched, and Python for the world that it found.
    scope: str = ""
    code: str = ""
    #: Whether the conclusion has no value on that world.
    undefined: bool = False
    derivation: Derivation | None = None

    @property
    def ok(self) -> bool:
        return self.outcome == self.expected or (self.automatic and self.outcome == "inconclusive")

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return rendered("check_text", self)

    def _repr_markdown_(self) -> str:
        return rendered("check_markdown", self)


class ProofLine(Struct):
    number: int
    kind: Literal["step", "let", "suppose", "trusted", "lemma", "qed"]
    formulas: list[Math]
    reason: str
    #: The earlier lines, and the assumptions by name, that this line cites itself.
    cites_lines: list[int]
    cites_assumptions: list[str]
    #: Every assumption that it rests on, through any chain of steps.
    assumptions: list[str]
    lemma: str | None
    problem: str | None
    #: Whether a rejected line is false, and what would mend it.
    advice: str = ""
    #: The kernel's laws that it cites by name.
    laws: list[str] = []
    #: Under how many suppositions it stands, and the variables that a supposition fixes.
    depth: int = 0
    variables: list[Math] = []


class Notation(Struct):
    symbol: Math
    about: str
    definition: Math | None = None
    #: The program or experiment whose output it is.
    computed: str = ""
    #: Where its values lie, unless they are any numbers.
    domain: Math | None = None


class AssumptionRecord(Struct):
    name: str
    formula: Math
    text: str
    no_counterexample: str | None
    #: What is known of its need, where the refuter found no counterexample either.
    need: str = ""
    need_is_guess: bool = False


class RemarkResult(Struct):
    name: str
    text: str
    verdict: Verdict
    notation: list[Notation]
    assumptions: list[AssumptionRecord]
    conclusion: list[Math]
    proof: list[ProofLine]
    supposes: list[Math] = []
    almost_surely: bool = False
    fixed: list[Math] = []
    random: list[Math] = []


class Series(Struct):
    mark: Literal["line", "dots", "bars"]
    label: str
    x: list[float | None]
    y: list[float | None]
    low: list[float | None] = []
    high: list[float | None] = []


class Frame(Struct):
    """A figure at one position of its slider."""

    value: str
    series: list[Series]
    note: str = ""


class Axis(Struct):
    title: str
    log: bool = False
    limits: tuple[float, float] | None = None


class FigureRecord(Struct):
    caption: str
    x: Axis
    y: Axis
    slider: str | None
    start: int
    frames: list[Frame]


class Exercise(Struct):
    sort: Literal["compute", "diagnose", "spot"]
    setting: str
    question: str
    answer: str
    working: list[Math]
    instance: Instance
    #: Whether the problem gives the instance's own values, and not only the words of `setting`.
    is_tabulated: bool = False
    #: Lines of a proof, one of them spoiled, and the notation that they use.
    steps: list[Math] = []
    notation: list[Math] = []


class LemmaUse(Struct):
    id: str
    verdict: Verdict


class Citation(Struct):
    fact: str
    source: str


class ClaimResult(Struct, kw_only=True):
    """A claim, its verdict, and all the evidence for it."""

    id: str
    verdict: Verdict
    ok: bool
    #: Why the verdict is not `proved`, where no check says so.
    message: str = ""
    number: str | None = None
    title: str = ""
    title_ja: str = ""
    topic: str = ""
    idea: str = ""
    #: The theorem as a book states it.
    theorem: str = ""
    #: The ids of its special cases, and of the claim of which it is one.
    generalises: list[str] = []
    in_full: str | None = None
    fallacy: bool = False
    truth: str | None = None
    notation: list[Notation] = []
    assumptions: list[AssumptionRecord] = []
    conclusion: list[Math] = []
    #: The part of the conclusion, counted from 0, that stands for the whole.
    headline: int = 0
    #: The letters of that part: each with its definition, or else in words alone.
    headline_notation: list[Notation] = []
    #: In a statement about chance, the symbols that are the same on every outcome, and the others.
    fixed: list[Math] = []
    random: list[Math] = []
    #: The operators that its statements and proofs use, by name.
    operators: list[str] = []
    #: Expectations that the proof supposes to exist, beyond those in the statement.
    supposes: list[Math] = []
    #: Whether the conclusion is random and rests on conditioning, so that it may fail on a null set.
    almost_surely: bool = False
    proof: list[ProofLine] = []
    lemmas: list[LemmaUse] = []
    remarks: list[RemarkResult] = []
    cited: list[Citation] = []
    checks: list[CheckResult] = []
    figures: list[FigureRecord] = []
    exercises: list[Exercise] = []
    reproduce: str = ""

    def __getitem__(self, name: str) -> CheckResult:
        return {check.name: check for check in self.checks}[name]

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return rendered("claim_text", self)

    def _repr_markdown_(self) -> str:
        return rendered("result_markdown", self)


class Run(Struct, kw_only=True):
    """What `verify` returns. `run["optimism"]` is one claim's result."""

    format: int = FORMAT
    seed: int
    effort: Effort
    ok: bool
    command: str
    seconds: float
    environment: dict[str, str]
    claims: list[ClaimResult]

    def __getitem__(self, claim: str) -> ClaimResult:
        return {key: result for result in self.claims for key in (result.number, result.id)}[claim]

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return rendered("run_text", self)

    def _repr_markdown_(self) -> str:
        return rendered("run_markdown", self)

    __repr__ = __str__
