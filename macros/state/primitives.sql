{# What an engine must say about storage. The defaults are standard SQL with transactions. #}

{# Without them, an engine locks with lease.sql and applies with plans.sql. #}
{% macro has_transactions() %}{{ return(adapter.dispatch('has_transactions', 'qgate')()) }}{% endmacro %}
{% macro default__has_transactions() %}{{ return(true) }}{% endmacro %}

{% macro apply(gate, writes) %}{% do adapter.dispatch('apply', 'qgate')(gate, writes) %}{% endmacro %}
{% macro default__apply(gate, writes) %}
  {% do qgate.execute_all(gate, writes | map(attribute='sql') | list) %}
{% endmacro %}

{# Whether one call can carry several statements. #}
{% macro takes_scripts() %}{{ return(adapter.dispatch('takes_scripts', 'qgate')()) }}{% endmacro %}
{% macro default__takes_scripts() %}{{ return(false) }}{% endmacro %}

{# Begins the transaction that holds the gate's lock. #}
{% macro lock(gate, shared) %}{% do adapter.dispatch('lock', 'qgate')(gate, shared) %}{% endmacro %}
{% macro default__lock(gate, shared) %}
  {% do exceptions.raise_compiler_error('qgate runs on SQLite, DuckDB, PostgreSQL and Trino. This target is another engine.') %}
{% endmacro %}

{# The same, before the state tables exist. #}
{% macro lock_creation(gate) %}{% do adapter.dispatch('lock_creation', 'qgate')(gate) %}{% endmacro %}
{% macro default__lock_creation(gate) %}{% do qgate.lock(gate, false) %}{% endmacro %}

{# A model's SQL, held to the present state of its source where the engine needs that and can do it. #}
{% macro pinned(sql) %}{{ return(adapter.dispatch('pinned', 'qgate')(sql)) }}{% endmacro %}
{% macro default__pinned(sql) %}{{ return(sql) }}{% endmacro %}

{# Whether the table that this SQL picks from gives the same rows each time that one run reads it. #}
{% macro reads_repeat(sql) %}{{ return(adapter.dispatch('reads_repeat', 'qgate')(sql)) }}{% endmacro %}
{% macro default__reads_repeat(sql) %}{{ return(true) }}{% endmacro %}

{# The model's columns, in the types that `describe` gave. #}
{% macro model_columns(gate, alias) %}{{ return(adapter.dispatch('model_columns', 'qgate')(gate, alias)) }}{% endmacro %}
{% macro default__model_columns(gate, alias) %}{{ return(alias ~ '.*') }}{% endmacro %}

{# A query's columns: [{name, data_type}]. #}
{% macro describe(sql) %}{{ return(adapter.dispatch('describe', 'qgate')(sql)) }}{% endmacro %}

{% macro same_type(a, b) %}
  {{ return(a | lower == b | lower or adapter.dispatch('same_type', 'qgate')(a, b)) }}
{% endmacro %}
{% macro default__same_type(a, b) %}
  {% set columns = qgate.describe('select cast(null as ' ~ a ~ ') as a, cast(null as ' ~ b ~ ') as b') %}
  {{ return(columns[0].data_type == columns[1].data_type) }}
{% endmacro %}

{% macro retyped(expression, type) %}{{ return(adapter.dispatch('retyped', 'qgate')(expression, type)) }}{% endmacro %}
{% macro default__retyped(expression, type) %}{{ return('cast(' ~ expression ~ ' as ' ~ type ~ ')') }}{% endmacro %}

{# Which of `names` are in the relation's schema now, whatever dbt's cache says: {lower-case name: table or view}. #}
{% macro existing_tables(relation, names) %}
  {% set literals = [] %}
  {% for name in names %}
    {% do literals.append(qgate.literal(name)) %}
  {% endfor %}
  {% set found = {} %}
  {% for row in qgate.rows_of(adapter.dispatch('existing_tables', 'qgate')(relation, literals)) %}
    {% do found.update({row.name | lower: 'table' if 'table' in row.kind | lower else row.kind | lower}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
{% macro default__existing_tables(relation, literals) %}
  select table_name as name, table_type as kind from information_schema.tables
  where lower(table_catalog) = lower({{ qgate.literal(relation.database) }}) and lower(table_schema) = lower({{ qgate.literal(relation.schema) }})
    and lower(table_name) in (lower({{ literals | join('), lower(') }}))
{% endmacro %}

{% macro create_table(table, types) %}
  create table if not exists {{ table }} ({% for name, type in types.items() %}{{ name }} {{ type }}{{ ', ' if not loop.last }}{% endfor %})
{% endmacro %}

{# Statements that give an empty table other columns. #}
{% macro reshape_table(table, types) %}{{ return(adapter.dispatch('reshape_table', 'qgate')(table, types)) }}{% endmacro %}
{% macro default__reshape_table(table, types) %}{{ return([qgate.drop(table, 'table'), qgate.create_table(table, types)]) }}{% endmacro %}

{% macro add_columns(table, names, type) %}
  {% set statements = [] %}
  {% for name in names %}
    {% do statements.append(adapter.dispatch('add_column', 'qgate')(table, qgate.quote(name) ~ ' ' ~ type)) %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}

{% macro default__add_column(table, definition) %}{{ return('alter table ' ~ table ~ ' add column ' ~ definition) }}{% endmacro %}

{# What the model's config adds to its CREATE TABLE, such as partitioning. #}
{% macro table_options() %}{{ return(adapter.dispatch('table_options', 'qgate')()) }}{% endmacro %}
{% macro default__table_options() %}{{ return('') }}{% endmacro %}

{% macro drop(relation, kind) %}{{ return(adapter.dispatch('drop', 'qgate')(relation, kind)) }}{% endmacro %}
{% macro default__drop(relation, kind) %}{{ return('drop ' ~ kind ~ ' ' ~ relation) }}{% endmacro %}

{# A list of statements: none on an engine that does better without indexes. `beside` gives the schema. #}
{% macro create_index(beside, table, name, columns) %}
  {{ return(adapter.dispatch('create_index', 'qgate')(beside, table, name, columns)) }}
{% endmacro %}
{% macro default__create_index(beside, table, name, columns) %}{{ return([]) }}{% endmacro %}

{# What an index must hold for `same` to use it. #}
{% macro null_safe_index_part(column) %}{{ return(adapter.dispatch('null_safe_index_part', 'qgate')(column)) }}{% endmacro %}
{% macro default__null_safe_index_part(column) %}{{ return(column) }}{% endmacro %}

{% macro work_table(gate, name) %}{{ return(adapter.dispatch('work_table', 'qgate')(gate, name)) }}{% endmacro %}
{% macro default__work_table(gate, name) %}{{ return('qgate_' ~ name) }}{% endmacro %}

{% macro create_work(table, sql, index, probed) %}{{ return(adapter.dispatch('create_work', 'qgate')(table, sql, index, probed)) }}{% endmacro %}
{% macro default__create_work(table, sql, index, probed) %}{{ return(['create temporary table ' ~ table ~ ' as\n' ~ sql]) }}{% endmacro %}

{# The facts `f`, or fewer: at least those that meet `condition` with one of `rows`, of which there are `count`. #}
{% macro narrowed(gate, rows, count, condition) %}{{ return(adapter.dispatch('narrowed', 'qgate')(gate, rows, count, condition)) }}{% endmacro %}
{% macro default__narrowed(gate, rows, count, condition) %}{{ return(gate.facts) }}{% endmacro %}

{% macro default__update_from(table, assignments, rows, condition) -%}
  update {{ table }} as t set {{ assignments }} from {{ rows }} p where {{ condition }}
{%- endmacro %}

{# Writes that refresh the planner's statistics. #}
{% macro default__analyze(tables) %}{{ return([]) }}{% endmacro %}

{# A relation of literal rows. #}
{% macro inline_rows(names, rows) %}{{ return(adapter.dispatch('inline_rows', 'qgate')(names, rows)) }}{% endmacro %}
{% macro default__inline_rows(names, rows) -%}
  (select * from (values {% for row in rows %}({{ row | join(', ') }}){{ ', ' if not loop.last }}{% endfor %}) as inline ({{ names | join(', ') }}))
{%- endmacro %}

{# Whether a column's value, as text, is one of `texts`, in a form that can use the column's index. #}
{% macro is_one_of(column, type, texts) %}{{ return(adapter.dispatch('is_one_of', 'qgate')(column, type, texts)) }}{% endmacro %}
{% macro default__is_one_of(column, type, texts) -%}
  {{ column }} in ({% for text in texts %}cast({{ qgate.literal(text) }} as {{ type }}){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# A work table's query, with a `rowid` that no two rows share. One process numbers the rows, but several may work them out. #}
{% macro with_rowid(sql) %}{{ return(adapter.dispatch('with_rowid', 'qgate')(sql)) }}{% endmacro %}
{% macro default__with_rowid(sql) %}
  {{ return('select row_number() over () as rowid, n.* from (' ~ sql ~ ' ' ~ qgate.dialect().evaluate_once ~ ') n') }}
{% endmacro %}

{# `insert_from` for an empty table that this transaction has made, of these `types` and nothing more. #}
{% macro fill_new_table(table, types, values, rows) %}
  {{ return(adapter.dispatch('fill_new_table', 'qgate')(table, types, values, rows)) }}
{% endmacro %}
{% macro default__fill_new_table(table, types, values, rows) %}{{ return(qgate.insert_from(table, values, rows)) }}{% endmacro %}

{% macro time_type() %}{{ return(adapter.dispatch('time_type', 'qgate')()) }}{% endmacro %}
{% macro default__time_type() %}{{ return('timestamp with time zone') }}{% endmacro %}

{% macro time_literal(moment) %}
  {{ return("cast('" ~ moment.astimezone(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S.%f') ~ "+00:00' as " ~ qgate.time_type() ~ ')') }}
{% endmacro %}
