"""The Stages chart under one slider, without the rest of its page."""

import os

import streamlit as st

from rockdash import Project
from rockdash.ui import shell


def main():
    from rockdash.analysis.review import Review
    from rockdash.plots.traces import stage_traces
    from rockdash.settings import StageRule
    from rockdash.ui.data.stages.window import window
    from rockdash.ui.parts.chart import chart

    st.set_page_config(layout="wide")
    st.title("Chart alone")
    rule = StageRule(threshold=st.slider("Threshold (mm/min)", 0.0, 80.0, 10.0, 0.5))
    review = Review(Project(os.environ["ROCKDASH_PROJECT"]), rule)
    chart(stage_traces(review.view(*window(review)), after=False), "stages")


app = st.App(main, routes=shell.ROUTES, lifespan=shell.lifespan)
