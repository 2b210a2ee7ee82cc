"""Prints the seconds that frechet-music-distance takes for its arithmetic: frechet_peer.py VECTORS.npz..."""

import sys
import timeit
from functools import partial
from types import SimpleNamespace

import numpy as np
from frechet_music_distance import FrechetMusicDistance
from frechet_music_distance.gaussian_estimators import MaxLikelihoodEstimator

# An instance would keep its covariances on disk, and the repeats would time that.
estimator = SimpleNamespace(estimate_parameters=partial(MaxLikelihoodEstimator.estimate_parameters, None))
for file in sys.argv[1:]:
    peer = FrechetMusicDistance(SimpleNamespace(extract_features=dict(np.load(file)).get), estimator, verbose=False)
    print(min(timeit.repeat(partial(peer.score, "real", "made"), number=1, repeat=3)))
