"""Whether a mauling keeps a villager away."""

from collections.abc import Iterable
from math import nan

import numpy as np

from atron_ros.world.village.deeds import TRIPS, Deed
from atron_ros.world.village.grounds import PLAIN
from atron_ros.world.village.people import Person

RETURN_HORIZON_DAYS = 30


class Absences:
    """How long villagers stay off the plain after a trip there, in days on which they could go.

    Kaplan and Meier's estimate, which allows for absences cut short by death or the run's end.
    """

    def __init__(self) -> None:
        self._away: dict[int, tuple[bool, int]] = {}  # whether mauled, and days able since
        self._could = np.zeros((2, RETURN_HORIZON_DAYS + 1))
        self._did = np.zeros((2, RETURN_HORIZON_DAYS + 1))

    def dawn(self, able: Iterable[Person]) -> None:
        for person in able:
            if (away := self._away.pop(person.number, None)) and away[1] < RETURN_HORIZON_DAYS:
                self._away[person.number] = away[0], away[1] + 1
                self._could[int(away[0]), away[1] + 1] += 1

    def add(self, deed: Deed) -> None:
        if deed.who is None:
            return
        if deed.verb == "died" or (deed.verb, deed.ground) == ("gored", PLAIN):  # nor is it spared
            self._away.pop(deed.who, None)
        elif deed.ground == PLAIN and deed.verb in TRIPS:
            if away := self._away.get(deed.who):
                self._did[int(away[0]), away[1]] += 1
            self._away[deed.who] = False, 0
        elif deed.ground == PLAIN and deed.verb == "mauled":
            self._away[deed.who] = True, 0

    def mean_days(self, *, mauled: bool) -> float:
        """Count each as RETURN_HORIZON_DAYS at the most. NaN if the run is too short to tell."""
        could, did = self._could[int(mauled)], self._did[int(mauled)]
        still_away = np.cumprod(1 - did / np.maximum(could, 1))
        return float(still_away[:-1].sum()) if could[-1] or not still_away[-1] else nan
