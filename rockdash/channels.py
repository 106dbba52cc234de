"""The quantities that a file can hold, with their units and physical limits."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from rockdash.language import N_, tr

SECOND = 1_000_000  # times are whole microseconds, so that durations add up exactly


@dataclass(frozen=True)
class Channel:
    """A measured quantity. `units` maps each accepted unit to its size in the first one."""

    label: str
    units: Mapping[str, float] = field(default_factory=dict)
    limit: float = math.inf  # no tunnel boring machine goes past this
    least: float = 0  # nor bores with less

    @property
    def unit(self) -> str:
        return next(iter(self.units), "")

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


_GRAVITY = 9.80665
_LENGTH = {"m": 1, "km": 1e3, "mm": 1e-3, "ft": 0.3048}
_ACCELERATION = {"m/s²": 1, "g": _GRAVITY, "mm/s²": 1e-3}

CHANNELS = {
    "time": Channel(N_("Time"), {"s": 1, "ms": 1e-3, "min": 60, "h": 3600}),
    "date": Channel(N_("Date, if apart from the time")),
    "chainage": Channel(N_("Chainage"), _LENGTH),
    "from": Channel(N_("From chainage"), _LENGTH | {"ring": 1}),
    "to": Channel(N_("To chainage"), _LENGTH | {"ring": 1}),
    "ring": Channel(N_("Ring number")),
    "length": Channel(N_("Length"), _LENGTH),
    **{name: Channel(name.upper()) for name in ("rmr", "q", "bq", "gsi")},
    "type": Channel(N_("Type of event")),
    "note": Channel(N_("Note")),
    "rpm": Channel(N_("Cutterhead speed"), {"rev/min": 1, "rev/s": 60, "rad/s": 30 / math.pi}, 30, 0.3),
    "torque": Channel(N_("Torque"), {"kN·m": 1, "MN·m": 1e3, "N·m": 1e-3, "t·m": _GRAVITY}, 1e5, 15),
    "power": Channel(N_("Power"), {"kW": 1, "MW": 1e3, "W": 1e-3}, 3e4, 5),
    "penetration": Channel(N_("Penetration"), {"mm/rev": 1, "m/rev": 1e3, "in/rev": 25.4}, 200, 0.1),
    "thrust": Channel(N_("Thrust"), {"kN": 1, "MN": 1e3, "N": 1e-3, "t": _GRAVITY}, 3e5, 150),
    "advance_rate": Channel(
        N_("Advance rate"), {"mm/min": 1, "m/h": 1000 / 60, "mm/s": 60, "cm/min": 10, "m/min": 1e3}, 1000, 0.3
    ),
    "vibration": Channel(N_("Vibration"), _ACCELERATION),
    "vibration_x": Channel(N_("Vibration x"), _ACCELERATION),
    "vibration_y": Channel(N_("Vibration y"), _ACCELERATION),
    "vibration_z": Channel(N_("Vibration z"), _ACCELERATION),
    "stable_seconds": Channel(N_("Stable time"), {"s": 1, "min": 60}),
    "class": Channel(N_("Rock class")),
}

PAPER_CHANNELS = (N_("rpm"), "torque", "power", "penetration", "thrust")  # the default features
MACHINE_CHANNELS = (*PAPER_CHANNELS, "advance_rate")
SIGNALS = ("thrust", "torque", "vibration", "vibration_x", "vibration_y", "vibration_z")
STATISTICS = {
    "max": N_("maximum"),
    "min": N_("minimum"),
    "peak": N_("peak"),
    "mean": N_("mean"),
    "var": N_("variance"),
    "rms": "RMS",
    "q1": N_("lower quartile"),
    "q2": N_("median"),
    "q3": N_("upper quartile"),
}
# How a stroke went, whatever the stable-stage rule: its length (m) and time (s), its fluctuation, and its ramp-up.
STROKE_MEASURES = (
    *("stroke_length", "stroke_time", "stroke_swing_ratio", "stroke_swing_tpi", "stroke_swing_fpi"),
    *(f"stroke_{fit}_{part}" for fit in ("torque", "thrust", "loads") for part in ("slope", "r2")),
)
POWER_FACTOR = 2 * math.pi / 60  # kW per (rev/min × kN·m)

_DERIVED = {
    "rate": (N_("Penetration rate"), "mm/min"),
    "fpi": ("FPI", "kN"),
    "tpi": ("TPI", "kN·m"),
    "specific_energy": (N_("Specific energy"), "MJ/m³"),
    "torque_ratio": (N_("Torque ratio"), ""),
}
_MEASURED = re.compile(rf"({'|'.join(SIGNALS)})_(?:slaf_([\d.]+)|({'|'.join(STATISTICS)}))")
# The columns that stand beside the channels in tables of cycles and of their answers.
_TAKEN = re.compile(
    "(p|prior|stable|chainage|last|log|logged|from|trained|chance|weak|cut|saved|stroke|usual)_.*|.*_slaf_.*|start|end|first|last|"
    "source|file|row|copy|cycle|metres|seconds|bored|plateau|advance|interval|pace|spikes|frozen|straddles|"
    "suspicious|excluded|unfinished|unfamiliar|predicted|confidence|disagrees|place|threshold|stage|kept|recording|mended|"
    "by_ring|alert|resistance|drop|readvance|outside_band|checked|by_hand|doubt"
)


def is_kept(feature: str) -> bool:
    """Whether a feature is one of the user's own columns."""
    return feature not in CHANNELS and feature not in _DERIVED and not _MEASURED.fullmatch(feature)


