"""Where jobs are played: on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from atron_ros.errors import AtronError
from atron_ros.sweep.crew import Crew

MAX_WORKERS = 1024


class Pool(NamedTuple):
    submit: Callable[[bytes], "Future[bytes]"]  # as `Worker.ask`
    slots: Callable[[], int]  # how many jobs it can play at once, just now


@contextmanager
def local_pool(workers: int | None, code: str) -> Iterator[Pool]:
    """Use this many processes, or one for each core that we may run on."""
    slots = _cores() if workers is None else workers
    if not 1 <= slots <= MAX_WORKERS:
        raise AtronError(f"a sweep needs from 1 to {MAX_WORKERS:,} workers, not {slots}")
    crew = Crew(code)
    with ThreadPoolExecutor(slots) as threads:
        try:
            yield Pool(lambda job: threads.submit(crew.ask, job), lambda: slots)
        finally:
            crew.dismiss()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # a batch system may grant only some
    return len(allowed(0)) if allowed else os.cpu_count() or 1
