"""Options and kinds of path that several commands take."""

from pathlib import Path

import click

from atron_ros.wire.topics import DASHBOARD_PORT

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
TO_FILE = click.option(
    "-o", "--output", type=OUTPUT, default="-", metavar="FILE", help="Gzipped if .gz."
)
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
