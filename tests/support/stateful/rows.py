"""The rows, rules and settings that the model and the product are both given."""

from dataclasses import dataclass
from typing import NamedTuple

MAX_RATIO, MIN_FAILED, MAX_AGE_RUNS = 0.5, 3, 2
REDACT_AFTER_DAYS, DELETE_AFTER_DAYS = 14, 90


class Row(NamedTuple):
    """Text, as upstream sends it."""

    id: str | None
    qty: str | None
    version: str | None = "1"
    shop: str = "S1"


@dataclass(frozen=True)
class Shape:
    keyed: bool
    batch: bool
    order_by: bool = False
    ignores_version: bool = False
    references: bool = True
    retention: bool = True

    def settings(self, max_qty):
        """The gate's part of expectations.yml."""
        rules = [
            {"name": "id_format", "column": "id", "type": "regex", "pattern": "^[A-Z]$"},
            {"name": "qty_range", "column": "qty", "type": "range", "max": max_qty},
        ]
        if self.references:
            parent = {"to": "source('raw', 'shops')", "field": "shop"}
            rules.append({"name": "shop_known", "column": "shop", "type": "references", **parent})
        retention = {"redact_after_days": REDACT_AFTER_DAYS, "delete_after_days": DELETE_AFTER_DAYS}
        settings = {
            "key": self.keyed and ["id"],
            "batch": self.batch and "day",
            "order_by": self.order_by and "version",
            "ignore": ["day"] * (not self.batch) + ["version"] * self.ignores_version,
            "columns": {"qty": "integer", "version": {"type": "integer", "optional": True}},
            "rules": rules,
            "stop": {"max_ratio": MAX_RATIO, "min_failed": MIN_FAILED},
            "max_age_runs": MAX_AGE_RUNS,
            "retention": self.retention and retention,
        }
        return {name: value for name, value in settings.items() if value}

    def content(self, row):
        """What a fingerprint stands for."""
        return (row.id, number(row.qty), None if self.ignores_version else number(row.version), row.shop)


def number(text):
    """The integer, or the text itself if it is none."""
    return int(text) if text and text.strip().isdigit() else text


def order_of(row):
    return None if row.version == "x" else number(row.version)


def is_broken(row):
    return not (row.id and row.id.isupper())


def reasons_of(row, max_qty, shops):
    """`shops` is None for a gate that does not look them up."""
    failed = {
        "id_format": is_broken(row),
        "qty_type": row.qty == "x",
        "qty_range": row.qty != "x" and (row.qty is None or int(row.qty) > max_qty),
        "version_type": row.version == "x",
        "shop_known": shops is not None and row.shop not in shops,
    }
    return frozenset(name for name, fails in failed.items() if fails)
