"""Recomputing a run from what its project has stored."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rockdash.errors import RockdashError
from rockdash.evaluation.family import probabilities
from rockdash.evaluation.planning import plan_run
from rockdash.extraction.sampling import extract
from rockdash.importing.removal import is_intact
from rockdash.language import tr
from rockdash.models import combinations
from rockdash.models.learners.libraries import library_versions
from rockdash.progress import Progress, part_of
from rockdash.project.classify import inputs_of
from rockdash.project.runs import Run
from rockdash.storage.manifest import Manifest

_TOLERANCE = 1e-4  # of a probability; another processor or library build rounds differently


@dataclass(frozen=True)
class Verification:
    """The results match if there are no `differences`. `notes` say what could not be checked."""

    differences: list[str]
    notes: list[str]
    recomputed: bool = True


def verify(run: Run, progress: Progress) -> Verification:
    """Check the stored files' hashes, then make the samples again, then train and predict again. No cache is used."""
    notes = [
        tr(
            "{name} is at version {today} now, and was at {versions}.",
            name=name,
            today=today,
            versions=run.record.versions.get(name),
        )
        for name, today in library_versions().items()
        if today != run.record.versions.get(name)
    ]
    progress(0, tr("Checking hashes"))
    differences = list(
        _altered(
            run,
            {
                run.file(name): (tr("{run}'s {file}", run=run.title, file=name), sha)
                for name, sha in run.record.files.items()
            },
        )
    )
    if differences:
        return Verification(differences, notes)
    then = run.state
    tables = {entry.table for entry in run.store.manifest().imports}
    gone = [entry.name for entry in then.data_files if entry.table not in tables]
    stored = {
        e.table: (tr("The stored data of {name}", name=e.name), e.table_sha256)
        for e in then.imports
        if e.table in tables
    }
    stored |= {
        r.table: (tr("Face log revision {count}", count=len(then.face_log)), r.table_sha256) for r in then.face_log[-1:]
    }
    differences = [*_altered(run, stored), *_originals(run, then, tables, notes)]
    if differences:
        return Verification(differences, notes)
    if run.is_retired:
        notes.append(
            tr(
                "Only rockdash {rockdash} can recompute {run}. Its hashes are checked.",
                rockdash=run.record.versions["rockdash"],
                run=run.title,
            )
        )
        return Verification([], notes, recomputed=False)
    if gone:
        notes.append(
            tr(
                "{gone}: removed or remapped since, so the run's own copy of the samples is used.",
                gone=", ".join(gone[:5]),
            )
        )
    else:
        progress(0.1, tr("Making the samples"))
        fresh = extract(replace(run.store, cached=False), then, then.settings).table()
        found = _compare(tr("samples"), run.samples.table()[["class", *run.recipe.features]], fresh, 1e-9)
        if found and run.record.parameters is None and not run.samples.is_rig:
            notes.append(
                tr("Since format 1, cycles are cut and placed by newer rules, so the run's own samples are used.")
            )
        else:
            differences += found
    retrained = _retrain(run, part_of(progress, 0.2, 1))
    if retrained and "xgboost" in _learners(run):
        notes.append(
            tr(
                "XGBoost draws other random numbers on Windows, macOS and Linux. Verify this run on the kind of "
                "computer that trained it."
            )
        )
    return Verification(differences + retrained, notes)


def _learners(run: Run) -> set[str]:
    if "combination" not in run.family.options:
        return set()
    return {run.recipe.meta, *(learner for _, learner in combinations.parse(run.recipe.combination))}


def _altered(run: Run, files: dict[str, tuple[str, str]]) -> Iterator[str]:
    for name, (what, sha256) in files.items():
        try:
            if hashlib.sha256(run.store.read(name)).hexdigest() != sha256:
                yield tr("{what} ({name}) has been altered: its SHA-256 is not the recorded one.", what=what, name=name)
        except RockdashError:
            yield tr("{what} ({name}) is missing.", what=what, name=name)


def _originals(run: Run, then: Manifest, tables: set[str], notes: list[str]) -> Iterator[str]:
    """Uploaded originals belong to the project. Those elsewhere may move or grow, which is only worth a note."""
    elsewhere = []
    for entry in (entry for entry in then.imports if entry.table in tables):
        if not is_intact(run.store, entry):
            if entry.path.startswith("uploads/") and (run.store.path / entry.path).exists():
                yield tr(
                    "The upload {name} ({path}) has been altered: its SHA-256 is not the recorded one.",
                    name=entry.name,
                    path=entry.path,
                )
            else:
                elsewhere.append(entry.name)
    if elsewhere:
        notes.append(
            tr(
                "{count:,} original files have moved or changed, such as {elsewhere}. Their stored data is intact.",
                count=len(elsewhere),
                elsewhere=elsewhere[0],
            )
        )


def _compare(what: str, stored: pd.DataFrame, fresh: pd.DataFrame, tolerance: float) -> list[str]:
    if not stored.index.equals(fresh.index):
        return [
            tr(
                "There were {count:,} {what}, and now there are {fresh:,} or they are other ones.",
                count=len(stored),
                what=what,
                fresh=len(fresh),
            )
        ]
    found = []
    for name, old in stored.items():
        new = fresh[name]
        same = (
            np.isclose(old, new, tolerance, tolerance, equal_nan=True)
            if old.dtype.kind == "f"
            else (old == new) | (old.isna() & new.isna())
        )
        if len(rows := stored.index[~same]):
            found.append(
                tr(
                    "{name} differs in {count:,} {what}. In sample {rows} it was {old} and is now {new}.",
                    name=name,
                    count=len(rows),
                    what=what,
                    rows=rows[0] + 1,
                    old=old[rows[0]],
                    new=new[rows[0]],
                )
            )
    return found


def _retrain(run: Run, progress: Progress) -> list[str]:
    from rockdash.evaluation.training import train

    plan = plan_run(run.family, run.samples, run.recipe)
    outcome = train(run.family, run.blank(), run.samples, plan, progress, None)
    inputs = inputs_of(run, run.samples, run.scheme)[plan.training.rows]
    columns = [tr("The final model's p_{name}", name=name) for name in run.scheme.names]
    stored, fresh = (
        pd.DataFrame(probabilities(model, inputs, len(columns)), plan.training.rows, columns)
        for model in (run.estimator, outcome.estimator)
    )
    return _compare(tr("held-out predictions"), run.held_out, outcome.held_out, _TOLERANCE) + _compare(
        tr("training samples"), stored, fresh, _TOLERANCE
    )
