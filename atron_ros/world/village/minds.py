"""Where a village meets its minds: sights and hungers in, actions and words out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from atron_ros.mind import ACTIONS, Mind, Percept, Response
from atron_ros.mind.arrays import Floats
from atron_ros.mind.vocabulary import SILENCE, WORDS
from atron_ros.world.village import sights
from atron_ros.world.village.people import Person

_SPARE_WORD = len(WORDS)  # the column of a voice that says nothing


class Minds:
    """One batch, with a row for each living villager in order of birth."""

    def __init__(self, settings: Mapping[str, Any], start: Mind | None) -> None:
        self._settings, self._start = settings, start
        self._rows: dict[Person, int] = {}
        self._batch = self._born([])
        # What each one's companions did and said about the last tick.
        self._company: Floats = np.zeros((0, len(ACTIONS) + len(WORDS) + 1))

    def of(self, person: Person) -> Mind:
        """Copy one mind as it is now."""
        return self._batch.take([self._rows[person]])

    def follow(self, people: Sequence[Person]) -> None:
        """Drop the minds of the dead, and add one for each newcomer."""
        kept = [self._rows[person] for person in people if person in self._rows]
        if len(kept) == len(people) == len(self._rows):
            return
        newcomers = people[len(kept) :]
        parts = [self._batch.take(np.array(kept, int)), *(self._born([each]) for each in newcomers)]
        self._batch = Mind.stack(parts)
        self._company = np.pad(self._company[kept], ((0, len(newcomers)), (0, 0)))
        self._rows = {person: row for row, person in enumerate(people)}

    def step(self) -> tuple[Percept, Response]:
        """Let everyone meet what the tick brings."""
        percept = self._percept()
        response = self._batch.step(percept)
        answers = zip(self._rows, response.action.tolist(), response.word.tolist(), strict=True)
        for person, action, word in answers:
            person.action, person.word = action, word
        return percept, response

    def overhear(self, teacher: Sequence[Person]) -> None:
        """Those who attended to one thing together will notice what the others made of it.

        A child that is watching someone notices that one alone, and goes unnoticed. So does
        the teacher, by all but its pupils.
        """
        everyone = [*self._rows, *teacher]
        rows = {person: row for row, person in enumerate(everyone)}
        own, each = np.zeros((len(rows), self._company.shape[1])), np.arange(len(rows))
        own[each, [person.action for person in rows]] = 1
        words = [_SPARE_WORD if person.word == SILENCE else person.word for person in rows]
        own[each, np.add(words, len(ACTIONS))] = 1
        circles: dict[object, int] = defaultdict(lambda: len(circles))
        apart = {*teacher, *(person for person in rows if person.mentor)}
        circle = [circles[one if one in apart else (one.sight, one.party)] for one in rows]
        totals = np.zeros((len(circles), own.shape[1]))
        np.add.at(totals, circle, own)
        company = totals[circle] - own
        for person, row in self._rows.items():
            if person.mentor:
                company[row] = own[rows[person.mentor]]
        self._company = company[: len(self._rows)]

    def _percept(self) -> Percept:
        people, unfelt = self._rows, self._settings["unfelt"]
        felt = np.array([(each.hunger, self._kin_hunger(each), each.harm) for each in people])
        felt *= [name not in unfelt for name in ("hunger", "family_hunger", "harm")]
        percept = Percept.from_values(
            np.array([sights.features(each.sight) for each in people]),
            {"hunger": felt[:, :1], "family_hunger": felt[:, 1:2]},
        )
        percept.harm[:] = felt[:, 2]
        if "company" not in unfelt:
            percept.allies[:] = [each.allies for each in people]
            percept.companion_actions[:] = self._company[:, : len(ACTIONS)]
            percept.companion_words[:] = self._company[:, len(ACTIONS) : -1]
        return percept

    def _kin_hunger(self, person: Person) -> float:
        """Half is the hunger of the others in the house, and half the hunger that is coming."""
        family = person.family
        if not (others := [each.hunger for each in family.members if each is not person]):
            return 0.0
        coming = family.want(self._settings["families"]["enough_days"])
        return (sum(others) / len(others) + coming) / 2

    def _born(self, people: Sequence[Person]) -> Mind:
        settings = self._settings
        seeds = [((settings["seed"] << 32) + person.number) % 2**63 for person in people]
        if self._start is not None and all(person.is_adult for person in people):
            founders = self._start.take(np.zeros(len(seeds), int))
            founders.state["seed"][:] = seeds
            return founders
        if self._start is not None:
            return Mind(self._start.model_name, seed=seeds, parameters=self._start.parameters)
        return Mind(
            settings["model"], seed=seeds, parameters=settings["villagers"].get("parameters")
        )
