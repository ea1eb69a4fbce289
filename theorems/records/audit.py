"""The result of an audit, as plain data. Its JSON is these records."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from theorems.support.display import rendered

Kind: TypeAlias = Literal["duplicate-rows", "group-leak", "target-leak", "time-leak"]


class ModelAudit(Struct):
    """Errors are mean squared errors, or Brier scores for a classifier."""

    name: str
    train_error: float
    cv_error: float
    optimism: float
    #: 95%, for the luck of which rows were scored. It does not cover the luck of the training rows.
    cv_interval: tuple[float, float]
    cv_train_size: int
    #: With folds that split groups and copies, where there are any.
    cv_error_by_rows: float | None
    cv_error_rate: float | None
    variance: float
    bias2_plus_noise: float
    variance_train_size: int


class Selection(Struct):
    winner: str
    cv_error: float
    optimism: float


class AuditFinding(Struct):
    kind: Kind
    message: str
    claim: str
    #: The names that it is about, and what to run next.
    columns: list[str] = []
    command: str = ""
    #: Whether the audit's own folds allow for it, so that its figures stand.
    handled: bool = False


class Audit(Struct, kw_only=True):
    """What `audit` returns. It is `ok` if no leak was found. `result["ridge"]` is one model's figures."""

    format: int = 1
    rows: int
    columns: int
    task: Literal["regression", "classification"]
    seed: int
    folds: int
    #: The number of groups, or of rows, that count as independent.
    units: int
    #: The error of always predicting the mean, or the classes' shares.
    baseline_error: float
    models: list[ModelAudit]
    selection: Selection | None
    findings: list[AuditFinding]
    notes: list[str]
    #: The model to pick. None where none beats the baseline, or a leak may have bent the scores.
    best: str | None = None
    #: The other models whose errors are within the noise of the best one's.
    ties: list[str] = []
    #: The error of ignoring the features, with the same folds as the models'.
    baseline_cv_error: float | None = None
    baseline_error_rate: float | None = None
    #: Whether each fold was trained on earlier rows and scored on later ones.
    forward: bool = False
    #: What was looked for and not found, and what could not be looked for.
    clear: list[str] = []
    unchecked: list[str] = []
    table: str | None = None
    target: str | None = None
    options: dict[str, str | int | list[str] | None] = {}

    @property
    def ok(self) -> bool:
        return not self.findings

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> ModelAudit:
        return {model.name: model for model in self.models}[name]

    def __str__(self) -> str:
        return rendered("audit_text", self)

    __repr__ = __str__
