"""Parses the portable subset of RE2 into a tree, and refuses everything else."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import re2

MAX_LENGTH = 2000
MAX_SIZE = 2000
MAX_DEPTH = 20
MAX_ANCHORS_IN_A_ROW = 4
MAX_OPTIONAL_IN_A_ROW = 100
LAST_CHARACTER = 0x10FFFF


@dataclass(frozen=True)
class Characters:
    """One character out of inclusive ranges of code points."""

    ranges: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Anchor:
    at: str  # start, end, line_start, line_end or word_edge


@dataclass(frozen=True)
class Repeat:
    item: Node
    least: int
    most: int | None


@dataclass(frozen=True)
class Choice:
    """Alternatives, each a sequence. A whole pattern and a group are both one of these."""

    options: tuple[tuple[Node, ...], ...]


Node = Characters | Anchor | Repeat | Choice

_TOKEN = re.compile(
    r"""(?P<flags>\(\?[imsU-]*\))
      | (?P<open>\((?:\?[imsU-]*:|\?P?<\w+>)?)
      | (?P<repeat>[*+?]|\{(?:0|[1-9][0-9]{0,3})(?:,(?:0|[1-9][0-9]{0,3})?)?\})\??
      | \[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]
      | \\x\{\w+\} | \\x\w\w | \\[0-7]{1,3} | \\. | \{[0-9,] | .""",
    re.VERBOSE | re.DOTALL,
)
_NOT_PORTABLE = {
    r"\p": "Unicode classes differ between engines; list the characters, as in [A-Za-zÀ-ÿ]",
    r"\P": "Unicode classes differ between engines; list the characters, as in [^A-Za-zÀ-ÿ]",
    r"\B": "engines disagree on it inside multi-byte characters",
    r"\C": "it matches a byte, not a character",
    r"\Q": "put a backslash before each special character instead",
}
_SHORT_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


def check_pattern(pattern: str) -> None:
    """Raise ValueError, with the cause, unless every engine gives the pattern RE2's meaning."""
    parse(pattern)


def compile_re2(pattern: str | bytes, *, longest: bool = False) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.longest_match = longest
    return re2.compile(pattern, options)


@lru_cache(maxsize=256)
def parse(pattern: str) -> Choice:
    if not pattern or len(pattern) > MAX_LENGTH:
        raise ValueError(f"a pattern must have 1 to {MAX_LENGTH} characters")
    if re.search("[\0\ud800-\udfff]", pattern):
        raise ValueError("a pattern cannot hold a NUL or half of a surrogate pair")
    try:
        compile_re2(pattern)
    except re2.error as error:
        raise ValueError(_explain(error.args[0].decode(errors="replace"))) from None
    tree = _group(list(_TOKEN.finditer(pattern))[::-1], frozenset(), 0)
    if _size(tree) > MAX_SIZE:
        raise ValueError(
            f"the pattern is too large: with its repeats written out it has over {MAX_SIZE} parts; "
            "use a length rule for long counts"
        )
    return tree


def _explain(cause: str) -> str:
    if re.search(r": \(\?(=|!|<=|<!)", cause):
        return "lookahead and lookbehind are not portable; use a second rule, with forbid: true if needed"
    if re.search(r"escape sequence: \\[1-9]", cause):
        return "backreferences are not portable; use a sql rule"
    return f"not a valid RE2 pattern: {cause}"


def _group(tokens: list[re.Match[str]], flags: frozenset[str], depth: int) -> Choice:
    """Take tokens from the end of the list up to the group's closing bracket. RE2 has checked the syntax."""
    if depth > MAX_DEPTH:
        raise ValueError(f"groups are nested more than {MAX_DEPTH} deep")
    options: list[list[Node]] = [[]]
    while tokens and (token := tokens.pop())[0] != ")":
        if token["flags"]:
            flags = _with_flags(flags, token[0])
            if tokens and tokens[-1]["repeat"]:
                raise ValueError(f"{token[0]} cannot be repeated")
        elif token["open"]:
            inner = _with_flags(flags, token[0]) if token[0].endswith(":") else flags
            options[-1].append(_group(tokens, inner, depth + 1))
        elif token["repeat"]:
            options[-1].append(_repeat(options[-1].pop(), token["repeat"]))
        elif token[0] == "|":
            options.append([])
        else:
            options[-1].append(_atom(token[0], flags))
    for option in options:
        _check_runs(option)
    return Choice(tuple(map(tuple, options)))


def _with_flags(flags: frozenset[str], text: str) -> frozenset[str]:
    on, _, off = text[2:-1].partition("-")
    return (flags | set(on)) - set(off)


def _repeat(item: Node, text: str) -> Repeat:
    if text in _SHORT_REPEATS:
        least, most = _SHORT_REPEATS[text]
    else:
        counts = text[1:-1].split(",")
        least, most = int(counts[0]), int(counts[-1]) if counts[-1] else None
    if most != 1 and _bare_anchors(item):
        raise ValueError("an anchor (^, $ or \\b) cannot be repeated without a character beside it")
    return Repeat(item, least, most)


def _check_runs(sequence: list[Node]) -> None:
    """PostgreSQL takes very long to compile a long run of parts that need no character."""
    anchors = optional = 0
    for item in sequence:
        count = _bare_anchors(item)
        anchors, optional = (0, 0) if count is None else (anchors + count, optional + _optional_parts(item))
        if anchors > MAX_ANCHORS_IN_A_ROW:
            raise ValueError(f"more than {MAX_ANCHORS_IN_A_ROW} anchors (^, $ or \\b) stand in a row")
        if optional > MAX_OPTIONAL_IN_A_ROW:
            raise ValueError(
                f"more than {MAX_OPTIONAL_IN_A_ROW} optional parts stand in a row; "
                "write (a?){200} as a{0,200}"
            )


def _optional_parts(node: Node) -> int:
    match node:
        case Repeat(item, least, most) if _bare_anchors(item) is not None:
            return _optional_parts(item) * max(least, most or 1)
        case Choice(options):
            return max(sum(map(_optional_parts, option)) for option in options)
        case _:
            return 1


def _bare_anchors(node: Node) -> int | None:
    """The most anchors on a path through the node that reads no character; None without such a path."""
    match node:
        case Characters():
            return None
        case Anchor():
            return 1
        case Repeat(item, least, _):
            count = _bare_anchors(item)
            return 0 if count is None and least == 0 else count
        case Choice(options):
            paths = [[_bare_anchors(item) for item in option] for option in options]
            return max((sum(filter(None, path)) for path in paths if None not in path), default=None)


def _atom(text: str, flags: frozenset[str]) -> Node:
    line = "line_" if "m" in flags else ""
    anchors = {"^": f"{line}start", "$": f"{line}end", r"\A": "start", r"\z": "end", r"\b": "word_edge"}
    if text in anchors:
        return Anchor(anchors[text])
    for escape in re.findall(r"\\.", text):
        if escape in _NOT_PORTABLE:
            raise ValueError(f"{escape} is not portable: {_NOT_PORTABLE[escape]}")
    if text[0] == "{" and len(text) > 1:
        raise ValueError("write a count as {2}, {2,} or {0,2}, and a plain brace as \\{")
    if text[0] == "[" and "-[:" in text:
        raise ValueError(f"{text} is ambiguous: move the hyphen to the end of the class")
    return characters(text, "".join(sorted(flags & {"i", "s"})))


@lru_cache(maxsize=4096)
def characters(atom: str, flags: str) -> Characters:
    """Ask RE2 which characters an atom matches, trying each one at which its answer could change."""
    named = {*map(ord, atom), *(int(code, 16) for code in re.findall(r"\\x\{([0-9a-fA-F]+)\}", atom))}
    if len(atom) == 1 and atom != "." and "i" not in flags:
        return Characters(((ord(atom), ord(atom)),))
    edges = {*range(1, 0x201), *named, *(code + 1 for code in named), *(_cased() if "i" in flags else ())}
    probes = sorted(code for code in edges | {0xE000} if 0 < code < 0xD800 or 0xDFFF < code <= LAST_CHARACTER)
    ends = [code - 1 for code in probes[1:]] + [LAST_CHARACTER]
    runs = compile_re2(f"(?{flags}:{atom})+").finditer("".join(map(chr, probes)))
    ranges = tuple((probes[run.start()], ends[run.end() - 1]) for run in runs)
    if not ranges:
        raise ValueError(f"{atom} matches no character that every engine can store")
    return Characters(ranges)


@cache
def _cased() -> frozenset[int]:
    """Every character that has another case, and the one after it."""
    cased = [code for code in range(0x1F000) if chr(code).lower() != chr(code).upper()]
    return frozenset([*cased, *(code + 1 for code in cased)])


def _size(node: Node) -> int:
    match node:
        case Repeat(item, least, most):
            return _size(item) * max(least, most or 1)
        case Choice(options):
            return max(1, sum(_size(item) for option in options for item in option))
        case _:
            return 1
