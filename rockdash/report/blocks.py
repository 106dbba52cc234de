"""The parts that a report is made of. All text in them is plain."""

from dataclasses import dataclass, field

from rockdash.language import current
from rockdash.plots.tables import Table
from rockdash.plots.theme import Figure


@dataclass(frozen=True)
class Block:
    """A heading, sentences, and a chart or a table, which stay together on a printed page."""

    heading: str = ""
    text: str = ""
    chart: Figure | None = None
    table: Table | None = None


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    level: str = ""  # of the briefing, whose colour the title then takes


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    marks: list[tuple[str, str]] = field(default_factory=list)  # what a reader must know first, short and in full
    sections: list[Section] = field(default_factory=list)
    language: str = field(default_factory=current)
