"""What ground are we in? On first start: open a demo or create a project."""

import streamlit as st

from rockdash.escaping import markdown
from rockdash.plots.profile import classified_profile
from rockdash.ui import needs, scoreboard, session, sidebar
from rockdash.ui.chart import chart

if session.current_project() is None:
    st.title("Rock class from TBM data", anchor=False)
    st.markdown(
        "Check the stable stages of your boring cycles, train a model on the ground that you have mapped, and see "
        "how far it can be trusted on the ground that you have not. Everything stays on this computer."
    )
    own, demo = st.columns(2, border=True)
    with own:
        st.subheader("Start with your own files", anchor=False)
        sidebar.project_form("welcome")
    with demo:
        st.subheader("Look around first", anchor=False)
        st.markdown("Three weeks of a simulated drive, with a face log and trained models. It is synthetic data.")
        sidebar.demo_buttons("welcome")
    st.stop()

project = needs.project("Overview", "What ground are we in?")
samples = needs.samples(project)
cycles = samples.origin
if cycles.empty:
    needs.stop_and_point("The machine does not advance in any of the imported logs.", "data", "Check the mapping")

columns = st.columns(4, border=True)
columns[0].metric("Cycles", f"{len(cycles):,}")
columns[1].metric("Driven", f"{cycles['metres'].max():,.0f} m" if cycles["metres"].notna().any() else "No chainage")
columns[2].metric("Mapped", f"{cycles['class'].notna().mean():.0%} of cycles")
columns[3].metric("Suspicious cycles", f"{(cycles['suspicious'] != '').sum():,}", help="They are listed under Stages.")

if cycles["class"].isna().all():
    needs.stop_and_point("No cycle has a mapped class yet.", "data", "Add a face log under Data")
run = needs.run_in_use(project)
needs.out_of_date(project, run)
table = project.classify()
latest = table.iloc[-1]
if isinstance(latest["predicted"], str):
    st.markdown(f"{run.model.label} puts the latest cycle in **class {markdown(latest['predicted'])}**.")
chart(classified_profile(table, samples.scheme), "profile")
st.subheader("How far to trust it", anchor=False)
scoreboard.headline(run)
