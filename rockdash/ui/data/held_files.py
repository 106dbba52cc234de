"""A file that contradicts the drive: the evidence, and the answers that only the user can give."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd
import streamlit as st

from rockdash.analysis.course import course, remarks
from rockdash.classes import likely_scheme
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.language import tr, trn
from rockdash.plots import course as plots
from rockdash.plots.strips import mapped_strips
from rockdash.project import Held, Project
from rockdash.reading.layout import Layout
from rockdash.tunnel.geology.face_log import resolve
from rockdash.ui.parts import notices
from rockdash.ui.parts.chart import chart

_NEAR = 150  # cycles drawn on each side
_OTHER_MACHINE = ("other_place", "other_work", "other_cycles", "other_way", "step_ahead", "far_from_drive")


def show(project: Project, retry: Callable[[list[Held], Layout], None], leave_out: Callable[[Held], None]) -> None:
    """The first held file. An answer about it may settle the others, so they are tried again with it."""
    if not (held := project.held_files()):
        return
    file, values = held[0], held[0].finding.values

    def button(label: str, act: Callable[[], None], hint: str | None = None) -> None:
        st.button(label, on_click=notices.action(act, "held"), help=hint, key=f"{label} {file.source}")

    def add_equation() -> None:
        project.set(chainage_equations=tuple(dict.fromkeys([*project.settings.chainage_equations, equation])))
        retry(held, file.chosen)

    with st.container(border=True):
        more = trn(" ({count:,} more file waits)", " ({count:,} more files wait)", len(held) - 1) * (len(held) > 1)
        st.markdown(
            "##### :orange[:material/pause_circle:] " + tr("Held: {file}", file=markdown(file.name)) + more,
            anchors=False,
        )
        st.markdown(notices.worded(file.finding))
        with suppress(RockdashError):  # the question stands even if the project cannot be drawn
            _evidence(project, file)
        with st.container(horizontal=True):
            if "typed" in values:
                chosen = file.chosen.model_copy(
                    update={"units": file.chosen.units | {values["channel"]: values["unit"]}}
                )
                button(tr("It is in {unit}", unit=values["unit"]), lambda: retry(held, chosen))
            if "ahead" in values:
                equation = f"{values['back']:.2f}={values['ahead']:.2f}"
                hint = tr("It is added to the project's settings, where you can type the surveyor's exact figures.")
                button(tr("A chainage equation: {equation}", equation=equation.replace("=", " = ")), add_equation, hint)
            if file.finding.kind in _OTHER_MACHINE:
                button(
                    tr("Another machine: leave it out"), lambda: leave_out(file), tr("Give it a project of its own.")
                )
            button(tr("A mistake: leave it out"), lambda: leave_out(file), tr("Correct the file, and add it again."))
            right = file.chosen.model_copy(update={"answered": (*file.chosen.answered, file.finding.kind)})
            button(tr("It is right"), lambda: retry(held, right))
        notices.show_errors("held")


def _evidence(project: Project, file: Held) -> None:
    if not (entry := file.entry):
        return
    if file.finding.kind == "level_jump":
        chart(plots.levels(project.manifest.data_files, entry, str(file.finding.values["channel"])), "held-levels")
    elif file.intervals:
        own = pd.DataFrame(file.intervals, columns=["from", "to", "class"]).assign(by_ring=bool(entry.rings))
        logs = {tr("Mapped so far"): project.face_log_revision(), file.name: project.placed(own)}
        if scheme := likely_scheme(pd.concat(logs.values())["class"], project.settings.classes):
            resolved = {title: resolve(log, scheme) for title, log in logs.items() if len(log)}
            chart(mapped_strips(resolved, scheme, project.stationing()), "held-mapping")
    elif file.course:
        cycles = course(project)
        dated = entry.clock and cycles["when"].dtype.kind == "M"
        at = cycles["when"].searchsorted(pd.Timestamp(entry.start, unit="us")) if dated else len(cycles)
        near = cycles.iloc[max(at - _NEAR, 0) : at + _NEAR]
        chart(plots.drive_course(near, remarks(project, near[:0]), [file], project.stationing(), 280), "held-course")
