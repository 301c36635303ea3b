"""Drafts a gate from a file, and counts what it would hold in a scratch project."""

import tempfile
from itertools import islice
from pathlib import Path

from dbt_qgate import gates
from dbt_qgate.files import open_table
from dbt_qgate.init import scaffold
from dbt_qgate.init.draft import Draft
from dbt_qgate.init.suggest import USUAL_TOLERANCE, sample_size, suggest_gate
from dbt_qgate.project import read_layout
from dbt_qgate.warehouse import Project

# A draft that holds more of the very rows that it was drawn from has guessed too much.
_MOST_HELD = 0.35


def draft_from_file(name: str, path: Path, encoding: str | None) -> tuple[Draft, gates.Check]:
    table = open_table(path, encoding=encoding)
    rows = list(islice((row for row in table.rows() if row.malformed is None), sample_size(table.columns)))
    sample = {column: [row.values[column] for row in rows] for column in table.columns}

    # Every engine gives the same verdicts, so SQLite's counts hold for any project.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        scaffold.write_new(folder, scaffold.project_files(name) | scaffold.model_files("models", name))
        scaffold.install_package(read_layout(folder))
        for tolerance in (USUAL_TOLERANCE, 0):
            draft = suggest_gate(name, sample, tolerance)
            scaffold.write_expectations(folder, f"gates:\n{draft.text()}")
            project = Project(folder, folder, "dev", profile=f"{name}_project")
            found = gates.check(project, name, path, encoding=encoding)
            if found.failed <= _MOST_HELD * found.rows:
                break
    return draft, found
