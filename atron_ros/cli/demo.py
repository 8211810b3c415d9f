"""`atron demo`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from atron_ros.cli.options import FOLDER, PORT
from atron_ros.cli.scenario_options import plays_scenario
from atron_ros.cli.signals import deferred_signals
from atron_ros.extras import require_ros

if TYPE_CHECKING:
    from atron_ros.world import Scenario


@click.command()
@plays_scenario
@click.option("--gazebo", is_flag=True, help="Give the robots bodies and senses, in Gazebo.")
@click.option("--headless", is_flag=True, help="Open no window for Gazebo.")
@click.option("--looks", default="", help="Gazebo's light, ground and lion, as in dusk,sand,white.")
@click.option(
    "--rate", type=float, metavar="HZ", help="Ticks a second [default: 1; in Gazebo, 0.125]."
)
@click.option("--mute", is_flag=True, help="Say nothing aloud.")
@click.option("--wav", type=FOLDER, help="Write the words here as WAV files, instead of playing.")
@click.option("--no-dashboard", is_flag=True, help="Serve no live page.")
@PORT
@click.option("--no-report", is_flag=True, help="Write no report beside the bag.")
def demo(
    scenario: Scenario,
    bag: Path | None,
    no_bag: bool,
    split_mb: float | None,
    gazebo: bool,
    headless: bool,
    looks: str,
    rate: float | None,
    mute: bool,
    wav: Path | None,
    no_dashboard: bool,
    port: int,
    no_report: bool,
) -> None:
    """Play SCENARIO on real ROS 2 nodes, on this machine only.

    SCENARIO is a shipped name or a YAML file, lion_day by default.
    """
    require_ros()
    from atron_ros.cli.supervisor import supervise
    from atron_ros.gazebo.ground import TICK_RATE_HZ
    from atron_ros.plan import DemoOptions, demo_plan, with_views
    from atron_ros.plan.gazebo import GazeboOptions, gazebo_plan

    if looks and not gazebo:
        raise click.UsageError("--looks needs --gazebo")
    if rate is None:
        rate = TICK_RATE_HZ if gazebo else 1.0
    plan_of = partial(gazebo_plan, gazebo=GazeboOptions(headless, looks)) if gazebo else demo_plan
    options = DemoOptions(rate, mute, wav, not no_bag, bag, split_mb)
    with (
        deferred_signals() as signals,
        plan_of(scenario, options) as plan,
        with_views(
            plan, lambda: signals, dashboard=not no_dashboard, port=port, report=not no_report
        ),
    ):
        status = supervise(plan, signals)
    raise SystemExit(status)
