import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner
from dbt_qgate.cli import main
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.editing import write_stops
from dbt_qgate.expectations.spec import load_expectations
from dbt_qgate.gates.drift import PastBatch
from dbt_qgate.gates.usual_ratio import Counts, drifted_ratio, estimate
from dbt_qgate.thresholds.advice import advise
from dbt_qgate.thresholds.history_file import read_history
from hypothesis import given, settings
from hypothesis import strategies as st

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "thresholds.py"
CALM = [Counts(10_000, failed) for failed in (90, 110, 100, 130, 80, 95, 105, 120)]


def test_simulated_feeds_meet_the_targets():
    false_stops, missed = runpy.run_path(str(BENCHMARK))["simulate"](seed=99, feeds=8)["qgate"]
    assert false_stops <= 0.001
    assert missed <= 0.01


def test_incidents_in_the_history_do_not_widen_the_limit():
    calm, troubled = estimate(CALM), estimate([Counts(10_000, 600), *CALM, Counts(1_000_000, 900_000)])
    assert troubled.incidents == [0, 9]
    assert (troubled.usual_ratio, troubled.max_ratio) == (calm.usual_ratio, calm.max_ratio)


def test_a_feed_that_varies_gets_more_room():
    varied = [Counts(10_000, failed) for failed in (50, 150, 100, 170, 40, 70, 110, 140)]
    assert estimate(varied).max_ratio > estimate(CALM).max_ratio
    assert estimate(varied).incidents == []


@pytest.mark.parametrize("rows", [20, 1_000, 1_000_000])
def test_a_history_of_zeros_lets_a_few_bad_rows_through(rows):
    found = estimate([Counts(rows, 0)] * 5)
    assert found.usual_ratio == 0
    assert not found.stops(Counts(rows, 3))
    assert found.stops(Counts(rows, rows // 2))


def test_a_feed_of_large_batches_still_judges_a_small_one():
    found = estimate([Counts(1_000_000, 70_000)] * 20)
    assert found.stops(Counts(200, 70))
    assert not found.stops(Counts(10, 4))


counts = st.tuples(st.integers(1, 10**9), st.floats(0, 1)).map(lambda c: Counts(c[0], int(c[0] * c[1])))


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(counts, min_size=5, max_size=30))
def test_any_history_gives_limits_that_can_be_written(batches):
    found = estimate(batches)
    assert 0 <= found.usual_ratio <= found.max_ratio <= 1
    assert found.min_failed >= 1
    assert len(found.incidents) < len(batches) / 2


def test_drift_needs_more_than_chance_or_one_bad_day():
    assert drifted_ratio(0.01, [*CALM, Counts(10_000, 3_000)]) is None
    assert drifted_ratio(0.004, CALM) == drifted_ratio(0.03, CALM) == 0.01
    assert drifted_ratio(0.004, CALM[:4]) is None
    assert drifted_ratio(0.004, [Counts(100, 1)] * 5) is None


def test_only_recent_batches_and_rules_with_a_history_count():
    old = [PastBatch(f"old {n}", 1_000, 300) for n in range(40)]
    before_the_rule = [PastBatch(f"early {n}", 1_000, 10, reasons={"rare": int(n == 3)}) for n in range(22)]
    since = [PastBatch(f"late {n}", 1_000, 10, reasons={"new": 8, "gone": 2}) for n in range(8)]
    stopped = PastBatch("bad day", 1_000, 900, usual=False)
    found = advise("orders", [*old, *before_the_rule, stopped, *since], ["rare", "new"])
    assert (found.usual_ratio, found.batches, found.would_have_stopped) == (0.01, 30, ["bad day"])
    assert [(rule.rule, rule.usual_ratio) for rule in found.rules] == [("new", 0.008)]


def command(tmp_path, history, *args):
    (tmp_path / "history.csv").write_bytes(history if isinstance(history, bytes) else history.encode())
    return CliRunner().invoke(main, ["thresholds", "--history", str(tmp_path / "history.csv"), *args])


HISTORY = "gate,rows,failed\n" + "".join(f"orders,{rows},{failed}\n" for rows, failed in CALM)


def test_a_history_file_needs_no_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = HISTORY + "orders,0,0\nyoung,10,1\norders,10000,2000\n"
    orders, young = json.loads(command(tmp_path, text, "--json").stdout)
    assert (orders["usual_ratio"], orders["batches"], orders["would_have_stopped"]) == (0.01, 8, ["line 12"])
    assert (young["gate"], young["max_ratio"]) == ("young", None)
    printed = command(tmp_path, text).stdout
    assert "orders: usually 1% of rows fail" in printed
    assert "young: too little history: it takes 5 usual batches, and the gate has 1" in printed
    from_excel = text.replace(",", ";").replace("gate;", "Gate;").replace("\n", "\r\n").encode("utf-16")
    assert command(tmp_path, from_excel).stdout == printed


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("12,000", "1,250"),
        ("12.000", "1.250"),
        ("12 000", "1 250"),
        ("12000,00", "1250,00"),
        ("1.200E+04", "1.250E+03"),
    ],
)
def test_counts_and_names_as_a_spreadsheet_shows_them(tmp_path, first, second):
    path = tmp_path / "history.csv"
    path.write_text(f"gate;rows;failed\nORDERS;{first};3\nOrders ;{second};4\n")
    batches = [PastBatch("line 2", 12_000, 3), PastBatch("line 3", 1_250, 4)]
    assert read_history(path, None, ["orders"], None) == {"orders": batches}
    assert read_history(path, "orders", [], None) == {"ORDERS": batches}


