"""The real gate, with steps that are cheap enough to take thousands of."""

import contextlib

from dbt_qgate import api, corrections, entries, retention
from dbt_qgate.compiler import gate_spec
from dbt_qgate.entries import Selection
from dbt_qgate.history import FATES
from dbt_qgate.spec import load_expectations

from .rows import Row, Shape

PERSON = {"operator": "reviewer", "note": "looked at it"}
COLUMNS = ", ".join(Row._fields)


def spare_dbt_its_chores(monkeypatch):
    """For each statement dbt builds log events, which is much of the cost of a step."""
    monkeypatch.setattr("dbt.adapters.sql.connections.fire_event", lambda event: None)


class OpenProject(api.Project):
    """Parses once and keeps its session: starting dbt would take most of each step. So new settings go
    into the parsed project as well as into expectations.yml."""

    def __init__(self, consumer):
        super().__init__(consumer.folder, consumer.folder)
        self.consumer = consumer
        self._stack, self._open = contextlib.ExitStack(), None

    def _parse(self):
        return self._parsed or super()._parse()

    def configure(self, settings):
        self.consumer.gate("fct", **settings)
        spec = gate_spec("fct", load_expectations(self.directory)["fct"])
        manifest = self._parse().manifest
        manifest.nodes["model.shop.fct"].config.meta["qgate"] = spec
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
        consumer.source("orders", ["day", *Row._fields])
        consumer.source("shops", ["shop"])
        consumer.gate("fct", "orders", **Shape(keyed=True, batch=True).settings(max_qty=10))
        self.project, self.schema = OpenProject(consumer), consumer.engine.schema
        self.returned = consumer.folder / "returned.csv"
        self.dbt_runs = 0

    def query(self, sql):
        with self.project.session() as session:
            return [tuple(row.values()) for row in session.query(sql.replace("@", f"{self.schema}."))]

    def start_anew(self):
        with self.project.session() as session:
            tables = ["fct", *(f"fct__qgate_{name}" for name in session.call("state_tables"))]
        for table in tables:
            self.query(f"drop table if exists @{table}")
        self.raw_rows = {}

    def fill(self, table, rows):
        self.query(f"delete from @{table}")
        lines = [", ".join("null" if value is None else f"'{value}'" for value in row) for row in rows]
        if lines:
            self.query(f"insert into @{table} values ({'), ('.join(lines)})")

    def run(self, full_refresh, through_dbt):
        """Returns whether the model errors with a stop."""
        if through_dbt:
            self.dbt_runs += 1
            (result,) = self.project.dbt("run", "--select", "fct", *["--full-refresh"] * full_refresh)
            assert result.status == "success" or "stopped;" in result.message, result.message
            return result.status == "error"
        with self.project.session() as session:
            sql = f"select * from {session.source('raw.orders').relation_name}"
            gate = session.call("find_gate", "fct")
            session.call("start_run", gate)
            session.call("bind_gate", gate, session.call("describe", sql))
            outcome = session.call("run", gate, sql, full_refresh)
            session.call("commit", gate)
        return outcome["stopped"]

    def accept(self, batch, through_dbt):
        if through_dbt:
            self.dbt_runs += 1
            api.accept(self.project, "fct", batch or "", **PERSON)
            return
        with self.project.session() as session:
            gate = session.call("open_gate", "fct")
            waiting = session.query(f"select * from {session.call('waiting_batches', gate)} b")
            (take,) = (record["take"] for record in waiting if record["batch"] == batch)
            session.call("decide_batch", gate, take, "accepted", *PERSON.values())
        self.run(full_refresh=False, through_dbt=False)

    def reject(self, batch):
        api.reject(self.project, "fct", batch or "", **PERSON)

    def correct(self, entry_id, cells, waive):
        if cells:
            result = corrections.correct(self.project, "fct", {entry_id: cells}, waive=waive, **PERSON)
        else:
            result = corrections.restore(self.project, "fct", Selection(entry_id), waive=waive, **PERSON)
        return result.rows[0].outcome

    def decide(self, verb, entry_id):
        self.returned.unlink(missing_ok=True)
        if verb == "return":
            corrections.return_entries(self.project, "fct", Selection(entry_id), self.returned, **PERSON)
        else:
            getattr(entries, verb)(self.project, "fct", Selection(entry_id), **PERSON)

    def retain(self):
        retention.retain(self.project)

    def facts(self):
        return self.query(f"select {COLUMNS} from @fct")

    def entries(self):
        """Each entry with its raw row, which is remembered from before it was erased."""
        raw = {
            id: Row(*row) for id, *row in self.query(f"select qgate_entry_id, {COLUMNS} from @fct__qgate_raw")
        }
        self.raw_rows |= raw
        listed = api.list_entries(self.project, "fct", Selection(state="all"))
        assert set(raw) == {entry.entry_id for entry in listed if not entry.erased_at}
        return [(entry, self.raw_rows[entry.entry_id]) for entry in listed]

    def status(self):
        (status,) = api.status(self.project, "fct")
        stopped = [each.batch for each in status.stopped_batches]
        return status.run_state, status.data_state, status.oldest_age_runs, stopped

    def records(self):
        return [
            (
                each.batch,
                each.state,
                each.rows,
                {fate: count for fate in FATES if (count := getattr(each, fate))},
            )
            for each in api.runs(self.project, "fct")
        ]
