"""A user's own dbt project that installs qgate through packages.yml."""

import json
import re
import shutil
from pathlib import Path

import yaml
from click.testing import CliRunner
from dbt_qgate.cli import main
from dbt_qgate.warehouse import Project

REPOSITORY = Path(__file__).parents[2]
FATES = ("decided", "seen_again", "unchanged", "outdated", "deletion", "quarantined", "loaded")


def copy_package(destination):
    """What `dbt deps` would fetch, without the checkout's own environment and databases."""
    for name in ("macros", "models", "tests/dbt"):
        if (REPOSITORY / name).is_dir():
            shutil.copytree(REPOSITORY / name, destination / name)
    for name in ("dbt_project.yml", "expectations.yml"):
        if (REPOSITORY / name).is_file():
            shutil.copy(REPOSITORY / name, destination)


class Consumer:
    def __init__(self, folder, engine, package):
        self.folder = folder
        self.engine = engine
        self.sql = engine.sql
        self.gates = {}
        self.sources = {}
        settings = {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}}
        self.write("dbt_project.yml", settings)
        self.write("profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": engine.profile()}}})
        self.write("packages.yml", {"packages": [{"local": str(package)}]})
        self.project = Project(folder, folder)
        self.project.dbt("deps")

    def write(self, name, content):
        """Write a project file: text as it is, anything else as YAML."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False)
        path.write_text(text, encoding="utf-8")
        return path

    def source(self, table, columns=None):
        """Declare the source `raw.<table>`, and create it from `{name: type}` or a list of text columns."""
        if columns is not None and not isinstance(columns, dict):
            columns = dict.fromkeys(columns, self.engine.text)
        self.sources[table] = columns
        tables = [{"name": name} for name in self.sources]
        source = {"name": "raw", "schema": self.engine.schema, "tables": tables}
        self.write("models/sources.yml", {"sources": [source]})
        if columns:
            definitions = ", ".join(f"{quote(name)} {kind}" for name, kind in columns.items())
            self.sql(f"create table {table} ({definitions})")

    def deliver(self, table, *rows):
        """Append rows to a source table, as upstream would."""
        row = "(" + ", ".join([self.engine.placeholder] * len(rows[0])) + ")"
        values = [value for values in rows for value in values]
        self.sql(f"insert into {table} values {', '.join([row] * len(rows))}", values)

    def gate(self, name, table=None, select="*", **settings):
        """Write a gate's expectations and, given a source table, its model."""
        self.gates[name] = settings
        self.write("expectations.yml", {"gates": self.gates})
        if table:
            model = f"{{{{ gate_{name}() }}}}\nselect {select} from {{{{ source('raw', '{table}') }}}}\n"
            self.write(f"models/{name}.sql", model)

    def dbt(self, *args, ok=True):
        """Run dbt, check whether it succeeded, and return the messages of its nodes."""
        results = getattr(self.project.dbt(*args), "results", [])
        messages = "\n".join(f"{result.node.name}: {result.message}" for result in results)
        assert all(result.status not in ("error", "fail") for result in results) == ok, messages
        return messages

    def run(self, *args, ok=True):
        """`dbt run` of the project's own models."""
        return self.dbt("run", "--select", "package:shop", *args, ok=ok)

    def qgate(self, *args, status=0):
        """Run the command, check its exit status, and return what it printed after naming its target."""
        where = ["--project-dir", str(self.folder), "--profiles-dir", str(self.folder)]
        result = CliRunner().invoke(main, [*map(str, args), *where], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout if "--json" in args else re.sub(r"\ATarget: .*\n", "", result.output)

    def json(self, *args, status=0):
        return json.loads(self.qgate(*args, "--json", status=status))

    def rows(self, table, columns="*"):
        return sorted(self.sql(f"select {columns} from {table}"), key=repr)


def quote(name):
    return '"' + name.replace('"', '""') + '"'
