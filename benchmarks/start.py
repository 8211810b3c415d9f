"""How soon the command answers, beside a Python that only imports click."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness import ATRON, Figure, benchmark, cost

from atron_ros.cli.main import atron

TARGET_S = 0.2


def _wall_s(*command: object) -> float:
    return min(cost(*command).wall_s for _ in range(3))


@benchmark
def help_pages(_: Path) -> Iterator[Figure]:
    floor = "importing click", _wall_s(sys.executable, "-c", "import click")
    yield Figure("`atron --help`", _wall_s(*ATRON, "--help"), "s", *floor, at_most=TARGET_S)
    slowest_s, name = max((_wall_s(*ATRON, name, "--help"), name) for name in atron.commands)
    yield Figure(f"the slowest command's help, `{name}`", slowest_s, "s", *floor, at_most=TARGET_S)
