"""Writes a parsed pattern in each engine's own syntax."""

from __future__ import annotations

from itertools import groupby, product
from typing import Any

from dbt_qgate.expectations.judging.patterns import (
    LAST_CHARACTER,
    Anchor,
    Characters,
    Choice,
    Node,
    Repeat,
    parse,
)

MAX_GLOBS = 8
MAX_GLOB_PARTS = 100
MAX_SHAPE_RUNS = 4
POSTGRES_MAX_COUNT = 255
BLANKS = " \t\n\r\u00a0"

_ANY = Characters(((1, LAST_CHARACTER),))
_START, _END = Anchor("start"), Anchor("end")
_MIRRORED = {"start": "end", "end": "start", "line_start": "line_end", "line_end": "line_start"}
_RE2 = {"start": "^", "end": "$", "line_start": "(?m:^)", "line_end": "(?m:$)", "word_edge": r"\b"}
_POSTGRES = {"start": "^", "end": "$", "word_edge": r"\y"}
_POSTGRES_BY_LINE = {"start": r"\A", "end": r"\Z", "line_start": "^", "line_end": "$", "word_edge": r"\y"}
# Trino's own $ and \b, like Java's, accept a final line break and know every script's letters.
# Its \z can miss an empty match.
_WORD = "[0-9A-Za-z_]"
_TRINO = {
    "start": "^",
    "end": r"(?![\s\S])",
    "line_start": r"(?<![^\n])",
    "line_end": r"(?![^\n])",
    "word_edge": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
}
_CONTROLS = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"}


def pattern_forms(pattern: str, *, spans: bool = False) -> dict[str, Any]:
    """`re2` as typed; `postgres` and `trino` if they differ; `globs` and `shape` if they say the same.

    With `spans`, also the pattern for reversed text, by which engines find one and the same span
    in linear time.
    """
    tree = parse(pattern)
    forms: dict[str, Any] = {"re2": pattern}
    if (postgres := _for_postgres(tree)) != pattern:
        forms["postgres"] = postgres
    trino = "|".join(_sequence(option, _TRINO) for option in tree.options)
    # Without a form of its own, the macro respells a final $.
    if trino != (pattern[:-1] + _TRINO["end"] if pattern.endswith("$") else pattern):
        forms["trino"] = trino
    if globs := _globs(tree):
        forms["globs"] = globs
    if shape := _shape(tree):
        forms["shape"] = shape
    if spans:
        backwards = _reversed(tree)
        forms["trino_reversed"] = _write(backwards, _TRINO)
        forms["re2_reversed"] = _write(backwards, _RE2)
        forms["postgres_reversed"] = _for_postgres(Choice(((_START, Repeat(_ANY, 0, None), backwards),)))
    return forms


def matches_only_visible_text(pattern: str) -> bool:
    """Whether no blank value can match, so that a match shows the value to be present."""
    return _is_visible(parse(pattern))


def _is_visible(node: Node) -> bool:
    match node:
        case Characters(ranges):
            return not any(low <= ord(blank) <= high for low, high in ranges for blank in BLANKS)
        case Repeat(item, least, _):
            return least > 0 and _is_visible(item)
        case Choice(options):
            return all(any(map(_is_visible, option)) for option in options)
        case Anchor():
            return False


def _shape(tree: Choice) -> list[Any] | None:
    """For ASCII of one length: a LIKE pattern, then [position, length, characters] for each class."""
    paths = _paths(tree) or []
    if len(paths) != 1 or paths[0][:1] != (_START,) or paths[0][-1:] != (_END,):
        return None
    like, runs = "", []
    for item, run in groupby(paths[0][1:-1]):
        if not isinstance(item, Characters) or item.ranges[0][0] < 0x20 or item.ranges[-1][1] > 0x7E:
            return None
        count = len(list(run))
        allowed = "".join(chr(code) for low, high in item.ranges for code in range(low, high + 1))
        if "\\" in allowed:
            return None
        if len(allowed) > 1 or allowed in "%_":
            runs.append([len(like) + 1, count, allowed])
            allowed = "_"
        like += allowed * count
    return [like, *runs] if len(runs) <= MAX_SHAPE_RUNS else None


def _for_postgres(tree: Choice) -> str:
    by_line = any(anchor.startswith("line_") for anchor in _anchors(tree))
    options = (_sequence(option, _POSTGRES_BY_LINE if by_line else _POSTGRES) for option in tree.options)
    return ("(?w)" if by_line else "") + "|".join(options)


def _anchors(node: Node) -> set[str]:
    match node:
        case Anchor(at):
            return {at}
        case Repeat(item, _, _):
            return _anchors(item)
        case Choice(options):
            return {at for option in options for item in option for at in _anchors(item)}
        case Characters():
            return set()


def _reversed(node: Node) -> Node:
    match node:
        case Anchor(at):
            return Anchor(_MIRRORED.get(at, at))
        case Repeat(item, least, most):
            return Repeat(_reversed(item), least, most)
        case Choice(options):
            return Choice(tuple(tuple(map(_reversed, option[::-1])) for option in options))
        case Characters():
            return node


def _sequence(items: tuple[Node, ...], anchors: dict[str, str]) -> str:
    return "".join(_write(item, anchors) for item in items)


