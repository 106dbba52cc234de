"""The picture that goes on the wall, design against actual, and progress."""

from functools import partial

from rockdash.analysis.ground import ground_of
from rockdash.language import tr
from rockdash.ui.ground import section_views
from rockdash.ui.parts import prerequisites, widgets

project = prerequisites.project(tr("Section"), tr("What ground was met, against what was expected?"))
if prerequisites.samples(project).is_rig:
    prerequisites.stop_and_point(tr("A cutting rig has no tunnel to draw."), "signals", tr("Look at the signals"))
ground = ground_of(project)
views = {
    "section": (tr("Section"), partial(section_views.picture, project, ground)),
    "design": (tr("Design against actual"), partial(section_views.against_design, ground)),
    "progress": (tr("Progress"), partial(section_views.the_progress, ground)),
}
widgets.tabs(views, "section_tab")
