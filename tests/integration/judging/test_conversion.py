"""Converted values, type verdicts and fingerprints, against the oracle. Agreeing with it, engines agree."""

import os
import random
from datetime import UTC, datetime, timedelta, timezone

import pytest
from support import oracle

SEED = int(os.environ.get("QGATE_TEST_SEED", "1"))
NUMBERS = [
    *["0", "-0", "-0.0", "+.5", "5.", ".0", "-.", "+", "1e2", "1E+2", "1e-400", "1e400", "0e999"],
    *["4.9e-324", "2e-324", "1.7976931348623157e308", "1.8e308", "1e23", "0.1", "0.30000000000000004"],
    *["9007199254740993", "1_0", "0x10", "nan", "inf", "-Infinity", "1e", "1e+", "e1", "١٢"],
    *["\uff11\uff12", "1d2", "1f", "--1", "9223372036854775807", "9223372036854775808"],
    *["-9223372036854775808", "-9223372036854775809", "12.0", "12.00", "9223372036854775807.0"],
    *["99999999.99", "100000000", "1.234,5", "1,234.5", "0.125", "1.250", "12.345.678", "1,25", "0.99"],
    *["0.999", "1 234,5", "1\u202f234", "\t7\r\n", "\u00a07", "7 7", "\f1.50", "\v7", "- 7", "N/A"],
    *[" -1 ", "", "  ", None, "0" * 300 + "1", "1." + "0" * 300, "1" * 401, "0." + "0" * 20000],
    *["." + "0" * 350 + "1"],
]
TIMES = [
    *["2024-02-29", "2023-02-29", "1900-02-29", "2000-02-29", "0000-01-01", "0001-01-01", "9999-12-31"],
    *["1582-10-10", "0300-03-01", "2026-04-31", "2026-1-2", "20260102", "2026/01/02", "now", "today"],
    *["epoch", "infinity", "-infinity", "2460000.5", "12:00", "10000-01-01", "2026-03-08 02:30:00"],
    *["2026-01-01 24:00:00", "2026-01-01 23:59:60", "2026-01-01T00:00:00Z", "2026-01-01Z"],
    *["2026-01-01 00:00", "2026-01-01T10:00Z", "2026-01-01 10:00+02", "2026-01-01 10:00:00ZZ"],
    *["2026-01-01t10:00", "0001-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00"],
    *["9999-12-31T23:59:59Z", "0000-12-31T23:30-01", "2026-01-01 10:00:00.1234567"],
    *["2026-01-01 10:00:00.123456000", "2026-01-01 10:00:00 UTC", "2026-01-01 BC"],
    *["1890-01-01 00:00:00+00:53:28", "2026-01-01 10:00:00+16:00", "2026-01-01 10:00:00.", "", None],
]


def mutated(rng, text, alphabet):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice([*alphabet, ""]) + text[at + rng.randrange(2) :]


def random_number(rng):
    def digits(most):
        return "".join(rng.choices("0123456789", k=rng.randint(0, most)))

    whole = digits(rng.choice([1, 3, 9, 20, 30]))
    if whole and rng.random() < 0.2:
        whole = f"{int(whole):,}".replace(",", rng.choice(",. '"))
    text = rng.choice(["", "", "-", "+"]) + whole
    text += rng.choice(
        ["", rng.choice("...,") + digits(rng.choice([2, 2, 6, 10, 18])) + "0" * rng.randrange(3)]
    )
    text += rng.choice(["", "", "", "", f"e{rng.randint(-330, 330)}"])
    return mutated(rng, text, " .,-+e_x0") if rng.random() < 0.2 else text


def random_moment(rng):
    year = rng.choice([rng.randint(1000, 9998), rng.randint(1950, 2080)])
    moment = datetime(year, 1, 1) + timedelta(days=rng.randrange(366))
    if rng.random() < 0.8:
        moment += timedelta(hours=rng.choice([0, 12, rng.randrange(24)]), seconds=rng.randrange(3600))
    return moment.replace(microsecond=rng.choice([0, 0, 500000, rng.randrange(10**6)]))


def random_zone(rng):
    return rng.choice([UTC, timezone(timedelta(minutes=rng.randint(-48, 56) * 15))])


