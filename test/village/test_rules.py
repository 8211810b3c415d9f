from collections import Counter
from math import isnan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atron_ros.mind import Mind
from atron_ros.mind.saved import to_bytes
from atron_ros.world import load_scenario
from atron_ros.world.village.absences import Absences
from atron_ros.world.village.deeds import Deed
from atron_ros.world.village.people import BELLY_RATIONS, Family, Person
from atron_ros.world.village.ratios import agreement, gini
from atron_ros.world.village.settings import TICKS_PER_DAY

NO_SMALL_PREY = {f"prey.{name}.chance": 0 for name in ("hare", "boar", "fish", "antelope")}


def village(scenario="village", **overrides):
    return load_scenario(scenario, overrides).population()


def deeds_of(played):
    return [deed for _ in played for deed in played.deeds]


villages = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**63 - 1),
        "days": st.just(7),
        "teacher": st.booleans(),
        "families.count": st.integers(1, 4),
        "families.adults": st.integers(1, 2),
        "families.children": st.integers(0, 2),
        "families.store": st.sampled_from([0, 2, 40]),
        "villagers.childhood_days": st.integers(1, 4),
        "villagers.life_days": st.integers(5, 20),
        "villagers.starving_days": st.integers(1, 3),
        "villagers.birth_chance": st.floats(0, 1),
        "neighbours.visit_chance": st.floats(0, 1),
        "neighbours.open_store_chance": st.floats(0, 1),
        "lethality": st.floats(0, 1),
        "healing_days": st.sampled_from([0, 4]),
        "calamities.storm": st.just({"chance": 0.3, "harm": 0.5, "spoils": 0.5}),
    }
)


@settings(max_examples=15)
@given(villages)
def test_any_village_keeps_its_books(overrides):
    played, food_before = village(**overrides), 0.0
    for census in played:
        families = played.society.families
        housed = [person for family in families for person in family.members]
        assert Counter(housed) == Counter(played.people)
        assert all(person in person.family.members for person in housed)
        assert census.people == played.society.births - census.deaths
        assert all(0 <= person.belly <= BELLY_RATIONS + 1e-9 for person in housed)
        assert all(person.is_adult for person in housed if person.party)
        assert min(family.store for family in families) >= 0
        food = sum(family.store for family in families)
        if census.tick % TICKS_PER_DAY > 9:  # giving and taking make no food, and lose none
            assert food == pytest.approx(food_before)
        food_before = food
        if housed:
            played.percept.check()
    assert played.measures()["people"] == census.people


def test_a_villager_is_the_atron_mind_that_its_percepts_make():
    played = village(days=8, seed=3)
    person, alone = played.people[2], Mind("atron", seed=(3 << 32) + 3)
    for _ in played:
        row = played.people.index(person)
        assert alone.step(played.percept.take([row])).action.item() == person.action
    assert set(played.percept.channels) == {"hunger", "family_hunger"}
    assert to_bytes(played.mind(person)) == to_bytes(alone)


def test_the_world_sends_nobody_out_however_hungry():
    unwilling = {"villagers.parameters.approach_at": 1, "families.store": 0}
    played = village(**unwilling, **{"villagers.starving_days": 2, "days": 20})
    assert {(deed.verb, deed.thing) for deed in deeds_of(played)} <= {
        ("died", "hunger"),
        ("died", "old age"),
        ("born", ""),
        ("grew up", ""),
        ("moved", ""),
    }
    assert played.is_over


@pytest.mark.parametrize(("tools", "needed"), [(1, 3), (1.5, 2), (3, 1)])
def test_large_prey_falls_only_to_enough_hunters(tools, needed):
    played = village(days=12, tools=tools, **NO_SMALL_PREY, **{"prey.buffalo.chance": 1})
    kills = Counter(
        (deed.day, deed.whom or deed.who) for deed in deeds_of(played) if deed.verb == "killed"
    )
    assert min(kills.values()) == needed


def test_the_mauled_stay_home_until_healed():
    deeds = deeds_of(village(days=20, healing_days=10, **{"predators.lion.chance": 1}))
    mauled = [deed for deed in deeds if (deed.verb, deed.thing) == ("mauled", "lion")]
    trips = {(deed.who, deed.day) for deed in deeds if deed.verb in ("went", "joined")}
    assert mauled
    assert not trips & {(deed.who, deed.day + later) for deed in mauled for later in range(1, 9)}


def test_a_seed_has_the_same_weather_whatever_its_villagers_do():
    def weather(**overrides):
        few = {"days": 15, "families.count": 1, "calamities.flood": {"chance": 0.3, "spoils": 0.1}}
        deeds = deeds_of(village(**few, **overrides))
        return [deed.day for deed in deeds if deed.verb == "calamity"]

    assert weather() == weather(teacher=True, unfelt=["company"]) != weather(seed=1)


def test_eras_follow_one_another_with_the_same_minds():
    short = {f"eras.{place}.days": 2 for place in range(4)}
    played = village("ages", **short)
    founder = played.people[0]
    eras = [(deed.day, deed.thing) for deed in deeds_of(played) if deed.verb == "era"]
    assert eras == [(0, "primitive"), (2, "medieval"), (4, "modern"), (6, "present")]
    assert "truck" in played.society.land.era["predators"]
    assert played.mind(founder).state["age"].item() == 8 * TICKS_PER_DAY


@pytest.mark.parametrize(("unfelt", "learned"), [([], True), (["teacher"], False)])
def test_children_learn_to_fear_a_predator_only_by_watching_the_teacher(unfelt, learned):
    wolves = {"predators.wolf.chance": 0.5, "predators.wolf.danger": 0, "prey.fish.chance": 0}
    played = village(days=14, teacher=True, unfelt=unfelt, **wolves, **{"prey.antelope.food": 0})
    fears = [
        fear
        for _ in played
        for person, fear in zip(played.people, played.response.felt_fear, strict=True)
        if person.sight.name == "wolf" and not person.is_adult
    ]
    assert bool(fears and fears[-1] > fears[0] + 0.1) == learned


def test_the_teacher_reaches_no_adult():
    def deeds(*unfelt):
        childless = {"families.children": 0, "villagers.birth_chance": 0}
        return deeds_of(village(days=5, teacher=True, unfelt=list(unfelt), **childless))

    assert deeds() == deeds("teacher")


def test_inequality_and_agreement_have_their_textbook_values():
    assert (gini([2, 2, 2]), gini([0, 0, 0, 8]), gini([1, 3])) == (0, 0.75, 0.25)
    assert (agreement([4]), agreement([1, 1]), agreement([2, 2])) == (1, 0, 1 / 3)
    assert isnan(gini([0, 0]))


def test_an_absence_counts_only_the_days_on_which_one_could_go():
    absences = Absences()
    spared, mauled = (Person(number, Family(1, 0), 0, is_adult=True) for number in (1, 2))

    def on_the_plain(verb, person):
        absences.add(Deed(0, 0, verb, person.number, 1, ground="plain"))

    for verb, person in (("went", spared), ("went", mauled), ("mauled", mauled)):
        on_the_plain(verb, person)
    for day in range(1, 8):
        absences.dawn([spared] + [mauled] * (day > 4))
    on_the_plain("went", spared)
    assert isnan(absences.mean_days(mauled=True))  # it may yet go back on any day
    on_the_plain("joined", mauled)
    assert (absences.mean_days(mauled=False), absences.mean_days(mauled=True)) == (7, 3)
