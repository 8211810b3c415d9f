"""Any scenario, however it is saved, gives one run, which its bag and its minds keep."""

import csv
import io
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from atron_ros.bags import load_lives
from atron_ros.cli.main import atron
from atron_ros.mind.saved import to_bytes
from atron_ros.world.scenario import parse_scenario

ROBOTS = ["rex", "no", "null_1"]
_unit = st.floats(0, 1)
_names = st.sampled_from(
    ["ライオン", "獅子\u3000と", "no", "~", "1e3", "<<", "=1", 'a,"b"']
) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)
_events = st.fixed_dictionaries(
    {"name": _names, "distance": st.floats(0, 1e6)},
    optional={
        **dict.fromkeys(("size", "sound", "motion", "harm"), _unit),
        "allies": st.integers(0, 100_000),
        "look": st.lists(_unit, max_size=8),
        "duration": st.floats(1e-4, 3),
        "repeat": st.integers(1, 2),
        "seen_by": st.lists(st.sampled_from(ROBOTS), max_size=2),
        "channels": st.dictionaries(
            _names, st.lists(st.floats(-1e30, 1e30), max_size=2), max_size=2
        ),
    },
)
_pause = st.integers(0, 4).map(lambda start: {"start": start, "end": start + 2})
_robot = st.fixed_dictionaries(
    {"model": st.sampled_from(["atron", "fear_v1", "hopfield", "conditioning", "neural"])},
    optional={"seed": st.integers(0, 2**63 - 1), "pauses": st.lists(_pause, max_size=2)},
)
scenarios = st.fixed_dictionaries(
    {
        "events": st.lists(_events, min_size=1, max_size=4),
        "robots": st.fixed_dictionaries(dict.fromkeys(ROBOTS, _robot)),
        "together": st.booleans(),
    }
)
styles = st.fixed_dictionaries(
    {
        "default_flow_style": st.sampled_from([True, False, None]),
        "default_style": st.sampled_from([None, '"', "'"]),
        "line_break": st.sampled_from(["\n", "\r\n"]),
        "explicit_start": st.booleans(),
        "indent": st.integers(2, 8),
    }
)
unhurried = settings(suppress_health_check=list(HealthCheck))


def saved(story, **style):
    return yaml.dump(story, None, yaml.CSafeDumper, allow_unicode=True, sort_keys=False, **style)


def run(*arguments):
    result = CliRunner().invoke(atron, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@unhurried
@given(scenarios, styles, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_scenario_means_what_it_says_however_it_is_saved(story, style, encoding):
    scenario = parse_scenario(saved(story, **style).encode(encoding), Path("story.yaml"))
    events = [{"repeat": 1, **event} for event in story["events"]]
    assert {key: scenario.settings[key] for key in story} == {**story, "events": events}
    assert parse_scenario(scenario.to_yaml(), Path("story.yaml")).settings == scenario.settings


@settings(unhurried, max_examples=settings().max_examples // 2)
@given(scenarios)
def test_a_run_is_kept_whole_by_its_bag_and_its_saved_minds(story):
    with TemporaryDirectory() as folder:
        file, bag, table, again = (
            Path(folder, name) for name in ("物語.yaml", "袋", "a.csv", "b.csv")
        )
        file.write_text(saved(story), encoding="utf-8")
        run("run", file, "--bag", bag, "--csv", table, "--minds", folder)
        run("replay", bag)
        run("export", bag, "-o", again)
        assert again.read_bytes() == table.read_bytes()
        rows = csv.DictReader(io.StringIO(table.read_bytes().decode(), newline=""))
        names = [event["name"] for event in story["events"] for _ in range(event.get("repeat", 1))]
        for row, name in zip([row for row in rows if row["robot"] == "rex"], names, strict=True):
            assert row["event"] in (name, f"'{name}")
        for robot, life in load_lives(bag).items():
            assert to_bytes(life.mind_at(len(names))) == Path(folder, f"{robot}.mind").read_bytes()
