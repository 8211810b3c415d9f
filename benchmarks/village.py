"""A village's speed, beside the bare minds that live in it."""

from collections.abc import Iterator
from pathlib import Path

from harness import ATRON, Figure, benchmark, cost, cpu_s

from atron_ros.mind import Mind
from atron_ros.world import load_scenario

DAYS = 20
AGELESS = {
    "villagers.life_days": 10**6,
    "lethality": 0,
    "days": DAYS,
}  # so the batch stays one size


def _steps(families: int) -> Iterator[Figure]:
    scenario = load_scenario("village", {**AGELESS, "families.count": families})
    village = scenario.population()
    percepts = [village.percept for _ in village]
    people = len(percepts[0])

    def bare_minds() -> None:
        minds = Mind("atron", seed=range(people))
        for percept in percepts:
            minds.step(percept)

    taken_s = cpu_s(lambda: list(scenario.population()), bare_minds, rounds=2)
    ours_us, floor_us = (1e6 * each / (people * len(percepts)) for each in taken_s)
    yield Figure(f"a villager's step, of {people}", ours_us, "µs", "its mind alone", floor_us)
    yield Figure(f"villager-steps a minute, of {people}", 60e6 / ours_us, at_least=100_000)


@benchmark
def commands(folder: Path) -> Iterator[Figure]:
    for days in (DAYS, 10 * DAYS):
        bag = folder / str(days)
        run = cost(*ATRON, "run", "village", "--set", f"days={days}", "--bag", bag)
        yield Figure(f"`atron run village`, {days} days", run.cpu_s, "s")
        yield Figure(f"its memory, {days} days", run.peak_mb, "MB")
        yield Figure(
            f"`atron report`, {days} days",
            cost(*ATRON, "report", bag).cpu_s,
            "s",
            "the run",
            run.cpu_s,
        )


@benchmark
def steps(_: Path) -> Iterator[Figure]:
    for families in (6, 60):
        yield from _steps(families)
