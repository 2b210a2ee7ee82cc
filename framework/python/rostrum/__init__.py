"""Trains generators of symbolic music, and judges what they write."""

from . import _core, program
from ._core import Error, UsageError
from .calls import features, generate, read, run, score, train, verify
from .embeddings import Embedding, embedding, frechet_distance
from .findings import Finding
from .generators import Generator, generator
from .judge import Judge
from .metrics import Metric, metric
from .pair_metrics import PairMetric, pair_metric
from .pieces import Piece, Track
from .results import Result, Run
from .sound import render

program.announce_torch(__path__[0])

__version__: str = _core.version
__all__ = [
    "Embedding",
    "Error",
    "Finding",
    "Generator",
    "Judge",
    "Metric",
    "PairMetric",
    "Piece",
    "Result",
    "Run",
    "Track",
    "UsageError",
    "embedding",
    "features",
    "frechet_distance",
    "generate",
    "generator",
    "metric",
    "pair_metric",
    "read",
    "render",
    "run",
    "score",
    "train",
    "verify",
]
