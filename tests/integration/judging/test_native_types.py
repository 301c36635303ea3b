"""Source columns that the warehouse has already typed."""

import pytest
from support import oracle

DOUBLE = "double precision"
ZONED = "timestamp with time zone"


@pytest.mark.parametrize(
    ("source", "column", "expected"),
    [
        (
            "bigint",
            {"type": "integer", "thousands": "."},
            {"1250": "1250", "-9223372036854775807": "-9223372036854775807"},
        ),
        ("bigint", {"type": "integer", "missing": ["-1"]}, {"-1": None, "1": "1"}),
        ("integer", {"type": "decimal(4,2)"}, {"99": "99", "100": None}),
        ("integer", {"type": "date", "formats": ["%Y%m%d"]}, {"20270105": "2027-01-05", "20270230": None}),
        ("integer", {"type": "boolean"}, {"1": "true", "0": "false", "2": None}),
        ("integer", {"type": "text"}, {"7": "7"}),
        ("decimal(8,3)", {"type": "decimal(9,3)"}, {"1.5": "1.5", "-99999.999": "-99999.999"}),
        (
            "decimal(8,3)",
            {"type": "decimal(6,2)", "decimal_mark": ",", "thousands": "."},
            {"1.25": "1.25", "1.125": None},
        ),
        ("decimal(8,3)", {"type": "integer"}, {"2": "2", "2.5": None}),
        (DOUBLE, {"type": "integer"}, {"3": "3", "3.5": None, "1e17": "100000000000000000", "1e19": None}),
        (DOUBLE, {"type": "decimal(10,2)"}, {"0.1": "0.1", "0.30000000000000004e0": None, "1e-7": None}),
        (DOUBLE, {"type": "decimal(15,8)"}, {"1e-5": "0.00001", "1e-9": None, "1e300": None}),
        (DOUBLE, {"type": "float"}, {"0.5": "5.0000000000000000e-01", "0": "0.0000000000000000e+00"}),
        (DOUBLE, {"type": "text"}, {"2": "2", "2.5": "2.5"}),
        ("boolean", {"type": "boolean"}, {"true": "true", "false": "false"}),
        ("date", {"type": "date"}, {"'2027-01-05'": "2027-01-05", "'infinity'": None}),
        ("date", {"type": "timestamp"}, {"'2027-01-05'": "2027-01-05 00:00:00"}),
        (
            "timestamp",
            {"type": "date"},
            {"'2027-01-05 00:00:00'": "2027-01-05", "'2027-01-05 00:00:01'": None},
        ),
        (
            "timestamp",
            {"type": "timestamp"},
            {"'2027-01-05 08:00:00.25'": "2027-01-05 08:00:00.25", "'infinity'": None},
        ),
        (ZONED, {"type": "timestamp"}, {"'2027-01-05 08:00:00+09:00'": "2027-01-04 23:00:00"}),
    ],
    ids=lambda value: value if isinstance(value, str) else value.get("type", ""),
)
def test_declared_types_over_native_ones(bench, source, column, expected):
    verdicts = bench.judge({"x": source}, [*expected, "null"], columns={"x": column})
    assert [verdict.values[0] for verdict in verdicts] == [*expected.values(), None]
    assert [not verdict.reasons for verdict in verdicts] == [*map(bool, expected.values()), False]


def test_a_native_value_has_the_fingerprint_of_its_text(bench):
    columns = {"n": {"type": "decimal(8,2)"}, "d": {"type": "date"}, "f": {"type": "float"}}
    (verdict,) = bench.judge(
        {"n": "integer", "d": "date", "f": DOUBLE}, ["12, '2027-01-05', 0.1"], columns=columns
    )
    assert verdict.fingerprint == oracle.fingerprint({"n": "12.00", "d": "2027-01-05", "f": ".1"}, columns)
    assert verdict.sure


def test_rules_on_undeclared_native_columns(bench):
    rules = [
        {"name": "i", "column": "i", "type": "range", "max": "9007199254740992"},
        {"name": "f", "column": "f", "type": "range", "min": "0.5"},
        {"name": "d", "column": "d", "type": "enum", "values": ["1.50", "2"]},
        {"name": "e", "column": "d", "type": "range", "max": "2"},
    ]
    rows = ["9007199254740992, 0.5, 1.5", "9007199254740993, 'NaN', 2.01", "null, null, null", "1, 1, 2"]
    verdicts = bench.judge({"i": "bigint", "f": DOUBLE, "d": "decimal(4,2)"}, rows, rules=rules)
    assert [len(verdict.reasons) for verdict in verdicts] == [0, 4, 4, 0]
    assert verdicts[0].sure


