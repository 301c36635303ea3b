"""Works out a stop's limits from batch counts. Pure functions; docs/thresholds.md gives the reasoning.

Each batch's true ratio is taken to vary around the usual one, and its rows to fail by chance at that ratio:
a beta-binomial count. The limit is the count that a usual batch almost never reaches.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context, Decimal
from typing import NamedTuple

MIN_BATCHES = 5
RECENT_BATCHES = 30
DRIFT_BATCHES = 10
DRIFT_FACTOR = 1.5

FALSE_STOP_CHANCE = 2e-4
INCIDENT_CHANCE = 1e-3

# Until history says otherwise the ratio is assumed to vary by a quarter, a belief worth this many batches.
ASSUMED_VARIATION = 0.25
ASSUMED_BATCHES = 8

# A handful of bad rows is what the quarantine is for, however clean the history.
LEAST_MAX_RATIO = 0.001
LEAST_MIN_FAILED = 5


class Counts(NamedTuple):
    rows: int
    failed: int


@dataclass(frozen=True)
class Estimate:
    usual_ratio: float
    max_ratio: float
    min_failed: int
    variation: float
    """How much the ratio moves from batch to batch beyond chance, as a share of itself."""
    incidents: list[int]
    """Positions of the batches that were left out as not usual."""

    def stops(self, batch: Counts) -> bool:
        return _stops(batch, self.max_ratio, self.min_failed)


@dataclass(frozen=True)
class _Feed:
    observed: float
    ratio: float
    """`observed`, but never 0 or 1: a clean history does not prove a perfect feed."""
    variance: float
    """From batch to batch, of the ratio's log odds."""
    uncertainty: float
    """The variance of our own estimate, on the same scale."""


def estimate(batches: Sequence[Counts], *, chance: float = FALSE_STOP_CHANCE) -> Estimate:
    """Limits that a usual batch passes but for the given chance. Needs MIN_BATCHES batches that have rows."""
    usual = _usual_positions(batches)
    kept = [batches[position] for position in usual]
    feed = _fit(kept)
    max_ratio, min_failed = _limits(feed, kept, chance)
    max_ratio = _two_digits(max_ratio, ROUND_CEILING)
    # Rounding up and the floor leave room for a lower count, which guards small batches better.
    lower = range(LEAST_MIN_FAILED, min_failed)
    safe = (count for count in lower if _rare_count(feed, math.ceil(count / max_ratio), chance) <= count)
    return Estimate(
        usual_ratio=_two_digits(feed.observed, ROUND_HALF_EVEN),
        max_ratio=max_ratio,
        min_failed=next(safe, min_failed),
        variation=math.sqrt(feed.variance) * (1 - feed.ratio),
        incidents=sorted(set(range(len(batches))) - set(usual)),
    )


def drifted_ratio(written: float, batches: Sequence[Counts]) -> float | None:
    """The usual ratio of the latest batches, if it has left the written one by more than chance explains."""
    recent = batches[-DRIFT_BATCHES:]
    if len(recent) < MIN_BATCHES:
        return None
    kept = [recent[position] for position in _usual_positions(recent)]
    feed = _fit(kept)
    low, high = sorted((written, feed.observed))
    # The written ratio is an estimate too, so the error is that of a difference, taken at the midpoint.
    middle = (written + feed.ratio) / 2
    error = math.sqrt(2 * middle / sum(_worth(batch.rows, middle, feed.variance) for batch in kept))
    if high >= max(low * DRIFT_FACTOR, LEAST_MAX_RATIO / 10) and high - low > 2.5 * error:
        return _two_digits(feed.observed, ROUND_HALF_EVEN)
    return None


