"""Time Rostrum's readers beside the best peer for each format.

    python bench.py BUILD_DIR DATA_DIR

One thread, processor time, files already in memory, best of several rounds. Rostrum's time
includes sorting the notes, and symusic's the abc2midi that it starts for each tune.
"""

import io
import os
import re
import resource
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import music21
import symusic


def processor_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def symusic_midi(content: bytes) -> None:
    symusic.Score.from_midi(content)


def symusic_abc(content: bytes) -> None:
    table = os.dup(1)
    with open(os.devnull, "wb") as silence:  # abc2midi prints its warnings
        os.dup2(silence.fileno(), 1)
        for tune in re.split(r"(?m)^(?=X:)", content.decode("latin-1"))[1:]:
            symusic.Score.from_abc(tune)
    os.dup2(table, 1)
    os.close(table)


def symusic_zip(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            symusic_midi(archive.read(member))


def symusic_tar(content: bytes) -> None:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                symusic_midi(stream.read())


def music21_mxl(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        name = next(name for name in archive.namelist() if not name.startswith("META-INF"))
        music21.converter.parseData(archive.read(name), format="musicxml")


def time_rostrum(paths: Sequence[Path], rounds: int) -> tuple[float, int]:
    """Seconds and notes."""
    program = Path(sys.argv[1]) / "benchmarks" / "time_reading"
    seconds, notes = subprocess.check_output([program, str(rounds), *paths], text=True).split()
    return float(seconds), int(notes)


def compare(work: str, paths: Sequence[Path], peer: Callable[[bytes], None], rounds: int) -> None:
    contents = [path.read_bytes() for path in paths]
    ours = theirs = float("inf")
    for _ in range(rounds):
        seconds, notes = time_rostrum(paths, 2)
        ours = min(ours, seconds)
        start = processor_seconds()
        for content in contents:
            peer(content)
        theirs = min(theirs, processor_seconds() - start)
    name = peer.__name__.split("_")[0]
    print(
        f"| {work} | {notes:,} | {ours * 1e3:.1f} ms | {name} {theirs * 1e3:,.1f} ms "
        f"| {theirs / ours:.1f}x |",
        flush=True,
    )


def compare_archives(songs: Sequence[Path], scratch: Path) -> None:
    with zipfile.ZipFile(scratch / "songs.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        for song in songs:
            zipped.write(song, song.name)
    with tarfile.open(scratch / "songs.tar.gz", "w:gz", compresslevel=6) as tarred:
        for song in songs:
            tarred.add(song, song.name)
    compare("pop909 in a zip", [scratch / "songs.zip"], symusic_zip, 3)
    compare("pop909 in a tar.gz", [scratch / "songs.tar.gz"], symusic_tar, 3)


def long_piece(extension: str, bars: int) -> bytes:
    """Bars of four notes, the first two a chord."""
    if extension == "mid":
        events = bytes.fromhex("00904040 003c40 603c00 004000 003e40 603e00 004140 81404100") * bars
        header = b"MThd" + bytes.fromhex("00000006 0000 0001 0060") + b"MTrk"
        return header + len(events).to_bytes(4, "big") + events
    if extension == "abc":
        return b"X:1\nL:1/4\nK:C\n" + b"[EC]DF2|\n" * bars
    note = "<note>{}<pitch><step>{}</step><octave>4</octave></pitch><duration>{}</duration></note>"
    notes = [("", "E", 1), ("<chord/>", "C", 1), ("", "D", 1), ("", "F", 2)]
    measure = "<measure>" + "".join(note.format(*each) for each in notes) + "</measure>"
    return f"<score-partwise><part id='a'>{measure * bars}</part></score-partwise>".encode()


def print_growth(scratch: Path) -> None:
    print("\n| One piece | 50,000 notes | 500,000 notes | Growth |\n|---|---|---|---|")
    for extension in ("mid", "abc", "musicxml"):
        path, seconds = scratch / f"long.{extension}", []
        for bars in (12_500, 125_000):
            path.write_bytes(long_piece(extension, bars))
            # A fresh process each time, or only the short piece would find its memory mapped.
            seconds.append(min(time_rostrum([path], 1)[0] for _ in range(4)))
        short, long = seconds
        print(
            f"| .{extension} | {short * 1e3:.2f} ms | {long * 1e3:.2f} ms | {long / short:.1f}x |"
        )


def main() -> None:
    data = Path(sys.argv[2])
    print("| Reading | Notes | Rostrum | Peer | Ratio |\n|---|---|---|---|---|")
    for corpus in ("pop909", "piano", "band", "nottingham"):
        compare(f"MIDI: {corpus}", sorted((data / corpus).glob("*.mid")), symusic_midi, 5)
    with tempfile.TemporaryDirectory() as scratch:
        compare_archives(sorted((data / "pop909").glob("*.mid")), Path(scratch))
    compare("ABC: nottingham", sorted((data / "nottingham-abc").glob("*.abc")), symusic_abc, 1)
    chorales = sorted((Path(music21.__file__).parent / "corpus" / "bach").glob("*.mxl"))
    compare("MusicXML: every tenth Bach chorale", chorales[::10], music21_mxl, 1)
    with tempfile.TemporaryDirectory() as scratch:
        print_growth(Path(scratch))


if __name__ == "__main__":
    main()
