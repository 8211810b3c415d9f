"""Two network namespaces, joined by a cable and to nothing else."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

# Real hosts share no memory either.
_APART = ("ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4")
_RANDOM = 2**32 - 0x1000 + 56  # SKF_AD_OFF + SKF_AD_RANDOM, in linux/filter.h


def _run(*command, check=True):
    return subprocess.run(command, capture_output=True, timeout=20, check=check)


class Hosts(list):
    """For each host, the words that run a command there."""

    def __init__(self, names):
        super().__init__(["ip", "netns", "exec", name, "env", *_APART] for name in names)
        self._names = names

    def lose(self, share):
        """Drop this share of the packets, at random and both ways; 1 is a partition.

        They are dropped on arrival, so the sender learns nothing, as on Wi-Fi. Not every kernel
        has netem, so this is a classic BPF filter: load a random number, compare, drop or pass.
        """
        program = f"4,32 0 0 {_RANDOM},37 1 0 {int(share * (2**32 - 1))},6 0 0 2,6 0 0 0"
        for name in self._names:
            _run("tc", "-n", name, "qdisc", "replace", "dev", "wire", "clsact")
            words = "filter replace dev wire ingress pref 1 handle 1 bpf direct-action bytecode"
            _run("tc", "-n", name, *words.split(), program)

    def dropped(self):
        """Count the packets lost so far, by the kernel's word."""
        shown = (_run("tc", "-n", name, "-s", "-j", "qdisc", "show") for name in self._names)
        return sum(each["drops"] for done in shown for each in json.loads(done.stdout))


@contextmanager
def two_hosts():
    names = [f"atron_{os.getpid()}_{side}" for side in "ab"]
    if not shutil.which("ip") or _run("ip", "netns", "add", names[0], check=False).returncode:
        pytest.skip("needs iproute2, and the right to make network namespaces")
    try:
        steps = [f"netns add {names[1]}"]
        steps += [f"-n {names[0]} link add wire type veth peer name wire netns {names[1]}"]
        for number, name in enumerate(names, 1):
            steps += [f"-n {name} address add 192.0.2.{number}/24 dev wire"]
            steps += [f"-n {name} link set {device} up" for device in ("lo", "wire")]
            steps += [f"-n {name} route add 224.0.0.0/4 dev wire"]
        for step in steps:
            _run("ip", *step.split())
        yield Hosts(names)
    finally:
        for name in names:
            _run("ip", "netns", "delete", name, check=False)
