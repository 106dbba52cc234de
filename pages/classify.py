"""What class does the model in use give each cycle?"""

import streamlit as st

from rockdash.escaping import markdown
from rockdash.evaluation import scores
from rockdash.plots.profile import classified_profile
from rockdash.ui import cycle_lists, needs, widgets
from rockdash.ui.chart import chart

project = needs.project("Classify", "What class does the model in use give each cycle?")
run = needs.run_in_use(project)
samples = needs.samples(project)
needs.out_of_date(project, run)
with st.spinner("Classifying…"):
    table = project.classify()

good, sentence = scores.verdict(run.scores)
optimistic = " That score is optimistic." * (run.recipe.validation == "paper")
(st.info if good else st.warning)(f"**{run.title}.** {markdown(sentence)}{optimistic}")
chart(classified_profile(table, samples.scheme), "classified")

choices = {
    "All": table,
    "Unmapped": table[table["class"].isna()],
    "Not trained on": table[~table["trained_on"]],
    "Disagreeing": table[table["class"].notna() & table["predicted"].notna() & (table["class"] != table["predicted"])],
}
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    chosen = st.segmented_control(
        "Cycles",
        list(choices),
        default="All",
        format_func=lambda name: f"{name} ({len(choices[name]):,})",
        required=True,
        label_visibility="collapsed",
    )
    name = "synthetic-classified" if project.manifest.synthetic else "classified"
    widgets.download_csv("Download all as CSV", table, name, type="primary")

columns = cycle_lists.PLACE | {"predicted": "Predicted", "trained_on": "Trained on"}
columns |= {f"p_{name}": (f"Chance of {name}", widgets.PERCENT) for name in run.scheme.names}
cycle_lists.jump_list(choices[chosen].iloc[::-1], columns | {"suspicious": "Note"}, "shown-cycles", leave_page=True)
st.caption(
    "Newest first; click a row to open its cycle. The model has already seen the answer for cycles that it was "
    "trained on, so agreement there proves little. A cycle without a stable stage gets no prediction."
)
