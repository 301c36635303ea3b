"""The benchmark's order lines, its gate, and the contenders that do the same routing, on each engine."""

from typing import Any

COLUMNS = [
    "line_id",
    "order_id",
    "sku",
    "customer",
    "qty",
    "unit_price",
    "order_date",
    "status",
    "country",
    "channel",
    "note",
]
PATTERNS = {"order_id": ("ORD-", 8), "sku": ("SKU-", 5), "customer": ("C", 6)}
ENUMS = {"status": ["NEW", "PAID", "SHIPPED", "CANCELLED"], "country": ["DE", "FR", "GB", "NO", "US"]}
RANGES = {"qty": (1, 50), "unit_price": (0, 5000)}
TYPES = {"qty": "integer", "unit_price": "decimal(10,2)", "order_date": "date"}
BAD_VALUES = {
    "qty": "12abc",
    "unit_price": "-4.00",
    "order_date": "2026-02-30",
    "status": "LOST",
    "sku": "SKU-1",
}

SERIES = {
    "sqlite": "(with recursive s(n) as (select {0} union all select n + 1 from s where n < {1}) "
    "select n from s)",
    "duckdb": "generate_series({0}, {1}) as s(n)",
    "postgres": "generate_series(cast({0} as bigint), {1}) as s(n)",
    "trino": "(select a * 1000 + b as n from unnest(sequence({0} / 1000, {1} / 1000)) x(a), "
    "unnest(sequence(0, 999)) y(b) where a * 1000 + b between {0} and {1})",
}


def gate(**settings: Any) -> dict[str, Any]:
    rules = [
        *(
            {"name": f"{c}_format", "column": c, "type": "regex", "pattern": f"^{prefix}[0-9]{{{digits}}}$"}
            for c, (prefix, digits) in PATTERNS.items()
        ),
        *(
            {"name": f"{c}_range", "column": c, "type": "range", "min": a, "max": b}
            for c, (a, b) in RANGES.items()
        ),
        *(
            {"name": f"{c}_enum", "column": c, "type": "enum", "values": values}
            for c, values in ENUMS.items()
        ),
    ]
    # The source only grows, as the contenders assume too.
    whole = {
        "key": ["line_id"],
        "when_gone": "keep",
        "recheck": 0,
        "columns": TYPES,
        "rules": rules,
    } | settings
    return {name: value for name, value in whole.items() if value is not None}


def lines(
    engine: str,
    first: int,
    last: int,
    batch: str = "1",
    bad_percent: int = 1,
    extra: int = 0,
    edited: str = "1 = 0",
) -> str:
    """A query for lines `first` to `last`, as text. `batch` and `edited` are SQL over their number, n."""

    def digits(number: str, width: int) -> str:
        return f"substr(cast({10**width} + ({number}) % {10**width} as varchar), 2)"

    def pick(number: str, values: list[str]) -> str:
        branches = " ".join(f"when {index} then '{value}'" for index, value in enumerate(values))
        return f"case ({number}) % {len(values)} {branches} end"

    values = {
        # Keys come in no order, as hashes and ids from several shops do.
        "line_id": f"'L' || {digits('n * 48271', 9)}",
        "order_id": f"'ORD-' || {digits('n - n % 3', 8)}",
        "sku": f"'SKU-' || {digits('n * 31', 5)}",
        "customer": f"'C' || {digits('n * 7919', 6)}",
        "qty": "cast(1 + n % 50 as varchar)",
        "unit_price": f"cast(1 + n * 13 % 900 as varchar) || '.' || {digits('n * 7', 2)}",
        "order_date": f"'2026-' || {digits('1 + n % 12', 2)} || '-' || {digits('1 + n % 28', 2)}",
        "status": pick("n", ENUMS["status"]),
        "country": pick("n * 3", ENUMS["country"]),
        "channel": pick("n", ["web", "shop", "phone"]),
        "note": f"case when {edited} then 'edit ' else 'line ' end || cast(n as varchar)",
        **{f"extra_{index}": f"cast(n % {index + 7} as varchar)" for index in range(extra)},
    }
    for index, (column, bad) in enumerate(BAD_VALUES.items()):
        is_bad = f"n % 100 < {bad_percent} and (n % 503) % {len(BAD_VALUES)} = {index}"
        values[column] = f"case when {is_bad} then '{bad}' else {values[column]} end"
    text = "varchar" if engine == "trino" else "text"
    selected = ", ".join(f"cast({sql} as {text}) as {name}" for name, sql in values.items())
    selected = selected.replace("as varchar", f"as {text}")
    return f"select {selected}, cast({batch} as integer) as _batch from {SERIES[engine].format(first, last)}"


