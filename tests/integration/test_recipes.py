"""Each recipe of docs/adopting.md, with the page's own settings and SQL, does what the page says."""

import shlex

import pytest
import yaml
from support.manual import blocks

PERSON = ("--operator", "reviewer", "--note", "agreed")


def follow(consumer, heading, **changes):
    settings, model = blocks("adopting.md", "yaml|sql", heading)
    ((name, gate),) = yaml.safe_load(settings)["gates"].items()
    consumer.gate(name, **gate | changes)
    consumer.write(f"models/{name}.sql", model.replace("'shop'", "'raw'").replace("'files'", "'raw'"))


def before(consumer, name, config, table, select="select * from {}"):
    """Builds the model as it was without a gate."""
    sql = select.format(f"{{{{ source('raw', '{table}') }}}}")
    consumer.write(f"models/{name}.sql", f"{{{{ config({config}) }}}}\n{sql}")
    consumer.run()


def states(consumer, gate):
    entries = consumer.json("list", gate, "--state", "all")
    return sorted((*entry["key"].values(), entry["state"]) for entry in entries)


def customers(consumer, *rows):
    text = consumer.engine.text
    columns = {"customer_id": "integer", "email": text, "_fivetran_synced": text}
    consumer.source("customers", columns | {"_fivetran_deleted": "boolean"})
    consumer.deliver("customers", *((number, email, "06:00", False) for number, email in rows))


@pytest.mark.parametrize(("key", "kept"), [(["sold_on"], [("wed", 7)]), ([], [])])
def test_a_table_mart(consumer, key, kept):
    consumer.source("sales", {"sold_on": consumer.engine.text, "amount": "integer"})
    consumer.deliver("sales", ("mon", 5), ("mon", 1), ("tue", 2), ("wed", 7))
    totals = "select sold_on, sum(amount) as revenue from {} group by sold_on"
    before(consumer, "daily_revenue", "materialized='table'", "sales", totals)
    follow(consumer, "A `table` mart", **({} if key else {"key": []}))
    consumer.run()
    consumer.sql("delete from sales where sold_on = 'tue'")
    consumer.deliver("sales", ("mon", 3), ("wed", -100))
    consumer.run()
    assert consumer.rows("daily_revenue") == [("mon", 9), *kept]
    assert [entry["reasons"] for entry in consumer.json("list", "daily_revenue")] == [["revenue_range"]]

    model = consumer.folder / "models/daily_revenue.sql"
    model.write_text(model.read_text().replace("sum(amount)", "sum(abs(amount) * 2)"))
    consumer.run()
    assert consumer.rows("daily_revenue") == [("mon", 18), ("wed", 214)]


def test_an_incremental_model(consumer):
    consumer.source("events", dict.fromkeys(["event_id", "loaded_on", "amount"], "integer"))
    consumer.deliver("events", *((day, day, 10) for day in range(1, 7)))
    before(consumer, "fct_events", "materialized='incremental', unique_key='event_id'", "events")
    consumer.sql("delete from events where loaded_on = 1")
    follow(consumer, "An incremental model")
    consumer.run()
    consumer.sql("update events set amount = 20 where loaded_on in (3, 4)")
    consumer.deliver("events", (7, 2, 10), (8, 6, -1))
    consumer.run()
    amounts = {**dict.fromkeys(range(1, 8), 10), 4: 20}
    assert dict(consumer.rows("fct_events", "event_id, amount")) == amounts

    follow(
        consumer, "An incremental model", rules=[{"name": "r", "type": "sql", "expression": "amount < 15"}]
    )
    consumer.qgate("evict", "fct_events", *PERSON)
    assert consumer.rows("fct_events", "event_id") == [(1,), (2,), (3,), (5,), (6,), (7,)]


def test_a_synced_table(consumer):
    good = [(number, f"c{number}@example.com") for number in range(4, 20)]
    customers(consumer, (1, "none"), (2, "none"), (3, "none"), *good)
    follow(consumer, "A synced table")
    consumer.run()
    consumer.sql("update customers set _fivetran_synced = '07:00'")
    consumer.sql("update customers set email = 'new@example.com' where customer_id in (1, 4)")
    consumer.sql("update customers set _fivetran_deleted = true where customer_id in (2, 5)")
    consumer.sql("delete from customers where customer_id = 6")
    consumer.run()
    facts = {1: "new@example.com", 4: "new@example.com", **dict(good[3:])}
    assert dict(consumer.rows("dim_customers", "customer_id, email")) == facts
    assert states(consumer, "dim_customers") == [("1", "superseded"), ("2", "withdrawn"), ("3", "held")]

    consumer.sql("delete from customers")
    assert "qgate accept dim_customers" in consumer.run(ok=False)
    assert dict(consumer.rows("dim_customers", "customer_id, email")) == facts


