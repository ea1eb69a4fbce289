"""The `theorems` command. Heavy libraries are imported where they are used, so it starts at once."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theorems import catalogue
from theorems.report.languages import speaking
from theorems.support import output
from theorems.support.errors import UsageError
from theorems.support.shadowing import PACKAGES, check_not_hidden

if TYPE_CHECKING:
    from theorems.records.run import Run

app = typer.Typer(
    help=(
        "An executable textbook of statistical learning. Exit status: 0 all as expected, 1"
        " something was not, 2 bad input."
    ),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class Effort(StrEnum):
    quick = "quick"
    normal = "normal"
    thorough = "thorough"


class Lang(StrEnum):
    en = "en"
    ja = "ja"


class Task(StrEnum):
    regression = "regression"
    classification = "classification"


OneClaim = Annotated[
    str, typer.Argument(metavar="CLAIM", help="An id, a number such as 1.18, or FILE.py.")
]
Claims = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CLAIM|FILE.py]...", help="Ids, numbers or files. None means the whole catalogue."
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="One seed gives one result.")]
EffortOption = Annotated[
    Effort, typer.Option(help="How many problems to search, and how finely to simulate.")
]
Jobs = Annotated[int, typer.Option(metavar="N", help="The number of processes.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to do the work.")
]
JsonPath = Annotated[
    Path | None, typer.Option("--json", metavar="PATH", help="Save the result here as JSON.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
LangOption = Annotated[Lang, typer.Option(help="English, or model-translated Japanese.")]


@app.command("list")
def list_claims(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORD]...", help="Only claims with these words, in English or Japanese."
        ),
    ] = None,
) -> None:
    """List the catalogue's claims, or search them by title, number, idea and glossary term."""
    entries = list(catalogue.entries().values())
    if query := " ".join(words or []):
        from theorems.report.finding import matches

        found = {
            id
            for e in entries
            if matches(query, e)
            for id in (e.id, e.number == query and catalogue.in_full(e.id))
        }
        if not (entries := [entry for entry in entries if entry.id in found]):
            typer.echo(f"No claim has {query!r}.", err=True)
            raise typer.Exit(1)
    width = max(len(entry.id) for entry in entries)
    for topic in dict.fromkeys(entry.topic for entry in entries):
        typer.secho(topic, bold=True)
        for entry in (entry for entry in entries if entry.topic == topic):
            typer.echo(
                f"  {entry.id:{width}}  {entry.number or '':4} "
                f" {'Fallacy: ' * entry.fallacy}{entry.title}"
            )


@app.command()
def show(
    claim: OneClaim,
    drop: Annotated[
        str | None, typer.Option(metavar="ASSUMPTION", help="Show what goes wrong without it.")
    ] = None,
    lang: LangOption = Lang.en,
) -> None:
    """Print a claim's statement, a worked example and its proof."""
    from theorems.report import terminal
    from theorems.report.translating import translated

    run = _verified([claim], 0, Effort.quick, 1, None)
    with speaking(lang):
        results = list(map(translated, run.claims))
    assumptions = {a.name: (result, a) for result in results for a in result.assumptions}
    if drop is not None and drop not in assumptions:
        raise UsageError(
            f"{claim} has no assumption {drop!r}. It has: {', '.join(assumptions) or 'none'}."
        )
    with speaking(lang):
        views = (
            [terminal.dropped_view(*assumptions[drop])]
            if drop
            else map(terminal.claim_view, results)
        )
        terminal.show(*views)
    raise typer.Exit(not run.ok)


@app.command()
def verify(
    claims: Claims = None,
    seed: Seed = 0,
    effort: EffortOption = Effort.normal,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    json: JsonPath = None,
) -> None:
    """Check claims, and print their verdicts."""
    if json:
        output.check_file(json)
    run = _verified(claims or [], seed, effort, jobs, cluster)
    typer.echo(run)
    _save(run, json)
    raise typer.Exit(not run.ok)


