"""A synthetic drive, for the demo and the tests. No number from it says anything about real rock.

Magnitudes follow an 8 m open TBM in limestone: about 60 mm/min on the plateau, 1.8 m strokes, and
classes that overlap widely, because strength, cutter wear and the operator vary within each class.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.channels import PAPER_CHANNELS, POWER_FACTOR
from rockdash.language import N_
from rockdash.samples import Floats

DAY = 86_400
START_CHAINAGE = 12_000.0
START_TIME = pd.Timestamp("2026-03-02")

# Typical rpm, torque (kN·m), penetration (mm/rev) and thrust (kN), and roughness, of each class.
_TYPICAL = {
    "II": (6.9, 2750, 7.6, 15_500, 0.05),
    "III": (6.6, 2700, 10.0, 14_000, 0.07),
    "IV": (5.3, 1800, 11.5, 9500, 0.10),
    "V": (4.7, 1550, 11.4, 8300, 0.15),
}
_SPREAD = np.array([0.14, 0.33, 0.22, 0.25])  # standard deviation of the logarithms within a class
_MOST = np.array([7.6, 3900, 18, 19_500])  # what the machine can give
_NEXT = {"II": ["III", "III", "IV"], "III": ["II", "IV", "IV"], "IV": ["III", "III", "V"], "V": ["IV"]}
_LENGTH = {"II": 65, "III": 130, "IV": 50, "V": 35}  # m, typical


@dataclass(frozen=True)
class Geology:
    """Intervals (`from`, `to`, `class`) along the drive, and the stretch where the head nearly stalls."""

    intervals: pd.DataFrame
    fault: tuple[float, float]

    def face_log(self, up_to: float) -> pd.DataFrame:
        """What a geologist would have mapped as far as a chainage."""
        mapped = self.intervals[self.intervals["from"] < up_to]
        return mapped.assign(to=mapped["to"].clip(upper=round(up_to, 1)))

    def described(self, up_to: float) -> pd.DataFrame:
        """The face log with a lithology and the water that was seen."""
        mapped = self.face_log(up_to)
        rock = np.where(
            mapped["class"] == "V", N_("fault breccia"), np.where(mapped.index % 6 < 4, N_("limestone"), N_("marl"))
        )
        water = mapped["class"].map({"IV": N_("dripping"), "V": N_("flowing")}).fillna(N_("dry"))
        return mapped.assign(**{N_("Lithology"): rock, N_("Water"): water})

    def events(self, face: float) -> pd.DataFrame:
        """A collapse in the fault zone, an inflow before it, and a forecast ahead of the face."""
        low, high = np.round(self.fault, 1)
        rows = [
            (low - 14, low - 11, N_("inflow"), N_("about 5 l/s from the crown")),
            (low, high, N_("collapse"), N_("fault zone; steel ribs and grout")),
            (round(face) + 30, round(face) + 45, N_("forecast"), N_("seismic reflector")),
        ]
        return pd.DataFrame(rows, columns=["from", "to", "type", "note"])

    def design(self, up_to: float) -> pd.DataFrame:
        """What boreholes 100 m apart would have led a designer to expect."""
        starts = np.arange(START_CHAINAGE, up_to, 100)
        found = self.intervals["class"].iloc[np.searchsorted(self.intervals["from"], starts + 50) - 1]
        return pd.DataFrame({"from": starts, "to": starts + 100, "design class": found.to_numpy()})


def simulate_geology(seed: int, metres: float) -> Geology:
    """An opening that meets every class, with a fault zone in it, and then random ground."""
    rng = np.random.default_rng([seed, 0])
    opening = ["IV", "V", "III", "II", "III", "IV", "III", "II", "IV", "V", "IV"]
    rows: list[tuple[float, float, str]] = []
    at = START_CHAINAGE
    while at < START_CHAINAGE + metres or len(rows) < len(opening):
        name = opening[len(rows)] if len(rows) < len(opening) else str(rng.choice(_NEXT[rows[-1][2]]))
        end = round(at + _LENGTH[name] * rng.uniform(0.6, 1.4), 1)
        rows.append((at, end, name))
        at = end
    middle = (rows[9][0] + rows[9][1]) / 2
    return Geology(pd.DataFrame(rows, columns=["from", "to", "class"]), (middle - 2.5, middle + 2.5))


def simulate_days(geology: Geology, days: int, seed: int) -> Iterator[pd.DataFrame]:
    """One 1 Hz log a day, with cycles running on across midnight."""
    rng = np.random.default_rng([seed, 1])
    chainage, drift = START_CHAINAGE, np.zeros(4)
    pending: Floats = np.zeros((0, 6))
    for day in range(days):
        blocks, length = [pending], len(pending)
        while length < DAY:
            shared = rng.normal() * np.array([0.5, 0.8, -0.1, 0.8])  # stronger rock raises the loads together
            drift = 0.8 * drift + 0.6 * (shared + rng.normal(size=4) * np.array([0.87, 0.6, 1.0, 0.6]))
            standstill = rng.uniform(300, 1200) if rng.random() < 0.9 else rng.uniform(3600, 16_000)
            block = np.vstack([np.zeros((int(standstill), 5)), _cycle(rng, geology, chainage, drift)])
            position = chainage + np.cumsum(block[:, 0] * block[:, 3]) / 60_000
            blocks.append(np.column_stack([position, block]))
            chainage, length = position[-1], length + len(block)
        rows = np.vstack(blocks)
        pending = rows[DAY:]
        log = pd.DataFrame(rows[:DAY], columns=["chainage", *PAPER_CHANNELS])
        log = log.round({"chainage": 3, "rpm": 2, "torque": 0, "power": 0, "penetration": 2, "thrust": 0})
        log.insert(0, "time", pd.date_range(START_TIME + pd.Timedelta(days=day), periods=DAY, freq="s"))
        yield log


def simulate_bursts(geology: Geology, log: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Four seconds of vibration at 200 Hz in every ten minutes of boring. Better rock rings higher and louder."""
    rng, seconds, parts = np.random.default_rng([seed, 2]), np.arange(800) / 200, []
    moments = log.iloc[::600].query("penetration > 3")
    for time, chainage in zip(moments["time"], moments["chainage"], strict=True):
        rank = list(_TYPICAL).index(
            geology.intervals["class"].iloc[np.searchsorted(geology.intervals["from"], chainage) - 1]
        )
        tone = np.sin(2 * np.pi * rng.normal(68 - 11 * rank, 7) * seconds) * rng.lognormal(-0.3 * rank, 0.4)
        values = (tone + 0.5 * rng.normal(size=len(seconds))).round(2)
        parts.append(pd.DataFrame({"time": time + pd.to_timedelta(5 * np.arange(800), unit="ms"), "vibration": values}))
    return pd.concat(parts, ignore_index=True)


