"""A goal-driven agent. It belongs to the outer ring: it knows the odds, and maximises."""

from zlib import crc32

from atron_ros.mind.vocabulary import APPROACH, FLEE, WATCH, WORDS
from atron_ros.world.village.grounds import GROUNDS
from atron_ros.world.village.hunting import FLEEING_DANGER
from atron_ros.world.village.land import Land
from atron_ros.world.village.people import Family, Person
from atron_ros.world.village.society import TEACHER

RATIONS_PER_HARM = 60.0  # what it would give to be spared the worst mauling
TASTE_RATIONS = 0.5  # that each pupil gets when it kills


class Teacher:
    """Hunts alone for the most food less the expected harm. It stocks no store."""

    def __init__(self, land: Land) -> None:
        self._land = land
        self.body = Person(TEACHER, Family(0, 0.0), 0, is_adult=True)

    def answer(self) -> None:
        """Act on what is before it, and call that by its one fixed name."""
        name = self.body.sight.name
        self.body.action = self._best(name)
        self.body.word = crc32(name.encode(errors="replace")) % len(WORDS)

    def _best(self, name: str) -> int:
        era = self._land.era
        if name in era["predators"]:
            return FLEE
        if name in era["prey"]:
            return APPROACH if self._land.falls_to(era["prey"][name], 1) else WATCH
        if name in GROUNDS:
            if name == max(GROUNDS, key=self._worth):
                return APPROACH
            return FLEE if self._cost(name) > self._gain(name) / 2 else WATCH
        return APPROACH if name == "carcass" else WATCH

    def _worth(self, ground: str) -> float:
        return self._gain(ground) - self._cost(ground)

    def _gain(self, ground: str) -> float:
        land = self._land
        undisturbed = max(1 - sum(chance for _, chance in land.animals("predators", ground)), 0)
        return undisturbed * sum(
            chance * land.food_in(kind)
            for (_, kind), chance in land.animals("prey", ground)
            if land.falls_to(kind, 1)
        )

    def _cost(self, ground: str) -> float:
        predators = self._land.animals("predators", ground)
        harm = sum(chance * kind["danger"] * kind["harm"] for (_, kind), chance in predators)
        return RATIONS_PER_HARM * FLEEING_DANGER * harm
