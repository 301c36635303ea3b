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

{% macro postgres__existing_tables(relation, literals) %}
  select cast(relname as text) as name, case relkind when 'v' then 'view' when 'm' then 'materialized view' else 'table' end as kind
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where nspname = {{ qgate.literal(relation.schema) }} and relname in ({{ literals | join(', ') }})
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