def _wander(rng: np.random.Generator, rows: int, seconds: int) -> Floats:
    """Noise of unit size that changes over about `seconds`."""
    return np.interp(np.arange(rows) / seconds, np.arange(rows // seconds + 2), rng.normal(size=rows // seconds + 2))


def _cycle(rng: np.random.Generator, geology: Geology, chainage: float, drift: Floats) -> Floats:
    """Idling, ramp, plateau with dips, and run-down, as columns of the five channels."""
    interval = np.searchsorted(geology.intervals["from"], chainage + 0.9, side="right") - 1
    *typical, roughness = _TYPICAL[geology.intervals["class"].iloc[interval]]
    rpm, torque, penetration, thrust = np.minimum(np.array(typical) * np.exp(_SPREAD * drift), _MOST)
    rpm = round(rpm, 1)
    stroke = 1.8 if rng.random() < 0.75 else rng.uniform(0.4, 1.6)
    if geology.fault[0] < chainage < geology.fault[1]:
        torque, thrust, stroke = 0.5 * torque, 0.7 * thrust, rng.uniform(0.3, 0.9)
        if rng.random() < 0.4:  # creeping through crushed rock, never reaching 10 mm/min
            rpm, penetration, stroke = 2.0, rng.uniform(2, 3.2), 0.15
    elif rng.random() < 0.02:
        stroke = 0.01  # a false start
    plateau = int(stroke * 60_000 / (rpm * penetration))
    idle, fall = int(rng.uniform(30, 90)), int(rng.uniform(20, 60))
    rise = int(rng.uniform(100, 260)) if stroke > 0.1 else 20
    push = np.concatenate([np.zeros(idle), np.linspace(0, 1, rise) ** 1.6, np.ones(plateau), np.linspace(1, 0, fall)])
    rows = len(push)
    for _ in range(rng.poisson(1.2) if plateau > 300 else 0):
        at = idle + rise + int(rng.integers(plateau - 100))
        push[at : at + int(rng.choice([4, 7, 25, 60]))] *= rng.uniform(0, 0.15)

    def rough(scale: float) -> Floats:
        noise = 0.6 * _wander(rng, rows, 120) + 0.6 * _wander(rng, rows, 8) + 0.5 * rng.normal(size=rows)
        return np.exp(scale * roughness * noise)

    speed = rpm * np.minimum(1, np.arange(1, rows + 1) / 20)
    turning = (180 + (torque - 180) * push) * rough(1.3)
    pushing = thrust * np.where(push > 0, 0.3 + 0.7 * np.sqrt(push), 0) * rough(0.5)
    if plateau > 600 and (fault := rng.random()) < 0.04:
        at = idle + rise + int(rng.integers(plateau - 400))
        if fault < 0.02:
            turning[at : at + 2] *= 3
        else:
            pushing[at : at + 400] = pushing[at]
    return np.column_stack([speed, turning, POWER_FACTOR * speed * turning, penetration * push * rough(1), pushing])
