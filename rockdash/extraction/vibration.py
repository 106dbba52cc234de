"""A tunnel's recordings, as features of the cycles in whose stable stages they were made."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from rockdash.channels import SECOND
from rockdash.descriptors import nine_statistics
from rockdash.extraction.recordings import Recording, recordings
from rockdash.findings import Finding, finding
from rockdash.reading.times import moment
from rockdash.rig import features, spectra
from rockdash.rig.windows import fill_gaps
from rockdash.samples import Floats
from rockdash.settings import Settings
from rockdash.storage.cache import cached_table
from rockdash.storage.manifest import Manifest
from rockdash.storage.store import Store

# µs. A new recording or another stage leaves all other periods in the cache, and two years are still few files.
_CACHED_TOGETHER = 14 * 86_400 * SECOND


def bursts_of(known: Sequence[Recording], settings: Settings) -> pd.DataFrame:
    """The recordings' unbroken parts in order: `start` and `end` (µs on the logs' clock), `recording` and `row`."""
    rows = []
    for recording in known:
        start = pd.Timestamp(recording.conditions.start).value // 1000 + round(settings.recording_offset * SECOND)
        firsts, times = np.array([(0, 0), *recording.bursts]).T
        lengths = np.diff(firsts, append=recording.rows) * SECOND / recording.rate
        rows += [
            (start + time, start + time + int(length), recording, row)
            for row, time, length in zip(firsts, times, lengths, strict=True)
        ]
    return pd.DataFrame(rows, columns=["start", "end", "recording", "row"]).sort_values(
        "start", kind="stable", ignore_index=True
    )


@lru_cache(maxsize=1)
def _axes(recording: Recording) -> dict[str, Floats]:
    signals = recording.signals().items()
    return {name: fill_gaps(values, recording.rate)[0] for name, values in signals if name.startswith("vibration")}


def pieces_between(bursts: pd.DataFrame, start: int, end: int) -> Iterator[tuple[int, float, dict[str, Floats]]]:
    """The time (µs), the rate and the axes of what was recorded between two times. Each instant counts once."""
    reaching = (bursts["start"].to_numpy() < end) & (bursts["end"].to_numpy() > start)
    for low, high, recording, row in bursts[reaching].to_numpy() if reaching.any() else ():
        first, stop = (
            row + round((time - low) * recording.rate / SECOND) for time in (max(low, start), min(high, end))
        )
        if stop > first:
            yield (
                max(low, start),
                recording.rate,
                {name: values[first:stop].copy() for name, values in _axes(recording).items()},
            )
            start = min(high, end)


def _measure(bursts: pd.DataFrame, spans: Sequence[int], settings: Settings) -> dict[str, float]:
    pieces = [piece for start, end in np.reshape(spans, (-1, 2)) for piece in pieces_between(bursts, start, end)]
    found: dict[str, float] = {}
    for axis in dict.fromkeys(name for _, _, axes in pieces for name in axes):
        own = [(rate, axes[axis]) for _, rate, axes in pieces if axis in axes]
        knots, energies = features.knots_for(settings, min(rate for rate, _ in own)), []
        for rate, signal in own:
            if len(signal) >= spectra.frame_size(rate)[0] and len(knots) > 2:
                frames = spectra.frame_spectra(signal, rate, *spectra.frame_size(rate), settings.slaf_top_hz)
                energies.append(spectra.slaf(*frames, knots))
        found |= nine_statistics(axis, [np.concatenate([signal for _, signal in own])]).iloc[0].to_dict()
        if energies:
            found |= pd.DataFrame(np.vstack(energies), columns=features.slaf_names(axis, knots)).mean().to_dict()
    return found


def cycle_vibration(
    store: Store, manifest: Manifest, settings: Settings, cycles: pd.DataFrame
) -> tuple[pd.DataFrame, list[Finding]]:
    """Nine statistics and SLAF of each axis for the logged cycles, and notes on recordings that meet none."""
    if not (known := recordings(store, manifest)):
        return pd.DataFrame(index=cycles.index), []
    offset = finding("with_offset", seconds=settings.recording_offset) if settings.recording_offset else ""
    bursts, dated, parts, used = bursts_of(known, settings), cycles.dropna(subset="time"), [], set()
    bank = settings.model_dump(include={"slaf_bands", "slaf_dense_step", "slaf_sparse_step", "slaf_top_hz"})
    for _, days in dated.groupby(dated["start"] // _CACHED_TOGETHER):
        near = bursts[(bursts["start"] < days["end"].max()) & (bursts["end"] > days["start"].min())]
        spans = [tuple(map(int, own)) for own in days["stable_spans"]]
        starts, ends = np.reshape([time for own in spans for time in own], (-1, 2)).T[:, :, None]
        near = near[((near["start"].to_numpy() < ends) & (near["end"].to_numpy() > starts)).any(axis=0)]
        if len(near):
            used |= set(near["recording"])
            key = spans, [(start, recording.table, recording.rate) for start, _, recording, _ in near.to_numpy()], bank
            measured = cached_table(store, "vibration", key, partial(_measure_all, near, spans, settings))
            parts.append(measured.reindex(range(len(days))).set_axis(days.index))
    _axes.cache_clear()
    table = pd.concat([pd.DataFrame(), *parts]).reindex(cycles.index)
    return table, [
        _unused(bursts, recording, dated, len(known) - len(used)).about(offset=offset)
        for recording in known
        if recording not in used
    ][:1]


def _measure_all(bursts: pd.DataFrame, spans: list[tuple[int, ...]], settings: Settings) -> pd.DataFrame:
    return pd.DataFrame([_measure(bursts, own, settings) for own in spans])


def _unused(bursts: pd.DataFrame, recording: Recording, cycles: pd.DataFrame, count: int) -> Finding:
    own = bursts[bursts["recording"] == recording]
    times = {
        "start": own["start"].min(),
        "end": own["end"].max(),
        "first": cycles["start"].min(),
        "last": cycles["end"].max(),
    }
    shown = {name: moment(int(time), True) if pd.notna(time) else Finding("no_date") for name, time in times.items()}
    return finding(
        "recording_unused",
        file=recording.name,
        more=finding("like_more", count=count - 1) if count > 1 else "",
        **shown,
    )
