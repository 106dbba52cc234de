"""The Model page's sections for a stack."""

import pandas as pd
import streamlit as st

from rockdash.analysis import explain
from rockdash.channels import describe
from rockdash.escaping import markdown
from rockdash.evaluation import scores
from rockdash.language import listed, tr
from rockdash.models import combinations
from rockdash.models.learners import LEARNERS
from rockdash.plots import comparisons, theme
from rockdash.plots.tables import PERCENT, Columns
from rockdash.project import Project, Request, Run
from rockdash.project.studies import saved_study
from rockdash.ui.parts import background, widgets
from rockdash.ui.parts.chart import chart

_TOP_FEATURES = 10
_LEARNER_NAMES = {name: label for name, (label, _) in LEARNERS.items()}


def show(project: Project, run: Run) -> None:
    sections = {
        "bases": (tr("Base models"), lambda: base_models(run)),
        "diagram": (tr("Diagram"), lambda: diagram(run)),
        "study": (tr("The paper's study"), lambda: study(project, run)),
    }
    widgets.tabs(sections, "stack_tab")


def base_models(run: Run) -> None:
    used = [combinations.label(base) for base in run.learned["bases_"].tolist()]
    st.markdown(tr("**{meta}** on top of {bases}.", meta=_LEARNER_NAMES[run.recipe.meta], bases=listed(used)))
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("The stack beside each base model"), anchor=False)
        accuracy = run.scores["accuracy"].rename(scores.BASELINES | {scores.MODEL: tr("The stack")})
        ranked = pd.concat([accuracy, explain.base_scores(run)["accuracy"]]).sort_values(ascending=False)
        colours = [
            "#d08a2c" if name == tr("The stack") else theme.MUTED if name in accuracy else theme.ACCENT
            for name in ranked.index
        ]
        chart(comparisons.bars(ranked, tr("Held-out accuracy"), colours=colours), "stack-and-bases")
    with right:
        st.subheader(
            tr("How alike their errors are"),
            anchor=False,
            help=tr(
                "Pearson's correlation of the out-of-fold errors. Stacking gains most from models that err differently."
            ),
        )
        names = [combinations.label(base) for base in run.diagnostics["bases"].tolist()]
        chart(comparisons.matrix(pd.DataFrame(run.diagnostics["base_correlation"], names, names)), "base-correlation")


def diagram(run: Run) -> None:
    accuracy = explain.base_scores(run)["accuracy"]
    bases = [
        (combinations.VIEW_TITLES[view], _LEARNER_NAMES[learner], accuracy[combinations.label((view, learner))])
        for view, learner in run.learned["bases_"].tolist()
    ]
    top = tr("{meta} on top", meta=_LEARNER_NAMES[run.recipe.meta]) + f" {run.scores.loc[scores.MODEL, 'accuracy']:.0%}"
    chart(comparisons.stack_diagram(bases, top), "stack-diagram")
    st.caption(
        tr(
            "Each view of the features feeds its base models, whose probabilities feed the meta-model. The "
            "figures are held-out accuracies."
        )
    )


def study(project: Project, run: Run) -> None:
    status = background.show(project)
    if (tables := saved_study(run)) is None:
        st.markdown(
            tr(
                "The study fits all ten learners on every view, with this run's samples and folds. It shows "
                "importances, diverse against random picks, and what more base models bring. It takes a few "
                "minutes; afterwards any combination is scored without refitting."
            )
        )
        request = Request(title=tr("The study of run {id}", id=run.id), study=run.id)
        busy = bool(status and status.active)
        if st.button(tr("Run the study"), type="primary", disabled=busy):
            project.start_job(request)
            st.rerun()
        return
    accuracies = run.scores["accuracy"].drop(scores.MODEL)
    baselines = [f"{scores.BASELINES[name].lower()} {value:.1%}" for name, value in accuracies.items()]
    st.caption(
        tr(
            "Accuracies are on held-out samples. Baselines: {baselines}. The best of many stacks looks "
            "better here than it will on new ground.",
            baselines=listed(baselines),
        )
    )
    _selections(tables["stacks"], tables["singles"])
    st.subheader(tr("More base models"), anchor=False, help=tr("The mean of four random picks of each size."))
    left, right = st.columns(2, gap="large")
    with left:
        chart(comparisons.by_size(tables["stacks"], "accuracy", tr("Accuracy"), ".0%"), "accuracy-by-size")
    with right:
        chart(
            comparisons.by_size(tables["stacks"], "seconds", tr("Time to fit one stack (s, one core)"), ".1f"),
            "time-by-size",
        )
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("Importances"), anchor=False)
        gains = tables["importances"]
        top = gains.loc[gains.mean(axis=1).nlargest(_TOP_FEATURES).index].rename(lambda name: describe(name).label)
        chart(comparisons.grouped_bars(top, tr("Share of the trees' gain"), _LEARNER_NAMES), "importances")
    with right:
        st.subheader(tr("How alike the learners' errors are"), anchor=False)
        fitted = set(tables["singles"]["learner"])
        views = {name: combinations.VIEW_TITLES[name] for name in tables["singles"]["view"].unique()}
        view = widgets.choice(tr("View"), views, "errors view", default="all")
        names = {
            combinations.key((view, learner)): label for learner, label in _LEARNER_NAMES.items() if learner in fitted
        }
        chart(
            comparisons.matrix(tables["correlation"].loc[list(names), list(names)].rename(index=names, columns=names)),
            "learner-correlation",
        )


def _selections(stacks: pd.DataFrame, singles: pd.DataFrame) -> None:
    three = stacks[stacks["size"] == combinations.PER_VIEW]
    names = {name: combinations.title(name) for name in (*combinations.PRESETS, combinations.DIVERSE)}
    names |= {"random": tr("Random picks (mean)")}
    picks = three.pivot_table("accuracy", "selection", "meta", sort=False).rename(index=names, columns=_LEARNER_NAMES)
    alone = singles.pivot_table("accuracy", "learner", "view", sort=False).rename(
        index=_LEARNER_NAMES, columns=combinations.VIEW_TITLES
    )
    low, high = min(picks.min(axis=None), alone.min(axis=None)), max(picks.max(axis=None), alone.max(axis=None))
    limits = (2 * low - high - 1e-6, high)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("Diverse against random"), anchor=False)
        chart(comparisons.matrix(picks, tr("Meta-model"), style=".1%", limits=limits), "selections")
        picked = three.loc[three["selection"] == combinations.DIVERSE, "combination"].iloc[0]
        st.caption(
            markdown(
                tr(
                    "In the last fold, the automatic pick was {bases}.",
                    bases=listed(map(combinations.label, combinations.parse(picked))),
                )
            )
        )
    with right:
        st.subheader(tr("Each learner alone"), anchor=False)
        chart(comparisons.matrix(alone, tr("View"), style=".1%", limits=limits), "single-models")
    with st.expander(tr("Every stack that was tried")):
        columns: Columns = {
            "selection": tr("Selection"),
            "size": tr("Per view"),
            "meta": tr("Meta-model"),
            "accuracy": (tr("Accuracy"), PERCENT),
        }
        columns |= {
            "balanced_accuracy": (tr("Balanced accuracy"), PERCENT),
            "seconds": (tr("Time (s)"), "%.1f"),
            "combination": tr("Base models"),
        }
        widgets.table(stacks.replace({"selection": names, "meta": _LEARNER_NAMES}), columns, "stacks")
