"""Face-log intervals that were typed or pasted, read by the same reader as a file."""

import pandas as pd

from rockdash.errors import RockdashError, refusal
from rockdash.findings import Finding
from rockdash.language import tr
from rockdash.reading.files.formats import open_sheet
from rockdash.reading.files.sources import Content
from rockdash.reading.layout import Kind, Layout
from rockdash.reading.proposal import propose
from rockdash.reading.stretches import Site
from rockdash.reading.tables import clean_table

_COLUMNS = ["from", "to", "class"]


def parse_intervals(
    text: str, site: Site, rings: bool = False, header: bool = False, kind: Kind = "face_log"
) -> pd.DataFrame:
    """`from`, `to` and `class` of every row; none is left out.

    They may be `rings`. With `header`, the first line is one, and rows count from the next.
    """
    text = text.strip("\r\n")
    first = text.partition("\n")[0]
    if headless := not header and (any(character.isdigit() for character in first) or "\t\t" in first):
        separator = next((mark for mark in "\t;" if mark in text), ",")
        text = separator.join(_COLUMNS) + separator * (first.count(separator) - 2) + "\n" + text

    def as_typed(found: Finding) -> Finding:
        if found.kind == "comma_unclear":
            return Finding("typed_comma")
        row = found.values.get("row")
        return found.about(row=row - (headless or header)) if isinstance(row, int) else found

    try:
        sheet = open_sheet(tr("The face log"), Content.of(f"{text}\n".encode("utf-8-sig")))
        reading = clean_table(
            propose(sheet, Layout(kind=kind, units={"from": "ring"} if rings and (headless or header) else {})), site
        )
        for note in reading.notes:
            if note.kind == "left_out":
                raise refusal("interval_incomplete", row=note.values["row"])
    except RockdashError as error:
        raise RockdashError(as_typed(error.finding)) from None
    return reading.table.reset_index(drop=True)
