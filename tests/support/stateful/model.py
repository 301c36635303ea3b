"""What a gate should do, one batch and one row at a time. `keyed` and `ledger` give the rows their fates."""

import copy
from collections import Counter
from dataclasses import dataclass, field

from .rows import (
    DELETE_AFTER_DAYS,
    MAX_AGE_RUNS,
    MAX_RATIO,
    MIN_FAILED,
    REDACT_AFTER_DAYS,
    Row,
    reasons_of,
)


class Unspecified(Exception):
    """The history has no one right outcome from here on."""


@dataclass(eq=False)
class Entry:
    row: Row
    identity: tuple
    reasons: frozenset
    seq: int
    since: int
    max_qty: int
    created_day: int
    state: str = "held"
    closed_day: int | None = None
    would_pass: bool = False
    overruled: bool = False
    by_rebuild: bool = False
    erased: bool = False
    deleted: bool = False
    correction: Row | None = None

    @property
    def is_open(self):
        return self.state in ("held", "in_review")


@dataclass
class Batch:
    seq: int
    size: int = -1
    state: str = "new"
    since: int = 0
    entries_before: int | None = None
    """How many entries there were when it first went in; None until it has."""
    stopped_rows: set = field(default_factory=set)

    @property
    def waits(self):
        return self.state in ("stopped", "accepted")


@dataclass
class Routed:
    fates: Counter = field(default_factory=Counter)
    new: list = field(default_factory=list)
    """The rows not seen before, each with its number among identical ones."""
    failed: int = 0

    def add(self, fate, numbered, is_new, reasons):
        self.fates[fate] += 1
        self.new += [numbered] * is_new
        self.failed += bool(is_new and reasons)


