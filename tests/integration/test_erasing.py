"""Erasing beyond an entry's raw row: stops, patches, labels, shared tables, and an engine's refusals."""

import contextlib
import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from dbt_qgate import api
from support.stateful.product import PERSON

RETENTION = {"redact_after_days": 14, "delete_after_days": 90}
SUSPECT = {"name": "suspect", "column": "text", "type": "regex", "pattern": "SECRET", "forbid": True}
ALL = api.Selection(all=True)


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2020, 3, 1, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


def gate(consumer, select="*", name="fct", **settings):
    consumer.source("notes")
    consumer.gate(
        name, "notes", select, **{"key": ["id"], "rules": [SUSPECT], "retention": RETENTION, **settings}
    )


def land(consumer, *lines, header="id,text"):
    api.load(consumer.project, "raw.notes", [consumer.write("notes.csv", "\n".join([header, *lines, ""]))])


def texts(consumer, table):
    return [text for (text,) in consumer.rows(table, "text") if text]


def test_a_stop_has_the_clock_and_the_holds_of_an_entry(consumer, clock):
    gate(consumer, stop={"max_ratio": 0.4, "min_failed": 1})
    project = consumer.project
    for batch in "123":
        land(consumer, f"A{batch},SECRET{batch}", f"B{batch},passes{batch}")
    consumer.run(ok=False)
    assert (
        api.hold(
            project, "fct", api.Selection(where={"id": "B2"}), until=datetime(2020, 4, 1), **PERSON
        ).stops
        == 1
    )
    assert api.hold(project, "fct", api.Selection(batch="3"), until=datetime(2020, 4, 1), **PERSON).stops == 1

    clock.shift(timedelta(14))
    with pytest.raises(api.InputError, match="have expired"):
        api.accept(project, "fct", "1", **PERSON)
    assert [len(api.inspect_batch(project, "fct", batch, operator="reviewer").sample) for batch in "12"] == [
        0,
        2,
    ]
    assert api.retain(project, dry_run=True).gates[0].parked == api.retain(project).gates[0].parked == 2
    kept = ["SECRET2", "SECRET3", "passes2", "passes3"]
    assert texts(consumer, "notes") == texts(consumer, "fct__qgate_parked") == kept
    assert [(stop.name, stop.expires_at.month) for stop in api.stopped_batches(project, "fct")] == [
        ("2", 4),
        ("3", 4),
    ]

    clock.shift(timedelta(10))
    api.accept(project, "fct", "2", **PERSON)
    (entry,) = api.list_entries(project, "fct")
    assert (entry.created_at.day, str(entry.expires_at.date())) == (1, "2020-04-01")

    # The rule goes, and the stop would end by itself. But it has expired.
    clock.shift(timedelta(10))
    gate(consumer, rules=[])
    consumer.run()
    api.retain(project)
    assert texts(consumer, "notes") == texts(consumer, "fct") == ["passes2"]
    assert texts(consumer, "fct__qgate_parked") == []

    # A slip in the model stops what has loaded before. Its landed rows are still what the facts come from.
    gate(consumer, "id, 'SECRET' || text as text, _batch, _row", stop={"max_ratio": 0.4, "min_failed": 1})
    consumer.run(ok=False)
    clock.shift(timedelta(14))
    assert api.retain(project).gates[0].parked == 1
    assert texts(consumer, "notes") == ["passes2"]


def test_rows_from_before_retention_are_found_after_the_model_has_changed(consumer, clock):
    settings = {"keep": ["memo"], "when_gone": "keep", "rules": [{**SUSPECT, "pattern": "secret"}]}
    gate(consumer, "id, lower(text) as text, memo, _batch, _row", retention=None, **settings)
    project, header = consumer.project, "id,text,memo"
    land(consumer, "A,SECRET1,private", "B,good,", "C,good,old", header=header)
    land(consumer, "B,SECRET2,", "C,SECRET3,as it came", header=header)
    consumer.run()
    b, c = (api.Selection(where={"id": id}) for id in "BC")
    api.restore(project, "fct", b, waive=["suspect"], **PERSON)
    api.correct(
        project, "fct", {api.list_entries(project, "fct", c)[0].entry_id: {"text": "fixed"}}, **PERSON
    )
    land(consumer, "B,newer,", header=header)
    consumer.run()

    # Another source, whose rows have the same numbers.
    consumer.source("others")
    api.load(project, "raw.others", [consumer.write("others.csv", f"{header}\nX,other,\nY,other,\n")])
    consumer.gate(
        "fct", "others", "id, text, memo, _batch, _row", **{**consumer.gates["fct"], "retention": RETENTION}
    )
    clock.shift(timedelta(14))
    assert api.retain(project).gates[0].landed == 3
    assert (texts(consumer, "notes"), texts(consumer, "others")) == (["good", "good", "newer"], ["other"] * 2)
    assert consumer.rows("fct__qgate_corrections", "id, text, memo") == [
        ("B", None, None),
        ("C", "fixed", "as it came"),
    ]
    assert texts(consumer, "fct__qgate_replaced") == []

    consumer.gate("fct", **{**consumer.gates["fct"], "keep": []})
    consumer.run()
    assert [json.loads(text) for (text,) in consumer.rows("fct__qgate_entries", "labels")] == [
        {"id": id} for id in "ABC"
    ]


