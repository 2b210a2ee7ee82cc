"""Shows that a long call is alive."""

from __future__ import annotations

import logging
import sys
import time

LOGGER = logging.getLogger("rostrum")
QUIET_SECONDS = 2.0
SECONDS_BETWEEN_RECORDS = 30.0


class Progress:
    """One line that rewrites itself in a terminal or notebook, and elsewhere an occasional log record."""

    def __init__(self, task: str) -> None:
        self._text = task
        self._start = self._last_record = time.monotonic()
        self._width = 0

    def show(self, news: tuple[str, float | None, str] | None) -> None:
        if news:
            task, fraction, detail = news
            self._text = f"{task} {fraction or 0:.0%} {detail}".rstrip()
        now = time.monotonic()
        if now - self._start < QUIET_SECONDS:
            return
        line = "".join(filter(str.isprintable, f"{self._text} ({now - self._start:.0f} s)"))
        if sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        elif now - self._last_record >= SECONDS_BETWEEN_RECORDS:
            self._last_record = now
            LOGGER.info("%s", line)

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
