"""Finds the header among a file's first rows, and names the columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits

SAMPLE_ROWS = 200
_TITLE_ROWS = 30
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/;T-]*")


@dataclass(frozen=True)
class Header:
    index: int
    """Its place among the sampled rows."""
    cells: list[str]
    """One for each cell of a row that fits."""
    used: list[int]
    """The cells that are columns. The rest are unnamed and blank: a margin, or a trailing separator."""
    matches: int
    """How many of the expected names it has."""
    under_data: bool
    """Whether what stands above it is a row like those below, which must not be dropped as a title."""

    def names(self, place: str, expected: Sequence[str]) -> list[str]:
        if self.under_data:
            raise InputError(
                f"{place}: the header has rows of data above it, as if it was sorted with them. "
                "Move it to the top or, if they are a title, leave an empty row under them."
            )
        return name_columns(
            place, [self.cells[at].strip() or f"column_{at + 1}" for at in self.used], expected
        )


def find_header(rows: Sequence[Sequence[str]], expected: Sequence[str]) -> Header | None:
    """The row with the most expected names, else the first that is as wide as the table."""
    filled = {index: row for index, row in enumerate(rows) if _count_filled(row)}
    if not filled:
        return None
    wanted = {_fold(name) for name in expected}
    matches = {at: len(wanted & set(map(_fold, filled[at]))) for at in list(filled)[:_TITLE_ROWS]}
    index = _first_as_wide_as_the_table(filled)
    best = max(matches, key=matches.__getitem__)
    if matches[best] > matches.get(index, 0) and (matches[best] > 1 or len(wanted) == 1):
        index = best

    body = [row for at, row in filled.items() if at > index]
    cells = list(rows[index])
    width = _usual([len(row) for row in body] or [len(cells)])
    if width >= _extent(cells) and 2 * sum(_extent(row) <= len(cells) for row in body) > len(body):
        cells = (cells + [""] * width)[:width]
    used = [
        at
        for at, cell in enumerate(cells)
        if cell.strip() or 2 * sum(_count_filled(row[at : at + 1]) for row in body) > len(body)
    ]
    return Header(index, cells, used, matches.get(index, 0), _is_like(filled.get(index - 1, ()), body, used))


def name_columns(place: str, headers: Sequence[str], expected: Sequence[str]) -> list[str]:
    if len(headers) > limits.COLUMNS:
        raise InputError(
            f"{place}: {len(headers):,} columns; the limit is {limits.COLUMNS:,}. Leave some out."
        )
    names = match_names([unicodedata.normalize("NFC", " ".join(h.split())) for h in headers], expected)
    seen: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if not name:
            raise InputError(f"{place}: column {number} has no name. Give it one.")
        if (first := seen.setdefault(name.casefold(), number)) != number:
            raise InputError(f"{place}: columns {first} and {number} are both named {name}. Rename one.")
    return names


def match_names(names: Sequence[str], expected: Sequence[str]) -> list[str]:
    """Respells each name that is one of `expected` but for case and word breaks. Closer matches go first."""
    result = list(names)
    unmatched, free = list(range(len(names))), list(dict.fromkeys(expected))
    for form in (str, str.casefold, _fold):
        spellings = {form(name): name for name in reversed(free)}
        for index in unmatched.copy():
            if (spelling := spellings.pop(form(names[index]), None)) is not None:
                result[index] = spelling
                unmatched.remove(index)
                free.remove(spelling)
    return result


def looks_like_data(cells: Sequence[str]) -> bool:
    return any(_NUMBER_OR_DATE.fullmatch(cell.strip()) for cell in cells)


def _is_like(row: Sequence[str], body: Sequence[Sequence[str]], used: Sequence[int]) -> bool:
    """Whether a row fills the table, and has its numbers and dates in the columns where the body has."""

    def numeric(cells: Sequence[str]) -> list[int]:
        return [at for at, cell in enumerate(cells) if looks_like_data([cell])]

    # A label and its value, such as `Exported,2026-01-31`, are a title.
    fills = 2 * _count_filled(row) > len(used) and (_count_filled(row) > 2 or used[0] in numeric(row))
    return fills and looks_like_data(row) and (not body or numeric(row) in map(numeric, body))


def _first_as_wide_as_the_table(rows: dict[int, Sequence[str]]) -> int:
    usual = _usual([_extent(row) for row in rows.values()])
    most = _usual([_count_filled(row) for row in rows.values()])
    broad = [at for at in list(rows)[:_TITLE_ROWS] if 2 * _count_filled(rows[at]) > most]
    for at in broad:
        if _extent(rows[at]) >= usual:
            # If the first full row is data, the header above it is short of a name.
            return broad[0] if looks_like_data(rows[at]) else at
    return broad[0] if broad else next(iter(rows))


def _fold(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).strip().casefold()
    # A leading underscore stays: `_batch` is not `batch`.
    return name[:1] + re.sub(r"[\s_\-./\u200b\ufeff]+", "", name[1:])


def _count_filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _extent(row: Sequence[str]) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def _usual(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))
