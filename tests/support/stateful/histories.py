"""Random histories, and the shortest part of one that still goes wrong."""

import time

from .rows import Row, Shape

SHAPES = [
    Shape("keep", order_by=True),
    Shape("delete", order_by=True),
    Shape("keep", keyed=False, repeats="skip"),
    Shape("keep", unique=True),
    Shape("delete", batch=False),
    Shape("keep", order_by=True, feed=True),
    Shape("delete", keyed=False, repeats="post"),
    Shape("keep", batch=False, order_by=True),
    Shape("delete", order_by=True, unique=True, feed=True),
    Shape("keep", retention=True),
    Shape("delete", keyed=False, batch=False),
    Shape("keep", order_by=True, ignores_version=True),
    Shape("delete", batch=False, order_by=True, unique=True),
    Shape("keep", keyed=False, batch=False, retention=True),
    Shape("delete"),
    Shape("delete", keyed=False, repeats="skip"),
]

# Few values, so that rows meet. The limit on qty is 100, 200 or 500.
QUANTITIES = ["1", "2", "150", "300", "999", "x", None]
QUANTITY_WEIGHTS = [5, 4, 3, 2, 4, 1, 0.5]


class Author:
    """Chooses steps by what the model holds, so that most of them do something."""

    def __init__(self, pair, random):
        self.pair, self.model, self.shape, self.random = pair, pair.model, pair.shape, random
        self.days = 0

    def steps(self):
        """Each is the name of a method of `Pair`, and its arguments."""
        yield from self.deliver()
        while True:
            weights = self._weights()
            yield from self.random.choices(list(weights), list(weights.values()))[0]()

    def _weights(self):
        shape, model, entries = self.shape, self.model, self.pair.entries
        has_rows, has_held = bool(model.source), bool(entries("held"))
        # Under `keep`, a ledger refuses to lose lines and gain others in one batch, or with new SQL.
        guarded = not shape.keyed and shape.when_gone == "keep"
        edits = has_rows and not (guarded and shape.batch)
        return {
            self.deliver: 5,
            self.send_again: 5 * has_rows,
            self.send_late: 2 * has_rows,
            self.edit: 3 * edits,
            self.delete: 2 * edits,
            self.purge: 1 * has_rows,
            self.bad_day: 1 * shape.batch,
            self.end_stop: 5 * bool(model.stops),
            self.change_rules: 3,
            self.change_columns: 0.7 * (shape.batch or not guarded),
            self.run_again: 2.5,
            self.correct: 12 * has_held,
            self.correct_late: 0.7 * bool(entries("superseded", "withdrawn", "dropped", "returned")),
            self.close: 3 * has_held,
            self.amend: 2 * bool(entries("restored")),
            self.undo: 3 * bool(entries("restored", "dropped", "returned")),
            self.retain: 2 * (shape.retention and has_held),
        }

    def _one(self, options):
        return self.random.choice(list(options))

    def _often(self, share):
        return self.random.random() < share

    def _run(self):
        if self._often(0.8):
            yield ("refresh",) if self._often(0.1) else ("run",)

    def _day(self):
        self.days += 1
        return f"d{self.days:02}"

    def _row(self, day):
        shape = self.shape
        odd_versions = [] if shape.ignores_version else ["x", None]
        return Row(
            day,
            self._one([*"AAAABBBCCCDDE" * 2, "lower", None]),
            self.random.choices(QUANTITIES, QUANTITY_WEIGHTS)[0],
            self._one([*"112233445566", *odd_versions]) if shape.keyed else "1",
            "S2" if self._often(0.15) else "S1",
            self._one(["K1", "K2", "K3", None]) if shape.unique else None,
            "D" if shape.feed and self._often(0.2) else "U",
        )

    def _rows(self, day, most):
        rows = [self._row(day) for _ in range(self.random.randint(1, most))]
        if self.shape.keyed and not self.shape.order_by and self._often(0.8):
            # Otherwise nearly every row would tie.
            taken = {row.id for row in self.model.source if row.day == day or not self.shape.batch}
            rows = list({row.id: row for row in rows if row.id not in taken}.values())
        return rows + rows[:1] * self._often(0.1 if self.shape.keyed else 0.4)

    def _cells(self, names):
        row = self._row(None)
        return {name: getattr(row, name) for name in self.random.sample(names, self._one([1, 1, 2]))}

    def deliver(self):
        for _ in range(self._one([1, 1, 1, 2, 3])):
            yield "send", *self._rows(self._day(), 4)
        yield from self._run()

    def send_again(self):
        """A row comes again, perhaps with another cell changed. Often it is one that a person has decided."""
        decided = [entry.version.sent for *_, entry in self.model.entries("restored", "dropped", "returned")]
        row = self._one(decided if decided and self._often(0.7) else self.model.source)
        cells = self._cells(["version", "version", "shop", "code"]) if self._often(0.7) else {}
        if self.shape.keyed and not self.shape.batch and not self.shape.order_by:
            yield "delete", *(each for each in self.model.source if each.id == row.id)
        yield "send", row._replace(day=self._day(), note=None, **cells)
        yield from self._run()

    def send_late(self):
        yield "send", *self._rows(self._one(self.model.source).day, 2)
        yield from self._run()

    def edit(self):
        for _ in range(self._one([1, 1, 2])):
            yield "edit", self._one(self.model.source), self._cells(["qty", "qty", "version", "shop", "code"])
        yield from self._run()

    def delete(self):
        row = self._one(self.model.source)
        yield "delete", *([row] if self._often(0.5) else [r for r in self.model.source if r.id == row.id])
        yield from self._run()

    def purge(self):
        day = self._one(self.model.source).day
        yield "delete", *(row for row in self.model.source if row.day == day)
        yield from self._run()

    def bad_day(self):
        """In one batch, which may be an old one, or spread over several."""
        late = self.model.source and self._often(0.2)
        days = (
            [self._one(self.model.source).day] if late else [self._day() for _ in range(self._one([1, 1, 3]))]
        )
        ids = self.random.sample("ABCDE", 4)
        bad = [
            self._row(days[n % len(days)])._replace(id=id, qty="x", op="U") for n, id in enumerate(ids[1:])
        ]
        yield "send", *bad, self._row(days[0])._replace(id=ids[0])
        yield ("run",)

    def end_stop(self):
        batch = self._one(self._one(self.model.stops))
        rows = [row for row in self.model.source if row.day == batch]
        can_edit = self.shape.keyed or self.shape.when_gone == "delete" or not self.model.taken.get(batch)
        if can_edit and self._often(0.25):
            yield from (("edit", row, {"qty": "2"}) for row in rows if row.qty == "x")
            yield ("run",)
            return
        if self._often(0.25):
            yield "delete", *rows
            yield ("run",)
        yield self._one(["accept", "reject"]), batch

    def change_rules(self):
        if self._often(0.5):
            yield "edit_rule", self._one(sorted({100, 200, 500} - {self.model.rules.max_qty}))
        else:
            yield "list_shops", sorted(self.model.rules.shops ^ {"S2"})
        yield (self._one(["run", "run", "evict", "refresh"]),)

    def change_columns(self):
        yield (self._one(["add_column", "rename_column"]),)

    def run_again(self):
        yield (self._one(["run", "refresh", "refresh", "evict"]),)

    def _fix(self, row, reasons):
        """Cells and waivers that mostly mend these reasons."""
        # The model knows an entry by its row, so a fix gives no row that upstream or another fix gives.
        place = QUANTITIES.index(row.qty) if row.qty in QUANTITIES else 8
        qty = f"{place + 1}{self._one('12')}"
        cures = {
            "qty_type": {"qty": qty},
            "qty_range": {"qty": qty},
            "version_type": {"version": self._one("2467")},
            "shop_known": {"shop": "S3"},
            "code_unique": {"code": self._one(["K1", "K4", "K5", "K6"])},
        }
        cells, waive = {}, []
        for reason in sorted(reasons & cures.keys()):
            if not reason.endswith("_type") and self._often(0.3):
                waive.append(reason)
            elif self._often(0.93):
                cells |= cures[reason]
        return cells | ({"qty": qty} if self._often(0.1) else {}), waive

    def correct(self):
        name, (_, row, entry) = self._one(self.pair.entries("held").items())
        cells, waive = self._fix(row, entry.reasons | self.model.rules.failed_by(row) - entry.version.waives)
        yield "correct", name, cells, sorted({*waive, *entry.version.waives})

    def correct_late(self):
        name, (_, row, entry) = self._one(
            self.pair.entries("superseded", "withdrawn", "dropped", "returned").items()
        )
        yield "correct", name, *self._fix(row, entry.reasons)

    def amend(self):
        name, (_, row, entry) = self._one(self.pair.entries("restored").items())
        yield "amend", name, self._fix(row, {"qty_type"})[0], sorted(entry.decision.waives)

    def close(self):
        name = self._one(self.pair.entries("held"))
        yield self._one([("drop", name), ("send_back", name), ("drop", name, self.shape.keyed)])

    def undo(self):
        name, (key, _, entry) = self._one(self.pair.entries("restored", "dropped", "returned").items())
        # The model cannot follow an entry that another patch changes once its own is gone.
        others = [patch for patch in self.model.keys[key].patches if patch is not entry.decision]
        if not any(patch.applies_to(entry.version.sent) for patch in others):
            yield "undo", name

    def retain(self):
        yield ("hold", self._one(self.pair.entries("held"))) if self._often(0.6) else ("expire",)


def shrunk(history, fails, seconds):
    """Leave out steps, and then rows, for as long as `fails(history)` holds and there is time."""
    deadline = time.monotonic() + seconds
    for shorter in (_without_a_step, _without_a_row, _without_a_step):
        place = len(history) - 1
        while place >= 0 and time.monotonic() < deadline:
            smaller = next(filter(fails, shorter(history, place)), None)
            stays = smaller and len(smaller) == len(history)
            history, place = smaller or history, place if stays else place - 1
    return history


def _without_a_step(history, place):
    yield history[:place] + history[place + 1 :]


def _without_a_row(history, place):
    step = history[place]
    for number in range(1, len(step)) if step[0] in ("send", "delete") and len(step) > 2 else ():
        yield [*history[:place], step[:number] + step[number + 1 :], *history[place + 1 :]]


def printed(history):
    return "\n".join(f"pair.{name}({', '.join(map(repr, values))})" for name, *values in history)
