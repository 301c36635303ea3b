"""Suggests a gate from a sample of text. It only guesses: the macros do the counting."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, groupby, islice
from typing import Any

from dbt_qgate.init import names
from dbt_qgate.init.draft import Draft
from dbt_qgate.init.sensitive import EMAIL, sensitive_columns
from dbt_qgate.init.types import Habits, guess_type, habits_of

Sample = Mapping[str, Sequence[str | None]]

_FORMATS = {
    "email": EMAIL,
    "url": re.compile(r"https?://\S+"),
    "uuid": re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"),
    "ipv4": re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){3}"),
}
_CODE = re.compile(r"([A-Za-z]{1,8}[-_]?)([0-9]{2,20})")
_MOST_ENUM_VALUES = 12


def sample_size(columns: Sequence[str]) -> int:
    return min(100_000, 2_000_000 // len(columns))


def suggest_gate(
    name: str,
    sample: Sample,
    key: Sequence[str] = (),
    native: Collection[str] = (),
    has_semicolons: bool = False,
) -> Draft:
    """The `native` columns are a workbook's numbers, which no person has spelled."""
    draft = Draft(name, list(key), [] if key else possible_keys(sample), when_gone="keep", only_grows=True)
    draft.sensitive = sensitive_columns(sample)
    spelled = (
        guess_type(column, cells, Habits()) for column, cells in sample.items() if column not in native
    )
    habits = habits_of(spelled, has_semicolons)
    for column, cells in sample.items():
        guess = guess_type(column, cells, Habits(".") if column in native else habits)
        values = [
            cell for cell in cells if cell and cell.strip() not in ("", *guess.settings.get("missing", ()))
        ]
        is_filled = bool(values) and _is_few(len(cells) - len(values), len(cells))
        optional = {} if is_filled or column in key else {"optional": True}
        draft.columns[column] = guess.settings | optional
        before = len(draft.rules)
        if guess.options:
            draft.notes[column] = guess.note(column, optional)
        elif values:
            suggest_rule(draft, column, guess.settings["type"], values)
        # A gap fails a required column's own rules, and without one it would be held.
        if is_filled and column not in key and len(draft.rules) == before:
            _warn(draft, column, "not_null", type="not_null")
    return draft


def possible_keys(sample: Sample) -> list[list[str]]:
    """Up to five columns, or pairs of codes, that are unique. Those named like codes come first."""

    def is_unique(columns: list[str]) -> bool:
        rows = list(zip(*(sample[name] for name in columns), strict=True))
        return bool(rows) and _is_few(len(rows) - len({row for row in rows if all(row)}), len(rows))

    codes = [name for name in sample if names.is_code(name)][:6]
    alone = [name for name in codes if is_unique([name])]
    pairs = [list(pair) for pair in combinations([name for name in codes if name not in alone], 2)]
    others = [[name] for name in islice(sample, 3) if name not in codes and not names.is_quantity(name)]
    return [*([name] for name in alone), *filter(is_unique, pairs + others)][:5]


def suggest_rule(draft: Draft, name: str, kind: str, values: list[str]) -> None:
    def fits(count: int) -> bool:
        return _is_few(len(values) - count, len(values))

    is_amount = kind.startswith(("integer", "decimal")) and not names.is_code(name)
    if is_amount and fits(sum(not value.lstrip().startswith("-") for value in values)):
        _warn(draft, name, "range", type="range", min=0)
    if kind != "text":
        return
    for format, pattern in _FORMATS.items():
        if fits(sum(bool(pattern.fullmatch(value)) for value in values)):
            return _warn(draft, name, "format", type="format", format=format)
    codes = Counter((code[1], len(code[2])) for value in values if (code := _CODE.fullmatch(value)))
    for (prefix, digits), count in codes.most_common(1):
        if fits(count):
            return _warn(draft, name, "format", type="regex", pattern=f"^{prefix}[0-9]{{{digits}}}$")
    if not names.is_open_ended(name) and (listed := _closed_list(values)):
        _warn(draft, name, "enum", type="enum", values=listed)


def _closed_list(values: list[str]) -> list[str]:
    """The column's few values, unless the next file is likely to bring others."""
    counts = Counter(values)
    # A value that is spelled like a commoner one is likelier a slip than a category.
    usual = {value.strip().lower(): value for value, _ in reversed(counts.most_common())}
    listed = set(usual.values())
    if not 2 <= len(listed) <= min(_MOST_ENUM_VALUES, len(values) // 3):
        return []
    is_plain = all(len(value) <= 40 and value.isprintable() for value in listed)
    is_sorted = sum(1 for _ in groupby(values)) <= len(counts) + 1
    is_growing = not listed <= set(values[: len(values) // 2]) or min(map(counts.__getitem__, listed)) == 1
    slips = len(values) - sum(counts[value] for value in listed)
    return (
        sorted(listed) if is_plain and not (is_sorted or is_growing) and _is_few(slips, len(values)) else []
    )


def _is_few(count: int, total: int) -> bool:
    return count <= min(3, total // 20)


def _warn(draft: Draft, column: str, purpose: str, **settings: Any) -> None:
    """Values alone cannot show that a rule is meant, so a person promotes it."""
    draft.add_rule(column, purpose, column=column, **settings, severity="warn")
