"""The Model page's sections for SW-SPC and the other prototype models."""

import pandas as pd
import streamlit as st

from rockdash.analysis import explain, glossary
from rockdash.channels import describe
from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.plots import comparisons, tables
from rockdash.plots import prototypes as plots
from rockdash.plots.tables import PERCENT, Columns
from rockdash.plots.theme import run_colours
from rockdash.project import Project, Run
from rockdash.ui.parts import widgets
from rockdash.ui.parts.chart import chart


def show(project: Project, run: Run) -> None:
    sections = {
        "weights": (tr("Weights"), lambda: weights(project, run)),
        "prototypes": (tr("Prototypes"), lambda: prototypes(run)),
        "fitting": (tr("Ordering and convergence"), lambda: fitting(run)),
        "stability": (tr("Stability"), lambda: stability(run)),
    }
    widgets.tabs(sections, "prototype_tab")


def weights(project: Project, run: Run) -> None:
    st.subheader(tr("Spearman weights"), anchor=False, help=tr(glossary.SPEARMAN))
    table = explain.weights(run)
    strongest = table.loc[table["rho"].abs().idxmax()]
    feature, first, last = map(
        markdown, (describe(strongest["feature"]).label, run.scheme.names[0], run.scheme.names[-1])
    )
    st.markdown(
        tr(
            "{feature} follows the class most closely: it falls from {first} to {last}.",
            feature=feature,
            first=first,
            last=last,
        )
        if strongest["rho"] < 0
        else tr(
            "{feature} follows the class most closely: it rises from {first} to {last}.",
            feature=feature,
            first=first,
            last=last,
        )
    )
    left, right = st.columns([4, 5], vertical_alignment="center")
    with left:
        chart(plots.spearman_bars(table), "spearman-weights")
    with right:
        widgets.show_table(tables.weights(run), "spearman-weights")
    st.caption(
        tr(
            "Intervals come from resampling whole stretches or recordings. The p-values take the samples to "
            "be independent, which neighbours are not, so trust the intervals more."
        )
    )
    if "spearman_draws" in run.diagnostics and st.toggle(tr("Show the bootstrap's draws"), key="draws"):
        labels = [describe(name).label for name in run.recipe.features[:12]]
        draws = dict(zip(labels, run.diagnostics["spearman_draws"].T, strict=False))
        chart(comparisons.sorted_draws(draws, tr("Spearman's ρ"), "+.2f"), "spearman-draws")
    distributions(project, run)


def distributions(project: Project, run: Run) -> None:
    st.subheader(tr("Each feature by mapped class"), anchor=False)
    features, classes = explain.training_rows(run)
    chart(plots.distributions(features.iloc[:, :12], classes, run_colours(run)), "features-by-class")


def prototypes(run: Run) -> None:
    st.subheader(tr("Prototypes"), anchor=False, help=tr(glossary.PROTOTYPE))
    features, classes = explain.training_rows(run)
    colours, names = run_colours(run), list(run.recipe.features)
    scaled = widgets.choice(tr("Show as"), {False: tr("Physical units"), True: tr("Scaled")}, "scaled", hidden=True)
    widgets.show_table(tables.prototypes(run, scaled), "prototypes")
    left, right = st.columns(2)
    with left:
        st.caption(tr("Lines are the prototypes.") + " " + tr(glossary.BANDS))
        chart(
            plots.prototype_profiles(explain.prototypes(run, True), explain.scale(run, features), classes, colours),
            "prototypes",
        )
    if len(names) > 1:
        ranked = list(explain.weights(run).sort_values("share", ascending=False, kind="stable")["feature"])
        with right:
            with st.container(horizontal=True):
                across = widgets.select(tr("Across"), widgets.labelled(ranked), f"across {run.id}")
                up = widgets.select(tr("Up"), widgets.labelled(n for n in ranked if n != across), f"up {run.id}")
            chart(
                plots.prototype_map(explain.prototypes(run), features[[across, up]], classes, colours),
                "prototypes-among-samples",
            )


def fitting(run: Run) -> None:
    if not len(run.learned["convergence_"]):
        st.info(tr("Here each prototype is simply the mean of its class, so nothing is iterated or put in order."))
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("Ordering regression"), anchor=False)
        st.markdown(
            tr(
                "k-means finds groups without names. This regression on the scaled features scores each "
                "prototype, and the classes are handed out in the order of the scores."
            )
        )
        equation, table = explain.ordering(run)
        st.markdown(f"> {markdown(equation)}")
        widgets.table(
            table,
            {"class": tr("Class given"), "number": tr("Its number"), "score": (tr("Prototype's score"), "%.2f")},
            "ordering",
        )
    with right:
        st.subheader(tr("Convergence"), anchor=False)
        curve = run.learned["convergence_"]
        st.markdown(
            tr(
                "Distance from the samples to their nearest prototype. The best of ten seeded starts settled "
                "after {count} steps.",
                count=len(curve) - 1,
            )
        )
        chart(plots.convergence(curve), "convergence")


def stability(run: Run) -> None:
    st.subheader(tr("Prototypes in each fold"), anchor=False)
    titles = {"fold": tr("Folds of this run's validation")} if len(run.diagnostics["fold_prototypes"]) > 1 else {}
    folds = widgets.choice(
        tr("Folds"),
        titles | {"stratified": tr("Five stratified folds, as in the paper")},
        f"folds {run.id}",
        hidden=True,
    )
    st.caption(tr("Flat lines mean that the prototypes do not depend much on which samples were trained on."))
    values = run.diagnostics[f"{folds}_prototypes"]
    chart(plots.fold_prototypes(values[:, :, :12], list(run.recipe.features)[:12], run_colours(run)), "fold-prototypes")
    if folds == "stratified":
        st.caption(
            tr(
                "These folds are drawn at random, so neighbouring samples fall on both sides and the scores are "
                "optimistic."
            )
        )
        columns: Columns = {"fold": tr("Fold"), "samples": tr("Held out"), "accuracy": (tr("Accuracy"), PERCENT)}
        columns |= {"precision": (tr("Mean precision"), PERCENT), "recall": (tr("Mean recall"), PERCENT)}
        columns |= {"majority": (tr("Most common class"), PERCENT), "random": (tr("Random"), PERCENT)}
        counts: Columns = {f"count_{name}": tr("Of class {name}", name=name) for name in run.scheme.names}
        widgets.table(explain.stratified_folds(run), columns | counts, "stratified-folds")
    with st.expander(tr("The prototypes as numbers")):
        index = pd.MultiIndex.from_product([range(1, len(values) + 1), run.scheme.names], names=["fold", "class"])
        table = pd.DataFrame(values.reshape(len(index), -1), index, run.recipe.features).dropna().reset_index()
        numbers: Columns = {name: (describe(name).title, "%,.2f") for name in run.recipe.features}
        widgets.table(table, {"fold": tr("Fold"), "class": tr("Class")} | numbers, "prototypes-by-fold")
