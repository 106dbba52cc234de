"""A file whose candidate columns have been read, before anything is checked."""

import hashlib
from dataclasses import dataclass, field

import pandas as pd

from rockdash.channels import CHANNELS
from rockdash.errors import RockdashError, refusal
from rockdash.reading.files.sheets import Cells, Sheet
from rockdash.reading.headers import Heading
from rockdash.reading.layout import KIND_CHANNELS, Kind, Layout
from rockdash.reading.numbers import decimal_mark, parse_numbers
from rockdash.reading.times import Times, parse_times

_MOST_LOGGED = 60  # columns of a face log
_FOOTER = r"(?:(?:grand )?totals?|sum|summe|gesamt|mean|average|mittelwert|合计|总计|平均值?) *[:：]?"


@dataclass
class Draft:
    """A file with its proposed layout, before anything is checked."""

    sheet: Sheet
    cells: Cells  # columns are named by header
    decimal: str
    date_order: str
    kind: Kind = "cycles"
    columns: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)  # only those that a header or the user gave
    kept: dict[str, str] = field(default_factory=dict)
    given: Layout = field(default_factory=Layout)  # what the user chose, now or for earlier files
    confirmed: set[str] = field(default_factory=set)  # channels whose unit the user has just chosen
    _numbers: dict[str, pd.Series] = field(default_factory=dict)
    _times: Times | None = None

    @property
    def layout(self) -> Layout:
        return Layout(kind=self.kind, columns=self.columns, units=self.units, kept=self.kept)

    def to_remember(self) -> Layout:
        """The choices that took effect, each unit tied to its column so that it never reaches another."""
        channels = sorted(self.given.columns | self.given.units)
        return Layout(
            kind=self.given.kind,
            columns={c: self.columns.get(c, "") for c in channels if c in KIND_CHANNELS[self.kind]},
            units={channel: unit for channel, unit in self.given.units.items() if unit and channel in self.columns},
            kept={name: "" for name, column in self.given.kept.items() if not column} | self.kept,
            header=digest(self.sheet),
        )

    def text(self, channel: str) -> pd.Series:
        return self.cells.text[(self.columns | self.kept)[channel]]

    def scale(self, channel: str) -> float:
        return CHANNELS[channel].units[self.units.get(channel, CHANNELS[channel].unit)]

    def numbers(self, column: str) -> pd.Series:
        if column not in self._numbers:
            self._numbers[column] = parse_numbers(self.cells.text[column], self.decimal)
        return self._numbers[column]

    def values(self, channel: str) -> pd.Series:
        return self.numbers(self.columns[channel]) * self.scale(channel)

    def times(self) -> Times:
        if self._times is None:
            text = self.text("time")
            if "date" in self.columns and not text.str.contains(r"\d[-/.]\d+[-/.]\d").any():
                text = self.text("date").str.removesuffix(" 00:00:00") + " " + text
            try:
                scale = self.scale("time") if "time" in self.units else None
                self._times = parse_times(text, self.decimal, scale, self.date_order)
            except RockdashError as error:
                raise self.problem("time", error.finding.kind, **error.finding.values) from None
        return self._times

    def problem(self, channel: str, kind: str, /, **values: object) -> RockdashError:
        return refusal(
            kind, file=self.sheet.name, column=(self.columns | self.kept)[channel], channel=channel, **values
        )


def digest(sheet: Sheet) -> str:
    return hashlib.sha256(repr(sheet.header).encode()).hexdigest()[:16]


def listing(sheet: Sheet) -> str:
    return ", ".join(column[:40] for column in sheet.header[:15]) + ", …" * (len(sheet.header) > 15)


def read_columns(
    sheet: Sheet, options: dict[str, dict[str, Heading]], further: list[str], date_order: str, everything: bool
) -> Draft:
    wanted = sorted({0, *(sheet.header.index(column) for found in (*options.values(), further) for column in found)})
    wanted = sorted({*wanted, *range(min(len(sheet.header), _MOST_LOGGED) * everything)})
    if not sheet.top:
        raise refusal("no_rows", file=sheet.name)
    cells = sheet.read(wanted)
    text = cells.text.set_axis([sheet.header[position] for position in wanted], axis=1)
    first = text.iloc[:, 0].str.strip()
    skip = ((first == "") & (text.iloc[:, 1:] == "").all(axis=1)) | first.str.fullmatch(_FOOTER, case=False)
    names = [column.split(" [")[0].split(" #")[0] for column in text.columns]
    titles = {*sheet.header, *names} - {""}
    repeated = text.iloc[:, -1].str.strip().isin(titles)
    if repeated.any():
        repeated &= text.apply(lambda column: column.str.strip().isin(titles)).mean(axis=1) > 0.5
    for number, row in text[repeated].iterrows():
        if not all(cell.strip("\ufeff ").startswith(name) for cell, name in zip(row[1:], names[1:], strict=True)):
            raise refusal("second_header", file=sheet.name, row=number)
    if (skip := skip | repeated).any():
        text = text[~skip]
    numeric = [text[c] for channel, found in options.items() if CHANNELS[channel].units for c in found]
    if (decimal := decimal_mark([*numeric, *(text[column] for column in further)], sheet.separator)) is None:
        raise refusal("comma_unclear", file=sheet.name)
    return Draft(sheet, Cells(text, cells.left_out), decimal, date_order)
