"""What happens in a village, as a third person would write it down."""

from typing import NamedTuple

TRIPS = ("went", "joined")  # the verbs of leaving for a hunt


class Deed(NamedTuple):
    """One line of the chronicle. docs/village.md lists the verbs."""

    tick: int
    day: int
    verb: str
    who: int | None  # a villager's number; None for the land's own doings
    family: int | None  # theirs, at the time
    whom: int | None = None
    their_family: int | None = None
    ground: str = ""
    thing: str = ""  # an animal, a calamity, an era or a cause of death
    amount: float = 0.0  # rations, or harm
