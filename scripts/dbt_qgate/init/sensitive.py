"""Finds the columns of a sample that look like card numbers, IBANs or email addresses."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")

_CARD = re.compile(r"[2-6][0-9]{12,18}")
_IBAN = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}")
_TRIED_VALUES = 200


def sensitive_columns(sample: Mapping[str, Iterable[object]]) -> list[str]:
    """Those in which most values do. By chance, a tenth of any long numbers have a card's check digit."""

    def is_sensitive(cells: Iterable[object]) -> bool:
        texts = (str(cell).strip() for cell in cells if cell is not None)
        values = list(islice(filter(None, texts), _TRIED_VALUES))
        return 2 * sum(map(_looks_sensitive, values)) > len(values)

    return [name for name, cells in sample.items() if is_sensitive(cells)]


def _looks_sensitive(value: str) -> bool:
    compact = value.replace(" ", "").replace("-", "").upper()
    if _CARD.fullmatch(compact):
        digits = [int(digit) for digit in reversed(compact)]
        return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
    if _IBAN.fullmatch(compact):
        return int("".join(str(int(letter, 36)) for letter in compact[4:] + compact[:4])) % 97 == 1
    return bool(EMAIL.fullmatch(value))
