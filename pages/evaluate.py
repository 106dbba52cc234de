"""How far can I trust it?"""

import streamlit as st

from rockdash.analysis import ranking, statements
from rockdash.analysis.ground import ground_of
from rockdash.language import tr
from rockdash.ui.models import evaluation_views, paper_views
from rockdash.ui.parts import adoption, prerequisites, scoreboard, widgets

project = prerequisites.project(tr("Evaluate"), tr("How far can I trust it?"))
run = prerequisites.chosen_run(project, "evaluate")
rivals = ranking.rivals(project, run)

scoreboard.headline(run, rivals)
if not run.samples.is_rig and len(project.placed_events()):
    st.markdown(statements.of_collapses(ground_of(project)))
evaluation_views.confusion(project, run)
evaluation_views.leaderboard(run, rivals)
evaluation_views.confidence(run, rivals)
evaluation_views.optimism(project, run)
paper_views.show(project, run, rivals)

adoption.offer(project, run)
widgets.download_csv(tr("Held-out predictions"), run.predictions(), f"run-{run.id}-held-out")
