"""Measures processes, and prints the medians."""

import contextlib
import os
import re
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

RUNS = int(os.environ.get("BENCH_RUNS", "5"))

Figures = dict[str, float]


@contextlib.contextmanager
def running(command: list[str], **options: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def run_to_end(command: list[str]) -> tuple[float, float]:
    """Seconds, and MiB at the peak. A child of Python's would inherit its high-water mark, hence GNU time."""
    start = time.monotonic()
    ended = subprocess.run(
        ["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return time.monotonic() - start, int(ended.stderr.split()[-1]) / 1024


def mebibytes(pid: int, file: str, field: str) -> float:
    return int(re.search(rf"^{field}:\s+(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE)[1]) / 1024


def cpu_percent(pid: int, wait: Callable[[], object]) -> float:
    """Of one core, while `wait` runs."""
    # The kernel's id of another process's CPU clock, which counts nanoseconds where /proc counts ticks.
    clock = (~pid << 3) | 2
    start, used = time.monotonic(), time.clock_gettime(clock)
    wait()
    return 100 * (time.clock_gettime(clock) - used) / (time.monotonic() - start)


def in_turn(*trials: Callable[[], Figures], runs: int = RUNS) -> list[Figures]:
    """The medians of each trial. They take turns, so that a busy spell falls on all of them."""
    samples = [defaultdict(list) for _ in trials]
    for _ in range(runs):
        for trial, found in zip(trials, samples, strict=True):
            for name, value in trial().items():
                found[name].append(value)
    return [{name: statistics.median(values) for name, values in found.items()} for found in samples]


def print_row(*cells: object) -> None:
    texts = [
        f"{cell:.3g}"
        if isinstance(cell, float) and cell < 1000
        else f"{cell:.0f}"
        if isinstance(cell, float)
        else str(cell)
        for cell in cells
    ]
    print("|", " | ".join(texts), "|", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_ratio_head(title: str) -> None:
    print_head(title, "gpuperch", "Peer", "Floor", "Ratio", "Target")


def print_ratio(
    title: str, ours: float, theirs: float, target: float, *, floor: float | str = "", more_is_better: bool = False
) -> None:
    ratio = ours / theirs
    verdict = "met" if (ratio >= target if more_is_better else ratio <= target) else "**missed**"
    print_row(title, ours, theirs, floor, f"{ratio:.2g}", f"{'≥' if more_is_better else '≤'} {target}, {verdict}")