def assert_as_oracle(bench, columns, rows):
    verdicts = bench.judge(list(columns), rows, columns=columns)
    for row, verdict in zip(rows, verdicts, strict=True):
        texts, reasons = dict(zip(columns, row, strict=True)), []
        for (name, column), found in zip(columns.items(), verdict.values, strict=True):
            value, problem = oracle.convert(texts[name], column)
            assert found == oracle.canonical(value), (column, texts[name])
            if problem == oracle.BAD or (problem and not column.get("optional")):
                reasons.append(f"{name}_{'type' if problem == oracle.BAD else 'missing'}")
        assert verdict.reasons == reasons, row
        assert verdict.fingerprint == oracle.fingerprint(texts, columns), row
    return verdicts


@pytest.mark.parametrize(
    "column",
    [
        {"type": "integer"},
        {"type": "integer", "thousands": ",", "optional": True, "missing": ["N/A", "-1"]},
        {"type": "decimal(10,2)"},
        {"type": "decimal(15,8)", "optional": True},
        {"type": "decimal(2,2)"},
        {"type": "decimal(9,0)"},
        {"type": "decimal(12,3)", "decimal_mark": ",", "thousands": "."},
        {"type": "float"},
        {"type": "float", "decimal_mark": ",", "thousands": " "},
    ],
    ids=str,
)
def test_numbers(bench, column):
    rng = random.Random(SEED)
    texts = NUMBERS + [random_number(rng) for _ in range(1000)]
    verdicts = assert_as_oracle(bench, {"n": column}, [(text,) for text in texts])
    assert any(verdict.sure for verdict in verdicts)


def test_decimals_wider_than_a_double(bench):
    columns = {
        "a": {"type": "decimal(38,10)"},
        "b": {"type": "decimal(38,0)"},
        "c": {"type": "decimal(38,38)"},
    }
    if bench.engine.name == "sqlite":
        with pytest.raises(Exception, match="keeps only 15 digits exactly"):
            bench.bind(dict.fromkeys(columns, "text"), columns=columns)
        return
    rng = random.Random(SEED)
    texts = [*NUMBERS, "9" * 38, "9" * 39, "." + "9" * 38, *(random_number(rng) for _ in range(300))]
    assert_as_oracle(bench, columns, [(text,) * 3 for text in texts])


def test_booleans_and_text(bench):
    words = [
        "true",
        "TRUE",
        "tRuE",
        "False",
        "t",
        "F",
        "y",
        "N",
        "yes",
        "NO",
        "1",
        "0",
        "on",
        "off",
        "tr",
        "2",
        "01",
        "1.0",
        "-0",
        "ye\u017f",
        "null",
    ]
    rows = [(text, text) for text in [*words, " yes\t", "", " ", "\u00a0", None, "né 日本 😀", "a\nb"]]
    assert_as_oracle(bench, {"b": {"type": "boolean"}, "T": {"type": "text", "missing": ["null"]}}, rows)


@pytest.mark.parametrize("kind", ["date", "timestamp"])
def test_iso_dates_and_timestamps(bench, kind):
    rng = random.Random(SEED)
    texts = list(TIMES)
    for _ in range(1000):
        moment = random_moment(rng).replace(tzinfo=rng.choice([None, random_zone(rng)]))
        precision = rng.choice(["minutes", "seconds", "auto", "milliseconds"])
        text = rng.choice([moment.date().isoformat(), moment.isoformat(rng.choice("T "), precision)])
        text = text.replace("+00:00", "Z") if rng.random() < 0.5 else text
        texts.append(mutated(rng, text, "01239 -:TZ+.") if rng.random() < 0.4 else text)
    assert_as_oracle(bench, {"t": {"type": kind}}, [(text,) for text in texts])


def random_format(rng, kind):
    date = [rng.choice(["%Y", "%y"]), rng.choice(["%m", "%m", "%b", "%B"]), "%d"]
    rng.shuffle(date)
    spelling = rng.choice(["-", "/", ".", " ", "", ", ", "'", "\\", "年", "%%", "(", "$"]).join(date)
    clocks = [
        "",
        " %H:%M",
        "T%H:%M:%S",
        " %H.%M.%S.%f",
        " %I:%M %p",
        " %I%p",
        " %H:%M:%S%z",
        " %H:%M %z",
        "_%H%M%S",
    ]
    return spelling + (rng.choice(clocks) if kind == "timestamp" else "")


