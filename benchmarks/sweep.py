"""A sweep on two cores beside one, and many short lives beside a plain loop."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import ATRON, Cost, Figure, benchmark, cost, long_benchmark

LIVES = ("lion_day", "--vary", "events.roar_mid.sound=0.1..1:0.1")
SAVANNAS = ("wolf_sheep", "--vary", "wolves.gain=16..22:2", "--ticks", 2000)
PLAIN_LOOP = """
from atron_ros.world import load_scenario, play
for seed in range({}):
    for tick in play(load_scenario("lion_day", dict(seed=seed))):
        pass
"""


def on_cores(count: int, folder: Path, *arguments: object) -> Cost:
    """Time the whole command, from its start to its plot, confined to so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        return cost(*ATRON, "sweep", *arguments, "--out", folder)
    finally:
        os.sched_setaffinity(0, allowed)


def two_beside_one(what: str, folder: Path, sweep: tuple[object, ...], seeds: int) -> Figure:
    on_cores(2, folder / "warm", *sweep, "--seeds", 1)  # numba's and matplotlib's caches
    one, two = (on_cores(n, folder / str(n), *sweep, "--seeds", seeds) for n in (1, 2))
    assert len({(folder / n / "runs.csv").read_bytes() for n in "12"}) == 1
    return Figure(f"{what} on 2 cores", two.wall_s, "s", "on 1 core", one.wall_s, times_less=1.8)


@benchmark
def cores(folder: Path) -> Iterator[Figure]:
    yield two_beside_one("320 savannas", folder, SAVANNAS, seeds=80)


@long_benchmark
def cores_for_robots(folder: Path) -> Iterator[Figure]:
    yield two_beside_one("6,000 runs of lion_day", folder, LIVES, seeds=600)


@long_benchmark
def short_lives(folder: Path) -> Iterator[Figure]:
    loop_ms = 1e3 * cost(sys.executable, "-c", PLAIN_LOOP.format(200)).cpu_s / 200
    for runs in (400, 4000):
        taken = on_cores(1, folder / str(runs), *LIVES, "--seeds", runs // 10, "--no-plot")
        each_ms = 1e3 * taken.cpu_s / runs
        yield Figure(f"a run of {runs:,}", each_ms, "ms", "a loop over `play`", loop_ms)
        yield Figure(f"memory for {runs:,} runs", taken.peak_mb, "MB", at_most=200)
