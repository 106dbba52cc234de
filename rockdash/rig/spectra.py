"""Power spectra, and the spectrogram-based local amplification feature (SLAF)."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rockdash.samples import Floats, Integers

FRAME_SECONDS = 1
_BATCH = 2**19  # values transformed at once, to stay in the processor's cache


def frame_size(rate: float) -> tuple[int, int]:
    """Samples in a frame, and from one frame to the next."""
    length = max(round(rate * FRAME_SECONDS), 2)
    return length, length // 2


def frame_spectra(signal: Floats, rate: float, length: int, hop: int, top: float = np.inf) -> tuple[Floats, Floats]:
    """Frequencies up to `top` (Hz), and each frame's one-sided power density, shape (frames, frequencies).

    The density is in (unit of the signal)² per Hz, so it does not depend on the sampling rate.
    """
    from scipy.fft import rfft  # NumPy's is slower, and this import is too slow for the first page

    taper = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(1, length + 1) / (length + 1))  # Eq. 1
    scaled = (taper * np.sqrt(2 / (rate * np.square(taper).sum()))).astype(signal.dtype)
    frequencies = np.fft.rfftfreq(length, 1 / rate)
    frequencies = frequencies[frequencies <= top]
    frames = np.lib.stride_tricks.sliding_window_view(signal, length)[::hop]
    power = np.empty((len(frames), len(frequencies)), dtype=signal.dtype)
    step = max(_BATCH // length, 1)

    def transform(first: int) -> None:
        spectrum = rfft(frames[first : first + step] * scaled, overwrite_x=True)[:, : len(frequencies)]
        power[first : first + step] = np.square(spectrum.real) + np.square(spectrum.imag)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list((pool.map if len(frames) > step else map)(transform, range(0, len(frames), step)))
    return frequencies, power


def window_spectra(
    signal: Floats, rate: float, starts: Integers, length: int, top: float = np.inf
) -> tuple[Floats, Floats]:
    """The mean spectrum of the frames in each window, with each frame transformed once.

    The windows must start a whole number of frame hops apart.
    """
    frame, hop = frame_size(rate)
    frequencies, power = frame_spectra(signal[starts[0] : starts[-1] + length], rate, frame, hop, top)
    count = (length - frame) // hop + 1
    return frequencies, power[(starts - starts[0])[:, None] // hop + np.arange(count)].mean(axis=1)


def filter_knots(bands: Sequence[tuple[float, float]], dense_step: float, sparse_step: float, top: float) -> Floats:
    """Knots from 1 Hz to at most `top`, closer inside the dense bands and never stepping over a band's start.

    >>> filter_knots([(1, 8), (12, 15)], 3, 5, 22).tolist()
    [1.0, 4.0, 7.0, 10.0, 12.0, 15.0, 20.0]
    """
    knots = [1.0]
    while True:
        at = knots[-1]
        step = dense_step if any(low <= at < high for low, high in bands) else sparse_step
        following = round(min([at + step, *(low for low, _ in bands if low > at)]), 6)
        if following > top:
            return np.array(knots)
        knots.append(following)


def filter_bank(knots: Floats, frequencies: Floats) -> Floats:
    """Triangular filters (Eq. 3), one for each inner knot, shape (filters, frequencies)."""
    low, centre, high = knots[:-2, None], knots[1:-1, None], knots[2:, None]
    return np.maximum(np.minimum((frequencies - low) / (centre - low), (high - frequencies) / (high - centre)), 0)


def slaf(frequencies: Floats, power: Floats, knots: Floats) -> Floats:
    """The energy in each filter divided by the filter's width (Eq. 4), shape (rows of `power`, filters)."""
    bank, edges = filter_bank(knots, frequencies[frequencies <= knots[-1]]), np.searchsorted(frequencies, knots)
    # Filter by filter, as each is zero but for a few frequencies.
    parts = [power[:, a:b] @ gains[a:b] for gains, a, b in zip(bank, edges, edges[2:], strict=False)]
    energy = np.reshape(parts, (len(bank), len(power))).T * frequencies[1]
    return energy / (knots[2:] - knots[:-2])
