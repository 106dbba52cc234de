"""A report's sections on the ground. Those of the weekly report are `brief`, so that it fits three pages."""

import pandas as pd

from rockdash.analysis import progress, statements
from rockdash.analysis.briefing import HEADLINES, briefing_of, of_stretch
from rockdash.analysis.ground import Ground
from rockdash.language import tr, trn
from rockdash.plots import course, tables
from rockdash.plots.profile import section
from rockdash.plots.strips import CURVE
from rockdash.plots.tables import Columns
from rockdash.project import Project
from rockdash.ratings import RATINGS
from rockdash.report.blocks import Block, Section
from rockdash.tunnel.geology.face_log import as_driven

_ROWS = 5


def _reaches_face(project: Project, ground: Ground) -> bool:
    return ground.cycles["cycle"].max() == len(project.extract())


def briefing(project: Project, ground: Ground) -> list[Section]:
    """That of today if the stretch ends at the face, and otherwise that of its last cycle."""
    if ground.cycles.empty:
        return []
    said = briefing_of(project) if (now := _reaches_face(project, ground)) else of_stretch(ground)
    text = " ".join([*said.reasons, *[tr("What to do: {action}", action=said.action)] * bool(said.action)])
    facts = " · ".join(tr("{subject}: {text}", subject=title, text=value) for title, value in said.facts().items())
    title = HEADLINES[said.level] + tr(" (at the end of this stretch)") * (not now)
    return [Section(title, [Block(text=text), *[Block(text=facts)] * bool(facts)], said.level)]


def the_section(project: Project, ground: Ground, brief: bool) -> list[Block]:
    chosen = project.manifest.preferences
    logged = [name for name in ground.logged if name not in chosen.hidden][: 2 if brief else None]
    tracks = chosen.tracks[: 2 if brief else None]
    text = tr("Driving goes from left to right. Behind each curve lies the middle half of the mapped class's values.")
    return [Block(text=text, chart=section(ground, tracks, logged, None, CURVE + 10, _reaches_face(project, ground)))]


def _newest(ground: Ground, table: pd.DataFrame, brief: bool) -> pd.DataFrame:
    order = as_driven(table.reset_index(names="row"), -1 if ground.backwards else 1)["row"][::-1]
    return table.loc[order[:_ROWS] if brief else order]


def against_design(ground: Ground, brief: bool) -> list[Block]:
    if (stretches := ground.against_design).empty:
        return [Block(text=statements.of_design(ground))] * bool(len(ground.design))
    blocks = [Block(text=statements.of_design(ground), table=tables.deviation_matrix(stretches, ground.scheme))]
    if len(worse := stretches[stretches["step"] > 0]):
        heading = (
            tr("Worse than design (the newest {shown} of {count})", shown=_ROWS, count=len(worse))
            if brief and len(worse) > _ROWS
            else tr("Worse than design, newest first")
        )
        blocks.append(Block(heading, table=tables.deviations(ground, _newest(ground, worse, brief))))
    return blocks


def the_progress(ground: Ground, brief: bool) -> list[Block]:
    blocks = [Block(text=text) for text in [progress.of_band(ground)] if text]
    if len(days := progress.by_day(ground)):
        blocks.insert(
            0,
            Block(
                text=progress.of_progress(ground) + " " + tr("Only boring in this stretch counts."),
                chart=course.progress(ground, days, 280 if brief else 420),
            ),
        )
        blocks.append(Block(table=tables.advance_by_class(progress.by_class(ground))))
    return blocks


def warnings(ground: Ground, brief: bool) -> list[Block]:
    found, blocks = ground.warnings.iloc[::-1], [Block(text=_of_warnings(ground, brief))]
    if len(found):
        blocks = [Block(text=blocks[0].text, table=tables.warnings(ground, found[:_ROWS] if brief else found, brief))]
    if len(ground.events) and ground.by_chainage and not brief:
        blocks.append(
            Block(
                tr("Events"),
                statements.of_collapses(ground),
                table=tables.events(ground, _newest(ground, ground.events, brief)),
            )
        )
    return blocks


def _of_warnings(ground: Ground, brief: bool) -> str:
    found, unchecked = ground.warnings, (ground.cycles["alert"] == "unknown").sum()
    if unchecked == len(ground.cycles):
        return tr("There are no machine data that could be checked for weak ground here.")
    length = tr(", {metres:,.0f} m in all", metres=(found["to"] - found["from"]).sum()) * ground.by_chainage
    red = (found["level"] == "red").sum()
    sentences = [
        trn(
            "The briefing was amber or red in {count:,} section{length}, and red in {red} of them.",
            "The briefing was amber or red in {count:,} sections{length}, and red in {red} of them.",
            len(found),
            length=length,
            red=red,
        )
        if len(found)
        else tr("The machine's data raised no warning here."),
        tr("Warnings miss some weak ground."),
        *[trn("{count:,} cycle could not be checked.", "{count:,} cycles could not be checked.", unchecked)]
        * bool(unchecked),
        *[tr("These are the newest {rows}; the workbook lists all.", rows=_ROWS)] * (brief and len(found) > _ROWS),
    ]
    return " ".join(sentences)


def mapping(ground: Ground) -> list[Block]:
    """The face log of the stretch, with up to five of its further columns."""
    if ground.mapped.empty or not ground.by_chainage:
        return []
    logged: Columns = {
        name: (title, "%.4g") if name in RATINGS else title for name, title in list(ground.logged.items())[:5]
    }
    table = ground.mapped.iloc[:: -1 if ground.backwards else 1]
    return [Block(table=tables.section_table(ground, table, {}, {"class": tr("Class")} | logged))]
