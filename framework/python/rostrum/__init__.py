"""Trains generators of symbolic music, and judges what they write."""

from . import _core, program
from ._core import Error, UsageError
from .calls import features, generate, run, train, verify
from .judge import Judge
from .metrics import Metric, metric
from .pieces import Piece, Track
from .results import Result, Run

program.announce_torch(__path__[0])

__version__: str = _core.version
__all__ = [
    "Error",
    "Judge",
    "Metric",
    "Piece",
    "Result",
    "Run",
    "Track",
    "UsageError",
    "features",
    "generate",
    "metric",
    "run",
    "train",
    "verify",
]