def test_a_row_that_cannot_be_traced_is_reported(consumer):
    gate(consumer, "id, text || '!' as text", when_gone="keep")
    land(consumer, "A,SECRET1", "B,good")
    consumer.run()
    model = consumer.folder / "models/fct.sql"
    model.write_text(model.read_text() + " where id <> 'A'")
    assert "Delete those yourself" in api.drop(consumer.project, "fct", ALL, **PERSON).problem


@pytest.mark.engines("duckdb", "postgres")
def test_gates_over_one_table_erase_a_resent_row_in_turn(consumer):
    names = ["one", "two", "three", "four"]
    for name in names:
        gate(consumer, name=name)
    land(consumer, "A,SECRET1", "B,good")
    consumer.run()
    for name in names:
        api.drop(consumer.project, name, ALL, **PERSON)
    land(consumer, "A,SECRET1", "C,good")
    consumer.run("--threads", "4")
    assert texts(consumer, "notes") == ["good", "good"]
    assert [consumer.rows(name, "id") for name in names] == [[("B",), ("C",)]] * 4


@pytest.mark.engines("duckdb")
def test_a_duckdb_file_is_replaced_whole_or_not_at_all(consumer):
    gate(consumer)
    land(consumer, "A,SECRET1", "B,good")
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('fct'), raw=true) }}")
    consumer.run()
    consumer.sql(
        "create table own (id integer primary key); insert into own values (1); "
        "comment on table own is 'mine'"
    )
    api.drop(consumer.project, "fct", ALL, **PERSON)
    file = consumer.folder / "warehouse.duckdb"
    file.chmod(0o640)
    with contextlib.closing(consumer.engine.connect()):
        assert "could not be replaced with a clean copy" in consumer.qgate("retain")
    assert api.retain(consumer.project).left_in_files == []
    assert (b"SECRET1" in file.read_bytes(), file.stat().st_mode & 0o777) == (False, 0o640)
    assert (consumer.rows("held"), consumer.rows("own"), texts(consumer, "fct")) == ([], [(1,)], ["good"])
    assert consumer.sql("select comment, has_primary_key from duckdb_tables() where table_name = 'own'") == [
        ("mine", True)
    ]
    written = file.stat().st_ino
    api.retain(consumer.project)
    assert file.stat().st_ino == written


@pytest.mark.engines("postgres")
def test_postgres_says_what_it_could_not_clear(consumer):
    engine = consumer.engine
    gate(consumer)
    land(consumer, "A,SECRET1", "A,SECRET1")
    consumer.run()
    statistics = f"select most_common_vals::text from pg_stats where schemaname like '{engine.schema}%'"
    assert "SECRET1" in str(engine.sql(statistics))
    with contextlib.closing(engine.connect()) as reader:
        reader.cursor().execute("set transaction isolation level repeatable read; select 1")
        api.drop(consumer.project, "fct", ALL, **PERSON)
        assert "SECRET1" not in str(engine.sql(statistics))
        assert "an older transaction" in consumer.qgate("retain")

    role, schemas = engine.schema, f"schema {engine.schema}, {engine.schema}_qgate"
    engine.sql(
        f"create role {role} login; grant all on {schemas} to {role}; "
        f"grant all on all tables in {schemas} to {role}"
    )
    consumer.write(
        "profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": {**engine.profile(), "user": role}}}}
    )
    try:
        assert any("vacuum (full, analyze)" in consumer.qgate("retain") for _ in range(10))
    finally:
        engine.sql(f"drop owned by {role}; drop role {role}")
