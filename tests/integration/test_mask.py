"""Masked columns are in nothing that qgate shows, and come back whole."""

import pytest
from support.page import Visitor
from support.sheets import WHO, exported, reinsert

UNMASK = ("--unmask", "--note", "a chargeback")
MARK = "[masked by qgate]"
RULES = [
    {"name": "few", "column": "qty", "type": "range", "max": 9},
    {"name": "known", "column": "card", "type": "enum", "values": ["CARD-1", "CARD-2", "CARD-3", "NEAR-4"]},
]
LINES = [
    "A,CARD-1,10",
    "B,CARD-2,1",
    "B,CARD-3,1",
    "C,NEAR-4 ,1",
    "D,CARD-1,1,too many",
    "E,CARD-2,99",
    "F,CARD-2,1",
]


def project(consumer, **settings):
    consumer.source("payments")
    stop = {"max_ratio": 0.9, "min_failed": 1}
    consumer.gate(
        "fct", "payments", key=["id"], columns={"qty": "integer"}, rules=RULES, stop=stop, **settings
    )
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('fct'), raw=true) }}")
    consumer.qgate("load", "raw.payments", consumer.write("1.csv", "\n".join(["id,card,qty", *LINES])))


def test_a_masked_cell_keeps_its_value_or_takes_a_new_one(consumer):
    project(consumer, mask=["Card"])
    consumer.run()
    assert set(consumer.rows("held", "card, _malformed")) == {(MARK, None), (MARK, MARK)}
    rows = {row["id"]: row for row in exported(consumer)}
    fixed = [{**rows["A"], "qty": "9"}, {**rows["C"], "card": "CARD-3"}]
    assert [row["changes"] for row in reinsert(consumer, fixed, "--dry-run")["rows"]] == [
        [{"column": "qty", "before": "10", "after": "9"}],
        [{"column": "card", "before": None, "after": "CARD-3"}],
    ]
    assert reinsert(consumer, fixed)["posted"] == 2
    assert consumer.rows("fct", "id, card") == [("A", "CARD-1"), ("C", "CARD-3"), ("F", "CARD-2")]


@pytest.mark.engines("sqlite")
def test_only_a_logged_look_shows_a_masked_cell(consumer):
    project(consumer, mask=["crad"])
    assert "names crad, which the model does not select" in consumer.run(ok=False)
    consumer.gate("fct", **{**consumer.gates["fct"], "mask": ["card"]})
    consumer.qgate("run", "fct")
    consumer.qgate("run", "fct", consumer.write("2.csv", "id,card,qty\nG,CARD-1,70\nH,CARD-1,80\n"), status=3)
    ids = {entry["key"]["id"]: entry["entry_id"] for entry in consumer.json("list", "fct")}
    file = consumer.folder / "out.jsonl"

    def seen(*args):
        file.write_text("")
        # The allowed values are no secret, but the one that a cell is most like would be.
        text = consumer.qgate(*args, *WHO) + file.read_text()
        return text.replace("CARD-1, CARD-2, CARD-3 or NEAR-4", "")

    def is_masked(text):
        return MARK in text and "CARD-" not in text and "NEAR-" not in text

    visitor = Visitor(consumer)
    for page in (f"/entries/{ids['B']}", f"/entries/{ids['C']}", "", "/batches"):
        source = visitor.open(f"/gates/fct{page}").press("Reveal").source
        assert is_masked(source.replace("CARD-1, CARD-2, CARD-3 or NEAR-4", ""))
    assert "card is masked" in visitor.open("/gates/fct/values?column=card").press("Reveal", status=400)
    editor = visitor.open(f"/gates/fct/entries/{ids['A']}").press("Reveal")
    assert "Posted" in editor.press("Post", cells={"qty": "2"})
    assert consumer.rows("fct", "id, card") == [("A", "CARD-1"), ("F", "CARD-2")]

    looks = [
        *(("show", "fct", ids[id], "--json") for id in ("A", "B", "C", None)),
        ("log", "fct", ids["A"], "--raw"),
        ("export", "fct", "-o", file),
        ("inspect", "fct"),
    ]
    for args in looks:
        assert is_masked(seen(*args)), args
        assert not is_masked(text := seen(*args, *UNMASK)) and MARK not in text, args
    assert is_masked(seen("return", "fct", ids["E"], "-o", file))
    assert "CARD-1" in seen("return", "fct", ids[None], "-o", file, *UNMASK)
    assert "unmasked: a chargeback" in seen("inspect", "fct")

    fix = ("fix", "fct", "--column", "card", "--from", "NEAR-4 ", "--to", "CARD-1")
    for args in (("values", "fct", "--column", "card"), fix):
        assert "card is masked" in consumer.qgate(*args, *WHO, status=2)
        assert "Add --note" in consumer.qgate(*args, *WHO, "--unmask", status=2)
        assert "a person's name" in consumer.qgate(*args, *UNMASK, status=2)
        consumer.qgate(*args, *WHO, *UNMASK)
    trail = [
        (e["action"], e["note"]) for e in consumer.json("log", "fct", ids["C"]) if "unmasked" in e["action"]
    ]
    assert trail == [
        ("shown_unmasked", "a chargeback"),
        ("exported_unmasked", "a chargeback"),
        *[("shown_unmasked", "the value of card: a chargeback")] * 2,
    ]
