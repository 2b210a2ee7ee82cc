"""Runs the library's calls so that Python stays responsive."""

from __future__ import annotations

import functools
import logging
import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from . import _core
from .inputs import AnyPath
from .plugins import Plugin
from .progress import LOGGER, Progress

T = TypeVar("T")
LEVELS = (logging.INFO, logging.WARNING, logging.ERROR)
POLL_SECONDS = 0.1


class Call:
    """Brings the work of Python plugins from the library's threads to the one that made the call.

    PyTorch keeps its device, `no_grad` and `autocast` for each thread, and Ctrl-C reaches only one.
    """

    def __init__(self) -> None:
        #: It gets None when the library has returned.
        self.errands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self.is_abandoned = False
        #: An exception cannot cross C++, so the first is kept here.
        self.failure: Exception | None = None

    def ask(self, plugin: Plugin, arguments: tuple[object, ...]) -> object:
        """Waits, on a thread of the library, until the calling thread has done the work."""
        answers: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.errands.put(lambda: answers.put(self._attempt(plugin, arguments)))
        while not self.is_abandoned:
            try:
                answer = answers.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(answer, Exception):
                raise _core.Error(f"{type(answer).__name__}: {answer}")
            return answer
        raise _core.Error("interrupted")

    def _attempt(self, plugin: Plugin, arguments: tuple[object, ...]) -> object:
        try:
            return plugin._work(*arguments)
        except Exception as error:  # noqa: BLE001 (`Engine.call` raises it)
            if hasattr(error, "add_note"):
                error.add_note(f"in the {plugin.kind} {plugin.name}, {plugin._where(*arguments)}")
            if self.failure is None:
                self.failure = error
            return error


def _ask(calls: list[Call], plugin: Plugin, *arguments: object) -> object:
    return calls[0].ask(plugin, arguments)


class Engine:
    """The library with some plugins and threads. Its calls take turns."""

    def __init__(
        self, threads: int = 0, plugin_path: AnyPath | Sequence[AnyPath] = (), plugins: Sequence[Plugin] = ()
    ) -> None:
        self._turn = threading.RLock()
        # The call under way, if any.
        self._calls: list[Call] = []
        # The library borrows these.
        self._plugins = [(plugin, functools.partial(_ask, self._calls, plugin)) for plugin in dict.fromkeys(plugins)]
        places = [plugin_path] if isinstance(plugin_path, str | os.PathLike) else plugin_path
        self._core = _core.Engine(threads, places, self._plugins)

    def call(self, task: str, work: Callable[[_core.Engine], T]) -> T:
        """Works on another thread, so that this one can take Ctrl-C, log, show progress and run plugins."""
        with self._turn:
            if self._calls:
                raise _core.UsageError("a function cannot use the judge that is calling it")
            try:
                self._calls.append(Call())
                return self._supervise(self._calls[0], task, work)
            finally:
                self._calls.clear()

    def _supervise(self, call: Call, task: str, work: Callable[[_core.Engine], T]) -> T:
        returned: list[T] = []
        raised: list[Any] = []
        is_done = threading.Event()

        def run() -> None:
            try:
                returned.append(work(self._core))
            except BaseException as error:  # noqa: BLE001 (the calling thread raises it)
                raised.append(error)
            finally:
                is_done.set()
                call.errands.put(None)

        progress = Progress(task)
        worker = threading.Thread(target=run, name=f"rostrum {task}")
        try:
            worker.start()
            self._serve(call, progress)
        finally:
            call.is_abandoned = True
            # One request to cancel could come before the call has begun.
            while worker.is_alive() and not is_done.is_set():
                self._core.cancel()
                is_done.wait(POLL_SECONDS)
            self._pass_on_messages(progress)
            progress.clear()
        if raised:
            raise raised[0] if call.failure is None else call.failure
        return returned[0]

    def _serve(self, call: Call, progress: Progress) -> None:
        last_shown = time.monotonic()
        while True:
            try:
                errand = call.errands.get(timeout=POLL_SECONDS)
            except queue.Empty:
                pass
            else:
                if errand is None:
                    return
                errand()
            if time.monotonic() - last_shown >= POLL_SECONDS:
                last_shown = time.monotonic()
                progress.show(self._pass_on_messages(progress))

    def _pass_on_messages(self, progress: Progress) -> tuple[str, float | None, str] | None:
        """Returns the latest progress."""
        messages, news = self._core.take_news()
        for level, text in messages:
            progress.clear()
            LOGGER.log(LEVELS[level], "%s", "".join(c if c.isprintable() or c == "\n" else "?" for c in text))
        return news