@pytest.mark.parametrize("kind", ["date", "timestamp"])
def test_random_formats_read_what_strftime_writes(bench, kind):
    rng = random.Random(SEED)
    columns = {f"c{at}": {"type": kind, "formats": [random_format(rng, kind)]} for at in range(14)}
    columns["both"] = {"type": kind, "formats": ["%d.%m.%Y", "%B %d, %y", "%Y-%m-%d"]}
    rows = []
    for _ in range(150):
        moment = random_moment(rng).replace(tzinfo=random_zone(rng))
        texts = [moment.strftime(rng.choice(column["formats"])) for column in columns.values()]
        rows.append(tuple(texts))
    assert_as_oracle(bench, columns, rows)

    # strptime forgives more than qgate does, so a damaged value must be refused or read as it reads it.
    damaged = [tuple(mutated(rng, text, "012389 a") for text in row) for row in rows]
    for row, verdict in zip(damaged, bench.judge(list(columns), damaged, columns=columns), strict=True):
        for column, text, found in zip(columns.values(), row, verdict.values, strict=True):
            assert found in (None, oracle.canonical(oracle.convert(text, column)[0])), (column, text)


def test_formats_allow_short_fields_and_refuse_impossible_days(bench):
    formats = ["%m/%d/%y %H:%M", "%d %b %Y %I:%M %p", "%Y%m%d"]
    expected = {
        "3/7/21 9:05": "2021-03-07 09:05:00",
        "12/31/69 0:00": "1969-12-31 00:00:00",
        "1/1/68 23:59": "2068-01-01 23:59:00",
        "5 MAR 2026 12:10 am": "2026-03-05 00:10:00",
        "31 dec 9999 11:59 PM": "9999-12-31 23:59:00",
        "20260131": "2026-01-31 00:00:00",
        **dict.fromkeys(["2/30/20 1:00", "13/1/20 1:00", "2026131", "00000101", "5 Foo 2026 1:00 AM"]),
        "2026-01-31": None,
    }
    columns = {"t": {"type": "timestamp", "formats": formats}}
    verdicts = bench.judge(["t"], [(text,) for text in expected], columns=columns)
    assert {text: verdict.values[0] for text, verdict in zip(expected, verdicts, strict=True)} == expected


def test_canonical_text_converts_back(bench):
    texts = {
        "integer": "-9223372036854775808",
        "decimal(15,6)": "-123456789.000125",
        "float": "1.0000000000000001e-01",
        "date": "2024-02-29",
        "timestamp": "2026-03-08 02:30:00.25",
    }
    for kind, text in texts.items():
        (column,) = bench.bind({"x": bench.engine.text}, columns={"x": kind})["columns"]
        back = bench.call("from_canonical", column, bench.call("literal", text))
        assert bench.query(f"select {bench.call('canonical', column, back)} as text") == [{"text": text}]


def test_fingerprint_follows_content_alone(bench):
    columns = {"n": "decimal(10,2)"}
    rows = [
        ("ab", "c", "1250"),
        ("ab", "c", " 1250.0"),
        ("a", "bc", "1250"),
        ("ab", "", "1250"),
        ("ab", None, "1250"),
    ]
    prints = [verdict.fingerprint for verdict in bench.judge(["a", "b", "n"], rows, columns=columns)]
    assert prints[0] == prints[1]
    assert len(set(prints)) == 4
    (moved,) = bench.judge(
        ["N", "new", "B", "a"], [("1250", None, "c", "ab")], columns={"n": "decimal(12,4)"}
    )
    assert moved.fingerprint == prints[0]


def test_a_wide_row(bench):
    columns = {f"c{at}": {"type": "integer" if at % 10 == 0 else "text"} for at in range(130)}
    assert_as_oracle(bench, columns, [("1",) * 130, ("x",) * 130, (None,) * 130])
