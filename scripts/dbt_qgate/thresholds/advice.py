"""Works out limits for a gate's batches, as a whole and reason by reason, and explains the result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from dbt_qgate.gates.drift import PastBatch
from dbt_qgate.gates.usual_ratio import (
    FALSE_STOP_CHANCE,
    MIN_BATCHES,
    RECENT_BATCHES,
    Estimate,
    estimate,
)

MANY_INCIDENTS = 0.2


@dataclass
class Threshold:
    """The limits of a gate, or of one of its rules. They are None while there are too few batches."""

    gate: str
    rule: str | None
    batches: int
    """How many usual batches it was worked out from."""
    why: str
    usual_ratio: float | None = None
    max_ratio: float | None = None
    min_failed: int | None = None
    would_have_stopped: list[str] = field(default_factory=list)
    rules: list["Threshold"] = field(default_factory=list)
    written: bool = False

    def settings(self) -> dict[str, Any]:
        """As they stand under `stop` in expectations.yml."""
        limits = {"max_ratio": self.max_ratio, "min_failed": self.min_failed, "usual_ratio": self.usual_ratio}
        return limits | ({"rules": {each.rule: each.settings() for each in self.rules}} if self.rules else {})


def advise(gate: str, batches: Sequence[PastBatch], reasons: Collection[str] = ()) -> Threshold:
    """The gate's limits, with those of each of `reasons` that has failed rows in enough batches."""
    usual = [at for at, batch in enumerate(batches) if batch.usual]
    recent = batches[usual[-RECENT_BATCHES] :] if len(usual) > RECENT_BATCHES else batches
    threshold = _threshold(gate, None, recent, FALSE_STOP_CHANCE)
    starts = {}
    for reason in reasons:
        seen = [at for at, batch in enumerate(recent) if batch.usual and batch.reasons.get(reason)]
        if len(seen) >= MIN_BATCHES:
            starts[reason] = seen[0]  # The rule may not have existed before.
    # Each limit is one more way to stop a good batch, so the rules share one allowance.
    chance = FALSE_STOP_CHANCE / max(len(starts), 1)
    threshold.rules = [_threshold(gate, reason, recent[start:], chance) for reason, start in starts.items()]
    return threshold


def _threshold(gate: str, rule: str | None, batches: Sequence[PastBatch], chance: float) -> Threshold:
    usual = [batch.counts(rule) for batch in batches if batch.usual]
    if len(usual) < MIN_BATCHES:
        why = f"too little history: it takes {MIN_BATCHES} usual batches, and the gate has {len(usual)}."
        return Threshold(gate, rule, len(usual), why)
    found = estimate(usual, chance=chance)
    stopped = dict.fromkeys(batch.name for batch in batches if found.stops(batch.counts(rule)))
    return Threshold(
        gate,
        rule,
        batches=len(usual) - len(found.incidents),
        why=_why(found, len(usual), chance),
        usual_ratio=found.usual_ratio,
        max_ratio=found.max_ratio,
        min_failed=found.min_failed,
        would_have_stopped=list(stopped),
    )


def _why(found: Estimate, batches: int, chance: float) -> str:
    left_out = len(found.incidents)
    usual = batches - left_out
    if found.usual_ratio:
        why = (
            f"{usual} usual batches, allowing for chance and {found.variation:.0%} variation between them. "
            f"The limit aims to stop at most 1 in {1 / chance:,.0f} such batches."
        )
    else:
        why = f"no row failed in {usual} usual batches; the limit still lets a few bad rows go to quarantine."
    if left_out:
        why += f" Left out as incidents: {left_out}."
    if left_out > MANY_INCIDENTS * batches:
        why += " That is many: if they are normal for this feed, write a wider limit yourself."
    return why