@app.command()
def refute(
    claim: OneClaim,
    drop: Annotated[
        str | None, typer.Option(metavar="ASSUMPTION", help="Search without it.")
    ] = None,
    seed: Seed = 0,
    effort: EffortOption = Effort.normal,
) -> None:
    """Look for a counterexample from the statement alone. It is expected only with --drop."""
    from theorems.report import terminal
    from theorems.running.loading import resolve
    from theorems.running.refuting import refutation

    views, outcomes = resolve([claim]), set()
    having = [v for v in views if drop in [a.name for a in v.main.statement.assumptions]]
    for view in having or views:
        found = refutation(view, drop, seed, effort.value)  # type: ignore[arg-type]
        terminal.show(terminal.refutation_view(view.id, found.check))
        if found.code:
            typer.echo(f"\nAs code, with theorems as th and numpy as np:\n{found.code}")
        expected = "refuted" if drop or view.fallacy else "holds"
        outcomes.add(found.outcome == expected)
    raise typer.Exit(False in outcomes)


@app.command()
def report(
    claims: Claims = None,
    out: Out = Path("reports"),
    saved_run: Annotated[
        Path | None,
        typer.Option("--from", metavar="RUN.json", help="Use a saved run, and verify nothing."),
    ] = None,
    seed: Seed = 0,
    effort: EffortOption = Effort.normal,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    json: JsonPath = None,
    lang: LangOption = Lang.en,
) -> None:
    """Check claims, and write the report."""
    from theorems.records import saved
    from theorems.report import site

    if saved_run and (claims or (seed, effort, jobs, cluster) != (0, Effort.normal, 1, None)):
        raise UsageError(
            "--from reports a saved run as it is, so it takes no claims and none of verify's"
            " options."
        )
    output.check_folder(out)
    if json:
        output.check_file(json)
        site.check_free(json, out)
    if saved_run:
        run = saved.load(saved_run)
    else:
        run = _verified(claims or [], seed, effort, jobs, cluster, all_exercises=True)
    typer.echo(run)
    _save(run, json)
    if any(claim.id.lower() == "audit" for claim in run.claims) and (out / "audit.json").exists():
        raise UsageError(
            f"The page of the claim audit would replace the audit in {out}. Choose another --out."
        )
    with progress_bar("Writing pages") as progress:
        output.write_files(out, site.build(run, progress, lang=lang))
    typer.echo(f"Open {out / 'index.html'}")
    raise typer.Exit(not run.ok)


@app.command()
def exercise(
    claim: OneClaim,
    seed: Seed = 0,
    solution: Annotated[bool, typer.Option("--solution", help="Work it out exactly.")] = False,
    lang: LangOption = Lang.en,
) -> None:
    """Set small problems: compute both sides, find the assumption that fails, spot the slip."""
    from theorems.evidence.mean import check_seed
    from theorems.report import terminal
    from theorems.report.translating import translated
    from theorems.running.assemble import stated
    from theorems.running.exercises import exercises_for
    from theorems.running.loading import resolve

    check_seed(seed)
    for view in resolve([claim]):
        sheet = stated(view)
        sheet.exercises = exercises_for(view, seed)
        if not sheet.exercises:
            why = (
                "it is a fallacy"
                if view.fallacy
                else "no instance of it is small enough to work by hand"
            )
            raise UsageError(f"{view.id} has no exercises: {why}.")
        with speaking(lang):
            terminal.show(terminal.exercises_view(translated(sheet), seed, solved=solution))


@app.command()
def new(file: Annotated[Path, typer.Argument(metavar="FILE.py")]) -> None:
    """Start a claim of your own, from one that works."""
    if file.suffix != ".py":
        raise UsageError(f"A claim file's name ends in .py, and {file} does not.")
    if file.stem in PACKAGES:
        raise UsageError(
            f"A file named {file.name} would hide the package {file.stem}. Choose another name."
        )
    output.check_file(file)
    if file.exists():
        raise UsageError(f"{file} already exists, and is left as it is.")
    claim_id = "-".join(re.findall("[a-z0-9]+", file.stem.lower()[:80])) or "my-claim"
    starter = (
        resources.files("theorems.claims").joinpath("starter.py.txt").read_text(encoding="utf-8")
    )
    output.write_files(file.parent, {file.name: starter.replace("CLAIM-ID", claim_id).encode()})
    typer.echo(f"Wrote {file}. Check it with: theorems verify {file}")


