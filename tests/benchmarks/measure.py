"""Timing calls and whole processes."""

import statistics
import subprocess
import sys
import time

import psutil


def seconds(call, repeats=3, before=lambda: None):
    """The median wall time."""
    times = []
    for _ in range(repeats):
        before()
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def run(module, *arguments):
    return subprocess.run([sys.executable, "-m", module, *map(str, arguments)], check=True, capture_output=True).stdout


def peak(module, *arguments):
    """Wall time and the highest resident memory (MB) of one process."""
    began, most = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", module, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        most = max(most, process.memory_info().rss)
        time.sleep(0.01)
    assert process.returncode == 0
    return time.perf_counter() - began, most / 1e6


def show(work, ours, peer=None, name=""):
    ratio = "" if peer is None else f" | {name} {peer:.3g} s | {peer / ours:.2f}× as fast"
    print(f"{work}: {ours:.3g} s{ratio}", flush=True)
