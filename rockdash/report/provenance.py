"""What made a report, so that it can be checked years later."""

from datetime import datetime
from importlib.metadata import version

import pandas as pd

from rockdash.channels import CHANNELS, describe
from rockdash.language import current, listed, tr
from rockdash.plots.tables import Table
from rockdash.project import Project
from rockdash.ratings import RATINGS
from rockdash.report.scope import Scope
from rockdash.settings import ACTIONS, Options, written

_UNITS = {
    "threshold": "mm/min",
    "hold": "s",
    "cutter_diameter": "mm",
    "idle_torque": CHANNELS["torque"].unit,
}
_UNITS |= dict.fromkeys(
    ("diameter", "ring_length", "first_ring_chainage", "warmup", "step", "lag"), "m"
) | dict.fromkeys(("slaf_bands", "slaf_dense_step", "slaf_sparse_step"), "Hz")
_RIG_ONLY = {"window_seconds", "slaf_bands", "slaf_dense_step", "slaf_sparse_step", "slaf_top_hz"}
_WORDED = {"rule", "direction", "date_order", "chainage_style", "validation"}  # their values are words
_BOTH = {"classes", "cutters"}


def _pairs(options: Options, names: set[str]) -> str:
    values = {name: written(value) for name, value in options if name in names}
    return "; ".join(
        f"{tr(name)} {tr(text) if name in _WORDED else text} {_UNITS.get(name, '')}".strip()
        for name, text in values.items()
        if text
    )


def facts(project: Project, scope: Scope) -> Table:
    manifest = project.manifest
    everything = set(type(manifest.settings).model_fields) - set(ACTIONS.values()) - {"language"}
    relevant = _RIG_ONLY | _BOTH if manifest.is_rig else everything - _RIG_ONLY
    relevant |= _RIG_ONLY - {"window_seconds"} if manifest.of_kind("recording") else set()
    relevant -= set() if manifest.of_kind("recording") else {"recording_offset"}
    relevant -= {
        name
        for name in everything
        if name.endswith("_bands") and name[:-6] in RATINGS and name[:-6] not in project.face_log_revision()
    }
    relevant -= set() if manifest.settings.ring_length else {"first_ring", "first_ring_chainage"}
    rows = {
        tr("Project"): project.path.name,
        **({} if manifest.is_rig else {tr("Range"): str(scope)}),
        tr("Data"): tr("Synthetic") if manifest.synthetic else tr("As imported"),
        tr("Written"): tr(
            "{time:%Y-%m-%d %H:%M %z}, by rockdash {version}",
            time=datetime.now().astimezone(),
            version=version("rockdash"),
        ),
        tr("Settings"): _pairs(manifest.settings, relevant),
    }
    if not manifest.is_rig:
        excluded = project.extract().origin["excluded"].count()
        rows |= {tr("Face log revision"): str(len(manifest.face_log)), tr("Excluded cycles"): str(excluded)}
    if manifest.runs:
        run = project.run()
        record, features = run.record, run.recipe.features
        optimistic = tr(" (optimistic)") * (run.recipe.validation == "paper")
        rows |= {
            tr("Model in use"): tr("{run}, trained {time}", run=run.title, time=record.trained),
            tr("Its validation"): _pairs(
                run.recipe, {"validation", "warmup", "step"} | (set() if manifest.is_rig else {"lag"})
            )
            + optimistic,
            tr("Its features"): listed(name if current() == "en" else describe(name).label for name in features[:12])
            + (tr(" and {count} more", count=len(features) - 12) if len(features) > 12 else ""),
            tr("Its seed"): str(run.recipe.seed),
            tr("Its settings"): _pairs(record.settings, relevant),
            **({} if manifest.is_rig else {tr("Its face log revision"): str(len(run.state.face_log))}),
            tr("Its versions"): ", ".join(f"{name} {number}" for name, number in record.versions.items()),
        }
    return Table(
        pd.DataFrame({"what": list(rows), "value": list(rows.values())}), {"what": tr("What"), "value": tr("Value")}
    )


def inputs(project: Project) -> Table:
    """Every file in the project or behind the model in use, with its SHA-256."""
    manifest = project.manifest
    used = project.run().state.imports if manifest.runs else []
    trained = {entry.sha256: entry.name for entry in used if entry.kind not in ("design", "events")}
    names = trained | dict(zip((entry.sha256 for entry in manifest.imports), manifest.names.values(), strict=True))
    table = pd.DataFrame({"name": list(names.values()), "sha256": list(names)})
    table["trained"] = [tr("yes") if sha256 in trained else tr("no") for sha256 in names]
    return Table(table, {"name": tr("File"), "sha256": "SHA-256", "trained": tr("In the model")})
