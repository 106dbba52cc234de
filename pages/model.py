"""Why does it say that?"""

from pkgutil import resolve_name

from rockdash.language import tr
from rockdash.ui.parts import prerequisites

project = prerequisites.project(tr("Model"), tr("Why does it say that?"))
run = prerequisites.chosen_run(project, "model")
resolve_name(run.family.section)(project, run)