def test_a_change_feed(consumer):
    numbers = dict.fromkeys(["loaded_on", "position", "account_id"], "integer")
    consumer.source("account_changes", numbers | dict.fromkeys(["op", "plan"], consumer.engine.text))
    follow(consumer, "A change feed")
    consumer.deliver("account_changes", *((1, account, account, "I", "free") for account in (1, 2, 3, 4)))
    consumer.deliver("account_changes", (1, 5, 1, "U", "paid"), (2, 6, 2, "U", "gold"), (2, 8, 3, "D", None))
    consumer.run()
    facts = [(1, "paid"), (2, "free"), (4, "free")]
    assert consumer.rows("dim_accounts", "account_id, plan") == facts

    consumer.sql("delete from account_changes")
    consumer.deliver("account_changes", (3, 7, 3, "U", "paid"))
    consumer.run()
    assert consumer.rows("dim_accounts", "account_id, plan") == facts
    assert states(consumer, "dim_accounts") == [("2", "held")]


def test_files(consumer, monkeypatch):
    consumer.source("raw_sales")
    follow(consumer, "Files")
    monkeypatch.chdir(consumer.folder)
    (command,) = blocks("adopting.md", "sh", "Files")
    consumer.write("monday.csv", "order_id,qty\nA,1\nB,2\nC,many\n")
    assert "2 loaded, 1 quarantined" in consumer.qgate(*shlex.split(command)[1:])
    consumer.sql("delete from raw_sales")
    consumer.qgate("run", "sales", consumer.write("tuesday.csv", "order_id,qty\nB,3\n"))
    assert consumer.rows("sales", "order_id, qty") == [("A", 1), ("B", 3)]


def test_a_late_correction_reaches_an_incremental_model_after_the_gate(consumer):
    consumer.source("orders", {"order_id": "integer", "qty": "integer"})
    consumer.deliver("orders", (1, 5), (2, 99))
    gate = {"key": ["order_id"], "rules": [{"name": "few", "column": "qty", "type": "range", "max": 50}]}
    consumer.gate("fct_orders", "orders", **gate)
    consumer.run()
    consumer.gate("fct_orders", stamp="gated_at", **gate)
    consumer.write("models/later.sql", *blocks("adopting.md", "sql", "An incremental model after a gate"))
    consumer.run()
    consumer.deliver("orders", (3, 7))
    consumer.run()
    consumer.qgate("restore", "fct_orders", "--where", "order_id=2", "--waive", "few", *PERSON)
    consumer.run()
    assert consumer.rows("later", "order_id, qty") == [(1, 5), (2, 99), (3, 7)]


def test_a_child_whose_parent_is_held(consumer):
    def relate(to):
        test = {"relationships": {"arguments": {"to": to, "field": "customer_id"}}}
        columns = [{"name": "customer_id", "data_tests": [test]}]
        consumer.write("models/orders.yml", {"models": [{"name": "fct_orders", "columns": columns}]})

    def check(ok=True):
        assert "relationships" in consumer.dbt("test", "--select", "test_name:relationships", ok=ok)

    customers(consumer, (1, "a@example.com"), (2, "none"))
    follow(consumer, "A synced table")
    consumer.source("orders", {"order_id": "integer", "customer_id": "integer"})
    consumer.deliver("orders", (10, 1), (20, 2))
    before(consumer, "fct_orders", "materialized='view'", "orders")
    relate("source('raw', 'customers')")
    check()
    relate("ref('dim_customers')")
    check(ok=False)

    follow(consumer, "A child whose parent is held")
    consumer.run()
    check()
    assert states(consumer, "fct_orders") == [("20", "held")]
    consumer.sql("update customers set email = 'b@example.com' where customer_id = 2")
    consumer.sql("delete from customers where customer_id = 1")
    consumer.run()
    assert consumer.rows("fct_orders", "order_id") == [(10,), (20,)]
    consumer.qgate("evict", "fct_orders", *PERSON)
    assert states(consumer, "fct_orders") == [("10", "held"), ("20", "released")]
    check()
