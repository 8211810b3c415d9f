"""Stopping a run cleanly."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect Ctrl-C and its kin instead of dying, so the caller can stop at a whole tick."""
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = [signal.signal(number, lambda got, _: received.append(got)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, before, strict=True):
            # Once we are stopping, a second Ctrl-C has nothing to add but a traceback.
            signal.signal(number, signal.SIG_IGN if received else handler)
    if received:
        raise SystemExit(128 + received[0])
