"""The rows, rules and settings that the model and the product are both given."""

from dataclasses import dataclass
from typing import NamedTuple

MAX_RATIO, MIN_FAILED = 0.3, 3
"""The stop's limits for `qty_type`. No other reason stops a batch here."""

READS = {
    "id_format": ["id"],
    "qty_type": ["qty"],
    "qty_range": ["qty"],
    "version_type": ["version"],
    "shop_known": ["shop"],
    "code_unique": ["code"],
    "duplicate_key": ["id", "qty", "version", "shop", "code", "op", "note"],
}


class Row(NamedTuple):
    """Text, as upstream sends it. `note` is the column that the model's SQL gains later."""

    day: str | None
    id: str | None
    qty: str | None
    version: str | None = "1"
    shop: str = "S1"
    code: str | None = None
    op: str = "U"
    note: str | None = None

    def __repr__(self):
        named = (f"{name}={value!r}" for name, value in self._asdict().items() if self._is_unusual(name))
        return f"Row({', '.join([*map(repr, self[:4]), *named])})"

    def _is_unusual(self, name):
        return name in self._fields[4:] and getattr(self, name) != self._field_defaults[name]

    @property
    def is_broken(self):
        return not (self.id and self.id.isupper())

    @property
    def is_deletion(self):
        return self.op == "D" and not self.is_broken

    @property
    def order(self):
        return int(self.version) if self.version and self.version.isdigit() else None


@dataclass(frozen=True)
class Shape:
    """The settings that stay the same throughout a history."""

    when_gone: str
    keyed: bool = True
    batch: bool = True
    order_by: bool = False
    ignores_version: bool = False
    unique: bool = False
    feed: bool = False
    repeats: str | None = None
    retention: bool = False

    def content(self, row):
        """What a fingerprint stands for."""
        day = row.day if self.repeats == "post" else None
        return row._replace(day=day, version=None if self.ignores_version else row.version)


@dataclass(frozen=True)
class Rules:
    """A shape with what may be edited: a rule, the parent table and the model's columns."""

    shape: Shape
    max_qty: int = 100
    shops: frozenset = frozenset({"S1", "S3"})
    qty_name: str = "qty"
    has_note: bool = False

    def failed_by(self, row):
        """The reasons that need no other row."""
        failed = {
            "qty_type": row.qty == "x",
            "qty_range": row.qty != "x" and (row.qty is None or int(row.qty) > self.max_qty),
            "version_type": row.version == "x",
            "shop_known": row.shop not in self.shops,
        }
        failed = {"id_format": row.is_broken} | ({} if row.is_deletion else failed)
        return frozenset(name for name, fails in failed.items() if fails)

    def selected(self, row):
        """A source row as the model's SQL gives it."""
        return row._replace(note="new") if self.has_note else row

    def columns(self):
        """The model's select list."""
        note = ", 'n' || 'ew' as note" * self.has_note
        return f"day, id, qty as {self.qty_name}, version, shop, code, op{note}"

    def settings(self):
        """The gate's part of expectations.yml."""
        shape, qty = self.shape, self.qty_name
        parent = {"to": "source('raw', 'shops')", "field": "shop"}
        rules = [
            {"name": "id_format", "column": "id", "type": "regex", "pattern": "^[A-Z]$"},
            {"name": "qty_range", "column": qty, "type": "range", "max": self.max_qty},
            {"name": "shop_known", "column": "shop", "type": "references", **parent},
            *[{"name": "code_unique", "column": "code", "type": "unique"}] * shape.unique,
        ]
        limit = {"max_ratio": MAX_RATIO, "min_failed": MIN_FAILED}
        settings = {
            "key": shape.keyed and ["id"],
            "batch": shape.batch and "day",
            "order_by": shape.order_by and "version",
            "ignore": ["day"] * (not shape.batch) + ["version"] * shape.ignores_version,
            "when_gone": shape.when_gone,
            "deleted_when": shape.feed and "op = 'D'",
            "repeats": shape.repeats,
            "columns": {
                qty: {"type": "integer"} | ({} if qty == "qty" else {"was": "qty"}),
                "version": {"type": "integer", "optional": True},
                "code": {"optional": True},
            },
            "rules": rules,
            "stop": {
                "max_ratio": 1,
                "max_deleted": 1,
                "rules": {f"{qty}_type": limit} if shape.batch else {},
            },
            "retention": shape.retention and {"redact_after_days": 14, "delete_after_days": 3000},
        }
        return {name: value for name, value in settings.items() if value}
