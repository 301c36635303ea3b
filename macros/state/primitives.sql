{# What an engine must say about storage. The defaults are standard SQL with transactions. #}

{# Without them, an engine locks with lease.sql and applies with plans.sql. #}
{% macro has_transactions() %}{{ return(adapter.dispatch('qgate_has_transactions', 'qgate')()) }}{% endmacro %}
{% macro default__qgate_has_transactions() %}{{ return(true) }}{% endmacro %}

{% macro apply(gate, writes) %}{% do adapter.dispatch('qgate_apply', 'qgate')(gate, writes) %}{% endmacro %}
{% macro default__qgate_apply(gate, writes) %}
  {% set waiting = [] %}
  {% for write in writes %}
    {% if write.get('rows') is none %}
      {% do waiting.append(write.sql) %}
    {% else %}
      {% do qgate.execute_all(gate, waiting) %}
      {% do waiting.clear() %}
      {% do qgate.run_counted(gate, write) %}
    {% endif %}
    {% do waiting.extend(write.get('then', [])) %}
  {% endfor %}
  {% do qgate.execute_all(gate, waiting) %}
{% endmacro %}

{# Runs a statement, and returns how many rows it wrote. #}
{% macro affected_rows(sql) %}{{ return(adapter.dispatch('qgate_affected_rows', 'qgate')(sql) | int) }}{% endmacro %}
{% macro default__qgate_affected_rows(sql) %}
  {{ return(adapter.execute(sql, auto_begin=true)[0].rows_affected) }}
{% endmacro %}

{# Whether one call can carry several statements. #}
{% macro takes_scripts() %}{{ return(adapter.dispatch('qgate_takes_scripts', 'qgate')()) }}{% endmacro %}
{% macro default__qgate_takes_scripts() %}{{ return(false) }}{% endmacro %}

{# Begins the transaction that holds the gate's lock. #}
{% macro lock(gate, shared) %}{% do adapter.dispatch('qgate_lock', 'qgate')(gate, shared) %}{% endmacro %}
{% macro default__qgate_lock(gate, shared) %}
  {% do exceptions.raise_compiler_error(
    'qgate runs on SQLite, DuckDB, PostgreSQL and Trino. This target is another engine.') %}
{% endmacro %}

{# The same, before the state tables exist. #}
{% macro lock_creation(gate) %}{% do adapter.dispatch('qgate_lock_creation', 'qgate')(gate) %}{% endmacro %}
{% macro default__qgate_lock_creation(gate) %}{% do qgate.lock(gate, false) %}{% endmacro %}

{# Sets the engine up for large statements, until the transaction ends. Returns what `untune` needs to take that back.
   `lock` does it, unless the gate `has_hooks`, which must see the user's own settings. #}
{% macro tune(gate) %}{{ return(adapter.dispatch('qgate_tune', 'qgate')(gate)) }}{% endmacro %}
{% macro default__qgate_tune(gate) %}{{ return([]) }}{% endmacro %}

{% macro untune(settings) %}{% do adapter.dispatch('qgate_untune', 'qgate')(settings) if settings %}{% endmacro %}
{% macro default__qgate_untune(settings) %}{% endmacro %}

{# Begins work that keeps nothing. Returns the gate, `read_only` if the session may not even make a work table. #}
{% macro begin_reading(gate) %}{{ return(adapter.dispatch('qgate_begin_reading', 'qgate')(gate)) }}{% endmacro %}
{% macro default__qgate_begin_reading(gate) %}{{ return(gate) }}{% endmacro %}

{# The column names of {relation, database, schema, name}, if it is a table whose rows this engine stores and can hold
   still for the transaction. Otherwise none of them. An engine gives a query for `name`. #}
{% macro base_columns(table) %}
  {% set sql = adapter.dispatch('qgate_base_columns', 'qgate')(table) %}
  {{ return(qgate.rows_of(sql) | map(attribute='name') | list if sql else []) }}
{% endmacro %}
{% macro default__qgate_base_columns(table) %}{{ return(none) }}{% endmacro %}

{# Such a table, held to its present rows; none if it cannot be. A transaction does that by itself. #}
{% macro at_snapshot(table) %}{{ return(adapter.dispatch('qgate_at_snapshot', 'qgate')(table)) }}{% endmacro %}
{% macro default__qgate_at_snapshot(table) %}{{ return(table) }}{% endmacro %}

{# The model's columns, in the types that `describe` gave. #}
{% macro model_columns(gate, alias, to_store=false) %}
  {{ return(adapter.dispatch('qgate_model_columns', 'qgate')(gate, alias, to_store)) }}
{% endmacro %}
{% macro default__qgate_model_columns(gate, alias, to_store) %}{{ return(alias ~ '.*') }}{% endmacro %}

{# A query's columns: [{name, data_type}]. #}
{% macro describe(sql) %}{{ return(adapter.dispatch('qgate_describe', 'qgate')(sql)) }}{% endmacro %}

{% macro same_type(a, b) %}
  {{ return(a | lower == b | lower or adapter.dispatch('qgate_same_type', 'qgate')(a, b)) }}
{% endmacro %}
{% macro default__qgate_same_type(a, b) %}
  {% set columns = qgate.describe('select cast(null as ' ~ a ~ ') as a, cast(null as ' ~ b ~ ') as b') %}
  {{ return(columns[0].data_type == columns[1].data_type) }}
{% endmacro %}

{% macro retyped(expression, type) %}
  {{ return(adapter.dispatch('qgate_retyped', 'qgate')(expression, type)) }}
{% endmacro %}
{% macro default__qgate_retyped(expression, type) %}
  {{ return('cast(' ~ expression ~ ' as ' ~ type ~ ')') }}
{% endmacro %}

{# Which of `names` are in the relation's schema now, whatever dbt's cache says: {lower-case name: table or view}. #}
{% macro existing_tables(relation, names) %}
  {% set literals = [] %}
  {% for name in names %}
    {% do literals.append(qgate.literal(name)) %}
  {% endfor %}
  {% set found = {} %}
  {% for row in qgate.rows_of(adapter.dispatch('qgate_existing_tables', 'qgate')(relation, literals)) %}
    {% do found.update({row.name | lower: 'table' if 'table' in row.kind | lower else row.kind | lower}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
{% macro default__qgate_existing_tables(relation, literals) %}
  select table_name as name, table_type as kind from information_schema.tables
  where lower(table_catalog) = lower({{ qgate.literal(relation.database) }})
    and lower(table_schema) = lower({{ qgate.literal(relation.schema) }})
    and lower(table_name) in (lower({{ literals | join('), lower(') }}))
{% endmacro %}

{% macro create_table(table, types, how='table if not exists') %}
  create {{ how }} {{ table }} ({% for name, type in types.items() %}{{ name }} {{ type }}{{ ', '
    if not loop.last }}{% endfor %})
  {%- for statement in qgate.replica_identity(table) %}; {{ statement }}{% endfor %}
{% endmacro %}

{# Statements that let a table's rows be updated and deleted while it is replicated. They can be repeated. #}
{% macro replica_identity(table) %}
  {{ return(adapter.dispatch('qgate_replica_identity', 'qgate')(table)) }}
{% endmacro %}
{% macro default__qgate_replica_identity(table) %}{{ return([]) }}{% endmacro %}

{# Statements that give an empty table other columns. #}
{% macro reshape_table(table, types) %}
  {{ return(adapter.dispatch('qgate_reshape_table', 'qgate')(table, types)) }}
{% endmacro %}
{% macro default__qgate_reshape_table(table, types) %}
  {{ return([qgate.drop(table, 'table'), qgate.create_table(table, types)]) }}
{% endmacro %}

{% macro add_columns(table, names, type) %}
  {% set statements = [] %}
  {% for name in names %}
    {% do statements.append(adapter.dispatch('qgate_add_column', 'qgate')(table, qgate.quote(name) ~ ' ' ~ type)) %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}

{% macro default__qgate_add_column(table, definition) %}
  {{ return('alter table ' ~ table ~ ' add column ' ~ definition) }}
{% endmacro %}

{% macro rename_column(table, old, new) %}
  {{ return(adapter.dispatch('qgate_rename_column', 'qgate')(table, qgate.quote(old) ~ ' to ' ~ qgate.quote(new))) }}
{% endmacro %}
{% macro default__qgate_rename_column(table, names) %}
  {{ return('alter table ' ~ table ~ ' rename column ' ~ names) }}
{% endmacro %}

{% macro schema_ddl(relation) %}
  {{ return(adapter.dispatch('qgate_schema_ddl', 'qgate')(relation.without_identifier())) }}
{% endmacro %}
{% macro default__qgate_schema_ddl(schema) %}{{ return(['create schema if not exists ' ~ schema]) }}{% endmacro %}

{# An aggregate, as text, that changes with any of these columns' values and not with the order of the rows. #}
{% macro digest(columns, alias) %}
  {{ return(qgate.as_text(adapter.dispatch('qgate_digest', 'qgate')(columns, alias) if columns else 'count(*)')) }}
{% endmacro %}
{% macro default__qgate_digest(columns, alias) %}{% do qgate._unsupported('digest') %}{% endmacro %}

{# What the model's config adds to its CREATE TABLE, such as partitioning. #}
{% macro table_options() %}{{ return(adapter.dispatch('qgate_table_options', 'qgate')()) }}{% endmacro %}
{% macro default__qgate_table_options() %}{{ return('') }}{% endmacro %}

{% macro drop(relation, kind) %}{{ return(adapter.dispatch('qgate_drop', 'qgate')(relation, kind)) }}{% endmacro %}
{% macro default__qgate_drop(relation, kind) %}{{ return('drop ' ~ kind ~ ' ' ~ relation) }}{% endmacro %}

{# A list of statements: none on an engine that does better without indexes. `beside` gives the schema.
   `any_length` is for one column of text that may be long, and is only looked up by equality. #}
{% macro create_index(beside, table, name, columns, any_length=false) %}
  {{ return(adapter.dispatch('qgate_create_index', 'qgate')(beside, table, name, columns, any_length)) }}
{% endmacro %}
{% macro default__qgate_create_index(beside, table, name, columns, any_length) %}{{ return([]) }}{% endmacro %}

{% macro _key_index(gate) %}
  {% set parts = [] %}
  {% for column in gate.key_columns %}
    {% do parts.append(qgate.null_safe_index_part(column.quoted) if column.optional else column.quoted) %}
  {% endfor %}
  {{ return({'name': qgate.prefix_for(gate.relation.identifier) ~ local_md5(parts | join(', '))[:8], 'parts': parts}) }}
{% endmacro %}

{# Writes that index the fact table by its key, however long, unless it has that index. #}
{% macro key_index(gate) %}
  {{ return(qgate.as_writes(adapter.dispatch('qgate_create_key_index', 'qgate')(gate, qgate._key_index(gate)))) }}
{% endmacro %}
{% macro default__qgate_create_key_index(gate, index) %}
  {{ return(qgate.create_index(gate.relation, gate.relation.identifier, index.name, index.parts | join(', '))) }}
{% endmacro %}

{# `write`, which adds facts, among the writes that make room in the key's index. `values` is the key's parts over
   `rows`, a relation with its alias that has at least the rows to be added. #}
{% macro with_room_for_keys(gate, write, values, rows) %}
  {% set drops = adapter.dispatch('qgate_drop_outgrown_index', 'qgate')(gate, qgate._key_index(gate), values, rows) %}
  {{ return(qgate.as_writes(drops) + [write] + (qgate.key_index(gate) if drops else [])) }}
{% endmacro %}
{% macro default__qgate_drop_outgrown_index(gate, index, values, rows) %}{{ return([]) }}{% endmacro %}

{# What an index must hold for `same` to use it. #}
{% macro null_safe_index_part(column) %}
  {{ return(adapter.dispatch('qgate_null_safe_index_part', 'qgate')(column)) }}
{% endmacro %}
{% macro default__qgate_null_safe_index_part(column) %}{{ return(column) }}{% endmacro %}

{% macro work_table(gate, name) %}{{ return(adapter.dispatch('qgate_work_table', 'qgate')(gate, name)) }}{% endmacro %}
{% macro default__qgate_work_table(gate, name) %}{{ return('qgate_' ~ name) }}{% endmacro %}

{% macro create_work(table, sql, index, probed) %}
  {{ return(adapter.dispatch('qgate_create_work', 'qgate')(table, sql, index, probed)) }}
{% endmacro %}
{% macro default__qgate_create_work(table, sql, index, probed) %}
  {{ return(['create temporary table ' ~ table ~ ' as\n' ~ sql]) }}
{% endmacro %}

{# The facts `f`, or fewer: at least those that meet `condition` with one of `rows`, of which there are `count`. #}
{% macro narrowed(gate, rows, count, condition) %}
  {{ return(adapter.dispatch('qgate_narrowed', 'qgate')(gate, rows, count, condition)) }}
{% endmacro %}
{% macro default__qgate_narrowed(gate, rows, count, condition) %}{{ return(gate.facts) }}{% endmacro %}

{% macro default__qgate_update_from(table, assignments, rows, condition) -%}
  update {{ table }} as t set {{ assignments }} from {{ rows }} p where {{ condition }}
{%- endmacro %}

{# Writes that refresh the planner's statistics. #}
{% macro analyze(tables) %}
  {{ return(adapter.dispatch('qgate_analyze', 'qgate')(tables) if tables else []) }}
{% endmacro %}
{% macro default__qgate_analyze(tables) %}{{ return([]) }}{% endmacro %}

{# A relation of literal rows. #}
{% macro inline_rows(names, rows) %}
  {{ return(adapter.dispatch('qgate_inline_rows', 'qgate')(names, rows)) }}
{% endmacro %}
{% macro default__qgate_inline_rows(names, rows) -%}
  (select * from (values {% for row in rows %}({{ row | join(', ') }}){{ ', ' if not loop.last }}{% endfor %}) as inline
    ({{ names | join(', ') }}))
{%- endmacro %}

{# Whether a column's `batch_text` is one of `texts`, in a form that can use the column's index. #}
{% macro is_one_of(column, type, texts) %}
  {{ return(adapter.dispatch('qgate_is_one_of', 'qgate')(column, type, texts)) }}
{% endmacro %}
{% macro default__qgate_is_one_of(column, type, texts) -%}
  ({{ column }} in (
    {%- for text in texts %}cast({{ qgate.literal(text) }} as {{ type }}){{ ', ' if not loop.last }}{% endfor %})
  {%- if not qgate._has_one_spelling(qgate.kind_of(type)) %} and {{ qgate._spelled_as(column, type, texts) }}
  {%- endif %})
{%- endmacro %}

{% macro _spelled_as(column, type, texts) %}
  {{ return(qgate.batch_text({'source_type': type}, column) ~ ' in (' ~ qgate.literals(texts) ~ ')') }}
{% endmacro %}

{# A work table's query, with a `rowid` that no two rows share. One process numbers the rows, but several may work them
   out. #}
{% macro with_rowid(sql) %}{{ return(adapter.dispatch('qgate_with_rowid', 'qgate')(sql)) }}{% endmacro %}
{% macro default__qgate_with_rowid(sql) %}
  {{ return('select row_number() over () as rowid, n.* from (' ~ sql ~ ' ' ~ qgate.dialect().evaluate_once ~ ') n') }}
{% endmacro %}

{# `insert_from` for an empty table that this transaction has made, of these `types` and nothing more. #}
{% macro fill_new_table(table, types, values, rows) %}
  {{ return(adapter.dispatch('qgate_fill_new_table', 'qgate')(table, types, values, rows)) }}
{% endmacro %}
{% macro default__qgate_fill_new_table(table, types, values, rows) %}
  {{ return(qgate.insert_from(table, values, rows)) }}
{% endmacro %}

{% macro time_type() %}{{ return(adapter.dispatch('qgate_time_type', 'qgate')()) }}{% endmacro %}
{% macro default__qgate_time_type() %}{{ return('timestamp with time zone') }}{% endmacro %}

{% macro time_literal(moment) %}
  {{ return(
    "cast('" ~ moment.astimezone(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S.%f') ~ "+00:00' as " ~ qgate.time_type()
    ~ ')') }}
{% endmacro %}
