"""The minds of a run, batched wherever robots share a model and parameters."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from atron_ros.mind import Mind, Percept
from atron_ros.mind.response import Answer


class Cast:
    """Steps every robot's mind on its row of a scene."""

    def __init__(self, minds: Mapping[str, Mind]) -> None:
        kinds: dict[object, dict[str, int]] = defaultdict(dict)
        for place, (robot, mind) in enumerate(minds.items()):
            kinds[mind.kind][robot] = place
        self._troupes = [_Troupe(minds, places) for places in kinds.values()]
        self._troupe_of = {robot: each for each in self._troupes for robot in each.rows}

    def mind(self, robot: str) -> Mind:
        """Copy one robot's mind as it is now."""
        troupe = self._troupe_of[robot]
        return troupe.batch.take([troupe.rows[robot]])

    def step(self, percepts: Percept, paused: Collection[str]) -> dict[str, Answer]:
        """Give the answer of each robot that is not paused."""
        answers: dict[str, Answer] = {}
        for troupe in self._troupes:
            answers.update(troupe.step(percepts, paused))
        return answers


class _Troupe:
    """Robots of one kind. The awake are kept in front, where they can step without being copied."""

    def __init__(self, minds: Mapping[str, Mind], places: Mapping[str, int]) -> None:
        self.batch = Mind.stack([minds[robot] for robot in places])
        self.rows = {robot: row for row, robot in enumerate(places)}
        self._places = places
        self._wake(list(places))

    def step(self, percepts: Percept, paused: Collection[str]) -> dict[str, Answer]:
        awake = [robot for robot in self._places if robot not in paused]
        if not awake:
            return {}
        if awake != self._awake:
            order = dict.fromkeys([*awake, *self.rows])
            self.batch = self.batch.take([self.rows[robot] for robot in order])
            self.rows = {robot: row for row, robot in enumerate(order)}
            self._wake(awake)
        rows = None if len(awake) == len(self.rows) else np.arange(len(awake))
        response = self.batch.step(percepts.take(self._awake_places), rows=rows)
        answers = response.answers(self.batch.state["steps"][: len(awake)])
        return dict(zip(awake, answers, strict=True))

    def _wake(self, robots: list[str]) -> None:
        self._awake = robots
        self._awake_places = np.array([self._places[robot] for robot in robots])
