"""The `rockdash` command. Results go to standard output, progress and notes to standard error."""

import atexit
import gc
import io
import json
import os
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import rockdash
from rockdash.errors import RockdashError
from rockdash.language import follow, tr

if TYPE_CHECKING:
    import pandas as pd

    from rockdash.project import Receipt, Run

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="CHANNEL=HEADER", help="Which column holds a channel.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
Confirm = Annotated[bool, typer.Option("--confirm", help="Take a file that contradicts the drive.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Fit a stack's base models on a Dask cluster.")]


def _note(text: object) -> None:
    print(text, file=sys.stderr)


def _open(path: Path, create: bool = False) -> "rockdash.Project":
    """The project, whose language then holds for the rest of the command."""
    project = rockdash.Project(path, create=create)
    if (chosen := project.settings.language) != "auto":
        follow(lambda: chosen)
    return project


def _progress(share: float, text: str) -> None:
    if sys.stderr.isatty():
        print(f"{share:4.0%} {text[:60]:60}", end="\r", file=sys.stderr)


def _pairs(texts: list[str] | None, example: str) -> dict[str, str]:
    for text in texts or []:
        if "=" not in text:
            raise RockdashError(tr('"{text}" needs an equals sign, as in {example}.', text=text, example=example))
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts or [])}


def _print_table(project: "rockdash.Project", table: "pd.DataFrame") -> None:
    from rockdash.escaping import csv_text

    if project.manifest.synthetic:
        _note(tr("This project holds synthetic demo data."))
    sys.stdout.write(csv_text(table))


def _report_receipts(receipts: "list[Receipt]") -> None:
    from rockdash.analysis.statements import of_file

    for receipt in receipts:
        if receipt.status == "imported" and receipt.entry:
            print(f"{receipt.name}: {of_file(receipt.entry)}")
            for note in receipt.entry.notes:
                _note(f"  {receipt.name}: {note}")
        else:
            _note({"failed": tr("Error: "), "skipped": tr("Skipped: ")}.get(receipt.status, "") + receipt.message)
    statuses = {receipt.status for receipt in receipts}
    if "failed" in statuses or statuses == {"skipped"}:
        raise typer.Exit(1)


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """Rock class from tunnel boring machine data. Without a command, opens the dashboard."""
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    project: Annotated[Path | None, typer.Argument(help="A project to open first.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free from 8501.")] = None,
    host: Annotated[str, typer.Option(help="Any other than this computer needs ROCKDASH_PASSWORD.")] = "127.0.0.1",
) -> None:
    """Open the dashboard."""
    from rockdash.ui.server import launch

    launch(_open(project).path if project else None, host, port)


@app.command()
def demo(project: ProjectPath, kind: Annotated[str, typer.Option(help="tunnel or rig.")] = "tunnel") -> None:
    """Make a project of synthetic data, with trained models."""
    from rockdash.project.demo import create_demo

    create_demo(project, kind, _progress)
    _note(tr("Made a synthetic {kind} demo. Open it with: rockdash serve {project}", kind=kind, project=project))


@app.command("import")
def import_(
    project: ProjectPath,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders or archives.")] = None,
    column: Columns = None,
    unit: Annotated[list[str] | None, typer.Option(metavar="CHANNEL=UNIT", help="A column's unit.")] = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Keep a further column.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="log, cycles, recording or rings; by default told from the content.")
    ] = None,
    rock_class: Annotated[str | None, typer.Option("--class", metavar="NAME", help="A recording's class.")] = None,
    sample_rate: Annotated[float | None, typer.Option(metavar="HZ", help="For recordings without time.")] = None,
    rpm: Annotated[float | None, typer.Option(metavar="R", help="A recording's rev/min.")] = None,
    advance_rate: Annotated[float | None, typer.Option(metavar="MM_PER_MIN", help="A recording's advance.")] = None,
    start: Annotated[str | None, typer.Option(metavar="TIME", help="When a tunnel's recording starts.")] = None,
    confirm: Confirm = False,
) -> None:
    """Add data files. Makes the project if it is new."""
    columns, units = _pairs(column, "--column thrust='Total F'"), _pairs(unit, "--unit torque=MNm")
    if not paths and not keep:
        raise RockdashError(tr("Name a file or folder to import. Only --keep can do without."))
    opened = _open(project, create=bool(paths))
    conditions = {
        "rock_class": rock_class,
        "sample_rate": sample_rate,
        "rpm": rpm,
        "advance_rate": advance_rate,
        "start": start,
    }
    _report_receipts(
        opened.import_files(
            *paths or [],
            columns=columns,
            units=units,
            kind=kind,
            keep=keep or (),
            confirm=confirm,
            progress=_progress,
            **conditions,
        )
    )


