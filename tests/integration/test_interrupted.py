"""A command that fails after any statement, and is run again, ends in the tables of an undisturbed one.

QGATE_TEST_INTERRUPT says after which statements: `sample` (the default), `writes` or `all`.
"""

import contextlib
import os
import random

import pytest
from dbt_qgate import corrections
from dbt_qgate.errors import QgateError
from support.orders import ID_FORMAT, QTY_RANGE, deliver, facts, orders
from support.sabotage import failing_after, statements, writes_for_good
from support.sheets import WHO, exported, save

DEPTH = os.environ.get("QGATE_TEST_INTERRUPT", "sample")
SEED = int(os.environ.get("QGATE_TEST_SEED", "1"))
LENIENT = {"max_ratio": 1, "min_failed": 1000}
# With this rule, a run writes its batches one after another.
UNIQUE = {"name": "one_version", "column": "version", "type": "unique"}
STATE = "meta runs batches reasons entries events raw corrections postings arrivals left_out"
TABLES = ["fct", *(f"fct__qgate_{name}" for name in STATE.split())]
KINDS = pytest.mark.parametrize("key", [["id"], None], ids=["keyed", "ledger"])


def contents(consumer):
    """All but ids, times and the numbers of runs. An event that only logs a repeat is left out too."""
    joined = "join fct__qgate_entries e on e.entry_id"
    queries = {
        "facts": "select * from fct",
        "clock": "select clock from fct__qgate_meta",
        "entries": "select fingerprint, occurrence, state, reasons, since, seq from fct__qgate_entries",
        "raw": f"select e.fingerprint, id, qty from fct__qgate_raw r {joined} = r.qgate_entry_id",
        "orphans": "select count(*) - (select count(*) from fct__qgate_entries) from fct__qgate_raw",
        "events": "select e.fingerprint, action, v.state from fct__qgate_events v "
        f"left {joined} = v.entry_id where v.state is not null",
        "batches": "select batch, state, row_count, loaded, quarantined, since from fct__qgate_batches",
        "reasons": "select reason, row_count from fct__qgate_reasons",
        "corrections": "select qgate_fingerprint, qgate_occurrence, qty from fct__qgate_corrections",
        "postings": "select fingerprint, occurrence, seq from fct__qgate_postings",
        "arrivals": "select row_key, seq, occurrence from fct__qgate_arrivals",
    }
    if consumer.engine.name == "trino":
        queries["tables"] = "show tables"
    return {name: sorted(consumer.sql(sql), key=repr) for name, sql in queries.items()}


def restorer(consumer):
    """A function that puts the gate's tables back as they are now."""
    if consumer.engine.name == "trino":
        call = "call system.rollback_to_snapshot('{}', '{}', {})"
        snapshots = {t: consumer.sql(f'select snapshot_id from "{t}$refs"')[0][0] for t in TABLES[1:]}
        steps = [call.format(consumer.engine.schema, *each) for each in snapshots.items()]
    else:
        steps = []
    for table in TABLES[: 1 if steps else None]:
        consumer.sql(f"create table saved_{table} as select * from {table}")
        steps += [f"delete from {table}", f"insert into {table} select * from saved_{table}"]
    return lambda: [consumer.sql(step) for step in steps]


def failures(consumer, sent):
    """(how many statements succeed, whether the process dies rather than sees an error)."""
    points = [at for at, sql in enumerate(sent[:-1], 1) if DEPTH == "all" or writes_for_good(sql)]
    if DEPTH == "sample":
        # Those between the first write to the facts and the last to the state decide the most.
        first = next(at for at in points if "insert into" in sent[at - 1] and "_runs" not in sent[at - 1])
        last = max(at for at in points if "__qgate_" in sent[at - 1] and "drop" not in sent[at - 1])
        middle = [at for at in points if first <= at < last]
        return list(zip(random.Random(SEED).sample(middle, 2), (True, False), strict=True))
    return [
        (at, killed)
        for at in points
        for killed in ((True, False) if consumer.engine.name == "trino" else (True,))
    ]


def check_every_failure(consumer, command, whole_table=False):
    restore = restorer(consumer)
    before = contents(consumer)
    with statements() as sent:
        assert command()
    undisturbed = contents(consumer)
    assert undisturbed["facts"] != before["facts"]
    has_transactions = consumer.engine.name != "trino"

    for count, killed in failures(consumer, sent):
        place = f"{'killed' if killed else 'an error'} after {sent[count - 1][:300]}"
        restore()
        with failing_after(count, killed), contextlib.suppress(QgateError):
            command()
        if has_transactions:
            assert contents(consumer) in (before, undisturbed), place
        elif whole_table:
            assert consumer.rows("fct") in (before["facts"], undisturbed["facts"]), place
        if killed and not has_transactions:
            consumer.qgate("unlock", "fct")
            if whole_table:
                assert contents(consumer) in (before, undisturbed), place
        assert command(), place
        assert contents(consumer) == undisturbed, place


def runs(consumer, *args):
    def run():
        results = consumer.project.dbt("run", "--select", "fct", *args).results
        return [result.status for result in results] == ["success"]

    return run


@KINDS
def test_a_run(consumer, key):
    orders(consumer, key=key, stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 99", "C 98", "F 6")
    consumer.run()
    deliver(consumer, "d2", "A 2", "B 3", "C 97", "D 96", "E 5", "F 6")
    check_every_failure(consumer, runs(consumer))


@pytest.mark.engines("sqlite", "trino")
def test_a_run_that_writes_several_times_ages_entries_once(consumer):
    orders(consumer, rules=[QTY_RANGE, UNIQUE], stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    deliver(consumer, "d2", "C 2", "D 98")
    deliver(consumer, "d3", "E 3", "F 97")
    check_every_failure(consumer, runs(consumer))
    assert consumer.rows("fct__qgate_entries", "since") == [(1,), (2,), (2,)]


@pytest.mark.engines("sqlite", "trino")
@KINDS
def test_a_full_refresh_leaves_the_old_table_or_the_new(consumer, key):
    orders(consumer, key=key, stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 40")
    deliver(consumer, "d2", "C 2", "D 41")
    consumer.run()
    orders(consumer, create=False, key=key, stop=LENIENT, rules=[ID_FORMAT, {**QTY_RANGE, "max": 9}, UNIQUE])
    consumer.run()
    check_every_failure(consumer, runs(consumer, "--full-refresh"), whole_table=True)
    assert facts(consumer) == ["A 1", "C 2"]


@KINDS
def test_a_reinsertion(consumer, key):
    orders(consumer, key=key, stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 99", "C 98")
    consumer.run()
    file = save(consumer, [{**row, "qty": "7"} for row in exported(consumer)])
    check_every_failure(
        consumer, lambda: corrections.reinsert(consumer.project, "fct", file, operator=WHO[1])
    )
    assert facts(consumer) == ["A 1", "B 7", "C 7"]
