"""What class does the model in use give each sample?"""

import streamlit as st

from rockdash.analysis import glossary, statements
from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.plots.tables import PERCENT, WINDOW_PLACE, Columns, chances
from rockdash.project.classify import never_seen
from rockdash.tunnel.faults import suspicions
from rockdash.tunnel.weak_ground import LEVEL_TITLES
from rockdash.ui.parts import adoption, cycle_lists, notices, prerequisites, widgets

project = prerequisites.project(tr("Classify"), tr("What class does the model in use give each sample?"))
run = prerequisites.run_in_use(project)
samples = prerequisites.samples(project)
adoption.out_of_date(project, run)
with st.spinner(tr("Classifying…")):
    table = project.classify()

text, alarming = statements.of_scores(run)
(st.warning if alarming else st.info)(tr("**{run}.** {text}", run=run.title, text=markdown(text)))
unseen = never_seen(run, samples)
notices.notes([*project.unclassified()[:5], *[glossary.never_seen(unseen)] * bool(unseen)])

choices = {
    "all": (tr("All"), table),
    "unmapped": (tr("Unmapped"), table[table["class"].isna()]),
    "new": (tr("Not trained on"), table[~table["trained_on"]]),
    "disagreeing": (tr("Disagreeing"), table.dropna(subset=["class", "predicted"]).query("`class` != predicted")),
}
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    titles = {name: f"{title} ({len(rows):,})" for name, (title, rows) in choices.items()}
    shown = choices[widgets.choice(tr("Samples"), titles, "samples shown", hidden=True)][1]
    widgets.download_csv(tr("Download all as CSV"), table, "classified", type="primary")

columns: Columns = {"predicted": tr("Predicted"), "trained_on": tr("Trained on")}
columns |= chances(table)
columns |= {"unfamiliar": tr("Outside experience")}
if samples.is_rig:
    widgets.table(shown, WINDOW_PLACE | {"class": tr("Class")} | columns, "shown-windows", height=460)
else:
    columns |= {"last_mapped": tr("Last mapped when predicted"), "chance_worse": (tr("Chance of worse"), PERCENT)}
    columns |= {"alert": tr("Alert"), "weak_ground": tr("Weak cycle"), "suspicious": tr("Note")}
    worded = shown.assign(
        alert=shown["alert"].map(dict(LEVEL_TITLES)).str.lower(), suspicious=suspicions(samples.origin)
    )
    cycle_lists.jump_list(
        worded.loc[shown.index[::-1]], cycle_lists.PLACE | columns, "shown-cycles", leave_page=True, height=460
    )
    st.caption(tr("Newest first; click a row to open its cycle. A cycle without a stable stage gets no prediction."))
if run.remark:
    st.caption(run.remark)
st.caption(
    tr(
        "Where the run held a sample out, that answer is the one given. An answer marked as trained on "
        "comes from a model that had seen the sample's class, so agreement there proves little."
    )
)
