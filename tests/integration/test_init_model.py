"""`qgate init MODEL` on the columns and tests that ordinary models have."""

from dbt_qgate.expectations.spec import load_expectations

COMBINATION = """{% test unique_combination_of_columns(model, combination_of_columns) %}
select 1 as found from {{ model }} group by {{ combination_of_columns | join(', ') }} having count(*) > 1
{% endtest %}"""


def adopt(consumer, model):
    """Draft the gate, add its line and run it."""
    consumer.write("models/fct.sql", model)
    started = consumer.json("init", "fct")
    consumer.write("models/fct.sql", "{{ gate_fct() }}\n" + model)
    consumer.run()
    return started


def test_number_columns_get_a_range(consumer):
    types = {"id": "integer", "qty": "integer", "price": "decimal(10,2)", "weight": "double precision"}
    consumer.source("orders", {**types, "change": "integer"})
    consumer.deliver("orders", *((id, id, id + 0.25, id / 8, -id) for id in range(30)), (30, -1, 1, 1, 1))
    started = adopt(consumer, "select * from {{ source('raw', 'orders') }}")
    assert "min: 0, severity: warn}  # would warn of 1 of 31 rows" in started["expectations"]
    assert [rule.column for rule in load_expectations(consumer.folder)["fct"].rules] == [*types][1:]
    assert len(consumer.rows("fct")) == 31


def test_a_unique_combination_becomes_the_key(consumer):
    consumer.source("lines", ["order_id", "line", "note"])
    consumer.deliver("lines", ("A", "1", "x"), ("A", "2", "y"), ("B", None, "z"))
    consumer.write("macros/combination.sql", COMBINATION)
    test = {"unique_combination_of_columns": {"arguments": {"combination_of_columns": ["order_id", "line"]}}}
    consumer.write("models/fct.yml", {"models": [{"name": "fct", "data_tests": [test]}]})
    adopt(consumer, "select * from {{ source('raw', 'lines') }}")
    assert load_expectations(consumer.folder)["fct"].key == ["order_id", "line"]
    assert len(consumer.rows("fct")) == 3
