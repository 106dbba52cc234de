"""Deciding what a file is and which column holds which channel."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from rockdash.channels import CHANNELS, MACHINE_CHANNELS, SECOND, SIGNALS
from rockdash.classes import hydropower_class
from rockdash.errors import RockdashError
from rockdash.reading.headers import Heading, names_design_class, recognise, same_header, stated_unit, unit_named
from rockdash.reading.numbers import decimal_mark, parse_numbers
from rockdash.reading.physics import misfits
from rockdash.reading.sheets import Cells, Sheet
from rockdash.reading.times import Times, parse_times
from rockdash.settings import Options

Kind = Literal["log", "cycles", "recording", "face_log", "design"]
KIND_LABELS: dict[Kind, str] = {
    "log": "Raw log",
    "cycles": "One row per cycle",
    "recording": "Rig recording",
    "face_log": "Face log",
    "design": "Design classes",
}
KIND_CHANNELS: dict[Kind, tuple[str, ...]] = {
    "log": ("time", "date", "chainage", *MACHINE_CHANNELS, "class"),
    "cycles": ("chainage", "from", "to", *MACHINE_CHANNELS, "class", "time", "date", "stable_seconds"),
    "recording": ("time", *SIGNALS, "rpm", "advance_rate", "penetration", "class"),
    "face_log": ("from", "to", "class"),
    "design": ("from", "to", "class"),
}
INTERVAL_KINDS = ("face_log", "design")
_SLOWEST_RECORDING = SECOND / 20
_SLOWEST_LOG = 300 * SECOND  # rows further apart than this, with no standstill among them, are cycles
_FOOTER = r"(?i)\s*(?:(?:grand )?totals?|sum|summe|gesamt|mean|average|mittelwert|合计|总计|平均值?)\s*:?\s*"


class Conditions(Options):
    """What is known about a recording as a whole."""

    rock_class: str | None = None
    sample_rate: float | None = Field(default=None, gt=0, le=1e6)  # Hz
    rpm: float | None = Field(default=None, gt=0)
    advance_rate: float | None = Field(default=None, gt=0)  # mm/min

    def over(self, other: "Conditions") -> "Conditions":
        return other.changed(**self.model_dump(exclude_none=True))


class Layout(BaseModel):
    """A file's kind, and the column and unit of each channel. An empty column name means "none"."""

    model_config = ConfigDict(frozen=True)

    kind: Kind | None = None
    columns: dict[str, str] = {}
    units: dict[str, str] = {}
    conditions: Conditions = Conditions()  # of a recording; never remembered
    header: str = ""  # for remembered choices, a digest of the header that they were made for

    def over(self, other: "Layout") -> "Layout":
        """These choices, with `other` filling what they leave open."""
        units = {c: unit for c, unit in other.units.items() if self.columns.get(c) in (None, other.columns.get(c))}
        filled = {"kind": self.kind or other.kind, "columns": other.columns | self.columns, "units": units | self.units}
        return self.model_copy(update=filled)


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
    given: Layout = field(default_factory=Layout)  # what the user chose, now or for earlier files
    confirmed: set[str] = field(default_factory=set)  # channels whose unit the user has just chosen
    _numbers: dict[str, pd.Series] = field(default_factory=dict)
    _times: Times | None = None

    @property
    def layout(self) -> Layout:
        return Layout(kind=self.kind, columns=self.columns, units=self.units)

    def to_remember(self) -> Layout:
        """The choices that took effect, each unit tied to its column so that it never reaches another."""
        channels = sorted(self.given.columns | self.given.units)
        return Layout(
            kind=self.given.kind,
            columns={c: self.columns.get(c, "") for c in channels if c in KIND_CHANNELS[self.kind]},
            units={channel: unit for channel, unit in self.given.units.items() if channel in self.columns},
            header=_digest(self.sheet),
        )

    def text(self, channel: str) -> pd.Series:
        return self.cells.text[self.columns[channel]]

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
                raise self.problem("time", str(error)) from None
        return self._times

    def problem(self, channel: str, text: str) -> RockdashError:
        return RockdashError(f'{self.sheet.name}, column "{self.columns[channel]}": {text}')


