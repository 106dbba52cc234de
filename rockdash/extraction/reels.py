"""A project's logs as reels: some weeks of cycles each, packed on disk for any stable-stage rule.

A new day changes only the last reel, and only the reels that are being worked on are in memory.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from rockdash.extraction.logs import LogFile, read_log
from rockdash.models.learners import part, under
from rockdash.samples import Integers
from rockdash.storage.cache import Arrays, MappedArrays
from rockdash.storage.store import Store
from rockdash.tunnel import traces
from rockdash.tunnel.boring import Boring, block_sums, concatenate, pack
from rockdash.tunnel.cycles import join_logs, pieces_of

EARLIEST, LATEST = -(2**62), 2**62  # µs
# Rows of log. Long reels are quick to go through, and the newest are short so that a day is quick to add.
_LONG, _SHORT = 2_000_000, 250_000


@dataclass(frozen=True)
class Reel:
    """The rows of some logs from `since` (µs), up to those that a log starting at `until` could change."""

    store: Store
    files: tuple[LogFile, ...]
    since: int
    until: int | None
    _unsaved: Arrays = field(default_factory=dict, compare=False, repr=False)  # on a full or read-only disk

    @cached_property
    def saved(self) -> MappedArrays:
        return MappedArrays.of(self.store, ([replace(file, name="") for file in self.files], self.since, self.until))

    def _arrays(self, *prefixes: str) -> Arrays:
        if found := self._unsaved or self.saved.get(*prefixes):
            return found
        if not self.saved.put(arrays := self._packed()):
            self._unsaved.update(arrays)
        return arrays

    @cached_property
    def _summary(self) -> list[int]:
        return self._arrays("summary")["summary"].tolist()

    @property
    def end(self) -> int:
        """The time (µs) from which the next reel takes over."""
        return self._summary[0]

    @property
    def cycle_count(self) -> int:
        return self._summary[1]

    @cached_property
    def _cycles(self) -> pd.DataFrame:
        return pd.DataFrame(part(self._arrays("cycles"), "cycles")).astype({"spikes": "str", "frozen": "str"})

    def boring(self) -> Boring:
        arrays = self._arrays("rows", "clock", "offsets", "sums")
        return Boring(part(arrays, "rows"), arrays["clock"], arrays["offsets"], self._cycles, part(arrays, "sums"))

    def trials(self) -> Integers:
        return self._arrays("trials")["trials"].reshape(-1, 2)

    def outline(self) -> Arrays:
        return part(self._arrays("outline"), "outline")

    def _logs(self) -> Iterator[pd.DataFrame]:
        # What is left of earlier files need not be in the order of their starts.
        left = [read_log(self.store, file) for file in self.files if file.start < self.since]
        if left:
            yield join_logs([log[log["time"] >= self.since] for log in left])
        with ThreadPoolExecutor(1) as pool:
            jobs = (pool.submit(read_log, self.store, file) for file in self.files if file.start >= self.since)
            yield from (job.result() for job, _ in pairwise(chain(jobs, [None])) if job)  # one file ahead

    def _packed(self) -> Arrays:
        parts, trials, outlines, end = [], [], [], self.since
        for piece in pieces_of((log for log in self._logs() if len(log)), self.until):
            parts.append(pack(piece))
            trials.append(traces.idling(piece))
            outlines.append(traces.outline(*traces.trace_rows(piece), traces.OUTLINE_STEP))
            end = piece.log["time"].iloc[-1] + 1
        if not parts:
            return {"summary": np.array([end, 0])}
        boring, outline = concatenate(parts), pd.concat(outlines)
        return {
            "summary": np.array([LATEST if self.until is None else end, len(boring.cycles)]),
            "clock": boring.clock,
            "offsets": boring.offsets,
            "trials": np.concatenate(trials).ravel(),
            **under("rows", boring.rows),
            **under("sums", {name: block_sums(values) for name, values in boring.rows.items() if name != "rate"}),
            **under("cycles", {name: values.to_numpy() for name, values in boring.cycles.items()}),
            **under("outline", {name: values.to_numpy() for name, values in outline.items()}),
        }


def _firsts(files: tuple[LogFile, ...]) -> list[int]:
    """The files with which the second and later reels begin."""
    firsts = [0]
    for most in (_LONG, _SHORT):
        rows = 0
        for number in range(firsts[-1], len(files) - 1):
            if (rows := rows + files[number].rows) >= most:
                firsts.append(number + 1)
                rows = 0
    return firsts[1:]


def reels(store: Store, files: tuple[LogFile, ...]) -> Iterator[Reel]:
    """The reels of some logs, in order. Those that are not on disk yet are made on the way."""
    since = EARLIEST
    for following in [*_firsts(files), len(files)]:
        until = files[following].start if following < len(files) else None
        own = tuple(
            replace(file, hidden=tuple(span for span in file.hidden if until is None or span[0] < until))
            for file in files[:following]
            if file.end >= since
        )
        if (reel := Reel(store, own, since, until)).end > since:
            since = reel.end
            yield reel
