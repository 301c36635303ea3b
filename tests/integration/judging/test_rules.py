"""Each rule type, `when`, severities, keys and details."""

import os
import random

import pytest
from dbt_qgate.errors import QgateError
from support import oracle

SEED = int(os.environ.get("QGATE_TEST_SEED", "1"))

# A column's declaration, a rule on it, values that pass and values that fail. Model-labelled.
CASES = [
    (
        "integer",
        None,
        ["42", "+42", "0042", " 42 ", "310.0"],
        ["4x", "2.5", "4_2", "0x2A", "4,200", "٤", "", None],
    ),
    ("decimal(6,2)", None, ["80", "80.500", ".25", "9999.99"], ["0.005", "10000", "NaN", "€8", "-", "."]),
    (
        {"type": "decimal(8,2)", "decimal_mark": ",", "thousands": "."},
        None,
        ["4.100,25", "4100,2", "41"],
        ["4,100.25", "41.25"],
    ),
    ("float", None, ["2e4", "-1.5E-2", "8"], ["nan", "Infinity", "2e400", "2e"]),
    ("boolean", None, ["TRUE", "false", "0", "Yes"], ["3", "perhaps"]),
    ("date", None, ["2028-02-29", " 2027-01-05"], ["2027-02-29", "5/1/27", "2027", "2027-01-05 08:00:00"]),
    ({"type": "date", "formats": ["%d/%m/%Y", "%Y-%m-%d"]}, None, ["5/1/2027", "2027-01-05"], ["1/25/2027"]),
    ("timestamp", None, ["2027-01-05T08:00:00+09:00", "2027-01-05"], ["2027-01-05 24:30:00", "now"]),
    (
        {"type": "integer", "optional": True, "missing": ["none"]},
        {"type": "range", "min": "5"},
        [None, "", " ", "none", " none ", "5"],
        ["4", "NONE"],
    ),
    (
        None,
        {"type": "range", "min": "2", "max": "30"},
        ["2", "4", "30", "7.5"],
        ["1", "200", "NaN", "3 kg", "", None],
    ),
    (None, {"type": "range", "above": "0.1", "below": "1e3"}, ["0.11", "999"], ["0.1", "1000", "1e999"]),
    ("decimal(4,2)", {"type": "range", "above": "0.005", "max": "1e30"}, ["0.01", "99.99"], ["0", "-1"]),
    ("decimal(15,6)", {"type": "range", "max": "0.000877"}, ["0.000877"], ["0.000878"]),
    ("integer", {"type": "range", "below": "9007199254740993"}, ["9007199254740992"], ["9007199254740993"]),
    ("date", {"type": "range", "min": "2027-01-05"}, ["2027-01-05"], ["2027-01-04"]),
    (
        "timestamp",
        {"type": "range", "above": "2027-01-05T12:00:00+02:00"},
        ["2027-01-05 10:00:00.001"],
        ["2027-01-05 10:00:00", "2027-01-05"],
    ),
    (
        None,
        {"type": "regex", "pattern": "^INV-[0-9]{3}$"},
        ["INV-001"],
        ["inv-001", "INV-001\n", " INV-001", None],
    ),
    (None, {"type": "regex", "pattern": r"^Z\d+$"}, ["Z7", "Z77"], ["Zd", "Z\u0667", "Z", "Z7x"]),
    (None, {"type": "regex", "pattern": r"\bdog\b"}, ["the dog ran", "édogé"], ["dogma", "  "]),
    (None, {"type": "regex", "pattern": ".*"}, ["x"], ["", " ", None]),
    (
        None,
        {"type": "regex", "pattern": "(?i)system (the )?prompt", "forbid": True},
        ["ok"],
        ["a\nSYSTEM prompt", ""],
    ),
    ("integer", {"type": "regex", "pattern": "^[1-9]$"}, ["7", "07"], ["70"]),
    (
        None,
        {"type": "enum", "values": ["ON", "007", "d'Arc", "{{ 2 }}", "5%", "c\\d", "{0}", "?"]},
        ["ON", "007", "d'Arc", "{{ 2 }}", "5%", "c\\d", "{0}", "?"],
        ["on", "True", "7", "2", "ON ", None],
    ),
    (None, {"type": "enum", "values": ["test"], "forbid": True}, ["Test"], ["test", ""]),
    (
        None,
        {"type": "enum", "values": ["Größe", "ΟΔΟΣ", "ok"], "ignore_case": True},
        ["GRÖßE", "οδος", "οδοσ", "OK"],
        ["GROSSE", "grösse"],
    ),
    ("decimal(4,2)", {"type": "enum", "values": ["0.10", "7"]}, ["0.1", "7.00"], ["0.11"]),
    ("boolean", {"type": "enum", "values": ["yes"]}, ["true", "1"], ["no"]),
    ("date", {"type": "enum", "values": ["1970-01-01"], "forbid": True}, ["2027-01-05"], ["1970-01-01"]),
    (None, {"type": "not_null"}, ["x", "null"], [None, "", " \t"]),
    (None, {"type": "length", "min": "2", "max": "3"}, ["ñé", "漢字語", "😀😀", "e\u0301"], ["ñ", "four"]),
    (
        None,
        {"type": "format", "format": "email"},
        ["a.b+c@example.org", "o'x@mail.example.org"],
        ["a@example", "a..b@example.org", "a b@example.org", "a@-x.example.org", "@example.org"],
    ),
    (
        None,
        {"type": "format", "format": "url"},
        ["https://example.org", "http://example.org:8080/a?b=c#d", "https://bücher.example/ü"],
        ["example.org", "https://", "https://exa mple.org", "https://example.org/a b", "http:/example.org"],
    ),
    (
        None,
        {"type": "format", "format": "uuid"},
        ["123e4567-E89B-12d3-a456-426614174000"],
        ["123e4567e89b12d3a456426614174000", "g23e4567-e89b-12d3-a456-426614174000"],
    ),
    (None, {"type": "format", "format": "ipv4"}, ["192.0.2.255"], ["192.0.2.256", "192.0.2", "192.0.02.1"]),
]


