"""Spectra and summaries of a project's signals, for looking at."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from rockdash.channels import SECOND, SIGNALS
from rockdash.errors import RockdashError, refusal
from rockdash.extraction.logs import load_window
from rockdash.extraction.recordings import Recording
from rockdash.extraction.vibration import bursts_of, pieces_between
from rockdash.language import listed, tr
from rockdash.progress import Progress
from rockdash.project import Project
from rockdash.rig import features, spectra
from rockdash.samples import Floats, Samples, decibels
from rockdash.settings import Settings
from rockdash.tunnel.traces import outline

_COLUMNS, _ROWS = 300, 400  # cells of a picture


@dataclass(frozen=True)
class Spectrogram:
    """`level` is in dB, shape (steps, frequencies)."""

    title: str
    steps: Floats
    frequencies: Floats
    level: Floats


def _pooled(values: Floats, most: int, axis: int) -> Floats:
    firsts = np.arange(0, values.shape[axis], -(-values.shape[axis] // most))
    sizes = np.diff(firsts, append=values.shape[axis])
    return np.add.reduceat(values, firsts, axis) / (sizes if values.ndim == 1 or axis else sizes[:, None])


def _picture(title: str, steps: Floats, frequencies: Floats, power: Floats) -> Spectrogram:
    level = decibels(_pooled(_pooled(power, _COLUMNS, 0), _ROWS, 1)).astype(np.float32)
    return Spectrogram(title, _pooled(steps, _COLUMNS, 0), _pooled(frequencies, _ROWS, 0), level)


def usable(project: Project, signal: str = "") -> list[Recording]:
    """The recordings that give samples, or those of them that have a signal."""
    samples = project.extract()
    has = samples.features[f"{signal}_rms"].notna() if signal else slice(None)
    sources = set(samples.origin.loc[has, "source"])
    return [recording for recording in project.recordings() if recording.id in sources]


def signals_in(project: Project) -> list[str]:
    """The project's signals, vibration first."""
    present = [name for name in SIGNALS if f"{name}_rms" in project.extract().features]
    return sorted(present, key=lambda name: not name.startswith("vibration"))


def recording_spectrogram(recording: Recording, signal: str, settings: Settings) -> Spectrogram:
    """A recording frame by frame, against seconds."""
    rock = recording.conditions.rock_class or tr("no class")
    return replace(_frames(recording, signal, settings), title=f"{recording.name} ({rock})")


@lru_cache(maxsize=8)
def _frames(recording: Recording, signal: str, settings: Settings) -> Spectrogram:
    values = recording.cleaned(settings)[0][signal]
    length, hop = spectra.frame_size(recording.rate)
    if len(values) < length:
        raise RockdashError(tr("{name} is shorter than the 1 s frame of a spectrum.", name=recording.name))
    centred = values if signal.startswith("vibration") else values - np.nanmedian(values)
    frequencies, power = spectra.frame_spectra(centred, recording.rate, length, hop, settings.slaf_top_hz)
    seconds = (np.arange(len(power)) * hop + length / 2) / recording.rate
    return _picture("", seconds, frequencies, power)


@lru_cache(maxsize=16)
def _window_power(chosen: tuple[Recording, ...], axis: str, settings: Settings) -> tuple[Floats, Floats]:
    """The spectra of all windows of some recordings, on the frequencies that they share."""
    measured = [recording.windows(settings) for recording in chosen]
    shared = min((windows.frequencies for windows in measured), key=len)
    shared = shared[shared <= settings.slaf_top_hz]
    return shared, np.vstack([windows.power[axis][:, : len(shared)] for windows in measured])


def by_class(project: Project, axis: str) -> dict[str, tuple[Recording, ...]]:
    scheme, having = project.extract().scheme, usable(project, axis)
    members = {
        name: tuple(r for r in having if scheme.name_of(r.conditions.rock_class or "") == name) for name in scheme.names
    }
    return {name: chosen for name, chosen in members.items() if chosen}


def window_map(title: str, chosen: tuple[Recording, ...], axis: str, settings: Settings, slaf: bool) -> Spectrogram:
    """The spectra or the SLAF of some recordings, window by window."""
    frequencies, power = _window_power(chosen, axis, settings)
    if slaf:
        knots = features.knots_for(settings, min(recording.rate for recording in chosen))
        if len(knots) < 3:
            raise refusal("no_bank", rate=min(recording.rate for recording in chosen))
        frequencies, power = knots[1:-1], spectra.slaf(frequencies, power, knots)
    return _picture(title, np.arange(1.0, len(power) + 1), frequencies, power)


def shared_knots(project: Project, axis: str, settings: Settings) -> Floats:
    """The filter bank as far as every recording's sampling rate allows."""
    return features.knots_for(settings, min(recording.rate for recording in usable(project, axis)))


def mean_spectra(project: Project, axis: str, settings: Settings) -> dict[str, pd.Series]:
    """Each class's mean spectrum in dB, by frequency."""
    powers = {name: _window_power(chosen, axis, settings) for name, chosen in by_class(project, axis).items()}
    return {name: pd.Series(decibels(power.mean(axis=0)), hertz) for name, (hertz, power) in powers.items()}


