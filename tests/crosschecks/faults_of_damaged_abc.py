"""Count how many damaged ABC tunes Rostrum finds a fault in, and how many whole ones.

    python faults_of_damaged_abc.py PRINT_NOTES CORPUS...

A corpus is a folder or a file. Each of its faultless tunes is cut at a random place in its music,
and is also garbled by replacing three characters of its music with random printable ones.
"""

import random
import re
import string
import sys
import tempfile
from collections import Counter
from pathlib import Path

from notes import faults_by_rostrum, files_in, tunes_in

LEAST_FOUND = 0.8
PRINTABLE = string.ascii_letters + string.digits + string.punctuation


def places_in_music(tune: str) -> list[int]:
    lines = re.finditer(r"(?m)^(?![A-Za-z]:|%).*\S", tune)
    return [place for line in lines for place in range(line.start(), line.end())]


def truncated(tune: str, dice: random.Random) -> str:
    return tune[: dice.choice(places_in_music(tune)[1:])] + "\n\n"


def garbled(tune: str, dice: random.Random) -> str:
    characters = list(tune)
    for place in dice.sample(places_in_music(tune), 3):
        characters[place] = dice.choice(PRINTABLE)
    return "".join(characters)


def share_with_faults(name: str, faults: list[list[str]]) -> float:
    share = sum(map(bool, faults)) / len(faults)
    kinds = Counter(kind for piece in faults for kind in piece)
    print(f"{name}: {sum(map(bool, faults))} of {len(faults)} have a fault ({share:.1%}) {dict(kinds.most_common())}")
    return share


def check(print_notes: Path, corpus: Path, scratch: Path) -> bool:
    paths = files_in(corpus, ".abc")
    tunes = [tune for path in paths for tune in tunes_in(path)]
    faults = [piece for path in paths for piece in faults_by_rostrum(print_notes, path)]
    share_with_faults(corpus.name, faults)
    whole = [tune for tune, found in zip(tunes, faults, strict=True) if not found]
    shares = []
    for damage in (truncated, garbled):
        dice = random.Random(1)
        scratch.write_text("".join(damage(tune, dice) for tune in whole), encoding="latin-1")
        shares.append(share_with_faults(f"  {damage.__name__}", faults_by_rostrum(print_notes, scratch)))
    return min(shares) >= LEAST_FOUND


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        passed = [check(Path(sys.argv[1]), Path(corpus), Path(folder) / "damaged.abc") for corpus in sys.argv[2:]]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
