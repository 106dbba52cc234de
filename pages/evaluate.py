"""How far can I trust it?"""

import streamlit as st

from rockdash.escaping import markdown
from rockdash.project import ranking
from rockdash.ui import evaluation_views, needs, scoreboard, widgets

project = needs.project("Evaluate", "How far can I trust it?")
run = needs.chosen_run(project, "evaluate")
rivals = ranking.rivals(project, run)

scoreboard.headline(run)
evaluation_views.confusion(project, run)
evaluation_views.leaderboard(run, rivals)
evaluation_views.confidence(run, rivals)
evaluation_views.optimism(project, run)

if run.id != project.manifest.run_in_use:
    st.markdown(markdown(ranking.against(run, project.run())[0]))
with st.container(horizontal=True):
    widgets.download_csv("Held-out predictions", run.predictions(), f"run-{run.id}-held-out")
    if run.id != project.manifest.run_in_use:
        st.button("Adopt this model", type="primary", on_click=project.adopt, args=(run.id,))
