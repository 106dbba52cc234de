"""The first page: an engineer's questions, answered in sentences."""

import pandas as pd

from rockdash.evaluation import scores
from rockdash.plots import tables
from rockdash.plots.tables import Columns, Table
from rockdash.project.ground import Ground, cycle_sentence
from rockdash.project.runs import Run
from rockdash.report.blocks import Block
from rockdash.report.scope import lengths_by_class
from rockdash.samples import Samples

_WEAK_SECTIONS = 5


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def ground_met(ground: Ground) -> Block:
    lengths, unit = lengths_by_class(ground), "m" if ground.by_chainage else "cycles"
    text = "No length of this stretch has been mapped."
    if "Mapped" in lengths:
        mapped = lengths["Mapped"].drop("No class", errors="ignore").sort_values(ascending=False)
        shares = [f"{length / mapped.sum():.0%} class {name}" for name, length in mapped.items() if length]
        text = f"Of the {mapped.sum():,.0f} {unit} mapped, there is {_listed(shares)}."
    if "Predicted" in lengths:
        text += " Predictions cover only the ground for which there are machine data."
    if unplaced := ground.cycles["place"].isna().sum():
        text += f" {unplaced:,} cycles have no chainage, and are in none of these lengths."
    columns: Columns = {"class": "Class", **{name: (f"{name} ({unit})", "%,.0f") for name in lengths}}
    text += " " + cycle_sentence(ground.cycles.iloc[-1], "The last cycle")
    return Block(
        "What ground was met?", text, table=Table(lengths.reset_index(names="class"), columns) if len(lengths) else None
    )


def weak_sections(ground: Ground) -> Block:
    found, heading = ground.warnings, "Where are the weak sections?"
    if found.empty:
        return Block(heading, "The machine's data raised no weak-ground warning here. Warnings miss some weak ground.")
    length = f", {(found['to'] - found['from']).sum():,.0f} m in all" if ground.by_chainage else ""
    text = (
        f"The machine met unusually little resistance, or barely advanced, in {len(found):,} "
        f"section{'s' * (len(found) > 1)}{length}. Warnings miss some weak ground."
    )
    if len(found) > _WEAK_SECTIONS:
        text += f" These are the {_WEAK_SECTIONS} with the most cycles; the workbook lists all."
    return Block(heading, text, table=tables.warnings(ground, found.nlargest(_WEAK_SECTIONS, "cycles").sort_index()))


def recordings_made(samples: Samples) -> Block:
    by_class = samples.origin.groupby("class")["source"].nunique().reindex(list(samples.scheme.names)).dropna()
    text = f"{samples.origin['source'].nunique()} recordings gave {len(samples):,} windows"
    counts = [f"{count:.0f} in {name} rock" for name, count in by_class.items()]
    return Block(
        "What was tested?", " ".join([f"{text}: {_listed(counts)}." if counts else f"{text}.", *samples.notes])
    )


def trust(run: Run | None, unseen: list[str]) -> Block:
    heading = "How far can the model be trusted?"
    if run is None:
        return Block(heading, "No trained model fits this data, so this report holds no predictions.")
    own = run.scores.loc[scores.MODEL]
    metres = "" if pd.isna(own["unsafe_metres"]) else f" (about {own['unsafe_metres']:,.0f} m)"
    sentences = [
        f"The model in use is {run.label}, tested on {len(run.held_out):,} samples from the whole project that it had "
        "not learned from.",
        scores.verdict(run.scores)[1],
        f"Its true accuracy probably lies between {own['accuracy_low']:.0%} and {own['accuracy_high']:.0%}.",
        f"It called the rock better than mapped in {own['unsafe_share']:.1%} of them{metres}.",
    ]
    worst = scores.class_table(run.confusion, run.scheme).query("samples > 0").iloc[-1 if run.scheme.best_first else 0]
    sentences.append(f"It found {worst['recall']:.0%} of the {worst['samples']:,} samples of class {worst['class']}.")
    if unseen:
        sentences.append(f"It has never been trained on class {' or '.join(unseen)}.")
    return Block(heading, " ".join(sentences))
