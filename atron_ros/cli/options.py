"""What `atron run` and `atron demo` have in common."""

from __future__ import annotations

import gzip
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from atron_ros.errors import AtronError
from atron_ros.wire.topics import DASHBOARD_PORT

if TYPE_CHECKING:
    from atron_ros.world import Scenario

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def _plot_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("the name must end in .png, .svg or .pdf")
    return Path(text)


def _output_path(text: str) -> str:
    if Path(text).suffix.lower() in (".mcap", ".db3", ".zstd", ".mind", ".yaml", ".yml"):
        raise click.BadParameter(f"{text} is named like a bag, a mind or a scenario")
    return text


OUTPUT = click.types.FuncParamType(_output_path)
PLOT = click.types.FuncParamType(_plot_path)
BAG = click.argument("bag", type=click.Path(path_type=Path))
PORT = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DASHBOARD_PORT,
    help=f"The dashboard's; if it is busy, a free one is taken [default: {DASHBOARD_PORT}].",
)
SET = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change the scenario, as in robots.robot_2.seed=7. May be repeated.",
)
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
        loaded: Scenario = load_scenario(scenario, overrides, minds_folder=minds)
        warn(*loaded.warnings)
        command(loaded, **rest)

    decorated: Callable[..., None] = loading
    for option in reversed(_SCENARIO_OPTIONS):
        decorated = option(decorated)
    return decorated


@contextmanager
def open_output(path: str | Path) -> Iterator[TextIO]:
    """Open a text file to write, gzipped if its name ends in .gz; `-` is stdout."""
    if str(path) == "-":
        yield sys.stdout
        return
    opener: Any = gzip.open if str(path).endswith(".gz") else open
    with opener(Path(path).expanduser(), "wt", encoding="utf-8", newline="") as file:
        yield file


def save_plot(draw: Callable[[Any], object], path: Path) -> None:
    from matplotlib.figure import Figure

    from atron_ros.views.fonts import legible

    figure = Figure(figsize=(9, 5.5), layout="constrained")
    draw(figure)
    with legible(figure, path.suffix.lower()[1:]):
        figure.savefig(path, dpi=150)
    click.echo(f"Plot: {path}", err=True)


def refuse_existing(path: Path) -> None:
    if path.expanduser().exists():
        raise AtronError(f"{path}: exists already; name a new file")


def warn(*texts: str) -> None:
    for text in texts:
        click.echo(f"warning: {text}", err=True)


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect Ctrl-C and its kin instead of dying, so the caller can stop at a whole tick."""
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = [signal.signal(number, lambda got, _: received.append(got)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, before, strict=True):
            # Once we are stopping, a second Ctrl-C has nothing to add but a traceback.
            signal.signal(number, signal.SIG_IGN if received else handler)
    if received:
        raise SystemExit(128 + received[0])


def require_ros() -> None:
    if not (find_spec("rclpy") and find_spec("atron_ros.msg")):
        raise AtronError(
            "this needs ROS 2 and the built package: source your workspace, or use ./dev in a "
            "checkout. `atron run` needs neither."
        )
