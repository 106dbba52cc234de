"""All of a project's reels as one drive, for the sliders and the traces."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from rockdash.channels import SECOND
from rockdash.extraction.logs import LogFile, joined
from rockdash.extraction.reels import Reel, reels
from rockdash.language import tr
from rockdash.progress import Progress, no_progress
from rockdash.samples import Floats
from rockdash.settings import StageRule
from rockdash.storage.cache import keep_only
from rockdash.storage.store import Store
from rockdash.tunnel import traces
from rockdash.tunnel.boring import Boring
from rockdash.tunnel.stages import Stages, find_stages

Result = TypeVar("Result")
_RAW_WINDOW = 2 * 86_400 * SECOND  # wider windows are drawn from the outline
_workers = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
_loading = threading.Lock()
_latest: list["Drive"] = []


@dataclass(frozen=True, eq=False)
class Drive:
    store: Store
    files: tuple[LogFile, ...]
    reels: tuple[Reel, ...]

    def each(self, work: Callable[[Boring], Result]) -> list[Result]:
        """Some work done on every reel, side by side."""
        return list(_workers.map(lambda reel: work(reel.boring()), self.reels))

    def by_cycle(self, rule: StageRule, measure: Callable[[Boring, Stages], dict[str, Floats]]) -> pd.DataFrame:
        """Some measures of every cycle under a rule."""
        parts = self.each(lambda boring: measure(boring, find_stages(boring, rule)))
        return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def cycles(self, positions: Iterable[int]) -> Iterator[Boring]:
        """Single cycles, by their number among those of the logs (from 0)."""
        firsts = np.cumsum([0, *(reel.cycle_count for reel in self.reels)])
        for position in positions:
            at = np.searchsorted(firsts, position, side="right") - 1
            yield self.reels[at].boring().excerpt(position - firsts[at])

    def _reaching(self, start: int, end: int) -> list[Reel]:
        # A reel's last row lasts until the next one's first.
        return [
            r
            for r, after in zip(self.reels, [*self.reels[1:], self.reels[-1]], strict=True)
            if r.since <= end and after.end > start
        ]

    def spans(self, rule: StageRule, start: int, end: int) -> pd.DataFrame:
        """`stage_spans` between two times (µs)."""

        def of_reel(reel: Reel) -> pd.DataFrame:
            return traces.stage_spans(boring := reel.boring(), find_stages(boring, rule), reel.trials(), start, end)

        return pd.concat(_workers.map(of_reel, self._reaching(start, end)), ignore_index=True)

    def window(self, start: int, end: int, pixels: int) -> tuple[pd.DataFrame, bool]:
        """The traces between two times (µs), and whether those are single rows and not an outline."""
        files = tuple(file for file in self.files if file.start <= end and file.end >= start)
        if end - start > _RAW_WINDOW or not files:
            parts = [reel.outline() for reel in self._reaching(start, end)]
            columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            time, until = columns.pop("time"), columns.pop("end")
        else:
            time, until, columns = traces.trace_rows(joined(self.store, files))
        # One row beyond each side, so that lines run to the edge.
        shown = slice(max(int(np.searchsorted(time, start)) - 1, 0), int(np.searchsorted(time, end)) + 1)
        time, until, columns = (time[shown], until[shown], {name: values[shown] for name, values in columns.items()})
        if len(time) > 2 * pixels:
            return traces.outline(time, until, columns, max((end - start) // pixels, 1)), False
        return pd.DataFrame({"time": time, "end": until, **columns}), bool(files) and end - start <= _RAW_WINDOW


def load_drive(store: Store, files: tuple[LogFile, ...], progress: Progress = no_progress) -> Drive:
    """The drive of all of a project's logs, with any reel that is missing made first."""
    with _loading:
        if not _latest or (_latest[0].store, _latest[0].files) != (store, files):
            found = []
            for reel in reels(store, files):
                found.append(reel)
                done = sum(file.start < reel.end for file in files)
                progress(
                    done / len(files), tr("Reading the logs, once: {done:,} of {count:,}", done=done, count=len(files))
                )
            keep_only(store, [reel.saved for reel in found])
            _latest[:] = [Drive(store, files, tuple(found))]
        return _latest[0]
