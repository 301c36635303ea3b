"""False stops and missed incidents on simulated feeds, for qgate's limits and three common rules of thumb.

python -m benchmarks.thresholds [--seed N] [--feeds N]
"""

import argparse
import itertools
import math
import random
import statistics
from collections import Counter
from dataclasses import dataclass

from dbt_qgate.gates.usual_ratio import Counts, estimate

INCIDENT_FACTORS = {0.001: 20, 0.003: 14, 0.01: 10, 0.03: 7, 0.07: 5}
SIZES = (200, 1_000, 10_000, 100_000, 1_000_000)
NOISES = (0, 0.15, 0.3)
HISTORY = 20
LEAST_BAD_ROWS = 15
TRIALS = 40

SCENARIOS = {
    "steady sizes": {},
    "noisy incidents": {"noisy_incidents": True},
    "mixed sizes": {"mixed_sizes": True},
    "50% noise": {"grid": (INCIDENT_FACTORS, SIZES, [0.5])},
}


@dataclass
class Feed:
    chance: random.Random
    usual: float
    size: int
    noise: float
    noisy_incidents: bool = False
    mixed_sizes: bool = False

    def rows(self):
        if self.mixed_sizes:
            return round(SIZES[0] * (SIZES[-1] / SIZES[0]) ** self.chance.random())
        return round(self.size * self.chance.uniform(0.8, 1.2))

    def batch(self, rows, incident):
        ratio = self.usual * (INCIDENT_FACTORS[self.usual] if incident else 1)
        if self.noisy_incidents or not incident:
            ratio *= self.chance.lognormvariate(-(self.noise**2) / 2, self.noise)
        return Counts(rows, binomial(self.chance, rows, min(ratio, 0.99)))


def binomial(chance, rows, ratio):
    """Exact by skipping from failure to failure; the normal curve once over 200 are expected."""
    mean = rows * ratio
    if mean > 200:
        return min(rows, max(0, round(chance.gauss(mean, math.sqrt(mean * (1 - ratio))))))
    rate, failed, row = -math.log1p(-ratio), 0, 0
    while (row := row + 1 + int(chance.expovariate(rate))) <= rows:
        failed += 1
    return failed


def above(limit_of):
    def method(history):
        limit = limit_of([batch.failed / batch.rows for batch in history])
        return lambda batch: batch.failed / batch.rows > limit

    return method


METHODS = {
    "qgate": lambda history: estimate(history).stops,
    "fixed 5%": above(lambda ratios: 0.05),
    "mean + 3 sd": above(lambda ratios: statistics.fmean(ratios) + 3 * statistics.stdev(ratios)),
    "3 x median": above(lambda ratios: 3 * statistics.median(ratios)),
}


def simulate(seed, feeds, grid=(INCIDENT_FACTORS, SIZES, NOISES), **scenario):
    """Each method's share of false stops and of missed incidents, over `feeds` feeds of each kind."""
    chance = random.Random(seed)
    false_stops, missed, days, incidents = Counter(), Counter(), 0, 0
    for usual, size, noise, number in itertools.product(*grid, range(feeds)):
        feed = Feed(chance, usual, size, noise, **scenario)
        slipped = chance.sample(range(HISTORY), 2) if number % 2 else []
        history = [feed.batch(feed.rows(), day in slipped) for day in range(HISTORY)]
        sizes = [feed.rows() for _ in range(TRIALS)]
        good = [feed.batch(rows, False) for rows in sizes]
        bad = [
            feed.batch(rows, True)
            for rows in sizes
            if rows * usual * INCIDENT_FACTORS[usual] >= LEAST_BAD_ROWS
        ]
        days, incidents = days + len(good), incidents + len(bad)
        for name, method in METHODS.items():
            stops = method(history)
            false_stops[name] += sum(map(stops, good))
            missed[name] += len(bad) - sum(map(stops, bad))
    return {name: (false_stops[name] / days, missed[name] / max(incidents, 1)) for name in METHODS}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--feeds", type=int, default=100, help="feeds for each ratio, size and noise")
    options = parser.parse_args()
    for title, scenario in SCENARIOS.items():
        print(f"\n{title:<16}{'false stops':>12}{'missed':>10}")
        for name, (false_stops, missed) in simulate(options.seed, options.feeds, **scenario).items():
            print(f"{name:<16}{false_stops:>12.3%}{missed:>10.2%}")


if __name__ == "__main__":
    main()
