"""Takes each step in the model and in the product, and compares the two."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from .ledger import Ledger
from .model import Gate

START = datetime(2026, 3, 1, tzinfo=UTC)


class Disagreement(AssertionError):
    pass


class Pair:
    """A step takes plain values, and does nothing where it does not apply, so any list can be replayed.

    An entry is named by its row and, in a ledger, its number among identical lines.
    """

    def __init__(self, product, clock, shape):
        self.product, self.clock, self.shape = product, clock, shape
        self.model = (Gate if shape.keyed else Ledger)(shape)
        self.ids, self.outcomes, self.has_run = {}, Counter(), False
        clock.move_to(START)
        product.start_anew()
        self._edit()
        self.list_shops(self.model.rules.shops)

    # Upstream

    def send(self, *rows):
        self.model.source += rows

    def delete(self, *rows):
        for row in rows:
            if row in self.model.source:
                self.model.source.remove(row)

    def edit(self, row, cells):
        if row in self.model.source:
            self.delete(row)
            self.send(row._replace(**cells))

    def list_shops(self, shops):
        self.model.rules = replace(self.model.rules, shops=frozenset(shops))
        self.product.fill("shops", [[shop] for shop in sorted(shops)])

    # The model's author

    def edit_rule(self, max_qty):
        self._edit(max_qty=max_qty)

    def rename_column(self):
        if self.has_run and self.model.rules.qty_name == "qty":
            self._edit(qty_name="quantity")
            self.run(reread=True)

    def add_column(self):
        if self.has_run and not self.model.rules.has_note:
            self.model.add_column()
            self._edit()
            self.run(reread=True)

    def _edit(self, **changes):
        self.model.rules = replace(self.model.rules, **changes)
        self.product.configure(self.model.rules)

    # Runs

    def run(self, refresh=False, reread=False):
        self._deliver()
        self.product.run(refresh)
        self.model.run(refresh, reread)
        self.has_run = True
        self._compare()

    def refresh(self):
        self.run(refresh=True)

    def accept(self, batch):
        if self.model.stop_of(batch):
            self._deliver()
            self.product.accept(batch)
            self.model.accept(batch)
            self._compare("accepted")

    def reject(self, batch):
        if self.model.stop_of(batch):
            self.product.reject(batch)
            self.model.reject(batch)
            self._compare("rejected")

    def _deliver(self):
        self.product.fill("orders", [row[:-1] for row in self.model.source])

    # Reviewers

    def correct(self, entry, cells, waive=()):
        """The entry may have closed since it was exported."""
        self._post(entry, cells, waive, False, ("held", "superseded", "withdrawn", "dropped", "returned"))

    def amend(self, entry, cells, waive=()):
        self._post(entry, cells, waive, True, ("restored",))

    def _post(self, entry, cells, waive, amend, states):
        if found := self._find(entry, *states):
            outcome = self.product.correct(self.ids[entry], cells, waive, amend)
            same("outcome", [outcome], [self.model.correct(*found, cells, waive, amend)])
            self._compare(outcome)

    def drop(self, entry, whole_key=False):
        if found := self._find(entry, "held"):
            self.product.drop(self.ids[entry], whole_key)
            self.model.close(*found, "dropped", whole_key)
            self._compare("dropped")

    def send_back(self, entry):
        if found := self._find(entry, "held"):
            self.product.send_back(self.ids[entry])
            self.model.close(*found, "returned")
            self._compare("returned")

    def undo(self, entry):
        if found := self._find(entry, "restored", "dropped", "returned", erased_too=True):
            same("undone", [self.product.undo(self.ids[entry])], [self.model.undo(*found)])
            self._compare("undone")

    def evict(self):
        if self.has_run:
            self.product.evict()
            self.model.evict()
            self._compare()

    def hold(self, entry):
        if found := self._find(entry, "held"):
            self.product.hold(self.ids[entry])
            self.model.hold(*found)

    def expire(self):
        if self.has_run:
            self.clock.shift(timedelta(days=15))
            self.product.retain()
            self.model.expire()
            self._compare()

    def entries(self, *states):
        """The model's entries that a reviewer has seen open, by the name that a step gives them."""
        named = {self._name(key, row): (key, row, entry) for key, row, entry in self.model.entries(*states)}
        return {name: found for name, found in named.items() if name in self.ids}

    def _name(self, key, row):
        return row if self.shape.keyed else (row, key[1])

    def _find(self, name, *states, erased_too=False):
        found = self.entries(*states).get(name)
        return found[:2] if found and (erased_too or not found[2].erased) else None

    def _compare(self, outcome=None):
        self.outcomes[outcome] += 1
        same("facts", self.product.facts(), self.model.facts().elements())
        # The product stores an entry's row as it came, before any patch.
        found = [
            ((self._name((row, number), row), *sorted(reasons)), id)
            for id, row, number, reasons in self.product.open_entries()
        ]
        held = {
            self._name(key, row): (
                self._name(key, self.shape.content(entry.version.sent)),
                *sorted(entry.reasons),
            )
            for key, row, entry in self.model.entries("held")
        }
        same("open entries", (shown for shown, _ in found), held.values())
        self.ids |= {name: dict(found)[shown] for name, shown in held.items()}
        if self.shape.batch:
            firsts = (min(stop, key=self.model.numbers.get) for stop in self.model.stops)
            same("stopped batches", self.product.stopped_batches(), firsts)


def same(what, product, model):
    product, model = Counter(product), Counter(model)
    if product != model:
        only_product, only_model = list((product - model).elements()), list((model - product).elements())
        raise Disagreement(f"{what}: only the product has {only_product}; only the model has {only_model}")
