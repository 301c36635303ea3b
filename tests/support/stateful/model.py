"""A whole gate in plain Python: which rows each command feeds to `keyed.route`."""

from collections import Counter, defaultdict
from dataclasses import replace

from . import decisions
from .keyed import LOWEST, Key, arrive, route
from .rows import MAX_RATIO, MIN_FAILED, Rules


class Gate:
    def __init__(self, shape):
        self.shape, self.rules = shape, Rules(shape)
        self.source = []
        self.keys = defaultdict(Key)
        self.numbers, self.reused = {}, set()
        self.taken, self.rejected = {}, {}
        """Rows by batch."""
        self.stops = []
        """Each is the parked rows, by batch, of what stopped as one."""

    def keyed(self, rows):
        """A batch's rows, each with its key. A broken key matches no other."""
        return [(self.shape.content(row) if row.is_broken else row.id, row) for row in rows.elements()]

    def facts(self):
        facts = (key.fact.row for key in self.keys.values() if key.fact)
        return Counter(row for row in facts if not row.is_deletion)

    def entries(self, *states):
        """As (key, row, entry)."""
        found = ((name, *each) for name, key in self.keys.items() for each in key.entries.items())
        return [each for each in found if each[2].state in states]

    # Runs

    def run(self, refresh=False, reread=False, accepted=None):
        selected, last_number = self._selected(), len(self.numbers)
        for batch in sorted(selected.keys() - self.numbers.keys()):
            self.numbers[batch] = len(self.numbers) + 1
        present = self._without_rejected(selected)
        if accepted and self.shape.when_gone == "keep":
            present = accepted | present
        self._stop(present, accepted or {})

        # Of a stopped batch, the gate knows only what it took before.
        stopped = {batch for stop in self.stops for batch in stop}
        batches = {
            batch: self.taken.get(batch, Counter()) if batch in stopped else present[batch]
            for batch in present
        }
        changed = {batch for batch in batches | self.taken if batches.get(batch) != self.taken.get(batch)}
        self.taken = batches

        had = dict(self.keys)
        deletes = self.shape.when_gone == "delete"
        feeds_all = (
            refresh or reread or not self.shape.batch or (deletes and (changed or stopped & present.keys()))
        )
        rows = self._by_key(batches if feeds_all else {b: batches[b] for b in changed & batches.keys()})
        if refresh or (deletes and feeds_all):
            still_selected = self._by_key(selected | (accepted or {}) if not deletes else selected)
            for name, key in self.keys.items():
                self.keys[name] = self._forget(key, name in still_selected, refresh)
        arrivals = {name: arrive(self.keys[name], rows[name], self.shape) for name in rows}
        before = {name: self.keys[name].fact for name in arrivals}
        self.keys.update(route(self.keys, arrivals, self.rules, had))
        for name in () if refresh else arrivals:
            fact, old = self.keys[name].fact, before[name]
            posted = fact if fact and not (old and old.row == fact.row) else None
            self.reused |= {v.patch for v in arrivals[name] if v == posted or v.rank[1] > last_number}

    def _forget(self, key, is_selected, refresh):
        """Where the source is the truth, a stored fact stays only if none of its key's rows qualifies."""
        deletes = self.shape.when_gone == "delete"
        if key.fact and (deletes or not (key.fact.patch or key.fact.row.is_deletion)):
            key = replace(key, fact=replace(key.fact, rank=LOWEST) if is_selected else None)
        if refresh:
            key = decisions.evict(key, self.rules) if key.fact and key.fact.rank > LOWEST else key
            if key.fact and self.rules.failed_by(key.fact.row) - key.fact.waives:
                key = replace(key, fact=None)
        for row, entry in key.entries.items() if deletes else ():
            if entry.state == "restored":
                continue
            state = "withdrawn" if entry.state == "held" and not is_selected else entry.state
            key = key.with_entry(row, state=state, version=replace(entry.version, rank=LOWEST))
        return key if is_selected or not deletes else replace(key, newest=frozenset())

    def _selected(self):
        batches = defaultdict(Counter)
        for row in self.source:
            batches[row.day if self.shape.batch else ""][self.rules.selected(row)] += 1
        return dict(batches)

    def _by_key(self, batches):
        rows = defaultdict(list)
        for batch in batches:
            for name, row in self.keyed(batches[batch]):
                rows[name].append((self.numbers[batch], row))
        return rows

    # The stop

    def _without_rejected(self, selected):
        """Once upstream has replaced any of a batch's rejected rows, all are a new delivery."""
        self.rejected = {b: rows for b, rows in self.rejected.items() if rows <= selected.get(b, rows)}
        return {batch: rows - self.rejected.get(batch, Counter()) for batch, rows in selected.items()}

    def _stop(self, present, accepted):
        new = {batch: rows - self.taken.get(batch, Counter()) for batch, rows in present.items()}

        def too_bad(batches, judged):
            failed = sum(self._fresh_failures(batch, present[batch]) for batch in batches)
            return failed >= MIN_FAILED and failed > MAX_RATIO * sum(judged[b].total() for b in batches)

        waiting = {batch for stop in self.stops for batch in stop}
        self.stops = [
            {batch: new.get(batch, rows) for batch, rows in stop.items()}
            for stop in self.stops
            if not stop.keys() <= present.keys() or too_bad(stop, present if len(stop) == 1 else new)
        ]
        tested = [
            b for b in new if new[b] and b not in waiting and new[b] != accepted.get(b) and self.shape.batch
        ]
        alone = [batch for batch in tested if too_bad([batch], present)]
        self.stops += [{batch: new[batch]} for batch in alone]
        unseen = {b: self._unseen(b, new[b]) if b in self.taken else new[b] for b in tested if b not in alone}
        rest = [batch for batch in unseen if unseen[batch]]
        if len(rest) > 1 and too_bad(rest, unseen):
            self.stops.append({batch: new[batch] for batch in rest})

    def _fresh_failures(self, batch, rows):
        """Only failing rows that the gate has not seen count against a limit."""
        return sum("qty_type" in self.rules.failed_by(row) for row in self._unseen(batch, rows).elements())

    def _unseen(self, batch, rows):
        """The rows, as patched, that would be a new entry or a new fact."""
        unseen = Counter()
        for name, row in self.keyed(rows):
            key = self.keys[name]
            (version,) = arrive(key, [(self.numbers[batch], row)], self.shape)
            is_known = version.row in key.entries or (key.fact and key.fact.row == version.row)
            is_late = key.fact and version.rank < key.fact.rank and not self.rules.failed_by(version.row)
            unseen[version.row] += not (is_known or is_late or key.has_dropped(version, self.shape))
        return +unseen

    def stop_of(self, batch):
        return next((stop for stop in self.stops if batch in stop), None)

    def accept(self, batch):
        self.stops.remove(stop := self.stop_of(batch))
        self.run(accepted=stop)

    def reject(self, batch):
        self.stops.remove(stop := self.stop_of(batch))
        self.rejected |= {each: rows + self.rejected.get(each, Counter()) for each, rows in stop.items()}

    # Decisions

    def correct(self, name, row, cells, waives, amend=False):
        codes = {key.code for other, key in self.keys.items() if other != name and key.code}
        decide = decisions.amend if amend else decisions.correct
        outcome, self.keys[name] = decide(self.keys[name], row, cells, set(waives), self.rules, codes)
        return outcome

    def close(self, name, row, state, whole_key=False):
        entry = self.keys[name].entries[row]
        erased = state == "dropped" and self.shape.retention and not entry.on_hold
        covers = entry.version.rank if whole_key else None
        self.keys[name] = self.keys[name].with_entry(row, state=state, erased=erased, whole_key_from=covers)

    def undo(self, name, row):
        """Returns whether it could be undone."""
        if self.keys[name].entries[row].erased:
            return False
        patch = self.keys[name].entries[row].decision
        had = dict(self.keys)
        self.keys[name] = key = decisions.undo(self.keys[name], row, self.rules)
        reaches_others = patch and (patch.is_choice or "version" in patch.cells or patch in self.reused)
        if key.state_of(row) == "superseded" or (reaches_others and self.shape.keyed):
            # A later version that the patch was reused for is judged as it came, at its rank.
            fact, rows = had[name].fact, self._by_key(self.taken)[name]
            if patch and fact and fact.patch is patch and self.shape.content(fact.sent) != row:
                arrivals = {
                    name: arrive(replace(key, fact=fact), [*rows, (fact.rank[1], fact.sent)], self.shape)
                }
            else:
                arrivals = {name: arrive(key, rows, self.shape)}
            # The undoing itself releases nothing.
            reasons = key.entries[row].reasons
            self.keys[name] = key.with_entry(row, reasons=reasons | {"undone"})
            key = route(self.keys, arrivals, self.rules, had)[name]
            self.keys[name] = key.with_entry(row, reasons=key.entries[row].reasons - {"undone"})
        return True

    def evict(self):
        self.keys.update({name: decisions.evict(key, self.rules) for name, key in self.keys.items()})

    def hold(self, name, row):
        self.keys[name] = self.keys[name].with_entry(row, on_hold=True)

    def expire(self):
        """Every entry has grown too old. Those that are not on hold are erased, and open ones dropped."""
        for name, key in self.keys.items():
            for row, entry in key.entries.items():
                if not entry.on_hold:
                    state = "dropped" if entry.state == "held" else entry.state
                    self.keys[name] = self.keys[name].with_entry(row, state=state, erased=True)

    # Changes to the model

    def add_column(self):
        """Facts and entries get the new column's value from the source, if that still has their rows."""
        before = {(name, self.shape.content(row)) for name, rows in self._by_key_now() for _, row in rows}
        self.rules = replace(self.rules, has_note=True)
        keys, self.keys = self.keys, defaultdict(Key)
        for name, key in keys.items():
            filled = {row for each, row in before if each == name}
            self.keys[self.widened(name) if filled else name] = self._fill(key, filled)
        for batches in (self.taken, self.rejected, *self.stops):
            for batch, rows in batches.items():
                batches[batch] = Counter(map(self.rules.selected, rows.elements()))

    def _by_key_now(self):
        for batch in sorted(self._selected().keys() - self.numbers.keys()):
            self.numbers[batch] = len(self.numbers) + 1
        return self._by_key(self._selected()).items()

    def widened(self, name):
        return name if isinstance(name, str) else self.rules.selected(name)

    def _fill(self, key, rows):
        def fill(version):
            if not version or self.shape.content(version.sent) not in rows:
                return version
            return replace(
                version, sent=self.rules.selected(version.sent), row=self.rules.selected(version.row)
            )

        entries = [replace(entry, version=fill(entry.version)) for entry in key.entries.values()]
        newest = frozenset(self.rules.selected(row) if row in rows else row for row in key.newest)
        return Key(fill(key.fact), {entry.version.row: entry for entry in entries}, key.patches, newest)
