"""Record a savanna, and live it again.

Only the scenario, any saved minds that it starts from, and a census with a checksum are stored.
Every animal at every tick follows from those.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from time import time_ns
from typing import TYPE_CHECKING, Any

import numpy as np

from atron_ros.bags.bag import Bag
from atron_ros.bags.cdr import decode_one
from atron_ros.bags.census import census_of
from atron_ros.bags.columns import join, robot_of
from atron_ros.bags.definitions import class_of, type_name, typestore
from atron_ros.bags.facts import Facts
from atron_ros.bags.writer import BagWriter
from atron_ros.errors import AtronError
from atron_ros.mind import Mind
from atron_ros.mind.saved import from_bytes
from atron_ros.wire import topics
from atron_ros.wire.messages import NANOSECONDS, Messages
from atron_ros.world.ecology import RULES_VERSION, Census
from atron_ros.world.scenario import parse_scenario

if TYPE_CHECKING:
    from atron_ros.world.savanna import Savanna

_CHECKSUM, _RULES = "checksum", "rules_version"
_TICK_NS = NANOSECONDS // 10  # for whoever plays the bag; a tick has no length of its own


class MismatchError(AtronError):
    """The savanna does not turn out as it was recorded."""


class SavannaTranscript:
    """Writes each census as an event."""

    def __init__(self, bag: BagWriter, savanna: Savanna) -> None:
        self._bag, self._savanna, self._now_ns = bag, savanna, time_ns()
        self._messages = messages = Messages(class_of, np.ascontiguousarray)
        header = messages.header(self._now_ns)
        bag.add_topic(f"/{topics.EVENT}", type_name("Event"))
        bag.add_topic(f"/{topics.RUN_INFO}", type_name("RunInfo"), latched=True)
        self._write(topics.RUN_INFO, messages.run_info(header, savanna.scenario.to_yaml(), {}))
        for species, mind in savanna.starts.items():
            bag.add_topic(f"/{species}/{topics.MIND_INFO}", type_name("MindInfo"), latched=True)
            self._write(f"{species}/{topics.MIND_INFO}", messages.mind_info(header, mind))

    def add(self, census: Census) -> None:
        channels = {**census._asdict(), _CHECKSUM: self._savanna.checksum()}
        if (tick := channels.pop("tick")) == 0:
            channels[_RULES] = RULES_VERSION
        header = self._messages.header(self._now_ns)
        self._write(topics.EVENT, self._messages.event(header, tick, "", (), (), channels))
        self._now_ns += _TICK_NS
        self._bag.flush_if_due()

    def _write(self, topic: str, message: Any) -> None:
        data = typestore().serialize_cdr(message, message.__msgtype__)
        self._bag.write(f"/{topic}", data, self._now_ns)


class SavannaRecord:
    """A savanna's bag, read whole."""

    def __init__(self, path: str | Path) -> None:
        bag, facts, parts = Bag(path), Facts(), []
        self.path, self.warnings = bag.path, bag.warnings
        self._starts: dict[str, Mind] = {}
        for block in bag:
            facts.gather(block)
            if not facts.is_savanna:
                break
            parts.append(census_of(block, (*Census._fields, _CHECKSUM, _RULES)))
            for batch in block:
                if batch.type_name == type_name("MindInfo"):
                    state = decode_one(batch, 0).state.tobytes()
                    self._starts[robot_of(batch.topic)] = from_bytes(state, batch.topic)
        if not parts:
            raise AtronError(f"{path}: not a savanna's bag; `atron weights` shows a robot's mind")
        self.census = join(parts)
        if not len(self.census["tick"]):
            raise AtronError(f"{path}: no tick was recorded")
        self.last_tick = int(self.census["tick"][-1])
        self.scenario = parse_scenario(facts.scenario, bag.path)

    def tick_with(self, species: str, tick: int | None) -> int:
        """Check that a species lived at a tick; with none given, find its last."""
        ticks = self.census["tick"][self.census[species] > 0]
        if not len(ticks):
            raise AtronError(f"{self.path}: has no {species}")
        if tick is not None and tick > ticks[-1]:
            raise AtronError(f"{self.path}: has {species} only until tick {ticks[-1]}")
        return int(ticks[-1]) if tick is None else tick

    def new_savanna(self) -> Savanna:
        from atron_ros.world.savanna import Savanna  # loads numba

        return Savanna(self.scenario, self._starts)

    def relive(self, savanna: Savanna, last_tick: int | None = None) -> Iterator[Census]:
        """Play a new savanna, checking it against each tick that the bag has."""
        if (version := self.census[_RULES].max()) not in (0, RULES_VERSION):
            raise MismatchError(
                f"the savanna cannot be recomputed: it ran under version {version} of the rules, "
                f"and this release has version {RULES_VERSION}"
            )
        names, row = (*Census._fields, _CHECKSUM), 0
        recorded = np.column_stack([self.census[name] for name in names])
        for tick in range(1 + (self.last_tick if last_tick is None else last_tick)):
            census = savanna.step()
            if recorded[row, 0] <= tick:  # a damaged bag may lack some
                found = (*census, savanna.checksum())
                for name, was, now in zip(names, recorded[row].tolist(), found, strict=True):
                    if was != now:
                        raise MismatchError(
                            f"the savanna differs first at tick {tick}: "
                            f"{name} was recorded as {was}, but is recomputed as {now}"
                        )
                row += 1
            yield census
