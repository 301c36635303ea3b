"""Whether a gate's latest batches have left the usual ratio that its limits were worked out for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from dbt_qgate.gates.history import BatchRecord
from dbt_qgate.gates.usual_ratio import Counts, drifted_ratio


@dataclass(frozen=True)
class PastBatch:
    name: str
    rows: int
    failed: int
    usual: bool = True
    reasons: Mapping[str, int] = field(default_factory=dict)

    def counts(self, reason: str | None) -> Counts:
        return Counts(self.rows, self.reasons.get(reason, 0) if reason else self.failed)


@dataclass(frozen=True)
class Drift:
    """A usual ratio that is no longer the one that the limits were worked out for."""

    rule: str | None
    written_ratio: float
    recent_ratio: float

    def __str__(self) -> str:
        return (
            f"the usual ratio{f' of {self.rule}' if self.rule else ''} has drifted from "
            f"{percent(self.written_ratio)} to {percent(self.recent_ratio)}. "
            "If that is the new normal: qgate thresholds --write"
        )


def percent(ratio: float) -> str:
    return f"{(Decimal(str(ratio)) * 100).normalize():f}%"


def past_batches(records: Sequence[BatchRecord]) -> list[PastBatch]:
    """The records that judged rows. Failed and empty runs say nothing about the feed."""
    return [
        PastBatch(
            record.batch or f"run {record.run}", record.judged, record.failed, record.usual, record.reasons
        )
        for record in records
        if record.judged
    ]


def drift(stop: Mapping[str, Any], records: Sequence[BatchRecord]) -> list[Drift]:
    """Where the latest batches have left a written `usual_ratio`. `stop` is the compiled gate's."""
    usual = [batch for batch in past_batches(records) if batch.usual]
    found = []
    for rule, limit in [(None, stop), *stop["rules"].items()]:
        if (written := limit["usual_ratio"]) is not None:
            recent = drifted_ratio(written, [batch.counts(rule) for batch in usual])
            found += [] if recent is None else [Drift(rule, written, recent)]
    return found
