"""A tick of a large network beside scipy and plain Python, and the time to load its file."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from harness import ATRON, Figure, benchmark, cost, cpu_s
from scipy.sparse import csr_array

from atron_ros.experiments.conditioning import INPUTS_EACH, random_network, tick_s


def _tick(neurons: int) -> Iterator[Figure]:
    network = random_network(neurons)
    automata, words = list(network.automata.values()), dict.fromkeys(network.wires, 1)
    weights = np.ravel([each["weights"] for each in automata])
    sources = [network.wires[name] for each in automata for name in each["inputs"]]
    matrix = csr_array((weights, sources, np.arange(0, len(sources) + 1, INPUTS_EACH)))
    signals = np.ones(matrix.shape[1], int)

    def in_python() -> list[bool]:
        return [
            sum(w * words[name] for w, name in zip(each["weights"], each["inputs"], strict=True))
            >= each["threshold"]
            for each in automata
        ]

    times_s = tick_s(network), *cpu_s(lambda: matrix @ signals >= 0, rounds=20), *cpu_s(in_python)
    ours_ns, sparse_ns, python_ns = (1e9 * each / len(sources) for each in times_s)
    what = f"{neurons:,} neurons, a connection's tick"
    yield Figure(what, ours_ns, "ns", "plain Python", python_ns)
    yield Figure(what, ours_ns, "ns", "scipy's bare product", sparse_ns)


def _load(neurons: int, file: Path) -> Figure:
    automata = random_network(neurons).automata
    plain = {name: {"threshold": 5, "inputs": each["inputs"]} for name, each in automata.items()}
    file.write_text(text := json.dumps({"inputs": "S", "automata": plain}))
    command_s = cost(*ATRON, "automata", file).cpu_s
    (parsing_s,) = cpu_s(lambda: yaml.load(text, yaml.CSafeLoader), rounds=1)
    what = f"{neurons:,} neurons, checking the file by command"
    return Figure(what, command_s, "s", "libyaml's parsing", parsing_s)


@benchmark
def networks(folder: Path) -> Iterator[Figure]:
    for neurons in (10_000, 100_000):
        yield from _tick(neurons)
    for neurons in (2000, 20_000):
        yield _load(neurons, folder / f"{neurons}.yaml")
