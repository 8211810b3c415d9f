"""The runner behind `./dev bench`, on made-up figures. Nothing here is timed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NEWCOMER = """
from harness import Figure, benchmark, long_benchmark

@benchmark
def quick(folder):
    yield Figure("ours", 2, "s", "theirs", 120, times_less=50)

@long_benchmark
def slow(folder):
    yield Figure("ours", 2, "s", "a floor", 1, times_at_most=1.5)

@long_benchmark
def broken(folder):
    raise OSError("no camera")
"""


@pytest.fixture
def bench(tmp_path):
    for name in ("__main__", "harness", "table"):
        shutil.copy(ROOT / "benchmarks" / f"{name}.py", tmp_path)
    (tmp_path / "newcomer.py").write_text(NEWCOMER)

    def run(*names):
        command = [sys.executable, tmp_path, *names]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
        return done.returncode, done.stdout.splitlines()[2:]

    return run


def test_a_new_file_joins_unasked_without_its_long_parts(bench):
    row = "| newcomer.quick | ours | 2 s | theirs: 120 s | 60x less | ≥ 50x less | yes |"
    assert bench() == (0, [row])


def test_a_missed_target_fails(bench):
    status, (row,) = bench("newcomer.slow")
    assert (status, row.endswith("| 2x as much | ≤ 1.5x as much | **no** |")) == (1, True)


def test_a_broken_part_fails_and_the_rest_go_on(bench):
    status, (broken, quick) = bench("newcomer.broken", "newcomer.quick")
    assert (status, "**failed**" in broken, quick.endswith("| yes |")) == (1, True, True)


def test_the_manual_gives_the_method_of_every_benchmark():
    manual = (ROOT / "docs" / "speed.md").read_text(encoding="utf-8")
    marked = {
        path.stem
        for path in (ROOT / "benchmarks").glob("*.py")
        if re.search(r"^@(long_)?benchmark$", path.read_text(encoding="utf-8"), re.M)
    }
    assert marked <= set(re.findall(r"^### (\w+)$", manual, re.M))
