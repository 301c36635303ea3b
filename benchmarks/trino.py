"""Times the gate on a Trino cluster beside the three hand-written models, and shows what each worker did.

QGATE_TRINO_JIT=full QGATE_TRINO_HEAP=4 .ci/trino --workers 2 .venv/bin/python -m benchmarks.trino
"""

import argparse
import contextlib
import threading
from collections import Counter
from collections.abc import Iterator

from benchmarks.harness import ENGINES, Bench, bench
from benchmarks.routing import BY_HAND, against, require_same_counts, seconds

_TASKS = """
    select t.task_id, t.node_id, t.processed_input_rows, t.split_cpu_time_ms
    from system.runtime.tasks t join system.runtime.queries q on q.query_id = t.query_id
    where q.source like 'dbt%' and q.created > from_unixtime({})"""


@contextlib.contextmanager
def work_by_node(project: Bench) -> Iterator[list[str]]:
    """Yields a list that gains a line for each node. Nodes soon forget their tasks, so this polls."""
    ((start,),) = project.sql("select to_unixtime(now())")
    tasks: dict[str, tuple[str, int, int]] = {}
    done = threading.Event()

    def watch() -> None:
        finished = False
        while not finished:
            finished = done.wait(15)
            tasks.update({row[0]: row[1:] for row in project.sql(_TASKS.format(start))})

    watcher = threading.Thread(target=watch)
    watcher.start()
    lines: list[str] = []
    try:
        yield lines
    finally:
        done.set()
        watcher.join()
    rows: Counter[str] = Counter()
    cpu: Counter[str] = Counter()
    for node, task_rows, milliseconds in tasks.values():
        rows[node] += task_rows
        cpu[node] += milliseconds
    lines += [
        f"{node}: {rows[node]:,} rows through, {cpu[node] / 1000:.1f} s of CPU" for node in sorted(rows)
    ]


def contest(rows: int, keyed: bool) -> Iterator[str]:
    """A first load, then the same rows delivered again."""
    with bench("trino", **({} if keyed else {"key": None})) as project:
        for batch, title in (("1", "first load"), ("2", "delivered again"))[: 1 + keyed]:
            project.land(1, rows, batch)
            with work_by_node(project) as nodes:
                ours = project.timed_run("gated")
            yield f"{title}: qgate {seconds(ours)}"
            yield from (f"  {line}" for line in nodes)
            yield "  " + against("by hand", project.timed_run(BY_HAND), ours)
            require_same_counts(project, "hand")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--ledger", action="store_true", help="a gate without a key")
    arguments = parser.parse_args()
    if reason := ENGINES["trino"].unavailable():
        raise SystemExit(f"{reason}. {__doc__}")
    # Whichever contender went first would pay for warming up the JVMs.
    list(contest(arguments.rows // 25, not arguments.ledger))
    for line in contest(arguments.rows, not arguments.ledger):
        print(line, flush=True)


if __name__ == "__main__":
    main()
