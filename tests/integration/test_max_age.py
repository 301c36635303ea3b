"""Age as a time. The runs are made in the past, and the warehouse's own clock says how long ago that was."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from dbt_qgate.review import create_app
from support.orders import deliver, orders, status


def run_hours_ago(consumer, hours, ok=True):
    with time_machine.travel(datetime.now(UTC) - timedelta(hours=hours)):
        consumer.run(ok=ok)


def in_view(consumer):
    columns = "data_state, oldest_age_seconds, max_age_seconds, max_age_runs"
    ((state, seconds, *limits),) = consumer.rows("qgate_status", columns)
    return state, seconds and seconds // 3600, *limits


def test_an_age_in_time_in_every_form(consumer, tmp_path):
    orders(consumer, max_age="3 days", stop={"max_ratio": 0.9})
    deliver(consumer, "1", "A 1", "B 99")
    run_hours_ago(consumer, 51)
    run_hours_ago(consumer, 40)
    deliver(consumer, "2", "B 98", "C 99", "D 1")
    run_hours_ago(consumer, 30)
    deliver(consumer, "3", "E 99")
    run_hours_ago(consumer, 5, ok=False)
    consumer.dbt("run", "--select", "qgate_status")
    assert in_view(consumer) == ("incomplete", 51, 3 * 86400, None)
    consumer.dbt("test", "--select", "fct__not_stale")

    orders(consumer, create=False, max_age="2 days", stop={"max_ratio": 0.9})
    consumer.dbt("run", "--select", "qgate_status")
    assert in_view(consumer) == ("stale", 51, 2 * 86400, None)
    said = []
    tested = consumer.project.dbt(
        "test", "--select", "fct__not_stale", on_event=lambda event: said.append(event.info.msg)
    )
    assert [result.status for result in tested.results] == ["fail"]
    assert "what run 1 held back has waited for more than 2 days. Open entries: 2" in "\n".join(said)

    now = status(consumer, exit_status=1)
    assert (now["age_unit"], now["ages"], now["max_age_runs"]) == ("days", {"1": 1, "2": 1}, None)
    assert [stop["age_seconds"] // 3600 for stop in now["stopped_batches"]] == [5]
    text = consumer.qgate("status", status=1)
    assert (
        "by age in days: 1: 1, 2: 1\n  oldest: from run 1, age 2 days 3 hours (the limit is 2 days)" in text
    )
    queue = consumer.json("list", "fct")
    assert [(entry["batch"], entry["age_seconds"] // 3600) for entry in queue] == [("2", 51), ("2", 30)]
    assert "1 day 6 hours" in consumer.qgate("list", "fct")

    values = {sample["name"]: sample["value"] for sample in consumer.json("metrics")}
    assert (values["qgate_oldest_age_seconds"] // 3600, values["qgate_max_age_seconds"]) == (51, 2 * 86400)
    assert "qgate_max_age_runs" not in values

    consumer.qgate("report", "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert "2 open entries, 1 past the age limit of 2 days" in report
    assert "2 days 3 hours <small>limit 2 days" in report
    assert "in runs" not in report

    client = create_app(consumer.project, operator="reviewer", token="t").test_client()
    for page, age in [
        ("/", "2 days 3 hours"),
        ("/gates/fct", "1 day 6 hours"),
        (f"/gates/fct/entries/{queue[0]['entry_id']}", "2 days 3 hours"),
        ("/gates/fct/batches", "<small>5 hours"),
    ]:
        shown = client.get(f"{page}?token=t&wait=1", follow_redirects=True).text
        assert age in shown
        assert "in runs" not in shown


def test_runs_do_not_age_a_gate_with_max_age_and_a_view_turns_stale_by_itself(consumer):
    orders(consumer, batch=None, max_age="90 minutes", stop={"max_ratio": 0.9})
    deliver(consumer, "1", "A 1", "B 99")
    for _ in range(5):
        run_hours_ago(consumer, -1)
    consumer.dbt("run", "--select", "qgate_status")
    assert consumer.rows("qgate_status", "data_state, oldest_age_runs, oldest_age_seconds") == [
        ("incomplete", 4, 0)
    ]
    earlier = f"{datetime.now(UTC) - timedelta(hours=2):%Y-%m-%d %H:%M:%S.%f}+00:00"
    with consumer.project.reader() as session:
        runs = session.call("find_gate", "fct")["state"]["runs"]
    kind = "timestamp " if consumer.engine.name == "trino" else ""
    consumer.sql(f"update {runs} set started_at = {kind}'{earlier}' where run = 1")
    assert in_view(consumer) == ("stale", 2, 5400, None)


@pytest.mark.engines("sqlite")
def test_a_waiting_stop_turns_stale_and_a_decision_clears_it(consumer):
    orders(consumer, max_age="1 hour", stop={"max_ratio": 0.5})
    deliver(consumer, "1", "A 99")
    run_hours_ago(consumer, 2, ok=False)
    assert status(consumer, exit_status=1)["data_state"] == "stale"
    consumer.qgate("reject", "fct", "1", "--operator", "reviewer", "--note", "sent again")
    after = status(consumer)
    assert (after["data_state"], after["oldest_age_seconds"]) == ("clean", None)


@pytest.mark.engines("sqlite")
def test_entries_of_a_run_that_never_ended_age_from_its_start(consumer):
    orders(consumer, max_age="1 hour")
    deliver(consumer, "1", "A 1", "B 99")
    run_hours_ago(consumer, 2)
    # What a kill leaves on an engine without transactions.
    consumer.sql("update fct__qgate_runs set state = 'failed', clock = null, finished_at = null")
    after = status(consumer, exit_status=1)
    assert (after["data_state"], after["oldest_age_seconds"] // 3600) == ("stale", 2)