def propose(sheet: Sheet, chosen: Layout, remembered: Sequence[Layout] = (), date_order: str = "auto") -> Draft:
    """Map a sheet by the user's choices, then by earlier choices that fit it, then by names and physics."""
    named = _named_columns(sheet.header)
    if chosen.kind is None and _is_face_log(named):  # machine columns given for a whole folder are not for it
        chosen = Layout(columns={c: v for c, v in chosen.columns.items() if c in KIND_CHANNELS["face_log"]})
    chosen = _checked(sheet, chosen)
    given = chosen.over(_recall(sheet, remembered))
    taken = set(given.columns.values())
    options = {c: {h: found for h, found in named[c].items() if h not in taken} for c in named}
    for channel, column in given.columns.items():
        options[channel] = {column: _heading(channel, column)} if column else {}
    options = {channel: found for channel, found in options.items() if found}

    draft = _read(sheet, options, date_order)
    draft.given, draft.confirmed = given, set(chosen.units)
    draft.columns = {channel: next(iter(found)) for channel, found in options.items()}
    draft.columns |= _best_machine_columns(draft, options, given)
    if len(options.get("class", ())) > 1:
        draft.columns["class"] = max(
            options["class"],
            key=lambda column: (
                names_design_class(column) == (given.kind == "design"),
                _as_logged(draft.cells.text[column]),
            ),
        )
    if "date" in draft.columns and "time" not in draft.columns and "time" not in given.columns:
        draft.columns["time"] = draft.columns.pop("date")
    headings = {c: options.get(c, {}).get(column) or _heading(c, column) for c, column in draft.columns.items()}
    draft.units = {c: heading.unit for c, heading in headings.items() if heading.unit} | given.units
    says_mean = any(headings[channel].says_mean for channel in MACHINE_CHANNELS if channel in headings)
    draft.kind = given.kind or ("recording" if given.conditions != Conditions() else _kind(draft, says_mean))
    draft.columns = {c: draft.columns[c] for c in KIND_CHANNELS[draft.kind] if c in draft.columns}
    if (
        draft.kind not in INTERVAL_KINDS
        and "class" not in given.columns
        and names_design_class(draft.columns.get("class", ""))
    ):
        del draft.columns["class"]  # a forecast is never a label
    draft.units = {channel: unit for channel, unit in draft.units.items() if channel in draft.columns}
    return draft


def _digest(sheet: Sheet) -> str:
    return hashlib.sha256(repr(sheet.header).encode()).hexdigest()[:16]


def _recall(sheet: Sheet, remembered: Sequence[Layout]) -> Layout:
    """Earlier choices for the same header, or else for one that had the chosen columns too."""
    digest = _digest(sheet)
    for old in sorted(remembered, key=lambda layout: layout.header != digest):
        if old.header == digest:
            return old
        columns = {channel: column for channel, column in old.columns.items() if column}
        if columns and set(columns.values()) <= set(sheet.header):
            return Layout(columns=columns, units=old.units)
    return Layout()


def _heading(channel: str, column: str) -> Heading:
    return recognise(column).get(channel) or stated_unit(channel, column)


def _named_columns(header: list[str]) -> dict[str, dict[str, Heading]]:
    """For each channel, the columns whose name fits it, best first."""
    named: dict[str, dict[str, Heading]] = {}
    for column in header:
        for channel, heading in recognise(column).items():
            named.setdefault(channel, {})[column] = heading
    for channel, found in named.items():
        # "Thrust (max)" or "Torque [%]" counts only when there is nothing better, and is then asked about.
        usable = {column: heading for column, heading in found.items() if not heading.foreign_unit} or found
        named[channel] = dict(sorted(usable.items(), key=lambda item: item[1].rank)[:3])
    return named


def names_tunnel_data(sheet: Sheet) -> bool:
    return bool(_named_columns(sheet.header).keys() & {"chainage", "from"})


def _is_face_log(channels: Mapping[str, object]) -> bool:
    return {"from", "to"} <= channels.keys() and not channels.keys() & set(MACHINE_CHANNELS)


def _checked(sheet: Sheet, chosen: Layout) -> Layout:
    """The choices with columns and units spelled as the file and the product spell them."""
    for channel in chosen.columns | chosen.units:
        if channel not in CHANNELS:
            raise RockdashError(f'There is no channel "{channel}". Choose from: {", ".join(CHANNELS)}.')
    columns, units = {}, {}
    for channel, name in chosen.columns.items():
        similar = [h for h in sheet.header if same_header(h, name) or same_header(h.split(" [")[0], name)]
        if name and name not in sheet.header and len(similar) != 1:
            raise RockdashError(
                f'{sheet.name} has no column "{name}". Choose the {channel} column from: {listing(sheet)}.'
            )
        columns[channel] = name if not name or name in sheet.header else similar[0]
    for channel, text in chosen.units.items():
        if (unit := unit_named(channel, text)) is None:
            known = ", ".join(CHANNELS[channel].units) or "none"
            raise RockdashError(f'"{text}" is not a unit of {channel}. Choose from: {known}.')
        units[channel] = unit
    return chosen.model_copy(update={"columns": columns, "units": units})


