"""How far can I trust it?"""

import streamlit as st

from rockdash.evaluation import bootstrap, scores
from rockdash.plots import scores as plots
from rockdash.plots import theme
from rockdash.project import explain
from rockdash.ui import glossary, needs, scoreboard, widgets
from rockdash.ui.chart import chart
from rockdash.ui.prototype_views import colours_of
from rockdash.ui.widgets import PERCENT, Columns

project = needs.project("Evaluate", "How far can I trust it?")
run = needs.chosen_run(project, "evaluate")
scoreboard.headline(run)
rivals = scoreboard.comparable(project, run)

left, right = st.columns(2, gap="large")
with left:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Confusion matrix", anchor=False)
        shown = st.segmented_control(
            "Cells", ["Counts", "Shares"], default="Counts", required=True, label_visibility="collapsed"
        )
    chart(plots.confusion_matrix(run.confusion, run.scheme, shares=shown == "Shares"), "confusion-matrix")
    st.caption(f"{len(run.held_out):,} held-out samples. Red cells are unsafe: the rock was called better than mapped.")
with right:
    st.subheader(
        "By class",
        anchor=False,
        help="Precision: of the predictions of a class, the share that were right. Recall: of a mapped class, the "
        "share that was found. F1 joins the two.",
    )
    columns: Columns = {"class": "Class", "samples": ("Held out", "%,d"), "precision": ("Precision", PERCENT)}
    columns |= {"recall": ("Recall", PERCENT), "f1": ("F1", PERCENT)}
    widgets.table(scores.class_table(run.confusion, run.scheme), columns, "scores-by-class")
    widgets.notes(run.record.notes)

st.subheader("Sₖ: how sure, and how right", anchor=False, help=glossary.S_K)
left, right = st.columns([2, 3], gap="large")
with left:
    s_k, colours = scores.s_k_of(run.held_out, run.scheme), colours_of(run)
    by_class = {name: s_k[run.held_out["class"] == name] for name in run.scheme.names}
    chart(plots.s_k_boxes(by_class, list(colours.values()), "Mapped class"), "sk-by-class")
with right:
    newest = {other.recipe.model: other for other in [*rivals, run]}.values()
    by_model = {other.model.label: scores.s_k_of(other.held_out, other.scheme) for other in newest}
    by_model["Class shares (baseline)"] = scores.s_k_of(run.held_out, run.scheme, "prior")
    chart(plots.s_k_boxes(by_model, [*[theme.ACCENT] * len(newest), theme.MUTED], ""), "sk-by-model")

st.subheader("Models and baselines on the same held-out samples", anchor=False)
board = scoreboard.leaderboard(rivals)
score = st.segmented_control(
    "Score",
    list(scoreboard.TITLES),
    default="accuracy",
    format_func=scoreboard.TITLES.__getitem__,
    required=True,
    label_visibility="collapsed",
)
chart(plots.score_intervals(board, score, scoreboard.TITLES[score], list(board["is_model"])), "leaderboard")
scoreboard.score_table(board, "leaderboard")
low, high = bootstrap.interval(bootstrap.stratified_accuracies(run.confusion, run.recipe.seed))
st.caption(
    "Intervals resample whole stretches, because neighbouring samples are near copies. The paper's bootstrap of "
    f"single samples within each class gives this run's accuracy as {low:.1%} to {high:.1%}."
)

st.subheader(
    "Training beside held-out samples",
    anchor=False,
    help="A much better score on the training samples means that the model has learned their quirks.",
)
both = explain.training_and_held_out(run)
columns = {"part": "Part", "samples": ("Samples", "%,d"), "accuracy": ("Accuracy", PERCENT)}
columns |= {"precision": ("Mean precision", PERCENT), "recall": ("Mean recall", PERCENT)}
widgets.table(both, columns | {name: (name, PERCENT) for name in both if name not in columns}, "training-and-held-out")

with st.container(horizontal=True):
    widgets.download_csv("Held-out predictions", run.predictions(), f"run-{run.id}-held-out")
    if run.id != project.manifest.run_in_use:
        st.button("Adopt this model", type="primary", on_click=project.adopt, args=(run.id,))
