"""What the cross-checks of the readers share."""

import json
import re
import subprocess
from pathlib import Path

TICKS_PER_QUARTER = 480
LEAST_AGREEMENT = 0.98

Note = tuple[int, int, int]
"""Onset, pitch and length."""


def print_pieces(print_notes: Path, path: Path) -> list[str]:
    return subprocess.run([print_notes, path], check=True, capture_output=True, text=True).stdout.splitlines()


def read_with_rostrum(print_notes: Path, path: Path) -> list[list[list[Note]] | str]:
    """For each piece in the file, its tracks or the reason why it was skipped."""
    return [
        [[(onset, pitch, length) for onset, pitch, length in track] for track in json.loads(line)["tracks"]]
        if line.startswith("{")
        else line
        for line in print_pieces(print_notes, path)
    ]


def faults_by_rostrum(print_notes: Path, path: Path) -> list[list[str]]:
    """For each piece in the file, its faults. A piece that is skipped has the fault "unreadable"."""
    return [
        json.loads(line)["faults"] if line.startswith("{") else ["unreadable"]
        for line in print_pieces(print_notes, path)
    ]


def tunes_in(path: Path) -> list[str]:
    """The tunes of an ABC file that numbers them."""
    return re.split(r"(?m)^(?=X:)", path.read_text(encoding="latin-1"))[1:]


def files_in(corpus: Path, *extensions: str) -> list[Path]:
    """A corpus is a folder or one file."""
    return sorted(path for path in corpus.rglob("*") if path.suffix in extensions) if corpus.is_dir() else [corpus]


def from_first_onset(tracks: list[list[Note]]) -> list[list[Note]]:
    """Rostrum fills a pickup bar up with silence, and the other readers do not."""
    start = min((onset for track in tracks for onset, _, _ in track), default=0)
    return [sorted((onset - start, pitch, length) for onset, pitch, length in track) for track in tracks]


def report(corpus: str, total: int, differences: dict[str, str]) -> int:
    """Print the outcome, and give the exit status."""
    for name, difference in differences.items():
        print(f"  {name}: {difference}")
    agreed = total - len(differences)
    print(f"{corpus}: {agreed} of {total} agree ({agreed / total:.1%})")
    return 0 if agreed / total >= LEAST_AGREEMENT else 1
