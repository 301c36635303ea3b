{# A transaction that reads before it writes fails at once on a busy file, so this one starts as a writer, and waits. #}
{% macro sqlite__lock(gate, shared) %}
  {% do adapter.execute('commit', auto_begin=true) %}
  {% do adapter.execute('begin immediate') %}
  {# The default cache of 2 MB is too small for an index of the facts, and a second thread halves a sort. #}
  {% for setting in (qgate.quote(gate.relation.schema) ~ '.cache_size = -65536', 'temp.cache_size = -65536', 'threads = 2') %}
    {% do adapter.execute('pragma ' ~ setting) %}
  {% endfor %}
{% endmacro %}

{% macro sqlite__describe(sql) %}
  {% do adapter.execute('create temporary view qgate_described as select * from (\n' ~ sql ~ '\n)', auto_begin=true) %}
  {% set columns = qgate.rows_of("select name, type as data_type from pragma_table_info('qgate_described', 'temp')") %}
  {% do adapter.execute('drop view temp.qgate_described') %}
  {{ return(columns) }}
{% endmacro %}

{% macro sqlite__same_type(a, b) %}{{ return(qgate.kind_of(a) == qgate.kind_of(b) != 'decimal') }}{% endmacro %}

{# A column stores any value, so a new declared type changes none. #}
{% macro sqlite__retyped(expression, type) %}{{ return(expression) }}{% endmacro %}

{% macro sqlite__existing_tables(relation, literals) %}
  {% if qgate.rows_of('select name from pragma_database_list where name = ' ~ qgate.literal(relation.schema)) %}
    select name, type as kind from {{ qgate.quote(relation.schema) }}.sqlite_master
    where name collate nocase in ({{ literals | join(', ') }})
  {% else %}
    select 1 where 0
  {% endif %}
{% endmacro %}

{% macro sqlite__create_index(beside, table, name, columns) %}
  {{ return(['create index if not exists ' ~ qgate.quote(beside.schema) ~ '.' ~ qgate.quote(name) ~ ' on ' ~ qgate.quote(table) ~ ' (' ~ columns ~ ')']) }}
{% endmacro %}

{% macro sqlite__create_work(table, sql, index) %}
  {{ return(qgate.default__create_work(table, sql, index) + (['create index ' ~ table ~ '_index on ' ~ table ~ ' (' ~ index ~ ')'] if index else [])) }}
{% endmacro %}

{% macro sqlite__inline_rows(names, rows) -%}
  (select {% for name in names %}column{{ loop.index }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
   from (values {% for row in rows %}({{ row | join(', ') }}){{ ', ' if not loop.last }}{% endfor %}))
{%- endmacro %}

{# The column may hold a number or its text, whatever its declared type. #}
{% macro sqlite__is_one_of(column, type, texts) -%}
  {% set literals = [] %}
  {% for text in texts %}
    {% do literals.append(qgate.literal(text)) %}
  {% endfor %}
  {% if qgate.kind_of(type) in ('text', 'integer') and type %}
    {{ column }} in ({{ literals | join(', ') }})
  {% else %}
    {{ column }} in ({{ literals | join(', ') }}, {{ literals | join(' + 0, ') }} + 0) and {{ qgate.as_text(column) }} in ({{ literals | join(', ') }})
  {% endif %}
{%- endmacro %}

{% macro sqlite__time_type() %}{{ return('text') }}{% endmacro %}