def _conversions(engine: str) -> dict[str, str]:
    """Each engine's quickest safe conversion, NULL where the text does not convert."""
    if engine == "sqlite":
        return {
            "qty": "case when qty <> '' and qty not glob '*[^0-9]*' then cast(qty as integer) end",
            "unit_price": "case when unit_price glob '*[0-9].[0-9][0-9]' and ltrim(unit_price, '-') "
            "not glob '*[^0-9.]*' then cast(unit_price as real) end",
            "order_date": "case when date(order_date, '+0 days') = order_date then order_date end",
        }
    if engine == "postgres":
        day = "substr(order_date, 9, 2)::int"
        month = "(substr(order_date, 1, 8) || '01')::date"
        return {
            "qty": "case when qty ~ '^-?[0-9]{1,18}$' then qty::bigint end",
            "unit_price": "case when unit_price ~ '^-?[0-9]{1,8}([.][0-9]{1,2})?$' "
            "then unit_price::numeric(10,2) end",
            "order_date": "case when order_date ~ '^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$' then "
            f"case when {day} <= 28 or extract(day from {month} + ({day} - 1)) = {day} "
            "then order_date::date end end",
        }
    types = {**TYPES, "qty": "bigint"}
    return {column: f"try_cast({column} as {kind})" for column, kind in types.items()}


def _matches(engine: str, column: str, prefix: str, digits: int) -> str:
    pattern = f"'^{prefix}[0-9]{{{digits}}}$'"
    return {
        "sqlite": f"{column} glob '{prefix}{'[0-9]' * digits}'",
        "duckdb": f"regexp_matches({column}, {pattern})",
        "postgres": f"{column} ~ {pattern}",
        "trino": f"regexp_like({column}, {pattern})",
    }[engine]


def models(engine: str, keyed: bool = True, columns: list[str] = COLUMNS) -> dict[str, str]:
    """The gated model, the three that a careful engineer would write instead, and one that checks nothing."""
    checks = {
        **{f"{c}_format": _matches(engine, c, *form) for c, form in PATTERNS.items()},
        **{f"{c}_type": f"{c}_value is not null" for c in TYPES},
        **{
            f"{c}_range": f"{c}_value is null or {c}_value between {a} and {b}"
            for c, (a, b) in RANGES.items()
        },
        **{f"{c}_enum": f"{c} in {tuple(values)}" for c, values in ENUMS.items()},
        **({"duplicate_key": "count(*) over (partition by line_id) = 1"} if keyed else {}),
    }
    reasons = "\n  || ".join(
        f"case when {check} then '' else '{name},' end" for name, check in checks.items()
    )
    values = ", ".join(f"{sql} as {column}_value" for column, sql in _conversions(engine).items())
    typed = ", ".join(f"{c}_value as {c}" if c in TYPES else c for c in columns)
    source = "{{ source('raw', 'lines') }}"
    latest = f"{source} where _batch = (select max(_batch) from {source})"
    strategy = ", incremental_strategy='merge'" if engine == "trino" else ""
    incremental = f"{{{{ config(materialized='incremental', unique_key='line_id'{strategy}) }}}}\n"
    if not keyed:  # A ledger's line is its content and its number among identical lines.
        content = " || '|' || ".join(f"coalesce({column}, '')" for column in columns)
        content = content if engine == "sqlite" else f"md5({content})"
        values += f", {content} || '#' || row_number() over (partition by {content}) as line_key"
        columns = [*columns, "line_key"]
        typed += ", line_key"
        incremental = incremental.replace("line_id", "line_key")
    flagged = "{{ ref('hand_flagged') }}"
    return {
        "gated": f"{{{{ gate_gated() }}}}\nselect * from {source}",
        "ungated": f"{incremental}select * from {latest}",
        "hand_flagged": "{{ config(materialized='table') }}\n"
        f"select c.*, {reasons} as reasons from (select s.*, {values} from (select * from {latest}) s) c",
        "hand_facts": f"{incremental}select {typed}, _batch from {flagged} where reasons = ''",
        "hand_quarantine": f"{incremental}select {', '.join(columns)}, reasons "
        f"from {flagged} where reasons <> ''",
    }
