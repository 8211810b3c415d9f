"""What one robot's whole stack costs. Usage: python benchmarks/stack.py [launch] [NAME:=VALUE...]

A Waffle Pi with a microphone drives, speaks and records. This process plays its drivers, and is not
counted. Everything that the command starts is, the command itself included.
"""

import sys
from contextlib import redirect_stdout
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, time

import numpy as np
import psutil
import pytest
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data

from atron_ros.msg import InnerState, Percept
from atron_ros.plan import LOCALHOST_ONLY

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from support.base import STILL, Base
from support.readings import Readings
from support.room import Pose, Room, plush
from support.ros import RosDomain
from support.sounds import RATE_HZ, noise, roar

CAMERA_HZ, ODOMETRY_HZ, AUDIO_HZ, FILM_S = 15, 20, 20, 8
WARM_UP_S, MEASURED_S = 8, 32
TARGET_CORE_SHARE, TARGET_MB = 0.25, 300
ARGUMENTS = ("robot:=turtlebot3_waffle_pi", "audio_topic:=audio", "drive:=true", "record:=true")


class Film:
    """A toy walks about and roars. The robot stands for half of each loop, and pans for half."""

    def __init__(self, node, base: Base) -> None:
        self._node, self._base, readings = node, base, Readings(for_ros=True)
        toy = plush()
        room, self._shots = Room(1, toy, (640, 480)), []
        for phase in np.linspace(0, 2 * np.pi, CAMERA_HZ * FILM_S, endpoint=False):
            toy.x_m, toy.y_m = 2.2 + 0.7 * np.cos(phase), 0.6 * np.sin(2 * phase)
            pose = Pose(0, 0, 0.2 * np.sin(2 * phase) * (phase > np.pi))
            image = readings.image(room.shoot(pose).bgr[..., ::-1].copy(), 0, "rgb8")
            self._shots.append((image, np.roll(room.ranges_m(pose), 180).tolist(), pose.yaw_rad))
        sound = noise(FILM_S)
        sound[RATE_HZ : 2 * RATE_HZ] += roar()
        chunks = cycle([readings.audio(each) for each in np.split(sound, AUDIO_HZ * FILM_S)])
        self._drive("camera/image_raw", CAMERA_HZ, self._image, 5)  # camera_ros is reliable
        self._drive("odom", ODOMETRY_HZ, self._odometry, 10)
        self._drive("audio", AUDIO_HZ, lambda: next(chunks), qos_profile_sensor_data)

    def _drive(self, topic, rate_hz, make, qos) -> None:
        publisher = self._node.create_publisher(type(make()), topic, qos)
        self._node.create_timer(1 / rate_hz, lambda: publisher.publish(make()))

    def _now(self):
        return self._shots[int(time() * CAMERA_HZ) % len(self._shots)]

    def _stamped(self, message):
        message.header.stamp = self._node.get_clock().now().to_msg()
        return message

    def _image(self):
        image, self._base.ranges, _ = self._now()
        return self._stamped(image)

    def _odometry(self):
        message, yaw_rad = Odometry(), self._now()[2]
        facing = message.pose.pose.orientation
        facing.z, facing.w = float(np.sin(yaw_rad / 2)), float(np.cos(yaw_rad / 2))
        return self._stamped(message)


def _cpu_s(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])  # with the children that have ended, such as aplay


def _name(process: psutil.Process) -> str:
    words = " ".join(process.cmdline()[1:]).partition(" --ros-args")[0].split()
    return " ".join(Path(word).name for word in words if ":=" not in word and word != "-m")


def measure(ros: RosDomain, command: list[str]) -> tuple[list[tuple], str]:
    """Give each process's name, share of a core, RSS and PSS; and what the robot did meanwhile."""
    base = Base(ros.node)
    Film(ros.node, base)
    percepts, states = ros.listen(Percept, "percept"), ros.listen(InnerState, "inner_state")
    robot = ros.spawn(*command)
    ros.until(lambda: states and base.commands)
    ros.idle(WARM_UP_S)
    top = psutil.Process(robot.process.pid)
    processes = [each for each in (top, *top.children(recursive=True)) if each.name() != "aplay"]
    for heard in (percepts, states, base.commands):
        heard.clear()
    began_s, before_s = monotonic(), [_cpu_s(each) for each in processes]
    ros.idle(MEASURED_S)
    spent_s, lasted_s = np.array([*map(_cpu_s, processes)]) - before_s, monotonic() - began_s
    memories = [each.memory_full_info() for each in processes]
    rows = [
        (_name(each), cpu_s / lasted_s, memory.rss / 1e6, memory.pss / 1e6)
        for each, cpu_s, memory in zip(processes, spent_s, memories, strict=True)
    ]
    work = (
        f"{len(states) / lasted_s:.1f} steps a second, "
        f"a thing in sight in {np.mean([each.visible for each in percepts]):.0%}, "
        f"{sum(bool(each.utterance) for each in states)} words, "
        f"wheels turning for {np.mean([each != STILL for _, each in base.commands]):.0%}"
    )
    robot.stop()
    print(robot.log, file=sys.stderr)
    return rows, work


def main(words: list[str]) -> int:
    launch = ["ros2", "launch", "atron_ros", "robot.launch.py"]
    command = [*(launch if "launch" in words else ["atron", "robot"]), *ARGUMENTS, "report:=false"]
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        # With no sound card, the voice would give up at its first word.
        Path(folder, ".asoundrc").write_text("pcm.!default null\n")
        for name, value in {**LOCALHOST_ONLY, "HOME": folder, "ROS_HOME": folder}.items():
            patch.setenv(name, value)
        patch.chdir(folder)
        with redirect_stdout(None), RosDomain(Path(folder), patch) as ros:  # the nodes' logs
            rows, work = measure(ros, [*command, *(each for each in words if ":=" in each)])
    rows.append(("in all", *np.sum([row[1:] for row in rows], axis=0)))
    for name, share, rss_mb, pss_mb in rows:
        print(f"{name}: {share:.1%} of a core, RSS {rss_mb:.0f} MB, PSS {pss_mb:.0f} MB")
    print(work)
    return int(share > TARGET_CORE_SHARE or rss_mb > TARGET_MB)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
