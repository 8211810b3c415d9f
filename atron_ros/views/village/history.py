"""What is worth telling of a village, gathered while it is played."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import nan
from typing import NamedTuple

from atron_ros.mind.vocabulary import SILENCE, WORDS
from atron_ros.world.village import Village
from atron_ros.world.village.deeds import TRIPS, Deed
from atron_ros.world.village.grounds import PLAIN
from atron_ros.world.village.people import Person
from atron_ros.world.village.settings import TICKS_PER_DAY


class Meeting(NamedTuple):
    """One villager's answer to one thing."""

    day: int
    fear: float  # felt
    family_hunger: float
    word: str


@dataclass
class Life:
    """`person` is the villager as it last was."""

    person: Person
    first_family: int
    deeds: list[Deed] = field(default_factory=list)  # done by it, or to it
    first: dict[str, Meeting] = field(default_factory=dict)  # by the thing's name
    last: dict[str, Meeting] = field(default_factory=dict)
    plain: dict[int, Meeting] = field(default_factory=dict)  # each day's first sight of it

    def own(self, *verbs: str) -> list[Deed]:
        return [each for each in self.deeds if each.verb in verbs and each.who == self.number]

    @property
    def number(self) -> int:
        return self.person.number


class History:
    """Call `add` after every tick."""

    def __init__(self, village: Village) -> None:
        self.village = village
        self.lives: dict[int, Life] = {}
        self.deeds: list[Deed] = []
        # For each day, as it was at its last tick so far.
        self.days: dict[int, dict[str, float]] = {}
        self.words: dict[str, dict[int, Counter[int]]] = defaultdict(dict)  # by thing and day
        self.times: dict[str, list[int]] = defaultdict(list)  # the days of each era and calamity

    def add(self) -> None:
        village, day = self.village, self.village.society.land.day
        if village.people:
            self._add_meetings(day)
        for deed in village.deeds:
            self.deeds.append(deed)
            for number in {deed.who, deed.whom} & self.lives.keys():
                self.lives[number or 0].deeds.append(deed)
        if village.tick % TICKS_PER_DAY in (0, TICKS_PER_DAY - 1):
            self._add_day(day)

    def most_eventful(self) -> Life:
        """Pick a life that has been mauled and has gone back, as far as any has."""

        def interest(life: Life) -> tuple[int, int]:
            plain = sum(deed.ground == PLAIN for deed in life.own(*TRIPS))
            return min(len(life.own("mauled")), 2, plain - 1), len(life.plain)

        return max(self.lives.values(), key=interest)

    def _add_meetings(self, day: int) -> None:
        village = self.village
        fears = village.response.felt_fear.tolist()
        hungers = village.percept.channels["family_hunger"][:, 0].tolist()
        for person, fear, hunger in zip(village.people, fears, hungers, strict=True):
            if person.number not in self.lives:
                self.lives[person.number] = Life(person, person.family.number)
            if person.harm:  # this would be pain, and not what the thing recalls
                continue
            life, thing = self.lives[person.number], person.sight.name
            word = "" if person.word == SILENCE else WORDS[person.word]
            life.last[thing] = meeting = Meeting(day, fear, hunger, word)
            life.first.setdefault(thing, meeting)
            if thing == PLAIN:
                life.plain.setdefault(day, meeting)

    def _add_day(self, day: int) -> None:
        village, land = self.village, self.village.society.land
        houses = [each for each in village.society.families if each.members]
        stores = sorted(each.store / len(each.members) for each in houses) or [nan]
        hungers = [person.hunger for person in village.people]
        if day not in self.days:
            for name in filter(None, [land.era["name"], *land.calamities]):
                self.times[name].append(day)
        self.days[day] = {
            "poorest": stores[0],
            "middle": stores[len(stores) // 2],
            "richest": stores[-1],
            "inequality": village.survey.inequality(),
            "adults": sum(person.is_adult for person in village.people),
            "children": sum(not person.is_adult for person in village.people),
            "hunger": sum(hungers) / len(hungers) if hungers else nan,
            **land.game,
        }
        for thing in village.survey.things:
            self.words[thing][day] = Counter(village.survey.words_for(thing))
