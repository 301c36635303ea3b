"""A keyed gate upserts, and an older version never overwrites a newer one."""

import itertools
from collections import defaultdict
from typing import NamedTuple

from .model import Model, Routed, Unspecified
from .rows import is_broken, order_of


class Version(NamedTuple):
    order: int | None
    seq: int
    content: tuple

    def is_newer_than(self, other):
        if None in (self.order, other.order) or self.order == other.order:
            return self.seq > other.seq
        return self.order > other.order


class Keyed(Model):
    def __init__(self, shape):
        super().__init__(shape)
        self.facts = {}
        self.versions = set()
        self.faded = set()
        """Versions that a gate may forget: outdated as they came, deleted, or not found by a rebuild."""
        self.opened_before = []

    def fact_rows(self):
        return list(self.facts.values())

    def version(self, row, seq):
        """A correction also puts right the order of the row that it corrects."""
        fixes = [entry.correction for entry in self.entries_of(row) if entry.correction]
        order = order_of(row)
        if fixes and not self.shape.ignores_version and order_of(fixes[0]) is not None:
            order = order_of(fixes[0])
        return Version(order if self.shape.order_by else None, seq, self.shape.content(row))

    def key(self, row):
        """A broken key matches no other."""
        return self.shape.content(row) if is_broken(row) else row.id

    def is_behind(self, row, seq, known):
        mine = self.version(row, seq)
        return not is_broken(row) and any(v.content[0] == row.id and v.is_newer_than(mine) for v in known)

    def is_fact(self, row):
        return row.id in self.facts and self.shape.content(self.facts[row.id]) == self.shape.content(row)

    def entries_of(self, row):
        return [entry for entry in self.entries if entry.identity == self.shape.content(row)]

    def standing(self, row, reasons):
        """`decided` or `seen_again`, if the row's entries settle its fate."""
        entries = self.entries_of(row)
        states = {entry.state for entry in entries}
        if states & {"held", "in_review"}:
            return "seen_again"
        gone = "returned" in states or any(entry.erased for entry in entries)
        return "decided" if states & {"restored", "dropped"} or (gone and reasons) else None

    def route(self, rows, seq, known=None):
        """`known` is given by a rebuild: the versions on record when the batch first came."""
        routed, by_key = Routed(), defaultdict(list)
        newest_first = sorted(rows, key=lambda row: -(self.version(row, seq).order or 0))
        for row, numbered in zip(newest_first, self.numbered(newest_first), strict=True):
            by_key[self.key(row)].append((row, numbered))
        if known is None and any(version.seq > seq for version in self.versions):
            self._check_for_a_cycle(rows, seq)
        for versions in by_key.values():
            self._route_key(versions, seq, known, routed)
        traceless = [
            row for row in rows if self.is_behind(row, seq, self.versions) and not self.entries_of(row)
        ]
        self.faded |= {self.version(row, seq) for row in traceless}
        self.versions |= {self.version(row, seq) for row in rows if row not in traceless}
        return routed

    def _check_for_a_cycle(self, rows, seq):
        """Where some versions lack an order, each of three can be newer than the next."""
        for row in rows:
            mine = self.version(row, seq)
            others = [version for version in self.versions if version.content[0] == row.id]
            for a, b in itertools.permutations(others, 2):
                if (
                    not is_broken(row)
                    and a.is_newer_than(b)
                    and b.is_newer_than(mine)
                    and mine.is_newer_than(a)
                ):
                    raise Unspecified

    def _route_key(self, rows, seq, known, routed):
        rebuilding, content = known is not None, self.shape.content
        beside = [self.version(row, seq) for row, _ in rows]
        in_time = [
            row for row, _ in rows if not self.is_behind(row, seq, known if rebuilding else self.versions)
        ]
        newest = [row for row in in_time if not self.is_behind(row, seq, beside)]

        judged = []
        for row, numbered in rows:
            order = self.version(row, seq).order
            peers = newest if row in newest else [r for r, _ in rows if self.version(r, seq).order == order]
            tied = any(content(peer) != content(row) for peer in peers)
            reasons = self.reasons(row) | ({"duplicate_key"} if tied and row in newest else set())
            judged.append((row, numbered, reasons, tied, self.standing(row, reasons)))
        fit = [n for row, n, *against in judged if n[1] == 1 and row in in_time and not any(against)][:1]

        decisions, all_bad = [], True
        for row, numbered, reasons, tied, standing in judged:
            is_first, fits = numbered[1] == 1, numbered in fit
            is_replaced = row in newest and fit and fit[0][0] != content(row)
            if standing:
                fate = standing
            elif self.is_fact(row) and not is_replaced:
                fate = "unchanged"
            elif tied and any(entry.overruled for entry in self.entries_of(row)):
                fate = "outdated"
            elif fits:
                fate = "loaded"
            elif is_first and reasons and row in newest:
                fate = "quarantined"
            else:
                fate = "outdated"
            if fate in ("loaded", "quarantined") and not rebuilding and self.is_behind(row, seq, self.faded):
                raise Unspecified
            unknown = fate == "outdated" and not self.entries_of(row) and bool(reasons or row in in_time)
            decisions += [(row, fate, reasons)] * is_first
            first_fate = next(its for first, its, _ in decisions if content(first) == content(row))
            is_new = unknown or (first_fate in ("loaded", "quarantined") and fate in (first_fate, "outdated"))
            routed.add(fate, numbered, is_new, reasons)
            all_bad &= not (row in newest and fate in ("loaded", "unchanged", "decided"))

        forgotten = {self.key(row) for row in newest if self.is_behind(row, seq, self.faded)}
        if not (rebuilding or self.shape.batch) and forgotten & {
            self.key(e.row) for e in self.open_entries()
        }:
            raise Unspecified
        since = self.clock
        for entry in self.open_entries() if newest else ():
            if (
                entry not in self.opened_before
                and self.key(entry.row) == self.key(newest[0])
                and entry.identity not in map(content, newest)
            ):
                self.close(entry, "superseded")
                since = min(since, entry.since) if all_bad else since
        for row, fate, reasons in decisions:
            if fate == "loaded":
                self.facts[row.id] = row
            elif fate == "quarantined":
                self.add_entry(row, content(row), reasons, seq).since = since
            elif fate == "outdated" and reasons and not self.entries_of(row):
                self.close(self.add_entry(row, content(row), reasons, seq), "superseded")

    def rebuild(self, batches):
        """It reopens nothing, closes no entry that was open, and moves the facts that fail now."""
        had_entry = {entry.identity for entry in self.entries}
        stay_closed = {entry.identity for entry in self.entries if not self.is_fact(entry.row)}
        self.opened_before, before = self.open_entries(), list(self.entries)
        of_runs = [entry for entry in self.entries if entry.deleted or not entry.by_rebuild]
        self.facts, replayed, in_source = {}, set(), set()
        corrected = sorted((entry for entry in self.entries if entry.correction), key=lambda entry: entry.seq)
        for batch, rows in batches:
            while corrected and corrected[0].seq < batch.seq:
                self._replay(corrected.pop(0), replayed)
            earlier = self.entries[: batch.entries_before] if self.shape.batch else []
            on_record = {self.version(entry.row, entry.seq) for entry in earlier if not entry.deleted}
            self.route(rows, batch.seq, replayed | on_record)
            in_source |= {self.version(row, batch.seq) for row in rows}
            replayed |= {self.version(row, batch.seq) for row in rows if not self._is_dated(row, of_runs)}
        for entry in corrected:
            self._replay(entry, replayed)

        made, self.entries, self.opened_before = self.entries[len(before) :], list(before), []
        for entry in made:
            entry.by_rebuild = True
            if entry.is_open and self._is_outranked(entry.row, before):
                self.close(entry, "superseded")
            self.entries += [entry] * (entry.identity not in (stay_closed if entry.is_open else had_entry))
        self._keep_only(
            replayed | in_source | {self.version(e.row, e.seq) for e in self.entries if not e.deleted}
        )

    def _is_outranked(self, row, entries):
        """Whether an entry of its key has a greater order."""
        return self.is_behind(row, 0, [self.version(e.row, 0) for e in entries if not e.deleted])

    def _is_dated(self, row, entries):
        """Whether the row stays out, and an entry says when it came: perhaps after the later batches."""
        states = {entry.state for entry in entries if entry.identity == self.shape.content(row)}
        return bool(states if self.reasons(row) else states & {"held", "in_review", "restored", "dropped"})

    def _keep_only(self, versions):
        self.faded |= self.versions - versions
        self.versions = versions

    def _replay(self, entry, replayed):
        own, fixed = (self.version(row, entry.seq) for row in (entry.row, entry.correction))
        version = own if own.is_newer_than(fixed) else fixed
        if not any(v.content[0] == entry.row.id and v.is_newer_than(version) for v in replayed):
            self.facts[entry.row.id] = entry.correction
        replayed.add(version)

    def release(self, entry):
        mine = self.version(entry.row, entry.seq)
        rivals = [e for e in self.open_entries() if e is not entry and self.key(e.row) == self.key(entry.row)]
        if not all(mine.is_newer_than(self.version(e.row, e.seq)) for e in rivals):
            return
        if "qty_range" not in entry.reasons or entry.max_qty == self.max_qty:
            self.facts[entry.row.id] = entry.row
            self.close(entry, "released")

    def post(self, entry, row, reasons):
        if is_broken(row):
            return "refused"
        there = self.is_fact(row)
        others = [e.row for e in self.entries if e is not entry and e.state != "restored" and not e.deleted]
        mine = self.version(row, entry.seq)
        for other in others + ([] if there else list(self.facts.values())):
            if other.id == row.id and self.version(other, entry.seq).is_newer_than(mine):
                return "skipped_stale"
        if reasons and not there:
            return "still_invalid"
        if not there:
            self.facts[row.id] = row
        if order_of(row) not in (None, order_of(entry.row)) and not self.shape.ignores_version:
            self._keep_only({version for version in self.versions if version.content != entry.identity})
        self.versions.add(mine)
        for other in self.open_entries():
            if other is not entry and other.row.id == row.id:
                self.close(other, "superseded")
                other.overruled = True
        return "skipped_duplicate" if there else "posted"

    def retain(self, days_later):
        """A deleted entry's key is forgotten, and with it the version."""
        before = {entry for entry in self.entries if entry.deleted}
        super().retain(days_later)
        gone = {entry.identity for entry in self.entries if entry.deleted and entry not in before}
        gone -= {self.shape.content(row) for row in self.facts.values()}
        self._keep_only({version for version in self.versions if version.content not in gone})
