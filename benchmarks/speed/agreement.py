"""Alpha by itself, on a million simulated judgments."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.alpha import World, alone, even, measure
from benchmarks.speed.installation import Figure


def time_alpha(seed: int) -> Iterator[tuple[str, Figure]]:
    rng = np.random.default_rng(seed)
    for labels in (5, 77):
        ratings = World("", even(labels), slip=0.1, overlap=2).sample(500_000, rng)
        milliseconds, megabytes = measure(partial(alone, ratings, rng))
        yield f"Alpha with its interval, 1M labels, {labels} classes", Figure(milliseconds / 1000, round(megabytes))
