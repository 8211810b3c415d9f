"""What the benchmarks share. `./dev bench` runs every function marked `@benchmark` in this folder.

Such a function is given an empty folder, and yields a `Figure` for each row of the table.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter, process_time
from typing import NamedTuple

ATRON = (sys.executable, "-m", "atron_ros.cli")


@dataclass(frozen=True)
class Figure:
    """One measurement, with that of a peer or a floor from the same run, and its targets."""

    what: str
    value: float
    unit: str = ""
    beside: str = ""
    theirs: float | None = None  # in the same unit
    _: KW_ONLY
    at_most: float | None = None
    at_least: float | None = None
    times_at_most: float | None = None  # value / theirs
    times_less: float | None = None  # theirs / value, at least


Part = Callable[[Path], Iterable[Figure]]
PARTS: dict[Part, bool] = {}  # and whether each runs unless others are named


def benchmark(part: Part) -> Part:
    PARTS[part] = True
    return part


def long_benchmark(part: Part) -> Part:
    """Mark a part that runs only when named in full, as in `./dev bench bags.kill`."""
    PARTS[part] = False
    return part


def cpu_s(*works: Callable[[], object], rounds: int = 3) -> list[float]:
    """Give the least CPU time of each. They take turns, and so meet the same load."""

    def once(work: Callable[[], object]) -> float:
        began_s = process_time()
        work()
        return process_time() - began_s

    taken = [[once(work) for work in works] for _ in range(rounds)]
    return [min(each) for each in zip(*taken, strict=True)]


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float
    peak_mb: float  # never below this process's own, so start children before growing


def cost(*command: object) -> Cost:
    """Run a command to its end, such as `cost(*ATRON, "run")`."""
    began_s = perf_counter()
    with TemporaryFile() as said:
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            said.seek(0)
            raise RuntimeError(f"{child.args} failed: {said.read().decode(errors='replace')}")
    return Cost(usage.ru_utime + usage.ru_stime, perf_counter() - began_s, usage.ru_maxrss / 1024)
