"""Real faults: killed processes, a cut connection, a full disk, and commands that run at once.

QGATE_TEST_KILLS is the number of kills for each engine and command, and QGATE_TEST_SEED picks their moments.
"""

import contextlib
import itertools
import multiprocessing
import os
import random
import re
import resource
import signal
import time
from datetime import timedelta

import pytest
import time_machine
from dbt.adapters.sql import SQLConnectionManager
from dbt_qgate import corrections
from dbt_qgate.entries import retention
from support.contents import contents, restorer
from support.orders import ID_FORMAT, QTY_RANGE, deliver, entries, facts, fates, orders, status
from support.sabotage import statements, writes_for_good
from support.sheets import WHO, exported, save

FILLS_FACTS = re.compile(r'insert into \S*"fct" |create table \S*"fct" as')
KILLS = int(os.environ.get("QGATE_TEST_KILLS", "2"))
SEED = int(os.environ.get("QGATE_TEST_SEED", "1"))
PATIENCE_SECONDS = 300
# A fork has dbt imported and the macros compiled, which is most of a command's cost.
FORK = multiprocessing.get_context("fork")

pytestmark = pytest.mark.engines("sqlite", "duckdb", "postgres")


def lines(first, last, qty=1):
    """Rows for `deliver`. Every tenth is bad."""
    return [f"A{number} {qty if number % 10 else 90 + qty}" for number in range(first, last)]


@contextlib.contextmanager
def forked(work):
    process = FORK.Process(target=work)
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def finished(process):
    process.join(PATIENCE_SECONDS)
    return process.exitcode == 0


def kill_during(command, statement, delay):
    """SIGKILL the command `delay` seconds into a statement. It never gets as far as the next one."""
    reached = FORK.Semaphore(0)

    def victim():
        numbers = itertools.count()

        def before_each():
            number = next(numbers)
            if number == statement:
                reached.release()
            elif number > statement:
                signal.pause()

        with statements(before_each):
            command()
        signal.pause()

    with forked(victim) as process:
        assert reached.acquire(timeout=PATIENCE_SECONDS), "the command ended before its kill"
        time.sleep(delay)
    assert process.exitcode == -signal.SIGKILL


def check_kills(consumer, command, all_or_nothing=True):
    restore, before = restorer(consumer, "orders"), contents(consumer, "orders")
    starts, ends = [], []
    with statements(lambda: starts.append(time.monotonic()), lambda _: ends.append(time.monotonic())) as sent:
        command()
    undisturbed = contents(consumer, "orders")
    assert undisturbed != before

    chance = random.Random(f"{SEED} {os.environ['PYTEST_CURRENT_TEST']}")
    writes = [at for at, sql in enumerate(sent) if writes_for_good(sql)]
    of_rows = [
        at for at in writes if "__qgate_" in sent[at] and "_runs" not in sent[at] and "_meta" not in sent[at]
    ]
    last_commit = next(at for at in writes if at > of_rows[-1] and sent[at].strip().lower() == "commit")
    # In turn: amid the writes of rows, anywhere from the first lock on, and in the commit itself.
    spans = itertools.cycle([range(of_rows[0], last_commit), range(writes[0], last_commit), [last_commit]])
    for span in itertools.islice(spans, KILLS):
        at = chance.choice(span)
        restore()
        kill_during(command, at, chance.uniform(0, ends[at] - starts[at]))
        if consumer.engine.name == "postgres":
            consumer.sql("lock table fct__qgate_meta")  # The server may still be at the statement.
        if all_or_nothing:
            assert contents(consumer, "orders") in (
                [before, undisturbed] if at == last_commit else [before]
            ), sent[at]
        command()
        assert contents(consumer, "orders") == undisturbed, sent[at]


def run(consumer):
    return consumer.dbt("run", "--select", "fct")


def test_a_killed_run(consumer):
    orders(consumer)
    deliver(consumer, "d1", *lines(0, 300))
    run(consumer)
    deliver(consumer, "d2", *lines(100, 500, qty=2))
    check_kills(consumer, lambda: run(consumer))
    assert (len(facts(consumer)), len(entries(consumer))) == (450, 50)


def test_a_killed_reinsertion_into_a_ledger(consumer):
    orders(consumer, key=None)
    deliver(consumer, "d1", *lines(0, 300), *lines(0, 100))
    run(consumer)
    file = save(consumer, [{**row, "qty": "7"} for row in exported(consumer)])
    check_kills(consumer, lambda: corrections.reinsert(consumer.project, "fct", file, operator=WHO[1]))
    assert (len(facts(consumer)), entries(consumer)) == (400, [])


def test_a_killed_retain(consumer):
    consumer.source("orders")
    orders(consumer, create=False, batch=None, retention={"redact_after_days": 14, "delete_after_days": 90})
    rows = (f"{line.replace(' ', ',')},\n" for line in lines(0, 300))
    consumer.qgate("run", "fct", consumer.write("d1.csv", "id,qty,version\n" + "".join(rows)))
    with time_machine.travel(timedelta(days=15)):
        check_kills(consumer, lambda: retention.retain(consumer.project), all_or_nothing=False)
    assert (len(consumer.rows("orders")), consumer.rows("fct__qgate_raw")) == (270, [])


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("command", ["run", "reinsert"])
def test_a_connection_that_the_server_ends(consumer, command):
    orders(consumer)
    deliver(consumer, "d1", *lines(0, 30))
    run(consumer)
    file = save(consumer, [{**row, "qty": "7"} for row in exported(consumer)])
    deliver(consumer, "d2", *lines(30, 60))
    args = ("run", "fct") if command == "run" else ("reinsert", "fct", file, *WHO)
    before = contents(consumer)

    def end_the_writer(sql):
        if FILLS_FACTS.search(sql):
            holders = "select distinct pid from pg_locks where relation = 'fct'::regclass"
            assert consumer.sql(f"select pg_terminate_backend(pid, 60000) from ({holders}) h") == [(True,)]

    with statements(then=end_the_writer):
        assert "connection" in consumer.qgate(*args, status=4)
    assert contents(consumer) == before
    assert status(consumer)["run_state"] == ("failed" if command == "run" else "succeeded")
    consumer.qgate(*args)
    assert (len(facts(consumer)), len(entries(consumer))) == ((54, 6) if command == "run" else (30, 0))


