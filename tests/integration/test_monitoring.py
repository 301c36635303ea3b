"""The status, the metrics, the report models and the HTML report."""

import contextlib
import re
import threading
import time
from datetime import UTC, datetime
from html.parser import HTMLParser

import pytest
import time_machine
import yaml
from dbt_qgate.monitoring.metrics import HELP
from prometheus_client.parser import text_string_to_metric_families
from support.consumer import REPOSITORY
from support.orders import deliver, orders, status

REPORTS = ("qgate_status", "qgate_runs", "qgate_reasons", "qgate_review_metrics", "qgate_review_days")
HOSTILE = '3</text><script>"x"&'


def at(day, hour):
    return time_machine.travel(datetime(2026, 3, day, hour, tzinfo=UTC), tick=False)


def decide(consumer, verb, key, *args):
    consumer.qgate(verb, "fct", "--where", f"id={key}", *args, "--operator", "reviewer", "--note", "seen")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_one_history_in_every_form(consumer, tmp_path):
    orders(consumer, max_age_runs=1, stop={"max_ratio": 0.9})
    consumer.dbt("run", "--select", *REPORTS)
    assert consumer.rows("qgate_status", "gate, run_state, data_state") == [("fct", "never_run", "clean")]
    deliver(consumer, "1", "A 1", "B 4711", "C 4711", "D 4711", "E SECRET", "f 4711")
    with at(1, 0):
        consumer.run()
    with at(1, 1):
        decide(consumer, "restore", "B", "--waive", "qty_range")
    with at(1, 4):
        decide(consumer, "drop", "C")
    deliver(consumer, "2", "E 2", "G SECRET", "H SECRET", "I 4711")
    with at(2, 0):
        consumer.run()
    assert status(consumer)["growing"] == {"qty_type": 1}
    with at(2, 6):
        decide(consumer, "drop", "G")
    deliver(consumer, HOSTILE, "J 4711")
    with at(3, 0):
        consumer.run(ok=False)

    now = status(consumer, exit_status=1)
    assert (now["reasons"], now["ages"]) == (
        {"qty_range": 3, "id_format": 1, "qty_type": 1},
        {"1": 2, "2": 2},
    )
    assert now["growing"] == {}
    states = "run_state, data_state, open_entries, stopped_batches, oldest_age_runs, oldest_run, last_run"
    assert consumer.rows("qgate_status", states) == [("stopped", "stale", 4, 1, 2, 1, 3)]
    assert consumer.rows("qgate_runs", "run, state, row_count, quarantined, failure_ratio") == [
        (1, "succeeded", 6, 5, 5 / 6),
        (2, "succeeded", 4, 3, 0.75),
        (3, "stopped", 1, 0, 1),
    ]
    assert consumer.rows("qgate_reasons where run < 3", "run, reason, row_count") == [
        (1, "id_format", 1),
        (1, "qty_range", 4),
        (1, "qty_type", 1),
        (2, "qty_range", 1),
        (2, "qty_type", 2),
    ]
    review = "reason, entries, open_entries, restored, dropped, superseded, restored_share"
    assert consumer.rows("qgate_review_metrics", f"{review}, median_seconds_to_decision / 3600") == [
        ("id_format", 1, 1, 0, 0, 0, None, None),
        ("qty_range", 5, 3, 1, 1, 0, 0.5, 2.5),
        ("qty_type", 3, 1, 0, 1, 1, 0, 6),
        (None, 8, 4, 1, 2, 1, 1 / 3, 4),
    ]
    days = consumer.rows("qgate_review_days", "day, state, entered, entries")
    assert [(str(day), *rest) for day, *rest in days] == [
        ("2026-03-01", "dropped", 1, 1),
        ("2026-03-01", "held", 5, 3),
        ("2026-03-01", "restored", 1, 1),
        ("2026-03-02", "dropped", 1, 2),
        ("2026-03-02", "held", 3, 4),
        ("2026-03-02", "superseded", 1, 1),
    ]

    assert consumer.qgate("metrics", "-o", tmp_path / "qgate.prom") == ""
    text = (tmp_path / "qgate.prom").read_text()
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["qgate_oldest_age_runs", "fct"] == 2
    assert values["qgate_reason_open_entries", "fct", "qty_range"] == 3
    assert (values["qgate_run_state", "fct", "stopped"], values["qgate_run_state", "fct", "failed"]) == (1, 0)
    assert values["qgate_last_run_timestamp_seconds", "fct"] == datetime(2026, 3, 3, tzinfo=UTC).timestamp()

    (shown,) = consumer.json("report", "-o", tmp_path / "report.html")["gates"]
    assert [need["kind"] for need in shown["needs"]] == ["stopped", "stale"]
    assert [sum(counts.values()) for counts in shown["backlog"].values()] == [5, 5, 4, 4]
    html = (tmp_path / "report.html").read_text()
    page = Page(html)
    assert page.tags.count("svg") == 3
    assert "script" not in page.tags
    assert HOSTILE in page.text
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not re.search(r"url\(|@import|SECRET", html)
    assert not re.search("4711|SECRET", page.text + text)


