"""What a file is, and which column holds which channel."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime

from rockdash.channels import MACHINE_CHANNELS, SIGNALS
from rockdash.language import N_, Labels
from rockdash.ratings import RATINGS
from rockdash.settings import Options

Kind = Literal["log", "cycles", "recording", "face_log", "design", "rings", "events"]
KIND_LABELS: Labels[Kind, str] = Labels(
    {
        "log": N_("Raw log"),
        "cycles": N_("One row per cycle"),
        "recording": N_("Rig recording"),
        "face_log": N_("Face log"),
        "design": N_("Design classes"),
        "rings": N_("Ring table"),
        "events": N_("Events"),
    }
)
_STRETCH = ("from", "to", "chainage", "length", "ring")
KIND_CHANNELS: dict[Kind, tuple[str, ...]] = {
    "log": ("time", "date", "chainage", "ring", *MACHINE_CHANNELS, "class"),
    "cycles": ("chainage", "from", "to", "ring", *MACHINE_CHANNELS, "class", "time", "date", "stable_seconds"),
    "recording": ("time", *SIGNALS, "rpm", "advance_rate", "penetration", "class"),
    "face_log": (*_STRETCH, "class", *RATINGS),
    "design": (*_STRETCH, "class", *RATINGS),
    "events": (*_STRETCH, "type", "note"),
    "rings": ("ring", "chainage", "from"),
}
KEEPING = ("log", "cycles")  # the kinds that can keep further columns
INTERVAL_KINDS = ("face_log", "design", "rings", "events")  # the kinds that hold no machine data


class Conditions(Options):
    """What is known about a recording as a whole."""

    rock_class: str | None = None
    sample_rate: float | None = Field(default=None, gt=0, le=1e6, title=N_("The sampling rate"))  # Hz
    rpm: float | None = Field(default=None, gt=0, title=N_("The speed"))
    advance_rate: float | None = Field(default=None, gt=0, title=N_("The advance rate"))  # mm/min
    start: NaiveDatetime | None = Field(default=None, title=N_("The start"))  # on the clock

    def over(self, other: "Conditions") -> "Conditions":
        return other.changed(**self.model_dump(exclude_none=True))


class Layout(BaseModel):
    """A file's kind, and the column and unit of each channel.

    An empty column name means "none", and an empty unit "whatever the header says, or else the usual one".
    """

    model_config = ConfigDict(frozen=True)

    kind: Kind | None = None
    columns: dict[str, str] = {}
    units: dict[str, str] = {}
    kept: dict[str, str] = {}  # further columns, by their channel's name
    conditions: Conditions = Conditions()  # of a recording; never remembered
    confirmed: bool = False  # the user says that it is right, whatever it contradicts; never remembered
    answered: tuple[str, ...] = ()  # or says so of just these questions
    header: str = ""  # for remembered choices, a digest of the header that they were made for

    @property
    def is_chosen(self) -> bool:
        return bool(self.kind or self.columns or self.units or self.kept)

    def for_all(self, kept: Iterable[str]) -> "Layout":
        """The choices that make another file read just like this one, whichever of `kept` it has so far."""
        units = {channel: self.units.get(channel, "") for channel in self.columns}
        return Layout(kind=self.kind, columns=self.columns, units=units, kept=dict.fromkeys(kept, "") | self.kept)

    def accepts(self, question: str) -> bool:
        return self.confirmed or question in self.answered

    def over(self, other: "Layout") -> "Layout":
        """These choices, with `other` filling what they leave open."""
        units = {c: unit for c, unit in other.units.items() if self.columns.get(c) in (None, other.columns.get(c))}
        columns = {
            c: column for c, column in other.columns.items() if not column or column not in self.columns.values()
        }
        filled = {"kind": self.kind or other.kind, "columns": columns | self.columns, "units": units | self.units}
        return self.model_copy(update=filled | {"kept": other.kept | self.kept})