def listing(sheet: Sheet) -> str:
    more = f" and {len(sheet.header) - 15} more" if len(sheet.header) > 15 else ""
    return ", ".join(column[:40] for column in sheet.header[:15]) + more


def _read(sheet: Sheet, options: dict[str, dict[str, Heading]], date_order: str) -> Draft:
    wanted = sorted({0, *(sheet.header.index(column) for found in options.values() for column in found)})
    if not sheet.top:
        raise RockdashError(f"{sheet.name} has column names but no rows. Export it again.")
    cells = sheet.read(wanted)
    text = cells.text.set_axis([sheet.header[position] for position in wanted], axis=1)
    skip = (text == "").all(axis=1) | text.iloc[:, 0].str.fullmatch(_FOOTER)
    names = [column.split(" [")[0].split(" #")[0] for column in text.columns]
    titles = {*sheet.header, *names} - {""}
    repeated = text.iloc[:, -1].str.strip().isin(titles)
    if repeated.any():
        repeated &= text.apply(lambda column: column.str.strip().isin(titles)).mean(axis=1) > 0.5
    for number, row in text[repeated].iterrows():
        if not all(cell.strip("\ufeff ").startswith(name) for cell, name in zip(row[1:], names[1:], strict=True)):
            raise RockdashError(
                f"{sheet.name}, row {number}: a second header starts here, with its columns in another order. "
                "Save the two parts as separate files."
            )
    if (skip := skip | repeated).any():
        text = text[~skip]
    numeric = [text[c] for channel, found in options.items() if CHANNELS[channel].units for c in found]
    if (decimal := decimal_mark(numeric, sheet.separator)) is None:
        raise RockdashError(
            f"{sheet.name}: a number such as 1,234 may have a decimal comma or a thousands separator here. "
            "Export the file without thousands separators, or as XLSX."
        )
    return Draft(sheet, Cells(text, cells.left_out), decimal, date_order)


def _best_machine_columns(draft: Draft, options: dict[str, dict[str, Heading]], given: Layout) -> dict[str, str]:
    """Among columns with fitting names, the set that obeys the physics best."""
    channels = [channel for channel in MACHINE_CHANNELS if channel in options]
    sets = [dict(zip(channels, columns, strict=True)) for columns in product(*(options[c] for c in channels))]

    def badness(columns: dict[str, str]) -> float:
        values = {}
        for channel, column in columns.items():
            unit = given.units.get(channel) or options[channel][column].unit or CHANNELS[channel].unit
            values[channel] = draft.numbers(column) * CHANNELS[channel].units[unit]
        dead = sum(not (column > 0).any() for column in values.values())
        return sum(1 + misfit.size for misfit in misfits(values)) + 100 * dead

    return min(sets, key=badness) if len(sets) > 1 else sets[0]


def _as_logged(text: pd.Series) -> tuple[bool, bool]:
    """Of two class columns, the logged one is the one written in words or numerals, not digits."""
    distinct = text.unique()
    return any(map(hydropower_class, distinct)), any(not value.isdigit() for value in distinct if value)


def _kind(draft: Draft, says_mean: bool) -> Kind:
    if _is_face_log(draft.columns):
        return "design" if names_design_class(draft.columns.get("class", "")) else "face_log"
    vibrates = any(channel.startswith("vibration") for channel in draft.columns)
    if vibrates and not says_mean and not draft.columns.keys() & {"time", "chainage"}:
        return "recording"
    if says_mean or "time" not in draft.columns or "stable_seconds" in draft.columns:
        return "cycles"
    times = draft.times()
    known = times.values.dropna()
    if known.empty:
        return "log"  # reading it as one gives the message about its times
    steps = known.diff().dropna()
    if not times.clock and max((steps >= 0).mean(), (steps <= 0).mean()) < 0.9:
        return "cycles"
    if np.ptp(known) < _SLOWEST_RECORDING * len(steps) and (vibrates or "chainage" not in draft.columns):
        return "recording"
    motion = [draft.values(name) for name in ("penetration", "advance_rate") if name in draft.columns]
    stands_still = any((values == 0).any() for values in motion)
    return "log" if stands_still or known.drop_duplicates().sort_values().diff().median() <= _SLOWEST_LOG else "cycles"
