"""Recompute each mind from its recorded percepts, and compare it with the record."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from atron_ros.bags.columns import OUTPUTS, Columns, take
from atron_ros.bags.life import MISSING, Life
from atron_ros.mind import Mind, Percept, PerceptError, Response
from atron_ros.mind.response import FEELINGS

_STRETCHES_AT_ONCE = 64
_MAX_CUT_OFF = (
    3  # answers that a recorder may have written ahead of their percepts when it is killed
)


class Difference(NamedTuple):
    """Where a replay parts from the record."""

    position: int
    tick: int
    text: str


@dataclass
class Verdict:
    """What became of one robot's steps."""

    steps: int
    matched: int = 0
    before_recording: int = 0  # latched answers to percepts from before the recorder joined
    differences: list[Difference] = field(default_factory=list)  # the first of each stretch

    @property
    def first_difference(self) -> Difference | None:
        return min(self.differences, default=None)


class _Stretch(NamedTuple):
    """Steps from a keyframe on, and where to note what becomes of them."""

    life: Life
    verdict: Verdict
    steps: range
    mind: Mind

    def note(self, done: int, text: str) -> None:
        _note(self.life, self.verdict, self.steps[done], text)


def replay(life: Life, tolerance: float = 0.0) -> Verdict:
    """Check every step of one robot."""
    return replay_all({life.robot: life}, tolerance)[life.robot]


def replay_all(lives: Mapping[str, Life], tolerance: float = 0.0) -> dict[str, Verdict]:
    """Check every step. The stretches between keyframes are independent, so they run as a batch."""
    verdicts = {robot: Verdict(len(life)) for robot, life in lives.items()}
    batch: list[_Stretch] = []
    for robot, life in lives.items():
        for steps in _stretches(life, verdicts[robot]):
            mind = life.keyframe(steps.start)
            if batch and (len(batch) == _STRETCHES_AT_ONCE or mind.kind != batch[0].mind.kind):
                _check(batch, tolerance)
                batch = []
            batch.append(_Stretch(life, verdicts[robot], steps, mind))
    if batch:
        _check(batch, tolerance)
    return verdicts


def _stretches(life: Life, verdict: Verdict) -> Iterator[range]:
    """Yield the stretches that can be recomputed, and note why the others cannot."""
    edges = sorted({*life.breaks, *life.keyframes, len(life)})
    begun = False
    for stretch in map(range, edges, edges[1:]):
        (missing,) = (life.sources[stretch.start : stretch.stop] == MISSING).nonzero()
        whole = stretch[: missing[0]] if len(missing) else stretch
        if stretch.start in life.keyframes and whole:
            begun = True
            yield whole
            if len(missing) and not _cut_off(life, whole.stop):
                _note(life, verdict, whole.stop, "its percept is missing from the bag")
        elif begun and stretch.start in life.keyframes and _cut_off(life, stretch.start):
            continue
        elif begun:
            keyed = stretch.start in life.keyframes
            lack = "its percept is" if keyed else "the steps before it, or the mind's state, are"
            _note(life, verdict, stretch.start, f"{lack} missing from the bag")
        else:
            verdict.before_recording += len(stretch)
    if len(life) and not begun:
        lack = "percepts" if life.keyframes else "mind_info"
        _note(life, verdict, 0, f"the bag lacks the {lack} to recompute it from")


def _cut_off(life: Life, position: int) -> bool:
    """Tell whether the percepts end here because the recording did, for good or for a while."""
    end = next((each for each in life.breaks if each > position), len(life))
    return end - position <= _MAX_CUT_OFF and bool((life.sources[position:end] == MISSING).all())


def _check(batch: list[_Stretch], tolerance: float) -> None:
    batch = sorted(batch, key=lambda each: -len(each.steps))  # so the unfinished stay consecutive
    minds = Mind.stack([each.mind for each in batch])
    lengths = np.array([len(each.steps) for each in batch])
    firsts, done = lengths.cumsum() - lengths, np.zeros_like(lengths)
    spans = [(each.life.recorded, slice(each.steps.start, each.steps.stop)) for each in batch]
    recorded = {name: np.concatenate([own[name][span] for own, span in spans]) for name in OUTPUTS}
    sound = np.ones(len(batch), dtype=bool)
    while True:
        percepts = {}
        for row in np.flatnonzero(sound & (done < lengths)).tolist():
            try:
                percepts[row] = batch[row].life.percept(batch[row].steps[done[row]])
            except PerceptError as error:
                sound[row] = False
                batch[row].note(done[row], f"its recorded percept is impossible: {error}")
        if not percepts:
            break
        # A batch keeps only the channels that all its percepts have, so the others wait a turn.
        layouts = {row: _layout(percept) for row, percept in percepts.items()}
        first = next(iter(layouts.values()))
        rows = np.array([row for row, layout in layouts.items() if layout == first])
        response = minds.step(Percept.stack([percepts[row] for row in rows.tolist()]), rows=rows)
        expected = take(recorded, firsts[rows] + done[rows])
        for index, text in _mismatches(expected, response, tolerance).items():
            sound[rows[index]] = False
            batch[rows[index]].note(done[rows[index]], text)
        done[rows] += sound[rows]
    for row, (life, verdict, steps, _) in enumerate(batch):
        verdict.matched += int(done[row])
        if sound[row] and steps.stop in life.keyframes and steps.stop not in life.breaks:
            stated = life.keyframe(steps.stop)
            if stated.kind == minds.kind and (
                name := _unlike(stated, minds.take([row]), tolerance)
            ):
                batch[row].note(-1, f"the recorded mind's {name} differs")


def _layout(percept: Percept) -> dict[str, int]:
    return {name: values.size for name, values in percept.channels.items()}


def _mismatches(expected: Columns, response: Response, tolerance: float) -> dict[int, str]:
    replayed = {name: getattr(response, name) for name in FEELINGS}
    replayed["action"] = np.array(response.actions, dtype=object)
    replayed["utterance"] = np.array(response.utterances, dtype=object)
    answered = expected["action"] != ""  # else the answer itself was lost
    found: dict[int, str] = {}
    for name, values in replayed.items():
        recorded = expected[name]
        same = np.abs(values - recorded) <= tolerance if name in FEELINGS else values == recorded
        for index in np.flatnonzero(answered & ~same).tolist():
            was, now = recorded.item(index), values.item(index)
            found.setdefault(index, f"{name} was recorded as {was!r}, but replays as {now!r}")
    return found


def _unlike(stated: Mind, replayed: Mind, tolerance: float) -> str | None:
    for name, values in stated.state.items():
        if not np.allclose(values, replayed.state[name], rtol=0, atol=tolerance):
            return name
    return None


def _note(life: Life, verdict: Verdict, position: int, text: str) -> None:
    verdict.differences.append(Difference(int(position), int(life.ticks[position]), text))
