"""Reasons in plain words."""

import pytest
from dbt_qgate.corrections.results import CAUSES
from dbt_qgate.entries.reasons import Reason, requirement, type_in_words
from dbt_qgate.expectations.spec import Column, Rule
from dbt_qgate.review.wording import plain


@pytest.mark.parametrize(
    ("settings", "kind", "words"),
    [
        ({"type": "enum", "values": ["NEW", "PAID", "CANCELLED"]}, "text", "be NEW, PAID or CANCELLED"),
        (
            {"type": "enum", "values": ["a ", "b"], "ignore_case": True},
            "text",
            'be "a " or b, in capitals or not',
        ),
        (
            {"type": "enum", "values": list("abcdefghijklmn")},
            "text",
            "be a, b, c, d, e, f, g, h, i, j, k, l or one of 2 others",
        ),
        ({"type": "range", "min": "1", "max": "50"}, "integer", "be from 1 to 50"),
        (
            {"type": "range", "above": "0", "when": "kind =\n 'sale'"},
            "decimal",
            "be above 0, where kind = 'sale'",
        ),
        ({"type": "range", "min": "2026-01-01"}, "date", "be no earlier than 2026-01-01"),
        ({"type": "score", "min": "0.8"}, "float", "be at least 0.8"),
        ({"type": "length", "min": "2", "max": "5"}, "text", "have 2 to 5 characters"),
        ({"type": "regex", "pattern": "^A[0-9]$", "examples": {"pass": ["A1"]}}, "text", "look like A1"),
        ({"type": "regex", "pattern": "test", "forbid": True}, "text", "not match the pattern test"),
        ({"type": "format", "format": "email"}, "text", "be an email address such as name@example.com"),
        (
            {"type": "references", "to": "ref('shops')", "field": "id"},
            "text",
            "be among the values of id in shops",
        ),
        ({"type": "sql", "expression": "net <= gross"}, None, "meet the condition net <= gross"),
        ({"type": "unique"}, "text", "be unique"),
        ({"type": "not_null"}, "text", "not be empty"),
    ],
)
def test_a_rule_says_what_it_asks(settings, kind, words):
    assert requirement(Rule(name="rule", column="c", **settings), kind) == f"must {words}"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"type": "date"}, "a date such as 2026-03-31"),
        ({"type": "date", "formats": ["%-d.%m.%Y"]}, "a date such as 31.03.2026"),
        ({"type": "timestamp"}, "a date and time such as 2026-03-31 14:30:00"),
        ({"type": "float", "decimal_mark": ","}, "a number such as 12,5"),
        ({"type": "decimal(6,2)"}, "a number such as 12.50, with at most 4 whole digits and 2 decimals"),
        ({"type": "decimal(1,0)"}, "a number such as 1, with at most 1 whole digit and no decimals"),
    ],
)
def test_a_type_gives_an_example_in_the_columns_own_spelling(settings, words):
    column = Column(**settings)
    assert type_in_words(column.kind, column) == words


@pytest.mark.parametrize(
    ("value", "nearest"),
    [("payed", "PAID"), ("paid ", "PAID"), ("PAID", None), ("refund", None), ("A3", None), (None, None)],
)
def test_the_nearest_value_is_offered_only_if_it_is_clear(value, nearest):
    assert Reason("r", "", allowed=["NEW", "PAID", "A1x", "A2x", "A31", "A32"]).nearest(value) == nearest


def test_the_page_gives_each_cause_without_its_commands():
    for cause in filter(None, CAUSES.values()):
        assert cause.startswith(plain(cause)) and "--" not in plain(cause) and "qgate" not in plain(cause)
