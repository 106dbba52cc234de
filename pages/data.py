"""What came in, and was it read correctly?"""

from functools import partial

import streamlit as st

from rockdash.classes import scheme_for
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.ui import face_log, holdings, intake, needs

EXAMPLES = {
    "synthetic_log.csv": ("Raw log", "A time column and the machine's channels, at any sampling rate."),
    "synthetic_cycles.csv": ("One row per cycle", "The means of each cycle, with chainage, a class, or both."),
    "synthetic_face_log.csv": ("Face log", "From, to and the mapped class."),
}


def example(name: str) -> bytes:
    from rockdash.project.demo import example_files

    return example_files()[name]


project = needs.project("Data", "What came in, and was it read correctly?")
try:
    scheme_for(project.manifest.logged_classes, project.settings.classes)
except RockdashError as error:
    st.warning(markdown(error))

add, files, mapped, settings = st.tabs(
    ["Add files", "Imported files", "Face log", "Project settings"], key="data_tab", on_change="rerun"
)
if not settings.open:
    st.session_state.pop("settings_seen", None)

if add.open:
    with add:
        intake.pick_files(project)
        intake.receipts()
        intake.preview_and_import(project)
        if project.manifest.has_data and not intake.queue():
            st.page_link("pages/stages.py", label="Next: check the stable stages", icon=":material/arrow_forward:")
        with st.expander("What files can I add?", expanded=not project.manifest.imports and not intake.queue()):
            for column, (name, (title, text)) in zip(st.columns(3), EXAMPLES.items(), strict=True):
                column.markdown(f"**{title}**  \n{text}")
                column.download_button(
                    "Synthetic example", partial(example, name), name, "text/csv", on_click="ignore", key=name
                )
elif files.open:
    with files:
        holdings.imported_files(project)
elif mapped.open:
    with mapped:
        face_log.show(project)
else:
    with settings:
        holdings.settings_form(project)
