"""A report's figures as an Excel workbook."""

import io
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
import xlsxwriter

from rockdash.analysis import progress, ranking
from rockdash.analysis.ground import INDICES, Ground
from rockdash.channels import describe
from rockdash.language import tr
from rockdash.plots import tables, theme
from rockdash.plots.tables import PERCENT, Columns, Table
from rockdash.project import Project
from rockdash.project.answers import by_recording
from rockdash.ratings import RATINGS
from rockdash.report import provenance
from rockdash.report.content import marks, scoped_ground
from rockdash.report.scope import KINDS, Scope, class_sections
from rockdash.tunnel.weak_ground import LEVEL_TITLES

_CLASS_COLUMNS = ("class", "mapped", "predicted", "design")


def to_workbook(project: Project, scope: Scope) -> bytes:
    ground = scoped_ground(project, scope)
    sheets = (
        {tr("Sections"): [_sections(ground)], tr("Cycles"): [_cycles(ground, project.extract().channels)]}
        if ground
        else _rig_sheets(project)
    )
    if ground and len(stretches := ground.against_design):
        sheets[tr("Design against actual")] = [
            tables.deviation_matrix(stretches, ground.scheme),
            tables.deviations(ground, stretches, True),
        ]
    if ground and ground.by_chainage and len(ground.events):
        sheets[tr("Events")] = [tables.events(ground, ground.events, numbers=True)]
    if ground and len(days := progress.by_day(ground)):
        sheets[tr("Progress")] = [tables.advance_by_class(progress.by_class(ground)), tables.daily(days)]
    if run := project.run_that_fits():
        titles: Columns = {
            str(rank): tr("Predicted as {name}", name=name) for rank, name in enumerate(run.scheme.names)
        }
        matrix = pd.DataFrame(run.confusion, columns=list(titles)).assign(mapped=run.scheme.names)
        confusion = Table(matrix, {"mapped": tr("Mapped class"), **titles})
        sheets[tr("Scores")] = [
            tables.leaderboard(ranking.leaderboard(ranking.rivals(project, run))),
            tables.class_scores(run),
            confusion,
        ]
    notices = (
        [Table(pd.DataFrame({"mark": list(map(" ".join, found))}), {"mark": tr("Take note")})]
        if (found := marks(project))
        else []
    )
    sheets[tr("Settings")] = [provenance.facts(project, scope), *notices, provenance.inputs(project)]

    heading = [tr("Range: {scope}.", scope=scope)] * bool(ground) + [headline for headline, _ in found]

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        writer = _Writer(book, theme.class_colours(project.extract().scheme))
        for name, parts in sheets.items():
            writer.add_sheet(name, parts, " ".join(heading))
    return content.getvalue()


