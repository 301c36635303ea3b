"""Takes a week of drops through dbt, fixes what was held, and follows a table that changes in place.

Run it with `make demo`.
"""

import csv
import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from dbt_qgate.output import print_table

ROOT = Path(__file__).parents[1]
WAREHOUSE = ROOT / "examples" / "warehouse.db"
ENVIRONMENT = {**os.environ, "QGATE_OPERATOR": "reviewer", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}

# What a person would type into the exported sheet: column, the cell as it came, the cell as it should be.
ORDER_FIXES = [("status", "PAYED", "PAID"), ("unit_price", "12,00", "12.00"), ("qty", "0", "2")]
COST_FIXES = [("cost_code", "815", "0815"), ("amount", "TBC", "2,400.00")]


def say(text: str) -> None:
    print(f"\n=== {text}", flush=True)


def shell(command: str, status: int = 0) -> None:
    print(f"\n$ {command}", flush=True)
    program, *arguments = shlex.split(command)
    done = subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=ROOT, env=ENVIRONMENT)
    if done.returncode != status:
        sys.exit(f"The demo expected exit status {status}, and got {done.returncode}.")


def show(sql: str) -> None:
    print(f"\nsqlite> {sql}")
    with closing(sqlite3.connect(WAREHOUSE)) as connection:
        cursor = connection.execute(sql)
        print_table([column[0] for column in cursor.description], cursor)


def upstream(*statements: str) -> None:
    print()
    with closing(sqlite3.connect(WAREHOUSE)) as connection, connection:
        for sql in statements:
            print(f"upstream> {sql}")
            connection.execute(sql)


def drops(*days: int) -> str:
    return " ".join(f"examples/orders/2026-03-{day:02}.csv" for day in days)


def fix_and_reinsert(gate: str, fixes: list[tuple[str, str, str]], sheet: Path) -> None:
    shell(f"qgate export {gate} -o {sheet}")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for column, wrong, right in fixes:
        print(f"In the sheet, {column} {wrong} becomes {right}.")
        rows = [{**row, column: right} if row[column] == wrong else row for row in rows]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    shell(f"qgate reinsert {gate} {sheet}")
    say("The same file again posts nothing")
    shell(f"qgate reinsert {gate} {sheet}")


def main(scratch: Path) -> None:
    WAREHOUSE.unlink(missing_ok=True)
    say("Monday to Thursday: a bad row that upstream fixes the next day, and a row that comes again")
    shell(f"qgate load qgate_example.orders {drops(2, 3, 4, 5)}")
    shell("dbt run --select fct_orders quarantine_orders")

    say("Friday: the columns have shifted, so the whole day is stopped")
    shell(f"qgate run fct_orders {drops(6)}", status=3)

    say("The weekend's good days load, while Friday waits")
    shell(f"qgate run fct_orders {drops(7, 8)}")
    shell("qgate runs fct_orders")
    show("select status, count(*) as orders, sum(qty) as items from fct_orders group by status")
    show(
        "select reasons, order_id, qty, unit_price, status, age_runs from quarantine_orders order by reasons"
    )

    say("A person rejects Friday, and corrects the held rows in a spreadsheet")
    shell("qgate reject fct_orders 5 --note 'columns shifted; upstream will send it again'")
    fix_and_reinsert("fct_orders", ORDER_FIXES, scratch / "orders.csv")

    say("A ledger has no key: two identical lines are two costs, and so are their corrections")
    shell("qgate run fct_costs examples/costs/week-10.csv")
    fix_and_reinsert("fct_costs", COST_FIXES, scratch / "costs.csv")
    show("select vendor, count(*) as lines, sum(amount) as amount from fct_costs group by vendor")

    say("A synced table: one product has no price yet")
    upstream(
        "create table products (sku text, name text, price text)",
        "insert into products values ('P1', 'Mug', '4.50'), ('P2', 'Cap', '12.00')",
        "insert into products values ('P3', 'Lamp', '19.99'), ('P4', 'Rug', 'TBC')",
    )
    shell("qgate run dim_products")
    show("select * from dim_products order by sku")

    say("Upstream edits two prices in place and deletes a product, and the facts follow")
    upstream(
        "update products set price = '5.25' where sku = 'P1'",
        "update products set price = '120.00' where sku = 'P4'",
        "delete from products where sku = 'P2'",
    )
    shell("qgate run dim_products")
    show("select * from dim_products order by sku")
    shell("qgate status")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
