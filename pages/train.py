"""Retrain, compare with the model in use, adopt."""

from typing import Any

import streamlit as st

from rockdash.channels import describe
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.models.catalog import MODELS
from rockdash.ui import glossary, needs, scoreboard, widgets

project = needs.project("Train", "Retrain, compare with the model in use, and adopt.")
samples = needs.samples(project)

left, right = st.columns(2, gap="large")
with left:
    model = st.selectbox("Model", list(MODELS), format_func=lambda name: MODELS[name].label)
    st.caption(MODELS[model].summary)
    compare = st.checkbox("Also train the paper's comparisons", help="All of them, on the same held-out cycles.")
with right:
    validations = [name for name in glossary.VALIDATIONS if name != "forward" or samples.origin["metres"].notna().any()]
    validation = st.selectbox("Validation", validations, format_func=lambda name: glossary.VALIDATIONS[name][0])
    st.caption(glossary.VALIDATIONS[validation][1])

recipe: dict[str, Any] = {"validation": validation}
with st.expander("Advanced settings"):
    recipe["features"] = st.multiselect(
        "Features",
        list(samples.features),
        format_func=lambda name: describe(name).title,
        placeholder="The model's usual features",
    )
    with st.container(horizontal=True):
        if validation == "forward":
            recipe["warmup"] = st.number_input(
                "Warm-up (m)",
                1.0,
                value=None,
                step=100.0,
                format="%g",
                placeholder="A quarter of the drive",
                help="The first metres only train.",
            )
            recipe["step"] = st.number_input(
                "Refit every (m)", 1.0, value=None, step=100.0, format="%g", placeholder="About ten refits"
            )
            recipe["lag"] = st.number_input(
                "Lag (m)", 0.0, value=20.0, step=5.0, format="%g", help="How far the face log trails the cutterhead."
            )
        recipe["seed"] = st.number_input("Seed", 0, 2**31 - 1, help="The same seed gives the same model.")
    if model == "forest" or compare:
        recipe["grid_search"] = st.checkbox(
            "Search the forest's grid of sizes", help="Inside each training part. Slower."
        )

try:
    plan = project.plan(model=model, **recipe)
except RockdashError as error:
    st.warning(markdown(error), icon=":material/block:")
    st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
else:
    widgets.notes(plan.notes)
    with st.container(horizontal=True, vertical_alignment="center"):
        start = st.button("Train", type="primary", icon=":material/play_arrow:")
        scored = sum(len(fold.test) for fold in plan.folds)
        st.caption(
            f"{len(plan.training.rows):,} mapped samples in classes {markdown(', '.join(plan.scheme.names))}; "
            f"{scored:,} held out in {len(plan.folds)} fold{'s' * (len(plan.folds) > 1)}."
        )
    if start:
        with widgets.progress_bar() as progress:
            st.session_state["trained"] = st.session_state["run"] = project.train(model, progress=progress, **recipe).id
            for other in [name for name in MODELS if compare and name != model]:
                project.train(other, progress=progress, **recipe)
        st.rerun()

if not project.manifest.runs:
    st.stop()
in_use = project.run()
if trained := st.session_state.get("trained"):
    run = project.run(trained)
    st.subheader(run.title + (" (in use)" if run.id == in_use.id else ""), anchor=False)
    scoreboard.headline(run)
    if run.id != in_use.id:
        if in_use.record.test_set == run.record.test_set:
            scoreboard.score_table(scoreboard.leaderboard([in_use, run]), "candidate")
        else:
            st.caption(f"{in_use.title}, in use, was scored on other samples, so their scores do not compare directly.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if run.id != in_use.id:
            st.button("Adopt this model", type="primary", on_click=project.adopt, args=(run.id,))
        st.page_link("pages/evaluate.py", label="See the confusion matrix", icon=":material/arrow_forward:")
        st.page_link("pages/model.py", label="See what it learned", icon=":material/arrow_forward:")

st.subheader("All runs", anchor=False)
scoreboard.history(project)
