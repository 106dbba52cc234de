"""Doing a job, and reporting how it goes."""

import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress

from rockdash.errors import RockdashError
from rockdash.language import speaking, tr
from rockdash.progress import Progress
from rockdash.project.jobs import Job, Status

_REPORT_EVERY = 0.2  # s


class _Cancelled(Exception):
    pass


class _Reporter:
    def __init__(self, job: Job, steps: int) -> None:
        self.job, self.steps, self.status = job, steps, Status(state="running")
        self.first: tuple[float, float] | None = None
        self.reported = 0.0

    def __call__(self, share: float, text: str) -> None:
        if self.job.cancelled:
            raise _Cancelled
        now, share = time.monotonic(), (len(self.status.runs) + share) / self.steps
        if self.first is None and share > 0:  # loading the libraries says nothing of the pace
            self.first = now, share
        if self.first and now - self.first[0] > 1 and share > self.first[1]:
            self.status.seconds_left = (1 - share) * (now - self.first[0]) / (share - self.first[1])
        self.status.share, self.status.text = share, text
        if now - self.reported > _REPORT_EVERY:
            self.reported = now
            with suppress(RockdashError):  # a missed report does no harm
                self.job.report(self.status)


def work(job: Job, runs: Callable[[Progress], Iterable[int]]) -> None:
    """Follow the work that `runs` does, which gives the number of each run as it is saved."""
    with job.lock(), speaking(job.request.language):
        progress = _Reporter(job, max(len(job.request.recipes), 1))
        status = progress.status
        try:
            progress(0, tr("Loading the libraries"))
            for run in runs(progress):
                status.runs.append(run)
                job.report(status)
            status.state = "done"
        except _Cancelled:
            status.state = "cancelled"
        except RockdashError as error:
            status.state, status.text = "failed", error.finding.on_page()
        except Exception as error:
            traceback.print_exc()
            status.state, status.text = "failed", f"{type(error).__name__}: {error}."
        job.report(status)
