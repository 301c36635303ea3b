"""`qgate load`, from a user's own project."""

import subprocess
import sys

import openpyxl
import pyarrow as pa
import pytest
from dbt_common.events.event_manager_client import add_callback_to_manager
from dbt_qgate import landing
from dbt_qgate.errors import WarehouseError
from dbt_qgate.warehouse import bulk

AWKWARD = 'id,"Unit ""price"" %s?",select\n007,null,""\n8,"a\r\nb\\.",\n'


@pytest.fixture(autouse=True)
def no_gates_yet(consumer):
    consumer.write("expectations.yml", {"gates": {}})


def columns(consumer, table):
    with consumer.project.session() as session:
        return landing.SourceTable(session, session.source(f"raw.{table}")).columns()


def test_files_land_as_written_once_each_in_rising_batches(consumer):
    consumer.source("orders")
    first = consumer.write("1.csv", AWKWARD)
    copy = consumer.write("copy.csv", AWKWARD)
    second = consumer.write("2.csv", 'SELECT;ID;unit "price" %s?;note\nx;9;1,5;new\n')

    landed = consumer.json("load", "raw.orders", first, copy, second)

    assert [
        (file["batch"], file["rows"], file["already_landed"], file["new_columns"]) for file in landed
    ] == [
        (1, 2, False, []),
        (1, 2, True, []),
        (2, 1, False, ["note"]),
    ]
    assert consumer.rows("orders") == [
        ("007", "null", "", 1, 1, None),
        ("8", "a\r\nb\\.", None, 1, 2, None),
        ("9", "1,5", "x", 2, 1, "new"),
    ]
    assert consumer.rows("orders__qgate_files", "name, batch, row_count") == [
        ("1.csv", 1, 2),
        ("2.csv", 2, 1),
    ]

    consumer.sql("delete from orders")
    assert landing.load(consumer.project, "raw.orders", [first])[0].already_landed
    consumer.sql("drop table orders")
    assert landing.load(consumer.project, "raw.orders", [first])[0].batch == 3


def test_a_bad_file_lands_nothing_and_the_message_says_what_did(consumer):
    consumer.source("orders")
    good = consumer.write("good.csv", "id,qty\n1,2\n")
    # The fault lies past the first block, after rows and two new columns were written.
    cut = consumer.write("cut.csv", "id,qty,note\nshort\n" + f"2,3,{'x' * 100}\n" * 25_000 + "4,")
    later = consumer.write("later.csv", "id,qty\n5,6\n7,8,9\n")

    message = consumer.qgate("load", "raw.orders", good, cut, later, status=2)

    assert "cut.csv, line 25003: the file is cut off" in message
    assert "good.csv: landed 1 row as batch 1.\ncut.csv: not landed.\nlater.csv: not tried" in message
    assert consumer.rows("orders") == [("1", "2", 1, 1)]

    landing.load(consumer.project, "raw.orders", [later])
    assert consumer.rows("orders") == [
        ("1", "2", 1, 1, None),
        ("5", "6", 2, 1, None),
        (None, None, 2, 2, "7,8,9"),
    ]


def test_the_gate_says_which_columns_a_file_needs(consumer):
    consumer.source("orders")
    declared = {"day": "date", "coupon": {"optional": True}}
    consumer.gate("fct_orders", "orders", key=["order_id"], columns=declared)
    renamed = consumer.write("renamed.csv", "number,day\n1,2026-03-04\n")
    message = consumer.qgate("load", "raw.orders", renamed, status=2)
    assert "Missing: order_id\n  New:     number\n" in message
    assert columns(consumer, "orders") == []

    good = consumer.write("good.csv", "Order ID,DAY,shop\n1,31.03.2026,x\n")
    assert "formats: ['%Y-%m-%d', '%d.%m.%Y']" in str(
        landing.load(consumer.project, "raw.orders", [good])[0].hints
    )
    assert columns(consumer, "orders") == ["order_id", "day", "shop", "coupon", "_batch", "_row"]

    shorter = consumer.write("shorter.csv", "order_id,day\n2,2026-03-04\n")
    assert "Missing: shop\n" in consumer.qgate("load", "raw.orders", shorter, status=2)

    with consumer.project.session() as session:
        file = consumer.write("s.csv", "shop,order_id,day\ny,3,z\n4\n")
        staged, _ = landing.stage_file(session, session.source("raw.orders"), file)
        rows = [tuple(row.values()) for row in session.query(f"select * from {staged} order by _row")]
    assert rows == [("3", "z", "y", None, 2, 1, None), (None, None, None, None, 2, 2, "4")]
    assert consumer.rows("orders", "order_id") == [("1",)]


