"""Which columns a file must bring to a source table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.spec import Gate, load_expectations
from dbt_qgate.files import MALFORMED, Table, open_table
from dbt_qgate.landing.tables import BATCH, ROW
from dbt_qgate.landing.totals import with_total_held
from dbt_qgate.warehouse import Session

_OURS = (BATCH, ROW, MALFORMED)
_NOT_SQL = re.compile(r"\{#.*?#\}|--[^\n]*|/\*.*?\*/|\{\{-?\s*(?:gate_\w+|config)\(.*?\)\s*-?\}\}", re.DOTALL)
_NAME = r'(?:\*|\w+|"[^"]+")'
_PLAIN_SELECT = re.compile(
    rf"\s*select\s+{_NAME}(?:\s*,\s*{_NAME})*\s+from\s+\{{\{{-?\s*source\((.*?)\)\s*-?\}}\}}\s*(?:where\b|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Shape:
    """What a source's YAML and the gates that read it say about its columns."""

    source: str
    gates: dict[str, Gate]
    spellings: list[str]
    required: list[str]
    optional: list[str]
    passed_on: list[str]
    """The columns that models are known to take straight from the source."""
    encoding: str | None
    file_columns: list[str]

    def open(
        self, path: Path | str, existing: list[str], encoding: str | None, columns: Sequence[str]
    ) -> Table:
        """What the command names goes before the source's `meta`."""
        expected = self.expected(existing)
        return with_total_held(
            open_table(path, expected, encoding or self.encoding, columns or self.file_columns)
        )

    def expected(self, existing: list[str]) -> list[str]:
        """The names that headers are matched with. The table's own spelling goes first."""
        return [name for name in _union(existing, self.spellings) if name not in _OURS]

    def new_columns(self, file: Table, existing: list[str]) -> list[str]:
        """The columns that the table needs for this file. Raises InputError if the file lacks any."""
        if taken := [name for name in file.columns if name.lower() in _OURS]:
            raise InputError(f"{file.path}: qgate fills the column {taken[0]} itself. Remove or rename it.")
        new = [name for name in file.columns if name not in existing]
        needed = [name for name in _union(existing, self.required) if name not in _OURS]
        may_lack = {name.lower() for name in self.optional}
        absent = _union(file.columns, needed)[len(file.columns) :]
        if missing := [name for name in absent if name.lower() not in may_lack]:
            known = self.expected(existing)
            raise InputError(self._refusal(file, missing, [name for name in new if name not in known]))
        # A gate finds its optional columns even if no file has brought them yet.
        return _union([*existing, *new], self.passed_on)[len(existing) :]

    def _refusal(self, file: Table, missing: list[str], new: list[str]) -> str:
        lines = [
            f"{file.path}: nothing from it was landed: it lacks columns that {self.source} needs.",
            f"  Missing: {', '.join(missing)}",
        ]
        if new:
            lines.append(f"  New:     {', '.join(new)}")
            lines.append("  If they were renamed: put the old names in the file's header, and load it again.")
        else:
            lines.append("  If they were left out by mistake: ask for the file again.")
        if self.gates:
            lines.append(
                "  If they may be absent: give each `optional: true` under `columns` in expectations.yml."
            )
        lines.append("  If the file is of another kind: load it into a source table of its own.")
        return "\n".join(lines)


def shape_of(session: Session, source: Any) -> Shape:
    nodes = [
        node
        for node in session.gate_nodes().values()
        if any(read.unique_id == source.unique_id for read in session.sources_of(node))
    ]
    declared = load_expectations(session.directory) if nodes else {}
    gates = {node.name: declared[node.name] for node in nodes if node.name in declared}
    spellings: list[str] = []
    optional: list[str] = []
    required: list[str] = []
    passed_on: list[str] = []
    for node in nodes:
        if (gate := gates.get(node.name)) is None:
            continue
        names = _named_columns(gate)
        may_lack = [name for name, column in gate.columns.items() if column.optional]
        spellings = _union(spellings, names + gate.ignore)
        optional += may_lack
        if _passes_columns_on(node, source):
            passed_on = _union(passed_on, names)
            required = _union(required, _union(may_lack, names)[len(may_lack) :])
    readers = (node for node in session.manifest.nodes.values() if node.resource_type == "model")
    if any(MALFORMED in node.raw_code and source in session.sources_of(node) for node in readers):
        passed_on.append(MALFORMED)
    meta = {**source.meta, **source.config.get("meta", {})}
    encoding, file_columns = meta.get("encoding"), meta.get("file_columns", [])
    if not isinstance(file_columns, list) or not all(isinstance(name, str) for name in file_columns):
        raise InputError(
            f"{source.original_file_path}: write file_columns as a list of names: ['day', 'amount']"
        )
    return Shape(
        source=f"{source.source_name}.{source.name}",
        gates=gates,
        spellings=_union(spellings, list(source.columns)),
        required=required,
        optional=_union(required, optional)[len(required) :],
        passed_on=passed_on,
        encoding=encoding and str(encoding),
        file_columns=file_columns,
    )


def _passes_columns_on(node: Any, source: Any) -> bool:
    """Whether a model is a plain SELECT from the source. Any other may compute or rename columns."""
    select = _PLAIN_SELECT.match(_NOT_SQL.sub("", node.raw_code))
    return select is not None and re.findall(r"[^'\",\s]+", select[1]) == [source.source_name, source.name]


def _named_columns(gate: Gate) -> list[str]:
    names = [*gate.judged_columns, gate.batch, *gate.keep]
    return [name for name in names if name and name.lower() not in _OURS]


def _union(first: list[str], second: list[str]) -> list[str]:
    """`first`, then the names of `second` that it lacks, ignoring case as the engines do."""
    names = {name.lower(): name for name in reversed(second)}
    have = {name.lower() for name in first}
    return first + [names[key] for key in dict.fromkeys(map(str.lower, second)) if key not in have]
