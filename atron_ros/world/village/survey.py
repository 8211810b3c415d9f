"""Counts what a village does, in memory that does not grow with the run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import nan

import numpy as np

from atron_ros.world.village.deeds import Deed
from atron_ros.world.village.eras import PLAIN
from atron_ros.world.village.people import Person
from atron_ros.world.village.settings import settling_days
from atron_ros.world.village.society import Society

TIMES = ("plenty", "famine")
YOUTH_DAYS = 30  # after growing up
RETURN_HORIZON_DAYS = 30
_TRIPS = ("went", "joined")


def gini(amounts: Sequence[float]) -> float:
    """Return 0 if all are equal, toward 1 if one has everything, and NaN if there is nothing."""
    ranked, count = sorted(amounts), len(amounts)
    spread = sum((2 * rank + 1 - count) * amount for rank, amount in enumerate(ranked))
    return _ratio(spread, count * sum(ranked))


def agreement(counts: Collection[int]) -> float:
    """Return the share of pairs that say the same word, given how many say each."""
    return _ratio(sum(each * (each - 1) for each in counts), sum(counts) * (sum(counts) - 1))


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
        elif deed.ground == PLAIN and deed.verb in _TRIPS:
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


class Survey:
    """`totals` count from the start. The measures of conduct leave out the `settling_days`."""

    def __init__(self, society: Society) -> None:
        self._society, self._settling_days = society, settling_days(society.settings)
        self.totals: Counter[str] = Counter()
        # What was done in plenty, in famine, and by the young.
        self._counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._absences = Absences()
        self._young: set[int] = set()
        self._settled, self._time = False, TIMES[0]
        self._last_words: dict[int, dict[str, int]] = {}

    def dawn(self) -> None:
        society, day = self._society, self._society.land.day
        self._settled = day >= self._settling_days
        self._time, able = TIMES[society.land.in_famine], society.able
        self._young = {
            person.number
            for person in society.people
            if person.grew_up_day is not None and day - person.grew_up_day < YOUTH_DAYS
        }
        self._counts["young"]["days"] += sum(person.number in self._young for person in able)
        self._absences.dawn(able)
        if self._settled and society.people:
            counts = self._counts[self._time]
            counts["days"] += len(able)
            counts["mouths"] += len(society.people)
            counts["hunger"] += sum(person.hunger for person in society.people)
            if (unequal := self.inequality()) == unequal:
                counts["gini"] += unequal
                counts["gini days"] += 1

    def inequality(self) -> float:
        """Return Gini's index of the families' stores, per mouth."""
        houses = self._society.families
        return gini([each.store / len(each.members) for each in houses if each.members])

    @property
    def things(self) -> list[str]:
        """Name what the living have seen, but for the hearth, which is not one thing to all."""
        seen = dict.fromkeys(thing for said in self._last_words.values() for thing in said)
        return [thing for thing in seen if thing != "hearth"]

    def words_for(self, thing: str) -> list[int]:
        """List what each living villager last said of a thing."""
        return [said[thing] for said in self._last_words.values() if thing in said]

    def add(self, deeds: Sequence[Deed]) -> None:
        """Take in one tick."""
        for person in self._society.people:
            self._last_words.setdefault(person.number, {})[person.sight.name] = person.word
        led = {deed.whom for deed in deeds if deed.verb == "killed" and deed.whom}
        for deed in deeds:
            marks = self._marks(deed, led)
            self.totals.update(marks)
            if deed.verb == "died" and deed.who:
                self._last_words.pop(deed.who, None)
            groups = [self._time] * self._settled + ["young"] * (deed.who in self._young)
            for counts in map(self._counts.__getitem__, groups):
                counts["food"] += deed.amount * (deed.verb == "killed")
                for mark in marks:
                    counts[mark] += 1
            if self._settled:
                self._absences.add(deed)

    def _marks(self, deed: Deed, led: set[int]) -> list[str]:
        marks = [deed.verb]
        if deed.verb in _TRIPS:
            marks += ["trip", deed.ground]
            if deed.family and deed.amount >= len(self._society.families[deed.family - 1].members):
                marks += ["stocked", *["stocked and safe"] * (deed.ground != PLAIN)]
        if deed.verb == "killed" and deed.whom is None:
            marks += ["kill", *["joint"] * (deed.who in led)]
        if deed.verb == "died" and deed.thing == "hunger":
            marks.append("starved")
        return marks

    def measures(self) -> dict[str, float]:
        """docs/village.md defines each."""
        found = {
            "days": self._society.land.day + 1.0,
            "people": float(len(self._society.people)),
            "births": float(self.totals["born"]),
            "deaths": float(self.totals["died"]),
            "starved": float(self.totals["starved"]),
        }
        for time in TIMES:
            found |= {f"{name}_in_{time}": each for name, each in self._conduct(time).items()}
        young = self._counts["young"]
        agreed = [agreement(Counter(self.words_for(thing)).values()) for thing in self.things]
        agreed = [each for each in agreed if each == each]
        return {
            **found,
            "days_away_if_mauled": self._absences.mean_days(mauled=True),
            "days_away_if_spared": self._absences.mean_days(mauled=False),
            "young_maulings": _ratio(100 * young["mauled"], young["days"]),
            "young_plain_trips": _ratio(100 * young[PLAIN], young["days"]),
            "young_flight_share": _ratio(young["fled"], young["fled"] + young["stood"]),
            "young_food": _ratio(young["food"], young["days"]),
            "word_agreement": _ratio(sum(agreed), len(agreed)),
        }

    def _conduct(self, time: str) -> dict[str, float]:
        counts = self._counts[time]
        rated = {"trips": "trip", "plain_trips": PLAIN, "maulings": "mauled"}
        rated |= {"joint_hunts": "joint", "gifts": "gave", "thefts": "took", "fights": "fought"}
        return {
            **{name: _ratio(100 * counts[mark], counts["days"]) for name, mark in rated.items()},
            "safe_share": _ratio(counts["stocked and safe"], counts["stocked"]),
            "giving_share": _ratio(counts["gave"], counts["gave"] + counts["kept"]),
            "taking_share": _ratio(counts["took"], counts["took"] + counts["passed"]),
            "hunger": _ratio(counts["hunger"], counts["mouths"]),
            "inequality": _ratio(counts["gini"], counts["gini days"]),
        }


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else nan
