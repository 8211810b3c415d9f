"""What a sweep found: its table, and each measure's interval."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from math import isnan, nan
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from atron_ros.errors import AtronError, unknown
from atron_ros.mind.arrays import Floats
from atron_ros.sweep.grid import Label, describe, label, plain
from atron_ros.sweep.intervals import Interval, Sample, interval
from atron_ros.sweep.measures import BOUNDED
from atron_ros.sweep.store import FILE, Outcome, Record, Store

_KEPT_ESTIMATES = 20_000  # a longer summary is worked out again each time
_NOTHING = Record("", None, {})


class Estimate(NamedTuple):
    """One measure of one robot in one setting, over the seeds."""

    settings: Mapping[str, Label]
    robot: str  # empty in a world without robots
    measure: str
    interval: Interval
    failed: int  # the setting's runs that the interval lacks


class Failure(NamedTuple):
    run: Mapping[str, Label]  # its settings and seed
    cause: str
    traceback: str


class _Survey(NamedTuple):
    shares: Mapping[str, bool]  # of every measure, in the table's order
    robots: bool


class Results:
    """Reads the store as it answers, so no sweep is too large to hold."""

    def __init__(self, store: Store) -> None:
        self._store, self.design, self.folder = store, store.design(), store.folder
        self._summary: list[Estimate] | None = None

    @property
    def measures(self) -> list[str]:
        return list(self._survey.shares)

    @property
    def has_robots(self) -> bool:
        return self._survey.robots

    @cached_property
    def _survey(self) -> _Survey:
        samples: dict[str, Sample] = defaultdict(Sample)
        robots = False
        for outcome in self._store.outcomes(range(self.design.runs)):
            for record in outcome.records:
                robots |= bool(record.robot)
                for name, value in record.measures.items():
                    samples[name].add(value)
        shares = {
            name: each.bounded and (name in BOUNDED or "share" in name.split("_"))
            for name, each in samples.items()
        }
        return _Survey(shares, robots)

    @property
    def columns(self) -> list[str]:
        """Name the table's columns. A measure gives way to a setting of the same name."""
        first = [*self.design.keys, "seed", *(["robot", "robot_seed"] if self.has_robots else [])]
        taken = {*first, "error"}
        return [*first, *(f"{m}_measured" if m in taken else m for m in self.measures), "error"]

    def rows(self) -> Iterator[list[Any]]:
        """Yield a row for each robot in each run; one for a failed run. None is undefined."""
        measures, robots = self.measures, self.has_robots
        for outcome in self._store.outcomes(range(self.design.runs)):
            run = list(self.design.run(outcome.number).values())
            for record in outcome.records or [_NOTHING]:
                values = (defined(record.measures.get(name, nan)) for name in measures)
                yield [*run, *(record[:2] if robots else ()), *values, outcome.error]

    def summary(self) -> Iterator[Estimate]:
        """Yield every estimate, setting by setting."""
        if self._summary is None:
            estimates = self._estimates()
            first = list(islice(estimates, _KEPT_ESTIMATES))
            if len(first) == _KEPT_ESTIMATES:
                return chain(first, estimates)
            self._summary = first
        return iter(self._summary)

    def _estimates(self) -> Iterator[Estimate]:
        for cell, values in enumerate(self.design.cells):
            samples: dict[tuple[str, str], Sample] = defaultdict(Sample)
            failed = 0
            for outcome in self._outcomes(cell):
                failed += bool(outcome.error)
                for record in outcome.records:
                    for name, value in record.measures.items():
                        samples[record.robot, name].add(value)
            settings = dict(zip(self.design.keys, values, strict=True))
            if failed and not samples:  # a setting that always fails must not just vanish
                samples = {("", name): Sample() for name in self.measures}
            for (robot, name), sample in samples.items():
                found = sample.interval(share=self._survey.shares[name])
                yield Estimate(settings, robot, name, found, failed)

    def failures(self) -> Iterator[Failure]:
        for outcome in self._store.outcomes(range(self.design.runs), only_failed=True):
            yield Failure(self.design.run(outcome.number), outcome.error, outcome.traceback)

    def values(
        self, measure: str, settings: Mapping[str, Any] | None = None, robot: str | None = None
    ) -> Floats:
        """Give one setting's value for each seed, in their order; NaN if undefined or failed."""
        if measure not in self._survey.shares:
            raise AtronError(unknown("measure", measure, self.measures))
        values = np.full(len(self.design.seeds), nan)
        for outcome in self._outcomes(self._cell(settings or {})):
            if records := {each.robot: each for each in outcome.records}:
                if robot is None and len(records) > 1:
                    raise AtronError(f"name one of the robots: {', '.join(records)}")
                if (name := next(iter(records)) if robot is None else robot) not in records:
                    raise AtronError(unknown("robot", robot, records))
                values[outcome.number % len(values)] = records[name].measures.get(measure, nan)
        return values

    def interval(
        self, measure: str, settings: Mapping[str, Any] | None = None, robot: str | None = None
    ) -> Interval:
        """Give one line of the summary."""
        return interval(self.values(measure, settings, robot), share=self._survey.shares[measure])

    def _cell(self, settings: Mapping[str, Any]) -> int:
        for key in settings:
            if key not in self.design.keys:
                raise AtronError(unknown("varied key", key, self.design.keys))
        wanted = [label(plain(settings.get(key, ""))) for key in self.design.keys]
        if wanted not in self.design.cells:
            raise AtronError(
                f"the grid has no setting {describe(settings) or 'without values'}; "
                f"it varies {', '.join(self.design.keys)}"
            )
        return self.design.cells.index(wanted)

    def _outcomes(self, cell: int) -> Iterator[Outcome]:
        seeds = len(self.design.seeds)
        return self._store.outcomes(range(cell * seeds, (cell + 1) * seeds))


def defined(value: Any) -> Any:
    """Turn NaN into None, which a CSV leaves empty."""
    return None if isinstance(value, float) and isnan(value) else value


def load_sweep(folder: str | Path) -> Results:
    """Open the runs that a sweep has finished, whichever release played them."""
    folder = Path(folder).expanduser()
    if not (folder / FILE).is_file():
        raise AtronError(f"{folder}: not a sweep's folder, which has a {FILE}")
    return Results(Store(folder))
