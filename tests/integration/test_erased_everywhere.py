"""Random histories over a landed table. Once all has expired, no held row's marker is left anywhere.

QGATE_SOAK_STEPS sets the number of steps on each engine, and QGATE_SOAK_SEED picks other histories.
"""

import contextlib
import itertools
import os
import re
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
import time_machine
from dbt_qgate import api
from dbt_qgate.expectations.compiler import gate_spec
from dbt_qgate.expectations.spec import load_expectations
from dbt_qgate.gates import running
from support.stateful.product import PERSON, OpenProject

QUICK_STEPS = {"sqlite": 20, "duckdb": 20, "postgres": 20}
SOAK_STEPS = int(os.environ.get("QGATE_SOAK_STEPS", "0"))
SEED = int(os.environ.get("QGATE_SOAK_SEED", "0"))
HISTORY_STEPS = 20

SHAPES = [{"key": ["id"], "when_gone": "keep"}, {"key": ["id"], "when_gone": "delete"}, {"when_gone": "keep"}]
SETTINGS = {
    "ignore": ["sent"],
    "retention": {"redact_after_days": 14, "delete_after_days": 30},
    "stop": {"max_ratio": 0.6, "min_failed": 3, "max_deleted": 1},
}
SUSPECT = {"name": "suspect", "column": "text", "type": "regex", "pattern": "^bad", "forbid": True}
# A rule that the gate has only while it evicts or refreshes.
LATE = {"name": "late", "column": "text", "type": "regex", "pattern": "^late", "forbid": True}
NOTES = "{{ source('raw', 'notes') }}"
TEXTS = ["text", "trim(text)", "replace(text, ' ', '_')"]
FILTERS = ["1 = 1", f"_batch = (select max(_batch) from {NOTES})"]