def band_search(project: Project, settings: Settings, progress: Progress) -> pd.DataFrame:
    """The paper's grid of spacings for the bank in `settings`, scored on SLAF with whole recordings held out."""
    from rockdash.evaluation.band_search import search_bands

    samples = project.extract()
    complete = samples.features[samples.origin["class"].notna()].filter(like="_slaf_").dropna(axis=1)
    if complete.columns.empty:
        raise RockdashError(tr("The search needs the same vibration axis in every recording that has a class."))
    axes = list(dict.fromkeys(name.partition("_slaf_")[0] for name in complete))
    plan = project.plan(model="forest", features=list(complete), validation="blocks")
    sources = set(samples.origin["source"].iloc[plan.scored.rows])
    chosen = tuple(recording for recording in usable(project) if recording.id in sources)
    powers, slowest = [_window_power(chosen, axis, settings) for axis in axes], min(r.rate for r in chosen)

    def energies(dense: int, sparse: int) -> Floats:
        knots = features.knots_for(settings.changed(slaf_dense_step=dense, slaf_sparse_step=sparse), slowest)
        return decibels(np.hstack([spectra.slaf(hertz, power, knots) for hertz, power in powers]))

    return search_bands(energies, plan.scored.classes, plan.folds, progress)


def per_recording(project: Project) -> pd.DataFrame:
    """Each recording's conditions beside the mean of its main features."""
    samples = project.extract()
    main = samples.features.filter(regex=r"^(?:(?:thrust|torque)_(?:mean|var)|vibration(?:_[xyz])?_rms)$")
    conditions = samples.origin.groupby("recording", sort=False)[["class", "rpm", "advance_rate"]].first()
    return conditions.join(main.groupby(samples.origin["recording"]).mean())


def cycle_spectrogram(project: Project, cycle: pd.Series, channel: str) -> Spectrogram:
    """A logged channel over one tunnel cycle, in frames of at least two revolutions."""
    log = load_window(project.store, project.log_files, int(cycle["start"]), int(cycle["end"])).dropna(subset=channel)
    if len(log) < 32:
        raise RockdashError(
            tr(
                "Cycle {cycle} has only {count} rows of this channel; a spectrogram needs 32.",
                cycle=cycle["cycle"],
                count=len(log),
            )
        )
    seconds = (log["time"] - log["time"].iloc[0]).to_numpy() / SECOND
    rate = 1 / np.median(np.diff(seconds))
    even = np.interp(np.arange(0, seconds[-1], 1 / rate), seconds, log[channel])
    length = int(np.clip(round(64 * rate), 16, max(len(even) // 2, 2)))
    trend = pd.Series(even).rolling(length, center=True, min_periods=1).mean().to_numpy()
    hop = max(length // 4, 1)
    frequencies, power = spectra.frame_spectra(even - trend, rate, length, hop)
    return _picture(
        tr("Cycle {cycle}", cycle=cycle["cycle"]), (np.arange(len(power)) * hop + length / 2) / rate, frequencies, power
    )


def vibration_spectrogram(project: Project, cycle: pd.Series, axis: str) -> Spectrogram:
    """What was recorded during a tunnel cycle, with its bursts side by side. The title says when each began."""
    settings, start = project.settings, int(cycle["start"])
    steps, levels, begun = list[float](), [], []
    for time, rate, axes in pieces_between(bursts_of(project.recordings(), settings), start, int(cycle["end"])):
        length, hop = spectra.frame_size(rate)
        if len(axes.get(axis, ())) >= length:
            frequencies, power = spectra.frame_spectra(axes[axis], rate, length, hop, settings.slaf_top_hz)
            begun.append(f"{(time - start) / SECOND:,.0f} s")
            seconds = (steps[-1] + 0.1 if steps else 0) + (np.arange(len(power)) * hop + length / 2) / rate
            picture = _picture("", seconds, frequencies, power)
            steps += [seconds[0] - 0.5, *picture.steps, seconds[-1] + 0.5]
            levels.append(
                pd.DataFrame(picture.level, columns=picture.frequencies).reindex(range(-1, len(picture.level) + 1))
            )
    if not levels:
        raise RockdashError(tr("Nothing was recorded on this axis during cycle {cycle}.", cycle=cycle["cycle"]))
    level = pd.concat(levels).sort_index(axis=1)
    title = tr("Recording began at {times} into the cycle", times=listed(begun[:6]) + "…" * (len(begun) > 6))
    return Spectrogram(title, np.array(steps), level.columns.to_numpy(), level.to_numpy(np.float32))


def slaf_along(samples: Samples, axis: str) -> Spectrogram:
    """The SLAF of the cycles between the first and the last that have any, against their place."""
    energies = samples.features.filter(like=f"{axis}_slaf_")
    energies = energies.loc[energies.first_valid_index() : energies.last_valid_index()]
    places = samples.origin["place" if samples.origin["place"].count() else "cycle"][energies.index]
    step = 1 + len(energies) // (3 * _COLUMNS)
    means = energies.assign(place=places).groupby(np.arange(len(energies)) // step).mean().dropna(subset="place")
    means = means.sort_values("place").set_index("place")
    centres = np.array([float(name.rpartition("_")[2]) for name in means])
    return Spectrogram(
        tr("SLAF of each cycle"), means.index.to_numpy(), centres, decibels(means.to_numpy()).astype(np.float32)
    )


def first_windows(project: Project) -> dict[str, tuple[str, pd.DataFrame]]:
    """For each class, the name of its first recording and the outline of that one's first window, by seconds."""
    found = {}
    for name, (recording, *_) in by_class(project, "").items():
        filled, cut = recording.cleaned(project.settings)
        rows = np.arange(cut.length)
        columns = {signal: values[cut.starts[0] : cut.starts[0] + cut.length] for signal, values in filled.items()}
        table = outline(rows, rows, columns, 1 + cut.length // (3 * _COLUMNS))
        found[name] = recording.name, table[list(columns)].set_axis(table["time"] / recording.rate)
    return found
