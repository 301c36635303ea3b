"""The steps that Hypothesis chooses among."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from .rows import Row, Shape

SHAPES = [
    Shape(keyed=True, batch=True, order_by=True),
    Shape(keyed=False, batch=True),
    Shape(keyed=True, batch=False, order_by=True),
    Shape(keyed=True, batch=True),
    Shape(keyed=False, batch=False, references=False, retention=False),
    Shape(keyed=True, batch=False),
    Shape(keyed=True, batch=True, order_by=True, ignores_version=True, retention=False),
    Shape(keyed=True, batch=True, order_by=True, references=False, retention=False),
    Shape(keyed=False, batch=False),
    Shape(keyed=True, batch=False, order_by=True, ignores_version=True, references=False),
]

# Few values, so that rows meet. The limit on qty is 5, 10 or 50.
IDS = [*"AAAABBBCCDE", "lower", None]
QUANTITIES = ["1", "1", " 1", "2", "2", "3", "7", "7", "20", "20", "99", "x", None]
VERSIONS = [*"1112223344", "x", None]


def rows_of(quantities, least, most):
    values = (IDS, quantities, VERSIONS, ["S1"] * 5 + ["S2"])
    return st.lists(st.builds(Row, *map(st.sampled_from, values)), min_size=least, max_size=most)


rows, bad_rows = rows_of(QUANTITIES, 1, 4), rows_of(["20", "99", "x", "2"], 4, 5)
good_rows = st.lists(
    st.builds(Row, *map(st.sampled_from, ("FFGH", ["1", " 1", "2"], "1234", ["S1"]))), min_size=1, max_size=4
)
picks, often = st.integers(0, 5), st.sampled_from([True, True, False])
cells = st.sampled_from([{"qty": "1"}, {"qty": "2"}, {"qty": "20"}, {"qty": "1", "shop": "S1"}])


class Machine(RuleBasedStateMachine):
    """`take(step, *values)` takes a step of a `Pair`."""

    def __init__(self, pair, take):
        super().__init__()
        self.model, self.take = pair.model, take

    @initialize(rows=rows_of(QUANTITIES, 3, 5))
    def start(self, rows):
        self.take("deliver", rows)
        self.take("run")

    def _then(self, run):
        if run:
            self.take("run")

    @rule(rows=rows, run=often)
    def deliver(self, rows, run):
        self.take("deliver", rows)
        self._then(run)

    @rule(deliveries=st.lists(rows | bad_rows, min_size=2, max_size=4))
    def deliver_several(self, deliveries):
        for each in deliveries:
            self.take("deliver", each)
        self.take("run")

    @rule(deliveries=st.lists(good_rows, min_size=1, max_size=4))
    def deliver_good_versions(self, deliveries):
        self.deliver_several(deliveries)

    @rule(rows=bad_rows, accept=st.sampled_from([None, True, False]))
    def deliver_a_bad_day(self, rows, accept):
        self.take("deliver", rows)
        self.take("run")
        if accept is not None and self.model.waiting():
            self.take("decide_batch", 0, accept)

    @rule(pick=picks, rows=rows_of(QUANTITIES, 0, 2), run=often)
    def resend(self, pick, rows, run):
        self.take("resend", pick, rows)
        self._then(run)

    @rule(pick=picks, rows=rows | bad_rows, run=often)
    def append_late(self, pick, rows, run):
        self.take("append_late", pick, rows)
        self._then(run)

    @precondition(lambda self: self.model.shape.batch and len(self.model.source) > 2)
    @rule(pick=picks)
    def purge(self, pick):
        self.take("purge", pick)

    @rule(max_qty=st.sampled_from([5, 10, 50]), run=often)
    def edit_rules(self, max_qty, run):
        self.take("edit_rules", max_qty)
        self._then(run)

    @precondition(lambda self: self.model.shape.references)
    @rule(run=often)
    def add_or_remove_a_parent(self, run):
        self.take("list_shops", sorted(self.model.shops ^ {"S2"}))
        self._then(run)

    @rule(step=st.sampled_from(["refresh", "refresh", "run_twice", "refresh_twice"]))
    def run_again(self, step):
        self.take(step)

    @precondition(lambda self: self.model.waiting())
    @rule(pick=picks, accept=st.booleans())
    def decide_batch(self, pick, accept):
        self.take("decide_batch", pick, accept)

    @precondition(lambda self: self.model.waiting())
    @rule(pick=picks, rows=rows)
    def replace_stopped(self, pick, rows):
        self.take("replace_stopped", pick, rows)
        self.take("run")

    @precondition(lambda self: self.model.open_entries())
    @rule(
        pick=picks,
        cells=cells,
        version=st.sampled_from([None] * 4 + ["1", "3"]),
        closed_too=often.map(lambda b: not b),
    )
    def reinsert(self, pick, cells, version, closed_too):
        self.take("correct", pick, cells | ({"version": version} if version else {}), [], closed_too)

    @precondition(lambda self: self.model.open_entries())
    @rule(pick=picks, waive=st.sampled_from([[], ["qty_range"]]))
    def restore(self, pick, waive):
        self.take("correct", pick, {}, waive)

    @precondition(lambda self: self.model.open_entries())
    @rule(pick=picks, verb=st.sampled_from(["drop", "return", "claim"]))
    def decide(self, pick, verb):
        self.take("decide", pick, verb)

    @precondition(lambda self: self.model.shape.retention and self.model.entries)
    @rule(days_later=st.sampled_from([1, 8, 8, 100]))
    def retain(self, days_later):
        self.take("retain", days_later)