class History:
    """Each step is a method. Only rows that must not end as facts have the marker."""

    def __init__(self, consumer, project, clock, number, marker):
        self.consumer, self.project, self.clock, self.marker = consumer, project, clock, marker
        self.random, self.shape = Random(number), SHAPES[number % len(SHAPES)]
        self.numbers, self.bad, self.doomed, self.good, self.told = itertools.count(), [], set(), {}, []
        self.text, self.filter = self.random.choice(TEXTS), FILTERS[0]
        self.through_dbt = False
        self._configure()

    def _configure(self, *rules):
        self.consumer.gate("fct", rules=[SUSPECT, *rules], **self.shape, **SETTINGS)
        sql = f"select id, {self.text} as text, sent, _batch, _row from {NOTES} where {self.filter}"
        self.consumer.write("models/fct.sql", f"{{{{ gate_fct() }}}} {sql}")
        spec = gate_spec("fct", load_expectations(self.consumer.folder)["fct"])
        manifest = self.project._parse().manifest
        node, flat = manifest.nodes["model.shop.fct"], manifest.flat_graph["nodes"]["model.shop.fct"]
        node.config.meta["qgate"] = flat["config"]["meta"]["qgate"] = spec
        node.raw_code = flat["raw_code"] = sql

    def _secret(self, kind):
        return self.random.choice("ABCDEF"), f"{kind} {self.marker}{next(self.numbers)} "

    def _land(self, *rows):
        lines = [f'{id},"{text}",{next(self.numbers)}' for id, text in rows]
        file = self.consumer.write("delivery.csv", "\n".join(["id,text,sent", *lines, ""]))
        (landed,) = api.load(self.project, "raw.notes", [file])
        file.unlink()
        self.told.append(rows)
        self.run()
        return str(landed.batch)

    def _good(self, count):
        return [(f"G{number}", f"good{number}") for number in itertools.islice(self.numbers, count)]

    def _an_entry(self):
        entries = [entry for entry in api.list_entries(self.project, "fct") if entry.has_row]
        return entries and api.Selection(self.random.choice(entries).entry_id)

    def _a_stop(self):
        stops = api.stopped_batches(self.project, "fct")
        return stops and self.random.choice(stops)

    def query(self, sql):
        with self.project.session() as session:
            return [tuple(row.values()) for row in session.query(sql)]

    def run(self, full_refresh=False):
        try:
            self._route(full_refresh)
        except api.InputError as error:
            # A ledger refuses to post lines again that an edit of the SQL has changed, and advises this.
            if "which may be the same lines" not in str(error):
                raise
            self._route(full_refresh=True)

    def _route(self, full_refresh):
        if self.through_dbt:
            (result,) = self.project.dbt("run", "--select", "fct", *["--full-refresh"] * full_refresh)
            if result.status != "success" and "stopped" not in result.message:
                raise api.InputError(result.message)
            return
        with self.project.session() as session:
            sql = session.compiled_sql(session.gate_nodes()["fct"])
            gate = session.call("start_run", session.call("find_gate", "fct"))
            outcome = session.call("run", gate, sql, full_refresh)
            session.call("commit", gate)
            if outcome["erases_later"]:
                session.call("erase_resent_rows", outcome["gate"], sql)

    def deliver(self):
        resent = self.random.sample(self.bad, min(len(self.bad), 1))
        self.bad += [self._secret("bad"), self._secret("bad")]
        # Rows that share a key in one batch would be held, even a good one.
        untied = sorted(set("ABCDEF") - {id for id, _ in [*self.bad[-2:], *resent]})
        good = [*self._good(3), (self.random.choice(untied), f"good{next(self.numbers)}")]
        self.good[self._land(*good, *self.bad[-2:], *resent)] = {text for _, text in good}

    def deliver_a_bad_day(self):
        self._land(*(self._secret("bad") for _ in range(4)), *self._good(1))

    def deliver_a_day_to_reject(self):
        passing = (f"G{next(self.numbers)}", self._secret("passes")[1])
        self.doomed.add(self._land(*(self._secret("bad") for _ in range(4)), passing))

    def tighten_a_rule(self):
        self._land((f"G{next(self.numbers)}", self._secret("late")[1]), *self._good(1))
        self._configure(LATE)
        self.run(full_refresh=True) if self.random.random() < 0.5 else api.evict(
            self.project, "fct", **PERSON
        )
        api.drop(self.project, "fct", api.Selection(reason="late"), **PERSON)
        self._configure(LATE)

    def edit_the_model(self):
        self.text, self.filter = self.random.choice(TEXTS), self.random.choice(FILTERS)
        self.told.append((self.text, self.filter))
        self._configure(LATE)

    def refresh(self):
        self.run(full_refresh=True)

    def accept(self):
        if (stop := self._a_stop()) and not self.doomed & set(stop.batches):
            with contextlib.suppress(api.InputError):  # It may have expired.
                running._decide(self.project, "fct", stop.name, "accepted", *PERSON.values())
            self.run()

    def reject(self):
        if stop := self._a_stop():
            api.reject(self.project, "fct", stop.name, **PERSON)

    def drop(self):
        if entry := self._an_entry():
            assert not api.drop(self.project, "fct", entry, **PERSON).problem

    def correct(self):
        if entry := self._an_entry():
            api.correct(self.project, "fct", {entry.ids[0]: {"text": f"fixed{next(self.numbers)}"}}, **PERSON)

    def waive_and_undo(self):
        if entry := self._an_entry():
            api.restore(self.project, "fct", entry, waive=["suspect"], **PERSON)
            api.undo(self.project, "fct", entry, **PERSON)

    def hold(self):
        until = datetime.now(UTC) + timedelta(20)
        api.hold(self.project, "fct", api.Selection(all=True), until=until, **PERSON)

    def wait(self):
        self.clock.shift(timedelta(self.random.choice([1, 8, 15])))

    def retain(self):
        assert not api.retain(self.project).gates[0].problem

    def take(self, count):
        steps = [name for name in vars(History) if name[0] != "_" and name not in ("query", "take")]
        steps += ["deliver", "deliver", "edit_the_model"]
        self.random.shuffle(steps)
        for name in ["deliver", *steps, *self.random.choices(steps, k=count)][:count]:
            self.told.append(name)
            self.clock.shift(1)
            getattr(self, name)()


