"""The equations of docs/fear_v1.md as a plain Python loop, to time the batch against."""

from collections.abc import Iterable, Sequence
from math import copysign, exp, pi

from atron_ros.mind import WORDS
from atron_ros.mind.fear_v1 import INNATE_WEIGHTS, FearV1Parameters
from atron_ros.mind.vocabulary import APPROACH, FLEE, FREEZE, WATCH

FEATURES = ("size", "nearness", "sound", "motion", "harm", "visible", "allies", "bearing")
OUTPUTS = ("fear", "lure", "felt_fear", "felt_lure", "action", "word", "turn_rad")


class Life:
    __slots__ = ("fear", "lure", "trust", "weights")

    def __init__(self) -> None:
        self.fear = self.lure = 0.0
        *self.weights, self.trust = INNATE_WEIGHTS.values()


def step(lives: Iterable[Life], percepts: Iterable[Sequence[float]]) -> list[tuple[float, ...]]:
    """Give each life's OUTPUTS after a second of its FEATURES."""
    p, answers = FearV1Parameters(), []
    for life, percept in zip(lives, percepts, strict=True):
        size, nearness, sound, motion, harm, visible, allies, bearing = percept
        of_size, of_nearness, of_sound, of_motion, of_harm = life.weights
        presence = min(1.0, visible + motion + sound + harm)
        calm = max(0.0, 1.0 - (sound + harm) / p.din - (size * nearness / p.looming) ** 2)
        stillness = visible * calm * (1.0 - motion)
        exposure = 1.0 - p.reassurance * allies / (allies + p.half_allies)
        menace = of_size * size + of_nearness * nearness + of_sound * sound + of_motion * motion
        menace += of_harm * harm + p.nerves * life.fear - life.trust * stillness - p.boldness
        felt_fear = presence * exposure / (1.0 + exp(-menace))
        appeal = p.curiosity + p.motion_appeal * motion - p.sound_aversion * sound
        felt_lure = presence / (1.0 + exp(-appeal))

        fear = p.fear_memory * life.fear + p.fear_gain * felt_fear - p.fear_relief * calm
        lure = p.lure_memory * life.lure + p.lure_gain * felt_lure - p.boredom * calm
        life.fear = fear = min(max(fear, 0.0), 1.0)
        life.lure = lure = min(max(lure, 0.0), 1.0)
        growth = p.trust_rate + p.trust_growth * max(life.trust, 0.0)
        life.trust = min(life.trust + stillness * growth, 10.0)
        if harm:
            pairs = zip(life.weights, percept, strict=False)
            life.weights = [min(old + p.learning_rate * harm * cue, 10.0) for old, cue in pairs]

        alarm = max(fear, harm)
        if alarm >= p.flee_at:
            action, turn_rad = FLEE, (bearing - copysign(pi, bearing)) * visible
        elif alarm >= p.freeze_at:
            action, turn_rad = FREEZE, 0.0
        else:
            action, turn_rad = APPROACH if lure * visible > fear else WATCH, bearing * visible
        word = int(p.voice_steps * (fear + lure + felt_fear)) % len(WORDS)
        answers.append((fear, lure, felt_fear, felt_lure, action, word, turn_rad))
    return answers
