"""The workers that one process keeps for one sweep: here, or within a Dask worker."""

from __future__ import annotations

import pickle
from threading import Lock

from atron_ros.sweep.worker import Death, Worker

_CREWS: dict[str, Crew] = {}


class Crew:
    """Has a worker for each thread that asks at once."""

    def __init__(self, code: str) -> None:
        self._code, self._lock, self._dismissed = code, Lock(), False
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()

    def ask(self, job: bytes) -> bytes:
        with self._lock:
            if self._dismissed:
                return pickle.dumps(Death("the sweep has ended"))
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker(self._code)
            self._busy.add(worker)
        reply = worker.ask(job)
        with self._lock:
            self._busy.remove(worker)
            if self._dismissed:
                worker.close()
            else:
                self._idle.append(worker)
        return reply

    def dismiss(self) -> None:
        """End every worker at once."""
        with self._lock:
            self._dismissed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()


def crew_of(sweep: str, code: str) -> Crew:
    """Find a sweep's crew from any thread. Every release keeps this name, to tell its version."""
    return _CREWS.setdefault(sweep, Crew(code))
