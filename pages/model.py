"""Why does it say that?"""

from functools import partial

from rockdash.ui import model_views, needs, prototype_views, stack_views, widgets

project = needs.project("Model", "Why does it say that?")
run = needs.chosen_run(project, "model")

if run.model.family == "guided":
    model_views.guided(project, run)
elif run.model.family == "forest":
    model_views.forest(run)
elif run.model.family == "stack":
    widgets.tabs(
        {
            "Base models": partial(stack_views.base_models, run),
            "The paper's study": partial(stack_views.study, project, run),
        },
        "stack_tab",
    )
else:
    sections = {
        "Weights": prototype_views.weights,
        "Prototypes": prototype_views.prototypes,
        "Ordering and convergence": prototype_views.fitting,
        "Stability": prototype_views.stability,
    }
    widgets.tabs({name: partial(section, run) for name, section in sections.items()}, "prototype_tab")
