{# LOCK takes no snapshot, so a transaction that waited sees what the other one wrote, and then one state of the source. #}
{% macro postgres__lock(gate, shared) %}
  {% do adapter.execute(
    'commit; begin isolation level ' ~ ('read committed' if shared else 'repeatable read')
    ~ '; lock table ' ~ gate.state.meta ~ ' in ' ~ ('row share' if shared else 'exclusive') ~ ' mode'
    ~ "; set local jit = off; set local work_mem = '128MB'; set local default_statistics_target = 5", auto_begin=true) %}
{% endmacro %}

{% macro postgres__lock_creation(gate) %}
  {% do adapter.execute('select pg_advisory_xact_lock(hashtext(' ~ qgate.literal(gate.state.meta) ~ '))', auto_begin=true) %}
{% endmacro %}

{% macro postgres__describe(sql) %}
  {% set columns = qgate.rows_of(
    'create temporary table qgate_described as select * from (\n' ~ sql ~ '\n) m with no data;\n'
    ~ 'select cast(attname as text) as name, format_type(atttypid, atttypmod) as data_type from pg_attribute '
    ~ "where attrelid = cast('qgate_described' as regclass) and attnum > 0 order by attnum") %}
  {% do adapter.execute('drop table qgate_described') %}
  {{ return(columns) }}
{% endmacro %}

{# A name that the project does not quote is stored in lower case. #}
{% macro postgres__existing_tables(relation, literals) %}
  {% set schema, names = qgate.literal(relation.schema), literals | join(', ') %}
  select cast(relname as text) as name, case relkind when 'v' then 'view' when 'm' then 'materialized view' else 'table' end as kind
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where nspname = {{ schema if relation.quote_policy.schema else schema | lower }}
    and relname in ({{ names if relation.quote_policy.identifier else names | lower }})
{% endmacro %}

{% macro postgres__drop(relation, kind) %}{{ return('drop ' ~ kind ~ ' ' ~ relation ~ ' cascade') }}{% endmacro %}

{% macro postgres__create_index(beside, table, name, columns) %}
  {{ return(['create index if not exists ' ~ qgate.quote(name) ~ ' on ' ~ beside.incorporate(path={'identifier': table}) ~ ' (' ~ columns ~ ')']) }}
{% endmacro %}

{% macro postgres__null_safe_index_part(column) %}{{ return('(array[' ~ column ~ '])') }}{% endmacro %}

{# Nothing gathers statistics on a temporary table by itself, and a join planned without them can take hours. #}
{% macro postgres__create_work(table, sql, index) %}
  {{ return(qgate.default__create_work(table, sql, index) + ['analyze ' ~ table ~ (' (' ~ index ~ ')' if index else '')]) }}
{% endmacro %}

{% macro postgres__analyze(tables) %}{{ return([{'sql': 'analyze ' ~ tables | join(', ')}]) }}{% endmacro %}
