"""Calls the judging macros, through dbt, on rows in a real table."""

import itertools
import json
import os
from types import SimpleNamespace

import pytest
from dbt_qgate.expectations.compiler import gate_spec
from dbt_qgate.expectations.spec import Gate
from support.consumer import Consumer, quote
from support.engines import ENGINES

_TABLES = itertools.count()


class Bench:
    def __init__(self, session, engine):
        self.call = session.call
        self.query = session.query
        self.engine = engine

    def table(self, columns, rows):
        """A new table with an `id`. Rows are tuples of values, or SQL text."""
        name = f"{self.engine.schema}.judged_{next(_TABLES)}"
        definitions = ", ".join(f"{quote(column)} {kind}" for column, kind in columns.items())
        if self.engine.name == "trino":
            # Its literals do not take their column's type.
            casts = [f"try_cast({{}} as {kind})" for kind in columns.values()]
            rows = [
                ", ".join(map(str.format, casts, row.split(", "))) if isinstance(row, str) else row
                for row in rows
            ]
        self.query(f"create table {name} (id integer, {definitions})")
        marks = ", ".join([self.engine.placeholder] * len(columns))
        for start in range(0, len(rows), 200):
            chunk = list(enumerate(rows[start : start + 200], start))
            tuples = ", ".join(f"({at}, {row if isinstance(row, str) else marks})" for at, row in chunk)
            values = [value for _, row in chunk if not isinstance(row, str) for value in row]
            self.query(f"insert into {name} values {tuples}", values or None)
        return name

    def bind(self, columns, /, **settings):
        spec = gate_spec("fct", Gate.model_validate(settings))
        described = [{"name": name, "data_type": kind} for name, kind in columns.items()]
        return {**spec, **self.call("bind", spec, described), "parents": {}}

    def judge(self, names, rows, *, parents=None, typed=False, **settings):
        """Each row's verdict. Every call also proves that the fast path agrees with the general one.

        With `typed`, the rows are text that a person typed for columns of those types.
        """
        columns = names if isinstance(names, dict) else dict.fromkeys(names, self.engine.text)
        gate = {**self.bind(columns, **settings), "parents": parents or {}}
        table = self.table(dict.fromkeys(columns, self.engine.text) if typed else columns, rows)
        raw, texts = [], []
        for column in gate["columns"]:
            at = column["index"]
            raw.append(
                f"{column['quoted'] if typed else self.call('raw', column, column['quoted'])} as r{at}"
            )
            texts.append(f"{self.call('canonical', column, f'j.v{at}')} as c{at}")
        judged = self.call("judged", gate, f"(select id, 1 as seq, {', '.join(raw)} from {table})", ["id"])
        self.query(f"create table {table}_judged as {judged}")
        fingerprint = self.call("fingerprint", gate["columns"], "j")
        found = self.query(
            f"select id, reasons, warnings, broken, ord, details, {', '.join(texts)}, "
            f"{fingerprint} as fingerprint from {table}_judged j order by id"
        )
        assert [row["id"] for row in found] == list(range(len(rows)))
        verdicts = [
            SimpleNamespace(
                reasons=row["reasons"].split(",") if row["reasons"] else [],
                warnings=row["warnings"].split(",") if row["warnings"] else [],
                broken=bool(row["broken"]),
                ord=row["ord"],
                details=json.loads(row["details"] or "null"),
                values=[row[f"c{column['index']}"] for column in gate["columns"]],
                fingerprint=row["fingerprint"],
            )
            for row in found
        ]
        if not typed:
            self._check_fast_path(gate, table, rows, verdicts)
        return verdicts

    def _check_fast_path(self, gate, table, rows, verdicts):
        screened, sure = self.call("screened", gate, table).values()
        answers = self.query(f"select {sure} as sure from {screened} i order by id")
        for row, verdict, answer in zip(rows, verdicts, answers, strict=True):
            verdict.sure = answer["sure"]
            assert verdict.sure in (True, False), row
            assert not (verdict.sure and (verdict.reasons or verdict.warnings)), (row, verdict)
        values, sure_values, same = [], [], []
        for column in gate["columns"]:
            own, at = f"i.{column['quoted']}", column["index"]
            values.append(f"{self.call('value', column, own)} as v{at}")
            sure_values.append(f"{self.call('sure_value', column, own)} as v{at}")
            same.append(f"{self.call('surely_same', column, own, f'j.v{at}')} as s{at}")
        texts = [self.call("canonical", column, f"v{column['index']}") for column in gate["columns"]]
        listed = ", ".join(f"{text} as c{at}" for at, text in enumerate(texts))
        for suffix, picked, where in (("value", values, "true"), ("sure", sure_values, sure)):
            self.query(
                f"create table {table}_{suffix} as "
                f"select id, {', '.join(picked)} from {screened} i where {where}"
            )
            for row in self.query(f"select id, {listed} from {table}_{suffix}"):
                at, *found = row.values()
                for column, value, expected in zip(gate["columns"], found, verdicts[at].values, strict=True):
                    unconverted = not column["declared"] and _failed_type(column, verdicts[at])
                    assert value == expected or unconverted, (suffix, column["name"], rows[at])
        for row in self.query(
            f"select id, {', '.join(same)} from {table} i join {table}_judged j using (id)"
        ):
            at, *found = row.values()
            if verdicts[at].reasons != ["malformed_row"]:
                expected = [not _failed_type(column, verdicts[at]) for column in gate["columns"]]
                assert list(map(bool, found)) == expected, rows[at]


def _failed_type(column, verdict):
    return f"{column['name']}_type".lower() in map(str.lower, verdict.reasons)


@pytest.fixture(scope="session")
def consumers(package, tmp_path_factory):
    """One parsed project for each engine: starting dbt takes far longer than these tests do."""
    made = {}

    def consumer(name):
        if name not in made:
            folder = tmp_path_factory.mktemp(f"judging_{name}")
            made[name] = Consumer(folder, ENGINES[name](folder), package)
            made[name].write("expectations.yml", {"gates": {}})
        return made[name]

    yield consumer
    for made_one in made.values():
        made_one.engine.drop()


@pytest.fixture
def bench(engine_name, consumers):
    if reason := ENGINES[engine_name].unavailable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{engine_name}: {reason}")
    consumer = consumers(engine_name)
    with consumer.project.session() as session:
        # No verdict may depend on the session's zone. Compiling queries this small only costs time.
        if engine_name in ("duckdb", "postgres"):
            session.query("set timezone = 'America/New_York'")
        if engine_name == "postgres":
            session.query("set jit = off")
        yield Bench(session, consumer.engine)
