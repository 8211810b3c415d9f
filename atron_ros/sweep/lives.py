"""Play runs of robots side by side, their minds in one batch."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from atron_ros.mind import Percept
from atron_ros.mind.model import MODELS
from atron_ros.sweep.measures import Tally
from atron_ros.sweep.store import Record
from atron_ros.world import Scenario
from atron_ros.world.cast import Cast
from atron_ros.world.stage import Stage
from atron_ros.world.world import WORLDS

# Beyond these, a batch outgrows the processor's cache and each life gets slower.
_BATCH_BYTES = 8 * 2**20
_BATCH_LIVES = 128


class Batching(NamedTuple):
    """Runs of one kind may be played together, up to `most` at once."""

    kind: Hashable
    most: int


def batching(scenario: Scenario, cell: int) -> Batching:
    """Wake every robot, which refuses a saved mind that does not fit."""
    minds = [robot.origin.wake() for robot in scenario.robots]
    models, world = frozenset(mind.model_name for mind in minds), scenario.settings["world"]
    # Only our own are tested to live the same in any batch, to the last bit.
    if not (minds and world in WORLDS.shipped and models <= MODELS.shipped.keys()):
        return Batching(None, 1)
    size = sum(values.nbytes for mind in minds for values in mind.state.values())
    most = max(min(_BATCH_BYTES // size, _BATCH_LIVES // len(minds)), 1)
    # Percepts stack only if they have the same channels.
    bare = world == "script" and not any("channels" in each for each in scenario.settings["events"])
    return Batching((scenario.ticks, models) if bare else cell, most)


def play_together(scenarios: Sequence[Scenario], ticks: int) -> list[list[Record]]:
    """Give each run's record of each robot. Unlike `Run`, this locks and saves no mind file."""
    stages = [Stage(scenario) for scenario in scenarios]
    names = [{robot: f"{run} {robot}" for robot in each.robots} for run, each in enumerate(stages)]
    minds = {
        own[robot.name]: robot.origin.wake()
        for scenario, own in zip(scenarios, names, strict=True)
        for robot in scenario.robots
    }
    cast, tally = Cast(minds), Tally(minds, [len(own) for own in names])
    runs = list(zip(stages, names, strict=True))
    for tick in range(ticks):
        percepts = Percept.stack([stage.scene(tick).percepts for stage in stages])
        paused = {own[robot] for stage, own in runs for robot in stage.scheduled_pauses(tick)}
        answers = cast.step(percepts, paused)
        for stage, own in runs:
            stage.finish({robot: answers[name] for robot, name in own.items() if name in answers})
        tally.add(tick, answers)
    measured = tally.measures()
    records = []
    for stage, own in runs:
        of_world = {
            measure: np.broadcast_to(np.asarray(values, float), len(own)).tolist()
            for measure, values in getattr(stage.world, "measures", dict)().items()
        }
        records.append(
            [
                Record(
                    robot,
                    minds[name].state["seed"].item(),
                    {**measured[name], **{key: each[row] for key, each in of_world.items()}},
                )
                for row, (robot, name) in enumerate(own.items())
            ]
        )
    return records
