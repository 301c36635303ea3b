"""Times `qgate load` against `dbt seed` on the same CSV, start-up included, with each one's peak memory.

    python -m benchmarks.load --rows 1000000 --seed-rows 10000 --engines sqlite,duckdb,postgres

PostgreSQL is the test server named by QGATE_TEST_POSTGRES_PORT. `dbt seed` is slow, so it may be given a
smaller file; its time for --rows is then estimated from its time per row, with start-up counted once.
"""

import argparse
import random
from pathlib import Path

from dbt_qgate.output import print_table

from benchmarks.harness import ENGINES, Bench, bench

HEADER = "order_id,customer,product,qty,unit_price,status,ordered_at,country\n"


def write_csv(path: Path, rows: int) -> Path:
    draw = random.Random(rows).randrange
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.write(HEADER)
        for number in range(rows):
            file.write(
                f'ORD-{number:07},C{draw(50_000)},"Mug, size {draw(900)}",{draw(1, 50)},{draw(10_000) / 100},'
                f"{('NEW', 'PAID')[draw(2)]},2026-03-{draw(1, 29):02} {draw(24):02}:{draw(60):02}:00,DE\n"
            )
    return path


def compare(project: Bench, rows: int, seed_rows: int) -> list[list[object]]:
    folder, engine = project.folder, project.engine.name
    sizes = {"warm_up": 10, "small": rows // 4, "large": rows}
    for table in ("lines", *sizes):
        project.source(table)
    loads = {}
    for table, size in sizes.items():
        loads[table] = project.command("qgate", "load", f"raw.{table}", write_csv(folder / "in.csv", size))
        assert project.count(table) == size

    write_csv(folder / "seeds/tiny.csv", 10)
    write_csv(folder / "seeds/seeded.csv", seed_rows)
    project.command("dbt", "parse")
    start_up = project.command("dbt", "seed", "--select", "tiny").process
    seed = project.command("dbt", "seed", "--select", "seeded")
    assert project.count("seeded") == seed_rows
    at_full_size = start_up + (seed.process - start_up) * rows / seed_rows
    speed_up = f"{at_full_size / loads['large'].process:.1f}x" + " (estimated)" * (seed_rows != rows)
    return [
        [engine, command, size, f"{timing.process:.1f}", round(timing.megabytes), note]
        for command, size, timing, note in (
            ("dbt seed", seed_rows, seed, ""),
            ("qgate load", sizes["small"], loads["small"], ""),
            ("qgate load", rows, loads["large"], speed_up),
        )
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seed-rows", type=int, default=10_000, help="DuckDB's seed always has --rows")
    parser.add_argument("--engines", default="sqlite,duckdb,postgres")
    options = parser.parse_args()
    lines = []
    for name in options.engines.split(","):
        if reason := ENGINES[name].unavailable():
            print(f"{name}: skipped: {reason}")
            continue
        with bench(name) as project:
            lines += compare(project, options.rows, options.rows if name == "duckdb" else options.seed_rows)
    print_table(["engine", "command", "rows", "seconds", "peak MiB", "against dbt seed"], lines)


if __name__ == "__main__":
    main()
