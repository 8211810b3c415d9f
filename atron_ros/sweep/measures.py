"""What a sweep measures of each robot, in constant memory however long it lives."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from atron_ros.mind import ACTIONS, WORDS, Mind
from atron_ros.mind.arrays import Floats, Indices
from atron_ros.mind.response import Answer
from atron_ros.mind.vocabulary import FLEE, SILENCE

FEELINGS = ("fear", "lure", "felt_fear", "felt_lure")
BOUNDED = (  # from 0 to 1, like the shares
    *(f"mean_{name}" for name in FEELINGS),
    *("final_fear", "final_lure", "peak_felt_fear", "felt_fear_gap"),
)
_SLOT = "memory"  # the one inner channel whose number is a name, and has no mean
_ACTION_INDEX = {name: index for index, name in enumerate(ACTIONS)}
_WORD_INDEX = {"": SILENCE, **{name: index for index, name in enumerate(WORDS)}}


class Tally:
    """Sums over the ticks on which each life was awake. No sum depends on the other runs."""

    def __init__(self, minds: Mapping[str, Mind], robots_per_run: Sequence[int]) -> None:
        lives = len(minds)
        self._rows = {name: row for row, name in enumerate(minds)}
        self._runs = np.repeat(np.arange(len(robots_per_run)), robots_per_run)
        self._final = np.array([[m.state[key][0] for key in FEELINGS[:2]] for m in minds.values()])
        self._feelings = np.zeros((lives, len(FEELINGS)))
        self._actions = np.zeros((lives, len(ACTIONS)))
        self._words = np.zeros((lives, len(WORDS) + 1))  # SILENCE is the last
        self._peak, self._first_flight = np.full((2, lives), np.nan)
        self._gap, self._in_company, self._agreed, self._spoke_with = np.zeros((4, lives))
        self._channels: dict[str, dict[str, float]] = {name: defaultdict(float) for name in minds}
        self._reported: Counter[tuple[str, str]] = Counter()

    def add(self, tick: int, answers: Mapping[str, Answer]) -> None:
        if not answers:
            return
        rows = np.array([self._rows[name] for name in answers])
        feelings = np.array([each[: len(FEELINGS)] for each in answers.values()])
        actions = np.array([_ACTION_INDEX[each.action] for each in answers.values()])
        words = np.array([_WORD_INDEX[each.utterance] for each in answers.values()])
        felt_fear = feelings[:, FEELINGS.index("felt_fear")]
        self._feelings[rows] += feelings
        self._final[rows] = feelings[:, :2]
        self._peak[rows] = np.fmax(self._peak[rows], felt_fear)
        self._actions[rows, actions] += 1
        self._words[rows, words] += 1
        fleeing = rows[actions == FLEE]
        self._first_flight[fleeing] = np.fmin(self._first_flight[fleeing], tick)
        self._compare_feelings(rows, felt_fear)
        self._compare_words(rows[words != SILENCE], words[words != SILENCE])
        for name, answer in answers.items():
            for channel, values in answer.inner_channels.items():
                if len(values) == 1 and channel != _SLOT:
                    self._channels[name][channel] += float(values[0])
                    self._reported[name, channel] += 1

    def _compare_feelings(self, rows: Indices, felt_fear: Floats) -> None:
        runs = self._runs[rows]
        others = np.bincount(runs)[runs] - 1
        theirs = (np.bincount(runs, felt_fear)[runs] - felt_fear) / np.maximum(others, 1)
        self._gap[rows] += np.abs(felt_fear - theirs) * (others > 0)
        self._in_company[rows] += others > 0

    def _compare_words(self, rows: Indices, words: Indices) -> None:
        runs = self._runs[rows]
        said = runs * len(WORDS) + words
        self._spoke_with[rows] += np.bincount(runs)[runs] - 1
        self._agreed[rows] += np.bincount(said)[said] - 1

    def measures(self) -> dict[str, dict[str, float]]:
        """Give each life's measures; NaN where one is undefined."""
        awake, spoken = self._actions.sum(axis=1), self._words[:, :SILENCE]
        with np.errstate(invalid="ignore"):
            columns = {
                **{f"mean_{name}": self._feelings[:, n] / awake for n, name in enumerate(FEELINGS)},
                "final_fear": self._final[:, 0],
                "final_lure": self._final[:, 1],
                "peak_felt_fear": self._peak,
                "felt_fear_gap": self._gap / self._in_company,
                **{f"{name}_share": self._actions[:, n] / awake for n, name in enumerate(ACTIONS)},
                "first_flee_tick": self._first_flight,
                "speech_share": spoken.sum(axis=1) / awake,
                "words": np.count_nonzero(spoken, axis=1),
                "same_word_share": self._agreed / self._spoke_with,
            }
        table = np.column_stack(list(columns.values())).tolist()
        return {
            name: {
                **dict(zip(columns, table[row], strict=True)),
                **{
                    f"mean_{channel}": total / self._reported[name, channel]
                    for channel, total in self._channels[name].items()
                },
            }
            for name, row in self._rows.items()
        }
