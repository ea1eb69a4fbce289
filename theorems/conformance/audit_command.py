"""An audit from a file, and to files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.conformance.auditing import run_audit
from theorems.conformance.models import BUILT_IN, imported
from theorems.conformance.table import column_named, read_table
from theorems.records.audit import Audit
from theorems.report.audit import answers, audit_page
from theorems.running.assemble import stated
from theorems.support.errors import UsageError


def audit_table(
    path: Path,
    target: str,
    specs: Sequence[str],
    group: str | None,
    task: str | None,
    encoding: str | None,
    seed: int,
    jobs: int,
    cluster: str | None,
    progress: Callable[[int, int, str], None],
) -> Audit:
    models = {spec: spec.lower() if spec.lower() in BUILT_IN else imported(spec) for spec in specs}
    table = read_table(path, target, encoding, as_text=group)
    frame, names = table.frame, list(table.frame.columns)
    if group and column_named(group, names) == column_named(target, names):
        raise UsageError("The group and the target must be different columns.")
    y = frame.pop(column_named(target, names))
    groups = frame.pop(column_named(group, names)).str.strip() if group else None
    for name in [name for name in frame if frame[name].isna().all() and len(frame)]:
        table.notes.append(f"{name!r} is empty, and is left out.")
        del frame[name]
    return run_audit(frame, y, models, groups, task, seed, jobs, cluster, table.notes, progress)


def audit_files(audit: Audit, title: str) -> dict[str, bytes]:
    linked = dict.fromkeys(id for answer in answers(audit) for id in answer.claims)
    return {
        "audit.json": msgspec.json.format(msgspec.json.encode(audit)) + b"\n",
        "audit.html": audit_page(
            audit, title, [stated(frozen(catalogue.get(id))) for id in linked]
        ),
    }
