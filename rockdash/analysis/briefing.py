"""What the shift should know this morning: a level for the last stretch, why, and where things stand."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from rockdash.analysis.face import of_face, of_mapping
from rockdash.analysis.ground import Ground, ground_of
from rockdash.errors import RockdashError
from rockdash.evaluation.changes import names_worse
from rockdash.language import N_, Labels, listed, term, tr, trn
from rockdash.project import Project
from rockdash.settings import ACTIONS
from rockdash.tunnel.geology import face_log
from rockdash.tunnel.weak_ground import LINGERING, SOFT, STRETCH, SUDDEN, WEAK

_STALE = 48  # hours
AHEAD = 100.0  # m
HEADLINES = Labels(
    {
        "green": N_("Green: no sign of weaker ground"),
        "amber": N_("Amber: the ground may be changing"),
        "red": N_("Red: the machine is in much weaker ground than usual"),
        "unknown": N_("Unknown: the ground at the face could not be checked"),
    }
)


@dataclass(frozen=True)
class Briefing:
    """`chainage` is the last cycle's, and lengths are in metres. What the data cannot give is None."""

    level: str
    reasons: list[str]
    action: str = ""
    at_face: str = ""
    chainage: float | None = None
    face: str | None = None
    last_mapped: str | None = None
    predicted: str | None = None
    chance_worse: float | None = None
    data_until: str | None = None
    age_hours: float | None = None
    metres_in_last_day: float | None = None
    unmapped_metres: float | None = None
    design_ahead: str | None = None

    def plain(self) -> dict[str, Any]:
        return asdict(self)

    def facts(self) -> dict[str, str]:
        """Where things stand, under their titles."""
        hours = self.age_hours or 0
        age = f"{hours:.0f} h" if hours < 48 else tr("{days:,.0f} days", days=hours / 24)
        facts = {
            tr("Face"): self.face and self.face[0].upper() + self.face[1:],
            tr("Data until"): self.data_until
            and self.data_until.replace("T", " ") + tr(" ({age} ago)", age=age) * (hours >= 0),
            tr("Bored in its last 24 h"): _metres(self.metres_in_last_day),
            tr("Unmapped behind the face"): _metres(self.unmapped_metres),
            tr("Last mapped class"): self.last_mapped,
            tr("Design class ahead"): self.design_ahead,
        }
        return {title: text for title, text in facts.items() if text}


def _metres(length: float | None) -> str | None:
    return None if length is None else f"{length:,.1f} m"


def briefing_of(project: Project, ground: Ground | None = None) -> Briefing:
    if project.manifest.is_rig:
        raise RockdashError(tr("A rig project has no face to give a briefing on."))
    unread = _unread(project)
    if not project.manifest.data_files or not len(project.extract()):
        return Briefing(
            "unknown", [tr("The project has no boring cycles yet."), *unread], project.settings.action_unknown
        )
    ground = ground or ground_of(project)
    cycles, last, at_face = ground.cycles, ground.cycles.iloc[-1], of_face(ground)
    level, reasons = last["alert"], _machine_reasons(cycles)
    if ground.run and ground.run.family.as_driven and names_worse(cycles[-1:], ground.scheme)[0]:
        reasons.append(
            tr(
                "The model names class {predicted}, where {last_mapped} was last mapped.",
                predicted=last["predicted"],
                last_mapped=last["last_mapped"],
            )
        )
    if worse := of_mapping(ground):
        level, reasons = "red" if level == "red" else "amber", [*reasons, *worse]
    reasons += _events_ahead(ground)
    if unread:
        level, reasons = "unknown" if level == "green" else level, [*reasons, *unread]
    answered = cycles.dropna(subset="predicted")[-1:] if last["unfinished"] else cycles[-1:]
    known: dict[str, Any] = {
        "chainage": last["chainage"],
        "last_mapped": last["class"] if pd.notna(last["class"]) else last["last_mapped"],
        **{name: next(iter(answered[name]), None) for name in ("predicted", "chance_worse")},
        **_progress(project, ground),
    }
    if ground.by_chainage and (unplaced := cycles["place"][::-1].isna().cummin().sum()):
        reasons.append(
            trn(
                "The latest {count:,} cycle had no chainage, so the face lies further on than shown.",
                "The latest {count:,} cycles had no chainage, so the face lies further on than shown.",
                unplaced,
            )
        )
    if (hours := known.get("age_hours", 0)) > _STALE:
        reasons.append(tr("The data end {days:,.0f} days ago. This says nothing of any boring since.", days=hours / 24))
    plain = {
        name: value.item() if hasattr(value, "item") else value for name, value in known.items() if pd.notna(value)
    }
    return Briefing(level, reasons, getattr(project.settings, ACTIONS[level]), at_face, **plain)


def of_stretch(ground: Ground) -> Briefing:
    """The level as the last of these cycles ended."""
    return Briefing(ground.cycles["alert"].iloc[-1], _machine_reasons(ground.cycles))


def _events_ahead(ground: Ground) -> list[str]:
    if not ground.by_chainage:
        return []
    sign = -1 if ground.backwards else 1
    events = face_log.as_driven(ground.events, sign)
    events = events.assign(start=sign * (events["from"] - ground.face))[sign * (events["to"] - ground.face) >= 0]
    return [
        (
            tr("{start:,.0f} m ahead, from {where}: {event}.", start=start, where=where, event=event)
            if start > 0
            else tr("At the face, from {where}: {event}.", where=where, event=event)
        )
        for place, kind, note, start in events[events["start"] <= AHEAD][["from", "type", "note", "start"]].to_numpy()[
            :4
        ]
        for where, event in [(ground.stationing.label(place), kind + f" ({note[:200]})" * bool(note))]
    ]


