"""On SQLite, dbt waits for another writer, such as the review page, whatever it is building."""

import contextlib
import sqlite3
import threading

import pytest
from support.orders import deliver, orders

pytestmark = pytest.mark.engines("sqlite")

READS_FIRST = "{{ config(materialized='table', pre_hook='select count(*) from orders') }}"


@pytest.mark.parametrize(
    "model",
    [
        "{{ qgate.quarantine(ref('fct')) }}",
        READS_FIRST + " select id from {{ ref('fct') }}",
    ],
    ids=["quarantine", "table"],
)
def test_a_model_after_the_gate_waits_for_another_writer(consumer, model):
    orders(consumer)
    consumer.write("models/after.sql", model)
    deliver(consumer, "1", "A 1", "B 99")
    consumer.run()

    other = sqlite3.connect(consumer.folder / "warehouse.db", check_same_thread=False)
    release = threading.Timer(1.5, other.rollback)

    def write_meanwhile(event):
        if event.info.name == "NodeStart" and event.data.node_info.node_name == "after":
            other.execute("begin immediate")
            release.start()

    with contextlib.closing(other):
        results = consumer.project.dbt("run", "--select", "fct+", on_event=write_meanwhile).results
        release.join()
    assert [str(result.status) for result in results] == ["success"] * 2, results[-1].message