def test_stated_verdicts(bench):
    wrong = []
    for column, rule, passing, failing in CASES:
        rules = [{"name": "rule", "column": "x", **rule}] if rule else []
        texts = passing + failing
        verdicts = bench.judge(["x"], [(text,) for text in texts], columns={"x": column}, rules=rules)
        wrong += [
            (column, rule, t)
            for t, v in zip(texts, verdicts, strict=True)
            if bool(v.reasons) != (t in failing)
        ]
    assert not wrong


def test_random_ranges(bench):
    rng = random.Random(SEED)

    def number():
        return rng.choice(
            [str(rng.randint(-3, 3)), f"{rng.randint(-30, 30) / 10}", f"{rng.uniform(-1, 1):.6f}"]
        )

    columns = {"a": {}, "b": {"type": "float"}, "c": {"type": "decimal(3,1)"}, "d": {"type": "decimal(12,6)"}}
    bounds = [number() for _ in range(16)]
    rules = [
        {"name": f"r{at}", "column": "abcd"[at % 4], "type": "range", side: bound}
        for at, bound in enumerate(bounds)
        for side in [rng.choice(["min", "max", "above", "below"])]
    ]
    texts = bounds + [number() for _ in range(100)]
    verdicts = bench.judge(list(columns), [(text,) * 4 for text in texts], columns=columns, rules=rules)
    for text, verdict in zip(texts, verdicts, strict=True):
        for rule in rules:
            value, problem = oracle.convert(text, columns[rule["column"]])
            fails = not problem and not oracle.within(value, rule, columns[rule["column"]])
            assert (rule["name"] in verdict.reasons) == fails, (rule, text)


def test_a_row_records_every_reason_by_severity(bench):
    rules = [
        {"name": "small", "column": "qty", "type": "range", "max": "9"},
        {
            "name": "odd",
            "column": "qty",
            "type": "sql",
            "expression": "qty in (1, 3, 11) -- a comment",
            "severity": "warn",
        },
        {"name": "known", "column": "code", "type": "enum", "values": ["A"], "severity": "stop"},
    ]
    rows = [("1", "A", "n"), ("2", "A", "n"), ("12", "B", "n"), ("x", "A", " "), (None, None, "n")]
    verdicts = bench.judge(
        ["Qty", "code", "note"], rows, columns={"qty": "integer", "note": None}, rules=rules
    )
    assert [(verdict.reasons, verdict.warnings) for verdict in verdicts] == [
        ([], []),
        ([], ["odd"]),
        (["small", "known"], ["odd"]),
        (["qty_type", "note_missing"], []),
        (["small", "known"], ["odd"]),
    ]
    assert verdicts[0].sure


def test_sql_and_when_see_converted_values_under_any_name(bench):
    names = ["seq", "r1", 'Unit "Price"/kg', "select"]
    rules = [
        {"name": "ordered", "type": "sql", "expression": 'seq < r1 and "Unit ""Price""/kg" <> \'"\''},
        {"name": "why", "column": "select", "type": "not_null", "when": "r1 > 50"},
    ]
    rows = [
        ("9", "10", "p", None),
        ("10", "9", "p", None),
        ("9", "10", None, None),
        ("9", "100", "p", " "),
        ("9", "x", "p", ""),
    ]
    verdicts = bench.judge(names, rows, columns={"seq": "integer", "r1": "integer"}, rules=rules)
    assert [v.reasons for v in verdicts] == [[], ["ordered"], ["ordered"], ["why"], ["r1_type", "ordered"]]
    assert verdicts[0].sure


def test_a_misspelt_quoted_column_is_an_error(bench):
    with pytest.raises(QgateError, match="qyt"):
        bench.judge(
            ["qty"], [("1",)], rules=[{"name": "r", "type": "sql", "expression": '"qyt" is not null'}]
        )


