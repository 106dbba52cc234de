"""Trying a stable-stage rule on a project's logs without saving it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from rockdash.channels import SECOND
from rockdash.classes import Scheme
from rockdash.extraction.drive import Drive, load_drive
from rockdash.extraction.logs import FIRST_CLOCK_TIME, cutting
from rockdash.language import N_, speaking, tr
from rockdash.project import Project
from rockdash.samples import Samples, ranks
from rockdash.settings import StageRule
from rockdash.tunnel import stages, traces
from rockdash.tunnel.boring import Boring
from rockdash.tunnel.faults import doubts, suspicions

PIXELS = 700
UNMAPPED = N_("Unmapped")


@dataclass(frozen=True)
class View:
    """One window of the logs (times in µs). `rows` has the traces and each row's `stage`."""

    start: int
    end: int
    rows: pd.DataFrame
    single_rows: bool
    spans: pd.DataFrame
    cycles: pd.DataFrame
    scheme: Scheme

    @property
    def clock(self) -> bool:
        return self.end > FIRST_CLOCK_TIME


@lru_cache(maxsize=2)
def _kept(drive: Drive, rule: StageRule) -> pd.DataFrame:
    return drive.by_cycle(rule, stages.kept)


@lru_cache(maxsize=2)
def _scatter(drive: Drive, rule: StageRule) -> pd.DataFrame:
    return drive.by_cycle(rule, lambda boring, found: {"stable_scatter": stages.scatter(boring, found)})


@lru_cache(maxsize=2)
def _logged(samples: Samples) -> pd.DataFrame:
    return samples.origin.dropna(subset="log_cycle").sort_values("log_cycle", ignore_index=True)


@lru_cache(maxsize=4)
def _window(drive: Drive, start: int, end: int) -> tuple[pd.DataFrame, bool]:
    return drive.window(start, end, PIXELS)


class Review:
    """The logs' cycles under a trial rule, beside the same cycles under the saved one. `by_hand` is a trial stage."""

    def __init__(self, project: Project, rule: StageRule, by_hand: tuple[int, int] | None = None) -> None:
        self.drive, samples = load_drive(project.store, project.log_files), project.extract()
        self.scheme, self.features, self.saved = samples.scheme, samples.features, _logged(samples)
        self.rule, saved = (cutting(project.manifest, self.drive.files, r) for r in (rule, project.settings.stage_rule))
        if by_hand:
            self.rule = self.rule.changed(by_hand=(*self.rule.by_hand, by_hand))
        self.is_saved = self.rule == saved
        self.cycles = self.saved.assign(
            **{} if self.is_saved else _kept(self.drive, self.rule),
            threshold=stages.cycle_thresholds(self.saved, self.rule),
        )

    @cached_property
    def suspicious(self) -> pd.DataFrame:
        """The cycles that deserve a look or are excluded."""
        cycles = self.cycles.assign(suspicious=suspicions(self.cycles))
        return cycles[(cycles["suspicious"] != "") | cycles["excluded"].notna()]

    @cached_property
    def doubtful(self) -> pd.DataFrame:
        """All cycles with their `doubt` and `why`, the most doubtful first."""
        cycles = self.cycles if self.is_saved else self.cycles.assign(**_scatter(self.drive, self.rule))
        return cycles.join(doubts(cycles)).sort_values("doubt", ascending=False, kind="stable")

    @cached_property
    def flags(self) -> pd.Series:
        """`why` in English."""
        with speaking("en"):
            return doubts(self.doubtful)["why"]

    def cuts(self, positions: Iterable[int]) -> Iterator[tuple[Boring, stages.Stages]]:
        """The rows and the stable stages of single cycles."""
        return ((boring, stages.find_stages(boring, self.rule)) for boring in self.drive.cycles(positions))

    def stable_span(self, position: int) -> tuple[int, int]:
        """Where one cycle's first stable stage starts and its last one ends, in seconds from the cycle's start."""
        boring, found = next(self.cuts([position]))
        return round(boring.clock[found.starts[0]] / SECOND), round(boring.clock[found.stops[-1]] / SECOND)

    def means(self, position: int) -> dict[str, float]:
        """One cycle's stable means."""
        means = stages.stable_means(*next(self.cuts([position])))
        return {name: float(mean) for name, (mean,) in means.items() if not np.isnan(mean)}

    @cached_property
    def changed(self) -> pd.DataFrame:
        """The cycles whose stable time differs from the saved rule's, the largest change first."""
        cycles = self.cycles.assign(saved_seconds=self.saved["stable_seconds"])
        change = (cycles["stable_seconds"] - cycles["saved_seconds"]).abs()
        return cycles.loc[change[change > 0].sort_values(ascending=False, kind="stable").index]

    def totals(self, saved: bool = False) -> pd.DataFrame:
        """Cycles, seconds and metres, in all and kept, by mapped class."""
        cycles, names = self.saved if saved else self.cycles, pd.Index([*self.scheme.names, tr(UNMAPPED)], name="class")
        group = ranks(cycles["class"], self.scheme) % len(names)
        measures = cycles[["seconds", "bored", "stable_seconds", "stable_metres"]].items()
        totals = {name: np.bincount(group, values, len(names)) for name, values in measures}
        counts = {"cycles": group, "stable_cycles": group[cycles["stable_seconds"] > 0]}
        table = pd.DataFrame(totals | {name: np.bincount(own, None, len(names)) for name, own in counts.items()}, names)
        return table[table["cycles"] > 0]

    @property
    def extent(self) -> tuple[int, int]:
        files = self.drive.files
        return files[0].start, max(file.end + file.interval for file in files)

    def around(self, position: int) -> tuple[int, int]:
        """A window that shows one cycle, by its row in `cycles`."""
        start, end = (self.cycles[side].iloc[position] for side in ("start", "end"))
        margin = max(0.12 * (end - start), 120 * SECOND)
        return int(start - margin), int(end + margin)

    def nearest(self, time: int) -> int:
        """The row of the cycle nearest to a time."""
        return int(np.maximum(self.cycles["start"] - time, time - self.cycles["end"]).argmin())

    def view(self, start: int, end: int) -> View:
        rows, single = _window(self.drive, start, end)
        spans = self.drive.spans(self.rule, start, end)
        first, last = (traces.stage_at(spans, time.to_numpy()) for time in (rows["time"], rows["end"] - 1))
        rows = rows.assign(stage=first, kept=(first == "stable") & (single | (last == "stable")))
        shown = self.cycles[(self.cycles["end"] > start) & (self.cycles["start"] < end)]
        return View(start, end, rows, single, traces.coarsen(spans, start, end, 2 * PIXELS), shown, self.scheme)


def cycle_view(project: Project, cycle: pd.Series) -> View:
    """One cycle under the saved rule."""
    review, position = Review(project, project.settings.stage_rule), int(cycle["log_cycle"])
    return replace(review.view(*review.around(position)), cycles=review.cycles.iloc[[position]])
