import json

from support.commands import says


def test_the_map_plays_and_a_clicked_villager_tells_its_life(visit_report, recorded):
    bag = recorded("village", "--set", "days=8", "--set", "teacher=true")
    page = visit_report(bag)
    assert page.locator("#stores .js-plotly-plot").count() == 4
    assert page.locator("#ties img").count() == 1
    first, picture = page.input_value("#villager"), page.locator("#village").screenshot()
    page.click("#play")
    page.wait_for_function("() => document.querySelector('#moment').value > 2")
    page.locator("#moment").fill("19")
    assert page.inner_text("#moment-name") == "day 1, tick 19"
    assert page.locator("#village").screenshot() != picture

    page.click("#village", position={"x": 60, "y": 60})
    number = page.input_value("#villager")
    assert number != first
    assert page.inner_text("#choice").startswith(f"Villager {number} sees the ")
    told = says(f"biography {bag} {number}").splitlines()
    assert set(page.locator("#summary-of-life p, #events li").all_inner_texts()) < set(told)


def test_names_stay_text_on_a_phone(visit_report, recorded, scenario_file, hostile_names):
    animal = {"ground": "forest", "look": 1, "chance": 1, "danger": 1, "harm": 0.1}
    era = {"name": hostile_names[0], "days": 3, "predators": {hostile_names[1]: animal}}
    era["calamities"] = {hostile_names[2]: {"day": 0, "spoils": 0.1}}
    scenario = scenario_file(json.dumps({"world": "village", "eras": [era]}))
    page = visit_report(recorded(scenario), width=375)
    assert hostile_names[1] in page.inner_text("#words")
    assert page.evaluate("window.hacked === undefined")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