def _write(node: Node, anchors: dict[str, str]) -> str:
    match node:
        case Anchor(at):
            return anchors[at]
        case Choice(options):
            return "(?:" + "|".join(_sequence(option, anchors) for option in options) + ")"
        case Repeat(item, least, most):
            text = _write(item, anchors)
            return _counted(text if isinstance(item, Characters | Choice) else f"(?:{text})", least, most)
        case Characters(ranges):
            if node == _ANY:
                return r"[\s\S]"
            if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
                return _escaped(ranges[0][0], r"\.+*?()|[]{}^$")
            negated, ranges = _shorter_side(node)
            parts = ("-".join(_escaped(code, r"\[]^-") for code in dict.fromkeys(span)) for span in ranges)
            return "[" + "^" * negated + "".join(parts) + "]"


def _counted(text: str, least: int, most: int | None) -> str:
    step = POSTGRES_MAX_COUNT
    if max(least, most or 0) > step:
        rest = _counted(text, max(least - step, 0), None if most is None else most - step)
        return _counted(text, min(least, step), step) + rest
    short = {(0, None): "*", (1, None): "+", (0, 1): "?", (least, least): f"{{{least}}}"}
    return text + short.get((least, most), f"{{{least},{most or ''}}}")


def _escaped(code: int, special: str) -> str:
    if code < 0x20 or code == 0x7F:
        return _CONTROLS.get(chr(code), f"\\{code:03o}")
    return "\\" * (chr(code) in special) + chr(code)


def _complement(node: Characters) -> Characters:
    starts = [1, *(high + 1 for _, high in node.ranges)]
    ends = [*(low - 1 for low, _ in node.ranges), LAST_CHARACTER]
    return Characters(tuple((low, high) for low, high in zip(starts, ends, strict=True) if low <= high))


def _shorter_side(node: Characters) -> tuple[bool, tuple[tuple[int, int], ...]]:
    """Whether to negate the class, and the ranges to list. No range ends on a surrogate."""
    negated = node.ranges[-1][1] == LAST_CHARACTER
    ranges = _complement(node).ranges if negated else node.ranges
    return negated, tuple((low, 0xD7FF if high == 0xDFFF else high) for low, high in ranges)


def _globs(tree: Choice) -> list[Any] | None:
    """Alternatives, each a glob or [glob, position, a glob that the text from there must not match].

    A star stands only at either end, so GLOB never backtracks.
    """
    globs = [_glob(path) for path in _paths(tree) or []]
    return None if None in globs else globs


def _paths(node: Node) -> list[tuple[Node, ...]] | None:
    """The node as a few flat sequences of characters, anchors and starred characters."""
    match node:
        case Choice(options):
            found = [_joined([_paths(item) for item in option]) for option in options]
        case Repeat(Characters() as item, least, None):
            found = [[(item,) * least + (Repeat(item, 0, None),)]]
        case Repeat(item, least, int(most)) if most - least < MAX_GLOBS and most <= MAX_GLOB_PARTS:
            found = [_joined([_paths(item)] * count) for count in range(least, most + 1)]
        case Repeat():
            return None
        case _:
            found = [[(node,)]]
    paths = [path for group in found for path in group or []]
    return None if None in found or len(paths) > MAX_GLOBS else paths


def _joined(parts: list[list[tuple[Node, ...]] | None]) -> list[tuple[Node, ...]] | None:
    paths: list[tuple[Node, ...]] = [()]
    for part in parts:
        if part is None or len(paths) * len(part) > MAX_GLOBS:
            return None
        paths = [head + tail for head, tail in product(paths, part)]
    return paths


def _glob(path: tuple[Node, ...]) -> str | list[Any] | None:
    from_start, to_end = path[:1] == (_START,), path[-1:] == (_END,)
    items = list(path[from_start : len(path) - to_end])
    tail = items.pop() if from_start and items and isinstance(items[-1], Repeat) else None
    parts = [_glob_character(item) for item in items]
    if None in parts or len(parts) > MAX_GLOB_PARTS:
        return None
    glob = "*" * (not from_start) + "".join(filter(None, parts)) + "*" * bool(tail or not to_end)
    if not (isinstance(tail, Repeat) and isinstance(tail.item, Characters) and to_end) or tail.item == _ANY:
        return glob
    stranger = _glob_character(_complement(tail.item))
    return [glob, len(items) + 1, f"*{stranger}*"] if stranger else None


def _glob_character(node: Node) -> str | None:
    if not isinstance(node, Characters):
        return None
    if node == _ANY:
        return "?"
    negated, ranges = _shorter_side(node)
    # SQLite reads U+FFFE and U+FFFF as U+FFFD.
    if any(code >= 0xD7FF for span in ranges for code in span):
        return None
    if not negated and len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        character = chr(ranges[0][0])
        return f"[{character}]" if character in "*?[" else character
    # GLOB has no escapes: a hyphen is itself only at the end, and ] and ^ are left to RE2.
    hyphen = any(chr(low) == "-" for low, _ in ranges)
    spans = [(low + (chr(low) == "-"), high) for low, high in ranges]
    listed = "".join("-".join(map(chr, dict.fromkeys(span))) for span in spans if span[0] <= span[1])
    if "]" in listed or "^" in listed:
        return None
    return "[" + "^" * negated + listed + "-" * hyphen + "]"
