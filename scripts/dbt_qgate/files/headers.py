"""Finds the header among a file's first rows, and names the columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, zip_longest
from statistics import mode

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits

SAMPLE_ROWS = 200
_TITLE_ROWS = 30
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/;T-]*")
_NO_HEADER = "the file has no header: this row is like those below it. Name the columns: --columns a,b,c"
_UNDER_DATA = (
    "the header has rows of data above it, as if it was sorted with them. "
    "Move it to the top or, if they are a title, leave an empty row under them."
)
_ONE_COLUMN = (
    "the line above may be a title, or the name of the only column. "
    "Leave an empty row under a title, or name the column: --columns NAME"
)

Rows = dict[int, Sequence[str]]
"""The sampled rows that hold anything, by their places."""


@dataclass(frozen=True)
class Header:
    index: int
    """Its place among the sampled rows, or -1 if the names are not from the file."""
    cells: list[str]
    """One for each cell of a row that fits."""
    used: list[int]
    """The cells that are columns. The rest are unnamed and blank: a margin, or a trailing separator."""
    matches: int
    """How many of the expected names it has."""
    doubt: str | None
    """Why taking it for the header could lose a row."""

    def names(self, place: str, expected: Sequence[str]) -> list[str]:
        if self.doubt:
            raise InputError(f"{place}: {self.doubt}")
        return name_columns(
            place, [self.cells[at].strip() or f"column_{at + 1}" for at in self.used], expected
        )


def find_header(
    rows: Sequence[Sequence[str]], expected: Sequence[str], given: Sequence[str]
) -> Header | None:
    """The row with the most expected names, else the likeliest. `given` stands in if no row has its names."""
    if not (filled := {index: row for index, row in enumerate(rows) if _count_filled(row)}):
        return None
    wanted = {_fold(name) for name in given or expected}
    matches = {at: len(wanted & set(map(_fold, filled[at]))) for at in list(filled)[:_TITLE_ROWS]}
    index, likeness = _likeliest(filled)
    best = max(matches, key=matches.__getitem__)
    if matches[best] > matches[index] and (matches[best] > 1 or len(wanted) == 1):
        index = best
    if given and 2 * matches[index] <= len(wanted):
        index = -1

    body = [row for at, row in filled.items() if at > index]
    cells, above = list(filled.get(index, given)), filled.get(index - 1, ())
    width = mode([len(row) for row in body] or [len(cells)])
    if width >= _extent(cells) and 2 * sum(_extent(row) <= len(cells) for row in body) > len(body):
        cells = (cells + [""] * width)[:width]
    used = [
        at
        for at, cell in enumerate(cells)
        if cell.strip() or 2 * sum(_count_filled(row[at : at + 1]) for row in body) > len(body)
    ]
    is_a_guess = bool(body) and matches.get(index) == 0
    doubts = {
        _UNDER_DATA: 2 * _count_filled(above) > len(used) and likeness.get(index - 1, 0) > 0,
        _ONE_COLUMN: is_a_guess and len(above) == 1 and likeness[index] >= 0,
        _NO_HEADER: is_a_guess and likeness[index] > 0,
    }
    return Header(index, cells, used, matches.get(index, 0), next(filter(doubts.get, doubts), None))


def _likeliest(rows: Rows) -> tuple[int, dict[int, int]]:
    """The header's place, and each first row's likeness to the table: above 0 for data, below for names."""
    top = list(rows)[:_TITLE_ROWS]
    usual, most = _usual(map(_extent, rows.values())), _usual(map(_count_filled, rows.values()))
    wide = [at for at in top if _extent(rows[at]) >= usual and 2 * _count_filled(rows[at]) > most] or top
    below = zip_longest(*(rows[at] for at in reversed(rows) if at > wide[0]), fillvalue="")
    shapes = [mode([_shape(cell) for cell in column if cell.strip()] or [""]) for column in below]
    likeness = {at: sum(map(_likeness, rows[at], shapes)) for at in top}

    # A bank's balance and account lines may be as wide as the table. An empty row may end them.
    named, data_rows = None, 0
    for at in wide:
        data_rows += likeness[at] > 0
        if data_rows > (named is None):
            break
        if likeness[at] < 0 and could_be_names(rows[at]) and (named is None or at - 1 not in rows):
            named = at
    if named is not None:
        return named, likeness
    # Rows that are narrower may be the table's start: a header short of a name, or rows that grow wider.
    start = wide[0]
    while _count_filled(rows.get(start - 1, ())) > 1:
        start -= 1
    is_table = could_be_names(rows[start]) and (likeness[wide[0]] > 0 or wide[0] - start > 1)
    return start if is_table else wide[0], likeness


def _shape(cell: str) -> str:
    """The text with each number as 9. A year stands apart, as it often names a column."""
    return re.sub(r"[-+]?\d+([.,]\d+)?", "9", re.sub(r"^(19|20)\d\d$", "Y9", cell.strip()[:100]))


def _likeness(cell: str, usual_shape: str) -> int:
    if not (shape := _shape(cell)):
        return 0
    return (
        1 if shape == usual_shape else -("9" in usual_shape and not _NUMBER_OR_DATE.fullmatch(cell.strip()))
    )


def could_be_names(row: Sequence[str]) -> bool:
    return not any(_NUMBER_OR_DATE.fullmatch(cell.strip()) for cell in row)


def name_columns(place: str, headers: Sequence[str], expected: Sequence[str]) -> list[str]:
    """A name that comes again gets a number: `Day`, `Day_2`."""
    if len(headers) > limits.COLUMNS:
        raise InputError(
            f"{place}: {len(headers):,} columns; the limit is {limits.COLUMNS:,}. Leave some out."
        )
    own = [unicodedata.normalize("NFC", " ".join(header.split())) for header in headers]
    names: dict[str, str] = {}
    for number, name in enumerate(own, 1):
        if not name:
            raise InputError(f"{place}: column {number} has no name. Give it one.")
        if name.casefold() in names:
            taken = {*names, *map(str.casefold, own)}
            name = next(new for n in count(2) if (new := f"{name}_{n}").casefold() not in taken)
        names[name.casefold()] = name
    return match_names(list(names.values()), expected)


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


def _fold(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).strip().casefold()
    # A leading underscore stays: `_batch` is not `batch`.
    return name[:1] + re.sub(r"[\s_\-./\u200b\ufeff]+", "", name[1:])


def _count_filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _extent(row: Sequence[str]) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def _usual(widths: Iterable[int]) -> int:
    """The width of the rows that hold the most cells, so that a long title does not outvote a short table."""
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width] > 1, counts[width] * width, width))