@pytest.mark.engines("sqlite")
def test_a_model_that_renames_columns_asks_for_none_of_its_own(consumer):
    consumer.source("orders")
    consumer.gate("fct_orders", "orders", select="number as order_id", key=["order_id"])
    assert landing.load(consumer.project, "raw.orders", [consumer.write("1.csv", "number\n1\n")])[0].rows == 1


@pytest.mark.engines("sqlite")
def test_files_that_cannot_land_as_they_are(consumer):
    consumer.source("typed", {"id": "integer"})
    consumer.source("orders")
    for source, content, message in [
        ("raw.typed", "id\n007\n", "its column id is INTEGER"),
        ("raw.orders", "id,qty\n", "a header but no rows"),
        ("raw.orders", "id,qty\n1,2\n2,3,5\n3,4,5\n", "2 of 3 rows do not fit the header"),
        ("raw.orders", "id,_batch\n1,2\n", "qgate fills the column _batch itself"),
    ]:
        assert message in consumer.qgate("load", source, consumer.write("f.csv", content), status=2)
    assert consumer.rows("sqlite_master", "name") == [("typed",)]


def test_a_broken_line_never_loads_as_nulls(consumer):
    consumer.source("orders")
    consumer.write("models/staged.sql", "select * from {{ source('raw', 'orders') }}")
    consumer.gate("fct")

    def model(select):
        consumer.write(
            "models/fct.sql", "{{ gate_fct() }}\n" + select.replace("staged", "{{ ref('staged') }}")
        )

    model("select id, qty from staged")
    file = consumer.write("1.csv", "id,qty\nA,1\nB,2\nC,3,4\nD,3,4\nE,3,4\nF,3,4\nTotal,3\n")
    assert "Select `_malformed` in the model" in consumer.qgate("run", "fct", file, status=2)
    model("select id, qty, _malformed from staged")
    assert consumer.json("run", "fct")[0]["reasons"] == {"malformed_row": 4, "total_row": 1}
    assert consumer.rows("fct") == [("A", "1"), ("B", "2")]


@pytest.mark.engines("sqlite")
def test_a_model_may_leave_broken_lines_out_before_there_are_any(consumer):
    consumer.source("orders")
    consumer.gate("fct", when_gone="keep")
    select = "select id from {{ source('raw', 'orders') }} where _malformed is null"
    consumer.write("models/fct.sql", "{{ gate_fct() }}\n" + select)
    consumer.qgate("run", "fct", consumer.write("1.csv", "id,qty\nA,1\n"))
    consumer.qgate("run", "fct", consumer.write("2.csv", "id,qty\nA,1\nB,2\nC\n"))
    assert consumer.rows("fct") == [("A",), ("A",), ("B",)]


@pytest.mark.engines("duckdb")
def test_an_external_source_takes_no_file(consumer):
    file = consumer.write("1.csv", "id\n1\n")
    table = {"name": "orders", "config": {"meta": {"external_location": str(file)}}}
    consumer.write("models/sources.yml", {"sources": [{"name": "raw", "tables": [table]}]})
    assert "an external_location, not a table" in consumer.qgate("load", "raw.orders", file, status=2)


