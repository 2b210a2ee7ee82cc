"""Turns pieces into sound."""

from __future__ import annotations

import os
from pathlib import Path

from .engine import Engine
from .inputs import AnyPath, Pieces, set_of


def render(
    pieces: Pieces, out: AnyPath, *, soundfont: AnyPath | None = None, threads: int = 0, **params: object
) -> list[Path]:
    """Writes a WAV file of each readable piece to `out`, as `rostrum render` does, and returns the files in order.

    Other keywords are parameters of the `write_audio` node, such as `encoding="mp3"`.
    """
    if soundfont is not None:
        params["soundfont"] = os.fspath(soundfont)
    given = set_of(pieces)
    return [Path(file) for file in Engine(threads).call("render", lambda core: core.render(given, params, out))]
