{# Where a transaction writes to one database only, a run's writes to another follow its commit. #}

{# Whether the gate's own transaction cannot write to this relation. #}
{% macro is_apart(gate, relation) %}
  {{ return(adapter.dispatch('qgate_is_apart', 'qgate')(gate, relation)) }}
{% endmacro %}
{% macro default__qgate_is_apart(gate, relation) %}{{ return(false) }}{% endmacro %}

{# What a run put off. #}
{% macro write_apart(gate, model_sql) %}
  {% do qgate.erase_resent_rows(gate, model_sql, committed=true) %}
  {% do qgate.commit(gate) %}
  {% do qgate.refresh_reports(gate, committed=true) %}
{% endmacro %}
