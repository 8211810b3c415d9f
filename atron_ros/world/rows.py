"""A run as people read it: one row per robot per tick."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

from atron_ros.mind import Mind


class Feelings(Protocol):
    """What an Answer and an InnerState message have in common."""

    @property
    def fear(self) -> float: ...
    @property
    def lure(self) -> float: ...
    @property
    def felt_fear(self) -> float: ...
    @property
    def felt_lure(self) -> float: ...
    @property
    def action(self) -> str: ...
    @property
    def utterance(self) -> str: ...


class Row(NamedTuple):
    """A paused robot shows the fear and lure that it holds; one that gave no answer, nothing."""

    tick: int
    event: str
    robot: str
    paused: int
    fear: float | None = None
    lure: float | None = None
    felt_fear: float | None = None
    felt_lure: float | None = None
    action: str = ""
    utterance: str = ""

    @property
    def answer(self) -> tuple[object, ...]:
        """What the robot felt, did and said."""
        return self[self._fields.index("fear") :]


class Ledger:
    """Turns ticks into rows, remembering what each robot last felt."""

    def __init__(self, robots: Collection[str]) -> None:
        self.held: dict[str, tuple[float | None, float | None]]
        self.held = dict.fromkeys(robots, (None, None))

    @classmethod
    def of(cls, minds: Mapping[str, Mind]) -> "Ledger":
        """Begin with what these minds hold."""
        ledger = cls(minds)
        for robot, mind in minds.items():
            ledger.held[robot] = (mind.state["fear"].item(), mind.state["lure"].item())
        return ledger

    def rows(
        self, tick: int, event: str, paused: Collection[str], answers: Mapping[str, Feelings]
    ) -> list[Row]:
        """Give the tick's rows, in the robots' order."""
        rows = []
        for robot, held in self.held.items():
            if (each := answers.get(robot)) is not None:
                self.held[robot] = (each.fear, each.lure)
                felt = (each.felt_fear, each.felt_lure, each.action, each.utterance)
                rows.append(Row(tick, event, robot, 0, each.fear, each.lure, *felt))
            elif robot in paused:
                rows.append(Row(tick, event, robot, 1, *held))
            else:
                rows.append(Row(tick, event, robot, 0))
        return rows
