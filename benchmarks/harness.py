"""A throwaway consumer project with the workload's source and models, and the stopwatch."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.consumer import Consumer, copy_package
from support.engines import ENGINES

from benchmarks import workload

# A child's peak memory counts that of the process that forked it, so a small one does.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    process: float
    megabytes: float
    models: float = 0
    """What dbt spent in models and hooks."""


class Bench(Consumer):
    def command(self, program: str, *args: object) -> Timing:
        """Time a command in a process of its own."""
        environment = {**os.environ, "DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "QGATE_OPERATOR": "reviewer"}
        argv = [sys.executable, "-c", _STOPWATCH, Path(sys.executable).with_name(program), *map(str, args)]
        done = subprocess.run(argv, cwd=self.folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{program} {args} failed:\n{done.stderr}")
        took, peak = map(float, done.stdout.split())
        return Timing(took, peak / (1024**2 if sys.platform == "darwin" else 1024))

    def timed_run(self, selector: str, *args: str) -> Timing:
        if not (self.folder / "target" / "partial_parse.msgpack").exists():
            self.command("dbt", "parse")  # Or whichever contender goes first would pay for it.
        whole = self.command("dbt", "run", "--select", selector, *args)
        results = json.loads((self.folder / "target" / "run_results.json").read_text())["results"]
        return Timing(whole.process, whole.megabytes, sum(result["execution_time"] for result in results))

    def land(self, first: int, last: int, batch: str = "1", **shape: Any) -> None:
        """Append order lines to the source, which has an index on its batch column where that helps."""
        name, lines = self.engine.name, workload.lines(self.engine.name, first, last, batch, **shape)
        if "lines" in self.sources:
            self.sql(f"insert into lines {lines}")
        else:
            self.source("lines")
            self.sql(f"create table lines as {lines}")
            if name in ("sqlite", "postgres"):
                self.sql("create index lines_batch on lines (_batch)")
        if name == "postgres":
            with contextlib.closing(self.engine.connect()) as connection:
                connection.autocommit = True
                connection.cursor().execute("vacuum analyze lines")

    def count(self, table: str) -> int:
        return int(self.sql(f"select count(*) from {table}")[0][0])


@contextlib.contextmanager
def bench(engine_name: str, extra: int = 0, **settings: Any) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as name:
        folder, package = Path(name) / "project", Path(name) / "qgate"
        folder.mkdir()
        package.mkdir()
        copy_package(package)
        engine = ENGINES[engine_name](folder)
        try:
            project = Bench(folder, engine, package)
            gate = workload.gate(**settings)
            project.gate("gated", **gate)
            columns = workload.COLUMNS + [f"extra_{index}" for index in range(extra)]
            for model, sql in workload.models(engine_name, "key" in gate, columns).items():
                project.write(f"models/{model}.sql", sql)
            yield project
        finally:
            engine.drop()
