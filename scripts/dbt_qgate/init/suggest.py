"""Suggests types, a key and rules from a sample of text. It only guesses: the macros do the counting."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

from dbt_qgate.files import spelling
from dbt_qgate.init.draft import Draft
from dbt_qgate.spec.writing import as_yaml

Sample = Mapping[str, Sequence[str | None]]

USUAL_TOLERANCE = 0.1

_MISSING_WORDS = {"n/a", "na", "#n/a", "null", "none", "nan", "-", "?"}
_IDENTIFIER = re.compile(r"(^|_)(id|no|nr|num|number|key|code|sku|ref|uuid|line)$|^id_")
_DIGITS_THAT_ARE_TEXT = re.compile(r"(^|_)(zip|zipcode|postal|postcode|phone|fax|mobile|iban)(_|$)")
_OPEN_ENDED = re.compile(r"(^|_)(name|country|city|province|description|comment|note|customer)s?(_|$)")
_BOOLEANS = {"true", "false", "yes", "no"}
_FORMATS = {
    "email": re.compile(r"[^@\s]+@[^@\s]+\.\w+"),
    "url": re.compile(r"https?://\S+"),
    "uuid": re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"),
    "ipv4": re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){3}"),
}
_CODE = re.compile(r"([A-Za-z]{1,8}[-_]?)([0-9]{2,20})")
_MOST_ENUM_VALUES = 12
# SQLite's numbers hold no more digits exactly.
_PRECISION = 15


def sample_size(columns: Sequence[str]) -> int:
    return min(100_000, 2_000_000 // len(columns))


def suggest_gate(name: str, sample: Sample, tolerance: float = USUAL_TOLERANCE) -> Draft:
    """`tolerance` is the share of a column's values that a suggestion may take for bad ones."""
    draft = Draft(name, key=_key(sample, tolerance), when_gone="keep", only_grows=True)
    for column, cells in sample.items():
        suggest_column(draft, column, cells, tolerance)
    return draft


def suggest_column(draft: Draft, name: str, cells: Sequence[str | None], tolerance: float) -> None:
    written = [cell for cell in cells if cell and cell.strip()]
    words = sorted({cell.strip() for cell in written if cell.strip().lower() in _MISSING_WORDS})
    values = [cell.strip() for cell in written if cell.strip() not in words]
    settings = _type(draft, name, values, tolerance) if values else None
    if settings is None:
        # Among text, NA may be Namibia.
        settings, values, words = {"type": "text"}, written, []
    # Every required column adds to the rows held, so gaps are taken for faults only when rare.
    if name not in draft.key and not _mostly(len(values), len(cells), tolerance / 5):
        settings["optional"] = True
        settings |= {"missing": words} if words else {}
    draft.columns[name] = settings
    if values and name not in draft.notes:
        suggest_rule(draft, name, settings["type"], values, tolerance)


def _mostly(count: int, total: int, tolerance: float) -> bool:
    """In a handful of rows, one stray value is tolerated too."""
    return total - count <= max(tolerance * total, 1 if tolerance and total >= 5 else 0)


def _words(name: str) -> str:
    return re.sub(r"\W+|(?<=[a-z])(?=[A-Z])", "_", name).lower().strip("_")


def _key(sample: Sample, tolerance: float) -> list[str]:
    """Only columns named like identifiers: a key that is unique by chance would overwrite rows later."""
    names = [name for name in sample if _IDENTIFIER.search(_words(name))][:6]

    def is_key(columns: Sequence[str], tolerance: float) -> bool:
        rows = list(zip(*(sample[name] for name in columns), strict=True))
        return _mostly(len({row for row in rows if all(row)}), len(rows), tolerance)

    # A later column that happens to be unique, such as a customer's id, is not what the rows are about.
    first = names[:1]
    lines = [list(pair) for pair in combinations(names, 2) if pair[0] in first]
    candidates = [(first, 0.0), *((pair, 0.0) for pair in lines if "line" in _words(pair[1]))]
    candidates += [(first, tolerance / 2), *((pair, 0.0) for pair in lines)]
    return next((columns for columns, allowed in candidates if columns and is_key(columns, allowed)), [])


