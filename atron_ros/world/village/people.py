"""Villagers' bodies and families. Their minds are in `minds`."""

from __future__ import annotations

from dataclasses import dataclass, field

from atron_ros.mind.vocabulary import APPROACH, SILENCE, WATCH
from atron_ros.world.village import sights
from atron_ros.world.village.sights import Sight

BELLY_RATIONS = 5.0  # a ration feeds anyone for a day
HOME, GATE = "home", "gate"  # where one may be, besides a ground


@dataclass(eq=False)
class Family:
    """Those who live in one house and eat from one store. Numbers count from 1."""

    number: int
    store: float
    members: list[Person] = field(default_factory=list)

    @property
    def adults(self) -> list[Person]:
        return [person for person in self.members if person.is_adult]

    def want(self, enough_days: float) -> float:
        """Return how far the store is short of feeding everyone for so long, from 0 to 1."""
        return max(1 - self.store / (enough_days * len(self.members)), 0.0)

    def share_out(self) -> None:
        """Fill every belly from the store, or if it is short, by the same share of its room."""
        room = sum(BELLY_RATIONS - person.belly for person in self.members)
        if room > 0:
            share = min(self.store / room, 1.0)
            for person in self.members:
                person.belly += share * (BELLY_RATIONS - person.belly)
            self.store = max(self.store - room, 0.0)


@dataclass(eq=False)
class Person:
    """One villager. Numbers count births from 1; the teacher is 0."""

    number: int
    family: Family
    born_day: int  # before 0 for a founder
    is_adult: bool
    grew_up_day: int | None = None  # None for one who is a child, or never was one here
    belly: float = BELLY_RATIONS
    starved_days: int = 0
    laid_up_days: int = 0
    load: float = 0.0  # rations being carried home
    doom: str = ""  # what it will die of tonight

    # What this tick brings.
    where: str = HOME
    party: Party | None = None
    calling_on: Family | None = None
    mentor: Person | None = None  # whom a child is watching
    sight: Sight = field(init=False)
    harm: float = 0.0
    allies: int = 0
    # What it made of that.
    action: int = WATCH
    word: int = SILENCE

    def __post_init__(self) -> None:
        self.look_up()

    @property
    def hunger(self) -> float:
        return max(1 - self.belly / (BELLY_RATIONS - 1), 0.0)  # none is felt between daily meals

    @property
    def is_able(self) -> bool:
        return self.is_adult and not (self.laid_up_days or self.doom)

    @property
    def agrees(self) -> bool:
        """Whether it took up the chance that it was last shown."""
        return self.action == APPROACH

    def look_up(self) -> None:
        """Begin a tick with only the surroundings to see."""
        self.harm, self.calling_on, self.mentor = 0.0, None, None
        if self.party is None:
            self.sight, self.allies = sights.hearth(self.family.number), 0
        else:
            self.sight, self.allies = sights.ground(self.party.ground), len(self.party.hunters) - 1

    def eat(self, rations: float) -> float:
        """Return what is left over."""
        eaten = min(rations, BELLY_RATIONS - self.belly)
        self.belly += eaten
        return rations - eaten

    def go_home(self) -> None:
        if self.party is not None:
            self.party.hunters.remove(self)
        self.party, self.where = None, HOME


@dataclass(eq=False)
class Party:
    """One hunter or more, who meet the same animals."""

    ground: str
    hunters: list[Person] = field(default_factory=list)

    def admit(self, person: Person) -> None:
        self.hunters.append(person)
        person.party, person.where = self, GATE
