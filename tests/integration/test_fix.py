"""Reasons in words, one fix for many rows, a look at a stopped batch, and taking decisions back."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from dbt_qgate import api
from dbt_qgate.gates.stops import Share
from support.orders import QTY_RANGE, deliver, entries, facts, orders
from support.sheets import WHO, counts, exported

STATUS = {"name": "status_enum", "column": "status", "type": "enum", "values": ["NEW", "PAID", "CANCELLED"]}
AWKWARD = "it's {{ 50% }}"


def test_a_value_is_fixed_in_every_row_and_a_stopped_batch_is_seen(consumer):
    consumer.source("orders", ["day", "id", "qty", "status"])
    settings = {"key": ["id"], "batch": "day", "columns": {"qty": "integer"}, "stop": {"max_ratio": 0.75}}
    consumer.gate("fct", "orders", rules=[STATUS, QTY_RANGE], **settings)
    bad = [("A", "1", "payed"), ("B", "1", "payed"), ("C", "99", "payed"), ("Äb", "1", "PAID ")]
    bad += [("E", "1", AWKWARD), ("F", None, "NEW")]
    consumer.deliver("orders", *(("1", *row) for row in [*bad, ("G", "1", "NEW"), ("H", "1", "NEW")]))
    stopped = [("I", "0", "NEW"), ("J", "0", "NEW"), ("K", "0", "NEW"), ("L", "x", "NEW"), ("M", "1", "NEW")]
    consumer.deliver("orders", *(("2", *row) for row in stopped))
    consumer.run(ok=False)
    project = consumer.project

    problems = {row["id"]: row["problems"] for row in exported(consumer)}
    assert problems["Äb"] == 'status must be NEW, PAID or CANCELLED, but is "PAID " (Did you mean PAID?)'
    assert problems["C"].endswith("; qty must be from 1 to 50")
    (entry,) = api.list_entries(project, "fct", api.Selection(find=" äB "))
    assert api.show(project, "fct", entry.entry_id).failures[0].nearest == "PAID"
    values = api.offending_values(project, "fct", "STATUS", operator="reviewer")
    assert [(each.value, each.entries, each.nearest) for each in values] == [
        ("payed", 3, "PAID"),
        ("PAID ", 1, "PAID"),
        (AWKWARD, 1, None),
    ]

    tried = api.fix(project, "fct", "status", "payed", "PAID", operator="auditor", dry_run=True)
    assert facts(consumer) == ["G 1", "H 1"]
    assert consumer.rows("fct__qgate_events where operator = 'auditor'", "action") == [("shown",)] * 3
    fixed = consumer.json(
        "fix", "fct", "--column", "status", "--from", "payed", "--to", "PAID", *WHO, status=1
    )
    assert counts(fixed) == {"posted": 2, "still_invalid": 1} == {k: n for k, n in tried.counts.items() if n}
    assert consumer.rows("fct where status = 'PAID'", "id") == [("A",), ("B",)]
    api.fix(project, "fct", "status", AWKWARD, "NEW", operator="reviewer")
    assert consumer.json("undo", "fct", "--decided-at", fixed["decided_at"], *WHO)["changed"] == 2
    assert facts(consumer) == ["E 1", "G 1", "H 1"]

    # Whoever waives a range has not said that the value may be missing.
    blank, waiver = api.Selection(where={"id": "F"}), {"operator": "reviewer", "note": "agreed"}
    (row,) = api.restore(project, "fct", blank, waive=["qty_range"], **waiver).rows
    assert (row.outcome, row.reasons) == ("still_invalid", ["qty_missing"])
    api.restore(project, "fct", blank, waive=["qty_range", "qty_missing"], **waiver)
    assert "F None" in facts(consumer)

    seen = api.inspect_batch(project, "fct", operator="auditor")
    assert seen.stop.failures == Share(4, 0.8, 0.75)
    assert seen.stop.reasons == {"qty_range": Share(3, 0.6, 0.25), "qty_type": Share(1, 0.2, 0)}
    assert [(each.column, each.value, each.failing) for each in seen.clusters] == [("qty", "0", 3)]
    assert sorted((each.row["id"], *each.reasons) for each in seen.sample) == [
        *((id, "qty_range") for id in "IJK"),
        ("L", "qty_type"),
        ("M",),
    ]
    assert [look.operator for look in api.stopped_batches(project, "fct")[0].looks] == ["auditor"]


@pytest.mark.engines("sqlite")
def test_the_commands_print_what_they_found_and_did(consumer):
    settings = {"batch": None, "order_by": "version", "stop": {"max_ratio": 0.5}}
    settings["retention"] = {"redact_after_days": 14, "delete_after_days": 90}
    orders(consumer, **settings)
    deliver(consumer, "1", "A 40 1", "B 99 1", "C 1 1")
    consumer.run()
    deliver(consumer, "2", "D 77 1", "E 77 1", "F 2 1")
    consumer.run(ok=False)

    printed = consumer.qgate("inspect", "fct", *WHO)
    assert '2 of 2 failing rows have qty "77", and 0 of 1 that pass' in printed
    assert "qty_range: 2 (66.67%, usually 33.33%)" in printed
    assert '"F"' in printed and '"B"' not in printed
    with time_machine.travel(datetime.now(UTC) + timedelta(days=15)):
        assert api.inspect_batch(consumer.project, "fct", operator="reviewer").sample == []
    with pytest.raises(api.InputError, match="a person's name"):
        api.fix(consumer.project, "fct", "qty", "99", "9", dry_run=True)
    assert '1  qty_range           "99"' in consumer.qgate("values", "fct", "--column", "qty", *WHO)
    fix = ("fix", "fct", "--column", "qty", "--from", "99", "--to", "9", *WHO)
    assert "1 posted" in consumer.qgate(*fix)
    assert "qgate values fct --column qty" in consumer.qgate(*fix, status=1)
    (entry,) = api.list_entries(consumer.project, "fct", api.Selection(state="restored"))
    printed = consumer.qgate("show", "fct", entry.entry_id, *WHO)
    assert "qty must be from 1 to 50." in printed and '"99"   "9"' in printed

    assert "Held again: 1" in consumer.qgate("undo", "fct", "--where", "id=B", *WHO)
    assert "no person has decided them: 1" in consumer.qgate("undo", "fct", entry.entry_id, *WHO, status=1)
    orders(consumer, create=False, rules=[{**QTY_RANGE, "max": 30}], **settings)
    assert "1 would be evicted" in consumer.qgate("evict", "fct", "--dry-run")
    assert facts(consumer) == ["A 40", "C 1"]
    assert consumer.json("evict", "fct", *WHO)["reasons"] == {"qty_range": 1}
    assert (facts(consumer), entries(consumer)) == (["C 1"], ["A 40 qty_range", "B 99 qty_range"])
    assert "The batch is accepted: 1 loaded, 2 quarantined" in consumer.qgate("accept", "fct", *WHO)
