"""What is refused before any SQL is written, and what a rule's version follows."""

import random
import sqlite3

import pytest
from dbt_qgate.expectations.judging import check_format, check_pattern
from dbt_qgate.expectations.judging.formats import format_form
from dbt_qgate.expectations.judging.pattern_forms import pattern_forms
from dbt_qgate.expectations.judging.patterns import compile_re2
from dbt_qgate.expectations.judging.resolve import resolve
from dbt_qgate.expectations.spec import Gate
from dbt_qgate.warehouse.engines.sqlite_functions import register


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("a(?=b)", "lookahead"),
        ("(?<!a)b", "lookbehind"),
        (r"(a)\1", "backreferences"),
        (r"[\p{L}]", "Unicode classes"),
        (r"a\B", "not portable"),
        ("a{,3}", "write a count"),
        ("(a", "missing \\)"),
        ("a++", "not a valid RE2"),
        (r"(\b|a)*", "cannot be repeated"),
        (r"(\b|a)(^|b)($|c)(\b|d)(^|e)", "in a row"),
        ("(x?y?z?){0,300}", "optional parts"),
        ("a{1000}b{1000}c", "too large"),
        ("(" * 30 + "a" + ")" * 30, "nested"),
        ("a" * 3000, "2000 characters"),
        (r"\x00", "matches no character"),
    ],
)
def test_a_pattern_outside_the_subset_is_refused_with_its_cause(pattern, cause):
    with pytest.raises(ValueError, match=cause):
        check_pattern(pattern)


@pytest.mark.parametrize(
    ("spelling", "kind", "cause"),
    [
        ("DD.MM.YYYY", "date", "no year or month or day"),
        ("%Y-%M-%d", "date", "no month"),
        ("%Y-%m-%d %H:%m", "timestamp", "month twice"),
        ("%Y-%m-%d %H:%M", "date", "declare the column as timestamp"),
        ("%Y-%m-%d %I:%M", "timestamp", "go together"),
        ("%Y-%m-%d %H:%M %Z", "timestamp", "%Z is not a supported"),
        ("%Y-%m-%d %S", "timestamp", "no minute"),
        ("%Y-%m-%d%", "date", "not a supported"),
    ],
)
def test_a_format_that_cannot_be_read_is_refused_with_its_cause(spelling, kind, cause):
    with pytest.raises(ValueError, match=cause):
        check_format(spelling, kind)


def test_any_text_is_a_clear_error_or_a_usable_pattern():
    rng = random.Random(1)
    pieces = [*"ab()[]{}^$|*+?\\-,:.12dbxié<>P", "(?", "[:alpha:]", "{2}", "\\x{41}", "(?i)", "\\x{d800}"]
    accepted = 0
    for _ in range(4000):
        pattern = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            check_pattern(pattern)
        except ValueError:
            continue
        accepted += 1
        # The reversed form is written from our own parse, so it shows that we read the pattern as RE2 does.
        backwards = pattern_forms(pattern, spans=True)["re2_reversed"].encode()
        for text in [pattern, "ab", "A", "bb1", "é-]", pattern.replace("\\", "")]:
            found = compile_re2(pattern).search(text)
            assert bool(found) == bool(compile_re2(backwards).search(text[::-1].encode())), (pattern, text)
    assert accepted > 500


def test_any_text_is_a_clear_error_or_a_usable_format():
    rng = random.Random(1)
    accepted = 0
    for _ in range(2000):
        pieces = ["%Y", "%m", "%-d", *rng.choices([*"%\\[(.-+ 0?'{é", "%H", "%M", "%f", "%z", "%%"], k=3)]
        rng.shuffle(pieces)
        try:
            form = format_form("".join(pieces), "timestamp")
        except ValueError:
            continue
        accepted += 1
        assert compile_re2(form["pattern"]).groups == form["template"].count("\\")
    assert accepted > 200


@pytest.mark.parametrize(
    ("pattern", "globs"),
    [
        (r"^A-\d{2}$", ["A-[0-9][0-9]"]),
        ("^(EU|US)", ["EU*", "US*"]),
        ("^[A-Z]+$", [["[A-Z]*", 2, "*[^A-Z]*"]]),
        ("a.*b", None),
    ],
)
def test_simple_patterns_become_globs(pattern, globs):
    assert pattern_forms(pattern).get("globs") == globs


def test_a_rules_version_follows_its_meaning():
    def version(column="integer", **changes):
        rule = {"name": "r", "column": "qty", "type": "range", "min": "1", **changes}
        return resolve(Gate.model_validate({"columns": {"qty": column}, "rules": [rule]}))["rules"][0][
            "version"
        ]

    assert version() == version(description="new words")
    assert len({version(), version(min="2"), version(when="qty > 0"), version(column="float")}) == 4


def test_sqlite_functions_accept_text_that_is_not_utf8():
    connection = sqlite3.connect(":memory:")
    register(connection)
    found = connection.execute(
        "select qgate_matches(x'ff61', 'a'), qgate_length(x'ff61'), qgate_sha256(null)"
    )
    assert found.fetchall() == [(1, 2, None)]
    connection.close()
