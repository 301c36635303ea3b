"""Times 100,000 corrections against a run over as many rows, start-up aside. The aim is 3x at most.

    python -m benchmarks.reinsert --rows 100000 --engines sqlite,duckdb,postgres

A usual batch, of which 1% is bad, is loaded first. Every row of a second batch is quarantined, exported,
corrected in one cell and reinserted. That is set against each of the two runs.
"""

import argparse
import csv
import time
from collections.abc import Callable

from dbt_qgate import corrections
from dbt_qgate.entries import Selection
from dbt_qgate.output import print_table

from benchmarks import workload
from benchmarks.harness import ENGINES, Bench, bench

NEVER_STOP = {"max_ratio": 1}
FIXES = {"qty": "12", "unit_price": "4.00", "order_date": "2026-02-28", "status": "NEW", "sku": "SKU-00001"}


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run(project: Bench, batch: int, rows: int, bad_percent: int) -> float:
    """What dbt spends in the model."""
    project.land((batch - 1) * rows + 1, batch * rows, str(batch), bad_percent=bad_percent)
    return project.timed_run("gated").models


def reinsert(project: Bench, rows: int) -> float:
    """From opening the file to the commit, in a process that has read the project."""
    path = project.folder / "corrections.csv"
    corrections.export(project.project, "gated", path, Selection(batch="2"), operator="reviewer")
    with path.open(newline="") as file:
        lines = list(csv.DictReader(file))
    for line in lines:
        line.update({name: FIXES[name] for name, bad in workload.BAD_VALUES.items() if line[name] == bad})
    for target, some in ((path.with_name("first.csv"), lines[:1]), (path, lines)):
        with target.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(lines[0]))
            writer.writeheader()
            writer.writerows(some)
    corrections.reinsert(project.project, "gated", path.with_name("first.csv"), dry_run=True)
    before = project.count("gated")
    took = seconds(lambda: corrections.reinsert(project.project, "gated", path, operator="reviewer"))
    if (posted := project.count("gated") - before) != rows:
        raise SystemExit(f"{posted:,} of {rows:,} corrections were posted")
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--engines", default="sqlite,duckdb,postgres")
    parser.add_argument("--ledger", action="store_true", help="a gate without a key")
    options = parser.parse_args()
    settings = {"stop": NEVER_STOP, **({"key": None} if options.ledger else {})}
    table = []
    for engine in options.engines.split(","):
        if reason := ENGINES[engine].unavailable():
            print(f"{engine}: skipped: {reason}")
            continue
        with bench(engine, **settings) as project:
            usual = run(project, 1, options.rows, 1)
            same = run(project, 2, options.rows, 100)
            took = reinsert(project, options.rows)
        table.append(
            [engine, f"{took:.2f} s", *(f"{each:.2f} s: {took / each:.1f}x" for each in (same, usual))]
        )
    print_table(["engine", "reinsert", "run of the same rows", "run of a usual batch"], table)


if __name__ == "__main__":
    main()