@pytest.mark.engines("duckdb", "postgres")
def test_undeclared_values_pass_through_the_raw_form(bench):
    values = {
        "smallint": ["-32768"],
        "decimal(30,12)": ["123456789012345678.000000000001"],
        "real": ["0.1", "3e38", "'NaN'"],
        DOUBLE: ["1e-320", "1e300", "'-Infinity'"],
        "boolean": ["true"],
        "date": ["'infinity'", "'12000-01-01'", "date '0001-01-01' - 400"],
        "timestamp": ["'2027-03-14 02:30:00.000001'", "'-infinity'"],
        "timestamptz": ["'2026-11-01 05:30:00+00'", "'2026-11-01 06:30:00+00'", "'1800-01-01 00:00:00+00'"],
        "uuid": ["'123e4567-e89b-12d3-a456-426614174000'"],
        "json": ["""'{"a": [1, null]}'"""],
        "integer[]": ["array[1, null]"],
        "interval": ["interval '3' day"],
        "bytea": ["'ab'"],
        "varchar(5)": ["' '", "''"],
    }
    for kind, rows in values.items():
        # The harness compares each judged value with the source's own.
        verdicts = bench.judge({"x": kind}, [*rows, "null"])
        assert all(verdict.sure and not verdict.reasons for verdict in verdicts), kind
        assert len({verdict.fingerprint for verdict in verdicts}) == len(verdicts), kind


def test_text_typed_into_an_undeclared_number(bench):
    rows = [(" 12 ", "0.5"), ("1.5", "half"), (None, None)]
    verdicts = bench.judge({"i": "integer", "f": DOUBLE}, rows, typed=True)
    assert [verdict.reasons for verdict in verdicts] == [[], ["i_type", "f_type"], []]
    assert verdicts[0].values == ["12", "0.5"]


@pytest.mark.engines("duckdb", "postgres")
def test_text_that_a_narrow_type_cannot_hold(bench):
    columns = {"s": "smallint", "r": "real", "d": "decimal(4,2)", "day": "date", "u": "uuid", "b": "boolean"}
    (verdict,) = bench.judge(columns, [("40000", "1e39", "1.005", "2027-02-30", "nope", "2")], typed=True)
    assert verdict.reasons == [f"{name}_type" for name in columns]


@pytest.mark.engines("sqlite", "duckdb", "postgres")
def test_a_collation_that_ignores_case_changes_no_verdict(bench):
    if bench.engine.name == "postgres":
        name = f"{bench.engine.schema}.nocase"
        bench.query(
            f"create collation {name} (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
    else:
        name = "nocase"
    rules = [
        {"name": "listed", "column": "x", "type": "enum", "values": ["ok"]},
        {"name": "lower", "column": "x", "type": "regex", "pattern": r"^[a-z]+\b"},
    ]
    table = bench.table({"x": f"text collate {name}"}, [("ok",), ("OK",)])
    for rule in rules:
        screened, sure = bench.call("screened", bench.bind({"x": "text"}, rules=[rule]), table).values()
        assert bench.query(f"select x from {screened} i where {sure}") == [{"x": "ok"}]
    same = bench.call("surely_same", bench.bind({"x": "text"})["columns"][0], "a.x", "b.x")
    assert bench.query(f"select count(*) as n from {table} a, {table} b where {same}") == [{"n": 2}]


@pytest.mark.engines("sqlite", "duckdb")
def test_text_does_not_end_at_a_nul(bench):
    columns = {
        "i": "integer",
        "n": "decimal(5,2)",
        "f": "float",
        "b": "boolean",
        "d": "date",
        "t": "timestamp",
    }
    good = ["1", "1.5", "1.5", "true", "2027-01-05", "2027-01-05 08:00:00", "AB"]
    rules = [
        {"name": "shape", "column": "x", "type": "regex", "pattern": "^[A-Z]{2}$"},
        {"name": "size", "column": "x", "type": "length", "max": "2"},
    ]
    rows = [tuple(text + "\0x" for text in good)]
    (verdict,) = bench.judge([*columns, "x"], rows, columns=columns, rules=rules)
    assert verdict.reasons == [*(f"{name}_type" for name in columns), "shape", "size"]
