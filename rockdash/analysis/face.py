"""What is said of a cycle and of the face, in the same words on a page and in a report."""

import pandas as pd

from rockdash.analysis.ground import Ground
from rockdash.analysis.statements import percent
from rockdash.language import tr

_AHEAD = 50  # m beyond the latest cycle within which worse mapping is named


def of_cycle(ground: Ground, cycle: pd.Series, subject: str) -> str:
    """What can be said of one row of `Ground.cycles`. Mapped ground is stated as mapped, whatever the model says."""
    where = (
        tr("{subject}, at {place},", subject=subject, place=ground.stationing.label(cycle["place"]))
        if pd.notna(cycle["chainage"])
        else subject
    )
    text = _as_mapped(ground, cycle) if pd.notna(cycle["class"]) else _as_predicted(ground, cycle)
    remarks = {
        tr("it has a weak-ground warning"): cycle["weak_ground"],
        tr("it lies outside the model's training experience"): cycle["unfamiliar"],
    }
    holding = [remark for remark, holds in remarks.items() if holds]
    return tr("{subject} {clauses}.", subject=where, clauses=tr("; ").join([text, *holding]))


def of_face(ground: Ground, of_stretch: bool = False) -> str:
    """The last complete cycle, the one that the log ends in, and any worse ground that is mapped just ahead."""
    cycles, last = ground.cycles, ground.cycles.iloc[-1]
    if not last["cut_off"]:
        parts = [of_cycle(ground, last, tr("The last cycle") if of_stretch else tr("The latest cycle"))]
    else:
        minutes = max(round(last["seconds"] / 60), 1)
        parts = [tr("The machine is still boring where the log ends, {minutes} min into a cycle.", minutes=minutes)]
        if not last["unfinished"]:
            parts.append(of_cycle(ground, last, tr("So far that cycle")))
        if len(complete := cycles.iloc[:-1].query("not unfinished")):
            parts.append(of_cycle(ground, complete.iloc[-1], tr("The last complete cycle")))
    return " ".join([*parts, *_mapped_ahead(ground, last)])


def of_mapping(ground: Ground) -> list[str]:
    """Where the face log itself shows the ground turning worse, at the latest cycle or just ahead of it."""
    last = ground.cycles.iloc[-1]
    here = pd.notna(last["class"]) and _is_worse(ground, last["class"], last["last_mapped"])
    said = [
        tr(
            "Class {name} is mapped at the face, after {last_mapped} behind it.",
            name=last["class"],
            last_mapped=last["last_mapped"],
        )
    ] * here
    if ground.by_chainage and not here:
        sign = -1 if ground.backwards else 1
        mapped, near = ground.mapped.iloc[::sign], "to" if ground.backwards else "from"
        steps = zip(mapped[near][1:], mapped["class"][1:], mapped["class"], strict=False)
        said += [
            tr(
                "Class {name} is mapped from {place}, after {before}.",
                name=name,
                place=ground.stationing.label(start + sign * 0.001),
                before=before,
            )
            for start, name, before in steps
            if 0 < sign * (last["place"] - start) < ground.lag and _is_worse(ground, name, before)
        ][-1:]
    return said + _mapped_ahead(ground, last)


def _is_worse(ground: Ground, name: str, other: object) -> bool:
    order = ground.scheme.worsening
    return isinstance(other, str) and order.index(name) > order.index(other)


def _answer(cycle: pd.Series) -> str:
    chances, text = cycle.filter(regex="^p_").astype(float), f"{cycle['predicted']} ({percent(cycle['confidence'])})"
    if chances.max() > cycle["confidence"]:
        text += tr(
            ", though the likeliest is {name} ({chance})", name=chances.idxmax()[2:], chance=percent(chances.max())
        )
    return text


def _as_mapped(ground: Ground, cycle: pd.Series) -> str:
    mapped, behind = cycle["class"], cycle["last_mapped"]
    text = tr("is mapped as class {name}", name=mapped)
    if _is_worse(ground, mapped, behind):
        text += tr(", worse than the class {behind} mapped {lag:g} m behind it", behind=behind, lag=ground.lag)
    if pd.notna(cycle["predicted"]):
        answer = _answer(cycle)
        text += (
            tr("; the model, which was trained on it, gives {answer}", answer=answer)
            if cycle["trained_on"]
            else tr("; the model, without that mapping, gives {answer}", answer=answer)
        )
    return text


def _as_predicted(ground: Ground, cycle: pd.Series) -> str:
    last, chance = cycle["last_mapped"], cycle["chance_worse"]
    if pd.isna(cycle["predicted"]):
        reasons = {
            tr("is cut off in its ramp-up, so it has no predicted class"): cycle["unfinished"],
            tr("never reached a stable stage, so it has no predicted class"): cycle["stable_seconds"] == 0,
        }
        return next((reason for reason, holds in reasons.items() if holds), tr("has no predicted class"))
    text = tr("is predicted as class {answer}", answer=_answer(cycle))
    if last == ground.scheme.worsening[-1]:
        text += tr("; the last mapped class is {last}, the worst", last=last)
    elif pd.notna(chance):
        text += tr(
            "; the chance that it is worse than the last mapped {last} is {chance}", last=last, chance=percent(chance)
        )
    elif pd.notna(last):
        text += tr(
            "; the model knows no class worse than the last mapped {last}, so it cannot tell if this is one", last=last
        )
    return text


def _mapped_ahead(ground: Ground, cycle: pd.Series) -> list[str]:
    sign, mapped = -1 if ground.backwards else 1, ground.mapped
    starts, here = mapped["to" if ground.backwards else "from"], cycle[["class", "last_mapped"]].dropna()
    ahead = mapped.assign(start=starts)[(sign * (starts - cycle["place"])).between(0, _AHEAD)].iloc[::sign]
    return [
        tr(
            "Just ahead, class {name} is mapped from {place}.",
            name=name,
            place=ground.stationing.label(start + sign * 0.001),
        )
        for name, start in zip(ahead["class"], ahead["start"], strict=True)
        if _is_worse(ground, name, next(iter(here), None))
    ][:1]
