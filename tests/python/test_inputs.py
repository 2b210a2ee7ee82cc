import io
import logging
import os
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path

import miditoolkit
import mido
import music21
import muspy
import numpy as np
import pandas as pd
import pretty_midi
import pytest
import rostrum
import symusic
from tunes import midi, program, tune

NOTES = tune(np.random.default_rng(7))
FORMS: dict[str, Callable[[Path], object]] = {
    "path": lambda file: file,
    "text path": str,
    "bytes": Path.read_bytes,
    "array": lambda _: NOTES,
    "fields": lambda _: np.rec.fromarrays(NOTES.T[::-1], names="pitch,end,start"),
    "data frame": lambda _: pd.DataFrame({"pitch": NOTES[:, 2], "start": NOTES[:, 0], "end": NOTES[:, 1]}),
    "ticks": lambda _: rostrum.Piece((NOTES * [12, 12, 1]).astype(int), ticks_per_quarter=12),
    "symusic": symusic.Score,
    "symusic in quarters": lambda file: symusic.Score(file, ttype="quarter"),
    "symusic in seconds": lambda file: symusic.Score(file, ttype="second"),
    "pretty_midi": lambda file: pretty_midi.PrettyMIDI(str(file)),
    "miditoolkit": miditoolkit.MidiFile,
    "mido": mido.MidiFile,
    "muspy": muspy.read_midi,
    "music21": lambda file: music21.converter.parse(file, forceSource=True),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_notes(form: str) -> None:
    file = Path("tune.mid")
    file.write_bytes(midi(NOTES))
    given = FORMS[form](file)
    for pieces in (given, [given], {"named": given}):
        (piece,) = rostrum.read(pieces)
        times = [piece.notes[edge] / piece.ticks_per_quarter for edge in ("start", "end")]
        assert np.column_stack([*times, piece.notes["pitch"]]).tolist() == NOTES.tolist()
    assert piece.name == "named"


def test_abc_text_may_hold_many_tunes_and_forms_may_mix() -> None:
    abc = "X:1\nL:1/4\nK:C\nCDE\n\nX:2\nL:1/4\nK:G\nF\n"
    pieces = rostrum.read([abc, NOTES[:1], midi(NOTES[:2])])
    assert [piece.name for piece in pieces] == ["0#1", "0#2", "1", "2"]
    assert [piece.notes["pitch"].tolist() for piece in pieces[:2]] == [[60, 62, 64], [66]]


def test_an_opus_of_music21_is_many_pieces() -> None:
    opus = music21.converter.parse("X:1\nL:1/4\nK:C\nCDE|\n\nX:2\nL:1/4\nK:C\nCD|\n", format="abc")
    assert rostrum.features(opus, "note_count")["note_count"].to_dict() == {"0#1": 3, "0#2": 2}


def test_features_are_the_programs(alike: Path) -> None:
    table = rostrum.features(alike)
    assert table["pitch_class_transition_matrix"].iloc[0].shape == (12, 12)
    ours = {name: {label: np.ravel(cell).tolist() for label, cell in row.items()} for name, row in table.iterrows()}
    assert ours == {
        piece["name"]: {label: np.ravel(cell).tolist() for label, cell in piece["features"].items()}
        for piece in program("features", alike)["pieces"]
    }


def test_pieces_in_memory_score_as_their_files_do(judge: rostrum.Judge, jumpy: Path) -> None:
    files = sorted(jumpy.iterdir())
    sets = {"folder": jumpy, "paths": files, "symusic": map(symusic.Score, files), "pieces": rostrum.read(jumpy)}
    assert judge.compare(sets).ranking["score"].nunique(dropna=False) == 1


def test_an_archive_is_read(alike: Path) -> None:
    assert len(rostrum.features(shutil.make_archive("tunes", "gztar", alike), "note_count")) == 40


def test_unreadable_pieces_are_logged_and_left_out(caplog: pytest.LogCaptureFixture) -> None:
    assert list(rostrum.features({"bad": b"noise", "good": NOTES}).index) == ["good"]
    (record,) = caplog.records
    assert (record.name, record.levelno) == ("rostrum", logging.WARNING)
    assert "skipped bad" in record.getMessage()


def test_a_name_need_not_be_utf8() -> None:
    name = os.fsdecode(b"caf\xe9.mid")
    Path(name).write_bytes(midi(NOTES))
    assert list(rostrum.features(name).index) == [name]
    with pytest.raises(rostrum.UsageError, match="caf"):
        rostrum.features(name + "i")


@pytest.mark.parametrize(
    ("piece", "cause"),
    [
        (np.array([[0, 480, 60]]), "ticks or quarter notes"),
        (np.array([[0.0, 1, 300]]), "piece 1: note 0 has the pitch 300"),
        (np.array([[0.0, 1, 60.5]]), "pitch 60.5"),
        (np.array([[0.0, 1, 60, 0]]), "velocity 0"),
        (np.array([[0.0, np.nan, 60]]), "end nan"),
        (np.array([[2.0, 1, 60]]), "ends before it starts"),
        (np.zeros((128, 64)), "start, end and pitch"),
        (Path(__file__).parent, "is a folder"),
        (Path(__file__), "not a MIDI, ABC or MusicXML file"),
    ],
)
def test_a_wrong_piece_is_refused_with_its_cause(piece: object, cause: str) -> None:
    with pytest.raises(rostrum.UsageError, match=cause):
        rostrum.features([NOTES, piece])


def test_an_object_that_midi_cannot_hold_is_refused_by_name() -> None:
    early = symusic.Score.from_midi(midi(NOTES))
    early.tracks[0].notes[0].time = -5
    with pytest.raises(rostrum.UsageError, match="piece early: it starts before time 0"):
        rostrum.features({"early": early})
    high = pretty_midi.PrettyMIDI(io.BytesIO(midi(NOTES)))
    high.instruments[0].notes[0].pitch = 130
    with pytest.raises(rostrum.UsageError, match=r"piece high: .*127"):
        rostrum.features({"high": high})


def test_other_objects_and_no_pieces_are_refused() -> None:
    with pytest.raises(TypeError, match="int is no piece"):
        rostrum.features([1])
    with pytest.raises(rostrum.Error, match="nothing readable"):
        rostrum.features([])


def test_a_piece_has_tracks_a_tempo_and_a_metre() -> None:
    tracks = [rostrum.Track("kit", is_drums=True), rostrum.Track("bass", 33)]
    made = rostrum.Piece([[0.0, 1, 36, 90, 0], [0, 2, 40, 80, 1]], tracks=tracks, tempo=60, metre=(3, 4))
    (piece,) = rostrum.read(made)
    assert piece.tracks == tracks[::-1]
    assert piece.notes.tolist() == [(0, 960, 40, 80, 0)]
    assert piece.all_notes["pitch"].tolist() == [40, 36]
    assert (piece.tempos, piece.metres) == ([(0, 60)], [(0, 3, 4)])
    for copy in (pickle.loads(pickle.dumps(piece)), *rostrum.read({piece.name: piece.to_midi()})):
        assert copy.all_notes.tolist() == piece.all_notes.tolist()
        assert (copy.name, copy.tracks, copy.tempos, copy.metres) == (piece.name, tracks[::-1], [(0, 60)], [(0, 3, 4)])
    assert rostrum.read(made, tracks="drums")[0].notes["pitch"].tolist() == [36]
    with pytest.raises(rostrum.UsageError, match="on track 2, but `tracks` has only 2"):
        rostrum.Piece([[0.0, 1, 60, 90, 2]], tracks=tracks)
