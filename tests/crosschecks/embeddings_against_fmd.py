"""Checks a real embedding model's figures against the package frechet-music-distance: embeddings_against_fmd.py DATA.

The model is MiniLM, from Hugging Face, over each tune's notes as text. It knows nothing of music,
and stands for any model of hundreds of dimensions. Both sides get the very same vectors.
"""

import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import rostrum
import torch
from frechet_music_distance import FrechetMusicDistance
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
NOTES = 32
# With fewer pieces than dimensions, the package takes the root of a singular matrix and loses digits.
TOLERANCE = 1e-5

tokenizer = AutoTokenizer.from_pretrained(MODEL)
network = AutoModel.from_pretrained(MODEL).eval()
given: dict[str, np.ndarray] = {}


def as_text(piece: rostrum.Piece) -> str:
    """Each note's pitch and its length in sixteenths."""
    notes = piece.notes[:NOTES]
    lengths = np.rint(4 * (notes["end"] - notes["start"]) / piece.ticks_per_quarter).astype(int)
    return " ".join(f"{pitch} {length}" for pitch, length in zip(notes["pitch"], lengths, strict=True))


@rostrum.embedding(batch_size=64)
def minilm(pieces: list[rostrum.Piece]) -> torch.Tensor:
    tokens = tokenizer([as_text(piece) for piece in pieces], padding=True, return_tensors="pt")
    mask = tokens["attention_mask"][..., None]
    vectors = (network(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)
    for piece, vector in zip(pieces, vectors.double().numpy(), strict=True):
        if given.setdefault(piece.name, vector) is not vector:
            sys.exit(f"{piece.name} was embedded twice")
    return vectors


def named(name: str, pieces: list[rostrum.Piece]) -> dict[str, rostrum.Piece]:
    return {f"{name} {index}": piece for index, piece in enumerate(pieces)}


def main(data: Path, model: str) -> None:
    tunes = rostrum.read(data / "nottingham-melody")
    rostrum.train("markov", tunes[::2], out=model, order=1, cache=False)
    sets = {
        "reference": named("reference", tunes[::2]),
        "held out": named("held out", tunes[1::2]),
        "markov": named("markov", rostrum.generate(model, 100, cache=False)),
        "chorales": named("chorales", rostrum.read(data / "chorales/test", tracks="first")),
    }
    judge = rostrum.Judge(sets["reference"], metrics=[minilm])
    extractor = SimpleNamespace(extract_features=lambda name: np.array([given[piece] for piece in sets[name]]))
    theirs = FrechetMusicDistance(extractor, verbose=False)
    ratios = {}
    for name in list(sets)[1:]:
        with torch.no_grad():
            table = judge.compare({name: sets[name]}).embeddings
        row = table.loc["minilm", name, "frechet_distance"]
        expected = theirs.score("reference", name)
        print(f"{table}\nThe package gives {expected:.9f}, and Rostrum {row['value']:.9f}.\n")
        if not abs(row["value"] - expected) <= TOLERANCE * expected:
            sys.exit("They differ.")
        ratios[name] = row["matched"] / row["baseline"]
    if not ratios["held out"] < 1.2 < ratios["chorales"]:
        sys.exit(f"Held-out tunes should be at the baseline, and chorales above it: {ratios}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), folder)
