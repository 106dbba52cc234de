"""The Stages page's views of many cycles at once."""

from typing import Any

import streamlit as st

from rockdash.analysis import thresholds
from rockdash.analysis.review import UNMAPPED, Review
from rockdash.channels import describe
from rockdash.language import N_, Labels, tr, trn
from rockdash.plots import cuts
from rockdash.plots.tables import PERCENT, Columns
from rockdash.ui.data.stages.window import go_to_cycle
from rockdash.ui.parts import widgets
from rockdash.ui.parts.chart import chart

VIEWS = Labels(
    {
        "traces": N_("Traces"),
        "sheet": N_("Contact sheet"),
        "overlay": N_("Overlay"),
        "effects": N_("Effect on the results"),
    }
)
_SCREEN = cuts.COLUMNS * cuts.ROWS


def contact_sheet(review: Review) -> None:
    cycles, state = review.doubtful, st.session_state
    facets = {  # each cycle's value, which no language changes, and its title
        N_("Class"): (cycles["class"].fillna(UNMAPPED), cycles["class"].fillna(tr(UNMAPPED))),
        N_("Day"): (cycles["time"].dt.floor("D"),) * 2,
        N_("Flag"): (review.flags.mask(review.flags == ""), cycles["why"]),
    }
    blanks = {"Class": tr("Any class"), "Day": tr("Any day"), "Flag": tr("Any flag")}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for name, (values, said) in facets.items():
            distinct = values.dropna().drop_duplicates().sort_values()
            titles = {value: str(said[row]).removesuffix(" 00:00:00") for row, value in distinct.items()}
            chosen = widgets.select(
                tr(name), titles, f"sheet {name}", default=None, placeholder=blanks[name],
                label_visibility="collapsed", persist_state="session", width=150,
            )  # fmt: skip
            cycles = cycles if chosen is None else cycles[values[cycles.index] == chosen]
        left = (cycles["doubt"] > 1).sum()
        screens = max(-(-len(cycles) // _SCREEN), 1)
        state["sheet screen"] = min(state.get("sheet screen", 1), screens)
        screen = st.number_input(
            tr("Screen"), 1, key="sheet screen", label_visibility="collapsed", width=125, persist_state="session"
        )
        st.caption(
            trn(
                "of {screens:,}. **{count:,} doubtful cycle left**",
                "of {screens:,}. **{count:,} doubtful cycles left**",
                left,
                screens=screens,
            ),
            width="content",
        )
    if cycles.empty:
        st.info(tr("No cycle fits these filters."))
        return
    shown = cycles.iloc[(screen - 1) * _SCREEN : screen * _SCREEN]

    def open_cycle(point: dict[str, Any]) -> None:
        if 0 <= (cell := cuts.cell_at(point)) < len(shown):
            go_to_cycle(int(shown["cycle"].iloc[cell]))

    chart(cuts.contact_sheet(review, shown), "contact-sheet", on_click=open_cycle)
    st.caption(tr("The most doubtful come first, and checked cycles last. Click one to open it."))


def overlay(review: Review) -> None:
    for column, at_end in zip(st.columns([3, 2]), (False, True), strict=True):
        with column:
            chart(
                cuts.overlay(*thresholds.overlay(review, at_end), at_end), "overlay-" + ("end" if at_end else "start")
            )
    st.caption(
        tr("A good rule starts the stages where the bands level off. The outermost bar holds all that lie beyond it.")
    )


def effects(review: Review) -> None:
    fixed = review.rule.rule == "fixed"
    title, chosen = (
        (tr("Threshold (mm/min)"), review.rule.threshold)
        if fixed
        else (tr("Threshold (% of plateau)"), 100 * review.rule.plateau_share)
    )
    chart(cuts.sweep(thresholds.sweep(review), title, chosen), "threshold-curve")
    st.caption(
        tr("A threshold is high enough once the scatter stops falling, and too high once the time kept falls fast.")
    )
    table = thresholds.effects(review)
    columns: Columns = {"name": tr("Against the saved settings"), "typical": (tr("Median move"), PERCENT)}
    columns |= {
        "largest": (tr("Largest move"), PERCENT),
        "saved": (tr("ρ, as saved"), "%+.3f"),
        "trial": (tr("ρ, now"), "%+.3f"),
    }
    widgets.table(table.assign(name=[describe(name).label for name in table.index]), columns, "threshold-effects")
