"""The Evaluate page's sections."""

from typing import Any

import streamlit as st

from rockdash.analysis import explain, glossary, ranking, statements
from rockdash.escaping import markdown
from rockdash.evaluation import bootstrap, scores
from rockdash.language import tr, trn
from rockdash.plots import comparisons, tables, theme
from rockdash.plots import scores as plots
from rockdash.plots.tables import PERCENT, Columns
from rockdash.project import Project, Run
from rockdash.ui.parts import cycle_lists, notices, scoreboard, widgets
from rockdash.ui.parts.chart import chart


def confusion(project: Project, run: Run) -> None:
    key, names = f"confusion cell {run.id}", run.scheme.names

    def click(point: dict[str, Any]) -> None:
        st.session_state[key] = names[round(point["y"])], names[round(point["x"])]

    left, right = st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(tr("Confusion matrix"), anchor=False)
            as_shares = widgets.choice(tr("Cells"), {False: tr("Counts"), True: tr("Shares")}, hidden=True, key="cells")
        chart(plots.confusion_matrix(run.confusion, run.scheme, as_shares), "confusion-matrix", on_click=click)
        st.caption(
            " ".join(
                [
                    tr("{count:,} held-out samples.", count=len(run.held_out)),
                    tr(glossary.RED_CELLS),
                    tr("Click a cell to list its samples."),
                ]
            )
        )
    with right:
        st.subheader(tr("By class"), anchor=False, help=tr(glossary.PER_CLASS))
        widgets.show_table(tables.class_scores(run), "scores-by-class")
        notices.notes(run.notes)
    if cell := st.session_state.get(key):
        _cell(project, run, *cell)


def _cell(project: Project, run: Run, mapped: str, predicted: str) -> None:
    rows = run.held_out[(run.held_out["class"] == mapped) & (run.held_out["predicted"] == predicted)]
    samples = (
        trn("{count:,} window", "{count:,} windows", len(rows))
        if run.samples.is_rig
        else trn("{count:,} cycle", "{count:,} cycles", len(rows))
    )
    st.markdown(
        markdown(
            tr(
                "{samples} mapped as {mapped} and predicted as {predicted}.",
                samples=samples,
                mapped=mapped,
                predicted=predicted,
            )
        )
    )
    chances = tables.chances(run.held_out)
    if run.samples.is_rig:
        place = tables.WINDOW_PLACE
        widgets.table(rows.join(run.samples.origin[list(place)]), place | chances, "cell", height=260)
    elif len(rows):
        rows = rows.assign(cycle=explain.cycles_now(run, project.extract()), chainage=run.samples.origin["chainage"])
        cycle_lists.jump_list(rows, cycle_lists.PLACE | chances, "cell", leave_page=True)
        if gone := rows["cycle"].isna().sum():
            st.caption(
                trn(
                    "No longer in the project, and so without a number: {count:,} cycle.",
                    "No longer in the project, and so without a number: {count:,} cycles.",
                    gone,
                )
            )


def confidence(run: Run, rivals: list[Run]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("Sₖ by class"), anchor=False, help=tr(glossary.S_K))
        chart(plots.s_k_by_class(run), "sk-by-class")
    with right:
        bins = scores.reliability(run.held_out, run.scheme)
        st.subheader(tr("Are its probabilities honest?"), anchor=False)
        chart(comparisons.reliability(bins), "reliability")
        st.caption(statements.of_calibration(run))
    st.subheader(tr("Sₖ by model"), anchor=False, help=tr(glossary.S_K))
    by_model = {other.title: scores.s_k_of(other.held_out, other.scheme) for other in [*rivals, run]}
    colours = [theme.ACCENT] * len(by_model)
    if "base_outputs" in run.diagnostics:
        by_model |= explain.base_s_k(run)
        colours += ["#7a5195"] * (len(by_model) - len(colours))
    by_model[tr("Class shares (baseline)")] = scores.s_k_of(run.scored, run.scheme, "prior")
    chart(plots.s_k_boxes(by_model, [*colours, theme.MUTED], ""), "sk-by-model")


def leaderboard(run: Run, rivals: list[Run]) -> None:
    st.subheader(tr("Leaderboard"), anchor=False, help=tr("Every model and baseline on the same held-out samples."))
    board, titles = ranking.leaderboard(rivals), scoreboard.TITLES
    score = widgets.choice(tr("Score"), titles, hidden=True, key="score")
    chart(plots.score_intervals(board, score, titles[score], list(board["is_model"])), "leaderboard")
    widgets.show_table(tables.leaderboard(board), "leaderboard")
    low, high = bootstrap.interval(bootstrap.stratified_accuracies(run.confusion, run.recipe.seed))
    st.caption(
        (
            tr("Intervals resample whole recordings, because neighbouring samples are near copies.")
            if run.samples.is_rig
            else tr("Intervals resample whole stretches, because neighbouring samples are near copies.")
        )
        + " "
        + tr(
            "The paper's bootstrap of single samples gives this run's accuracy as {low:.1%} to {high:.1%}.",
            low=low,
            high=high,
        )
    )


def optimism(project: Project, run: Run) -> None:
    """Training beside held-out scores, and the paper's validation beside an honest one."""
    st.subheader(
        tr("Training beside held-out samples"),
        anchor=False,
        help=tr("A much better score on the training samples means that the model has learned their quirks."),
    )
    both = explain.training_and_held_out(run)
    columns: Columns = {"part": tr("Part"), "samples": (tr("Samples"), "%,d"), "accuracy": (tr("Accuracy"), PERCENT)}
    columns |= {"precision": (tr("Mean precision"), PERCENT), "recall": (tr("Mean recall"), PERCENT)}
    widgets.table(
        both,
        columns | {f"share_{name}": (tr("Share of {name}", name=name), PERCENT) for name in run.scheme.names},
        "training-and-held-out",
    )
    same = {other.recipe.validation: other for other in project.runs() if other.label == run.label}
    if run.samples.is_rig:
        accuracy = {str(name): other.scores.loc[scores.MODEL, "accuracy"] for name, other in same.items()}
        measured = ""
        if len(accuracy) > 1:
            measured = (
                tr("Here it scores {paper:.1%} on random windows and {blocks:.1%} on whole tests.", **accuracy) + " "
            )
        st.info(tr("**Why the paper's validation scores higher.**") + " " + measured + tr(glossary.WINDOW_LEAK))
