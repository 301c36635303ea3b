"""The queue: listing, claiming, dropping, and the trail."""

import getpass
import json
import subprocess
import sys
from pathlib import Path

import pytest
import time_machine
from dbt_qgate.entries import Selection, count_entries, listing, page_of_entries
from support import reviewer
from support.orders import ID_FORMAT, QTY_RANGE, deliver, facts, orders

FIRST = ("--operator", "reviewer")
SECOND = ("--operator", "second reviewer")
NO_STOP = {"max_ratio": 1}


def keys(consumer, *options):
    return [entry["key"]["id"] for entry in consumer.json("list", "fct", *options)]


def test_reviewers_work_through_the_queue(consumer):
    rules = [ID_FORMAT, {**QTY_RANGE, "description": "at most a pallet"}]
    orders(consumer, keep=["version"], rules=rules, timezone="Asia/Tokyo", stop=NO_STOP)
    assert consumer.json("list", "fct", "--where", "id=A", "--reason", "qty_range") == []
    deliver(consumer, "1", "A 99 7", "G 1")
    with time_machine.travel("2020-03-02T23:30:00Z", tick=False):
        consumer.run()
    deliver(consumer, "2", "B x 7", "C 77 8", "d'{{x}} 88 7")
    consumer.run()

    queue = consumer.json("list", "fct")
    a, b, c, d = (next(e["entry_id"] for e in queue if e["key"]["id"][0] == letter) for letter in "ABCd")
    assert [entry["age_runs"] for entry in queue] == [1, 0, 0, 0]
    assert (queue[0]["created_at"], queue[0]["keep"]) == ("2020-03-03T08:30:00+09:00", {"version": "7"})
    assert keys(consumer, "--reason", "qty_type") == ["B"]
    assert keys(consumer, "--where", "ID=d'{{x}}") == ["d'{{x}}"]
    assert keys(consumer, "--where", "version=7", "--batch", "1") == ["A"]
    assert keys(consumer, "--limit", 2, "--offset", 1) == keys(consumer)[1:3]
    assert "and 3 more" in consumer.qgate("list", "fct", "--limit", 1)
    assert consumer.json("list", "fct", "--by", "version") == [
        {"value": "7", "entries": 3, "reasons": {"qty_range": 2, "qty_type": 1, "id_format": 1}},
        {"value": "8", "entries": 1, "reasons": {"qty_range": 1}},
    ]
    by_reason = consumer.json("list", "fct", "--by", "reason")
    assert [(g["value"], g["entries"]) for g in by_reason] == [
        ("qty_range", 3),
        ("id_format", 1),
        ("qty_type", 1),
    ]

    assert consumer.json("claim", "fct", *FIRST)["entry_id"] == a
    assert consumer.json("claim", "fct", "--reason", "qty_type", *SECOND)["entry_id"] == b
    assert consumer.json("claim", "fct", "--reason", "qty_type", *SECOND) == {"entry_id": None}
    assert "reviewer has claimed it" in consumer.qgate("claim", "fct", a, *SECOND, status=1)
    assert consumer.json("unclaim", "fct", a, *SECOND, status=1)["claimed"] == 1
    dropped = consumer.json(
        "drop", "fct", "--reason", "qty_range", "--note", "it's {{ late }}", *SECOND, status=1
    )
    assert (dropped["changed"], dropped["claimed"], dropped["erased"]) == (2, 1, 0)
    assert consumer.json("drop", "fct", c, d, *FIRST, status=1)["closed"] == 2
    assert consumer.json("unclaim", "fct", a, *FIRST)["changed"] == 1
    assert keys(consumer, "--state", "in_review") == ["B"]
    assert consumer.json("unclaim", "fct", "--all", "--force", *FIRST)["changed"] == 1
    assert keys(consumer, "--state", "held") == ["A", "B"]

    assert consumer.json("show", "fct", c)["row"] == {"day": "2", "id": "C", "qty": "77", "version": "8"}
    trail = consumer.json("log", "fct", "--where", "id=C")
    assert [(e["action"], e["state"], e["operator"], e["note"], e["row"]) for e in trail] == [
        ("quarantined", "held", None, None, None),
        ("dropped", "dropped", "second reviewer", "it's {{ late }}", None),
        ("shown", None, getpass.getuser(), None, None),
    ]
    (failure,) = trail[0]["failures"]
    assert (failure["description"], failure["rule_changed"]) == ("at most a pallet", False)

    orders(consumer, create=False, keep=["version"], rules=[ID_FORMAT, {**QTY_RANGE, "max": 100}])
    consumer.run()
    assert (keys(consumer, "--would-pass"), facts(consumer)) == (["A"], ["G 1"])
    printed = consumer.qgate("log", "fct", c, "--raw", *FIRST)
    assert f"qty_range (version {failure['version']}, changed since)" in printed
    assert 'qty="77"' in printed
    assert consumer.json("log", "fct", c)[-1]["operator"] == "reviewer"


