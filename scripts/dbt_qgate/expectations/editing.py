"""Changes expectations.yml by editing its text, so that every comment and space stays where it is."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.document import EXPECTATIONS, parse, read_document
from dbt_qgate.expectations.nodes import Alias, compose
from dbt_qgate.expectations.spec import Gate, check_document, load_expectations
from dbt_qgate.expectations.spec.writing import as_yaml
from dbt_qgate.output.saving import write_atomically

Changes = dict[str, Any]


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def write_stops(project_dir: Path, stops: dict[str, Changes]) -> None:
    """Merge these settings into each gate's `stop`. Nothing is written if anything else would change."""
    path = project_dir / EXPECTATIONS
    before = load_expectations(project_dir)
    original = path.read_bytes()
    changes = {gate: {"stop": stop} for gate, stop in stops.items()}
    try:
        encoding = yaml.reader.Reader(original).encoding
        text = original.decode(encoding)
        # Not the quicker parser in C, which counts places in another way.
        root = compose(EXPECTATIONS, yaml.parse(text, yaml.SafeLoader))
        edits = list(_edits(text, root, {"gates": changes}))
    except yaml.YAMLError as error:
        raise InputError(f"{EXPECTATIONS} cannot be edited: {error}") from None
    # Back to front, so that positions hold; edits at one position stay in their order.
    for start, end, new in sorted(edits, key=lambda edit: edit.start)[::-1]:
        text = text[:start] + new + text[end:]
    edited = text.encode(encoding)
    expected = {
        name: _merged(gate.model_dump(by_alias=True), changes.get(name, {})) for name, gate in before.items()
    }
    if _gates(project_dir, edited) != {name: Gate.model_validate(gate) for name, gate in expected.items()}:
        raise InputError(
            f"{EXPECTATIONS} was left as it is: writing the limits would change other settings too, as gates "
            "share them through a YAML anchor. Give each gate its own `stop`, and run this again."
        )
    try:
        if edited != original:
            write_atomically(path, edited)
    except OSError as error:
        raise InputError(f"{EXPECTATIONS} cannot be written: {error.strerror}.") from None


def with_gate(folder: Path, name: str, text: str) -> str:
    """The project's expectations.yml with a gate added at the end, and all that it held left as it was."""
    path = folder / EXPECTATIONS
    try:
        old = path.read_bytes().decode() if path.exists() else ""
        old = re.sub(r"(?m)^gates: *\{ *\}", "gates:", old)
        gates = _parse(old).get("gates") or {}
        indent = re.search(r"^gates:.*\n(?:\s*#.*\n|\s*\n)*( +)", old, re.MULTILINE)
        added = re.sub(r"(?m)^  ", indent[1] if indent else "  ", text)
        added = added if "gates" in _parse(old) else f"gates:\n{added}"
        new = old + ("\n" * bool(old) + added).replace("\n", "\r\n" if "\r\n" in old else "\n")
        if name not in gates and _parse(new) == {"gates": {**gates, **_parse(text)}}:
            return new
    except (InputError, UnicodeDecodeError):
        pass
    raise InputError(f"{EXPECTATIONS}: the gate cannot be added at its end. Add it under `gates:`\n\n{text}")


def _parse(text: str) -> Any:
    return parse(EXPECTATIONS, text.encode())


def _gates(project_dir: Path, content: bytes) -> dict[str, Gate] | None:
    try:
        return check_document(read_document(project_dir, content))
    except InputError:
        return None


def _merged(settings: Changes, changes: Changes) -> Changes:
    return settings | {
        name: _merged(settings.get(name, {}), value) if isinstance(value, dict) else value
        for name, value in changes.items()
    }


def _edits(text: str, mapping: Any, changes: Changes) -> Iterator[_Edit]:
    absent = dict(changes)
    for key, node in mapping.value:
        if key.value not in changes:
            continue
        value = absent.pop(key.value)
        if isinstance(node, yaml.MappingNode):
            yield from _edits(text, node, value)
            continue
        if isinstance(node, Alias) and isinstance(value, dict):
            new = f"{{<<: *{node.value}, {_entries(value)}}}"
        else:
            new = _flow(value)
        start, end = node.start_mark.index, node.end_mark.index
        yield _Edit(start, end, f" {new}" if start == end else new)
    if absent:
        yield _addition(text, mapping, absent)


def _addition(text: str, mapping: Any, settings: Changes) -> _Edit:
    if mapping.flow_style:
        at = mapping.value[-1][1].end_mark.index if mapping.value else mapping.end_mark.index - 1
        return _Edit(at, at, (", " if mapping.value else "") + _entries(settings))
    # A block's own end lies beyond the comments that follow it, so go by its last value.
    last = mapping
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    newline = "\r\n" if "\r\n" in text else "\n"
    at = text.find(newline, len(text[: last.end_mark.index].rstrip()))
    at = len(text) if at < 0 else at
    indent = " " * mapping.value[0][0].start_mark.column
    return _Edit(
        at, at, "".join(newline + indent + _entries({name: value}) for name, value in settings.items())
    )


def _entries(settings: Changes) -> str:
    return ", ".join(f"{as_yaml(name)}: {_flow(value)}" for name, value in settings.items())


def _flow(value: Any) -> str:
    return f"{{{_entries(value)}}}" if isinstance(value, dict) else f"{Decimal(str(value)):f}"
