"""Turns what users hold into the sets that the library reads."""

from __future__ import annotations

import functools
import io
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._core import UsageError
from .pieces import Piece, score_of_notes

#: A path, one piece, a list of pieces, or a dict of them by name. The packages whose objects count
#: as pieces are no dependencies, so their types cannot be named here.
Pieces: TypeAlias = Any
AnyPath: TypeAlias = str | os.PathLike[str]
Item: TypeAlias = tuple[str, _core.Score] | tuple[str, str, bytes]
CoreSet: TypeAlias = tuple[str, str | list[Item]]


def _written_by(write: Callable[[io.BytesIO], object]) -> bytes:
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def _symusic_to_midi(score: Pieces) -> bytes:
    # symusic would write such a time as one far in the future.
    if score.start() < 0:
        raise UsageError("it starts before time 0")
    return bytes(score.dumps_midi())


def _music21_to_midi(stream: Pieces) -> bytes:
    from music21.midi import translate

    return bytes(translate.music21ObjectToMidiFile(stream).writestr())


# Each package writes its own objects, so they measure just as the files that it would save.
_MIDI_WRITERS: dict[tuple[str, str], Callable[[Pieces], bytes]] = {
    **{("symusic", f"Score{unit}"): _symusic_to_midi for unit in ("Tick", "Quarter", "Second")},
    ("pretty_midi", "PrettyMIDI"): lambda midi: _written_by(midi.write),
    ("muspy", "Music"): lambda music: _written_by(lambda file: music.to_mido().save(file=file)),
    ("music21", "Stream"): _music21_to_midi,
    ("miditoolkit", "MidiFile"): lambda midi: _written_by(lambda file: midi.dump(file=file)),
    ("mido", "MidiFile"): lambda midi: _written_by(lambda file: midi.save(file=file)),
}
_TABLES = {("numpy", "ndarray"), ("torch", "Tensor"), ("pandas", "DataFrame")}
_OPUS = {("music21", "Opus")}


@functools.cache
def _classes_of(kind: type) -> frozenset[tuple[str, str]]:
    """A class and its bases, each as a package and a name, so that no package need be imported."""
    return frozenset((base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__)


@functools.cache
def _midi_writer(kind: type) -> Callable[[Pieces], bytes] | None:
    return next((writer for known, writer in _MIDI_WRITERS.items() if known in _classes_of(kind)), None)


def _is_a(value: object, classes: set[tuple[str, str]]) -> bool:
    kind: type = type(value)
    return not classes.isdisjoint(_classes_of(kind))


def _is_path(value: object) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and "\n" not in value and "\r" not in value)


def are_sets(value: object) -> bool:
    """Whether it is a list of paths among which is a folder, a glob or a pattern, as no list of pieces has."""
    if not isinstance(value, list | tuple) or not all(map(_is_path, value)):
        return False
    return any(os.path.isdir(one) or (set("*?{") & set(os.fspath(one)) and not os.path.exists(one)) for one in value)


def is_one_piece(value: Pieces) -> bool:
    kind: type = type(value)
    if _is_a(value, _TABLES):
        return bool(value.ndim == (1 if isinstance(value, np.ndarray) and value.dtype.names else 2))
    return isinstance(value, Piece | str | bytes | bytearray | memoryview) or _midi_writer(kind) is not None


def item_of(name: str, piece: Pieces) -> Item:
    kind: type = type(piece)
    if isinstance(piece, Piece):
        return name or piece.name, piece._score
    if piece is None:
        return name, score_of_notes([])
    if isinstance(piece, (bytes, bytearray, memoryview)):
        return name, ".mid", bytes(piece)
    if writer := _midi_writer(kind):
        return name, ".mid", writer(piece)
    if _is_a(piece, _TABLES):
        return name, score_of_notes(piece)
    if _is_path(piece):
        path = Path(piece)
        if path.is_dir():
            raise UsageError(f"{path} is a folder; to make one set of several, add up what `rostrum.read` gives")
        return name or path.name, path.suffix, path.read_bytes()
    if isinstance(piece, str):
        return name, ".abc", piece.encode(errors="surrogateescape")
    if _is_a(piece, {("miditok", "TokSequence")}):
        raise TypeError("tokens are no piece; give what the tokenizer's `decode` makes of them")
    raise TypeError(
        f"{type(piece).__name__} is no piece; give a path, MIDI bytes, ABC text, a NumPy array of notes, "
        "a rostrum.Piece, or an object of symusic, pretty_midi, MusPy or music21"
    )


def set_of(pieces: Pieces, name: str = "", name_in_memory: str = "pieces") -> CoreSet:
    """Without a `name`, the library names a path as the program does."""
    if pieces is None:
        raise TypeError("None is no set of pieces")
    if _is_path(pieces):
        return name, os.fspath(pieces)
    if isinstance(pieces, Mapping):
        named = [(str(key), piece) for key, piece in pieces.items()]
    elif is_one_piece(pieces) or not isinstance(pieces, Iterable):
        named = [("", pieces)]
    else:
        named = [("", piece) for piece in pieces]
    items = []
    for index, (own_name, piece) in enumerate(named):
        try:
            if _is_a(piece, _OPUS):
                items += [item_of(f"{own_name or index}#{i}", score) for i, score in enumerate(piece.scores, 1)]
            else:
                items.append(item_of(own_name, piece))
        except ValueError as error:
            raise UsageError(f"piece {own_name or index}: {error}") from error
    return name or name_in_memory, items


def optional_set(pieces: Pieces, name_in_memory: str) -> CoreSet | None:
    return None if pieces is None else set_of(pieces, name_in_memory=name_in_memory)
