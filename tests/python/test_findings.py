from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
import rostrum
from tunes import midi, program, tune


def with_high_bar(seed: int, bar: int) -> np.ndarray:
    notes = tune(np.random.default_rng(seed))
    notes[notes[:, 0] // 4 == bar - 1, 2] += 37
    return notes


def note_total(piece: rostrum.Piece) -> int:
    return len(piece.notes)


def test_the_judge_finds_what_the_program_does(judge: rostrum.Judge, real: Path) -> None:
    Path("odd.mid").write_bytes(midi(with_high_bar(5, 6)))
    table = judge.findings("odd.mid")
    listed = program("judge", real, "odd.mid")["pieces"][0]["findings"]
    assert table["first_bar"].iloc[0] == 6
    assert table[["first_bar", "last_bar", "text"]].to_numpy().tolist() == [[*one["bars"], one["text"]] for one in listed]
    assert "findings" not in judge.score("odd.mid")


def test_a_metric_points_at_notes_bars_and_ticks_in_the_pieces_own_key(real: Path) -> None:
    def find(piece: rostrum.Piece) -> Iterator[rostrum.Finding]:
        for note in piece.notes[piece.notes["pitch"] > 84]:
            yield rostrum.Finding("Too high to sing.", note)
        yield rostrum.Finding("By bars.", bars=(2, 3), track=0)
        yield rostrum.Finding("By ticks.", ticks=(16 * piece.ticks_per_quarter, 20 * piece.ticks_per_quarter))
        yield rostrum.Finding("Real music does this too.", bars=1, size=5)

    metric = rostrum.metric(note_total, aspect="sound", find=find)
    table = rostrum.Judge(real, metrics=[metric]).findings([with_high_bar(5, 9)])
    found = {row.text: (row.first_bar, row.last_bar) for row in table.itertuples()}
    assert found == {"Too high to sing.": (9, 9), "By bars.": (2, 3), "By ticks.": (5, 5)}
    assert set(table["aspect"]) == {"sound"}


@pytest.mark.parametrize(
    ("finding", "message"),
    [
        (rostrum.Finding("A.", bars=0), "count up from 1"),
        (rostrum.Finding("A.", bars=99), "the last is 16"),
        (rostrum.Finding("A.", ticks=(9, 3)), "pointed at ticks 9 to 3"),
        (rostrum.Finding("A.", bars=1, track="Oboe"), "the track 'Oboe'"),
        ("A.", "must give rostrum.Finding"),
    ],
)
def test_a_place_that_the_piece_lacks_is_refused(real: Path, finding: rostrum.Finding, message: str) -> None:
    judge = rostrum.Judge(real, metrics=[rostrum.metric(note_total, find=lambda _: [finding])])
    with pytest.raises(rostrum.Error, match=message):
        judge.findings(real)


def test_metrics_with_the_same_words_make_one_problem(real: Path, alike: Path, jumpy: Path) -> None:
    def leaps(piece: rostrum.Piece) -> np.ndarray:
        return np.abs(np.diff(piece.notes["pitch"]))

    words = "The tune jumps about."
    metrics = [
        rostrum.metric(lambda piece: leaps(piece).mean(), name="mean_leap", aspect="melody", too_high=words),
        rostrum.metric(lambda piece: leaps(piece).max(), name="widest_leap", aspect="melody", too_high=words),
    ]
    problems = rostrum.Judge(real, metrics=metrics).compare({"jumpy": jumpy, "alike": alike}).problems
    assert problems["text"].to_dict() == {"jumpy": words}
    assert len(problems) == 1
    worst = problems.iloc[0]
    assert (jumpy / worst["piece"]).exists()
    assert (real / worst["real_piece"]).exists()
    assert worst["last_bar"] - worst["first_bar"] == worst["real_last_bar"] - worst["real_first_bar"] == 7
