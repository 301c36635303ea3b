"""The real gate, with steps that are cheap enough to take thousands of."""

import contextlib
from datetime import date

from dbt_qgate import api
from dbt_qgate.expectations.compiler import gate_spec
from dbt_qgate.expectations.spec import load_expectations
from dbt_qgate.gates import running

from .rows import Row, Rules, Shape

PERSON = {"operator": "reviewer", "note": "looked at it"}
SENT = Row._fields[:-1]


class OpenProject(api.Project):
    """Parses once and keeps its session: starting dbt would take most of each step. So new settings go
    into the parsed project as well as into expectations.yml."""

    def __init__(self, consumer):
        super().__init__(consumer.folder, consumer.folder)
        self.consumer = consumer
        self._stack, self._open = contextlib.ExitStack(), None

    def _parse(self):
        return self._parsed or super()._parse()

    def configure(self, rules):
        self.consumer.gate("fct", "orders", rules.columns(), **rules.settings())
        spec = gate_spec("fct", load_expectations(self.directory)["fct"])
        manifest = self._parse().manifest
        node = manifest.nodes["model.shop.fct"]
        node.config.meta["qgate"] = spec
        node.raw_code = f"select {rules.columns()} from {{{{ source('raw', 'orders') }}}}"
        manifest.flat_graph["nodes"]["model.shop.fct"]["config"]["meta"]["qgate"] = spec

    @contextlib.contextmanager
    def session(self):
        self._open = self._open or self._stack.enter_context(super().session())
        try:
            yield self._open
            self._open.commit()
        except BaseException as error:
            self._open = None
            self._stack.__exit__(type(error), error, error.__traceback__)
            raise

    reader = session

    def close(self):
        self._open = None
        self._stack.close()

    def dbt(self, *args):
        self.close()
        return super().dbt(*args)


class Product:
    def __init__(self, consumer):
        consumer.source("orders", SENT)
        consumer.source("shops", ["shop"])
        self.project, self.schema = OpenProject(consumer), consumer.engine.schema
        self.configure(Rules(Shape("keep")))
        self.returned = consumer.folder / "returned.csv"
        with self.project.session() as session:
            self.state = session.call("find_gate", "fct")["state"]
        self.through_dbt, self.dbt_runs = False, 0

    def query(self, sql):
        with self.project.session() as session:
            return [tuple(row.values()) for row in session.query(sql)]

    def start_anew(self):
        with self.project.session() as session:
            state = [self.state[name] for name in session.call("state_tables")]
        for table in (f"{self.schema}.fct", *state):
            self.query(f"drop table if exists {table}")

    def configure(self, rules):
        self.rules = rules
        self.project.configure(rules)

    def fill(self, table, rows):
        self.query(f"delete from {self.schema}.{table}")
        lines = [", ".join("null" if value is None else f"'{value}'" for value in row) for row in rows]
        if lines:
            self.query(f"insert into {self.schema}.{table} values ({'), ('.join(lines)})")

    def run(self, full_refresh=False):
        if self.through_dbt:
            self.through_dbt, self.dbt_runs = False, self.dbt_runs + 1
            (result,) = self.project.dbt("run", "--select", "fct", *["--full-refresh"] * full_refresh)
            assert result.status == "success" or "stopped" in result.message, result.message
            return
        with self.project.session() as session:
            sql = f"select {self.rules.columns()} from {session.source('raw.orders').relation_name}"
            gate = session.call("start_run", session.call("find_gate", "fct"))
            session.call("run", gate, sql, full_refresh)
            session.call("commit", gate)

    def accept(self, batch):
        running._decide(self.project, "fct", batch, "accepted", *PERSON.values())
        self.run()

    def reject(self, batch):
        api.reject(self.project, "fct", batch, **PERSON)

    def correct(self, entry_id, cells, waive, amend):
        cells = {self.rules.qty_name if name == "qty" else name: value for name, value in cells.items()}
        if cells or amend:
            result = api.correct(self.project, "fct", {entry_id: cells}, waive=waive, amend=amend, **PERSON)
        else:
            result = api.restore(self.project, "fct", api.Selection(entry_id), waive=waive, **PERSON)
        return result.rows[0].outcome

    def drop(self, entry_id, whole_key):
        api.drop(self.project, "fct", api.Selection(entry_id), whole_key=whole_key, **PERSON)

    def send_back(self, entry_id):
        self.returned.unlink(missing_ok=True)
        api.return_entries(self.project, "fct", api.Selection(entry_id), self.returned, **PERSON)

    def undo(self, entry_id):
        return bool(api.undo(self.project, "fct", api.Selection(entry_id), **PERSON).changed)

    def evict(self):
        api.evict(self.project, "fct", **PERSON)

    def hold(self, entry_id):
        api.hold(self.project, "fct", api.Selection(entry_id), until=date(2100, 1, 1), **PERSON)

    def retain(self):
        api.retain(self.project)

    def _rows(self, table, first="0"):
        columns = ", ".join(Row._fields[: None if self.rules.has_note else -1])
        found = self.query(
            f"select {first} as first, {columns.replace('qty', self.rules.qty_name)} from {table}"
        )
        rows = ((label, Row(*(value and str(value) for value in row))) for label, *row in found)
        return [(label, self.rules.shape.content(row)) for label, row in rows]

    def facts(self):
        return [row for _, row in self._rows(f"{self.schema}.fct")]

    def open_entries(self):
        """As (id, raw row, number among identical lines, reasons)."""
        raw = dict(self._rows(self.state["raw"], "qgate_entry_id"))
        numbers = dict(self.query(f"select entry_id, occurrence from {self.state['entries']}"))
        return [
            (
                e.entry_id,
                raw[e.entry_id],
                numbers[e.entry_id],
                {r.replace("quantity", "qty") for r in e.reasons},
            )
            for e in api.list_entries(self.project, "fct")
        ]

    def stopped_batches(self):
        (status,) = api.status(self.project, "fct")
        return [each.batch for each in status.stopped_batches]
