"""Why does it say that?"""

import pandas as pd
import streamlit as st

from rockdash.plots.prototypes import importance_bars
from rockdash.ui import needs, prototype_views, widgets
from rockdash.ui.chart import chart

project = needs.project("Model", "Why does it say that?")
run = needs.chosen_run(project, "model")

if run.model.family == "prototypes":
    sections = {
        "Weights": prototype_views.weights,
        "Prototypes": prototype_views.prototypes,
        "Ordering and convergence": prototype_views.fitting,
        "Stability": prototype_views.stability,
    }
    tabs = st.tabs(list(sections), key="prototype_tab", on_change="rerun")
    for tab, section in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                section(run)
else:
    trees, depth, split = run.learned["sizes_"]
    st.subheader("Importances", anchor=False)
    st.markdown(f"{trees} trees, at most {depth} levels deep, splitting groups of at least {split} samples.")
    chart(importance_bars(pd.Series(run.learned["feature_importances_"], run.recipe.features)), "importances")
    if len(grid := run.learned["grid_"]):
        st.subheader("Grid search", anchor=False, help="Scored on contiguous folds inside the training samples.")
        table = pd.DataFrame(grid, columns=["trees", "depth", "split", "score"]).sort_values("score", ascending=False)
        columns: widgets.Columns = {"trees": "Trees", "depth": "Depth", "split": "Smallest split"}
        widgets.table(table, columns | {"score": ("Mean of precision and recall", widgets.PERCENT)}, "grid", height=240)
    prototype_views.distributions(run)
