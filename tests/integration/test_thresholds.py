from dbt_qgate.gates.drift import drift
from dbt_qgate.gates.history import runs


def deliver(consumer, days, bad):
    rows = [(f"d{day:02}", f"{day}-{n}", "0" if n < bad else "1") for day in days for n in range(100)]
    consumer.deliver("orders", *rows)


def test_limits_are_learnt_written_and_obeyed(consumer):
    consumer.source("orders", ["day", "id", "qty"])
    rule = {"name": "qty_range", "type": "range", "column": "qty", "min": 1}
    consumer.gate("fct", "orders", key=["id"], batch="day", rules=[rule])
    assert consumer.json("thresholds", "--write")[0]["max_ratio"] is None

    deliver(consumer, range(1, 7), bad=2)
    deliver(consumer, [7], bad=30)
    deliver(consumer, [8], bad=90)
    consumer.run(ok=False)
    consumer.run(ok=False)
    consumer.qgate("accept", "fct", "d08", "--operator", "reviewer", "--note", "known")
    (found,) = consumer.json("thresholds", "fct", "--write")
    assert (found["usual_ratio"], found["batches"], found["written"]) == (0.02, 6, True)
    assert found["why"].endswith("Left out as incidents: 1.")
    assert found["would_have_stopped"] == ["d07", "d08"]
    assert [(each["rule"], each["usual_ratio"]) for each in found["rules"]] == [("qty_range", 0.02)]

    stop = consumer.project.dbt("parse").nodes["model.shop.fct"].config.meta["qgate"]["stop"]
    assert (stop["max_ratio"], stop["calibrated"]) == (found["max_ratio"], True)
    assert drift(stop, runs(consumer.project, "fct")) == []

    deliver(consumer, range(9, 19), bad=7)
    deliver(consumer, [19], bad=30)
    messages = consumer.run(ok=False)
    assert messages.count("stopped;") == 1
    assert "batch d19 stopped" in messages
    drifts = drift(stop, runs(consumer.project, "fct"))
    assert [each.rule for each in drifts] == [None, "qty_range"]
    assert "drifted from 2% to 7%" in str(drifts[0])
