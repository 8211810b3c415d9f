"""How far a sweep has come, on stderr."""

import sys
from datetime import timedelta
from time import monotonic

_TERMINAL_PERIOD_S = 0.2
_LOG_PERIOD_S = 5.0


class Progress:
    """One line that is redrawn on a terminal; in a log, a line every few seconds."""

    def __init__(self, *, shown: bool) -> None:
        self._shown, self._terminal, self._width = shown, sys.stderr.isatty(), 0
        self.runs = self.done = self.failed = self._kept = 0
        self._began_s = self._drawn_s = monotonic()

    def begin(self, runs: int, done: int, failed: int) -> None:
        self.runs, self.done, self.failed, self._kept = runs, done, failed, done
        self._began_s = monotonic()
        self._draw()

    def add(self, done: int, failed: int) -> None:
        self.done, self.failed = self.done + done, self.failed + failed
        period_s = _TERMINAL_PERIOD_S if self._terminal else _LOG_PERIOD_S
        if (done and self.done == self.runs) or monotonic() - self._drawn_s > period_s:
            self._draw()

    def say(self, text: str) -> None:
        if self._shown:
            self.end_line()
            print(text, file=sys.stderr)

    def warn(self, text: str) -> None:
        """Speak even when progress is not shown."""
        self.end_line()
        print(f"warning: {text}", file=sys.stderr)

    def end_line(self) -> None:
        if self._width:
            print(file=sys.stderr)
            self._width = 0

    def _draw(self) -> None:
        self._drawn_s = monotonic()
        line = f"{self.done:,} of {self.runs:,} runs"
        if self.failed:
            line += f", {self.failed:,} failed"
        if self._kept < self.done < self.runs:
            each_s = (self._drawn_s - self._began_s) / (self.done - self._kept)
            line += f", {timedelta(seconds=round(each_s * (self.runs - self.done)))} left"
        if self._shown and self._terminal:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        else:
            self.say(line)