def _unread(project: Project) -> list[str]:
    """Newer data that the level does not take in."""
    end = max((entry.end or 0 for entry in project.manifest.data_files), default=0)
    held = [
        file.finding
        for file in project.held_files()
        if not file.entry or (file.entry.kind in ("log", "cycles") and (file.entry.end or end) >= end)
    ]
    return [tr("Not taken in: {text}", text=cause.text) for cause in (*held, *project.unread_files())][:3]


def _machine_reasons(cycles: pd.DataFrame) -> list[str]:
    judged = cycles.dropna(subset="resistance")[-STRETCH:]
    shares, last, reasons = judged["resistance"], cycles.iloc[-1], []
    if last["readvance"]:
        reasons.append(
            tr("The machine is advancing again through ground that it had bored, which says nothing of the rock.")
        )
    if cycles.query("not (unfinished or readvance or seconds < 60)")["resistance"][-1:].isna().all():
        lacking = [name for name in ("torque", "penetration") if pd.isna(last[name]) and last["stable_seconds"] != 0]
        why = tr(
            "The latest cycle has no {lacking}. Check the columns of {file}.",
            lacking=listed(map(term, lacking), "or"),
            file=last["file"],
        )
        few = tr("There are too few cycles yet to know what is usual.")
        return [why if lacking else few if len(shares) == 0 else tr("The torque sensor is frozen, or reads zero.")]
    weak, stretch = (
        shares[(shares < WEAK) & (shares > 0)],
        trn("the last {count:,} cycle", "the last {count:,} cycles", len(shares)),
    )
    half = len(shares) // 2
    trend = shares[half:].median() / max(shares[:half].median(), 1e-9) if half >= 2 else 1
    way = tr(", falling") if trend < 0.85 else tr(", rising") if trend > 1 / 0.85 else ""
    if len(weak) and (last["alert"] != "green" or len(weak) >= LINGERING):
        reasons.append(
            tr(
                "Torque per penetration {weak:.0%} of usual in {count} of {stretch}{way}.",
                weak=weak.median(),
                count=len(weak),
                stretch=stretch,
                way=way,
            )
        )
    elif last["alert"] == "green" or shares.iloc[-1] >= SOFT:
        reasons.append(
            tr(
                "Torque per penetration {shares:.0%} of usual over {stretch}{way}.",
                shares=shares.median(),
                stretch=stretch,
                way=way,
            )
        )
    if last["alert"] != "green" and 0 < shares.iloc[-1] < SOFT:
        reasons.append(
            tr("In the latest cycle, torque per penetration is {shares:.0%} of usual.", shares=shares.iloc[-1])
        )
    if last["alert"] != "green" and (drop := judged["drop"].iloc[-1]) < SUDDEN:
        reasons.append(tr("It is {drop:.0%} lower than in the twenty cycles before.", drop=1 - drop))
    if stalled := (shares == 0).sum():
        reasons.append(
            tr("The machine stalled without high thrust in {stalled} of {stretch}.", stalled=stalled, stretch=stretch)
        )
    if slow := ((judged["stable_seconds"] == 0) & (shares > 0)).sum():
        reasons.append(
            tr(
                "It was very slow under high thrust in {slow} of {stretch}: hard rock, worn cutters or a jam.",
                slow=slow,
                stretch=stretch,
            )
        )
    return reasons


def _progress(project: Project, ground: Ground) -> dict[str, object]:
    cycles, found = ground.cycles, dict[str, object]()
    if ends := [entry.end for entry in project.manifest.data_files if entry.clock and entry.end]:
        until = pd.Timestamp(max(ends), unit="us")
        day = cycles[cycles["time"] > until - pd.Timedelta(days=1)].query("not readvance")
        lengths = day["stroke_length"].fillna(cycles["place"].diff().abs() if ground.by_chainage else np.nan)
        found |= {"data_until": until.isoformat(timespec="minutes"), "metres_in_last_day": lengths.sum(skipna=False)}
        found["age_hours"] = round((pd.Timestamp.now() - until) / pd.Timedelta(hours=1), 1)
    if ground.by_chainage:
        sign = -1 if ground.backwards else 1
        face, mapped = sign * ground.face, (sign * ground.mapped[["from", "to"]]).max(axis=None)
        first = (sign * cycles["place"] - cycles["bored"].fillna(0) / 2).min()
        found["face"] = ground.stationing.label(ground.face - sign * min(0.1, ground.stationing.in_rings))
        found["unmapped_metres"] = round(max(face - np.fmax(mapped, first), 0), 2)
        design = ground.design.assign(start=(sign * ground.design[["from", "to"]]).min(axis=1) - face).sort_values(
            "start"
        )
        design = design[(design["start"] < AHEAD) & (design["start"] + design["to"] - design["from"] > 0)]
        steps = design[design["class"] != design["class"].shift()][["class", "start"]].to_numpy()
        found["design_ahead"] = (
            listed(
                tr("{name} in {metres:,.0f} m", name=name, metres=start) if start > 0 else name for name, start in steps
            )
            or None
        )
    return found
