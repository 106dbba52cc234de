"""The first page: an engineer's questions, answered in sentences."""

import pandas as pd

from rockdash.analysis import glossary, statements
from rockdash.analysis.face import of_face
from rockdash.analysis.ground import Ground
from rockdash.analysis.statements import percent
from rockdash.evaluation import scores
from rockdash.language import listed, tr, trn
from rockdash.plots import tables
from rockdash.plots.tables import Columns, Table
from rockdash.project import Run
from rockdash.project.answers import by_recording
from rockdash.report.blocks import Block
from rockdash.report.scope import KINDS, lengths_by_class
from rockdash.samples import Samples


def _listed(parts: list[str]) -> str:
    return listed(filter(None, [listed(parts[:-1]), *parts[-1:]]), "and")


def ground_met(ground: Ground, brief: bool) -> Block:
    lengths, unit = lengths_by_class(ground), "m" if ground.by_chainage else tr("cycles")
    text = tr("No length of this stretch has been mapped.")
    if "mapped" in lengths:
        mapped = lengths["mapped"][:-1].sort_values(ascending=False)
        shares = [
            tr(
                "{share} class {name}",
                share=percent(length / mapped.sum(), exact=len(mapped[mapped > 0]) == 1),
                name=name,
            )
            for name, length in mapped.items()
            if length
        ]
        text = tr(
            "Of the {mapped:,.0f} {unit} mapped, there is {shares}.",
            mapped=mapped.sum(),
            unit=unit,
            shares=_listed(shares),
        )
    if "predicted" in lengths:
        text += " " + tr("Predictions cover only the ground for which there are machine data.")
    if unplaced := ground.cycles["place"].isna().sum():
        text += " " + trn(
            "These lengths leave out {count:,} cycle without a chainage.",
            "These lengths leave out {count:,} cycles without a chainage.",
            unplaced,
        )
    columns: Columns = {
        "class": tr("Class"),
        **{name: (f"{KINDS[name]} ({unit})", "%,.0f") for name in lengths if name != "design"},
    }
    text += " " + (of_face(ground, of_stretch=True) if len(ground.cycles) else tr("There are no machine data for it."))
    return Block(
        tr("What ground was met?"),
        text,
        table=Table(lengths.rename({"": tr("No class")}).reset_index(names="class"), columns)
        if len(lengths) and not brief
        else None,
    )


def recordings_made(samples: Samples, answers: pd.DataFrame | None) -> Block:
    classes = samples.origin.drop_duplicates("source")["class"]
    counts = [
        tr("{count} in {name} rock", count=count, name=name)
        for name in samples.scheme.names
        if (count := (classes == name).sum())
    ]
    counts += [tr("{count} without a class", count=classes.isna().sum())] * bool(classes.isna().any())
    sentences = [
        trn(
            "{count:,} recording ({counts}) gave {windows}.",
            "{count:,} recordings ({counts}) gave {windows}.",
            len(classes),
            counts=_listed(counts),
            windows=trn("{count:,} window", "{count:,} windows", len(samples)),
        )
    ]
    sentences += [note.text for note in (*samples.problems, *samples.notes)]
    if answers is None:
        return Block(tr("What was tested?"), " ".join(sentences))
    summary = by_recording(answers)
    sentences += [
        tr(
            "{recording} is predicted as {predicted}, in {share:.0%} of its windows.",
            recording=row.recording,
            predicted=row.predicted,
            share=row.share,
        )
        for row in summary[summary["class"].isna()].dropna(subset="predicted").head(5).itertuples()
    ]
    return Block(tr("What was tested?"), " ".join(sentences), table=tables.recordings(summary))


def trust(run: Run | None, unseen: list[str], on_data: str) -> Block:
    heading = tr("How far can the model be trusted?")
    if run is None:
        return Block(
            heading,
            (tr("No trained model fits this data, so this report holds no predictions.") + " " + on_data).strip(),
        )
    own = run.scores.loc[scores.MODEL]
    metres = "" if pd.isna(own["unsafe_metres"]) else tr(" (about {metres:,.0f} m)", metres=own["unsafe_metres"])
    sentences = [
        tr(
            "The model in use is {run}, tested on {count:,} samples from the whole project that it had not "
            "learned from.",
            run=run.label,
            count=len(run.held_out),
        ),
        statements.of_worsening(run),
        statements.of_scores(run).text,
        tr(
            "Its true accuracy probably lies between {accuracy_low:.0%} and {accuracy_high:.0%}.",
            accuracy_low=own["accuracy_low"],
            accuracy_high=own["accuracy_high"],
        ),
        tr(
            "It called the rock better than mapped in {unsafe_share:.1%} of them{metres}.",
            unsafe_share=own["unsafe_share"],
            metres=metres,
        ),
    ]
    worst = scores.class_table(run.confusion, run.scheme).query("samples > 0").iloc[-1 if run.scheme.best_first else 0]
    sentences.append(
        trn(
            "It found {recall:.0%} of the {count:,} sample of class {name}.",
            "It found {recall:.0%} of the {count:,} samples of class {name}.",
            worst["samples"],
            recall=worst["recall"],
            name=worst["class"],
        )
    )
    sentences.append(on_data)
    if unseen:
        sentences.append(glossary.never_seen(unseen))
    return Block(heading, " ".join(filter(None, sentences)))
