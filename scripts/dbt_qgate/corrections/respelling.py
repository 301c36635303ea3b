"""Tells a cell that a spreadsheet changed by itself from one that a person corrected."""

import calendar
import re
import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

WORKBOOK_CELL_CHARACTERS = 32767

_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,3})?")
_FORMATTED = re.compile(
    r"(?P<whole>-?(?:[1-9][0-9]{0,2}(?:[.,' \u00a0\u202f][0-9]{3})+|[1-9][0-9]*|0))"
    r"(?:[.,](?P<fraction>[0-9]+))?"
)
_PADDED = re.compile(r"[-+]?0[0-9]")
_SHORTEST = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")
_SHORTENED = re.compile(r"-?[0-9]([.,][0-9]{1,5})?E\+[1-9][0-9]")
_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!|####+)|Err:5[0-9][0-9]")
_CLOCK = re.compile(r"(?i) *\b([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})([.,][0-9]+)?)? ?([AP]M)?$")
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9:.]+)?")
_PART_OF_A_DATE = re.compile(r"(?i)[0-9]{1,4}[-/.][0-9]{1,4}|([a-z]{3,9})[- ]?[0-9]{1,4}")
_DAY_OR_YEAR_IN_A_MONTH = re.compile(r"[0-9]{1,2}(-|\. ?)[^\W\d]{3,4}\.?|[^\W\d]{3,4}[-. ][0-9]{2}")
_UNWRITTEN = re.compile(r"_x00[01][0-9A-F]_|_x005F|x005F_|[\x00-\x08\x0b-\x1f\ufffd-\uffff]")
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}


def is_damaged(cell: str, is_float: bool) -> bool:
    """Whether the cell shows a spreadsheet's error, or a long number cut down to a few digits."""
    return bool(_ERROR.fullmatch(cell) or (not is_float and _SHORTENED.fullmatch(cell)))


@lru_cache(maxsize=65536)
def is_respelled(was: str, cell: str, kind: str | None, failing: bool) -> bool:
    """Whether opening and saving a file could turn `was` into `cell`.

    `kind` is what a workbook holds the cell as, if not text. In a cell that is `failing` a rule, a new
    spelling is often the very fix, so there only what a person would hardly type counts.
    """
    if _lost_its_decimals(was, cell, kind) or (
        not failing and _NUMBER.fullmatch(was) and _is_formatted(was, cell)
    ):
        return True
    if _NUMBER.fullmatch(was.strip()) and _NUMBER.fullmatch(cell):
        return _same_number(was, cell, failing and kind != "number") or (
            kind == "number" and not failing and _ungrouped(was) == cell
        )
    if was.lower() in ("true", "false"):
        return cell == was.upper() or (kind == "boolean" and cell == was.lower())
    if not failing and (_same_text(was, cell) or _same_amount(was, cell, kind)):
        return True
    return _same_moment(was.strip(), cell, kind, failing) or _made_a_date(was.strip(), cell, kind)


def _same_number(was: str, cell: str, failing: bool) -> bool:
    before, after = Decimal(was.replace(",", ".")), Decimal(cell.replace(",", "."))
    if before != after:
        if "E" not in cell and (len(cell) < 11 or len(cell) > len(was)):
            return False
        # A long number loses its last digits: beyond the fifteenth, or beyond the column's width.
        last_place = max(int(after.as_tuple().exponent), after.adjusted() - 14)
        unit = Decimal(10) ** last_place
        return abs(before - after) < unit and after % unit == 0
    if _PADDED.match(cell):
        return False
    plain = was.strip() != cell and not set(was) & set(",eE")
    return not failing or "E" in cell or (plain and bool(_SHORTEST.fullmatch(cell)))


def _lost_its_decimals(was: str, cell: str, kind: str | None) -> bool:
    """Where its mark groups digits, Excel takes 4.35171 for 435171, and shows that as 435.171."""
    if not (number := re.fullmatch(r"-?[1-9][0-9]{0,2}([.,])[0-9]{4,15}", was)):
        return False
    whole = int(was.replace(number[1], ""))
    return cell == (str(whole) if kind == "number" else f"{whole:,}".replace(",", number[1]))


def _is_formatted(number: str, cell: str) -> bool:
    """The same number with grouped digits or a currency's sign, as a cell's format shows it."""
    shown = _FORMATTED.fullmatch(cell.strip("$€£ \u00a0"))
    if not shown or cell.isdecimal():
        return False
    digits = re.sub(r"[^-0-9]", "", shown["whole"]) + "." + (shown["fraction"] or "0")
    return Decimal(digits) == Decimal(number.replace(",", "."))


def _ungrouped(was: str) -> str:
    return re.sub(r"[.,](?=[0-9]{3}\b)", "", was)


def _same_amount(was: str, cell: str, kind: str | None) -> bool:
    """Money, percentages, grouped digits and formulas, which a spreadsheet reads as numbers."""
    if not _NUMBER.fullmatch(cell):
        return False
    if was.startswith("=") or re.fullmatch(r"[-+][0-9 ().]+([-+*/][0-9 ().]+)+", was):
        return True
    bare = re.sub(r"[$€£%\s]|,(?=[0-9]{3}\b)", "", re.sub(r"^\((.*)\)$", r"-\1", was))
    if (kind != "number" and "," not in was and "(" not in was) or not _NUMBER.fullmatch(bare):
        return False
    return Decimal(bare.replace(",", ".")) / (100 if "%" in was else 1) == Decimal(cell.replace(",", "."))


