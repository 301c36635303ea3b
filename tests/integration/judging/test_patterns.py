"""Patterns keep RE2's meaning on every engine, whatever form they are compiled to."""

import os
import random

import pytest
import re2
from dbt_qgate.expectations.judging import check_pattern

SEED = int(os.environ.get("QGATE_TEST_SEED", "1"))
LETTERS = "aaabbAkK\u212as1٣ _-\n.é😀\\]^*$'%"
ATOMS = [
    *["a", "a", "b", "k", "s", "é", "É", "😀", "1", "_", "-", "'", "%", ".", ".", "[ab]", "[^a]", "[a-k]"],
    *["[^\\n]", "[]a]", "[a^]", "[a-]", "[--9]", "[*?]", "[\\\\b]", "[^\\W1]", "[é-😀]", r"\d", r"\D"],
    *[r"\w", r"\W", r"\s", r"\S", r"\.", r"\\", r"\*", r"\$", r"\^", r"\]", r"\n", r"\x61", r"\x{e9}"],
    *[r"\141", r"[[:alpha:]]", r"[[:^upper:]]", r"[\s\S]", r"[^\d\s]", " "],
]
ANCHORS = ["^", "$", r"\b", r"\A", r"\z"]
REPEATS = ["", "", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}", "*?", "+?", "{0}"]


def random_pattern(rng, depth=0):
    def item():
        if rng.random() < 0.1:
            return rng.choice(ANCHORS)
        if depth < 2 and rng.random() < 0.2:
            opening = rng.choice(["(", "(?:", "(?i:", "(?s:", "(?m:", "(?-i:"])
            return f"{opening}{random_pattern(rng, depth + 1)}){rng.choice(REPEATS)}"
        return rng.choice(ATOMS) + rng.choice(REPEATS)

    body = "|".join(
        "".join(item() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 1, 2]))
    )
    if depth:
        return body
    return rng.choice(["", "", "(?i)", "(?s)", "(?m)"]) + rng.choice(["", "^"]) + body + rng.choice(["", "$"])


def portable(pattern):
    try:
        check_pattern(pattern)
    except ValueError:
        return False
    return True


def longest_match(pattern, text):
    options = re2.Options()
    options.longest_match = True
    return re2.compile(pattern, options).search(text)


def test_random_patterns_give_the_verdicts_and_spans_of_re2(bench):
    rng = random.Random(SEED)
    texts = {"".join(rng.choices(LETTERS, k=rng.choice([1, 1, 2, 2, 3, 4, 8]))) for _ in range(250)}
    texts = sorted(text for text in texts if text.strip())
    for _ in range(20):
        patterns = list(filter(portable, (random_pattern(rng) for _ in range(8))))
        rules = [
            {"name": f"p{at}", "column": "t", "type": "regex", "pattern": pattern, "forbid": at % 2 == 0}
            for at, pattern in enumerate(patterns)
        ]
        for text, verdict in zip(texts, bench.judge(["t"], [(t,) for t in texts], rules=rules), strict=True):
            for rule in rules:
                match = longest_match(rule["pattern"], text)
                assert (rule["name"] in verdict.reasons) == (bool(match) == rule["forbid"]), (rule, text)
                span = {"start": match.start(), "end": match.end()} if match and rule["forbid"] else None
                assert (verdict.details or {}).get(rule["name"]) == span, (rule, text)


def test_patterns_of_fixed_shape(bench):
    rng = random.Random(SEED)
    patterns = [
        "^A-[0-9]{2}$",
        r"^[A-C]_\d%$",
        "^[A%_][0-9 ]{2}A$",
        r"^\w{4}$",
        "^A'1$",
        "^(A|B)-1[0-2]?$",
        "^A[0-9-]+$",
    ]
    rules = [
        {"name": f"p{at}", "column": "t", "type": "regex", "pattern": p} for at, p in enumerate(patterns)
    ]
    seeds = ["A-12", "B_1%", "%1 A", "A'1"]
    texts = seeds + [
        text[:at] + rng.choice(["", *"AB1-_% é\n\\"]) + text[at + rng.randrange(2) :]
        for text in seeds * 100
        for at in [rng.randrange(5)]
    ]
    for text, verdict in zip(texts, bench.judge(["t"], [(t,) for t in texts], rules=rules), strict=True):
        assert verdict.reasons == [r["name"] for r in rules if not longest_match(r["pattern"], text)], text


def test_counts_above_255(bench):
    rules = [{"name": "size", "column": "t", "type": "regex", "pattern": "^a{256,600}$"}]
    verdicts = bench.judge(["t"], [("a" * count,) for count in (255, 256, 600, 601)], rules=rules)
    assert [verdict.reasons for verdict in verdicts] == [["size"], [], [], ["size"]]


@pytest.mark.engines("sqlite", "duckdb", "postgres")
def test_patterns_that_make_other_matchers_backtrack(bench):
    """With quadratic matching, these would not finish."""
    size = 400_000
    patterns = ["(a+)+$", "^(a|aa)*b", "a.*a.*a.*b", "a+b|c", r"(\w+\b\s?)+x"]
    rules = [
        {"name": f"p{at}", "column": "t", "type": "regex", "pattern": pattern, "forbid": True}
        for at, pattern in enumerate(patterns)
    ]
    (verdict,) = bench.judge(["t"], [("a" * size + "c",)], rules=rules)
    assert verdict.details == {"p3": {"start": size, "end": size + 1}}
