"""What came in, and was it read correctly?"""

from functools import partial

import streamlit as st

from rockdash.classes import scheme_for
from rockdash.errors import RockdashError
from rockdash.language import tr
from rockdash.project import Project
from rockdash.ui.data import drive, events, face_log, imported_files, intake, rig_tables, settings_form
from rockdash.ui.parts import notices, prerequisites, widgets

EXAMPLES = {
    "synthetic_log.csv": (tr("Raw log"), tr("A time column and the machine's channels, at any sampling rate.")),
    "synthetic_cycles.csv": (tr("One row per cycle"), tr("The means of each cycle, with chainage, a class, or both.")),
    "synthetic_face_log.csv": (
        tr("Face log"),
        tr("From, to, and a class or RMR, Q, BQ or GSI. Design classes and events come in the same form."),
    ),
    "synthetic_recording.csv": (tr("Rig recording"), tr("Thrust, torque or vibration of one test, at up to many kHz.")),
}


def example(name: str) -> bytes:
    from rockdash.project.demo import example_files

    return example_files()[name]


def add_files(project: Project) -> None:
    intake.pick_files(project)
    intake.receipts()
    intake.answer_held(project)
    intake.preview_and_import(project)
    if project.manifest.data_files and not intake.queue():
        page, step = (
            ("signals", tr("Next: look at the signals"))
            if project.manifest.is_rig
            else ("stages", tr("Next: check the stable stages"))
        )
        st.page_link(f"pages/{page}.py", label=step, icon=":material/arrow_forward:")
    with st.expander(tr("What files can I add?"), expanded=not project.manifest.imports and not intake.queue()):
        for column, (name, (title, text)) in zip(st.columns(len(EXAMPLES)), EXAMPLES.items(), strict=True):
            column.markdown(f"**{title}**  \n{text}")
            column.download_button(
                tr("Synthetic example"), partial(example, name), name, "text/csv", on_click="ignore", key=name
            )


project = prerequisites.project(tr("Data"), tr("What came in, and was it read correctly?"))
notices.arrive(" → ".join([tr("Data"), st.session_state.get("data_tab", tr("Add files"))]))
warning = st.container()
try:
    scheme_for(project.manifest.logged_classes, project.settings.classes)
except RockdashError as error:
    warning.warning(notices.worded(error))

sections = {"add": (tr("Add files"), add_files), "files": (tr("Imported files"), imported_files.imported_files)}
if not project.manifest.is_rig:
    sections["drive"] = tr("Drive"), drive.show
sections["classes"] = (
    (tr("Recordings"), rig_tables.editor) if project.manifest.is_rig else (tr("Face log"), face_log.show)
)
if not project.manifest.is_rig:
    sections["events"] = tr("Events"), events.show
sections["settings"] = tr("Project settings"), settings_form.show
widgets.tabs({name: (title, partial(section, project)) for name, (title, section) in sections.items()}, "data_tab")
