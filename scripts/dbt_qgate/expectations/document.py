"""Reads expectations.yml into dicts, lists and text that remember their lines.

YAML's own typing would turn `NO` into False and `01234` into 668, so every scalar stays text here.
This module stays clear of pydantic: dbt runs it at each start.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.nodes import MAX_BYTES, NULL, Alias, compose, error_at, place_of

EXPECTATIONS = "expectations.yml"

_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# JSON spells an emoji as two escapes, which YAML does not join.
_SURROGATE_PAIR = re.compile(rb"\\\\|(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})", re.IGNORECASE)

Location = Sequence[str | int]


class BareNull(str):
    """An unquoted `null` in a list: a word among `values` or `missing`, but no value among `examples`."""


class _Mapping(dict[str, Any]):
    def __init__(self) -> None:
        self.places: dict[str | int, str] = {}


class _List(list[Any]):
    def __init__(self) -> None:
        self.places: dict[str | int, str] = {}


@dataclass(frozen=True)
class Document:
    """expectations.yml, with the rules of other files put in place."""

    data: Any
    rule_files: list[str] = field(default_factory=list)

    def place(self, location: Location) -> str:
        """`file:line` of a setting, or of the nearest one above it that is written."""
        place, value = f"{EXPECTATIONS}:1", self.data
        for step in location:
            if step not in getattr(value, "places", ()):
                break
            place, value = value.places[step], value[step]
        return place

    @property
    def gates(self) -> dict[str, Any]:
        """Each gate's settings, not yet checked."""
        gates = self.data.get("gates") if isinstance(self.data, dict) else None
        return gates if isinstance(gates, dict) else {}


def read_document(project_dir: Path, draft: bytes | None = None) -> Document:
    """The project's expectations, or what they would be if expectations.yml held `draft`."""
    if not (project_dir / EXPECTATIONS).exists():
        if (project_dir / "expectations.yaml").exists():
            raise InputError(f"expectations.yaml: qgate reads {EXPECTATIONS}. Rename the file.")
        raise InputError(f"{project_dir} has no {EXPECTATIONS}. Write one, or start with `qgate init`.")
    document = Document(parse(EXPECTATIONS, draft or _read(project_dir / EXPECTATIONS, EXPECTATIONS)))
    rules_by_file: dict[str, Any] = {}
    for gate in document.gates.values():
        if isinstance(gate, _Mapping) and isinstance(name := gate.get("rules"), str) and name:
            if name not in rules_by_file:
                rules_by_file[name] = _read_rules(project_dir, name, gate.places["rules"])
            gate["rules"] = rules_by_file[name]
    document.rule_files.extend(rules_by_file)
    return document


def rule_files(project_dir: Path) -> list[str]:
    """The other files that expectations.yml reads."""
    return read_document(project_dir).rule_files if (project_dir / EXPECTATIONS).exists() else []


def _read_rules(project_dir: Path, name: str, place: str) -> Any:
    content = parse(name, _read(project_dir / name, f'{place}: rules file "{name}"'))
    if isinstance(content, _Mapping):
        for key in content:
            if key != "rules":
                raise InputError(
                    f'{content.places[key]}: unknown setting "{key}". This file holds only "rules".'
                )
        content = content.get("rules")
    if not isinstance(content, list):
        raise InputError(f'{name}:1: this file must hold "rules", a list of rules.')
    return content


def _read(path: Path, subject: str) -> bytes:
    try:
        if not path.is_file():
            raise InputError(
                f"{subject}: there is no such file. Paths start at the folder of dbt_project.yml."
            )
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{subject}: the file is larger than the limit of {MAX_BYTES:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{subject}: cannot be read: {error.strerror}.") from None


def parse(name: str, content: bytes) -> Any:
    """One file's values. `name` is for the errors."""
    if name.lower().endswith(".json"):
        content = _SURROGATE_PAIR.sub(
            lambda m: json.loads(b'"%s"' % m[1]).encode() if m[1] else m[0], content
        )
    try:
        root = compose(name, yaml.parse(content, Loader=_PARSER))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        context = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise InputError(
            f"{name}:{line}: not valid YAML: {error.problem}{context}. "
            "Indent with spaces, and put patterns, formats and SQL in 'single quotes'."
        ) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise InputError(f"{name}:{line}: not readable text: {error.reason}. Save it as UTF-8.") from None
    return (root and _value(name, root)) or _Mapping()


def _value(name: str, node: yaml.Node) -> Any:
    if isinstance(node, Alias):
        return _value(name, node.target)
    if isinstance(node, yaml.SequenceNode):
        return _list(name, node)
    return _mapping(name, node) if isinstance(node, yaml.MappingNode) else node.value


def _list(name: str, node: yaml.Node) -> _List:
    items = _List()
    for at, item in enumerate(node.value):
        items.places[at] = place_of(name, item)
        items.append(BareNull(item.value) if item.tag == NULL else _value(name, item))
    return items


def _mapping(name: str, node: yaml.Node) -> _Mapping:
    mapping = _Mapping()
    for key_node, value_node in node.value:
        key = _value(name, key_node)
        if not isinstance(key, str):
            raise error_at(name, key_node, "a name must be text. Put text that starts with { or [ in quotes")
        if key in mapping:
            raise error_at(name, key_node, f'"{key}" is written twice (first at {mapping.places[key]})')
        mapping.places[key] = place_of(name, key_node)
        mapping[key] = None if value_node.tag == NULL else _value(name, value_node)
    if "<<" in mapping:
        _merge(mapping)
    return mapping


def _merge(mapping: _Mapping) -> None:
    merged = mapping.pop("<<")
    for source in merged if isinstance(merged, list) else [merged]:
        if not isinstance(source, _Mapping):
            raise InputError(f'{mapping.places["<<"]}: "<<" needs settings to merge, such as *defaults.')
        for key in source:
            if key not in mapping:
                mapping[key], mapping.places[key] = source[key], source.places[key]