@pytest.mark.logs
@pytest.mark.engines(*QUICK_STEPS)
def test_an_expired_marker_is_nowhere(consumer, monkeypatch):
    engine, logged = consumer.engine, []
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "debug")
    monkeypatch.setattr(
        "dbt.adapters.sql.connections.fire_event",
        lambda event: logged.append(str(event.sql) if hasattr(event, "sql") else ""),
    )
    marker = f"SECRET{os.getpid()}x"  # Other tests may share the PostgreSQL server.
    consumer.source("notes")
    consumer.gate("fct", "notes")
    first = 1000 * SEED + list(QUICK_STEPS).index(engine.name)
    project = OpenProject(consumer)

    with (
        time_machine.travel(datetime(2026, 3, 1, tzinfo=UTC), tick=False) as clock,
        contextlib.closing(project),
    ):
        for number in range(first, first + (SOAK_STEPS or QUICK_STEPS[engine.name]) // HISTORY_STEPS):
            history = History(consumer, project, clock, number, marker)
            try:
                history.take(HISTORY_STEPS)
                history.through_dbt = True
                history.deliver()
                history.through_dbt = False
                check_the_end(consumer, history, marker)
            except Exception as error:
                raise AssertionError(f"history {number}, {history.shape}: {history.told}") from error
            assert logged and not any(marker in statement for statement in logged)
            for table in tables(engine):
                engine.sql(f"drop table {table}")


def check_the_end(consumer, history, marker):
    engine, project = consumer.engine, history.project
    stopped = {
        batch
        for (batch,) in history.query(f"select batch from {state(engine)}batches where state = 'stopped'")
    }
    project.close()
    assert holders(consumer, marker) >= {"notes", "fct__qgate_raw", "the files"}, "the search is blind"
    assert (consumer.folder / "logs/dbt.log").exists() and any(consumer.folder.glob("target/run/**/fct.sql"))

    history.clock.shift(timedelta(40))
    # Another test's transaction can keep PostgreSQL from dropping dead rows for a while.
    assert any(not consumer.json("retain")["left_in_files"] for _ in range(10))
    assert holders(consumer, marker) == set()

    good = {text for batch, texts in history.good.items() if batch not in stopped for text in texts}
    assert good <= {text for (text,) in engine.sql("select text from notes")}
    history.filter = FILTERS[0]
    history._configure(LATE)
    history.refresh()
    assert (api.list_entries(project, "fct"), api.stopped_batches(project, "fct")) == ([], [])
    project.close()


def state(engine):
    return f"{engine.schema}{'_qgate' * (engine.name != 'sqlite')}.fct__qgate_"


def tables(engine):
    if engine.name == "sqlite":
        return [name for (name,) in engine.sql("select name from sqlite_master where type = 'table'")]
    listed = f"select table_name from information_schema.tables where table_schema like '{engine.schema}%'"
    return [name for (name,) in engine.sql(listed)]


def holders(consumer, marker):
    """Where the marker is: tables, statistics, and the files of the project and of the database."""
    engine = consumer.engine
    found = {table for table in tables(engine) if marker in str(engine.sql(f"select * from {table}"))}
    # DuckDB's statistics of a block keep the start of a value.
    start = re.compile(f"(bad|late|passes)[ _]S|{marker}".encode())
    if any(start.search(path.read_bytes()) for path in consumer.folder.rglob("*") if path.is_file()):
        found.add("the files")
    if engine.name == "postgres":
        if marker in str(engine.sql("select most_common_vals::text, histogram_bounds::text from pg_stats")):
            found.add("the statistics")
        engine.sql("checkpoint")
        folder = "'base/' || (select oid from pg_database where datname = current_database())"
        content = f"pg_read_binary_file({folder} || '/' || name, 0, 50000000, true)"
        files = f"select {content} from pg_ls_dir({folder}) name"
        if engine.sql(f"select 1 from ({files}) f (bytes) where position('{marker}' in bytes) > 0"):
            found.add("the files")
    return found