@pytest.mark.engines("sqlite")
def test_a_full_disk(consumer, monkeypatch):
    def fails_when_full(*args):
        def command():
            size = (consumer.folder / "warehouse.db").stat().st_size + 8192
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
            assert "disk" in consumer.qgate(*args, status=4)

        before = contents(consumer, "orders")
        with forked(command) as process:
            assert finished(process)
        assert contents(consumer, "orders") == before
        assert consumer.sql("pragma integrity_check") == [("ok",)]
        consumer.qgate(*args)

    # The limit is on each file, so the warehouse must be the largest.
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "none")
    consumer.sql("create table ballast as select zeroblob(20000000)")
    consumer.source("orders")
    orders(consumer, create=False, batch=None)
    consumer.qgate("run", "fct", consumer.write("d1.csv", "id,qty,version\nB,1,\n"))
    rows = (f"{line.replace(' ', ',')},\n" for line in lines(0, 3000))
    fails_when_full("load", "raw.orders", consumer.write("d2.csv", "id,qty,version\n" + "".join(rows)))
    fails_when_full("run", "fct")
    file = save(consumer, [{**row, "qty": "7"} for row in exported(consumer)])
    fails_when_full("reinsert", "fct", file, *WHO)
    assert (len(facts(consumer)), entries(consumer)) == (3001, [])
    assert [state for _, state, _ in fates(consumer)] == ["succeeded", "failed", "succeeded"]


def overlap(consumer, first, second):
    """Hold `first` amid its writes until `second` asks for the lock, and let both end."""
    writing, asking = FORK.Event(), FORK.Event()

    def hold_on(sql):
        if FILLS_FACTS.search(sql) and not writing.is_set():
            writing.set()
            assert asking.wait(PATIENCE_SECONDS)
            time.sleep(0.5)

    def leader():
        with statements(then=hold_on):
            first()

    def follower():
        # On DuckDB, to connect is to ask for the lock.
        step = "set_connection_name" if consumer.engine.name == "duckdb" else "add_query"
        plain = getattr(SQLConnectionManager, step)

        def watched(manager, sql=None, *args, **kwargs):
            if step != "add_query" or "begin immediate" in sql or "lock table" in sql:
                asking.set()
            return plain(manager, sql, *args, **kwargs)

        setattr(SQLConnectionManager, step, watched)
        second()

    with forked(leader) as leading:
        assert writing.wait(PATIENCE_SECONDS)
        with forked(follower) as following:
            assert finished(leading) and finished(following)


def test_runs_and_reinsertions_at_once_take_turns(consumer):
    orders(consumer, key=None)
    deliver(consumer, "d1", *lines(0, 30))
    consumer.project.dbt("parse")
    overlap(consumer, lambda: run(consumer), lambda: run(consumer))
    assert fates(consumer) == [("d1", "succeeded", {"quarantined": 3, "loaded": 27})]

    file = save(consumer, [{**row, "qty": "7"} for row in exported(consumer)])
    deliver(consumer, "d2", *lines(0, 40))
    overlap(consumer, lambda: consumer.qgate("reinsert", "fct", file, *WHO), lambda: run(consumer))
    assert fates(consumer)[1][2] == {"decided": 3, "unchanged": 27, "quarantined": 1, "loaded": 9}

    file = save(consumer, [{**row, "qty": "7"} for row in exported(consumer)])
    overlap(
        consumer,
        lambda: consumer.dbt("run", "--select", "fct", "--full-refresh"),
        lambda: consumer.qgate("reinsert", "fct", file, *WHO),
    )
    assert facts(consumer) == sorted(line.replace(" 91", " 7") for line in lines(0, 40))
    assert (entries(consumer), status(consumer)["run_state"]) == ([], "succeeded")


@pytest.mark.engines("sqlite")
def test_status_waits_for_a_run_rather_than_call_it_failed(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1")
    consumer.project.dbt("parse")

    def ask():
        assert status(consumer)["run_state"] == "succeeded"

    overlap(consumer, lambda: run(consumer), ask)


def test_eight_gates_on_four_threads_in_an_empty_database(consumer):
    consumer.write("seeds/arrived.csv", "id,qty\nA,1\nB,99\nC,3\n")
    names = [f"gate{number}" for number in range(8)]
    for number, name in enumerate(names):
        consumer.gate(name, rules=[ID_FORMAT, QTY_RANGE], **({"key": ["id"]} if number % 2 else {}))
        consumer.write(
            f"models/{name}.sql", f"{{{{ gate_{name}() }}}} select * from {{{{ ref('arrived') }}}}"
        )
    consumer.dbt("build", "--threads", "4", "--exclude-resource-type", "test")
    assert [consumer.rows(name) for name in names] == [[("A", 1), ("C", 3)]] * 8
    assert consumer.rows("qgate_status", "gate, run_state, open_entries") == [
        (name, "succeeded", 1) for name in names
    ]