def _type(draft: Draft, name: str, values: list[str], tolerance: float) -> dict[str, Any] | None:
    def mostly(fits: Callable[[str], object]) -> bool:
        return _mostly(sum(count for value, count in counts.items() if fits(value)), len(values), tolerance)

    counts = Counter(values)
    if _DIGITS_THAT_ARE_TEXT.search(_words(name)) or any(re.fullmatch(r"0[0-9]+", value) for value in counts):
        return None
    if _IDENTIFIER.search(_words(name)):
        return {"type": "integer"} if all(re.fullmatch("[0-9]{1,18}", value) for value in counts) else None
    if mostly(lambda value: value.lower() in _BOOLEANS):
        return {"type": "boolean"}
    # Every distinct value counts as evidence, up to a number that keeps this quick.
    distinct = list(counts)[:: len(counts) // 3000 + 1]
    if not mostly(re.compile(r"\d").search):
        return None
    marks = spelling.number_marks(distinct)
    if marks and mostly(lambda value: spelling.fits_number(value, marks[0])):
        options = [_number([value for value in counts if spelling.fits_number(value, m)], m) for m in marks]
        return _settled(draft, name, options, "the mark is for decimals or thousands")
    for kind in ("date", "timestamp"):
        if all(spelling.fits_date(value, kind, []) for value in counts):
            return {"type": kind}
    kind = "timestamp" if 2 * sum(":" in value for value in distinct) >= len(distinct) else "date"
    if mostly(lambda value: spelling.fits_date(value, kind, [])):
        return {"type": kind}
    choices = spelling.date_formats(distinct, kind)
    if choices and mostly(lambda value: spelling.fits_date(value, kind, choices[0])):
        options = [{"type": kind, "formats": formats[:20]} for formats in choices]
        return _settled(draft, name, options, "the day or the month comes first")
    return None


def _settled(draft: Draft, name: str, options: list[Any], doubt: str) -> dict[str, Any] | None:
    if len(options) == 1 or None in options:
        return options[0] if len(options) == 1 else None
    lines = [f"{as_yaml(name)}: {as_yaml(option)}" for option in options]
    draft.notes[name] = [f"The data does not show whether {doubt}. Use one of:", *lines]
    return None


def _number(values: list[str], marks: spelling.Marks) -> dict[str, Any] | None:
    point, thousands = marks
    parts = [value.lstrip("+-").replace(thousands or "", "").partition(point) for value in values]
    digits = max(len(whole) for whole, _, _ in parts)
    scale = max(len(fraction) for _, _, fraction in parts)
    if any("e" in value.lower() for value in values) or scale > 3:
        kind = "float"
    elif scale == 0 and digits <= 18:
        kind = "integer"
    elif digits + max(scale, 2) <= _PRECISION:
        kind = f"decimal({_PRECISION},{max(scale, 2)})"
    else:
        return None
    settings = {"type": kind, "decimal_mark": None if point == "." else point, "thousands": thousands}
    return {key: value for key, value in settings.items() if value}


def suggest_rule(draft: Draft, name: str, kind: str, values: list[str], tolerance: float) -> None:
    def mostly(count: int) -> bool:
        return _mostly(count, len(values), tolerance)

    is_amount = kind.startswith(("integer", "decimal")) and not _IDENTIFIER.search(_words(name))
    if is_amount and _mostly(sum(value[0] != "-" for value in values), len(values), tolerance / 2):
        draft.add_rule(name, "range", column=name, type="range", min=0)
    if kind != "text":
        return
    for format, pattern in _FORMATS.items():
        if mostly(sum(bool(pattern.fullmatch(value)) for value in values)):
            return draft.add_rule(name, "format", column=name, type="format", format=format)
    codes = Counter((code[1], len(code[2])) for value in values if (code := _CODE.fullmatch(value)))
    for (prefix, digits), count in codes.most_common(1):
        if mostly(count):
            return draft.add_rule(
                name, "format", column=name, type="regex", pattern=f"^{prefix}[0-9]{{{digits}}}$"
            )
    if _IDENTIFIER.search(_words(name)) or _OPEN_ENDED.search(_words(name)):
        return
    counts = Counter(values)
    # A value seen once among many, or spelled like a commoner one, is likelier a slip than a category.
    usual: dict[str, str] = {}
    for value, count in counts.most_common():
        if not tolerance or count > 1 or len(values) < 50:
            usual.setdefault(value.strip().lower() if tolerance else value, value)
    listed = sorted(usual.values())
    is_small_set = 2 <= len(listed) <= min(_MOST_ENUM_VALUES, len(values) // 3)
    is_plain = all(len(value) <= 40 and value.isprintable() for value in listed)
    if is_small_set and is_plain and mostly(sum(counts[value] for value in listed)):
        draft.add_rule(name, "enum", column=name, type="enum", values=listed)
