"""One small project, built gated and as plain tables, through random changes to its sources and its SQL.

For an order that breaks the rule, the plain side takes its row of the build before, if there was one, as
the last good version stays. The two sides must then be equal, and the gate must hold just those orders.
QGATE_SOAK_SEED picks other changes.
"""

import os
from collections import Counter
from random import Random

from support.orders import QTY_RANGE

ROUNDS = {"sqlite": 8, "duckdb": 5, "postgres": 5, "trino": 3}
SEED = int(os.environ.get("QGATE_SOAK_SEED", "0"))

# Each model's SQL, in each of its edits. `@name` is that model on the same side.
MODELS = {
    "staging": [
        "select id, day, customer, qty, cur, note from @orders",
        "select id, day, customer, qty, upper(cur) as cur, note from @orders",
        "select id, day, customer, qty, cur, coalesce(note, 'none') as note from @orders where day <> 'd1'",
    ],
    "joined": [
        "select o.id, day, qty, cur, region from @staging o join @customers c on c.id = o.customer",
        "select o.id, day, qty, cur, region from @staging o left join @customers c on c.id = o.customer",
    ],
    "totals": [
        "select day, cur, cast(sum(qty) as integer) as qty from @joined group by day, cur",
        "select day, cur, cast(max(qty) as integer) as qty from @joined group by day, cur",
    ],
    # Without a key, and with many identical lines.
    "lines": ["select day, region from @joined", "select day, lower(region) as region from @joined"],
}
GATES = {
    "staging": {"key": ["id"], "batch": "day", "rules": [QTY_RANGE]},
    "joined": {"key": ["id"]},
    "totals": {},
    "lines": {"batch": "day", "repeats": "post"},
}
NEVER_STOPS = {"max_ratio": 1, "max_deleted": 1}
ORDER = ("id", "day", "customer", "qty", "cur", "note")
SNAPSHOT = """{{% snapshot {side}_history %}}
{{{{ config(target_schema=target.schema, unique_key='id', strategy='check', check_cols='all',
    hard_deletes='invalidate') }}}}
select * from {{{{ ref('{side}_joined') }}}}
{{% endsnapshot %}}
"""
# dbt-sqlite's own calls md5, which SQLite lacks.
SNAPSHOT_ID = (
    """{% macro sqlite__snapshot_hash_arguments(args) %}{{ args | join(" || '|' || ") }}{% endmacro %}"""
)


class Shop:
    """The sources and the SQL, as upstream and the project's author change them."""

    def __init__(self, consumer, random):
        self.consumer, self.random = consumer, random
        self.orders, self.customers, self.last_id = {}, {1: "North", 2: "South", 3: None}, 0
        self.edits = dict.fromkeys(MODELS, 0)
        text = consumer.engine.text
        types = ("integer", text, "integer", "integer", text, text)
        consumer.source("orders", dict(zip(ORDER, types, strict=True)))
        consumer.source("customers", {"id": "integer", "region": text})
        consumer.source("earlier", dict(zip(ORDER, types, strict=True)))
        for side in ("gated", "plain"):
            consumer.write(f"snapshots/{side}_history.sql", SNAPSHOT.format(side=side))
        consumer.write("macros/snapshot_id.sql", SNAPSHOT_ID)
        for name, settings in GATES.items():
            consumer.gate(f"gated_{name}", when_gone="delete", stop=NEVER_STOPS, **settings)

    def _cells(self, bad_rows):
        one = self.random.choice
        return {
            "day": one(["d1", "d2", "d3", "d4"]),
            "customer": one([1, 2, 3, 4]),
            "qty": one([1, 2, 3, 5] + [99] * 2 * bad_rows),
            "cur": one(["eur", "usd", "EUR"]),
            "note": one([None, "", "gift"]),
        }

    def change(self, bad_rows):
        random = self.random
        for id in random.sample(sorted(self.orders), len(self.orders) // 5):
            del self.orders[id]
        for id in random.sample(sorted(self.orders), len(self.orders) // 2):
            self.orders[id] |= dict(random.sample(sorted(self._cells(bad_rows).items()), 2))
        for _ in range(4 if self.orders else 16):
            self.last_id += 1
            self.orders[self.last_id] = {"id": self.last_id, **self._cells(bad_rows)}
        self.customers.pop(random.randint(1, 4), None)
        self.customers[random.randint(1, 4)] = random.choice(["North", "South", "West", None])

    def edit_sql(self):
        for name in self.random.sample(sorted(MODELS), 2):
            self.edits[name] = (self.edits[name] + 1) % len(MODELS[name])

    def held(self):
        return sorted(id for id, order in self._selected().items() if order["qty"] > QTY_RANGE["max"])

    def _selected(self):
        leaves_out_d1 = "'d1'" in MODELS["staging"][self.edits["staging"]]
        return {
            id: order for id, order in self.orders.items() if not (leaves_out_d1 and order["day"] == "d1")
        }

    def publish(self):
        for table, rows in (
            ("orders", [[order[name] for name in ORDER] for order in self.orders.values()]),
            ("customers", list(self.customers.items())),
        ):
            self.consumer.sql(f"delete from {table}")
            self.consumer.deliver(table, *rows)
        for side in ("gated", "plain"):
            for name, edits in MODELS.items():
                self.consumer.write(
                    f"models/{side}_{name}.sql", self._model(side, name, edits[self.edits[name]])
                )

    def _model(self, side, name, sql):
        for table in ("orders", "customers"):
            sql = sql.replace(f"@{table}", f"{{{{ source('raw', '{table}') }}}}")
        for other in MODELS:
            sql = sql.replace(f"@{other}", f"{{{{ ref('{side}_{other}') }}}}")
        if side == "gated":
            return f"{{{{ gate_gated_{name}() }}}}\n{sql}\n"
        if name == "staging" and (held := ", ".join(map(str, self.held()))):
            stays = f"select * from {{{{ source('raw', 'earlier') }}}} where id in ({held})"
            sql = f"select * from ({sql}) selected where id not in ({held}) union all {stays}"
        return f"{{{{ config(materialized='table') }}}}\n{sql}\n"


def test_a_gated_project_equals_its_plain_tables_less_what_is_held(consumer):
    rounds = ROUNDS[consumer.engine.name]
    shop = Shop(consumer, Random(SEED * len(ROUNDS) + list(ROUNDS).index(consumer.engine.name)))
    ever_held, ever_stayed = set(), set()

    for number in range(rounds):
        shop.change(bad_rows=number >= rounds // 2)
        if number % 2:
            shop.edit_sql()
        shop.publish()
        consumer.dbt("build", "--select", "package:shop", "--exclude-resource-type", "test")

        for name in MODELS:
            assert rows(consumer, f"gated_{name}") == rows(consumer, f"plain_{name}"), (
                f"{name}, round {number}"
            )
        versions = "id, day, qty, cur, region, dbt_valid_to is null"
        assert rows(consumer, "gated_history", versions) == rows(consumer, "plain_history", versions)
        listed = consumer.json("list", "gated_staging")
        assert sorted(int(entry["key"]["id"]) for entry in listed) == shop.held()

        ever_held |= {*shop.held()}
        ever_stayed |= {*shop.held()} & {id for (id,) in consumer.sql("select id from gated_staging")}
        consumer.sql("delete from earlier")
        consumer.sql("insert into earlier select * from plain_staging")

    assert SEED or ever_held > ever_stayed > set(), "no order was held both with and without a good version"


def rows(consumer, table, columns="*"):
    return Counter(consumer.sql(f"select {columns} from {table}"))
