"""Times the gate beside the same routing written by hand. docs/speed.md has the method."""

import argparse
from collections.abc import Iterator

from benchmarks import workload
from benchmarks.harness import ENGINES, Bench, Timing, bench

BY_HAND = "hand_flagged+"
UNIQUE = {"name": "one_note", "column": "note", "type": "unique"}


def seconds(timing: Timing) -> str:
    return f"{timing.models:.2f} s ({timing.process:.1f} s in all)"


def against(name: str, theirs: Timing, ours: Timing) -> str:
    return (
        f"{name} {seconds(theirs)}: {theirs.models / ours.models:.2f}x ({theirs.process / ours.process:.2f}x)"
    )


def require_same_counts(project: Bench, contender: str) -> None:
    ours = project.count("gated"), project.count("gated__qgate_entries where is_open = 1")
    theirs = project.count(f"{contender}_facts"), project.count(f"{contender}_quarantine")
    if ours != theirs:
        raise SystemExit(f"good and bad rows differ: qgate has {ours}, {contender} has {theirs}")


def contest(engine: str, rows: int) -> Iterator[str]:
    """A first load, then the same rows delivered again."""
    from benchmarks import frames

    with bench(engine) as project:
        for batch, title in (("1", "first load"), ("2", "delivered again")):
            project.land(1, rows, batch)
            ours = project.timed_run("gated")
            yield f"{title}: qgate {seconds(ours)}"
            yield "  " + against("by hand", project.timed_run(BY_HAND), ours)
            yield "  " + against("ungated", project.timed_run("ungated"), ours)
            require_same_counts(project, "hand")
            if batch == "1":
                took = frames.route(project.engine)
                require_same_counts(project, "frames")
                yield f"  dataframely {took:.2f} s: {took / ours.models:.2f}x"


def days(engine: str, rows: int) -> Iterator[str]:
    """Later deliveries of half the rows each, and a full refresh over them all."""
    rows //= 2
    deliveries = {
        "first load": (1, "1 = 0"),
        "new rows": (rows + 1, "1 = 0"),
        "a tenth changed": (1, "n % 10 = 0"),
        "all changed": (rows + 1, "1 = 1"),
    }
    with bench(engine) as project:
        by_hand = []
        for batch, (title, (first, edited)) in enumerate(deliveries.items(), 1):
            project.land(first, first + rows - 1, str(batch), edited=edited)
            ours = project.timed_run("gated")
            by_hand.append(project.timed_run(BY_HAND))
            require_same_counts(project, "hand")
            yield f"{title}: qgate {seconds(ours)}; " + against("by hand", by_hand[-1], ours)
        ours, theirs = project.timed_run("gated", "--full-refresh"), sum(each.models for each in by_hand)
        require_same_counts(project, "hand")
        yield f"full refresh: qgate {seconds(ours)}; those runs by hand {theirs / ours.models:.2f}x"


def history(engine: str, rows: int) -> Iterator[str]:
    """A small batch on top of five times the rows."""
    with bench(engine) as project:
        project.land(1, 5 * rows)
        load = project.timed_run("gated")
        project.land(5 * rows - 999, 5 * rows + 9000, "2")
        small = project.timed_run("gated")
        share = small.models / load.models
        yield f"{5 * rows:,} rows {seconds(load)}, then 10,000 rows {seconds(small)}: {share:.3f}"
        project.gate("gated", **workload.gate(rules=[*workload.gate()["rules"], UNIQUE]))
        project.land(5 * rows + 9001, 5 * rows + 19000, "3")
        small = project.timed_run("gated")
        yield f"10,000 more under a unique rule {seconds(small)}: {small.models / load.models:.3f}"


def edits(engine: str, rows: int) -> Iterator[str]:
    """With the default `recheck`: a first load, and a run that only compares its rows for edits."""
    with bench(engine, recheck=None) as project:
        project.land(1, rows)
        load, again = project.timed_run("gated"), project.timed_run("gated")
        yield f"first load {seconds(load)}; comparing {seconds(again)}: {again.models / load.models:.2f}"


def growth(engine: str, rows: int) -> Iterator[str]:
    """Ten times the rows."""
    timings = []
    for size in (rows, 10 * rows):
        with bench(engine) as project:
            project.land(1, size)
            timings.append(project.timed_run("gated"))
    small, large = timings
    yield (
        f"{seconds(small)} to {seconds(large)}: time {large.models / small.models:.1f}x, "
        f"memory {small.megabytes:.0f} to {large.megabytes:.0f} MB"
    )