@pytest.mark.engines("sqlite")
def test_check_chooses_the_sheet_that_load_would(consumer):
    consumer.source("orders")
    consumer.gate("fct_orders", "orders", key=["id"])
    book = openpyxl.Workbook()
    for title, rows in {
        "Totals": [["shop", "sum"], ["x", 1]],
        "Rows": [["id", "qty"], [1, 2], [3, 4]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path := consumer.folder / "orders.xlsx")
    assert consumer.json("check", "fct_orders", path)["rows"] == 2


@pytest.mark.engines("sqlite")
def test_check_puts_a_file_in_place_of_its_source_alone(consumer):
    quoting = dict.fromkeys(["database", "schema", "identifier"], False)
    source = {"name": "raw", "schema": "main", "quoting": quoting, "tables": [{"name": "orders"}]}
    consumer.write("models/sources.yml", {"sources": [source]})
    consumer.sql("create table orders_void as select '2' as id")
    consumer.gate("fct_orders", "orders", key=["id"])
    select = "select * from {{ source('raw', 'orders') }} where id not in (select id from main.orders_void)"
    consumer.write("models/fct_orders.sql", "{{ gate_fct_orders() }}\n" + select)
    assert consumer.json("check", "fct_orders", consumer.write("1.csv", "id\n1\n2\n3\n"))["rows"] == 2


@pytest.mark.engines("sqlite")
def test_a_run_that_ends_at_a_bad_file_says_how_to_route_the_others(consumer):
    consumer.source("orders")
    consumer.gate("fct_orders", "orders", key=["id"])
    files = consumer.write("1.csv", "id\n1\n"), consumer.write("2.csv", "")
    message = consumer.qgate("run", "fct_orders", *files, status=2)
    assert message.endswith("To route what landed: qgate run fct_orders\n")
    assert "1 loaded" in consumer.qgate("run", "fct_orders")


def test_the_schema_is_made_and_long_names_stay_apart(consumer):
    schema, stem = f"{consumer.engine.schema}_new", "t" * 60
    tables = [{"name": name, "identifier": stem + name} for name in "ab"]
    consumer.write("models/sources.yml", {"sources": [{"name": "raw", "schema": schema, "tables": tables}]})
    file = consumer.write("1.csv", "id\n1\n")
    try:
        assert [
            landing.load(consumer.project, f"raw.{name}", [file])[0].already_landed for name in "aba"
        ] == [
            False,
            False,
            True,
        ]
    finally:
        if consumer.engine.name == "postgres":
            consumer.sql(f"drop schema if exists {schema} cascade")


@pytest.mark.engines("sqlite", "postgres")
def test_racing_loads_land_a_file_once(consumer):
    consumer.source("orders")
    file = consumer.write("1.csv", "id,qty\n" + "1,2\n" * 300_000)
    consumer.project.dbt("parse")
    command = [sys.executable, "-c", "from dbt_qgate.cli import main; main()", "load", "raw.orders", file]
    loads = [subprocess.Popen(command, cwd=consumer.folder, stdout=subprocess.PIPE, text=True) for _ in "ab"]
    said = sorted(load.communicate()[0] for load in loads)
    assert said == [
        "1.csv: already landed as batch 1; nothing was added.\n",
        "1.csv: landed 300,000 rows as batch 1.\n",
    ]
    assert consumer.sql("select count(*), count(distinct _row) from orders") == [(300_000, 300_000)]


@pytest.mark.engines("sqlite", "duckdb", "postgres")
@pytest.mark.logs
def test_a_refused_value_stays_out_of_the_error_and_the_log(consumer):
    consumer.sql("create table strict_rows (word text check (length(word) < 3))")
    logged = []
    with pytest.raises(WarehouseError) as raised, consumer.project.session() as session:
        add_callback_to_manager(lambda event: logged.append(event.info.msg))
        table = f"{consumer.engine.schema}.strict_rows"
        session.query(f"select * from {table}")
        bulk.insert(session, table, ["word"], [pa.record_batch({"x": [word]}) for word in ("ok", "s3cret")])
    assert "strict_rows" in str(logged)
    assert "s3cret" not in f"{raised.value}{logged}"
    assert consumer.rows("strict_rows") == []