@app.command()
def labels(
    project: ProjectPath,
    file: Annotated[Path | None, typer.Argument()] = None,
    column: Columns = None,
    design: Annotated[bool, typer.Option("--design", help="These are the design's classes, not mapped ones.")] = False,
    revert: Annotated[int | None, typer.Option(metavar="N", help="Go back to this revision; 0 is none.")] = None,
    confirm: Confirm = False,
) -> None:
    """Add a face log (from, to and class), or go back to a revision. With neither, list the revisions."""
    if file is None:
        opened = _open(project)
        if revert is not None:
            opened.revert_face_log(revert)
        for number, revision in enumerate(opened.manifest.face_log, start=1):
            print(f"{number}: {revision.reason}, {revision.saved}")
        return
    if revert is not None:
        raise RockdashError(tr("Give a file or --revert, not both."))
    columns = _pairs(column, "--column class=Grade")
    opened = _open(project, create=True)
    _report_receipts(
        opened.import_files(file, columns=columns, kind="design" if design else "face_log", confirm=confirm)
    )


@app.command()
def events(project: ProjectPath, file: Annotated[Path | None, typer.Argument()] = None, column: Columns = None) -> None:
    """Add collapses, faults, inflows, probe holes or remarks (from, to, type, note). Without a file, print them."""
    opened = _open(project, create=bool(file))
    if file:
        _report_receipts(opened.add_events(file, _pairs(column, "--column type=Kind")))
    else:
        _print_table(opened, opened.events())


@app.command()
def compare(project: ProjectPath) -> None:
    """Print design against mapped class as CSV, for the ground that has both."""
    _print_table(opened := _open(project), opened.compare())


@app.command()
def remove(project: ProjectPath, file: Annotated[str, typer.Argument(help="Its name, path or SHA-256.")]) -> None:
    """Take an imported file out. Trained runs stay as they are."""
    print(tr("Removed {file}.", file=_open(project).remove(file)))


@app.command("set")
def set_(
    project: ProjectPath, changes: Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...")] = None
) -> None:
    """Show or change settings."""
    from rockdash.settings import written

    pairs = _pairs(changes, "threshold=15")
    opened = _open(project, create=bool(pairs))
    for name, value in opened.set(**pairs) if pairs else opened.settings:
        print(f"{name}={written(value)}")


@app.command()
def samples(project: ProjectPath) -> None:
    """Print the samples as CSV."""
    opened = _open(project)
    for note in (*opened.extract().problems, *opened.extract().notes):
        _note(note)
    _print_table(opened, opened.samples())


