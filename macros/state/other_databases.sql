{# Where a transaction writes to one database only, a run's writes to another follow its commit. #}

{# Whether the gate's own transaction cannot write to this relation. #}
{% macro is_apart(gate, relation) %}
  {{ return(adapter.dispatch('qgate_is_apart', 'qgate')(gate, relation)) }}
{% endmacro %}
{% macro default__qgate_is_apart(gate, relation) %}{{ return(false) }}{% endmacro %}