def test_broken_keys_and_order(bench):
    rules = [
        {"name": "shape", "column": "k", "type": "regex", "pattern": "^K"},
        {"name": "other", "column": "k", "type": "sql", "expression": "k <> 'K0'"},
        {"name": "short", "column": "k", "type": "length", "max": "2", "severity": "warn"},
        {"name": "recent", "column": "at", "type": "range", "min": "1"},
    ]
    columns = {"part": {"optional": True}, "at": "integer"}
    rows = [
        ("K1 ", " ", "5", None),
        ("K0", "p", "0", None),
        ("x", "p", "x", None),
        (" ", "p", "5", None),
        ("K1", "p", "x", "1,2"),
    ]
    names = ["k", "part", "at", "_malformed"]
    verdicts = bench.judge(names, rows, key=["k", "part"], order_by="at", columns=columns, rules=rules)
    assert [(verdict.reasons, verdict.broken, verdict.ord) for verdict in verdicts] == [
        ([], False, 5),
        (["other", "recent"], False, None),
        (["at_type", "shape"], True, None),
        (["shape", "other"], True, 5),
        (["malformed_row"], True, None),
    ]
    assert verdicts[0].values[:2] == ["K1 ", None]


def test_a_key_whose_rules_only_warn_is_still_required(bench):
    rules = [{"name": "short", "column": "k", "type": "length", "max": "2", "severity": "warn"}]
    (verdict,) = bench.judge(["k"], [("",)], key=["k"], rules=rules)
    assert (verdict.reasons, verdict.broken) == (["k_missing"], True)


def test_bind_names_what_is_wrong(bench):
    columns = {"k": bench.engine.text, "at": bench.engine.text}
    assert bench.bind(columns, key=["K"], keep=["gone"], columns={"lost": "date"})["missing"] == [
        "lost",
        "gone",
    ]
    with pytest.raises(QgateError, match="Declare its type"):
        bench.bind(columns, key=["k"], order_by="at")


@pytest.mark.parametrize("declared", ["integer", None])
def test_references_whatever_the_parents_type(bench, declared):
    rules = [{"name": "parent", "column": "c", "type": "references", "to": "ref('p')", "field": "Id x"}]
    for kind, values in [
        (bench.engine.text, ["'7'", "'x'"]),
        ("integer", ["7"]),
        ("decimal(5,2)", ["7", "8.5"]),
        ("double precision", ["7"]),
    ]:
        parents = {"parent": {"relation": bench.table({"Id x": kind}, [*values, "null"]), "data_type": kind}}
        rows = [("7",), ("8",), (None,), ("07",)]
        verdicts = bench.judge(["c"], rows, columns={"c": declared}, rules=rules, parents=parents)
        assert [len(verdict.reasons) for verdict in verdicts] == [0, 1, 1, 0 if declared else 1], kind
        assert verdicts[0].sure


def test_scores_and_spans_are_recorded(bench):
    rules = [
        {"name": "toxic", "column": "score", "type": "score", "max": ".8"},
        {"name": "weak", "column": "rank", "type": "score", "min": "2"},
        {"name": "secret", "column": "body", "type": "regex", "pattern": "key|key-[0-9]+", "forbid": True},
    ]
    rows = [
        ("0.8", "2", "fine"),
        ("0.93", "1.5", "né 😀 key-12."),
        ("high", None, None),
        ("1e10", "3", "key"),
    ]
    verdicts = bench.judge(["score", "rank", "body"], rows, columns={"rank": "decimal(3,1)"}, rules=rules)
    assert [verdict.details for verdict in verdicts] == [
        None,
        {
            "toxic": {"score": 0.93, "threshold": 0.8},
            "weak": {"score": 1.5, "threshold": 2},
            "secret": {"start": 5, "end": 11},
        },
        {"toxic": {"score": None, "threshold": 0.8}, "weak": {"score": None, "threshold": 2}},
        {"toxic": {"score": 1e10, "threshold": 0.8}, "secret": {"start": 0, "end": 3}},
    ]


def test_shared_primitives(bench):
    names = [f"n{at}" for at in range(130)] + ["a.b", 'q"/~\\', "it's", "0", "*", "é"]
    text = "x\"'\\\n%s ? {0} é"
    row = bench.call(
        "json_object",
        [[name, bench.call("literal", None if name == "n1" else name + text)] for name in names],
    )
    for name in ["n0", "n1", *names[-7:]]:
        found = bench.query(f"select {bench.call('json_field', 'j', name)} as v from (select {row} as j) t")
        assert found == [{"v": None if name == "n1" else name + text}]
    null, one = bench.call("literal", None), bench.call("as_text", "1")
    tests = [bench.call("same", null, null), f"not {bench.call('same', null, one)}"]
    tests += [
        f"{bench.call('position_of', one, bench.call('literal', text))} = {at}"
        for text, at in [("é1", 2), ("", 0)]
    ]
    assert bench.query(f"select count(*) as n from (select 1 as one) t where {' and '.join(tests)}") == [
        {"n": 1}
    ]
