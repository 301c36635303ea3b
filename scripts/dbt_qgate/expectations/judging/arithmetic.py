"""Rewrites a rule's SQL for SQLite, whose decimals are doubles, so that its arithmetic is exact.

Each sum, difference or product of decimals becomes a call of `qgate_exact`. The rest stays as it was
written, since SQL that sqlglot prints can mean something else.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from sqlglot import TokenType, exp, parse_one, tokenize
from sqlglot.errors import SqlglotError

_STEPS: dict[type, str] = {
    exp.Add: "+",
    exp.Sub: "-",
    exp.Mul: "*",
    exp.Neg: "negate",
    exp.Abs: "abs",
    exp.Round: "round",
}
_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between, exp.In)
_CHOICES = (exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least)
_MOST_OPERANDS = 120  # SQLite limits a function's arguments.

Node = exp.Expr
Edit = tuple[int, int, str]


def exact_on_sqlite(text: str, kinds: Mapping[str, str | None]) -> str:
    """`kinds` holds each declared column's kind, by its lower-case name."""
    try:
        rewriter = _Rewriter(text, kinds)
        tree = parse_one(rewriter.text, read="sqlite")
        edits = list(rewriter.edits(tree))
    except (SqlglotError, RecursionError):  # It may be another engine's SQL. The engine reports any mistake.
        return text
    return rewriter.edited(0, len(rewriter.text), edits) if edits else text


def with_strict_names(text: str) -> str:
    """SQLite reads an unknown "name" as a text literal, but refuses an unknown `name`."""
    try:
        names = [token for token in tokenize(text, read="sqlite") if token.token_type == TokenType.IDENTIFIER]
    except SqlglotError:
        return text
    for name in reversed(names):
        text = f"{text[: name.start]}`{name.text.replace('`', '``')}`{text[name.end + 1 :]}"
    return text


class _Rewriter:
    def __init__(self, text: str, kinds: Mapping[str, str | None]) -> None:
        # sqlglot gives `.5` no position.
        for dot, digits in reversed(list(pairwise(tokenize(text, read="sqlite")))):
            if (dot.token_type, digits.token_type) == (TokenType.DOT, TokenType.NUMBER):
                text = f"{text[: dot.start]} 0{text[dot.start :]}"
        self.text, self.kinds = text, kinds
        self.tokens = tokenize(text, read="sqlite")

    def kind(self, node: Node) -> str | None:
        """`decimal` or `integer`, if the node's value is known to be one."""
        node = _bare(node)
        if isinstance(node, exp.Column):
            kind = None if node.table else self.kinds.get(node.name.lower())
            return kind if kind in ("decimal", "integer") else None
        if isinstance(node, exp.Literal) and node.is_number and "e" not in node.name.lower():
            return "decimal" if "." in node.name else "integer"
        kinds = {self.kind(part) for part in _parts(node) if not isinstance(part, exp.Null)}
        return None if not kinds or None in kinds else "decimal" if "decimal" in kinds else "integer"

    def has_decimal(self, node: Node) -> bool:
        parts = _parts(_bare(node))
        return any(map(self.has_decimal, parts)) if parts else self.kind(node) == "decimal"

    def is_inexact(self, node: Node) -> bool:
        """Whether SQLite could be wrong in the last bit. It reads up to four decimals of a literal right."""
        node = _bare(node)
        if isinstance(node, exp.Literal):
            return self.has_decimal(node) and len(node.name.partition(".")[2]) > 4
        if isinstance(node, exp.Neg | exp.Abs):
            return self.is_inexact(node.this)
        return type(node) in _STEPS and self.has_decimal(node)

    def edits(self, node: Node) -> Iterator[Edit]:
        children = list(node.iter_expressions())
        if isinstance(node, _COMPARISONS) and all(map(self.kind, children)):
            others = [child for child in children if child is not node.this]
            if any(map(self.is_inexact, children)):
                # Two results can differ beyond a double's digits, so only their order comes back.
                yield *self.span(node.this), "0"
                yield from ((*self.span(other), self.call(other, node.this)) for other in others)
                return
        if self.is_inexact(node):
            yield *self.span(node), self.call(node)
        else:
            for child in children:
                yield from self.edits(child)

    def call(self, *nodes: Node) -> str:
        """One node's value, or the order of two."""
        operands: list[str] = []
        steps = [step for node in nodes for step in self.steps(node, operands)]
        formula = " ".join(steps + ["compare"] * (len(nodes) - 1))
        if len(operands) > _MOST_OPERANDS:
            raise SqlglotError("too many operands")
        return f"qgate_exact({', '.join([repr(formula), *operands])})"

    def steps(self, node: Node, operands: list[str]) -> list[str]:
        """The node in postfix form. What the function cannot work out itself is added to `operands`."""
        node = _bare(node)
        if isinstance(node, exp.Literal) and self.kind(node):
            return [node.name]
        if type(node) in _STEPS and self.has_decimal(node):
            steps = [step for part in _parts(node) for step in self.steps(part, operands)]
            if isinstance(node, exp.Round):
                steps += self.steps(node.args.get("decimals") or exp.Literal.number(0), operands)
            return [*steps, _STEPS[type(node)]]
        text = self.edited(*self.span(node), list(self.edits(node)))
        # An undeclared column may hold a number as text, which SQLite's own arithmetic would convert.
        operands.append(text if self.kind(node) else f"({text}) + 0")
        return ["decimal" if self.kind(node) else "number"]

    def span(self, node: Node) -> tuple[int, int]:
        """Where the node is written. Only names and literals know, so widen theirs until it reads alike."""
        starts = {each.meta.get("start") for each in node.walk()}
        inside = [at for at, token in enumerate(self.tokens) if token.start in starts]
        for extra in range(len(self.tokens) if inside else 0):
            for first in range(max(inside[0] - extra, 0), inside[0] + 1):
                last = inside[-1] + extra - (inside[0] - first)
                if last < len(self.tokens):
                    start, end = self.tokens[first].start, self.tokens[last].end + 1
                    if _reads_as(self.text[start:end], node):
                        return start, end
        raise SqlglotError("no position")

    def edited(self, start: int, end: int, edits: list[Edit]) -> str:
        pieces = []
        for first, last, text in sorted(edits):
            pieces += [self.text[start:first], f" {text} "]
            start = last
        return "".join([*pieces, self.text[start:end]]).strip()


def _bare(node: Node) -> Node:
    return _bare(node.this) if isinstance(node, exp.Paren) else node


def _parts(node: Node) -> list[Node]:
    """The values that a node's own is worked out from, or chosen among."""
    if isinstance(node, exp.Round):
        return [node.this]
    if isinstance(node, exp.If):
        return [node.args[name] for name in ("true", "false") if node.args.get(name)]
    if isinstance(node, exp.Case):
        return [*node.args["ifs"], *filter(None, [node.args.get("default")])]
    return list(node.iter_expressions()) if isinstance(node, (*_STEPS, *_CHOICES)) else []


def _reads_as(text: str, node: Node) -> bool:
    try:
        return parse_one(text, read="sqlite") == node
    except SqlglotError:
        return False
