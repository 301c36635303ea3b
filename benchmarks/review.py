"""Times a page of the review queue with 100 open entries, and with 100,000. A real run makes them all.

python -m benchmarks.review --engines sqlite,duckdb,postgres
"""

import argparse

from dbt_qgate.entries import Selection, list_entries, survey
from dbt_qgate.output import print_table
from dbt_qgate.review import create_app
from dbt_qgate.review.queue import PAGE_SIZE

from benchmarks import workload
from benchmarks.harness import Bench, bench
from benchmarks.review_queue import milliseconds

SHORT = 100


def quarantine(project: Bench, first: int, last: int) -> None:
    numbers = workload.SERIES[project.engine.name].format(first, last)
    shop = "'shop' || cast(n - n % 1000 as text)"
    project.sql(f"insert into notes select '{first}', 'A' || cast(n as text), {shop}, 'many' from {numbers}")
    project.dbt("run", "--select", "fct")
    assert project.count("fct__qgate_entries") == last


def measure(project: Bench, entries: int) -> dict[str, float]:
    client = create_app(project.project, operator="reviewer", token="token").test_client()

    def fetch(query: str) -> None:
        page = client.get(f"/gates/fct?token=token&wait=1&{query}")
        assert page.status_code == 200 and "data-row" in page.text

    queries = {
        "first page": "",
        "one reason": "reason=qty_type",
        "last page": f"page={entries // PAGE_SIZE}",
        "grouped by reason": "by=reason",
    }
    taken = {name: milliseconds(lambda query=query: fetch(query)) for name, query in queries.items()}
    (entry,) = list_entries(project.project, "fct", limit=1)
    version = survey(project.project, "fct", Selection([entry.entry_id])).version

    def check() -> None:
        cell = {"column": "qty", "was": "many", "text": "7", "version": version}
        verdict = client.post(f"/gates/fct/entries/{entry.entry_id}/check?token=token", data=cell).json
        assert verdict["level"] == "good"

    return {**taken, "verdict on an edit": milliseconds(check)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", default="sqlite,duckdb,postgres")
    parser.add_argument("--entries", type=int, default=100_000)
    options = parser.parse_args()
    for engine in options.engines.split(","):
        rows = []
        with bench(engine) as project:
            project.source("lines")
            project.source("notes", ["day", "id", "shop", "qty"])
            settings = {"batch": "day", "keep": ["shop"], "stop": {"max_ratio": 1}}
            project.gate("fct", "notes", key=["id"], columns={"qty": "integer"}, **settings)
            quarantine(project, 1, SHORT)
            short = measure(project, SHORT)
            quarantine(project, SHORT + 1, options.entries)
            for view, long in measure(project, options.entries).items():
                rows.append(
                    [engine, view, f"{short[view]:.0f} ms", f"{long:.0f} ms", f"{long / short[view]:.2f}x"]
                )
        print_table(["engine", "view", f"{SHORT} entries", f"{options.entries:,}", "ratio"], rows)


if __name__ == "__main__":
    main()
