"""An audit from a file, and to files."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.conformance.auditing import run_audit
from theorems.conformance.models import BUILT_IN, imported
from theorems.conformance.request import Request, quoted
from theorems.conformance.table import column_named, read_table
from theorems.records.audit import Audit
from theorems.report.audit import answers, audit_page
from theorems.running.assemble import stated
from theorems.support.errors import UsageError


def audit_table(
    request: Request, jobs: int, cluster: str | None, progress: Callable[[int, int, str], None]
) -> Audit:
    assert request.table is not None and request.target is not None
    models = {s: s.lower() if s.lower() in BUILT_IN else imported(s) for s in request.models}
    table = read_table(
        Path(request.table), request.target, request.encoding, request.group, request.ignore
    )
    frame, names = table.frame, list(table.frame.columns)
    target, group, time = (
        name and column_named(name, names) for name in (request.target, request.group, request.time)
    )
    ignored = {column_named(name, names) for name in request.ignore}
    if target in (group, time, *ignored) or (group and group == time):
        raise UsageError(
            "The target, the group and the time must be different columns, and the target cannot be ignored."
        )
    y, times = frame.pop(target), frame[time] if time else None
    groups = frame.pop(group).str.strip() if group else None
    for name in list(frame):
        if name not in ignored and len(frame) and frame[name].isna().all():
            table.notes.append(f"{quoted(name)} is empty, and is left out.")
            ignored.add(name)
        if name in ignored:
            del frame[name]
    request = replace(request, target=target, dates=table.dates, notes=table.notes)
    return run_audit(frame, y, models, groups, times, request, jobs, cluster, progress)


def audit_files(audit: Audit, title: str) -> dict[str, bytes]:
    linked = dict.fromkeys(id for answer in answers(audit) for id in answer.claims)
    return {
        "audit.json": msgspec.json.format(msgspec.json.encode(audit)) + b"\n",
        "audit.html": audit_page(
            audit, title, [stated(frozen(catalogue.get(id))) for id in linked]
        ),
    }
