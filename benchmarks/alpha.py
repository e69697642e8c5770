"""Time and memory of the agreement statistics, and how often alpha's interval misses the truth.

Run `OPENBLAS_NUM_THREADS=1 nice python benchmarks/alpha.py [speed|misses]`. Every input is seeded.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from unittest.mock import patch

import krippendorff
import numpy as np

from labeling.stats import dirichlet
from labeling.stats.alpha import alpha
from labeling.stats.breakdown import by_label, by_rater
from labeling.stats.confusion import confusions
from labeling.stats.dirichlet import Floats
from labeling.stats.kappa import rater_pairs
from labeling.stats.ratings import Ratings
from labeling.stats.reading import reading
from labeling.stats.summary import summarize

RESAMPLES = 1_000
PEER_BYTES = 2_000_000_000


@dataclass(frozen=True)
class World:
    """Each ticket has a true label. A person gives it, or with chance `slip` draws afresh from `shares`.

    Two judgments then differ only as two chance draws do, so alpha is (1 - slip)^2 under any distance.
    The last share is that of out of scope.
    """

    name: str
    shares: tuple[float, ...]
    slip: float
    overlap: int
    ordinal: bool = False
    people: int = 30

    def sample(self, tickets: int, rng: np.random.Generator) -> Ratings:
        shares: Floats = np.array(self.shares) / sum(self.shares)
        ticket = np.repeat(np.arange(tickets), self.overlap)
        truth = rng.choice(len(shares), tickets, p=shares)[ticket]
        guess = rng.choice(len(shares), len(ticket), p=shares)
        labels = np.where(rng.random(len(ticket)) < self.slip, guess, truth)
        strides = rng.integers(1, self.people // self.overlap + 1, tickets)[ticket]
        seats = np.tile(np.arange(self.overlap), tickets) * strides
        raters = (rng.integers(self.people, size=tickets)[ticket] + seats) % self.people
        return Ratings(ticket, raters, labels, len(shares), self.ordinal)


def even(labels: int) -> tuple[float, ...]:
    return (1,) * labels + (0,)


SPEED = [
    (World("5 labels", even(5), 0.1, 2), 100_000),
    (World("5 labels", even(5), 0.1, 2), 500_000),
    (World("5 labels, ordinal", even(5), 0.1, 2, ordinal=True), 500_000),
    (World("77 labels", even(77), 0.1, 2), 500_000),
    (World("150 labels", even(150), 0.1, 3), 50_000),
    (World("150 labels, at random", even(150), 1, 3), 50_000),
    (World("5 labels", even(5), 0.1, 2), 300),
    (World("77 labels, pilot", even(77), 0.1, 30), 300),
    (World("77 labels, pilot", even(77), 0.1, 30), 33_000),
    (World("5 labels, 5,000 people", even(5), 0.1, 3, people=5_000), 100_000),
]
MISSES = [
    World("Two even labels", even(2), 0.1, 2),
    World("Five labels, one of 3%", (35, 25, 25, 12, 3, 0), 0.1, 2),
    World("One label of 90%", (90, 7, 3, 0), 0.15, 3),
    World("77 labels", even(77), 0.2, 2),
    World("Ordinal, four labels", (40, 35, 20, 5, 0), 0.1, 2, ordinal=True),
    World("Ordinal, 10% out of scope", (20, 50, 20, 10), 0.2, 3, ordinal=True),
]
# Tickets in a sample, and the number of samples.
SIZES = [(30, 1_000), (100, 1_000), (300, 1_000), (1_500, 2_000), (5_000, 2_000)]


def measure(work: Callable[[], object]) -> tuple[float, float]:
    """The best of three times in milliseconds, and the peak of allocated megabytes."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times) * 1e3, peak / 1e6


def alone(ratings: Ratings, rng: np.random.Generator | None) -> object:
    # A copy has none of the cached groupings.
    return alpha(replace(ratings), rng)


def page(ratings: Ratings, rng: np.random.Generator) -> object:
    fresh = replace(ratings)
    return (
        reading(alpha(fresh, rng), summarize(fresh)),
        by_label(fresh),
        by_rater(fresh),
        rater_pairs(fresh, limit=500),
        confusions(fresh),
    )


def bootstrap_loop(ratings: Ratings, tickets: int, rng: np.random.Generator) -> str:
    """One resample through the package is timed, and multiplied by the number that an interval takes."""
    labels = ratings.label_count - 1
    if (needed := 24 * tickets * labels**2) > PEER_BYTES:
        return f"needs {needed / 1e9:,.0f} GB"
    counts = np.zeros((tickets, labels), dtype=np.int64)
    np.add.at(counts, (ratings.tickets, ratings.labels), 1)
    milliseconds, peak = measure(
        lambda: krippendorff.alpha(
            value_counts=counts[rng.integers(tickets, size=tickets)],
            level_of_measurement="ordinal" if ratings.ordinal else "nominal",
        )
    )
    return f"{milliseconds * RESAMPLES / 1e3:,.1f} s, {peak:,.0f} MB"


def speed() -> None:
    print("| Question | Tickets x people | Value | With interval | Whole page | krippendorff, bootstrapped |")
    print("|---" * 6 + "|")
    for seed, (world, tickets) in enumerate(SPEED):
        rng = np.random.default_rng(seed)
        ratings = world.sample(tickets, rng)
        works = [partial(alone, ratings, None), partial(alone, ratings, rng), partial(page, ratings, rng)]
        ours = " | ".join("{:,.1f} ms, {:,.0f} MB".format(*measure(work)) for work in works)
        peer = bootstrap_loop(ratings, tickets, rng)
        print(f"| {world.name} | {tickets:,} x {world.overlap} | {ours} | {peer} |", flush=True)


def miss_rates(world: World, tickets: int, samples: int, rng: np.random.Generator) -> str:
    truth = (1 - world.slip) ** 2
    with patch("labeling.stats.alpha.dirichlet_interval", wraps=dirichlet.dirichlet_interval) as drawn:
        estimates = [alpha(world.sample(tickets, rng), rng) for _ in range(samples)]
    intervals = np.array([(e.low, e.high) for e in estimates if e.value is not None])
    above, below = np.mean(intervals[:, 0] > truth), np.mean(intervals[:, 1] < truth)
    return f"{above:.1%} / {below:.1%}" + ("*" if drawn.call_count < len(intervals) / 2 else "")


def misses() -> None:
    print("Interval wholly above / below the truth. A star: mostly from the large-sample form.\n")
    print("| Question | Alpha | " + " | ".join(f"{tickets:,} tickets" for tickets, _ in SIZES) + " |")
    print("|---" * (len(SIZES) + 2) + "|")
    for seed, world in enumerate(MISSES):
        rng = np.random.default_rng(seed)
        # Fewer draws add a little noise to each interval, and let thousands of them run in seconds.
        with patch.multiple(dirichlet, MOST_DRAWS=1_000, FEWEST_DRAWS=1_000):
            rates = " | ".join(miss_rates(world, tickets, samples, rng) for tickets, samples in SIZES)
        print(f"| {world.name} | {(1 - world.slip) ** 2:.2f} | {rates} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed", "misses"]:
        {"speed": speed, "misses": misses}[part]()
        print()