@app.command(context_settings={"allow_extra_args": True})
def audit(
    context: typer.Context,
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="A CSV, TSV, .xlsx or .parquet file.")
    ],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    model: Annotated[
        list[str],
        typer.Option(
            "--model",
            metavar="MODEL",
            help="ols, ridge, knn, tree, logistic, module:name or file.py:name. May be repeated.",
        ),
    ],
    group: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Rows that must not be split, such as one patient's."),
    ] = None,
    time: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Train on earlier rows, and score later ones."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Leave columns out. May be repeated.")
    ] = None,
    task: Annotated[Task | None, typer.Option(help="By default the target decides.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The file's encoding, if not UTF-8.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    json: JsonPath = None,
    out: Out = Path("reports"),
) -> None:
    """Measure optimism, variance and selection bias on your table, and look for leaks."""
    from theorems.conformance.audit import require_ml

    require_ml()
    from theorems.conformance.audit_command import audit_files, audit_table
    from theorems.conformance.request import Request

    if context.args and not ignore:
        raise UsageError(f"Got unexpected extra arguments: {' '.join(context.args)}")
    if (
        (out / "audit.html").exists()
        and (out / "verification.json").exists()
        and not (out / "audit.json").exists()
    ):
        raise UsageError(f"{out / 'audit.html'} is the page of a claim. Choose another --out.")
    if json and json.resolve() == (out / "audit.html").resolve():
        raise UsageError(f"The audit itself writes its page to {json}. Choose another --json.")

    for path in filter(None, (json, out / "audit.json", out / "audit.html")):
        output.check_file(path)
        if path.resolve() == table.resolve():
            raise UsageError(f"Writing {path} would replace the table.")
    left_out = [*(ignore or []), *context.args]
    request = Request(
        str(table), target, model, group, time, left_out, task and task.value, encoding, seed
    )
    with progress_bar("Fitting") as progress:
        result = audit_table(request, jobs, cluster, progress)
    typer.echo(result)
    files = audit_files(result, table.name)
    output.write_files(out, files)
    if json:
        output.write_files(json.parent, {json.name: files["audit.json"]})
    typer.echo(f"\nOpen {out / 'audit.html'}")
    raise typer.Exit(not result.ok)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """A bar on a terminal; elsewhere, a line on standard error for each tenth of a long job."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)

        def update(done: int, total: int, name: str) -> None:
            bar.update(task, completed=done, total=total, description=f"{label}: {name}")
            is_due = (
                done < total
                and done * 10 // total > (done - 1) * 10 // total
                and (bar.tasks[0].elapsed or 0) > 3
            )
            if is_due and not console.is_terminal:
                typer.echo(f"{label}: {done} of {total}", err=True)

        yield update


def _verified(
    claims: list[str],
    seed: int,
    effort: Effort,
    jobs: int,
    cluster: str | None,
    *,
    all_exercises: bool = False,
) -> "Run":
    # Libraries leave no garbage, so no collection needs to look through them, now or later.
    gc.disable()
    from theorems.running import runner
    from theorems.running.settings import checked_settings

    gc.freeze()
    gc.enable()
    settings = checked_settings(seed, effort.value)  # type: ignore[arg-type]
    settings = replace(settings, announce=True, all_exercises=all_exercises)
    with progress_bar("Verifying") as progress:
        return runner.run(claims, settings, jobs=jobs, cluster=cluster, progress=progress)


def _save(run: "Run", path: Path | None) -> None:
    from theorems.records import saved

    if path:
        output.write_files(path.parent, {path.name: saved.encode(run)})


def main() -> None:
    # threadpoolctl cannot limit Apple's BLAS, nor one that is loaded later. Each reads its setting then.
    for setting in ("VECLIB_MAXIMUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(setting, "1")
    # Most of what is made lives until the end, where there is no use in looking through it either.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Formulas are Unicode. A file or a pipe can take that, though not every terminal can.
            is_free = not stream.isatty() and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_free else None, errors="backslashreplace")
    try:
        check_not_hidden()
        app(prog_name="theorems")
    except UsageError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