def _usual_positions(batches: Sequence[Counts]) -> list[int]:
    """Start from the calmer half, and take in each batch that those make plausible.

    An incident is never part of the fit that judges it, so it cannot widen the limit and hide itself.
    """
    if len(batches) < MIN_BATCHES or not all(0 <= failed <= rows and rows for rows, failed in batches):
        raise ValueError(f"needs at least {MIN_BATCHES} batches, each with rows and no more failed than rows")
    by_ratio = sorted(range(len(batches)), key=lambda at: batches[at].failed / batches[at].rows)
    usual = by_ratio[: len(batches) // 2 + 1]
    while True:
        kept = [batches[position] for position in usual]
        limits = _limits(_fit(kept), kept, INCIDENT_CHANCE)
        more = [at for at in by_ratio if at not in usual and not _stops(batches[at], *limits)]
        if not more:
            return sorted(usual)
        usual += more


def _fit(batches: Sequence[Counts]) -> _Feed:
    assumed = ASSUMED_VARIATION**2
    pooled = sum(batch.failed for batch in batches) / sum(batch.rows for batch in batches)
    worths = [_worth(batch.rows, pooled, assumed) for batch in batches]
    failed = sum(worth * batch.failed / batch.rows for worth, batch in zip(worths, batches, strict=True))
    ratio = min(max((failed + 0.5) / (sum(worths) + 1), 1e-5), 1 - 1e-5)
    spread = ratio * (1 - ratio)
    excess, weights = ASSUMED_BATCHES * assumed, float(ASSUMED_BATCHES)
    for batch in batches:
        by_chance = 1 / (batch.rows * spread)
        weight = (assumed / (assumed + by_chance)) ** 2  # A batch ruled by chance says little about the rest.
        excess += weight * (((batch.failed / batch.rows - ratio) / spread) ** 2 - by_chance)
        weights += weight
    return _Feed(failed / sum(worths), ratio, max(excess / weights, 0), 1 / (sum(worths) * spread))


def _worth(rows: int, ratio: float, variance: float) -> float:
    """How many independent rows a batch is worth: a huge one is still only one day."""
    return rows / (1 + rows * ratio * (1 - ratio) * variance)


def _limits(feed: _Feed, batches: Sequence[Counts], chance: float) -> tuple[float, int]:
    """Limits that meet at one batch size. The count guards smaller batches, and the ratio larger ones."""
    sizes = [batch.rows for batch in batches]
    # The smallest batch, kept within sizes at which neither a small nor a large bad batch gets through.
    at_most = max(200, 15 / feed.ratio)
    at_least = min(statistics.median(sizes), max(200, 1.5 / feed.ratio))
    rows = round(max(at_least, min(*sizes, at_most)))
    count = _rare_count(feed, rows, chance)
    ceiling = (3 + feed.observed) / 4  # A batch in which every row fails must still stop.
    return min(max((count - 0.5) / rows, LEAST_MAX_RATIO), ceiling), max(count, LEAST_MIN_FAILED)


def _rare_count(feed: _Feed, rows: int, chance: float) -> int:
    """The least count that a usual batch of this size reaches with no more than the given chance."""
    variance = feed.variance + feed.uncertainty
    strength = max(1 / (variance * feed.ratio * (1 - feed.ratio)) - 1, 1)
    bad, good = feed.ratio * strength, (1 - feed.ratio) * strength
    log_chance = (
        math.lgamma(rows + good) - math.lgamma(good) + math.lgamma(strength) - math.lgamma(rows + strength)
    )
    remaining = 1.0
    for count in range(rows):
        remaining -= math.exp(log_chance)
        if remaining <= chance:
            return count + 1
        log_chance += math.log((rows - count) * (count + bad) / ((count + 1) * (rows - count - 1 + good)))
    return rows + 1


def _stops(batch: Counts, max_ratio: float, min_failed: int) -> bool:
    return batch.failed >= min_failed and batch.failed / batch.rows > max_ratio


def _two_digits(ratio: float, rounding: str) -> float:
    return float(Context(prec=2, rounding=rounding).create_decimal(Decimal(f"{ratio:.9g}")))
