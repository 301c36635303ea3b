"""Times `qgate load` against `dbt seed` on the same CSV, start-up included, with each one's peak memory.

    python benchmarks/load.py --rows 1000000 --seed-rows 100000 --engines sqlite,duckdb,postgres

PostgreSQL is the test server named by QGATE_TEST_POSTGRES_PORT. `dbt seed` is slow, so it may be given a
smaller file; its time for --rows is then estimated from its time per row, with start-up counted once.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from dbt_qgate.output import print_table
from support.consumer import Consumer, copy_package
from support.engines import ENGINES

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


def measure(folder: Path, program: str, *args: object) -> tuple[float, int]:
    """Seconds and peak MiB of one command."""
    start = time.perf_counter()
    command = [Path(sys.executable).with_name(program), *map(str, args)]
    # A child's peak counts the memory of the process that forked it, so a small one does.
    launcher = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); "
    )
    launcher += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    peak = subprocess.check_output([sys.executable, "-c", launcher, *command], cwd=folder)
    return time.perf_counter() - start, int(peak) // (1024**2 if sys.platform == "darwin" else 1024)


def compare(consumer: Consumer, rows: int, seed_rows: int) -> list[list[object]]:
    folder, engine = consumer.folder, consumer.engine.name
    sizes = {"warm_up": 10, "small": rows // 4, "large": rows}
    consumer.write("expectations.yml", {"gates": {}})
    for table in sizes:
        consumer.source(table)
    results = {}
    for table, size in sizes.items():
        results[table] = measure(folder, "qgate", "load", f"raw.{table}", write_csv(folder / "in.csv", size))
        assert consumer.sql(f"select count(*) from {table}") == [(size,)]

    write_csv(folder / "seeds/tiny.csv", 10)
    write_csv(folder / "seeds/seeded.csv", seed_rows)
    measure(folder, "dbt", "parse")
    start_up, _ = measure(folder, "dbt", "seed", "--select", "tiny")
    seconds, peak = measure(folder, "dbt", "seed", "--select", "seeded")
    assert consumer.sql("select count(*) from seeded") == [(seed_rows,)]
    at_full_size = start_up + (seconds - start_up) * rows / seed_rows
    speed_up = f"{at_full_size / results['large'][0]:.1f}x" + " (estimated)" * (seed_rows != rows)
    return [
        [engine, "dbt seed", seed_rows, f"{seconds:.1f}", peak, ""],
        [engine, "qgate load", sizes["small"], f"{results['small'][0]:.1f}", results["small"][1], ""],
        [engine, "qgate load", rows, f"{results['large'][0]:.1f}", results["large"][1], speed_up],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seed-rows", type=int, default=100_000)
    parser.add_argument("--engines", default="sqlite,duckdb,postgres")
    options = parser.parse_args()
    os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"
    lines = []
    for name in options.engines.split(","):
        if reason := ENGINES[name].unavailable():
            print(f"{name}: skipped: {reason}", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as package:
            copy_package(Path(package))
            engine = ENGINES[name](Path(folder))
            try:
                lines += compare(Consumer(Path(folder), engine, package), options.rows, options.seed_rows)
            finally:
                engine.drop()
    print_table(["engine", "command", "rows", "seconds", "peak MiB", "against dbt seed"], lines)


if __name__ == "__main__":
    main()
