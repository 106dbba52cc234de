"""What is known of the ground along a tunnel: mapped, designed, predicted and warned of."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rockdash.classes import Scheme
from rockdash.language import current, tr
from rockdash.project import Project, Run
from rockdash.project.classify import never_seen
from rockdash.settings import Recipe
from rockdash.storage.manifest import Acknowledgement
from rockdash.tunnel.faults import suspicions
from rockdash.tunnel.geology import face_log
from rockdash.tunnel.geology.deviation import against_design
from rockdash.tunnel.geology.events import type_title
from rockdash.tunnel.sections import footprints, sections, warning_sections
from rockdash.tunnel.stationing import Stationing
from rockdash.tunnel.weak_ground import SOFT, SUDDEN

INDICES = ("fpi", "tpi", "specific_energy", "torque_ratio")
_latest: dict[Hashable, dict[str, "Ground"]] = {}


@dataclass(frozen=True)
class Ground:
    """`cycles` has each cycle's `place` (its number, without chainage) and its row of the answers."""

    cycles: pd.DataFrame
    mapped: pd.DataFrame
    design: pd.DataFrame
    predicted: pd.DataFrame
    scheme: Scheme
    run: Run | None
    cutters: int | None
    unseen_classes: list[str]
    backwards: bool
    by_chainage: bool
    extent: tuple[float, float]  # rising; all that is bored or mapped, or a report's stretch
    stationing: Stationing
    acknowledged: list[Acknowledgement]
    events: pd.DataFrame
    band: tuple[float, ...]  # of the torque ratio
    synthetic: bool

    @property
    def lag(self) -> float:
        """How far (m) behind a mapped cycle its `last_mapped` class is taken."""
        return (self.run.recipe if self.run else Recipe()).lag

    @cached_property
    def warnings(self) -> pd.DataFrame:
        """Amber and red sections in driving order, with `from`, `to`, `cycles`, `level`, `reason` and `note`.

        `cycle` and `time` are those of the first. Of the mapped classes, `class` has the most metres.
        """
        alerted = self.cycles["alert"].isin(["amber", "red"])
        found, warned = warning_sections(self.cycles["place"], alerted), self.cycles[alerted].dropna(subset="place")
        starts, ends = found["from"].to_numpy(), found["to"].to_numpy()
        cycles = warned.assign(red=warned["alert"] == "red", stalled=warned["resistance"] == 0)
        cycles = cycles.assign(resistance=cycles["resistance"].mask(cycles["stalled"]))
        firsts = {"cycle": "first", "time": "first", "place": "first"}
        summary = cycles.groupby(face_log.interval_at(starts, ends, warned["place"].to_numpy())).agg(
            firsts | {"red": "any", "stalled": "sum", "resistance": "min", "drop": "min"}
        )
        found = found.join(summary).assign(level=np.where(summary["red"], "red", "amber"), note="")
        found["reason"] = [_reason(*signs) for signs in found[["stalled", "resistance", "drop"]].to_numpy()]
        for seen in self.acknowledged:  # that of an amber section lapses when it turns red
            own = (starts <= seen.place) & (seen.place <= ends) & ((found["level"] == "amber") | (seen.level == "red"))
            found.loc[own, "note"] = f"{seen.seen[:10]} {seen.note}".strip()
        names = self.scheme.worsening[::-1]  # so that a tie goes to the worse class
        metres = pd.DataFrame(
            {name: face_log.overlap(found, self.mapped[self.mapped["class"] == name]) for name in names}
        )
        metres = metres[metres.any(axis=1)]
        classes = {"class": metres.idxmax(axis=1), "worst": (metres > 0).idxmax(axis=1)}
        found = found.assign(**classes).astype(dict.fromkeys([*classes, "level", "reason", "note"], "str"))
        return found.sort_values("cycle", ignore_index=True)

    @cached_property
    def against_design(self) -> pd.DataFrame:
        mapped = self.mapped if self.by_chainage else self.mapped[:0]
        return against_design(self.design, mapped, self.cycles, self.scheme)

    @cached_property
    def logged(self) -> dict[str, str]:
        """The face log's ratings and further columns, with their titles."""
        found = {}
        for name, title in face_log.logged_columns(self.mapped).items():
            known = self.mapped[[name, "class"]].dropna().drop_duplicates()
            if not (known[name].astype("str").map(self.scheme.name_of) == known["class"]).all():  # not the class again
                found[name] = tr(title) if self.synthetic else title
        return found

    @property
    def face(self) -> float:
        """The place where the furthest cycle ends."""
        sign = -1 if self.backwards else 1
        return sign * float((sign * self.cycles["place"] + self.cycles["bored"].fillna(0) / 2).max())


