{# A DuckDB file admits one writing process, and dbt runs a model once within it. #}
{% macro duckdb__lock(gate, shared) %}{% endmacro %}

{% macro duckdb__describe(sql) %}
  {% set columns = [] %}
  {% for row in qgate.rows_of('describe select * from (\n' ~ sql ~ '\n) m') %}
    {% do columns.append({'name': row.column_name, 'data_type': row.column_type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}
