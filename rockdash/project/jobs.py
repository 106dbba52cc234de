"""Work that goes on while the browser does something else.

A job is a folder. Its worker holds a lock there for as long as it lives, so a worker that has died is
told from one that is busy on any system. The project changes only when a job's result is saved whole.
"""

import shutil
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from rockdash.errors import RockdashError
from rockdash.language import current, tr
from rockdash.storage.store import Store

_STARTING = 60  # s that a worker may take to start
_launched: dict[str, "subprocess.Popen[bytes] | threading.Thread"] = {}


class Request(BaseModel):
    """Recipes to train in turn, or the run whose stack is to be studied."""

    title: str
    recipes: list[dict[str, Any]] = []
    study: int | None = None
    language: str = Field(default_factory=current)  # of its progress and its errors
    created: float = 0


class Status(BaseModel):
    state: Literal["starting", "running", "done", "failed", "cancelled"] = "starting"
    share: float = 0
    text: str = Field(default_factory=lambda: tr("Starting"))
    seconds_left: float | None = None
    runs: list[int] = []

    @property
    def active(self) -> bool:
        return self.state in ("starting", "running")


@dataclass(frozen=True)
class Job:
    store: Store
    id: str

    def file(self, name: str) -> str:
        return f"jobs/{self.id}/{name}"

    @property
    def request(self) -> Request:
        return Request.model_validate_json(self.store.read(self.file("request.json")))

    def lock(self) -> FileLock:
        return FileLock(self.store.path / self.file("alive"))

    def report(self, status: Status) -> None:
        self.store.write(self.file("status.json"), status.model_dump_json().encode())

    def _reported(self) -> Status:
        with suppress(RockdashError):
            return Status.model_validate_json(self.store.read(self.file("status.json")))
        return Status()

    def status(self) -> Status:
        if not (status := self._reported()).active or self._alive(status):
            return status
        status = self._reported()  # it may have finished just now
        died = tr("The training process stopped unexpectedly.")
        return status.model_copy(update={"state": "failed", "text": died}) if status.active else status

    def _alive(self, status: Status) -> bool:
        if worker := _launched.get(self.id):
            return worker.is_alive() if isinstance(worker, threading.Thread) else worker.poll() is None
        try:
            with self.lock().acquire(blocking=False):
                return status.state == "starting" and time.time() < self.request.created + _STARTING
        except Timeout:
            return True

    def cancel(self) -> None:
        self.store.write(self.file("cancel"), b"")

    @property
    def cancelled(self) -> bool:
        return (self.store.path / self.file("cancel")).exists()

    def dismiss(self) -> None:
        shutil.rmtree(self.store.path / "jobs" / self.id, ignore_errors=True)


def latest_job(store: Store) -> Job | None:
    folders = sorted(file.parent.name for file in store.path.glob("jobs/*/request.json"))
    return Job(store, folders[-1]) if folders else None


def start_job(store: Store, request: Request, work: Callable[[Job], None] | None) -> Job:
    """Start a job in a process of its own or, given the `work` to call, in a thread, which needs no time to start."""
    with store.edit():  # held so that two tabs cannot both start one
        if (earlier := latest_job(store)) and earlier.status().active:
            raise RockdashError(
                tr("{request} is still running. Wait for it, or cancel it.", request=earlier.request.title)
            )
        if earlier:
            earlier.dismiss()
        job = Job(store, f"{time.time_ns()}-{uuid.uuid4().hex[:4]}")
        store.write(
            job.file("request.json"), request.model_copy(update={"created": time.time()}).model_dump_json().encode()
        )
    if work:
        _launched[job.id] = thread = threading.Thread(target=work, args=(job,), daemon=True)
        thread.start()
        return job
    with (store.path / job.file("output.txt")).open("wb") as output:
        _launched[job.id] = subprocess.Popen(
            [sys.executable, "-P", "-m", "rockdash.project.worker", str(store.path), job.id],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    return job