def kept_name(header: str) -> str:
    """The name of a kept column: its header, unit and all, changed only where it would clash.

    >>> [kept_name(header) for header in ("Gripper pressure [bar]", "p_left", "flow, in")]
    ['Gripper pressure [bar]', 'P left', 'flow in']
    """
    name = " ".join(re.sub("[,，]", " ", header).split())
    return name if is_kept(name) and not _TAKEN.fullmatch(name) else name.replace("_", " ").capitalize()


def channels_of(columns: Iterable[str]) -> list[str]:
    """Those of a log's columns that get a trace and a stable mean."""
    return [name for name in columns if name in MACHINE_CHANNELS or (is_kept(name) and not _TAKEN.fullmatch(name))]


def signal_of(feature: str) -> str:
    """The signal that a statistic or a SLAF energy is of. Any other feature is its own."""
    return measured[1] if (measured := _MEASURED.fullmatch(feature)) else feature


def describe(feature: str, cutters: int | None = None) -> Channel:
    """The label and unit under which a trace or a feature is shown. SLAF is shown in decibels.

    >>> describe("vibration_x_slaf_65").title, describe("torque_var").title
    ('Vibration x SLAF 65 Hz (dB)', 'Torque variance ((kN·m)²)')
    """
    if feature in CHANNELS:
        return replace(CHANNELS[feature], label=tr(CHANNELS[feature].label))
    if feature in _DERIVED:
        label, unit = _DERIVED[feature]
        if feature in ("fpi", "tpi"):
            unit = (
                tr("{load}/cutter per mm/rev", load=unit)
                if cutters
                else tr("{load}, whole head, per mm/rev", load=unit)
            )
        return Channel(tr(label), {unit: 1})
    if not (measured := _MEASURED.fullmatch(feature)):
        own = re.fullmatch(r"(.+?) ?[(\[（]([^()\[\]]+)[)\]）]", feature)
        return Channel(own[1], {own[2]: 1}) if own else Channel(feature)
    signal, centre, statistic = measured.groups()
    if centre:
        return Channel(f"{describe(signal).label} SLAF {centre} Hz", {"dB": 1})
    unit = CHANNELS[signal].unit
    if statistic == "var":
        unit = f"{unit}²" if unit.isalpha() else f"({unit})²"
    return Channel(
        tr("{signal} {statistic}", signal=describe(signal).label, statistic=tr(STATISTICS[statistic])), {unit: 1}
    )
