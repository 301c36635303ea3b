"""The stop, `accept` and `reject`."""

import pytest
from support.orders import ID_FORMAT, QTY_RANGE, deliver, entries, facts, fates, orders, status

LIMIT = {"max_ratio": 0.4}
REVIEWER = ("--operator", "reviewer")


def test_a_bad_batch_stops_whole_waits_and_can_be_accepted(consumer):
    orders(consumer, stop=LIMIT)
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "A 2", "B 99", "C 99", "D 1")
    message = consumer.qgate("run", "fct", status=3)
    assert "fct: batch d2 stopped; nothing from it was loaded." in message
    assert "2 of 4 rows fail (50.0%; the limit is 40.0%): qty_range 2" in message
    assert "qgate accept fct d2" in message
    assert (facts(consumer), entries(consumer)) == (["A 1"], [])
    consumer.run(ok=False)

    deliver(consumer, "d3", "A 1", "E 1")
    consumer.run()
    consumer.run("--full-refresh")
    assert facts(consumer) == ["A 1", "E 1"]
    after = status(consumer)
    assert (after["run_state"], after["data_state"], after["oldest_age_runs"]) == (
        "succeeded",
        "incomplete",
        1,
    )

    assert "does not name a person" in consumer.qgate("accept", "fct", "--operator", "SYS_AUTO", status=2)
    consumer.qgate("accept", "fct", "d2", *REVIEWER)
    assert (facts(consumer), entries(consumer)) == (
        ["A 1", "D 1", "E 1"],
        ["B 99 qty_range", "C 99 qty_range"],
    )
    assert [record[:2] for record in fates(consumer)] == [
        ("d1", "succeeded"),
        ("d2", "stopped"),
        ("d3", "succeeded"),
        ("d2", "succeeded"),
    ]


def test_a_rejected_batch_stays_out_and_the_same_bad_rows_stop_again(consumer):
    orders(consumer, stop=LIMIT)
    deliver(consumer, "d1", "A 1", "B 99")
    deliver(consumer, "d2", "A 1", "B 99")
    deliver(consumer, "d3", "C 1")
    assert consumer.run(ok=False).count("stopped;") == 2
    assert "d1, d2" in consumer.qgate("reject", "fct", *REVIEWER, status=2)
    consumer.qgate("reject", "fct", "d1", *REVIEWER)
    consumer.sql("update orders set qty = '9' where day = 'd2' and id = 'B'")
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "B 9", "C 1"]
    assert status(consumer)["data_state"] == "clean"

    deliver(consumer, "d1", "D 1")
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert (facts(consumer), entries(consumer)) == (["A 1", "B 9", "C 1", "D 1"], [])


def test_a_rejected_batch_can_still_be_accepted_by_name(consumer):
    orders(consumer, stop=LIMIT)
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run(ok=False)
    consumer.qgate("reject", "fct", *REVIEWER)
    assert "no stopped batch" in consumer.qgate("accept", "fct", *REVIEWER, status=1)
    consumer.qgate("accept", "fct", "d1", *REVIEWER)
    assert (facts(consumer), entries(consumer)) == (["A 1"], ["B 99 qty_range"])
    assert consumer.rows("fct__qgate_parked") == []


@pytest.mark.parametrize("key", [["id"], None])
def test_without_batch_history_cannot_dilute_and_rejected_rows_stay_out(consumer, key):
    orders(consumer, key=key, batch=None, ignore=["day"], stop=LIMIT)
    good = [f"A{number} 1" for number in range(8)]
    deliver(consumer, "d1", *good)
    consumer.run()
    deliver(consumer, "d2", "B 99", "C 1")
    assert "1 of 2 rows fail" in consumer.run(ok=False)
    consumer.run("--full-refresh", ok=False)
    consumer.qgate("reject", "fct", *REVIEWER)
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert (facts(consumer), entries(consumer)) == (good, [])
    consumer.sql("update orders set qty = '9' where id = 'B'")
    consumer.run()
    assert facts(consumer) == [*good, "B 9", "C 1"]


def test_older_twins_do_not_dilute_a_stop_that_waits(consumer):
    orders(consumer, key=None, batch=None, ignore=["day"], stop=LIMIT)
    deliver(consumer, "d1", *["A 1"] * 8)
    consumer.run()
    deliver(consumer, "d2", "B 99", "A 1")
    consumer.run(ok=False)
    before = consumer.json("runs", "fct")
    consumer.run(ok=False)
    assert consumer.json("runs", "fct") == before


def test_stopped_late_rows_leave_the_rest_of_their_batch_in_a_full_refresh(consumer):
    orders(consumer, stop=LIMIT)
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "Z 1")
    consumer.run()
    deliver(consumer, "d1", "B 99", "C 99", "D 1")
    assert "nothing new from it" in consumer.run(ok=False)
    consumer.run("--full-refresh")
    assert (facts(consumer), entries(consumer)) == (["A 1", "Z 1"], [])
    consumer.qgate("reject", "fct", *REVIEWER)
    deliver(consumer, "d1", "E 1")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1", "E 1", "Z 1"], [])


def test_each_kind_of_limit(consumer):
    rules = [
        {**ID_FORMAT, "severity": "stop"},
        QTY_RANGE,
        {**QTY_RANGE, "name": "small", "max": 5, "severity": "warn"},
    ]
    stop = {"max_ratio": 0.9, "min_rows": 2, "rules": {"qty_range": {"max_ratio": 0.3, "min_failed": 2}}}
    orders(consumer, rules=rules, stop=stop)
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "bad 1", "B 1")
    deliver(consumer, "d3", "C 99", "D 99", "E 1")
    deliver(consumer, "d4", "F 99", "G 7")
    message = consumer.run(ok=False)
    for cause in ("the least is 2", "id_format, whose severity is stop", "2 of 3 rows fail qty_range"):
        assert cause in message
    assert facts(consumer) == ["G 7"]
    assert consumer.json("runs", "fct")[-1]["warnings"] == {"small": 1}
