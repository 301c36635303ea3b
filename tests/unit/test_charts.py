"""The report's charts, on histories with awkward shapes."""

from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from dbt_qgate.gates.history import FATES, BatchRecord
from dbt_qgate.monitoring.report import charts


def batch(failed, judged, limit, cause=None):
    state = "stopped" if cause else "succeeded"
    counts = {"rows": judged, "failed": failed, "judged": judged, "deleted": 0, **dict.fromkeys(FATES, 0)}
    rest = {"usual": True, "decision": None, "reasons": {}, "warnings": {}, "at": None}
    return BatchRecord(run=1, batch="a\x00<b>", state=state, max_ratio=limit, cause=cause, **counts, **rest)


def tooltips(chart):
    return [title.text for title in ElementTree.fromstring(chart.svg).findall(".//{*}title")]


@pytest.mark.parametrize(
    ("record", "shown"),
    [
        (batch(0, 10, 0), "0 of 10 fail (0%)"),
        (batch(1, 1_000_000, 0.00001), "1 of 1,000,000 fail (0.0001%)"),
        (batch(10, 10, 1), "10 of 10 fail (100%)"),
        (batch(0, 0, 0.5, "it has 0 rows"), "stopped: it has 0 rows"),
    ],
)
@pytest.mark.parametrize("count", [1, 40])
def test_each_batch_has_a_point(record, shown, count):
    points = tooltips(charts.failure_ratios(SimpleNamespace(batches=[record] * count)))
    assert points.count(f"a\\x00<b>, run 1: {shown}") == count * (2 if record.cause else 1)


@pytest.mark.parametrize(
    ("ages", "limit", "bars"),
    [
        ({0: 1}, 0, ["age 0: 1"]),
        ({3: 2, 4: 5, 1000: 1}, 3, ["age 3: 2", "age 4-253: 5", "age 754-1000: 1"]),
        ({0: 7, 2: 1}, 1000, ["age 0: 7", "age 2: 1"]),
    ],
)
def test_no_bar_of_ages_spans_the_limit(ages, limit, bars):
    chart = charts.ages(SimpleNamespace(status=SimpleNamespace(ages=ages, last_fresh_age=limit)))
    assert [text for text in tooltips(chart) if ": " in text and not text.endswith(": 0")] == bars


def test_rare_reasons_share_a_series():
    reasons = {f"r{n}": 10 - n for n in range(8)}
    chart = charts.backlog(SimpleNamespace(backlog={"run 1": {}, "now": reasons}))
    assert chart.legend == ["r0", "r1", "r2", "r3", "r4", "3 other reasons"]
    assert "now: 3 other reasons 12" in tooltips(chart)
