"""All that the gate `fct` has stored: to compare it, and to put it back."""

STATE = (
    "meta runs batches reasons entries events raw corrections replaced parked places postings marks arrivals"
)
TABLES = ["fct", *(f"fct__qgate_{name}" for name in STATE.split())]


def contents(consumer, *more):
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
        "marks": "select row_key, seq, is_deleted from fct__qgate_marks",
        "replaced": "select id, qty from fct__qgate_replaced",
        "parked": "select qgate_stop, qgate_fingerprint from fct__qgate_parked",
        "arrivals": "select row_key, seq, occurrence from fct__qgate_arrivals",
    }
    queries |= {table: f"select * from {table}" for table in more}
    if consumer.engine.name == "trino":
        queries["tables"] = "show tables"
        queries["state"] = f"show tables from {consumer.engine.schema}_qgate"
    return {name: sorted(consumer.sql(sql), key=repr) for name, sql in queries.items()}


def restorer(consumer, *more, replaces_facts=False):
    """A function that puts the gate's tables back as they are now."""
    copied, steps = [*TABLES, *more], []
    if consumer.engine.name == "trino":
        copied = ["fct"] * replaces_facts + list(more)
        for table in TABLES[replaces_facts:]:
            ((snapshot,),) = consumer.sql(f'select snapshot_id from "{table}$refs"')
            schema = consumer.engine.schema + "_qgate" * (table != "fct")
            steps.append(f"call system.rollback_to_snapshot('{schema}', '{table}', {snapshot})")
    for table in copied:
        consumer.sql(f"create table saved_{table} as select * from {table}")
        steps += [f"delete from {table}", f"insert into {table} select * from saved_{table}"]
    return lambda: [consumer.sql(step) for step in steps]
