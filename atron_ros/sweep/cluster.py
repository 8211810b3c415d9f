"""A Dask cluster as a pool. Each of its threads drives a worker process of ours."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from atron_ros.errors import AtronError
from atron_ros.extras import optional
from atron_ros.sweep.job import Job
from atron_ros.sweep.pools import Pool
from atron_ros.sweep.worker import Death

CONNECT_S = 10.0
PATIENCE_S = 30.0  # with a cluster that has no workers
_COUNT_PERIOD_S = 1.0


@contextmanager
def cluster_pool(address: str, code: str, warn: Callable[[str], None]) -> Iterator[Pool]:
    """Connect, and refuse the cluster if any of its workers has other code."""
    distributed = optional("distributed", "dask", "a sweep on a cluster")
    if not address.strip():  # Dask would start a cluster of its own
        raise AtronError("the scheduler's address is empty")
    try:
        client = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
    except Exception as error:  # each of its transports has errors of its own
        raise AtronError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        cluster = _Cluster(client, code, warn)
        try:
            cluster.greet_every_worker()
            yield Pool(cluster.submit, cluster.slots)
        finally:
            cluster.dismiss()


class _Cluster:
    def __init__(self, client: Any, code: str, warn: Callable[[str], None]) -> None:
        self._client, self._warn, self._address = client, warn, client.scheduler.address
        self._relay = _relay(uuid4().hex, code)
        self._executor = client.get_executor(pure=False)
        self._threads: dict[str, int] = {}
        self._counted_at_s = -_COUNT_PERIOD_S

    def greet_every_worker(self) -> None:
        self.slots()
        nothing = pickle.dumps(Job([], {}))
        greeting = {"pure": False, "allow_other_workers": True}
        executors = [self._client.get_executor(workers=[at], **greeting) for at in self._threads]
        for future in [self.submit(nothing, executor) for executor in executors]:
            if isinstance(reply := pickle.loads(future.result()), AtronError):
                raise reply

    def submit(self, job: bytes, executor: Any = None) -> "Future[bytes]":
        reply: Future[bytes] = Future()
        try:
            sent = (executor or self._executor).submit(self._relay, job)
        except Exception as error:
            raise self._lost(error) from None
        sent.add_done_callback(lambda done: reply.set_result(self._reply(done)))
        return reply

    def _reply(self, done: "Future[tuple[str, bytes | str]]") -> bytes:
        from distributed import KilledWorker

        try:
            worker, reply = done.result()
            if isinstance(cause := reply if isinstance(reply, str) else pickle.loads(reply), str):
                return pickle.dumps(AtronError(f"Dask worker {worker}: {cause}"))
        except KilledWorker:
            return pickle.dumps(Death("its Dask workers died"))
        except Exception as error:
            return pickle.dumps(self._lost(error))
        if isinstance(cause, AtronError):
            return pickle.dumps(AtronError(f"Dask worker {worker}: {cause}"))
        return pickle.dumps(cause)

    def slots(self) -> int:
        if (began_s := monotonic()) - self._counted_at_s > _COUNT_PERIOD_S:
            if not self._count():
                self._warn(f"the cluster has no workers; waiting {PATIENCE_S:g} s for one")
            while not self._threads and not self._count():
                if monotonic() - began_s > PATIENCE_S:
                    raise AtronError(f"the cluster at {self._address} has no workers")
                sleep(_COUNT_PERIOD_S)
        return sum(self._threads.values())

    def _count(self) -> bool:
        try:
            self._threads = self._client.nthreads(callback_timeout=PATIENCE_S)
        except Exception as error:
            raise self._lost(error) from None
        self._counted_at_s = monotonic()
        return bool(self._threads)

    def _lost(self, error: Exception) -> AtronError:
        return AtronError(f"the cluster at {self._address} was lost ({error!r})")

    def dismiss(self) -> None:
        if self._client.status == "running":
            with suppress(Exception):  # our processes there end by themselves, only later
                self._client.run(self._relay, None, on_error="ignore", callback_timeout=CONNECT_S)


def _relay(sweep: str, code: str) -> Callable[[bytes | None], tuple[str, bytes | str]]:
    """A closure is sent by value, so the scheduler needs no atron_ros, and a worker can say so."""

    def atron_sweep(job: bytes | None) -> tuple[str, bytes | str]:
        from distributed import get_worker

        try:
            from atron_ros.sweep.crew import crew_of
        except ImportError as error:
            return get_worker().address, f"it needs {code} ({error})"
        if job is None:
            crew_of(sweep, code).dismiss()
            return "", ""
        return get_worker().address, crew_of(sweep, code).ask(job)

    return atron_sweep
