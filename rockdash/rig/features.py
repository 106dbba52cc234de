"""The features of a recording's windows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.descriptors import nine_statistics, penetration_index
from rockdash.errors import RockdashError
from rockdash.rig import spectra, windows
from rockdash.rig.windows import Cut
from rockdash.samples import Floats
from rockdash.settings import Settings


@dataclass(frozen=True)
class Windows:
    """All that is kept of a recording's windows. Any spacing of filters can be applied to `power` afterwards."""

    cut: Cut
    statistics: pd.DataFrame
    frequencies: Floats
    power: dict[str, Floats]  # for each vibration axis, shape (windows, frequencies)


def window_seconds(rpm: float | None, setting: float | None) -> float:
    if setting:
        return setting
    if not rpm:
        raise RockdashError(
            "its rpm is not known, and a window is one revolution. Give the rpm under Data (or pass --rpm), or "
            "set the window in seconds (window_seconds)."
        )
    return 60 / rpm


def clean(signals: Mapping[str, Floats], rate: float, seconds: float) -> tuple[dict[str, Floats], Cut]:
    """The filled signals and their windows, on the frames' grid if there is vibration."""
    if not any(name.startswith("vibration") for name in signals):
        return windows.cut(signals, rate, seconds)
    if seconds < spectra.FRAME_SECONDS:
        raise RockdashError(
            f"a window of {seconds:.3g} s is shorter than the 1 s frame of a spectrum. Set the window to at least "
            "1 s under Signals (or run: rockdash set PROJECT window_seconds=1)."
        )
    return windows.cut(signals, rate, seconds, spectra.frame_size(rate)[1])


def measure_windows(signals: Mapping[str, Floats], rate: float, seconds: float, top: float = np.inf) -> Windows:
    """Clean a recording, and describe each window that is kept, with its spectrum up to `top` Hz."""
    filled, cut = clean(signals, rate, seconds)
    if not len(cut.starts):
        raise RockdashError("every window holds an outlier or a long gap. Look at its trace under Signals.")
    statistics = [
        nine_statistics(name, (signal[start : start + cut.length] for start in cut.starts))
        for name, signal in filled.items()
    ]
    frequencies: Floats = np.zeros(0)
    power = {}
    for name in (name for name in filled if name.startswith("vibration")):
        frequencies, power[name] = spectra.window_spectra(filled[name], rate, cut.starts, cut.length, top)
    return Windows(cut, pd.concat(statistics, axis=1), frequencies, power)


def knots_for(settings: Settings, rate: float = np.inf) -> Floats:
    """The filter bank's knots, as far as a sampling rate allows."""
    top = min(settings.slaf_top_hz, rate / 2)
    knots = spectra.filter_knots(settings.dense_bands, settings.slaf_dense_step, settings.slaf_sparse_step, top)
    needed = min(settings.slaf_top_hz, max((high for _, high in settings.dense_bands), default=0))
    if top < needed or len(knots) < 3:
        raise RockdashError(
            f"a sampling rate of {rate:g} Hz shows nothing above {rate / 2:g} Hz, too low for a filter bank that "
            f"must reach {max(needed, 10):g} Hz. Record faster, or lower the bank's top (slaf_top_hz)."
        )
    return knots


def slaf_table(measured: Windows, knots: Floats) -> pd.DataFrame:
    """Linear SLAF energies, in columns such as `vibration_slaf_65`."""
    names = [f"{axis}_slaf_{centre:g}" for axis in measured.power for centre in knots[1:-1]]
    energies = [spectra.slaf(measured.frequencies, power, knots) for power in measured.power.values()]
    return pd.DataFrame(np.hstack(energies), columns=names)


def window_features(measured: Windows, rate: float, penetration: float, settings: Settings) -> pd.DataFrame:
    """FPI, TPI, nine statistics per signal, and SLAF. `penetration` (mm/rev) may be NaN."""
    loads = measured.statistics.reindex(columns=["thrust_mean", "torque_mean"])
    indices = penetration_index(loads, penetration, settings.cutters).set_axis(["fpi", "tpi"], axis=1)
    parts = [indices, measured.statistics]
    if measured.power:
        parts.append(slaf_table(measured, knots_for(settings, rate)))
    return pd.concat(parts, axis=1)
