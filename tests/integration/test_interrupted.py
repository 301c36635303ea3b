"""A command that fails after any statement, and is run again, ends in the tables of an undisturbed one.

QGATE_TEST_INTERRUPT says after which statements: `sample` (the default), `writes` or `all`.
"""

import contextlib
import os
import random

import pytest
from dbt_qgate import corrections
from dbt_qgate.errors import QgateError
from dbt_qgate.gates import leases
from support.contents import contents, restorer
from support.orders import ID_FORMAT, QTY_RANGE, deliver, facts, orders
from support.sabotage import failing_after, statements, writes_for_good
from support.sheets import WHO, exported, save

DEPTH = os.environ.get("QGATE_TEST_INTERRUPT", "sample")
SEED = int(os.environ.get("QGATE_TEST_SEED", "1"))
LENIENT = {"max_ratio": 1, "min_failed": 1000}
# With this rule, a run writes its batches one after another.
UNIQUE = {"name": "one_version", "column": "version", "type": "unique"}
KINDS = pytest.mark.parametrize("key", [["id"], None], ids=["keyed", "ledger"])


def failures(consumer, sent):
    """(how many statements succeed, whether the process dies rather than sees an error)."""
    points = [at for at, sql in enumerate(sent[:-1], 1) if DEPTH == "all" or writes_for_good(sql)]
    if DEPTH == "sample":
        # Those between the first write to the facts and the last to the state decide the most.
        first = next(at for at in points if "insert into" in sent[at - 1] and "_runs" not in sent[at - 1])
        last = max(at for at in points if "__qgate_" in sent[at - 1] and "drop" not in sent[at - 1])
        middle = [at for at in points if first <= at < last]
        return list(zip(random.Random(SEED).sample(middle, 2), (True, False), strict=True))
    # With transactions, an error ends as a kill does.
    errors = [at for at in points if consumer.engine.name == "trino" and writes_for_good(sent[at - 1])]
    return [(at, True) for at in points] + [(at, False) for at in errors]


def check_every_failure(consumer, command, whole_table=False):
    restore = restorer(consumer, replaces_facts=whole_table)
    before = contents(consumer)
    with statements() as sent:
        assert command()
    undisturbed = contents(consumer)
    assert undisturbed["facts"] != before["facts"]
    has_transactions = consumer.engine.name != "trino"

    recovered_from = []
    for count, killed in failures(consumer, sent):
        place = f"{'killed' if killed else 'an error'} after {sent[count - 1][:300]}"
        restore()
        with failing_after(count, killed), contextlib.suppress(QgateError):
            command()
        if whole_table:
            assert consumer.rows("fct") in (before["facts"], undisturbed["facts"]), place
        if killed and not has_transactions:
            leases.unlock(consumer.project, "fct")
        left = contents(consumer)
        if has_transactions or (killed and whole_table):
            assert left in (before, undisturbed), place
        # Most failures leave the same tables behind, so the command runs again once for each state of them.
        state = left, consumer.rows("fct__qgate_runs", "run, state"), consumer.rows("fct__qgate_meta")
        if state not in recovered_from:
            recovered_from.append(state)
            assert command(), place
            assert contents(consumer) == undisturbed, place
    assert command()
    assert contents(consumer) == undisturbed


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
