"""Reads expectations.yml into dicts, lists and text that remember their lines.

YAML's own typing would turn `NO` into False and `01234` into 668, so every scalar stays text here.
This module stays clear of pydantic: dbt runs it at each start.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from dbt_qgate.errors import InputError

EXPECTATIONS = "expectations.yml"
MAX_BYTES = 2_000_000
MAX_DEPTH = 16
MAX_ALIASES = 5_000
MAX_NODES = 200_000

_NULLS = {"null", "Null", "NULL", "~"}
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
    document = Document(_parse(EXPECTATIONS, draft or _read(project_dir / EXPECTATIONS, EXPECTATIONS)))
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
    content = _parse(name, _read(project_dir / name, f'{place}: rules file "{name}"'))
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


def _parse(name: str, content: bytes) -> Any:
    if name.lower().endswith(".json"):
        content = _SURROGATE_PAIR.sub(
            lambda m: json.loads(b'"%s"' % m[1]).encode() if m[1] else m[0], content
        )
    try:
        return _Builder(name, yaml.parse(content, Loader=_PARSER)).document()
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


class _Builder:
    """Builds values from the parser's events, so that limits apply before anything grows."""

    def __init__(self, name: str, events: Iterator[yaml.Event]) -> None:
        self.name = name
        self.events = events
        self.anchors: dict[str, tuple[Any, int, int, int]] = {}
        self.aliases = self.nodes = self.characters = self.deepest = 0

    def document(self) -> Any:
        documents: list[Any] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                if documents:
                    raise self._error(event, 'a second YAML document starts here. Remove the "---"')
                documents.append(self._value(next(self.events), 1))
        return documents[0] if documents and documents[0] else _Mapping()

    def _place(self, event: Any) -> str:
        return f"{self.name}:{event.start_mark.line + 1}"

    def _error(self, event: Any, cause: str) -> InputError:
        return InputError(f"{self._place(event)}: {cause}.")

    def _count(self, event: Any, nodes: int, characters: int, depth: int) -> None:
        self.nodes += nodes
        self.characters += characters
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(event, f"settings are nested deeper than the limit of {MAX_DEPTH} levels")
        if self.nodes > MAX_NODES or self.characters > MAX_BYTES:
            raise self._error(
                event,
                f"with its aliases written out, the file passes the limit of {MAX_NODES:,} values "
                f"or {MAX_BYTES:,} characters",
            )

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._error(event, "YAML tags are not read. Put text that starts with ! in quotes")
        nodes, characters, deepest = self.nodes, self.characters, self.deepest
        self.deepest = depth
        self._count(event, 1, len(getattr(event, "value", "")), depth)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            if "\0" in (value := event.value):
                raise self._error(event, "text cannot hold a NUL character")
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._list(depth)
        else:
            value = self._mapping(depth)
        if event.anchor:
            size = self.nodes - nodes, self.characters - characters, self.deepest - depth
            self.anchors[event.anchor] = (value, *size)
        self.deepest = max(self.deepest, deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise self._error(
                event, f"no anchor &{event.anchor} is complete above. Quote text that starts with *"
            )
        self.aliases += 1
        if self.aliases > MAX_ALIASES:
            raise self._error(event, f"the file has more than the limit of {MAX_ALIASES:,} aliases")
        value, nodes, characters, height = self.anchors[event.anchor]
        self._count(event, nodes, characters, depth + height)
        return value

    def _list(self, depth: int) -> _List:
        items = _List()
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.places[len(items)] = self._place(event)
            value = self._value(event, depth + 1)
            items.append(BareNull(value) if _is_null(event) else value)
        return items

    def _mapping(self, depth: int) -> _Mapping:
        mapping = _Mapping()
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self._value(event, depth + 1)
            if not isinstance(key, str):
                raise self._error(event, "a name must be text. Put text that starts with { or [ in quotes")
            if key in mapping:
                raise self._error(event, f'"{key}" is written twice (first at {mapping.places[key]})')
            mapping.places[key] = self._place(event)
            value = self._value(event := next(self.events), depth + 1)
            mapping[key] = None if _is_null(event) else value
        if "<<" in mapping:
            self._merge(mapping)
        return mapping

    def _merge(self, mapping: _Mapping) -> None:
        merged = mapping.pop("<<")
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, _Mapping):
                raise InputError(f'{mapping.places["<<"]}: "<<" needs settings to merge, such as *defaults.')
            for key in source:
                if key not in mapping:
                    mapping[key], mapping.places[key] = source[key], source.places[key]


def _is_null(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and event.implicit[0] and event.value in _NULLS
