"""Exporting the gate `fct`, editing the file and reinserting it, as a person would."""

import csv
import json

from dbt_qgate.corrections import OUTCOMES

WHO = ("--operator", "reviewer")


def exported(consumer):
    path = consumer.folder / "exported.csv"
    consumer.qgate("export", "fct", "-o", path, *WHO)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(consumer, rows, suffix=".csv"):
    path = consumer.folder / f"fixed{suffix}"
    with path.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return path


def reinsert(consumer, rows, *args, status=0):
    return consumer.json("reinsert", "fct", save(consumer, rows), *WHO, *args, status=status)


def counts(report):
    return {outcome: report[outcome] for outcome in OUTCOMES if report[outcome]}


def causes(report):
    return [row["cause"] for row in report["rows"]]


def ids(consumer):
    """Each entry's id, by `id qty`."""
    rows = consumer.sql("select id, qty, qgate_entry_id from fct__qgate_raw")
    return {f"{id} {qty}": entry_id for id, qty, entry_id in rows}


def tables(consumer, *more):
    names = ("entries", "raw", "corrections", "postings", *more)
    return [consumer.rows("fct"), *(consumer.rows(f"fct__qgate_{name}") for name in names)]