def _levels(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.assign(
        **{column: table[column].map({level: title.lower() for level, title in LEVEL_TITLES.items()}).astype("str")}
    )


def _sections(ground: Ground) -> Table:
    kinds = {**class_sections(ground), "warning": _levels(ground.warnings, "level")}
    table = pd.concat([intervals.assign(kind=kind) for kind, intervals in kinds.items()], ignore_index=True)
    table = table.assign(length=table["to"] - table["from"], along=table["from"] * (-1 if ground.backwards else 1))
    table = table.sort_values(["kind", "along"]).assign(kind=table["kind"].map(dict(KINDS)))
    length: Columns = {
        "length": (tr("Length (m)") if ground.by_chainage else tr("Length (cycles)"), "%,.1f"),
        "class": tr("Class"),
    }
    length |= {"level": tr("Level"), "reason": tr("Reason"), "note": tr("Acknowledged")}
    logged: Columns = {name: (title, "%.2f") if name in RATINGS else title for name, title in ground.logged.items()}
    return tables.section_table(ground, table, {"kind": tr("Kind")}, length | logged, numbers=True)


def _cycles(ground: Ground, channels: list[str]) -> Table:
    columns: Columns = {
        "cycle": tr("Cycle"),
        "chainage": (tr("Chainage (m)"), "%,.2f"),
        **({"ring": (tr("Ring"), "%d")} if ground.cycles["ring"].count() else {}),
        "time": tr("Start"),
        "class": tr("Mapped class"),
    }
    columns["logged_class"] = tr("As logged")
    if ground.run:
        columns |= {"predicted": tr("Predicted class"), **tables.chances(ground.cycles), "trained_on": tr("Trained on")}
        columns |= {
            "last_mapped": tr("Last mapped when predicted"),
            "chance_worse": (tr("Chance of worse than last mapped"), PERCENT),
            "unfamiliar": tr("Outside training experience"),
        }
    columns |= {
        "alert": tr("Alert"),
        "weak_ground": tr("Weak-ground warning"),
        "stable_seconds": (tr("Stable time (s)"), "%,.0f"),
    }
    columns |= {name: (describe(name, ground.cutters).title, "%,.2f") for name in (*channels, *INDICES)}
    columns |= {"outside_band": tr("Outside the band")} if ground.band else {}
    return Table(
        _levels(ground.cycles, "alert"),
        columns
        | {
            "suspicious": tr("Note"),
            "by_hand": tr("Stage by hand because"),
            "excluded": tr("Excluded because"),
            "file": tr("File"),
        },
    )


def _rig_sheets(project: Project) -> dict[str, list[Table]]:
    columns = tables.WINDOW_PLACE | {"class": tr("Mapped class")}
    if project.run_that_fits() is None:
        return {tr("Windows"): [Table(project.samples(), columns)]}
    answers = project.classify()
    columns |= {"predicted": tr("Predicted class"), **tables.chances(answers), "trained_on": tr("Trained on")}
    return {tr("Windows"): [Table(answers, columns)], tr("Recordings"): [tables.recordings(by_recording(answers))]}


class _Writer:
    def __init__(self, book: Any, colours: Mapping[str, str]) -> None:
        self.book = book
        self.header = book.add_format(
            {"bold": True, "bg_color": "#e6eef0", "text_wrap": True, "valign": "top", "bottom": 1}
        )
        self.moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.numbers = [
            book.add_format({"num_format": "#,##0" + ".00"[: digits and digits + 1]}) for digits in range(3)
        ]
        self.classes = {
            name: book.add_format({"bg_color": colour, "font_color": theme.ink_on(colour), "align": "center"})
            for name, colour in colours.items()
        }

    def add_sheet(self, name: str, parts: list[Table], notice: str) -> None:
        sheet, top = self.book.add_worksheet(name), 0
        sheet.freeze_panes(1, 1)
        sheet.set_header(notice)
        widths: dict[int, int] = {}
        for part in parts:
            for column, (key, (title, values)) in enumerate(zip(part.columns, part.with_units().items(), strict=True)):
                sheet.write_string(top, column, title, self.header)
                self._write(sheet, top + 1, column, values.reset_index(drop=True).dropna(), key, part.style(key))
                longest = 19 if values.dtype.kind == "M" else values.str.len().max() if values.dtype == "str" else 0
                widths[column] = max(widths.get(column, 13), min(int(0 if pd.isna(longest) else longest) + 2, 70))
            top += len(part.data) + 2
        for column, width in widths.items():
            sheet.set_column(column, column, width)
        if len(parts) == 1:
            sheet.autofilter(0, 0, len(parts[0].data), len(widths) - 1)

    def _write(self, sheet: Any, top: int, column: int, values: pd.Series, key: str, style: str) -> None:
        """Each cell is written by its type. The general `write` would turn the text "=1+1" into a formula."""
        digits = re.search(r"\.(\d)", style)
        number = self.numbers[min(int(digits[1]), 2) if digits else 0]
        for row, value in zip(values.index + top, values.tolist(), strict=True):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float):
                sheet.write_number(row, column, value, number)
            elif isinstance(value, pd.Timestamp):
                sheet.write_datetime(row, column, value, self.moment)
            elif value:
                sheet.write_string(row, column, str(value), self.classes.get(value) if key in _CLASS_COLUMNS else None)