class Model:
    def __init__(self, shape):
        self.shape = shape
        self.max_qty, self.shops, self.day = 10, {"S1"}, 0
        self.source = {}
        self.batches, self.rejected_rows = {}, {}
        self.entries, self.records = [], []
        self.clock, self.last_seq, self.run_state = 0, 0, "never_run"

    def reasons(self, row):
        return reasons_of(row, self.max_qty, self.shops if self.shape.references else None)

    def numbered(self, rows):
        """Each row as its content and its number among identical rows."""
        seen = Counter()
        for content in map(self.shape.content, rows):
            seen[content] += 1
            yield content, seen[content]

    def add_entry(self, row, identity, reasons, seq):
        self.entries.append(Entry(row, identity, reasons, seq, self.clock, self.max_qty, self.day))
        return self.entries[-1]

    def close(self, entry, state):
        entry.state, entry.closed_day, entry.would_pass = state, self.day, False

    def open_entries(self):
        return [entry for entry in self.entries if entry.is_open]

    def waiting(self):
        return [name for name, batch in self.batches.items() if batch.waits]

    def run(self, full_refresh=False):
        pending = self._pending()
        if any(len(self.source[name]) > self.batches[name].size for name in pending) or not self.shape.batch:
            self.clock += 1
        first_stops = [name for name in pending if self._take(name)]
        if full_refresh and (self.shape.batch or not self.waiting()):
            self.rebuild(self._routed_batches())
        for entry in self.open_entries():
            if "duplicate_key" not in entry.reasons:
                entry.would_pass = not self.reasons(entry.row)
                if entry.would_pass:
                    self.release(entry)
        latest_waits = any(self.batches[name].seq == self.last_seq for name in self.waiting())
        self.run_state = "stopped" if first_stops or latest_waits else "succeeded"

    def _pending(self):
        if not self.shape.batch:
            self.source.setdefault(None, [])
            if not self.waiting():
                self.batches.clear()
        for name in sorted(self.source.keys() - self.batches.keys(), key=lambda name: name or ""):
            self.last_seq += 1
            self.batches[name] = Batch(self.last_seq)
        return [
            name
            for name, batch in self.batches.items()
            if name in self.source
            and (batch.waits or batch.size != len(self.source[name]))
            and not (batch.state == "rejected" and batch.entries_before is None)
        ]

    def _take(self, name):
        """Returns whether the batch stops for the first time."""
        batch, size = self.batches[name], len(self.source[name])
        rows, rejected = self._without_rejected(name)
        trial = copy.deepcopy(self).route(rows, batch.seq)
        judged = len(rows) if self.shape.batch else len(trial.new)
        accepted = batch.state == "accepted" and size == batch.size
        waited, resized, batch.size = batch.waits, size != batch.size, size
        self.rejected_rows[name] = rejected
        if trial.failed >= MIN_FAILED and trial.failed / judged > MAX_RATIO and not accepted:
            if resized or not waited:
                self.records.append((name, "stopped", len(rows), {}))
            batch.state, batch.stopped_rows = "stopped", set(trial.new)
            batch.since = batch.since if waited else self.clock
            return not waited
        if batch.entries_before is None:
            batch.entries_before = len(self.entries)
        batch.state, batch.stopped_rows = "succeeded", set()
        self.records.append((name, "succeeded", len(rows), dict(self.route(rows, batch.seq).fates)))
        return False

    def _without_rejected(self, name):
        """Rejected rows stay out while the source has them all. Also returns the rejections that hold."""
        rows, holding = self.source[name], []
        for rejected in self.rejected_rows.get(name, []):
            if rejected <= set(self.numbered(rows)):
                rows = self._without(rows, rejected)
                holding.append(rejected)
        return rows, holding

    def _without(self, rows, left_out):
        kept = [row for row, each in zip(rows, self.numbered(rows), strict=True) if each not in left_out]
        for content in {content for content, _ in left_out} & set(map(self.shape.content, kept)):
            if len({row.version for row in rows if self.shape.content(row) == content}) > 1:
                raise Unspecified  # They differ only in what is ignored, so either may be the one left out.
        return kept

    def _routed_batches(self):
        """Each batch that has gone in, with those of its rows that the source still has."""
        routed = []
        for name, batch in self.batches.items():
            if batch.entries_before is not None:
                rows = self._without_rejected(name)[0] if name in self.source else []
                routed.append((batch, self._without(rows, batch.stopped_rows if batch.waits else ())))
        return routed

    def accept(self, name):
        self.batches[name].state = "accepted"
        self.run()

    def reject(self, name):
        batch = self.batches[name]
        batch.state = "rejected"
        self.rejected_rows.setdefault(name, []).append(batch.stopped_rows)

    def correct(self, entry, row, waive):
        """The outcome of one corrected row."""
        content = self.shape.content
        if entry.state == "restored":
            if content(row) == content(entry.correction):
                return "skipped_duplicate"
            return "skipped_stale" if content(row) == content(entry.row) else "refused"
        if not entry.is_open:
            return "skipped_stale"
        outcome = self.post(entry, row, self.reasons(row) - set(waive))
        if outcome in ("posted", "skipped_duplicate"):
            entry.correction = row
            self.close(entry, "restored")
        return outcome

    def drop(self, entry):
        self.close(entry, "dropped")
        entry.erased = self.shape.retention

    def retain(self, days_later):
        self.day += days_later
        for entry in self.entries:
            if self.day - entry.created_day >= REDACT_AFTER_DAYS:
                entry.erased = True
                if entry.is_open:
                    self.close(entry, "dropped")
            if not entry.is_open and self.day - entry.closed_day >= DELETE_AFTER_DAYS:
                entry.deleted = True

    def status(self):
        since = [entry.since for entry in self.open_entries()]
        since += [self.batches[name].since for name in self.waiting()]
        oldest = self.clock - min(since) if since else None
        data_state = "clean" if oldest is None else "stale" if oldest > MAX_AGE_RUNS else "incomplete"
        return self.run_state, data_state, oldest, self.waiting()