def wide(engine: str, rows: int) -> Iterator[str]:
    """Shapes other than the main one, at a fifth of the rows."""
    rows //= 5
    shapes = {
        "a ledger": ({"key": None}, {}),
        "100 columns": ({"extra": 89}, {"extra": 89}),
        "40% bad rows": ({"stop": {"max_ratio": 0.9}}, {"bad_percent": 40}),
    }
    for title, (settings, shape) in shapes.items():
        with bench(engine, **settings) as project:
            project.land(1, rows, **shape)
            ours = project.timed_run("gated")
            yield f"{title}: qgate {seconds(ours)}; " + against("by hand", project.timed_run(BY_HAND), ours)
            require_same_counts(project, "hand")
    usual = workload.gate()["rules"]
    more = [{**rule, "name": f"{rule['name']}_{copy}"} for copy in range(8) for rule in usual][:50]
    for title, settings, batch in (
        ("the main shape", {}, "1"),
        ("50 rules", {"rules": more}, "1"),
        ("a unique rule", {"rules": [*usual, UNIQUE]}, "1"),
        ("365 batches", {}, f"1 + (n - n % {rows // 365 + 1}) / {rows // 365 + 1}"),
    ):
        with bench(engine, **settings) as project:
            project.land(1, rows, batch)
            yield f"{title}: qgate {seconds(project.timed_run('gated'))}"


def commands(engine: str, rows: int) -> Iterator[str]:
    """Each reading command over an empty `dbt run`, with few and with many open entries."""
    for size in (rows // 1000, rows // 4):
        with bench(engine, stop={"max_ratio": 0.9}) as project:
            project.land(1, size, bad_percent=40)
            project.command("qgate", "run", "gated")
            empty = min(project.command("dbt", "run", "--select", "nothing").process for _ in range(2))
            shares = [
                f"{line} {min(project.command('qgate', *line.split()).process for _ in range(2)) / empty:.2f}"
                for line in ("--help", "status", "list gated", "runs gated", "claim gated", "metrics")
            ]
            entries = project.count("gated__qgate_entries")
            yield f"{entries:,} open entries, as a share of {empty:.1f} s: {', '.join(shares)}"
            project.land(size + 1, size + 1000, "2")
            yield f"  a run of 1,000 rows: {seconds(project.timed_run('gated'))}"


def parse(engine: str, _rows: int) -> Iterator[str]:
    """`dbt parse` with 100 gates, and with the same models ungated."""
    with bench(engine) as project:
        project.land(1, 10)
        took = []
        for gated in (False, True):
            for name in (f"model_{number}" for number in range(100)):
                line = (
                    f"gate_{name}()" if gated else "config(materialized='incremental', unique_key='line_id')"
                )
                project.write(
                    f"models/{name}.sql", f"{{{{ {line} }}}}\nselect * from {{{{ source('raw', 'lines') }}}}"
                )
                project.gates.update({name: workload.gate()} if gated else {})
            project.write("expectations.yml", {"gates": project.gates})
            project.command("dbt", "parse")
            took.append(
                [project.command("dbt", "parse", *args).process for args in ([], ["--no-partial-parse"])]
            )
        for title, plain, gated in zip(("partial parse", "full parse"), *took, strict=True):
            yield f"{title}: {gated:.1f} s over {plain:.1f} s: {gated / plain:.2f}x"


def main() -> None:
    parts = {part.__name__: part for part in (contest, days, history, edits, growth, wide, commands, parse)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--engines", default="sqlite,duckdb,postgres")
    parser.add_argument("--parts", default=",".join(parts))
    arguments = parser.parse_args()
    # A machine's first run of each engine compiles the macros, as Python's first import compiles a module.
    for engine in arguments.engines.split(","):
        if not ENGINES[engine].unavailable():
            with bench(engine) as project:
                for batch in "12":
                    project.land(1, 1000, batch)
                    project.timed_run("gated")
    for name in arguments.parts.split(","):
        for engine in arguments.engines.split(",")[: 1 if name == "parse" else None]:
            print(f"\n{name} on {engine}: {ENGINES[engine].unavailable() or parts[name].__doc__}")
            for line in () if ENGINES[engine].unavailable() else parts[name](engine, arguments.rows):
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