@pytest.mark.parametrize(
    ("history", "args", "cause"),
    [
        ("gate,rows\na,1\n", [], "no column failed"),
        (HISTORY + "orders,5,6\n", [], "line 10: failed (6) is more than rows (5)"),
        (HISTORY + "orders,1.000,0\n", [], "line 10: rows may be 1 or 1000"),
        (HISTORY + "orders,12.5,0\n", [], "line 10: rows must be a whole number"),
        (HISTORY + "orders,1e999,0\n", [], "line 10: rows must be a whole number"),
        (HISTORY + "orders,5,-1\n", [], "line 10: failed must be a whole number"),
        (HISTORY + ",5,1\n", [], "line 10: the gate's name is missing"),
        (HISTORY, ["order"], 'Did you mean "orders"?'),
    ],
)
def test_a_wrong_history_file_is_refused(tmp_path, history, args, cause):
    result = command(tmp_path, history, *args)
    assert result.exit_code == 2
    assert cause in result.stderr


LIMITS = {"max_ratio": 0.03, "usual_ratio": 0.00001}
FLOW = "max_ratio: 0.03, usual_ratio: 0.00001"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "  a:\n    key: [é] # k\n\n  # b\n  b:\n",
            f"  a:\n    key: [é] # k\n    stop: {{{FLOW}}}\n\n  # b\n  b:\n",
        ),
        ("  a: {key: k}  # c", f"  a: {{key: k, stop: {{{FLOW}}}}}  # c"),
        ("  a: {}", f"  a: {{stop: {{{FLOW}}}}}"),
        ("  a: # c\n  b:", f"  a: {{stop: {{{FLOW}}}}} # c\n  b:"),
        ("  a:\n    stop:\n", f"  a:\n    stop: {{{FLOW}}}\n"),
        (
            "  a:\n    stop:\n       max_ratio:  '0.5'  # why\n       min_rows: 1",
            "  a:\n    stop:\n       max_ratio:  0.03  # why\n       min_rows: 1\n"
            "       usual_ratio: 0.00001",
        ),
        ("  a:\n    stop: { max_ratio: 1, } # c\n", f"  a:\n    stop: {{ {FLOW}, }} # c\n"),
        (
            "  a:\n    rules:\n    - name: r\n      type: sql\n      expression: |\n        x\n\n  b:\n",
            "  a:\n    rules:\n    - name: r\n      type: sql\n      expression: |\n        x\n"
            f"    stop: {{{FLOW}}}\n\n  b:\n",
        ),
        (
            "  b: {stop: &s {min_rows: 1}}\n  a: {stop: *s}\n",
            f"  b: {{stop: &s {{min_rows: 1}}}}\n  a: {{stop: {{<<: *s, {FLOW}}}}}\n",
        ),
    ],
)
@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_writing_keeps_comments_and_layout(tmp_path, before, after, newline, encoding):
    def saved(text):
        return f"# ours\ngates:\n{text}".replace("\n", newline).encode(encoding)

    path = tmp_path / "expectations.yml"
    path.write_bytes(saved(before))
    for _ in range(2):
        write_stops(tmp_path, {"a": LIMITS})
        assert path.read_bytes() == saved(after)


def test_writing_adds_rule_limits_beside_those_that_are_there(tmp_path):
    text = (
        "gates:\n  a:\n    key: [k, it's]\n    stop:\n      rules:\n        k_type:\n          max_ratio: 1\n"
    )
    (tmp_path / "expectations.yml").write_text(text)
    write_stops(tmp_path, {"a": {**LIMITS, "rules": {"k_type": LIMITS, "it's_missing": LIMITS}}})
    stop = load_expectations(tmp_path)["a"].stop
    assert [each.usual_ratio for each in (stop, *stop.rules.values())] == [0.00001] * 3


def test_writing_never_changes_a_gate_that_shares_the_stop(tmp_path):
    text = "gates:\n  a: {stop: &s {max_ratio: 0.5}}\n  b: {stop: *s}\n"
    (tmp_path / "expectations.yml").write_text(text)
    with pytest.raises(InputError, match="anchor"):
        write_stops(tmp_path, {"a": LIMITS})
    assert (tmp_path / "expectations.yml").read_text() == text
