"""A process that plays jobs, so that a crash costs no more than the job in hand."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NamedTuple, cast

from atron_ros.errors import AtronError
from atron_ros.sweep import provenance
from atron_ros.sweep.job import perform
from atron_ros.sweep.plan import cause_of

IDLE_S = 60.0  # on a cluster, nothing else ends a worker whose sweep was killed
# Not multiprocessing, which would run the user's script again, or fork a process with threads.
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:]; "
    f"from {__name__} import serve; serve()"
)
# More threads would fight the other workers, and may add numbers in another order.
_ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM")
}


class Death(NamedTuple):
    cause: str


class Worker:
    """The end of a worker that its owner holds. It ends when its owner does, however that is."""

    def __init__(self, code: str) -> None:
        self._code, self._greeted = code, False
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONHASHSEED": "0"},
        )
        self._asking = cast(IO[bytes], self._process.stdin)
        self._hearing = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, job: bytes) -> bytes:
        """Exchange a pickled job for its pickled outcomes, AtronError or Death."""
        try:
            if not self._greeted:
                if (code := pickle.load(self._hearing)) != self._code:
                    self.kill()
                    return pickle.dumps(AtronError(f"it has {code}, but the sweep {self._code}"))
                self._greeted = True
            _send(job, self._asking)
            return pickle.load(self._hearing)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._process.wait()
        if status < 0:
            return pickle.dumps(Death(f"its worker died: {signal.strsignal(-status)}"))
        if not self._greeted:
            return pickle.dumps(AtronError("a worker could not start; its own output says why"))
        return pickle.dumps(Death(f"its worker exited with status {status}"))

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._hearing.close()
        with suppress(OSError):  # half a job may be left unsent
            self._asking.close()


def serve() -> None:
    """Be the other end."""
    asked, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a plug-in may print
    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(asked, jobs), daemon=True).start()
    with suppress(Empty, BrokenPipeError):
        _send(provenance.code(), replies)
        while True:
            job = pickle.loads(jobs.get(timeout=IDLE_S))
            try:
                reply: object = perform(job)
            except Exception as error:  # not any one run's, or it would be an outcome
                reply = AtronError(cause_of(error))
            sys.stdout.flush()
            _send(pickle.dumps(reply), replies)
    os._exit(0)


def _listen(asked: IO[bytes], jobs: "SimpleQueue[bytes]") -> None:
    """The pipe closes when the owner ends, even by kill -9, and even in the middle of a run."""
    try:
        while True:
            jobs.put(pickle.load(asked))
    finally:
        os._exit(0)


def _send(message: Any, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
