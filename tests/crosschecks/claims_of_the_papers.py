"""Test the papers' claims on the results of a graph in examples/, for docs/experiments.md.

    python claims_of_the_papers.py GRAPH_NAME OUT_FOLDER...

Prints a Markdown table with one column for each folder.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 4000
GRID_PIECES = 25
NATURALS = [0, 2, 4, 5, 7, 9, 11]
SIXTEENTHS, DOTTED, TRIPLETS = [4], [5, 6, 7, 8], [9, 10, 11]
PITCHES, LENGTHS, TRANSITIONS = "pitch_class_histogram", "note_length_histogram", "pitch_class_transition_matrix"
FROM_PRIMER = "distance_from_primer"

Rows: TypeAlias = NDArray[np.float64]
Statistic = Callable[[Rows], float]
Sets = dict[str, dict[str, Rows]]


def mean(rows: Rows) -> float:
    return float(rows.mean())


def deviation(rows: Rows) -> float:
    return float(rows.std(ddof=1))


def share_of(columns: list[int]) -> Statistic:
    return lambda rows: float(rows[:, columns].sum(axis=1).mean())


def top_three(rows: Rows) -> float:
    return float(np.sort(rows.mean(axis=0))[-3:].sum())


def entropy(rows: Rows) -> float:
    return float(-(rows * np.log2(np.maximum(rows, 1e-12))).sum(axis=1).mean())


diagonal = share_of(list(range(0, 144, 13)))


@dataclass
class Claim:
    """That `statistic` of `feature` is higher in the first set (sign 1), lower (-1) or the same (0)."""

    text: str
    sets: tuple[str, str]
    feature: str
    sign: int
    statistic: Statistic = mean


MODES = ("inference", "interpolation")
MODELS = ("music_transformer", "basic_rnn")
HEATS = ("samples temperature=1.5", "samples temperature=0.5")
HASHES, WRITERS = ("deep_composer", "dshl"), ("deep_composer", "basic_rnn")
CLAIMS = {
    "musegan-sampling": [
        Claim("Inference uses more pitches", MODES, "pitch_count", 1),
        Claim("Its pitch count varies less (deviation)", MODES, "pitch_count", -1, deviation),
        Claim("Its range is wider", MODES, "pitch_range", 1),
        Claim("It leans less on three pitch classes", MODES, PITCHES, -1, top_three),
        Claim("It plays more naturals", MODES, PITCHES, 1, share_of(NATURALS)),
        Claim("It repeats a pitch class more often", MODES, TRANSITIONS, 1, diagonal),
        Claim("The time between onsets is alike", MODES, "inter_onset_interval", 0),
        Claim("The share of sixteenths is alike", MODES, LENGTHS, 0, share_of(SIXTEENTHS)),
    ],
    "primer-continuation": [
        Claim("The Transformer uses more pitches", MODELS, "pitch_count", 1),
        Claim("Its transitions lie farther from its primer's", MODELS, FROM_PRIMER, 1),
        Claim("It repeats a pitch class more often", MODELS, TRANSITIONS, 1, diagonal),
        Claim("Its note lengths are more varied (bits)", MODELS, LENGTHS, 1, entropy),
        Claim("Its onsets come faster", MODELS, "inter_onset_interval", -1),
        Claim("It leaves fewer beats silent", MODELS, "empty_beat_rate", -1),
        Claim("It is less repetitive (compression ratio)", MODELS, "compression_ratio", -1),
    ],
    "vae-temperature": [
        Claim("Heat makes a repeated pitch class rarer", HEATS, TRANSITIONS, -1, diagonal),
        Claim("It varies note lengths more (bits)", HEATS, LENGTHS, 1, entropy),
        Claim("It brings more sixteenths", HEATS, LENGTHS, 1, share_of(SIXTEENTHS)),
        Claim("It brings more dotted notes", HEATS, LENGTHS, 1, share_of(DOTTED)),
        Claim("It brings more lengths classed as triplets", HEATS, LENGTHS, 1, share_of(TRIPLETS)),
        Claim("It leaves the pitch count alone", HEATS, "pitch_count", 0),
        Claim("It leaves the note count alone", HEATS, "note_count", 0),
        Claim("It leaves the time between onsets alone", HEATS, "inter_onset_interval", 0),
    ],
    "deep-composer": [
        Claim("More complete than DSHL (ends on the tonic)", HASHES, "ends_on_tonic", 1),
        Claim("A clearer theme than DSHL (recurrence)", HASHES, "theme_recurrence", 1),
        Claim("More structure than DSHL (four-bar repeats)", HASHES, "structureness_middle", 1),
        Claim("More complete than an RNN", WRITERS, "ends_on_tonic", 1),
        Claim("A clearer theme than an RNN", WRITERS, "theme_recurrence", 1),
        Claim("More structure than an RNN", WRITERS, "structureness_middle", 1),
    ],
}


def read_sets(folder: Path) -> Sets:
    """Each set's features, a row for each piece. The main result comes last, and so prevails."""
    sets: Sets = {}
    for file in [*folder.glob("*/results.json"), folder / "results.json"]:
        for entry in json.loads(file.read_text())["sets"]:
            own = sets.setdefault(entry["name"], {})
            for feature, values in entry.get("values", {}).items():
                own[feature] = np.array(values, dtype=float).reshape(entry["pieces"], -1)
            if entry["name"] in MODELS and entry["provenance"]["operation"] == "continue" and file.parent == folder:
                primers = sets["primers"][TRANSITIONS][[int(Path(name).stem) for name in entry["names"]]]
                own[FROM_PRIMER] = np.linalg.norm(own[TRANSITIONS] - primers, axis=1, keepdims=True)
    return sets


def resample(rows: Rows, block: int, statistic: Statistic, random: np.random.Generator) -> tuple[float, Rows]:
    """The statistic over the defined rows, and over bootstrap samples of blocks of them."""

    def measure(chosen: Rows) -> float:
        defined = chosen[~np.isnan(chosen).any(axis=1)]
        return statistic(defined) if len(defined) else np.nan

    blocks = rows.reshape(-1, block, rows.shape[1])
    draws = random.integers(len(blocks), size=(RESAMPLES, len(blocks)))
    return measure(rows), np.array([measure(blocks[draw].reshape(rows.shape)) for draw in draws])


def finding(claim: Claim, sets: Sets) -> str:
    random = np.random.default_rng(0)
    figures = []
    for name in claim.sets:
        rows = sets[name][claim.feature]
        # The pieces of one interpolation grid share three latents, so they are not independent.
        block = GRID_PIECES if name == "interpolation" and len(rows) > GRID_PIECES else 1
        figures.append(resample(rows, block, claim.statistic, random))
    (first, first_draws), (second, second_draws) = figures
    low, high = np.nanpercentile(first_draws - second_draws, [2.5, 97.5])
    sign = int(low > 0) - int(high < 0)
    verdict = "noise" if sign == 0 else "**holds**" if sign == claim.sign else "**does not hold**"
    return f"{first:.3g} against {second:.3g}: {verdict}"


def main(graph: str, folders: list[str]) -> None:
    runs = [read_sets(Path(folder)) for folder in folders]
    print("| Claim |", " | ".join(folders), "|")
    print("|---" * (len(folders) + 1) + "|")
    for claim in CLAIMS[graph]:
        print(f"| {claim.text} |", " | ".join(finding(claim, sets) for sets in runs), "|")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
