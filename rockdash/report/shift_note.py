"""The briefing as one page to print."""

from datetime import datetime

import pandas as pd

from rockdash.analysis.briefing import HEADLINES, briefing_of
from rockdash.analysis.ground import ground_of
from rockdash.language import tr
from rockdash.plots import tables
from rockdash.plots.profile import face_span, tunnel_profile
from rockdash.project import Project
from rockdash.report.blocks import Block, Report, Section
from rockdash.report.content import marks


def shift_note(project: Project) -> Report:
    ground = ground_of(project)
    briefing, span = briefing_of(project, ground), face_span(ground)
    facts = pd.DataFrame([briefing.facts()])
    near = ground.warnings[ground.warnings["to"].between(*sorted(span))].iloc[::-1].head(3)
    blocks = [
        Block(text=" ".join(briefing.reasons)),
        *[Block(tr("What to do"), briefing.action)] * bool(briefing.action),
        Block(
            text=briefing.at_face,
            table=tables.Table(facts, dict(zip(facts, facts, strict=True))) if facts.size else None,
        ),
        Block(chart=tunnel_profile(ground, span, ("tpi",), at_face=True)),
        *([Block(tr("Latest warnings"), table=tables.warnings(ground, near))] if len(near) else []),
    ]
    subtitle = tr(
        "Written {now:%Y-%m-%d %H:%M}. Alerts miss some weak ground, and do not replace a look at the face.",
        now=datetime.now(),
    )
    return Report(
        tr("{project}: {report}", project=project.path.name, report=tr("shift note")),
        subtitle,
        marks(project),
        [Section(HEADLINES[briefing.level], blocks, briefing.level)],
    )
