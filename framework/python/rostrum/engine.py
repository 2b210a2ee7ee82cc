"""Runs the library's calls so that Python stays responsive."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from . import _core
from .inputs import AnyPath
from .metrics import Metric
from .pieces import Piece
from .progress import LOGGER, Progress

T = TypeVar("T")
LEVELS = (logging.INFO, logging.WARNING, logging.ERROR)
POLL_SECONDS = 0.1


class LinkedMetric:
    """What the library calls for a Python metric. It keeps the exception, which cannot cross C++."""

    def __init__(self, metric: Metric, failures: list[BaseException]) -> None:
        self._metric = metric
        self._failures = failures

    def __getattr__(self, name: str) -> object:
        return getattr(self._metric, name)

    def measure(self, score: _core.Score) -> list[float]:
        if score.measured_notes == 0:
            return []
        try:
            value = self._metric(Piece._of(score))
            return [] if value is None else np.asarray(value, dtype=float).ravel().tolist()
        except BaseException as error:
            if hasattr(error, "add_note"):
                error.add_note(f"in the metric {self._metric.name}, on the piece {score.name!r}")
            self._failures.append(error)
            raise


class Engine:
    """The library with some plugins and threads."""

    def __init__(
        self, threads: int = 0, plugin_path: AnyPath | Sequence[AnyPath] = (), metrics: Sequence[Metric] = ()
    ) -> None:
        self._failures: list[BaseException] = []
        # The library borrows these.
        self._metrics = [LinkedMetric(metric, self._failures) for metric in metrics]
        places = [plugin_path] if isinstance(plugin_path, str | os.PathLike) else plugin_path
        self._core = _core.Engine(threads, places, self._metrics)

    def call(self, task: str, work: Callable[[_core.Engine], T]) -> T:
        """Works on another thread, so that this one can take Ctrl-C, log and show progress."""
        returned: list[T] = []
        raised: list[BaseException] = []
        is_done = threading.Event()

        def run() -> None:
            try:
                returned.append(work(self._core))
            except BaseException as error:  # noqa: BLE001 (the calling thread raises it)
                raised.append(error)
            finally:
                is_done.set()

        progress = Progress(task)
        worker = threading.Thread(target=run, name=f"rostrum {task}")
        try:
            worker.start()
            while not is_done.wait(POLL_SECONDS):
                progress.show(self._pass_on_messages(progress))
        finally:
            # One request to cancel could come before the call has begun.
            while worker.is_alive() and not is_done.is_set():
                self._core.cancel()
                is_done.wait(POLL_SECONDS)
            self._pass_on_messages(progress)
            progress.clear()
            failures, self._failures[:] = self._failures[:], []
        if raised:
            raise (failures or raised)[0]
        return returned[0]

    def _pass_on_messages(self, progress: Progress) -> tuple[str, float | None, str] | None:
        """Returns the latest progress."""
        messages, news = self._core.take_news()
        for level, text in messages:
            progress.clear()
            LOGGER.log(LEVELS[level], "%s", "".join(c if c.isprintable() or c == "\n" else "?" for c in text))
        return news
