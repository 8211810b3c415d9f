"""The settings and seeds of a sweep, as people type them."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import count, islice, product, takewhile
from numbers import Integral
from typing import Any

import numpy as np
from voluptuous import Invalid

from atron_ros import document
from atron_ros.errors import AtronError
from atron_ros.world.robots import MIND_KEYS

MAX_CELLS = 10_000
MAX_RUNS = 1_000_000

Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]
Label = int | float | str

_NUMBER = r"[-+]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?"
_RANGE = re.compile(rf"({_NUMBER}) *\.\. *({_NUMBER})(?::([x*]?)({_NUMBER}))?")
# Each of these means different things in Python, MATLAB and R.
_OTHER_RANGE = re.compile(
    rf"{_NUMBER}((:|\.\.+){_NUMBER})+|\d[\d.]*-\d[\d.]*|(np\.)?(a?range|linspace|seq)\(.*"
)
_RANGES = "write a range as 1..5, 0..1:0.25 (a step) or 1..1000:x10 (a factor), both ends included"


def parse_values(text: str, source: str, most: int = MAX_CELLS) -> list[Any]:
    """Read `1,2,5`, `[1, 2, 5]`, `0..1:0.25` or `[1, 0],[0, 1]`."""
    items = document.parse(f"[{text}]", source)
    if not isinstance(items, list):
        raise AtronError(f"{source}: separate the values with commas")
    if len(items) == 1 and isinstance(items[0], list):
        items = items[0]
    values: list[Any] = []
    for item in items:
        values += islice(_spelled_out(item, source), most + 1)
        if len(values) > most:
            raise AtronError(f"{source}: more values than the limit of {most:,}")
    return values


def _spelled_out(item: Any, source: str) -> Iterable[Any]:
    if not isinstance(item, str):
        return [item]
    if "..." in item or not (parts := _RANGE.fullmatch(item)):
        if _OTHER_RANGE.fullmatch(item):
            raise AtronError(f"{source}: {item} is ambiguous; {_RANGES}")
        return [item]
    # In decimals, ten steps of 0.1 end exactly on 1.
    first, last = Decimal(parts[1]), Decimal(parts[2])
    if not parts[4] and any(end != int(end) for end in (first, last)):
        raise AtronError(f"{source}: {item} needs a step; {_RANGES}")
    step = Decimal(parts[4] or (1 if first <= last else -1))
    second = first * step if parts[3] else first + step
    if second == first or (second - first) * (last - first) < 0 or (parts[3] and step <= 0):
        raise AtronError(f"{source}: {item} never reaches its end; {_RANGES}")
    numbers = (first * step**n if parts[3] else first + step * n for n in count())
    within = takewhile(lambda number: min(first, last) <= number <= max(first, last), numbers)
    return (f"{number.normalize():f}" for number in within)


def parse_grid(assignments: Iterable[str]) -> dict[str, list[Any]]:
    """Read `KEY=VALUES` strings."""
    grid = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise AtronError(f"--vary {assignment}: write it as KEY=VALUE,VALUE or KEY=FIRST..LAST")
        if key in grid:
            raise AtronError(f"{key} is varied twice; give all its values at once")
        grid[key] = parse_values(text, f"--vary {key}")
    return grid


def parse_seeds(text: str) -> int | list[Any]:
    """Read a count, or the seeds themselves."""
    if re.fullmatch(_NUMBER, text.strip()):
        if not isinstance(seeds := label(text.strip()), int):
            raise AtronError(f"--seeds {text}: a count of seeds is a whole number")
        return seeds
    return parse_values(text, "--seeds", MAX_RUNS)


def checked_seeds(seeds: int | Iterable[Any]) -> list[int]:
    """Spell out a count as the seeds from 0."""
    given = range(int(seeds)) if isinstance(seeds, int | Integral) else seeds
    try:
        listed = [MIND_KEYS["seed"](seed) for seed in islice(given, MAX_RUNS + 1)]
    except Invalid as error:
        raise AtronError(f"a seed {error.msg}") from None
    if not 1 <= len(listed) <= MAX_RUNS:
        raise AtronError(f"a sweep needs from 1 to {MAX_RUNS:,} seeds")
    _refuse_repeats("the seed", listed)
    return listed


def cells_of(grid: Grid) -> list[dict[str, Any]]:
    """List every combination of a mapping's values. A sequence is the combinations themselves."""
    if not isinstance(grid, Mapping):
        cells = [plain(cell) for cell in grid]
        _refuse_size(len(cells))
        _refuse_repeats("the setting", (label(dict(sorted(each.items()))) for each in cells))
        return cells
    axes = {}
    for key, values in grid.items():
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise AtronError(f"{key}: give a list of values, not {values!r}")
        axes[key] = [plain(value) for value in islice(values, MAX_CELLS + 1)]
        if not axes[key]:
            raise AtronError(f"{key} has no values")
        _refuse_repeats(f"{key}: the value", map(label, axes[key]))
    _refuse_size(math.prod(map(len, axes.values())))
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _refuse_size(cells: int) -> None:
    if not 1 <= cells <= MAX_CELLS:
        raise AtronError(f"the grid has {cells:,} settings, but needs from 1 to {MAX_CELLS:,}")


def _refuse_repeats(what: str, values: Iterable[Label]) -> None:
    """A run counted twice would narrow its interval."""
    for value, times in Counter(values).items():
        if times > 1:
            raise AtronError(f"{what} {value} is given twice")


def plain(value: Any) -> Any:
    """Turn tuples, paths and numpy's values into those that a scenario file could hold."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def label(value: Any) -> Label:
    """Give a value as a table shows it: the same whether it was typed or passed from Python."""
    if isinstance(value, list):
        return f"[{', '.join(str(label(each)) for each in value)}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {label(each)}' for key, each in value.items())}}}"
    text = json.dumps(value) if isinstance(value, bool | None) else str(value)
    if not re.fullmatch(_NUMBER, text):
        return text
    number = Decimal(text)
    return int(number) if number == int(number) and abs(number) < 2**63 else float(number)


def describe(settings: Mapping[str, Any]) -> str:
    """Word some settings as `--set` takes them."""
    return " ".join(f"{key}={label(value)}" for key, value in settings.items())
