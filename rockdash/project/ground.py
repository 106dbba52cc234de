"""What is known of the ground along a tunnel: mapped, designed, predicted and warned of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rockdash.channels import FIVE_CHANNELS
from rockdash.classes import Scheme
from rockdash.project import labels
from rockdash.project.api import Project
from rockdash.project.classify import chance_worse, misfit, never_seen
from rockdash.project.runs import IDENTITY, Run
from rockdash.tunnel import face_log
from rockdash.tunnel.sections import sections, warning_sections

INDICES = ("fpi", "tpi", "specific_energy", "torque_ratio")


@dataclass(frozen=True)
class Ground:
    """`cycles` has each cycle's `place` (chainage, or its number if there is none) and its prediction.

    Where the run in use held a cycle out, that prediction is the one given. `seen` marks the others that the
    model was trained on.
    """

    cycles: pd.DataFrame
    mapped: pd.DataFrame
    design: pd.DataFrame
    scheme: Scheme
    run: Run | None
    cutters: int | None
    unseen_classes: list[str]
    backwards: bool
    extent: tuple[float, float] | None = None  # of a report's stretch, rising

    @property
    def by_chainage(self) -> bool:
        return bool(self.cycles["chainage"].notna().any())

    @cached_property
    def warnings(self) -> pd.DataFrame:
        """Weak sections in driving order: `from`, `to`, `cycles`, and the first `cycle` with its `class`."""
        found = warning_sections(self.cycles["place"], self.cycles["weak_ground"])
        warned = self.cycles[self.cycles["weak_ground"]].dropna(subset="place")
        section = face_log.interval_at(found["from"].to_numpy(), found["to"].to_numpy(), warned["place"].to_numpy())
        first = warned.groupby(section)[["cycle", "class"]].first()
        return found.join(first).sort_values("cycle", ignore_index=True)


def ground_of(project: Project) -> Ground:
    manifest, samples = project.manifest, project.extract()
    cycles = samples.origin.join(samples.features[[*FIVE_CHANNELS, "fpi", "tpi"]])
    cycles["place"] = cycles["chainage"] if cycles["chainage"].notna().any() else cycles["cycle"].astype(float)
    run = project.run() if manifest.runs and not misfit(project.run(), samples) else None
    answers = pd.DataFrame({"predicted": pd.Series(dtype="str"), "confidence": np.nan}, index=cycles.index)
    cycles = cycles.join(_predictions(project, run, cycles) if run else answers.assign(seen=False, unfamiliar=False))
    cycles["disagrees"] = (
        cycles["class"].notna() & cycles["predicted"].notna() & (cycles["class"] != cycles["predicted"])
    )
    mapped, design = (
        face_log.resolve(table, samples.scheme).dropna(subset="class")
        for table in (project.face_log(), labels.design_classes(project.store, manifest))
    )
    # Classes that came with the cycles count wherever the face log does not reach.
    own = face_log.parts_of(
        sections(cycles["place"], cycles["class"].where(~cycles["from_face_log"])), mapped, inside=False
    )
    mapped = (
        face_log.overlay(own, mapped)
        if cycles["chainage"].notna().any()
        else sections(cycles["place"], cycles["class"])
    )
    unseen = never_seen(run, samples) if run else []
    known = cycles["place"].dropna()
    backwards = bool(len(known) and known.iloc[-1] < known.iloc[0])
    return Ground(cycles, mapped, design, samples.scheme, run, manifest.settings.cutters, unseen, backwards)


def _predictions(project: Project, run: Run, cycles: pd.DataFrame) -> pd.DataFrame:
    table = project.classify()
    shares = list(table.filter(regex="^p_"))
    answers = table[["predicted", *shares, "unfamiliar", "last_mapped"]].assign(seen=table["trained_on"])
    if run.recipe.validation != "paper":
        held = (
            run.held_out.reindex(columns=["predicted", *shares], fill_value=0.0)
            .join(run.samples.origin[IDENTITY])
            .drop_duplicates(IDENTITY)
        )
        held = cycles[IDENTITY].merge(held, how="left").dropna(subset="predicted")
        answers.loc[held.index, ["predicted", *shares]] = held[["predicted", *shares]]
        answers.loc[held.index, "seen"] = False
    chosen = pd.Index(shares).get_indexer("p_" + answers["predicted"])
    answers["confidence"] = answers[shares].to_numpy()[np.arange(len(answers)), chosen]
    return answers.assign(chance_worse=chance_worse(answers, project.extract().scheme))


def cycle_sentence(cycle: pd.Series, subject: str) -> str:
    """What can be said of one row of `Ground.cycles`."""
    where = f"{subject}, at chainage {cycle['chainage']:,.1f} m," if pd.notna(cycle["chainage"]) else subject
    if pd.notna(cycle["predicted"]):
        text = f"{where} is predicted as class {cycle['predicted']} ({_chance(cycle['confidence'])})"
        if pd.notna(cycle["chance_worse"]):
            last, chance = cycle["last_mapped"], _chance(cycle["chance_worse"])
            text += f"; the chance that it is worse than the last mapped {last} is {chance}"
    elif cycle["stable_seconds"] == 0:
        text = f"{where} never reached a stable stage, so it has no predicted class"
    else:
        text = f"{where} has no predicted class"
    remarks = {
        f"it was mapped as {cycle['class']}": pd.notna(cycle["class"]),
        "it has a weak-ground warning": cycle["weak_ground"],
        "it lies outside the model's training experience": cycle["unfamiliar"],
    }
    return "; ".join([text, *(remark for remark, holds in remarks.items() if holds)]) + "."


def _chance(share: float) -> str:
    """No model is ever certain, so rounding must not make it look so."""
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"
