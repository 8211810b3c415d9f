"""A Dask cluster as a pool. Each of its threads drives a worker process of ours."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from atron_ros.errors import AtronError
from atron_ros.extras import optional
from atron_ros.sweep.job import Job
from atron_ros.sweep.plan import Plan
from atron_ros.sweep.pools import Pool
from atron_ros.sweep.worker import Death

CONNECT_S = 10.0
PATIENCE_S = 30.0  # with a cluster that has no workers
_ANSWER_S = 60.0  # a scheduler that is silent for so long is lost
_COUNT_PERIOD_S = 1.0


@contextmanager
def cluster_pool(address: str, plan: Plan, warn: Callable[[str], None]) -> Iterator[Pool]:
    """Connect, and refuse the cluster if any of its workers has other code or files."""
    distributed = optional("distributed", "dask", "a sweep on a cluster")
    try:  # given none, Dask starts a cluster of its own; given a wrong one, it hangs
        distributed.comm.get_address_host_port(address)
    except (ValueError, NotImplementedError):
        raise AtronError(f"{address!r} is no scheduler's address, like tcp://HOST:8786") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
    except Exception as error:  # each of its transports has errors of its own
        raise AtronError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        cluster = _Cluster(client, plan.design.code, warn)
        try:
            cluster.greet_every_worker(plan)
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

    def greet_every_worker(self, plan: Plan) -> None:
        self.slots()
        unlike = {tuple(cell.inputs): cell for cell in plan.cells}
        nothing = pickle.dumps(Job([], dict(enumerate(unlike.values()))))
        greeting = {"pure": False, "allow_other_workers": True}
        executors = [self._client.get_executor(workers=[at], **greeting) for at in self._threads]
        futures = [self.submit(nothing, executor) for executor in executors]
        while wait(futures, _COUNT_PERIOD_S).not_done:
            self.slots()
        for future in futures:
            if isinstance(reply := pickle.loads(future.result()), AtronError):
                raise reply

    def submit(self, job: bytes, executor: Any = None) -> "Future[bytes]":
        reply: Future[bytes] = Future()
        try:
            sent = (executor or self._executor).submit(self._relay, job)
        except Exception as error:
            raise self._lost(error) from None
        sent.add_done_callback(lambda done: reply.set_result(pickle.dumps(self._reply(done))))
        return reply

    def _reply(self, done: "Future[tuple[str, bytes | str]]") -> object:
        from distributed import KilledWorker

        try:
            worker, reply = done.result()
        except KilledWorker:
            return Death("its Dask workers died")
        except Exception as error:
            return self._lost(error)
        answer = AtronError(reply) if isinstance(reply, str) else pickle.loads(reply)
        if isinstance(answer, AtronError):
            return AtronError(f"Dask worker {worker}: {answer}")
        return answer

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
            self._threads = self._client.nthreads(callback_timeout=_ANSWER_S)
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
