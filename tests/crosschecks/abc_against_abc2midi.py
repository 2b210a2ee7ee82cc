"""Compare Rostrum's ABC reader with abc2midi: the same pitches and onsets in the melody.

    python abc_against_abc2midi.py PRINT_NOTES CORPUS...

A corpus is a folder or a file. Rostrum reads it as it is. Tunes in which Rostrum finds a fault have
no one right reading, and are left out. abc2midi is given each tune with ornaments, staccato dots and
swing taken out, since playing those is a matter of interpretation. It follows no da capo or dal
segno, so tunes that have one are left out too.
Where the two differ, abc2midi is asked again with the repeat signs spelt out in full. Both figures
are printed, and the exit status follows the second.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import mido
from notes import Note, faults_by_rostrum, files_in, from_first_onset, read_with_rostrum, report, tunes_in

AS_WRITTEN = "%%MIDI ratio 3 1\n%%MIDI chordattack 0\n%%MIDI gchordoff\n"
JUMP = re.compile(r'(?i)[!"][_^]? ?(D\. ?[CS]|da ?capo|dal ?segno)')
OPTIONS = ["-NGRA", "-NFER", "-silent"]


def without_interpretation(tune: str) -> str:
    lines = []
    for line in tune.splitlines():
        if line.startswith("R:"):  # R:hornpipe swings
            continue
        if not re.match(r"[A-Za-z]:|%", line):
            line = re.sub(r'("[^"]*")|!trill!|(![^! |]*!)|[~TRH.]', lambda m: m[1] or m[2] or "", line)
        lines.append(line + "\n")
        if line.startswith("K:"):
            lines.append(AS_WRITTEN)
    return "".join(lines)


def with_plain_repeat_signs(tune: str) -> str:
    """abc2midi misreads some spellings, and a strain with no start sign after a second ending."""
    tune = re.sub(r":\[\|\]|:\]", ":|", tune)
    tune = re.sub(r"\[\|\]", "", tune).replace(":|:", ":| |:").replace("||:", "|| |:")
    second_ending = r"(:\|[\s\\]*\[?2(?:(?!\|[|\]:]|:[|:]).)*\|[|\]])"
    end_with_no_start = r"(?=(?:(?!\|:).)*?:[|:])"
    unclosed_second_ending = r"(:\|\s*\|2 [^|:]*\|)(?=[^|\]:\s])"
    tune = re.sub(unclosed_second_ending + end_with_no_start, r"\1| |:", tune, flags=re.DOTALL)
    return re.sub(second_ending + end_with_no_start, r"\1 |:", tune, flags=re.DOTALL)


def read_with_abc2midi(tune: str, scratch: Path) -> list[Note]:
    source, result = scratch / "tune.abc", scratch / "tune.mid"
    tune = tune.replace("/2/2", "/4")  # abc2midi reads one divisor alone
    source.write_text(without_interpretation(tune), encoding="latin-1")
    result.unlink(missing_ok=True)
    subprocess.run(["abc2midi", source, "-o", result, *OPTIONS], check=False, capture_output=True)
    for track in mido.MidiFile(result).tracks if result.exists() else []:
        tick, notes = 0, []
        for message in track:
            tick += message.time
            if message.type == "note_on" and message.velocity > 0:
                notes.append((tick, message.note, 0))
        if notes:
            return notes
    return []


def difference(ours: list[Note], theirs: list[Note]) -> str | None:
    """abc2midi rounds each length down, so a tuplet of five or seven may lie a few ticks off."""
    (ours,), (theirs,) = from_first_onset([ours]), from_first_onset([theirs])
    for index, (our, their) in enumerate(zip(ours, theirs, strict=False)):
        if our[1] != their[1] or abs(our[0] - their[0]) > 2:
            return f"note {index + 1} of {len(ours)} is {our[:2]} against {their[:2]}"
    return None if len(ours) == len(theirs) else f"{len(ours)} against {len(theirs)} notes"


def check(print_notes: Path, folder: Path, scratch: Path) -> int:
    total, left_out, respelt, differences = 0, 0, 0, {}
    for path in files_in(folder, ".abc"):
        pieces = zip(
            tunes_in(path), read_with_rostrum(print_notes, path), faults_by_rostrum(print_notes, path), strict=True
        )
        for number, (tune, ours, faults) in enumerate(pieces, start=1):
            if faults or JUMP.search(tune):
                left_out += 1
                continue
            total += 1
            name = f"{path.name}, tune {number}"
            if isinstance(ours, str) or not ours:
                differences[name] = str(ours or "no notes")
            elif difference(ours[0], read_with_abc2midi(tune, scratch)):
                theirs = read_with_abc2midi(with_plain_repeat_signs(tune), scratch)
                if found := difference(ours[0], theirs):
                    differences[name] = found
                else:
                    respelt += 1
    exact = total - respelt - len(differences)
    print(f"{folder.name}: {exact} of {total} agree as written ({exact / total:.1%}), {left_out} left out")
    return report(f"{folder.name}, repeat signs spelt out", total, differences)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        return max(check(Path(sys.argv[1]), Path(folder), Path(scratch)) for folder in sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
