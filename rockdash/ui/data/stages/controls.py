"""The Stages page's sliders and live totals."""

from typing import Any

import streamlit as st

from rockdash.analysis.review import Review
from rockdash.language import N_, Labels, tr
from rockdash.project import Project
from rockdash.settings import Settings, StageRule
from rockdash.ui.parts import notices, widgets

_RULES = Labels({"fixed": N_("Fixed"), "plateau": N_("Share of plateau")})


def _load(rule: StageRule) -> None:
    """Move the sliders. Widgets forget while they are off screen, so the rule is kept beside them."""
    st.session_state["trial_rule"] = rule
    st.session_state.update(_positions(rule))


def _positions(rule: StageRule) -> dict[str, object]:
    return rule.model_dump() | {"plateau_share": 100 * rule.plateau_share}


def _moved(name: str) -> None:
    state = st.session_state
    value = round(state[name] / 100, 6) if name == "plateau_share" else state[name]
    state["trial_rule"] = state["trial_rule"].changed(**{name: value})


def _bound(name: str) -> dict[str, Any]:
    if name not in st.session_state.get("stage_widgets", ()) or name not in st.session_state:
        st.session_state[name] = _positions(st.session_state["trial_rule"])[name]
    return {"key": name, "on_change": _moved, "args": (name,)}


def sliders(project: Project) -> StageRule:
    """The rule on trial. It reaches the project only when it is saved."""
    saved, state = project.settings, st.session_state
    # Untouched sliders follow the project; moved ones keep the settings that they started from.
    if "stage_start" not in state or state["trial_rule"] in (state["stage_start"].stage_rule, saved.stage_rule):
        if state.get("trial_rule") != saved.stage_rule:
            _load(saved.stage_rule)
        state["stage_start"] = saved
    rule: StageRule = state["trial_rule"]
    widgets.choice(
        tr("Threshold rule"),
        _RULES,
        default=None,
        width="stretch",
        help=tr(
            "The paper's fixed 10 mm/min keeps most of the ramp when the plateau is near 60 mm/min. A share "
            "of each cycle's own plateau (the upper quartile of its rate) cuts the ramp, and keeps slow "
            "cycles."
        ),
        **_bound("rule"),
    )
    if rule.rule == "fixed":
        top = max(80.0, saved.threshold, rule.threshold)
        st.slider(tr("Threshold (mm/min)"), 0.0, top, step=0.5, format="%g", **_bound("threshold"))
    else:
        low = min(5.0, 100 * rule.plateau_share)
        st.slider(tr("Threshold (% of plateau)"), low, 100.0, step=1.0, format="%g", **_bound("plateau_share"))
    st.slider(
        tr("Hold (s)"),
        0.0,
        max(120.0, saved.hold, rule.hold),
        step=1.0,
        format="%g",
        help=tr(
            "The rate must stay above the threshold this long to start a stable stage, and at or below it "
            "this long to end one. Shorter dips stay in."
        ),
        **_bound("hold"),
    )
    state["stage_widgets"] = ("rule", "hold", "threshold" if rule.rule == "fixed" else "plateau_share")
    same, paper = rule == saved.stage_rule, StageRule()
    with st.container(horizontal=True, gap="xsmall"):
        st.button(tr("Save"), type="primary", disabled=same, on_click=notices.action(lambda: _save(project)))
        st.button(
            tr("Undo"), disabled=same, on_click=_load, args=(saved.stage_rule,), help=tr("Back to the saved settings.")
        )
        st.button(
            tr("Reset"), disabled=rule == paper, on_click=_load, args=(paper,), help=tr("Back to 10 mm/min and 10 s.")
        )
    return rule


def _save(project: Project) -> str:
    seen: Settings = st.session_state["stage_start"]
    st.session_state["stage_start"] = project.settings  # so that a second click does replace it
    project.set(seen, **st.session_state["trial_rule"].model_dump())
    return tr("Saved. New runs use these settings.")


def totals(review: Review, unsaved: bool) -> None:
    now, before = review.totals().sum(), review.totals(saved=True).sum()
    st.caption(tr("Kept in the whole drive, against the saved settings") if unsaved else tr("Kept in the whole drive"))
    hours = 3600 if now["seconds"] > 7200 else 60
    figures = [
        (tr("Cycles kept"), "stable_cycles", "cycles", 1, "", 0),
        (tr("Time kept"), "stable_seconds", "seconds", hours, " h" if hours == 3600 else " min", 1),
        (tr("Metres kept"), "stable_metres", "bored", 1, " m", 1),
    ]
    with st.container(key="totals", gap="xsmall"):
        for label, part, whole, scale, unit, digits in figures:
            change = round((now[part] - before[part]) / scale, digits)
            st.metric(
                label,
                tr(
                    "{part} of {whole}",
                    part=f"{now[part] / scale:,.{digits}f}",
                    whole=f"{now[whole] / scale:,.{digits}f}{unit}",
                ),
                f"{change:+,.{digits}f}{unit}" if change else None,
                delta_color="off",
            )
