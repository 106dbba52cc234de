"""Running learners on all cores, with the networks in processes of their own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from functools import cache
from typing import Any

import joblib
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from joblib.parallel import get_active_backend

from rockdash.errors import RockdashError
from rockdash.language import tr

Task = tuple[Callable[..., Any], tuple[Any, ...], bool]  # function, arguments, and whether it needs torch

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_IDLE_SECONDS = 60


def _network_workers() -> int:
    return min(max(joblib.cpu_count(only_physical_cores=True) // 2, 1), 4)


@cache
def _network_pool() -> ProcessPoolExecutor:
    # torch and LightGBM each bring an OpenMP library, and the two crash in one process on macOS.
    return ProcessPoolExecutor(_network_workers(), timeout=_IDLE_SECONDS, env=_ONE_THREAD)


def _drop_network_pool() -> None:
    _network_pool().shutdown(wait=False, kill_workers=True)
    _network_pool.cache_clear()


def _revive_network_pool() -> None:
    """A pool is broken for good once a worker has died, even an idle one."""
    try:
        _network_pool().submit(int).result()
    except BrokenProcessPool:
        _drop_network_pool()


def _numbered(number: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[int, Any]:
    return number, function(*arguments)


@contextmanager
def on_scheduler(address: str | None) -> Iterator[None]:
    """Within this block, tasks go to the Dask scheduler at an address, if one is given."""
    if address is None:
        yield
        return
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError:
        raise RockdashError(
            tr('A scheduler needs the cluster extra: in the checkout, run pip install ".[cluster]".')
        ) from None
    except (OSError, ValueError) as error:
        raise RockdashError(
            tr("No Dask scheduler answers at {address} ({error}). Check the address.", address=address, error=error)
        ) from None
    with client, joblib.parallel_config(backend="dask"):
        yield


def run_all(tasks: Sequence[Task], parallel: bool = True) -> Iterator[tuple[int, Any]]:
    """Each task's number and result, as it finishes. Under joblib's Dask backend, all go to the cluster."""
    from threadpoolctl import threadpool_limits

    on_cluster = "Dask" in type(get_active_backend()[0]).__name__
    apart = [number for number, task in enumerate(tasks) if task[2] and not on_cluster]
    cores = joblib.cpu_count(only_physical_cores=True) - _network_workers() * bool(apart)
    pending: set[Future[tuple[int, Any]]] = set()
    try:
        if apart and _network_pool.cache_info().currsize:
            _revive_network_pool()
        pending = {_network_pool().submit(_numbered, number, *tasks[number][:2]) for number in apart}
        rest = [joblib.delayed(_numbered)(n, *task[:2]) for n, task in enumerate(tasks) if n not in apart]
        jobs = -1 if on_cluster else max(min(cores, len(rest)), 1) if parallel else 1
        with threadpool_limits(1):
            for result in joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)(rest):
                yield result
                for job in [job for job in pending if job.done()]:
                    pending.remove(job)
                    yield job.result()
        for job in as_completed(pending.copy()):
            yield job.result()
            pending.remove(job)
    except BrokenProcessPool:
        raise RockdashError(
            tr("A training process died, perhaps for lack of memory. Close other programs and try again.")
        ) from None
    finally:
        if pending:  # cancelled or failed
            _drop_network_pool()
