"""Synthetic recordings of a rotary cutting rig. No number from them says anything about real rock.

The eighteen tests have the speeds and advance rates of the stacking paper's Table 3, and magnitudes near
its Table 4. Each test has offsets of its own, as real tests do, so its windows resemble each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.samples import Floats

SAMPLE_RATE = 500  # Hz
DEPTH = 20  # mm cut in each test

_SLOWER = [(4, 4), (5, 4), (6, 4), (4, 3), (4, 2), (4, 5)]
TESTS = {"soft": [(4, 4), (5, 4), (6, 4), (4, 6), (4, 5), (6, 8)], "medium": _SLOWER, "hard": _SLOWER}
# Mean and standard deviation of thrust (kN) and of torque (kN·m), vibration RMS (m/s²), and the 60 Hz ringing.
_ROCK = {
    "soft": (440, 17, 11.5, 4.2, 0.42, 0.6),
    "medium": (460, 24, 13.5, 6.2, 0.62, 1.0),
    "hard": (472, 33, 15.0, 8.5, 0.85, 1.5),
}
_OFFSETS = np.array([0.03, 0.16, 0.10, 0.18, 0.14, 0.25])  # standard deviation of the logarithms between tests


@dataclass(frozen=True)
class Test:
    name: str
    rock: str
    rpm: float
    advance_rate: float  # mm/min
    signals: pd.DataFrame


def simulate_tests(seed: int, depth: float = DEPTH) -> Iterator[Test]:
    plan = [(rock, rpm, advance) for rock, settings in TESTS.items() for rpm, advance in settings]
    for number, (rock, rpm, advance) in enumerate(plan, start=1):
        rng = np.random.default_rng([seed, number])
        signals = simulate_signals(rng, rock, rpm, advance, 60 * depth / advance)
        yield Test(f"synthetic_{number:02d}_{rock}", rock, rpm, advance, signals)


def _noise(rng: np.random.Generator, gain: Floats, rows: int) -> Floats:
    """Noise of unit variance with a given gain at each frequency."""
    shaped = np.fft.irfft(np.fft.rfft(rng.normal(size=rows)) * gain, rows)
    return shaped / shaped.std()


def simulate_signals(rng: np.random.Generator, rock: str, rpm: float, advance: float, seconds: float) -> pd.DataFrame:
    """Loading, `seconds` of steady cutting and unloading, with the odd dropout and spike."""
    load = np.concatenate(
        [np.linspace(0, 1, 8 * SAMPLE_RATE), np.ones(round(seconds * SAMPLE_RATE)), np.linspace(1, 0, 4 * SAMPLE_RATE)]
    )
    rows, bite = len(load), advance / rpm
    thrust, thrust_swing, torque, torque_swing, shaking, ringing = _ROCK[rock] * np.exp(_OFFSETS * rng.normal(size=6))
    hertz = np.fft.rfftfreq(rows, 1 / SAMPLE_RATE)
    turn = np.sin(2 * np.pi * rpm / 60 * np.arange(rows) / SAMPLE_RATE + rng.uniform(0, 6.28))
    roughness = np.exp(0.12 * _noise(rng, 1 / (1 + (hertz / 0.04) ** 4), rows))
    chipping = roughness * _noise(rng, 1 / (1 + (hertz / 3) ** 2), rows)

    def resonance(centre: float, width: float) -> Floats:
        return 1 / (1 + ((hertz - centre * rng.uniform(0.95, 1.05)) / width) ** 2)

    bursts = np.exp(0.45 * _noise(rng, 1 / (1 + (hertz / 4) ** 4), rows))
    vibration = bursts * _noise(rng, 0.12 + resonance(9, 5) + 0.6 * resonance(22, 4) + ringing * resonance(62, 5), rows)
    grinding = 0.6 * chipping + 0.7 * roughness * _noise(rng, 1 / (1 + (hertz / 6) ** 2), rows)
    signals = pd.DataFrame(
        {
            "thrust": load * (thrust * bite**0.06 + thrust_swing * bite**0.2 * (0.5 * chipping + turn)),
            "torque": load * (torque * bite**0.25 + torque_swing * bite**0.2 * (grinding + 0.4 * turn)),
            "vibration": (0.05 + 0.95 * load) * shaking * (rpm * advance / 16) ** 0.15 * roughness * vibration / 1.2,
        }
    )
    at = int(rng.integers(rows // 4, rows // 2))
    signals.loc[at : at + 20, "vibration"] = np.nan  # the wireless sensor drops out
    if rng.random() < 0.3:
        signals.loc[at + rows // 4, "thrust"] *= 3
    return signals.round({"thrust": 1, "torque": 2, "vibration": 3})
