"""A savanna's or a village's progress, on the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from atron_ros.bags.population import PopulationRecord
    from atron_ros.world.population import Population

PROGRESS_PERIOD_S = 2.0


def census_line(census: Any) -> str:
    tick, *counts = census._asdict().items()
    return f"{tick[1]} | {' '.join(f'{name}={count}' for name, count in counts)}"


def with_progress(censuses: Iterable[Any], ticks: int) -> Iterator[Any]:
    """Tell stderr every few seconds how far a long run has come."""
    told_s, told_tick = monotonic(), 0
    for census in censuses:
        if census.tick <= 1:  # these may have waited for numba to compile
            told_s, told_tick = monotonic(), census.tick
        elif (passed_s := monotonic() - told_s) > PROGRESS_PERIOD_S:
            left_s = passed_s * (ticks - census.tick) / (census.tick - told_tick)
            print(f"tick {census.tick:,} of {ticks:,}, about {left_s:,.0f} s left", file=sys.stderr)
            told_s, told_tick = monotonic(), census.tick
        yield census


def relived(
    record: PopulationRecord, population: Population[Any], last_tick: int | None = None
) -> Iterator[Any]:
    """Give each census of `record.relive`, with progress."""
    last_tick = record.last_tick if last_tick is None else last_tick
    return with_progress(record.relive(population, last_tick), last_tick + 1)