def _same_text(was: str, cell: str) -> bool:
    """Line ends, control characters, a lost apostrophe, a cut at a workbook's limit, or a wrong encoding."""
    if was == f"'{cell}" or (len(cell) > WORKBOOK_CELL_CHARACTERS // 8 and _was_cut(was, cell)):
        return True
    if _UNWRITTEN.search(was) and _visible(was) == _visible(cell):
        return True
    return not was.isascii() and cell in (
        unicodedata.normalize("NFC", was),
        unicodedata.normalize("NFD", was),
        was.encode().decode("cp1252", "replace"),
        was.encode("cp1252", "replace").decode("cp1252"),
    )


def _was_cut(was: str, cell: str) -> bool:
    return len(was.encode("utf-16-le")) > 2 * WORKBOOK_CELL_CHARACTERS and was.startswith(cell[:-8])


def _visible(text: str) -> str:
    return _UNWRITTEN.sub("", re.sub(r"(\r|_x000D_)\n?|_x000A_", "\n", text.replace("_x0009_", "\t")))


def _same_moment(was: str, cell: str, kind: str | None, failing: bool) -> bool:
    (old_day, old_clock), (new_day, new_clock) = _split(was), _split(cell)
    if not (old_day or old_clock) or not (new_day or new_clock):
        return False
    if len(old_clock) == 4 and re.fullmatch(rf"{old_clock[1]:02}:[0-9]{{2}}[.,][0-9]", cell):
        return True  # Excel shows a time with a fraction of a second as its minutes and seconds alone.
    if old_day and not new_clock and re.fullmatch(r"[2-6][0-9]{4}([.,][0-9]+)?", cell):
        serial = date(1899, 12, 30) + timedelta(int(cell[:5]))
        return (serial.year, serial.month, serial.day) in _readings(old_day)
    if failing and not kind and _ISO.fullmatch(cell):
        return False
    if old_day or new_day:
        if not _readings(old_day) & _readings(new_day):
            return False
        old, new = _numbers(old_day), _numbers(new_day)
        swapped = old[:2] != new[:2] and re.sub(r"\d+", "", old_day) == re.sub(r"\d+", "", new_day)
        if swapped and not (kind or _ISO.fullmatch(old_day) or _ISO.fullmatch(new_day)):
            return False
    # A spreadsheet leaves out seconds and their fractions, but makes none up.
    old_clock, new_clock = old_clock or (0, 0), new_clock or (0, 0)
    return (*old_clock, 0, 0)[: len(new_clock)] == new_clock or (
        kind == "date" and old_clock[:3] == new_clock[:3] and len(old_clock) == len(new_clock) == 4
    )


def _split(text: str) -> tuple[str, tuple[int, ...]]:
    """The text before a time of day, and that time's parts, as far as they are written."""
    if len(text) > 40:
        return "", ()
    if not (clock := _CLOCK.search(re.sub(r"(?<=[0-9])T", " ", text))):
        return text, ()
    hour = int(clock[1]) % 12 + 12 * (clock[5].upper() == "PM") if clock[5] else int(clock[1])
    micros = [int(clock[4][1:7].ljust(6, "0"))] if clock[4] else []
    return text[: clock.start()], (hour, int(clock[2]), *([int(clock[3])] if clock[3] else []), *micros)


@lru_cache(maxsize=4096)
def _readings(day: str) -> frozenset[tuple[int, int, int]]:
    """Each (year, month, day) that the text could mean."""
    parts = re.split(r"[-/., ]+", day.strip(". ").lower())
    if len(parts) != 3 or not all(part.isdecimal() or part[:3] in _MONTHS for part in parts):
        return frozenset()
    values = [int(part) if part.isdecimal() else _MONTHS[part[:3]] for part in parts]
    orders = [(0, 1, 2)] if len(parts[0]) == 4 and parts[0].isdecimal() else [(2, 0, 1), (2, 1, 0)]
    return frozenset(
        (century + values[y], values[m], values[d])
        for y, m, d in orders
        for century in ((1900, 2000) if len(parts[y]) == 2 else (0,))
        if parts[y].isdecimal() and parts[d].isdecimal() and 0 < values[m] < 13 and 0 < values[d] < 32
    )


def _made_a_date(was: str, cell: str, kind: str | None) -> bool:
    """Codes such as 1-2, 3/4 and SEPT2, which a spreadsheet takes for dates."""
    code = _PART_OF_A_DATE.fullmatch(was)
    if not code or (code[1] and code[1][:3].lower() not in _MONTHS):
        return False
    old, new = {number % 100 for number in _numbers(was)}, {number % 100 for number in _numbers(cell)}
    return (kind == "date" and old <= new) or bool(_DAY_OR_YEAR_IN_A_MONTH.fullmatch(cell) and new <= old)


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,9}", text)]
