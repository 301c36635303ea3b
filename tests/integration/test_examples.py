"""The repository's own examples."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support.consumer import REPOSITORY, copy_package
from support.orders import deliver, orders


def test_the_demo_follows_an_edit_and_a_deletion(tmp_path):
    copy_package(tmp_path)
    shutil.copy(REPOSITORY / "profiles.yml", tmp_path)
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("chunks"))
    done = subprocess.run([sys.executable, tmp_path / "examples/demo.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 loaded" in (last := done.stdout.partition("Upstream edits")[2]) and "1 deleted" in last
    with closing(sqlite3.connect(tmp_path / "examples/warehouse.db")) as warehouse:
        prices = dict(warehouse.execute("select sku, price from dim_products"))
    assert prices == {"P1": 5.25, "P3": 19.99, "P4": 120}


@pytest.mark.engines("sqlite")
def test_the_examples_stay_out_of_a_project_even_beside_a_gate_of_the_same_name(consumer):
    orders(consumer)
    consumer.gate("fct_orders", "orders", key=["id"])
    deliver(consumer, "d1", "A 1")
    consumer.dbt("build")
    listed = consumer.project.dbt("list")
    assert [name for name in listed if "example" in name] == []
    assert consumer.rows("fct_orders", "id") == [("A",)]