def test_reports_follow_gates_in_other_schemas_from_the_first_run(consumer):
    orders(consumer, stop={"max_ratio": 0.5})
    consumer.gate("apart", key=["id"])
    apart = "{{ gate_apart() }} {{ config(schema='apart') }} select * from {{ source('raw', 'orders') }}"
    consumer.write("models/apart.sql", apart)
    deliver(consumer, "1", "A 0")
    try:
        consumer.dbt("run", "--threads", "1" if consumer.engine.name == "sqlite" else "8", ok=False)
        assert consumer.rows("qgate_status", "gate, run_state") == [
            ("apart", "succeeded"),
            ("fct", "stopped"),
        ]
        deliver(consumer, "2", "B 1")
        consumer.run()
        assert consumer.rows("qgate_runs", "gate, run, loaded") == [
            ("apart", 1, 1),
            ("apart", 2, 1),
            ("fct", 1, 0),
            ("fct", 2, 1),
        ]
    finally:
        if consumer.engine.name in ("postgres", "trino"):
            consumer.sql(f"drop schema if exists {consumer.engine.schema}_apart cascade")


@pytest.mark.engines("duckdb", "postgres")
def test_reports_that_a_project_makes_tables_are_kept_up(consumer):
    orders(consumer)
    settings = yaml.safe_load((consumer.folder / "dbt_project.yml").read_text())
    consumer.write("dbt_project.yml", {**settings, "models": {"+materialized": "table"}})
    deliver(consumer, "1", "A 1")
    consumer.dbt("run")
    assert consumer.rows("qgate_status", "run_state, last_run, running") == [("succeeded", 1, 0)]


def test_a_project_without_gates_has_empty_reports_with_the_documented_columns(consumer, tmp_path):
    consumer.write("models/mine.sql", "select gate from {{ ref('qgate_status') }}")
    consumer.dbt("build")
    documented = yaml.safe_load((REPOSITORY / "models/reports/reports.yml").read_text())["models"]
    assert tuple(model["name"] for model in documented) == REPORTS
    with contextlib.closing(consumer.engine.connect()) as connection:
        for model in documented:
            cursor = connection.cursor()
            cursor.execute(f"select * from {model['name']}")
            assert cursor.fetchall() == []
            assert [column[0] for column in cursor.description] == [c["name"] for c in model["columns"]]


@pytest.mark.engines("sqlite")
def test_drift_a_failed_run_and_bad_output_paths(consumer, tmp_path):
    orders(consumer, stop={"max_ratio": 0.5, "usual_ratio": 0.01})
    consumer.dbt("run", "--empty")
    assert consumer.sql("select name from sqlite_master where name like 'fct__qgate%'") == []
    assert consumer.json("report", "-o", tmp_path / "r.html")["gates"][0]["needs"][0]["kind"] == "never run"
    for day in range(16):
        deliver(consumer, str(day), *(f"A{day:02}{n} {0 if day > 5 and n < 10 else 1}" for n in range(50)))
    consumer.run()
    assert status(consumer)["drift"] == [{"rule": None, "written_ratio": 0.01, "recent_ratio": 0.2}]
    assert "has drifted from 1% to 20%" in consumer.qgate("status")

    consumer.sql("drop table orders")
    consumer.run(ok=False)
    assert status(consumer)["run_state"] == "failed"
    assert consumer.json("report", "-o", tmp_path / "r.html")["gates"][0]["needs"][0]["kind"] == "failed"
    assert "cannot be written" in consumer.qgate("metrics", "-o", tmp_path / "r.html" / "x", status=2)


@pytest.mark.engines("postgres")
def test_a_run_in_progress_is_no_failure_until_it_is_killed(consumer):
    orders(consumer)
    deliver(consumer, "1", "A 1")
    consumer.dbt("run")
    states = "run_state, last_run, running"
    with contextlib.closing(consumer.engine.connect()) as upstream:
        cursor = upstream.cursor()
        cursor.execute("lock table orders; select pg_backend_pid()")
        waiting = (
            f"select pid from pg_stat_activity where {cursor.fetchone()[0]} = any(pg_blocking_pids(pid))"
        )
        run = threading.Thread(target=consumer.project.dbt, args=("run", "--select", "fct"))
        run.start()
        while run.is_alive() and not consumer.sql(waiting):
            time.sleep(0.05)
        assert consumer.rows("qgate_status", states) == [("succeeded", 1, 1)]
        assert consumer.rows("qgate_runs", "state") == [("succeeded",)]
        consumer.sql(f"select pg_terminate_backend(pid, 10000) from ({waiting}) w")
        run.join()
    assert consumer.rows("qgate_status", states) == [("failed", 2, 0)]


def test_the_example_alerts_name_metrics_that_exist():
    (group,) = yaml.safe_load((REPOSITORY / "examples/alerts.yml").read_text())["groups"]
    named = {name for rule in group["rules"] for name in re.findall(r"\bqgate_(\w+)", rule["expr"])}
    assert "oldest_age_runs" in named
    assert named <= HELP.keys()
