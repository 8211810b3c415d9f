"""What `atron run` and `atron demo` have in common."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from atron_ros.cli.options import FOLDER, SET
from atron_ros.cli.writing import warn

_SCENARIO_OPTIONS = (
    click.argument("scenario", default="lion_day"),
    click.option("--model", help="Every robot's model, instead of the scenario's."),
    click.option("--seed", metavar="N", help="The run's seed, instead of the scenario's."),
    click.option("--ticks", metavar="N", help="How many ticks to play; events loop."),
    SET,
    click.option("--minds", type=FOLDER, help="Keep each robot's life here, and go on from it."),
    click.option("--bag", type=FOLDER, help="A new folder for the bag [default: in atron_bags/]."),
    click.option("--no-bag", is_flag=True, help="Record nothing."),
    click.option(
        "--split-mb",
        type=click.FloatRange(1e-3, 1e6),
        help="Start a new file of the bag at this size [default: 256].",
    ),
)


def plays_scenario(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options, and hand it the loaded scenario."""

    @wraps(command)
    def loading(scenario: str, assignments: list[str], minds: Path | None, **rest: Any) -> None:
        from atron_ros.world import load_scenario
        from atron_ros.world.overrides import parse_assignments

        if rest["bag"] and rest["no_bag"]:
            raise click.UsageError("give --bag or --no-bag, not both")
        given = {name: rest.pop(name) for name in ("model", "seed", "ticks")}
        overrides = {name: value for name, value in given.items() if value is not None}
        overrides.update(parse_assignments(assignments))
        loaded = load_scenario(scenario, overrides, minds_folder=minds)
        warn(*loaded.warnings)
        command(loaded, **rest)

    decorated: Callable[..., None] = loading
    for option in reversed(_SCENARIO_OPTIONS):
        decorated = option(decorated)
    return decorated
