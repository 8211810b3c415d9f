"""Values as people type them, and what is refused before any run."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from atron_ros.errors import AtronError
from atron_ros.sweep import plan, sweep
from atron_ros.sweep.grid import checked_seeds, label
from atron_ros.sweep.notation import parse_grid, parse_seeds, parse_values
from atron_ros.sweep.plan import Plan

SOUND = "events.roar_mid.sound"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2,5", [1, 2, 5]),
        (" [0.1, .5, 1e-3,] ", [0.1, 0.5, 0.001]),
        ("1..3,10", [1, 2, 3, 10]),
        ("3..1", [3, 2, 1]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("-1 .. 1:0.8", [-1, -0.2, 0.6]),
        ("1e-2..10:x10", [0.01, 0.1, 1, 10]),
        ("[1,0],[0,1.0]", ["[1, 0]", "[0, 1]"]),
        ("[[1, 0], []]", ["[1, 0]", "[]"]),
        ("null,{start: 6}", ["null", "{start: 6}"]),
        ("atron,../a.mind,'a,b'", ["atron", "../a.mind", "a,b"]),
    ],
)
def test_lists_and_ranges_are_read_as_typed(text, values):
    assert [label(each) for each in parse_values(text, "")] == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"k={each}", "ambiguous") for each in ("0:1:0.1", "1-5", "1...5", "range(1,5)")),
        ("k=0.1..0.9", "needs a step"),
        *((f"k={each}", "never reaches") for each in ("0..1:0", "1..5:-1", "0..8:x2", "1..5:x-2")),
        ("k=0..1e99", "limit of 10,000"),
        ("k=[1,2", "--vary k"),
        ("k", "KEY=VALUE"),
    ],
)
def test_a_doubtful_range_is_refused_and_not_guessed(text, cause):
    with pytest.raises(AtronError, match=cause):
        parse_grid([text])


@given(first=st.integers(-999, 999), step=st.integers(1, 99), steps=st.integers(1, 50))
def test_a_range_ends_exactly_on_its_end(first, step, steps):
    hundredths = [first + step * n for n in range(steps + 1)]
    values = parse_values(f"{first / 100}..{hundredths[-1] / 100}:{step / 100}", "")
    assert [float(each) for each in values] == [each / 100 for each in hundredths]


def test_seeds_are_a_count_or_the_seeds_themselves():
    given = ("3e0", "5..7", "9,4", "7,", f"{2**63 - 1},")
    seeds = [checked_seeds(parse_seeds(text)) for text in given]
    assert seeds == [[0, 1, 2], [5, 6, 7], [9, 4], [7], [2**63 - 1]]


def test_a_typed_sweep_is_the_same_sweep_from_python():
    typed = Plan.of("lion_day", parse_grid([f"{SOUND}=0..1:0.5", "together=true,false"]), 2, {})
    passed = Plan.of("lion_day", {SOUND: np.linspace(0, 1, 3), "together": (True, False)}, 2, {})
    assert typed.design == passed.design


def test_a_whole_section_does_not_undo_a_change_within_it():
    made = Plan.of("lion_day", {"robots": [1, 2]}, 1, {"robots.robot_1.model": "hopfield"})
    assert [cell.unpacked().robots[0].origin.model for cell in made.cells] == ["hopfield"] * 2


@pytest.mark.parametrize(
    ("vary", "options", "cause"),
    [
        ({SOUND: [0.5, 1.5]}, {}, f"with {SOUND}=1.5: .* from 0 to 1"),
        ({"events.raor_mid.sound": [0.5]}, {}, "did you mean 'roar_mid'"),
        ({"model": ["atron", "fear_v1"], "parameters.priming": [0]}, {}, "model=fear_v1"),
        ({"robots.robot_1.start_from": ["no.mind"]}, {}, "cannot read the saved mind"),
        ({SOUND: [0.5, "0.50"]}, {}, "given twice"),
        ({SOUND: []}, {}, "no values"),
        ({SOUND: 0.5}, {}, "a list of values"),
        ({"seed": [1, 2]}, {}, "--seeds"),
        ({"ticks": [1, 2]}, {"overrides": {"ticks": 3}}, "both set and varied"),
        ({"ticks": range(1, 102), "robots": range(1, 101)}, {}, "10,100 settings"),
        ({"ticks": range(1, 1002)}, {"seeds": 1000}, "limit is 1,000,000"),
        ({"robots": [200]}, {"seeds": 60_000}, "limit of 10,000,000"),
        ({}, {"during": "roar"}, "did you mean 'roar_mid'"),
        ({}, {"seeds": 0}, "from 1 to"),
        ({}, {"seeds": [1, 1]}, "given twice"),
        ({}, {"seeds": [-1]}, "a seed must be"),
        ({}, {"workers": 0}, "from 1 to 1,024 workers"),
    ],
)
def test_an_impossible_sweep_is_refused_and_leaves_nothing(tmp_path, vary, options, cause):
    with pytest.raises(AtronError, match=cause):
        sweep("lion_day", vary, folder=True, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("noise", "cause"), [(0.13, "ValueError: unlucky"), (0.99, "too loud")])
def test_a_setting_that_a_world_cannot_even_begin_is_refused(fragile, noise, cause):
    with pytest.raises(AtronError, match=f"with noise={noise}: {cause}"):
        sweep(fragile.scenario, {"noise": [0.1, noise]}, workers=1, folder="s")
    assert not fragile.played()
    assert not Path("s").exists()


def test_the_last_value_of_a_large_grid_is_not_checked_last(monkeypatch):
    checked, parse = [], plan.parse_scenario
    monkeypatch.setattr(plan, "parse_scenario", lambda *given: checked.append(1) or parse(*given))
    with pytest.raises(AtronError, match=r"sound=1\.01"):
        sweep("lion_day", {SOUND: np.arange(2, 102) / 100, "ticks": range(1, 101)})
    assert len(checked) < 10
