"""Turns YAML's events into nodes, for reading and for editing. Limits apply before anything grows."""

from collections.abc import Iterator
from typing import Any

import yaml

from dbt_qgate.errors import InputError

MAX_BYTES = 2_000_000
MAX_DEPTH = 16
MAX_ALIASES = 5_000
MAX_NODES = 200_000

NULL = "null"
"""The tag of an unquoted `null`. Every other scalar is text."""
_NULLS = {"null", "Null", "NULL", "~"}


class Alias(yaml.ScalarNode):
    """A node of its own, so that it has its own place in the text."""

    def __init__(self, event: Any, target: yaml.Node) -> None:
        super().__init__("alias", event.anchor, event.start_mark, event.end_mark)
        self.target = target


def place_of(name: str, marked: Any) -> str:
    """`file:line` of a node or an event."""
    return f"{name}:{marked.start_mark.line + 1}"


def error_at(name: str, marked: Any, cause: str) -> InputError:
    return InputError(f"{place_of(name, marked)}: {cause}.")


def compose(name: str, events: Iterator[yaml.Event]) -> yaml.Node | None:
    """The root of the file `name`, or None if it is empty."""
    root = None
    for event in events:
        if isinstance(event, yaml.DocumentStartEvent):
            if root:
                raise error_at(name, event, 'a second YAML document starts here. Remove the "---"')
            root = _Composer(name, events).node(next(events), 1)
    return root


class _Composer:
    def __init__(self, name: str, events: Iterator[yaml.Event]) -> None:
        self.name = name
        self.events = events
        self.anchors: dict[str, tuple[yaml.Node, int, int, int]] = {}
        self.aliases = self.nodes = self.characters = self.deepest = 0

    def node(self, event: Any, depth: int) -> yaml.Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise error_at(self.name, event, "YAML tags are not read. Put text that starts with ! in quotes")
        nodes, characters, deepest = self.nodes, self.characters, self.deepest
        self.deepest = depth
        self._count(event, 1, len(getattr(event, "value", "")), depth)
        node = self._scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if event.anchor:
            size = self.nodes - nodes, self.characters - characters, self.deepest - depth
            self.anchors[event.anchor] = (node, *size)
        self.deepest = max(self.deepest, deepest)
        return node

    def _scalar(self, event: Any) -> yaml.Node:
        if "\0" in event.value:
            raise error_at(self.name, event, "text cannot hold a NUL character")
        tag = NULL if event.implicit[0] and event.value in _NULLS else "text"
        return yaml.ScalarNode(tag, event.value, event.start_mark, event.end_mark)

    def _collection(self, start: Any, depth: int) -> yaml.Node:
        items = []
        event: Any
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self.node(event, depth + 1))
        marks: tuple[Any, Any] = start.start_mark, event.end_mark
        if isinstance(start, yaml.SequenceStartEvent):
            return yaml.SequenceNode("list", items, *marks, start.flow_style)
        pairs = list(zip(items[::2], items[1::2], strict=True))
        return yaml.MappingNode("mapping", pairs, *marks, start.flow_style)

    def _alias(self, event: Any, depth: int) -> Alias:
        if event.anchor not in self.anchors:
            cause = f"no anchor &{event.anchor} is complete above. Quote text that starts with *"
            raise error_at(self.name, event, cause)
        self.aliases += 1
        if self.aliases > MAX_ALIASES:
            raise error_at(self.name, event, f"the file has more than the limit of {MAX_ALIASES:,} aliases")
        target, nodes, characters, height = self.anchors[event.anchor]
        self._count(event, nodes, characters, depth + height)
        return Alias(event, target)

    def _count(self, event: Any, nodes: int, characters: int, depth: int) -> None:
        self.nodes += nodes
        self.characters += characters
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise error_at(
                self.name, event, f"settings are nested deeper than the limit of {MAX_DEPTH} levels"
            )
        if self.nodes > MAX_NODES or self.characters > MAX_BYTES:
            raise error_at(
                self.name,
                event,
                f"with its aliases written out, the file passes the limit of {MAX_NODES:,} values "
                f"or {MAX_BYTES:,} characters",
            )
