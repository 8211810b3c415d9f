"""From the village's edge to the hunt, and home again: ten ticks."""

from collections.abc import Sequence

from atron_ros.mind.vocabulary import FLEE
from atron_ros.world.village import sights
from atron_ros.world.village.grounds import GROUNDS
from atron_ros.world.village.land import Kind
from atron_ros.world.village.people import Party, Person
from atron_ros.world.village.society import TEACHER, Society, Ticks

FLEEING_DANGER = 0.3  # the share of a predator's danger that is left when everyone runs
USUAL_HUNTERS = 12  # the village for which `depletion` is stated
PASSING_CHANCE = 0.5  # that a hunter is seen to leave, and so can be joined
PAIN = 0.8  # the share of a mauling that is felt again on the way home


def hunting(society: Society, teacher: Sequence[Person]) -> Ticks:
    yield from _setting_out(society, [*society.able, *teacher])
    yield from _gathering(society, society.able)
    yield
    yield from _together([_predator(society, party) for party in society.parties])
    yield from _together([_prey(society, party) for party in society.parties])
    _homecoming(society)
    yield


def _together(stories: list[Ticks]) -> Ticks:
    """Run each party's story side by side, for two ticks. One that ends early sees the ground."""
    for _ in range(2):
        for story in stories:
            next(story, None)
        yield
    for story in stories:
        next(story, None)


def _setting_out(society: Society, free: list[Person]) -> Ticks:
    """Show each the grounds, in an order drawn by lot, until it agrees to one."""
    orders = {person: society.chance.shuffled(GROUNDS) for person in free}
    society.parties = []
    for turn in range(len(GROUNDS)):
        undecided = [person for person in free if person.party is None]
        for person in undecided:
            person.sight = sights.ground(orders[person][turn])
        yield
        for person in undecided:
            if person.agrees:
                society.parties.append(party := Party(orders[person][turn]))
                party.admit(person)


def _gathering(society: Society, free: list[Person]) -> Ticks:
    """Some who are leaving pass through the village. Everyone else sees one, and may join it."""
    chance = society.chance
    leaders = {each: each.party for each in free if each.party and chance.happens(PASSING_CHANCE)}
    passing = list(leaders.values())
    offers = {each: chance.one_of(passing) for each in free if passing and each not in leaders}
    for person, party in offers.items():
        person.sight, person.allies = sights.party(party.ground), 1
    yield
    for person, party in offers.items():
        if person.agrees:
            person.go_home()
            party.admit(person)
    society.parties = [party for party in society.parties if party.hunters]
    for party in society.parties:
        for hunter in party.hunters:
            hunter.where, leader = party.ground, party.hunters[0]
            hunter.look_up()
            hunter.eat(society.land.era["forage"][party.ground])
            verb, whom = ("went", None) if hunter is leader else ("joined", leader)
            society.note(verb, hunter, whom, amount=hunter.family.store)


def _predator(society: Society, party: Party) -> Ticks:
    if not (met := society.chance.met(society.land.animals("predators", party.ground))):
        return
    name, kind = met
    _show(party.hunters, sights.predator(name, kind))
    yield
    fled = [hunter for hunter in party.hunters if hunter.action == FLEE]
    stood = [hunter for hunter in party.hunters if hunter.action != FLEE]
    for hunter in party.hunters:
        society.note("fled" if hunter in fled else "stood", hunter, thing=name)
    danger = kind["danger"] * (1.0 if stood else FLEEING_DANGER)
    mauled = _attack(society, "mauled", stood or fled, danger, sights.predator(name, kind), kind)
    yield
    for hunter in dict.fromkeys([*fled, *mauled]):
        hunter.go_home()
        hunter.look_up()
    for hunter in mauled:
        hunter.sight, hunter.harm = sights.ground(party.ground), PAIN * kind["harm"]


def _prey(society: Society, party: Party) -> Ticks:
    land = society.land
    if not (party.hunters and (met := society.chance.met(land.animals("prey", party.ground)))):
        return
    name, kind = met
    _show(party.hunters, sights.prey(name, kind))
    yield
    for hunter in party.hunters:
        if not hunter.agrees:
            society.note("let go", hunter, thing=name)
    if not (attackers := [hunter for hunter in party.hunters if hunter.agrees]):
        return
    gored = _attack(society, "gored", attackers, kind["danger"], sights.prey(name, kind), kind)
    share, left = land.food_in(kind) / max(len(attackers) - len(gored), 1), {}
    if land.falls_to(kind, len(attackers)):
        for hunter in attackers:
            helped = attackers[0] if hunter is not attackers[0] else None
            society.note("killed", hunter, helped, thing=name, amount=share * (hunter not in gored))
            if hunter not in gored:
                hunter.sight, left[hunter] = sights.carcass(party.ground), hunter.eat(share)
        if attackers[0].number != TEACHER:
            own = society.settings["families"]
            land.thin(party.ground, USUAL_HUNTERS / (own["count"] * own["adults"]))
    else:
        for hunter in attackers:
            society.note("failed", hunter, thing=name)
    yield
    for hunter, rations in left.items():
        hunter.load = min(rations, land.era["load"]) * hunter.agrees
        if rations > hunter.load:
            society.note("left", hunter, thing=name, amount=rations - hunter.load)


def _attack(
    society: Society,
    verb: str,
    exposed: list[Person],
    danger: float,
    sight: sights.Sight,
    kind: Kind,
) -> list[Person]:
    """Let an animal hurt one of them, or none."""
    if not (kind["harm"] and society.chance.happens(danger)):
        return []
    victim = society.chance.one_of(exposed)
    victim.sight = sight
    society.hurt(victim, kind["harm"], sight.name)
    society.note(verb, victim, thing=sight.name, amount=kind["harm"])
    return [victim]


def _homecoming(society: Society) -> None:
    for party in society.parties:
        for hunter in list(party.hunters):
            if hunter.load:
                society.note("carried", hunter, amount=hunter.load)
                hunter.family.store += hunter.load
                hunter.load = 0.0
            hunter.go_home()
            hunter.look_up()
    for family in society.families:
        family.share_out()


def _show(hunters: list[Person], sight: sights.Sight) -> None:
    for hunter in hunters:
        hunter.sight = sight
