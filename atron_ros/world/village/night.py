"""What passes between two days, and takes no tick: the weather, healing, deaths and births."""

from atron_ros.world.village.people import Family, Person
from atron_ros.world.village.society import Society

CRUMBS = 0.01  # rations; a store with less is empty
STARVING = 0.9  # hunger at night
TOO_HUNGRY_TO_BREED = 0.5


def night(society: Society) -> None:
    _weather(society)
    if society.land.day == 0:
        return
    for family in society.families:
        family.store *= (1 - society.land.era["spoilage"]) * (family.store > CRUMBS)
    for person in list(society.people):
        _age(society, person)
    for family in society.families:
        _foster(society, family)
        _breed(society, family)


def _weather(society: Society) -> None:
    land = society.land
    struck = land.dawn()
    if land.era_begins and land.era["name"]:
        society.note("era", None, thing=land.era["name"])
    for name, calamity in struck.items():
        society.note("calamity", None, thing=name, amount=calamity["days"])
        for family in society.families:
            family.store *= 1 - calamity["spoils"]
        if calamity["harm"]:
            for person in society.people:
                society.hurt(person, calamity["harm"], name)


def _age(society: Society, person: Person) -> None:
    life, age_days = society.settings["villagers"], society.land.day - person.born_day
    person.laid_up_days = max(person.laid_up_days - 1, 0)
    person.starved_days = (person.starved_days + 1) * (person.hunger > STARVING)
    if person.starved_days >= life["starving_days"]:
        person.doom = person.doom or "hunger"
    if age_days >= life["life_days"]:
        person.doom = person.doom or "old age"
    if person.doom:
        society.note("died", person, thing=person.doom)
        person.family.members.remove(person)
        society.people.remove(person)
    elif not person.is_adult and age_days >= life["childhood_days"]:
        person.is_adult, person.grew_up_day = True, society.land.day
        society.note("grew up", person)
        neediest = min(_with_room(society), key=lambda each: len(each.adults), default=None)
        if neediest and len(neediest.adults) + 1 < len(person.family.adults):
            _move(society, person, neediest)


def _foster(society: Society, family: Family) -> None:
    """Orphans go to a house that has an adult, with room or without."""
    if family.members and not family.adults:
        homes = [each for each in society.families if each.adults]
        for child in list(family.members) if homes else ():
            _move(society, child, min(homes, key=lambda each: len(each.members)))


def _breed(society: Society, family: Family) -> None:
    own, adults = society.settings["families"], family.adults
    if (
        len(adults) >= min(2, own["adults"])
        and len(family.members) < own["room"]
        and len(society.people) < own["count"] * own["room"]
        and max(adult.hunger for adult in adults) < TOO_HUNGRY_TO_BREED
        and society.chance.happens(society.settings["villagers"]["birth_chance"])
    ):
        society.note("born", society.add(family, society.land.day))


def _with_room(society: Society) -> list[Family]:
    room = society.settings["families"]["room"]
    return [family for family in society.families if len(family.members) < room]


def _move(society: Society, person: Person, house: Family) -> None:
    society.note("moved", person, house)
    person.family.members.remove(person)
    house.members.append(person)
    person.family = house
    person.look_up()
