"""Which changes to a cell are a spreadsheet's own."""

import pytest
from dbt_qgate.corrections.respelling import is_respelled
from hypothesis import given, settings
from hypothesis import strategies as st

ALWAYS = [
    ("00123", "123", None),
    ("00123", "123", "number"),
    ("+4930123", "4930123", None),
    ("1.10", "1.1", None),
    ("1e5", "1.00E+05", None),
    ("123456789012", "1.23457E+11", None),
    ("123456789012", "1,23457E+11", None),
    ("1234567890123456789", "1234567890123450000", "number"),
    ("1234567890123456789", "1234567890123460000", None),
    ("0.1234567890123", "0.123456789", None),
    ("true", "TRUE", None),
    ("2026-03-04", "3/4/2026", None),
    ("2026-03-04", "04.03.26", None),
    ("2026-03-04", "4-Mar-26", None),
    ("2026-03-04", "46085", "number"),
    ("03/04/2026", "3/4/2026", None),
    ("03/04/2026", "2026-04-03", "date"),
    ("2026-03-04T14:15:30", "3/4/26 2:15 PM", None),
    ("2026-03-04 10:15:30.123456", "2026-03-04 10:15:30.123000", "date"),
    ("2026-03-04 10:15:30.123456", "15:30.1", None),
    ("9:30", "09:30:00", None),
    ("1-2", "2-Jan", None),
    ("1.5", "01. Mai", None),
    ("12.50", "gru.50", None),
    ("4.35171", "435.171", None),
    ("50.850346", "50850346", "number"),
    ("SEPT2", "2-Sep", None),
    ("3/4", "2027-03-04", "date"),
]
UNLESS_FAILING = [
    ("1250", "1250.0", None),
    ("12,50", "12.5", None),
    (" 5", "5", None),
    ("1,250.00", "1250", None),
    ("1250", "1.250", None),
    ("12345.75", "12.345,75", None),
    ("1250.5", "$1,250.50", None),
    ("Zoë", "Zoe\u0308", None),
    ("50%", "0.5", "number"),
    ("=1+1", "2", None),
    ("4/2/20", "2020-04-02", None),
    ("2026-03-04 10:15:30", "2026-03-04 10:15", None),
    ("a\r\nb", "a\nb", None),
    ("Zoë", "ZoÃ«", None),
    ("Łódź", "?ód?", None),
]
NEVER = [
    ("99", "5"),
    ("815", "0815"),
    ("-4.00", "4.00"),
    ("12.345", "12.35"),
    ("12.5", "1.25"),
    ("4111111111111112", "4111111111111111"),
    ("12345678901", "12345678900"),
    ("2026-03-04", "2026-04-03"),
    ("2026-02-30", "2026-02-28"),
    ("03/04/2026", "04/03/2026"),
    ("1926-03-04", "2026-03-04"),
    ("0026-03-04", "2026-03-04"),
    ("2026-03-04 10:15:30", "2026-03-04 10:16"),
    ("2026-03-04", "2026-03-04 10:15"),
    ("paid", "PAID"),
    ("true", "false"),
    ("ZoÃ«", "Zoë"),
    ("a\tb", "ab"),
]


@pytest.mark.parametrize(("was", "cell", "kind"), ALWAYS + UNLESS_FAILING)
def test_a_spreadsheets_change(was, cell, kind):
    assert is_respelled(was, cell, kind, False)
    assert is_respelled(was, cell, kind, True) == ((was, cell, kind) in ALWAYS)


@pytest.mark.parametrize(("was", "cell"), NEVER)
def test_a_persons_change(was, cell):
    assert not is_respelled(was, cell, None, False)
    assert not is_respelled(was, cell, None, True)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(0, 10**25), st.integers(1, 4))
def test_a_code_read_as_a_number_is_recognised(number, zeros):
    shown = str(number) if number < 10**11 else f"{number:.5E}"
    assert is_respelled("0" * zeros + str(number), shown, None, True)
