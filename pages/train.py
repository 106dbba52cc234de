"""Retrain, watch progress, compare with the model in use, adopt."""

import streamlit as st

from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.families import MODELS
from rockdash.findings import Finding
from rockdash.language import listed, tr, trn
from rockdash.project import Request
from rockdash.ui.models import recipe_form
from rockdash.ui.parts import adoption, background, notices, prerequisites, scoreboard

project = prerequisites.project(tr("Train"), tr("Retrain, compare with the model in use, and adopt."))
samples = prerequisites.samples(project)
recipe, comparisons = recipe_form.choose(samples)
controls = st.container()
status = background.show(project)

with controls:
    try:
        plan = project.plan(**recipe)
    except RockdashError as error:
        st.warning(notices.worded(error), icon=":material/block:")
        st.page_link("pages/data.py", label=tr("Go to Data"), icon=":material/arrow_forward:")
    else:
        notices.notes(plan.notes)
        recipes = [recipe, *(recipe | {"model": name} for name in comparisons)]
        request = Request(title=tr("Training {model}", model=MODELS[recipe["model"]].label), recipes=recipes)
        with st.container(horizontal=True, vertical_alignment="center"):
            busy = bool(status and status.active)
            if st.button(tr("Train"), type="primary", icon=":material/play_arrow:", disabled=busy) and not busy:
                project.start_job(request)
                st.rerun()
            held_out = sum(len(fold.test) for fold in plan.folds)
            st.caption(
                tr(
                    "{count:,} mapped {noun} in classes {classes}; {samples} held out in {folds}.",
                    count=len(plan.training.rows),
                    noun=tr(samples.noun),
                    classes=markdown(listed(plan.scheme.names[rank] for rank in sorted(set(plan.training.classes)))),
                    samples=trn("{count:,} sample", "{count:,} samples", held_out),
                    folds=trn("{count:,} fold", "{count:,} folds", len(plan.folds)),
                )
            )

if not project.manifest.runs:
    st.stop()
if status and status.runs and not status.active:
    run, in_use = project.run(status.runs[0]), project.run()
    if st.session_state.get("last_trained") != run.id:
        st.session_state.update(last_trained=run.id, run=run.id)  # Model and Evaluate open on it
    st.subheader(run.title + tr(" (in use)") * (run.id == in_use.id), anchor=False)
    notices.notes(note for note in run.record.notes if isinstance(note, Finding) and note.kind == "learner_left_out")
    scoreboard.headline(run)
    adoption.offer(project, run)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/evaluate.py", label=tr("See the confusion matrix"), icon=":material/arrow_forward:")
        st.page_link("pages/model.py", label=tr("See what it learned"), icon=":material/arrow_forward:")

st.subheader(tr("All runs"), anchor=False)
scoreboard.history(project)
