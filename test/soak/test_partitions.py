import sys
from collections import namedtuple
from pathlib import Path
from time import monotonic

import pytest

pytest.importorskip("rclpy")
import support
from atron_ros.bags import load_run
from support.base import FEARFUL_BURGER
from support.ros import PATIENCE_S

LOSS = 0.2
ROBOTS = ("robot_1", "robot_2")
Step = namedtuple("Step", "number allies moving")


def steps(watcher):
    lines = watcher.log.split("\n")[:-1]
    return [Step(*map(int, line.split())) for line in lines if line[:1].isdigit()]


def test_two_robots_carry_on_alone_when_cut_apart_and_find_each_other_again(
    hosts, ros, atron, count
):
    # Fast DDS forgets a peer after 20 s of silence, so only a soak makes them meet anew.
    lengths_s = [(30, 5)[turn % 2] for turn in range(count)] if count else [1]
    hosts.lose(LOSS)
    watchers, robots = [], []
    for host, name in zip(hosts, ROBOTS, strict=True):
        there = [*host, "env", f"--chdir={Path(support.__file__).parents[1]}"]
        watchers.append(ros.spawn(*there, sys.executable, "-m", "support.watcher", f"/{name}"))
        own = [f"namespace:={name}", f"companions:={','.join(ROBOTS)}", f"bag:={name}"]
        robots.append(ros.spawn(*host, "atron", "robot", *FEARFUL_BURGER, *own))

    def both_flee_with(allies):
        began_s, seen = monotonic(), [len(steps(each)) for each in watchers]
        for watcher, old in zip(watchers, seen, strict=True):
            ros.until(
                lambda watcher=watcher, old=old: any(
                    step[1:] == (allies, 1) for step in steps(watcher)[old:]
                ),
                2 * PATIENCE_S,
            )
        return monotonic() - began_s

    both_flee_with(allies=1)
    assert hosts.dropped()
    reunions_s, rates_hz = [], []
    for length_s in lengths_s:
        hosts.lose(1)
        both_flee_with(allies=0)
        before = [len(steps(each)) for each in watchers]
        ros.idle(length_s)
        both_flee_with(allies=0)
        for watcher, old in zip(watchers, before, strict=True):
            alone = steps(watcher)[old:]
            assert not any(step.allies for step in alone)
            rates_hz.append(len(alone) / length_s)
        hosts.lose(LOSS)
        reunions_s.append(both_flee_with(allies=1))
    hosts.lose(0)
    ros.idle(5 if count else 0)  # for what is being resent
    for robot in robots:
        robot.stop()
        assert "starting it again" not in robot.log
    print(f"{hosts.dropped()} packets lost; alone, at least {min(rates_hz):.1f} steps a second")
    print("together again after", ", ".join(f"{each:.1f}" for each in reunions_s), "s")
    for name in ROBOTS:
        own = load_run(name).of(name)["steps"]
        assert own.tolist() == list(range(1, len(own) + 1))
        if count:
            print(atron("replay", name).stdout)