@app.command()
def train(
    project: ProjectPath,
    model: Annotated[
        str | None,
        typer.Option(
            help="guided, swspc, stacking, stacking-guided, swspc-unweighted, centroid[-unweighted] or forest."
        ),
    ] = None,
    validation: Annotated[str | None, typer.Option(help="forward, blocks or paper (optimistic).")] = None,
    warmup: Annotated[float | None, typer.Option(help="Metres at the start that only train.")] = None,
    step: Annotated[float | None, typer.Option(help="Metres between refits.")] = None,
    lag: Annotated[float, typer.Option(help="Metres by which the face log trails the face.")] = 20,
    seed: int = 0,
    features: Annotated[str, typer.Option(help="Columns of `samples`, with commas between them.")] = "",
    grid_search: Annotated[bool, typer.Option("--grid-search", help="Search the forest's grid.")] = False,
    combination: Annotated[
        str, typer.Option(help="comb-1 to comb-5, diverse, or like thrust:svm+knn,all:rf.")
    ] = "comb-1",
    meta: Annotated[str, typer.Option(help="The stack's meta-model: svm, lr, lightgbm or catboost.")] = "svm",
    as_json: Json = False,
    predictions: Annotated[Path | None, typer.Option(help="Save the held-out predictions as CSV.")] = None,
    adopt: Annotated[bool, typer.Option("--adopt", help="Make this the model in use.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Train a model and score it on held-out samples."""
    from rockdash.escaping import csv_text
    from rockdash.files import write_atomically
    from rockdash.models.workers import on_scheduler

    opened = _open(project)
    recipe: dict[str, Any] = {
        "model": model,
        "validation": validation,
        "warmup": warmup,
        "step": step,
        "lag": lag,
        "seed": seed,
    }
    recipe |= {"features": features, "grid_search": grid_search, "combination": combination, "meta": meta}
    for note in (expected := opened.plan(**recipe).notes):
        _note(note)
    with on_scheduler(scheduler):
        run = opened.train(**recipe, adopt=adopt, progress=_progress)
    for note in (note for note in run.notes if note not in expected):
        _note(note)
    if predictions:
        write_atomically(predictions, csv_text(run.predictions()).encode())
    print(json.dumps(run.summary(), indent=1, ensure_ascii=False) if as_json else _results(run))
    if opened.run().id != run.id:
        _note(tr("{run} stays in use. Pass --adopt to replace it.", run=opened.run().title))


def _results(run: "Run") -> str:
    import pandas as pd

    from rockdash.analysis.statements import of_scores, of_worsening
    from rockdash.evaluation import scores

    marks = tr(", synthetic data") * run.record.synthetic
    table = run.scores[list(scores.SCORES)].rename(index=scores.BASELINES | {scores.MODEL: run.label})
    matrix = pd.DataFrame(run.confusion, run.scheme.names, run.scheme.names)
    return "\n\n".join(
        [
            tr(
                "{run}, validation: {protocol}{marks}, {count:,} held-out samples",
                run=run.title,
                protocol=run.protocol,
                marks=marks,
                count=len(run.held_out),
            ),
            *filter(None, [of_worsening(run)]),
            table.to_string(float_format="{:.3f}".format),
            tr("Rows are mapped classes, columns predicted ones:") + "\n" + matrix.to_string(),
            of_scores(run).text,
        ]
    )


def _print_briefing(project: "rockdash.Project", as_json: bool, **more: object) -> None:
    from rockdash.analysis.briefing import HEADLINES, briefing_of

    briefing = briefing_of(project)
    if project.manifest.synthetic:
        _note(tr("This project holds synthetic demo data."))
    if project.manifest.runs and project.run().is_retired:
        _note(project.run().remark)
    lines = [HEADLINES[briefing.level], *(f"- {reason}" for reason in briefing.reasons)]
    lines += [tr("What to do: {action}", action=briefing.action)] * bool(briefing.action)
    lines += [briefing.at_face, *(f"{title}: {text}" for title, text in briefing.facts().items())]
    print(json.dumps(briefing.plain() | more, indent=1, ensure_ascii=False) if as_json else "\n".join(lines))


@app.command()
def status(
    project: ProjectPath,
    as_json: Json = False,
    note: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the shift note, as HTML.")] = None,
) -> None:
    """Print the briefing: green, amber, red or unknown, and why."""
    _print_briefing(opened := _open(project), as_json)
    if note:
        rockdash.write_shift_note(opened, note)


@app.command()
def update(project: ProjectPath, as_json: Json = False) -> None:
    """Import what is new in the remembered folders, refit the model in use, and print the briefing."""
    opened = _open(project)
    done = opened.update(_progress)
    for receipt in done.receipts:
        _note(tr("Imported {name}.", name=receipt.name) if receipt.status == "imported" else receipt.message)
        for note in receipt.entry.notes if receipt.entry else []:
            _note(f"  {note}")
    _note(
        done.problem or (tr("Refitted as {run}.", run=done.run.title) if done.run else tr("The model needed no refit."))
    )
    if not opened.manifest.is_rig:
        _print_briefing(opened, as_json, imported=[got.name for got in done.receipts if got.status == "imported"])
    if done.problem or any(receipt.status == "failed" for receipt in done.receipts):
        raise typer.Exit(1)


@app.command()
def study(
    project: ProjectPath,
    run: Annotated[int | None, typer.Option(help="A stacking run; by default the one in use.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """Score many combinations of base models on a stacking run's folds, and print them as CSV."""
    from rockdash.models.workers import on_scheduler

    opened = _open(project)
    with on_scheduler(scheduler):
        _print_table(opened, opened.study(run, _progress)["stacks"])


@app.command()
def classify(project: ProjectPath) -> None:
    """Print every sample's class from the model in use as CSV: held out where it was, else from the final model."""
    opened = _open(project)
    _print_table(opened, opened.classify())
    if remark := opened.run().remark:
        _note(remark)
    if problems := opened.unclassified():
        raise RockdashError("\n".join(map(str, problems)))


@app.command()
def report(
    project: ProjectPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="An .html or .xlsx file.")],
    start: Annotated[float | None, typer.Option("--from", metavar="M", help="First chainage.")] = None,
    end: Annotated[float | None, typer.Option("--to", metavar="M", help="Last chainage.")] = None,
    since: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="First day.")] = None,
    until: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Last day.")] = None,
    kind: Annotated[str | None, typer.Option(help="weekly (a tunnel's default), ground or model.")] = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="By default the one last saved.")] = None,
    comments: Annotated[str, typer.Option(metavar="TEXT", help="The geologist's comments.")] = "",
    language: Annotated[str | None, typer.Option(help="en or zh; by default the project's.")] = None,
) -> None:
    """Write the report or the workbook."""
    dates = since.date() if since else None, until.date() if until else None
    rockdash.write_report(
        _open(project), output, (start, end), dates, kind=kind, author=author, comments=comments, language=language
    )
    _note(tr("Wrote {output}.", output=output))