def _reason(stalled: int, resistance: float, drop: float) -> str:
    if stalled:
        return tr("Stalled without high thrust")
    if resistance < SOFT:
        return tr("Torque per penetration down to {resistance:.0%} of usual", resistance=resistance)
    return (
        tr("Torque per penetration fell by {drop:.0%}", drop=1 - drop)
        if drop < SUDDEN
        else tr("Worse rock predicted than last mapped")
    )


def ground_of(project: Project) -> Ground:
    """It is worked out once for each saved state of the project, and each language."""
    state = project.state
    if (ground := _latest.get(state, {}).get(current())) is None:
        ground = _ground_of(project)
        if project.state == state:
            known = _latest.get(state, {})
            _latest.clear()
            _latest[state] = known | {current(): ground}
    return ground


def _in_words(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return table.assign(**{name: table[name].map(tr, na_action="ignore").astype("str") for name in columns})


def _ground_of(project: Project) -> Ground:
    manifest, samples, run = project.manifest, project.extract(), project.run_that_fits()
    cycles = samples.origin.join(samples.features[[*samples.channels, "fpi", "tpi"]])
    by_chainage = bool(cycles["chainage"].notna().any())
    cycles["place"] = cycles["place"] if by_chainage else cycles["cycle"].astype(float)
    if run:
        answers = project.classify()
        cycles = cycles.join(answers[answers.columns.difference(cycles.columns, sort=False)])
        cycles["alert"], chances = answers["alert"], answers.filter(regex="^p_")
        cycles["confidence"] = chances.to_numpy()[
            answers.index, chances.columns.get_indexer("p_" + answers["predicted"])
        ]
    else:
        cycles = cycles.assign(predicted=pd.Series(dtype="str"), chance_worse=np.nan, unfamiliar=False)
        cycles["last_mapped"] = samples.last_mapped(samples.metres - Recipe().lag * cycles["class"].notna().to_numpy())
    cycles["suspicious"] = suspicions(cycles)
    cycles["disagrees"] = (
        cycles["class"].notna() & cycles["predicted"].notna() & (cycles["class"] != cycles["predicted"])
    )
    mapped, design = (
        face_log.resolve(table, samples.scheme).dropna(subset="class")
        for table in (
            project.face_log_revision(),
            project.design(),
        )
    )
    # Classes that came with the cycles count wherever the face log does not reach.
    own = sections(cycles["place"], cycles["class"].where(~cycles["from_face_log"]))
    mapped = face_log.overlay(own, mapped) if by_chainage else own
    events = project.placed_events()
    events = events.assign(type=events["type"].map(type_title).astype("str"))
    if manifest.synthetic:  # the demo's geology is in rockdash's own words
        mapped, events = (
            _in_words(mapped, list(mapped.filter(like=face_log.LOGGED))),
            _in_words(events, ["note"]),
        )
    ends = pd.concat([footprints(cycles["place"]), mapped[["from", "to"]]])
    unseen, extent = never_seen(run, samples) if run else [], (ends["from"].min(), ends["to"].max())
    cutters, backwards = manifest.settings.cutters, samples.direction < 0
    predicted = sections(cycles["place"], cycles["predicted"])
    known = cycles, mapped, design, predicted, samples.scheme, run
    return Ground(
        *known,
        cutters,
        unseen,
        backwards,
        by_chainage,
        extent,
        project.stationing(),
        manifest.acknowledged,
        events,
        manifest.settings.torque_ratio_band,
        manifest.synthetic,
    )
