"""Which processes come back after they end. The launch files and the `atron` command both ask."""

import os
import signal
from time import monotonic

from atron_ros.plan.processes import LOCALHOST_ONLY, Executable, Plan
from atron_ros.wire import topics

RUN_FOLDER_VARIABLE = "ATRON_RUN_DIR"  # where nodes keep what a restart must not lose
MAX_CRASHES, MAX_KILLS, WINDOW_S = 5, 20, 60.0
# Done, refused its settings, or told to stop before it could listen.
_FINAL = (0, 2, -signal.SIGINT, -signal.SIGTERM, -signal.SIGHUP)
_WORLDS = (topics.WORLD_NODE, topics.LION_NODE)


def environment(plan: Plan, executable: Executable) -> dict[str, str]:
    """Give what to add to our own environment."""
    return {
        **(LOCALHOST_ONLY if plan.localhost_only else {}),
        RUN_FOLDER_VARIABLE: os.fspath(plan.parameter_file.parent),
        **executable.environment,
    }


class Restarts:
    """One process's recent deaths."""

    def __init__(self, executable: Executable) -> None:
        self._executable = executable
        self._deaths_s: dict[bool, list[float]] = {True: [], False: []}  # by whether it was killed

    def judge(self, status: int) -> tuple[bool, str]:
        """Take an exit status. Tell whether to start it again, and what to say, if anything."""
        name = self._executable.name
        played_out = status == 1 and name in _WORLDS  # with a robot missing
        # The valley ends with Gazebo, and RViz is the user's to close.
        if status in _FINAL or played_out or name in (topics.GAZEBO_PROGRAM, "rviz2"):
            return False, ""
        killed, now_s = status == -signal.SIGKILL, monotonic()
        recent = [at_s for at_s in self._deaths_s[killed] if now_s - at_s < WINDOW_S]
        self._deaths_s[killed] = [*recent, now_s]
        death = f"{self._executable} {'was killed' if killed else f'crashed (status {status})'}"
        if len(recent) >= (MAX_KILLS if killed else MAX_CRASHES):
            return False, f"{death}, {len(recent) + 1} times within a minute; giving it up"
        return True, f"{death}; starting it again"