@app.command()
def verify(project: ProjectPath) -> None:
    """Recompute the run in use from the stored data, and compare."""
    opened = _open(project)
    verification = opened.verify(_progress)
    for note in verification.notes:
        _note(note)
    if verification.differences:
        print("\n".join(verification.differences))
        raise RockdashError(
            tr("{run} does not verify. {cause}", run=opened.run().title, cause=verification.differences[0])
        )
    title = opened.run().title
    print(
        tr("{title} was recomputed, and the results match.", title=title)
        if verification.recomputed
        else tr("{title} is intact, but was not recomputed.", title=title)
    )


def main() -> None:
    gc.set_threshold(100_000)  # loading the libraries makes many objects, and no garbage
    atexit.register(gc.freeze)  # Python would otherwise sweep every library's objects just before it ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes default to a code page
    try:
        try:
            app(prog_name="rockdash")
        finally:
            sys.stdout.flush()  # so that a full disk shows here, and not as Python ends
    except RockdashError as error:
        _note(tr("Error: {error}", error=error))
        sys.exit(1)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try to write the rest
        if not isinstance(error, BrokenPipeError):
            with suppress(OSError):
                _note(
                    tr(
                        "Error: {filename} could not be written or read ({strerror}).",
                        filename=error.filename or "the output",
                        strerror=error.strerror,
                    )
                )
            sys.exit(1)
