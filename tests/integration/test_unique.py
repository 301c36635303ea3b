"""Which row has a value under a `unique` rule."""

from support.orders import UNIQUE_QTY, deliver, entries, facts, orders

NEVER_STOPS = {"max_ratio": 1}


def test_values_that_repeat_in_a_batch_or_a_fact_are_held(consumer):
    consumer.source("people", ["day", "k", "mail"])
    rule = {"name": "once", "column": "mail", "type": "unique", "when": "k <> '0'"}
    settings = {"batch": "day", "columns": {"mail": {"optional": True}}, "rules": [rule], "stop": NEVER_STOPS}
    consumer.gate("keyed", "people", key=["k"], **settings)
    consumer.gate("ledger", "people", repeats="post", keep=["k"], **settings)
    consumer.deliver("people", ("d1", "1", "a"), ("d1", "2", "b"), ("d1", "3", None))
    consumer.run()
    rows = ["1 a", "4 b", "5 c", "6 c", "7 d", "7 d", "0 d", "8 ", "9 "]
    consumer.deliver("people", *(("d2", *row.split(" ")) for row in rows))
    consumer.run()

    def loaded(gate):
        return "".join(k for (k,) in consumer.rows(gate, "k"))

    assert (loaded("keyed"), len(consumer.json("list", "keyed"))) == ("0123789", 3)
    assert (loaded("ledger"), len(consumer.json("list", "ledger"))) == ("012389", 6)


def test_several_columns_are_compared_as_converted_where_the_rule_applies_exactly(consumer):
    consumer.source("pairs", ["k", "a", "b", "net"])
    rule = {"name": "once", "columns": ["a", "b"], "type": "unique", "when": "net + 0.20 = 0.30"}
    columns = {"b": "integer", "net": "decimal(10,2)"}
    consumer.gate("fct", "pairs", key=["k"], columns=columns, rules=[rule], stop=NEVER_STOPS)
    rows = [("1", "x", "1"), ("2", "x", "01"), ("3", "x", "2"), ("4", None, "2"), ("5", None, "2")]
    consumer.deliver("pairs", *((*row, "0.10") for row in rows), ("6", "x", "2", "0.11"))
    consumer.run()
    assert consumer.rows("fct", "k") == [("3",), ("4",), ("5",), ("6",)]


def test_two_keys_can_swap_values_unless_one_of_them_stays_behind(consumer):
    orders(consumer, rules=[UNIQUE_QTY], stop=NEVER_STOPS)
    deliver(consumer, "d1", "A 1", "B 2", "C 3", "D 4")
    consumer.run()
    deliver(consumer, "d2", "A 2", "B 1", "C 4", "D 3 bad")
    consumer.run()
    assert facts(consumer) == ["A 2", "B 1", "C 3", "D 4"]
    assert entries(consumer) == ["C 4 one_qty", "D 3 version_type,one_qty"]


def test_a_waiver_does_not_give_its_value_to_a_row_that_it_does_not_cover(consumer):
    orders(consumer, rules=[UNIQUE_QTY], stop=NEVER_STOPS)
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "B 1")
    consumer.run()
    consumer.qgate(
        "restore", "fct", "--all", "--waive", "one_qty", "--note", "agreed", "--operator", "reviewer"
    )
    # Another spelling of the value, which the waiver was not for.
    deliver(consumer, "d3", "B 01 2")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1", "B 1"], ["B 01 one_qty"])
