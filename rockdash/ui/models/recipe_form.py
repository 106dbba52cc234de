"""The Train page's choices."""

from typing import Any

import streamlit as st

from rockdash.analysis import glossary
from rockdash.evaluation.plan import has_chainage
from rockdash.families import COMPARISONS, MODELS, default_family
from rockdash.language import tr
from rockdash.models import combinations
from rockdash.models.learners import LEARNERS
from rockdash.models.learners.libraries import not_installed
from rockdash.samples import Samples
from rockdash.ui.parts import widgets

_OWN = "own"


def choose(samples: Samples) -> tuple[dict[str, Any], list[str]]:
    """The recipe, and the other models to train beside it."""
    placed = has_chainage(samples)
    models = {name: family.label for name, family in MODELS.items() if placed or not family.reads_face_log}
    left, right = st.columns(2, gap="large")
    with left:
        usual = default_family(samples).name
        model = widgets.select(tr("Model"), models, f"model {usual}", default=usual)
        st.caption(MODELS[model].summary)
    with right:
        texts = glossary.RIG_VALIDATIONS if samples.is_rig else glossary.VALIDATIONS
        allowed = (
            ["forward"] if MODELS[model].reads_face_log else [name for name in texts if name != "forward" or placed]
        )
        validation = widgets.select(
            tr("Validation"), {name: texts[name][0] for name in allowed}, f"validation {allowed}"
        )
        st.caption(texts[validation][1])
    recipe: dict[str, Any] = {"model": model, "validation": validation}
    if "combination" in MODELS[model].options:
        recipe |= _stack(samples)
    compare = st.checkbox(
        tr("Compare with SW-SPC, its variants and the random forest"),
        help=tr("On the same held-out samples."),
        key="compare",
    )
    with st.expander(tr("Advanced settings")):
        recipe |= _advanced(samples, validation, forest="grid_search" in MODELS[model].options or compare)
    return recipe, [name for name in COMPARISONS if compare and name != model]


def _stack(samples: Samples) -> dict[str, Any]:
    titles = {name: combinations.title(name) for name in (*combinations.PRESETS, combinations.DIVERSE)}
    titles[_OWN] = tr("Compose my own")
    left, right = st.columns(2, gap="large")
    hint = tr(
        "Comb-1 is the paper's best. The automatic pick fits all ten learners on each view and keeps "
        "three that err in different ways, judged on the training samples alone."
    )
    with left:
        combination = widgets.select(tr("Base models"), titles, "combination", help=hint)
    with right:
        metas = {name: LEARNERS[name][0] for name in combinations.METAS if not not_installed(name)}
        meta = widgets.select(tr("Meta-model"), metas, "meta")
    if combination == combinations.DIVERSE:
        return {"combination": combination, "meta": meta}
    preset, bases = combinations.parse("comb-1" if combination == _OWN else combination), []
    with st.container(gap="xxsmall"):
        for view in combinations.views_of(list(samples.features.dropna(axis=1, how="all")), not samples.is_rig):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(combinations.VIEW_TITLES[view], width=80)
                picked = st.pills(
                    tr("Learners on {view}", view=combinations.VIEW_TITLES[view].lower()),
                    list(LEARNERS),
                    selection_mode="multi",
                    default=[learner for at, learner in preset if at == view],
                    format_func=lambda name: LEARNERS[name][0],
                    disabled=combination != _OWN,
                    label_visibility="collapsed",
                    key=f"learners {combination} {view}",
                )
            bases += [(view, learner) for learner in picked]
    return {"combination": combinations.spell(bases) if combination == _OWN else combination, "meta": meta}


def _advanced(samples: Samples, validation: str, forest: bool) -> dict[str, Any]:
    names, usual = widgets.labelled(samples.features.dropna(axis=1, how="all")), tr("The model's usual features")
    recipe: dict[str, Any] = {"features": widgets.select_some(tr("Features"), names, "features", placeholder=usual)}
    with st.container(horizontal=True):
        if validation == "forward":
            metres: dict[str, Any] = {"min_value": 1.0, "value": None, "step": 100.0, "format": "%g"}
            recipe["warmup"] = st.number_input(
                tr("Warm-up (m)"),
                placeholder=tr("A quarter of the drive"),
                help=tr("The first metres only train."),
                key="warmup",
                **metres,
            )
            recipe["step"] = st.number_input(
                tr("Refit every (m)"), placeholder=tr("To suit the model"), key="refit step", **metres
            )
            recipe["lag"] = st.number_input(
                tr("Lag (m)"),
                1.0,
                value=20.0,
                step=5.0,
                format="%g",
                help=tr("How far the face log trails the cutterhead."),
                key="lag",
            )
        recipe["seed"] = st.number_input(
            tr("Seed"), 0, 2**30 - 1, help=tr("The same seed gives the same model."), key="seed"
        )
    if forest:
        recipe["grid_search"] = st.checkbox(
            tr("Search the forest's grid of sizes"), help=tr("Inside each training part. Slower."), key="grid search"
        )
    return recipe
