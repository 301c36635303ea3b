{# The text by which a batch is known: exact, and the same in every session. It compares by code point. #}
{% macro batch_text(column, expr) %}
  {% set text = adapter.dispatch('qgate_batch_text', 'qgate')(column.source_type, expr) %}
  {% do return(qgate.dialect().exact.format(text)) %}
{% endmacro %}

{% macro default__qgate_batch_text(data_type, expr) %}
  {% set spelled = qgate.kind_of(data_type) in ('timestamp', 'other') %}
  {% do return(qgate._text(data_type, expr, qgate.dialect()) if spelled else qgate.as_text(expr)) %}
{% endmacro %}


{# A GROUP BY list under which the rows of a group have one `batch_text`, and `expr` can be selected.
   The value alone is not enough: 1.0 equals 1.00, and a collation may ignore case. #}
{% macro batch_grouping(column, expr) %}
  {% set sql, kind = qgate.dialect(), qgate.kind_of(column.source_type) %}
  {% if sql.dynamic_types %}
    {# Only a column without affinity keeps both 5 and 5.0. #}
    {% do return(sql.exact.format(expr) ~ (', typeof(' ~ expr ~ ')' if kind == 'other' else '')) %}
  {% endif %}
  {% do return(expr if qgate._has_one_spelling(kind) else expr ~ ', ' ~ qgate.batch_text(column, expr)) %}
{% endmacro %}

{% macro _has_one_spelling(kind) %}{% do return(kind in ('integer', 'boolean', 'date', 'timestamp')) %}{% endmacro %}


{# The same text, from the value's raw form. #}
{% macro batch_of_raw(column, raw) %}
  {% set kind = qgate.kind_of(column.source_type) %}
  {% set as_it_came = dict(column, declared=false, in_key=false, kind=kind, fact_type=column.source_type, reading={}) %}
  {% do return(qgate.batch_text(
    column, raw if qgate.dialect().dynamic_types else qgate.value_of_raw(as_it_came, raw))) %}
{% endmacro %}
