"""Chances to give and to take, and what comes of them: four ticks."""

from atron_ros.world.village import sights
from atron_ros.world.village.people import Family, Person
from atron_ros.world.village.society import Society, Ticks


def evening(society: Society) -> Ticks:
    yield from _visits(society)
    yield from _open_stores(society)


def _visits(society: Society) -> Ticks:
    """Two of different families meet. Either may hand the other a share of its own store."""
    chance, customs = society.chance, society.settings["neighbours"]
    out = chance.shuffled(each for each in society.able if chance.happens(customs["visit_chance"]))
    meetings = []
    for host, guest in zip(out[::2], out[1::2], strict=False):
        if host.family is not guest.family:
            meetings += [(host, guest), (guest, host)]
            guest.calling_on = host.family
    for person, other in meetings:
        person.sight = sights.neighbour(other.family.number)
    yield
    gifts = [customs["gift_share"] * person.family.store for person, _ in meetings]
    for (person, other), gift in zip(meetings, gifts, strict=True):
        if gift:
            given = _move(gift * person.agrees, person.family, other.family)
            society.note("gave" if given else "kept", person, other, amount=given)


def _open_stores(society: Society) -> Ticks:
    """Someone passes another family's store. If it takes, an owner may notice, and may fight."""
    chance, customs = society.chance, society.settings["neighbours"]
    passing = [
        (person, house)
        for person in society.able
        if chance.happens(customs["open_store_chance"])
        and (house := chance.one_of(society.families)) is not person.family
        and house.store
    ]
    for person, house in passing:
        person.sight, person.calling_on = sights.store(house.number), house
    yield

    busy, caught = {person for person, _ in passing if person.agrees}, []
    for taker, house in passing:
        loot = _move(customs["armful"] * taker.agrees, house, taker.family)
        society.note("took" if loot else "passed", taker, house, amount=loot)
        owners = [each for each in house.members if each.is_able and each not in busy]
        if loot and owners and chance.happens(customs["notice_chance"]):
            owner = chance.one_of(owners)
            busy.add(owner)
            caught.append((owner, taker, loot))
            owner.sight = sights.foe(taker.family.number)
            taker.sight, taker.calling_on = sights.store(house.number), house
    yield

    for owner, taker, loot in caught:
        if owner.agrees:
            _fight(society, owner, taker, loot)
        else:
            society.note("yielded", owner, taker)
    yield


def _fight(society: Society, owner: Person, taker: Person, loot: float) -> None:
    regained = _move(loot * society.chance.happens(0.5), taker.family, owner.family)
    society.note("fought", owner, taker, amount=regained)
    taker.calling_on = owner.family
    for person, other in ((owner, taker), (taker, owner)):
        person.sight = sights.foe(other.family.number)
        society.hurt(person, society.settings["neighbours"]["fight_harm"], "a fight")


def _move(rations: float, source: Family, target: Family) -> float:
    rations = min(rations, source.store)
    source.store -= rations
    target.store += rations
    return rations
