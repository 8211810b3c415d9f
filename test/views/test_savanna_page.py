import re

import pytest

from support.commands import says

pytest.importorskip("numba")


def test_a_clicked_animal_shows_what_its_recomputed_brain_saw_and_chose(visit_report, recorded):
    bag = recorded("wolf_sheep", "--ticks", 400)
    page = visit_report(bag)
    assert page.locator("#populations .js-plotly-plot").count() == 2
    first, picture = page.inner_text("#saving"), page.locator("#ground").screenshot()
    page.click("#play")
    page.wait_for_function("() => document.querySelector('#moment').value > 202")
    page.locator("#moment").fill("110")
    assert page.inner_text("#moment-name") == "tick 160"
    assert page.locator("#ground").screenshot() != picture

    page.click("#ground", position={"x": 40, "y": 300})
    asked = page.inner_text("#saving")
    assert asked != first
    told = says(f"brain {bag} {' '.join(asked.split()[3:-2])}")
    seen, turn = re.search(r"It sees (.*), and goes (\w+)", told).groups()
    assert page.inner_text("#choice") == f"It sees {seen}. It goes {turn}."


def test_atrons_and_random_walkers_are_shown_on_a_phone(visit_report, recorded):
    few = ("--set", "sheep.count=5", "--set", "sheep.model=atron", "--model", "random")
    page = visit_report(recorded("wolf_sheep", "--ticks", 3, *few), width=375)
    page.focus("#animal")
    page.select_option("#animal", "Sheep 2")
    assert "It feels fear" in page.inner_text("#choice")
    page.select_option("#animal", "Wolf 0")
    assert "no eyes or brain" in page.inner_text("#choice")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
