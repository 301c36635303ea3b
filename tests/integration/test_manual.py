"""The manual, tried as a new user would: its commands run in a shell, and do what their comments say."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from dbt_qgate import api
from dbt_qgate.cli import main
from support.consumer import REPOSITORY
from support.manual import DOCS, blocks


def run_commands(block, folder, environment):
    for command in re.findall(r"(?ms)^\S[^\n]*<<'END'.*?^END$|^\S[^\n]*", block):
        if variable := re.fullmatch(r"export (\w+)=(.*)", command):
            environment[variable[1]] = variable[2]
            continue
        done = subprocess.run(
            command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
        )
        status, printed = re.search(r"# exits (\d)", command), re.search(r"prints: (.*)", command)
        assert done.returncode == (int(status[1]) if status else 0), command + done.stdout + done.stderr
        assert not printed or printed[1] in done.stdout, command + done.stdout


@pytest.fixture
def environment():
    return {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def test_the_quick_start(tmp_path, environment):
    for block in blocks("quick-start.md"):
        run_commands(block, tmp_path, environment)


@pytest.mark.engines("sqlite")
def test_adopting_a_model_and_leaving_again(consumer, environment):
    draft, gated, quarantine, build = blocks("adopting.md", heading="Add a gate to an existing project")
    export, leave = blocks("adopting.md", heading="Leave")
    consumer.source("orders", ["order_id", "qty"])
    consumer.deliver("orders", *((f"ORD-{number:06}", "1") for number in range(30)))
    gated = gated.replace("'shop'", "'raw'")
    plain = "{{ config(materialized='incremental', unique_key='order_id') }}\n" + gated.split("\n", 1)[1]
    consumer.write("models/fct_orders.sql", plain)
    consumer.run()
    consumer.sql("delete from orders where order_id = 'ORD-000000'")

    run_commands(draft, consumer.folder, environment)
    drafted = yaml.safe_load((consumer.folder / "expectations.yml").read_text())["gates"]["fct_orders"]
    consumer.gate("fct_orders", **drafted | {"key": ["order_id"], "columns": {"qty": "integer"}})
    consumer.write("models/fct_orders.sql", gated)
    held = consumer.write("models/quarantine_orders.sql", quarantine)
    consumer.deliver("orders", ("ORD-000030", "many"))
    run_commands(build + export, consumer.folder, environment)
    assert consumer.rows("quarantine_orders", "order_id, qty") == [("ORD-000030", "many")]
    assert "many" in (consumer.folder / "held.csv").read_text()
    assert len(consumer.rows("fct_orders")) == 30

    held.unlink()
    consumer.write("models/fct_orders.sql", plain)
    consumer.write("expectations.yml", {"gates": {}})
    run_commands(leave, consumer.folder, environment)
    assert len(consumer.rows("fct_orders")) == 31


def test_every_command_and_its_function_is_in_the_manual():
    rows = re.findall(r"(?m)^\| `(\w+)[^|]*\|[^|]*\|([^|]*)\|", (DOCS / "commands.md").read_text())
    assert {command for command, _ in rows} == set(main.commands)
    assert {name for _, cell in rows for name in re.findall(r"\w+", cell)} <= set(api.__all__)


def test_links_between_pages_lead_somewhere():
    for page in [REPOSITORY / "README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page.name
