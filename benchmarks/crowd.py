"""Many robots at 10 Hz, with the demo's voice, recorder and dashboard, as their bag tells it."""

import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from harness import ATRON, Figure, benchmark, long_benchmark

from atron_ros.bags.bag import Bag
from atron_ros.bags.definitions import typestore
from atron_ros.wire import topics
from atron_ros.wire.messages import stamp_ns

RATE_HZ = 10
ANSWERS = (topics.ACTION, topics.INNER_STATE)


def _figures(folder: Path, robots: int, ticks: int, *, launch: bool = False) -> Iterator[Figure]:
    bag, name = folder / f"bag_{robots}", f"{robots} robots" + " under ros2 launch" * launch
    cast = ",".join(f"robot_{seed}:{{'seed':{seed}}}" for seed in range(robots))
    options = {"set": f"robots={{{cast.replace(':', ': ')}}}", "ticks": ticks, "rate": RATE_HZ}
    options |= {"bag": bag, "wav": folder / "words"}
    if launch:
        command = ["ros2", "launch", "atron_ros", "lion_demo.launch.py", "report:=false"]
        options["set"] = f'"{options["set"]}"'
        command += [f"{key}:={value}" for key, value in options.items()]
    else:
        command = [*ATRON, "demo", "--no-report"]
        command += [f"--{key}={value}" for key, value in options.items()]
    cores = _cores_used(["timeout", "600", *command], ticks // 10, ticks - ticks // 10)

    heard = defaultdict(list)
    for batch in (batch for block in Bag(bag) for batch in block):
        if (kind := batch.topic.rpartition("/")[2]) in (topics.PERCEPT, *ANSWERS):
            for row in range(len(batch)):
                message = typestore().deserialize_cdr(batch[row], batch.type_name)
                heard[kind].append(
                    (batch.topic.split("/")[1], message.seq, stamp_ns(message.header))
                )
    whole = set(heard[topics.PERCEPT]).intersection(*(heard[kind] for kind in ANSWERS))
    gaps_s = np.diff(np.unique([stamp for *_, stamp in whole])) / 1e9
    yield Figure(
        f"{name}: percepts lost of {robots * ticks}", robots * ticks - len(whole), at_most=0
    )
    yield Figure(f"{name}: rate", 1 / gaps_s.mean(), "Hz", at_least=0.995 * RATE_HZ)
    yield Figure(f"{name}: longest tick", 1e3 * gaps_s.max(), "ms")
    yield Figure(f"{name}: cores used", cores)


def _cores_used(command: list[str], first_tick: int, last_tick: int) -> float:
    """Run a demo to its end, and give the CPU seconds of each ten ticks between those two."""
    spent_s: dict[bytes, float] = {}
    marks = (b"%d" % first_tick, b"%d" % last_tick)
    with psutil.Popen(command, stdout=subprocess.PIPE) as demo:
        for line in demo.stdout:
            if (tick := line.partition(b" ")[0]) in marks and tick not in spent_s:
                spent_s[tick] = sum(sum(each.cpu_times()[:2]) for each in demo.children(True))
                import sys

                print(
                    [round(sum(each.cpu_times()[:2]), 1) for each in demo.children(True)],
                    file=sys.stderr,
                )
    return (spent_s[marks[1]] - spent_s[marks[0]]) * RATE_HZ / (last_tick - first_tick)


@benchmark
def demo(folder: Path) -> Iterator[Figure]:
    yield from _figures(folder, 5, 100)
    yield from _figures(folder, 50, 300)


@long_benchmark
def launch(folder: Path) -> Iterator[Figure]:
    if not shutil.which("ros2"):
        raise SystemExit("this needs ROS 2 sourced")
    yield from _figures(folder, 50, 600, launch=True)
