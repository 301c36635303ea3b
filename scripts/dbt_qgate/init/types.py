"""Guesses a column's type. A wrong one changes values for good, so in doubt the column stays text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dbt_qgate.expectations.spec.writing import as_yaml
from dbt_qgate.files import spelling
from dbt_qgate.init import names

Settings = dict[str, Any]

_MISSING_WORDS = {"n/a", "na", "#n/a", "null", "none", "nan", "-", "?"}
_BOOLEANS = {"true", "false", "yes", "no"}
# SQLite's numbers hold no more digits exactly.
_PRECISION = 15


@dataclass(frozen=True)
class Habits:
    """How a file writes its numbers and dates, where its columns agree."""

    decimal_mark: str | None = None
    thousands: str | None = None
    date_order: str | None = None
    """What comes first: `%d` or `%m`."""
    is_continental: bool = False
    """It has semicolons or dotted dates, which go with decimal commas, though not always."""


@dataclass(frozen=True)
class Guess:
    settings: Settings = field(default_factory=lambda: {"type": "text"})
    doubt: str = ""
    options: Sequence[Settings] = ()
    """What a column that stays text may be."""
    decimal_mark: str | None = None
    """The one that its own values show."""

    def note(self, name: str, more: Settings) -> list[str]:
        return [self.doubt, *(f"{as_yaml(name)}: {as_yaml(option | more)}" for option in self.options)]


def habits_of(guesses: Iterable[Guess], has_semicolons: bool) -> Habits:
    def agreed(found: Iterable[str | None]) -> str | None:
        distinct = set(filter(None, found))
        return distinct.pop() if len(distinct) == 1 else None

    guesses = list(guesses)
    settled = [format for guess in guesses for format in guess.settings.get("formats", ())]
    possible = [
        format for guess in guesses for option in guess.options for format in option.get("formats", ())
    ]
    is_continental = has_semicolons or any(format.startswith("%d.") for format in settled + possible)
    point = agreed(guess.decimal_mark for guess in guesses)
    return Habits(
        # A coordinate may have a point in a file whose amounts have commas.
        None if point == "." and is_continental else point,
        agreed(guess.settings.get("thousands") for guess in guesses) if point else None,
        agreed(format[:2] for format in settled if re.match("%[dm].%[dm]", format)),
        is_continental and point != ".",
    )


def guess_type(name: str, cells: Iterable[str | None], habits: Habits) -> Guess:
    counts = Counter(value for cell in cells if cell and (value := cell.strip()))
    words = sorted(value for value in counts if value.lower() in _MISSING_WORDS)
    for word in words:
        del counts[word]
    if names.is_code(name) or not (found := _readings(name, counts, habits)):
        return Guess()  # Among text, NA may be Namibia.
    options, fits = found
    options = [option | ({"missing": words} if words else {}) for option in options]
    total, misfits = counts.total(), sum(count for value, count in counts.items() if not fits(value))
    if misfits > max(total // 200, total >= 20):
        return Guess(
            doubt=f"{misfits:,} of {total:,} values would not convert. To hold their rows, use:",
            options=options,
        )
    if len(options) > 1:
        doubt = (
            "the day or the month comes first"
            if "formats" in options[0]
            else "the mark is for decimals or thousands"
        )
        return Guess(doubt=f"The data does not show whether {doubt}. Use one of:", options=options)
    (settings,) = options
    is_number = settings["type"].startswith(("integer", "decimal", "float"))
    if settings["type"] == "integer" and _may_be_codes(name, [value for value in counts if fits(value)]):
        return Guess(
            doubt="These may be codes, which a number would strip of zeros. If they are not, use:",
            options=options,
        )
    point = settings.get("decimal_mark", ".")
    is_shown = is_number and any(
        point in value or settings.get("thousands") in set(value) & {".", ","}
        for value in counts
        if fits(value)
    )
    return Guess(settings, decimal_mark=point if is_shown else None)


def _readings(
    name: str, counts: Counter[str], habits: Habits
) -> tuple[list[Settings], Callable[[str], bool]] | None:
    """The types that read most of the values, and a test of which."""

    def mostly(fits: Callable[[str], object]) -> bool:
        return sum(count for value, count in counts.items() if fits(value)) >= 0.8 * counts.total() > 0

    if mostly(is_boolean := lambda value: value.lower() in _BOOLEANS):
        return [{"type": "boolean"}], is_boolean
    if not mostly(re.compile(r"\d").search):
        return None
    # Every distinct value counts as evidence, up to a number that keeps this quick.
    distinct = list(counts)[:: len(counts) // 3000 + 1]
    marks = spelling.number_marks(distinct)
    marks = [each for each in marks if each[0] == habits.decimal_mark] or marks
    if marks and mostly(is_number := lambda value: spelling.fits_number(value, marks[0])):
        numbers = list(filter(is_number, counts))
        options = [option for each in marks if (option := _number(name, numbers, each, habits))]
        return (options, is_number) if len(options) == len(marks) else None
    kind = "timestamp" if any(":" in value for value in distinct) else "date"
    if all(spelling.fits_date(value, kind, []) for value in counts):
        return [{"type": kind}], lambda _: True
    kind = "timestamp" if 2 * sum(":" in value for value in distinct) >= len(distinct) else "date"
    if mostly(is_iso := lambda value: spelling.fits_date(value, kind, [])):
        return [{"type": kind}], is_iso
    choices = [formats[:20] for formats in spelling.date_formats(distinct, kind)]
    choices = [each for each in choices if habits.date_order in [format[:2] for format in each]] or choices
    if choices and mostly(is_date := lambda value: spelling.fits_date(value, kind, choices[0])):
        return [{"type": kind, "formats": formats} for formats in choices], is_date
    return None


def _may_be_codes(name: str, values: list[str]) -> bool:
    """Whole numbers are quantities only if some are small or negative, or their lengths vary widely."""
    lengths = {len(re.sub(r"\D", "", value)) for value in values}
    is_varied = min(lengths) <= 2 or (len(lengths) > 2 and min(lengths) <= 6)
    return not (is_varied or names.is_quantity(name) or any(value[0] == "-" for value in values))


def _number(name: str, values: list[str], marks: spelling.Marks, habits: Habits) -> Settings | None:
    point, thousands = marks
    parts = [value.lstrip("+-").replace(thousands or "", "").partition(point) for value in values]
    digits = max(len(whole) for whole, _, _ in parts)
    scale = max(len(fraction) for _, _, fraction in parts)
    if any(re.match(r"0\d", whole) for whole, _, _ in parts):
        return None
    # Where the places vary, the next file may have more.
    is_measure = not names.is_money(name) and any(len(fraction) != scale for _, _, fraction in parts)
    if any("e" in value.lower() for value in values) or scale > 3 or is_measure:
        kind = "float"
    elif scale == 0 and digits <= 18 and not names.is_money(name):
        kind = "integer"
    elif digits + max(scale, 2) <= _PRECISION:
        kind = f"decimal({_PRECISION},{max(scale, 2)})"
    else:
        return None
    # The next file's 3.000 must not be read as 3, though this one has no such number.
    if scale == 0 and thousands not in (".", ",") and (habits.decimal_mark == "," or habits.is_continental):
        point = ","
    if point == habits.decimal_mark and scale <= 2:
        thousands = thousands or habits.thousands or ("." if point == "," else None)
    settings = {"type": kind, "decimal_mark": None if point == "." else point, "thousands": thousands}
    return {key: value for key, value in settings.items() if value}
