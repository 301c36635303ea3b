"""Takes each step in the model and in the product, and compares the two."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from .keyed import Keyed
from .ledger import Ledger
from .model import Unspecified
from .rows import Row

START = datetime(2026, 3, 1, tzinfo=UTC)


class Pair:
    """A step takes plain values, and does nothing where it does not apply, so any list can be replayed."""

    def __init__(self, product, clock, shape):
        self.product, self.clock, self.shape = product, clock, shape
        self.model = (Keyed if shape.keyed else Ledger)(shape)
        self.days, self.entry_ids = 0, {}
        self.records_seen, self.through_dbt, self.is_over = 0, False, False
        clock.move_to(START)
        product.start_anew()
        self.edit_rules(self.model.max_qty)
        self.list_shops(self.model.shops)
        self._send()

    def take(self, step, *values):
        try:
            getattr(self, step)(*values)
        except Unspecified:
            self.is_over = True

    def deliver(self, rows):
        """A new batch or, without `batch`, more rows."""
        self.days += 1
        if rows:
            self.model.source.setdefault(f"d{self.days:02}" if self.shape.batch else None, []).extend(rows)
        self._send()

    def resend(self, pick, rows):
        """An earlier batch comes again, with more rows. Without `batch` it replaces the source."""
        earlier = choose(list(self.model.source.values()), pick) or []
        if not self.shape.batch:
            self.model.source.clear()
            earlier = earlier[1 + pick :]
        self.deliver([*earlier, *rows])

    def append_late(self, pick, rows):
        if self.model.source:
            choose(list(self.model.source.values()), pick).extend(rows)
            self._send()

    def replace_stopped(self, pick, rows):
        """Upstream repairs a batch of which nothing has gone in."""
        names = [name for name in self.model.waiting() if self.model.batches[name].entries_before is None]
        if names and rows:
            self.model.source[choose(names, pick)] = list(rows)
            self._send()

    def purge(self, pick):
        """Upstream deletes a batch."""
        if self.shape.batch and self.model.source:
            del self.model.source[choose(list(self.model.source), pick)]
            self._send()

    def _send(self):
        rows = [(day, *row) for day, rows in self.model.source.items() for row in rows]
        self.product.fill("orders", rows)

    def edit_rules(self, max_qty):
        self.model.max_qty = max_qty
        self.product.project.configure(self.shape.settings(max_qty))

    def list_shops(self, shops):
        self.model.shops = set(shops)
        self.product.fill("shops", [[shop] for shop in sorted(shops)])

    def run(self):
        stopped = self.product.run(False, self.through_dbt)
        self.model.run()
        self.compare()
        assert stopped == (self.model.run_state == "stopped")

    def run_twice(self):
        self.run()
        before, waiting = self._lasting(), self.model.waiting()
        self.run()
        if waiting == self.model.waiting():
            assert self._lasting() == before, "running again changed a fact or an entry"

    def refresh(self):
        self.product.run(True, self.through_dbt)
        self.model.run(full_refresh=True)
        self.compare(fates=False)

    def refresh_twice(self):
        self.refresh()
        before, waiting = self._lasting(), self.model.waiting()
        self.refresh()
        if waiting == self.model.waiting():
            assert self._lasting() == before, "a second full refresh changed a fact or an entry"

    def _lasting(self):
        return self.facts, {entry.entry_id: entry.state for entry, _ in self.entries}

    def decide_batch(self, pick, accept):
        if self.model.waiting():
            name = choose(self.model.waiting(), pick)
            self.product.accept(name, self.through_dbt) if accept else self.product.reject(name)
            self.model.accept(name) if accept else self.model.reject(name)
            self.compare()

    def correct(self, pick, cells, waive=(), closed_too=False):
        entries = [entry for entry in self.model.entries if not entry.erased] if closed_too else None
        if entry := self._entry(pick, entries):
            outcome = self.product.correct(self.entry_ids[entry], cells, waive)
            assert outcome == self.model.correct(entry, entry.row._replace(**cells), waive)
            self.compare()

    def decide(self, pick, verb):
        if entry := self._entry(pick):
            self.product.decide(verb, self.entry_ids[entry])
            if verb == "drop":
                self.model.drop(entry)
            elif verb == "return":
                self.model.close(entry, "returned")
            else:
                entry.state = "in_review"
            self.compare()

    def _entry(self, pick, entries=None):
        return choose(self.model.open_entries() if entries is None else entries, pick)

    def retain(self, days_later):
        if self.shape.retention and self.model.run_state != "never_run":
            self.model.retain(days_later)
            self.clock.move_to(START + timedelta(self.model.day))
            self.product.retain()
            self.compare()

    def compare(self, fates=True):
        model, content = self.model, self.shape.content
        self.facts = Counter(
            content(Row(*(value and str(value) for value in row))) for row in self.product.facts()
        )
        same("facts", self.facts, Counter(map(content, model.fact_rows())))
        if self.shape.keyed:
            assert len({fact[0] for fact in self.facts}) == self.facts.total(), "a key is in the facts twice"

        self.entries = self.product.entries()
        found = {
            e.entry_id: (
                content(row),
                e.state,
                *sorted(e.reasons),
                e.age_runs,
                e.would_pass,
                bool(e.erased_at),
            )
            for e, row in self.entries
        }
        expected = {
            e: (
                content(e.row),
                e.state,
                *sorted(e.reasons),
                model.clock - e.since if e.is_open else None,
                e.would_pass,
                e.erased,
            )
            for e in model.entries
            if not e.deleted
        }
        same("entries", Counter(found.values()), Counter(expected.values()))
        self._match(found, expected)
        assert self.product.status() == model.status()

        records, self.records_seen = self._new_records()
        assert all(state == "stopped" or sum(counts.values()) == rows for _, state, rows, counts in records)
        # A full refresh adds a record for each batch from which it moves rows to the quarantine.
        assert (records if fates else records[: len(model.records)]) == model.records
        model.records.clear()

    def _new_records(self):
        records = self.product.records()
        return records[self.records_seen :], len(records)

    def _match(self, found, expected):
        """A ledger's identical entries differ by their number alone, which only the state table shows."""
        numbers = self.product.query(
            "select entry_id, occurrence from @fct__qgate_entries order by occurrence"
        )
        free = [id for id, _ in numbers if id and id not in self.entry_ids.values()]
        for entry in sorted(expected.keys() - self.entry_ids.keys(), key=lambda entry: repr(entry.identity)):
            self.entry_ids[entry] = next(id for id in free if found[id] == expected[entry])
            free.remove(self.entry_ids[entry])


def choose(options, pick):
    return options[-1 - pick % len(options)] if options else None


def same(what, product, model):
    only_product, only_model = list((product - model).elements()), list((model - product).elements())
    assert product == model, f"{what}: only the product has {only_product}; only the model has {only_model}"
