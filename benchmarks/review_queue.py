"""Times `list` and `claim` in a short queue and a long one, start-up aside.

    python -m benchmarks.review_queue --engines sqlite,postgres --entries 1000000

A run makes the first thousand entries. The rest are copies of them with new ids, keys and places.
"""

import argparse
import statistics
import time
from collections.abc import Callable

from dbt_qgate.entries import claim, page_of_entries
from dbt_qgate.output import print_table

from benchmarks.harness import Bench, bench

SHORT = 1000
RETENTION = {"redact_after_days": 14, "delete_after_days": 90}


def fill(project: Bench, retention: bool) -> None:
    project.source("lines")
    project.source("notes", ["id", "qty"])
    project.deliver("notes", *((f"A{number}", "many") for number in range(SHORT)))
    settings = {"retention": RETENTION} if retention else {}
    project.gate("fct", "notes", key=["id"], columns={"qty": "integer"}, stop={"max_ratio": 1}, **settings)
    project.dbt("run", "--select", "fct")


def lengthen(project: Bench, entries: int) -> None:
    copies = (
        f"with recursive n(i) as (select 1 union all select i + 1 from n where i < {entries // SHORT - 1})"
    )
    kept = "labels, reasons, rules_version, state, is_open, would_pass, broken, since, seq, basis, created_at"
    project.sql(
        f"insert into fct__qgate_entries (entry_id, fingerprint, row_key, row_index, {kept}) {copies} "
        f"select entry_id || i, fingerprint || i, row_key || '-' || i, i, {kept} from fct__qgate_entries, n"
    )
    if project.engine.name == "postgres":
        project.sql("analyze fct__qgate_entries")  # As autovacuum would, within a minute.


def milliseconds(action: Callable[[], object]) -> float:
    """The median of 15 calls, after one that parses the project."""
    action()
    taken = []
    for _ in range(15):
        start = time.perf_counter()
        action()
        taken.append(1000 * (time.perf_counter() - start))
    return statistics.median(taken)


def measure(project: Bench) -> dict[str, float]:
    return {
        "list": milliseconds(lambda: page_of_entries(project.project, "fct")),
        "claim": milliseconds(lambda: claim(project.project, "fct", operator="reviewer")),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", default="sqlite,postgres")
    parser.add_argument("--entries", type=int, default=1_000_000)
    options = parser.parse_args()
    rows = []
    for engine in options.engines.split(","):
        for retention in (False, True):
            with bench(engine) as project:
                fill(project, retention)
                short = measure(project)
                lengthen(project, options.entries)
                for verb, long in measure(project).items():
                    figures = [f"{short[verb]:.0f} ms", f"{long:.0f} ms", f"{long / short[verb]:.2f}x"]
                    rows.append([engine, "on" if retention else "off", verb, *figures])
    print_table(
        ["engine", "retention", "command", f"{SHORT:,} entries", f"{options.entries:,}", "ratio"], rows
    )


if __name__ == "__main__":
    main()