@pytest.mark.engines("sqlite")
def test_mistakes_are_named_and_change_nothing(consumer):
    orders(consumer, columns={"id": "integer", "qty": "integer"}, rules=[QTY_RANGE])
    assert "has not run" in consumer.qgate("claim", "fct", *FIRST, status=2)
    deliver(consumer, "1", "007 99")
    consumer.run()
    (entry,) = consumer.json("list", "fct", "--where", "id=7")
    for command, message in [
        (("drop", *FIRST), "--all"),
        (("drop", "--state", "all", *FIRST), "--all"),
        (("drop", "--all", "--operator", "SYS_AUTO"), "does not name a person"),
        (("drop", entry["entry_id"], "q0", *FIRST), "no entry 'q0'"),
        (("drop", "", *FIRST), "no entry ''"),
        (("drop", "--reason", "qty", *FIRST), "qty_range, qty_type"),
        (("drop", "--reason", "", "--all", *FIRST), "no reason"),
        (("list", "--state", "gone"), "not a state"),
        (("list", "--by", "qty"), "list it under `keep`"),
        (("list", "--where", "id"), "COLUMN=VALUE"),
        (("log",), "whose trail"),
        (("hold", "--all", *FIRST), "--until"),
        (("hold", "--all", "--until", "next week", *FIRST), "not a date"),
        (("hold", "--all", "--until", "2001-01-01", *FIRST), "has passed"),
    ]:
        assert message in consumer.qgate(command[0], "fct", *command[1:], status=2)
    assert consumer.json("list", "fct") == [entry]
    assert "nothing is erased" in consumer.qgate("retain")


@pytest.mark.engines("sqlite")
def test_a_long_queue_is_paged_and_decided_at_once(consumer):
    orders(consumer, stop=NO_STOP)
    consumer.sql(
        "insert into orders with recursive n(i) as (select 1 union all select i + 1 from n where i < 30000) "
        "select '1', 'A' || i, 99, null from n"
    )
    consumer.run()
    printed = consumer.qgate("list", "fct").splitlines()
    assert len(printed) == 52
    assert f"at least {listing.COUNTED_AHEAD:,} more" in printed[-1]
    pages = [page_of_entries(consumer.project, "fct", limit=12_000, offset=at) for at in (0, 12_000, 24_000)]
    assert [page.more for page in pages] == [listing.COUNTED_AHEAD, 6000, 0]
    assert len({entry.entry_id for page in pages for entry in page.entries}) == 30_000
    assert consumer.json("drop", "fct", "--reason", "qty_range", *FIRST)["changed"] == 30_000
    assert count_entries(consumer.project, "fct", Selection(state="dropped")) == 30_000


@pytest.mark.engines("sqlite", "duckdb", "postgres")  # On Trino the second is told to wait.
def test_two_reviewers_at_once(consumer):
    orders(consumer, stop=NO_STOP)
    deliver(consumer, "1", *(f"A{number} 99" for number in range(8)))
    consumer.run()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": consumer.folder}
    with subprocess.Popen([Path(sys.executable), reviewer.__file__], **pipes) as other:
        mine = reviewer.work(
            consumer.project,
            "reviewer",
            "1",
            lambda: print(other.stdout.readline(), file=other.stdin, flush=True, end=""),
        )
        theirs = json.loads(other.stdout.read())
    assert other.returncode == 0

    # Each of the first two entries has one winner, whose value is the fact. The loser was told.
    assert sorted(mine["won"] + theirs["won"]) == ["A0", "A1"]
    assert facts(consumer) == sorted([f"{id} 1" for id in mine["won"]] + [f"{id} 2" for id in theirs["won"]])
    claimed = mine["claimed"] + theirs["claimed"]
    assert sorted(claimed) == [f"A{number}" for number in range(2, 8)]
    events = consumer.rows("fct__qgate_events where operator is not null", "action")
    assert events == [("claimed",)] * 6 + [("reinserted",)] * 2


@pytest.mark.engines("postgres")
def test_a_claim_passes_over_one_in_progress(consumer):
    orders(consumer, stop=NO_STOP)
    deliver(consumer, "1", *(f"A{number} 99" for number in range(10)))
    consumer.run()
    last = consumer.json("list", "fct")[-1]["entry_id"]
    other = consumer.engine.connect()
    try:
        other.cursor().execute(
            "set idle_in_transaction_session_timeout = '60s'; lock table fct__qgate_meta in row share mode; "
            f"select 1 from fct__qgate_entries where entry_id <> '{last}' for update"
        )
        assert consumer.json("claim", "fct", *FIRST)["entry_id"] == last
    finally:
        other.close()
