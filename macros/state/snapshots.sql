{# What the lease and the plans need from an engine without transactions. #}

{# A scalar subquery: the comment of a table in the schema of `beside`, or NULL without the table. #}
{% macro table_comment(beside, name) %}
  {{ return(adapter.dispatch('qgate_table_comment', 'qgate')(beside, name)) }}
{% endmacro %}
{% macro default__qgate_table_comment(beside, name) %}{% do qgate._unsupported('table_comment') %}{% endmacro %}

{# A relation with `name`: the rest of each table's name that starts with `prefix`. #}
{% macro tables_named(beside, prefix) %}
  {{ return(adapter.dispatch('qgate_tables_named', 'qgate')(beside, prefix)) }}
{% endmacro %}
{% macro default__qgate_tables_named(beside, prefix) %}{% do qgate._unsupported('tables_named') %}{% endmacro %}

{# A query for the `query_id` of each statement that is writing to the gate's tables. #}
{% macro running_writes(gate) %}{{ return(adapter.dispatch('qgate_running_writes', 'qgate')(gate)) }}{% endmacro %}
{% macro default__qgate_running_writes(gate) %}{% do qgate._unsupported('running_writes') %}{% endmacro %}

{# A scalar subquery, as text. #}
{% macro current_snapshot(table) %}
  {{ return(adapter.dispatch('qgate_current_snapshot', 'qgate')(table)) }}
{% endmacro %}
{% macro default__qgate_current_snapshot(table) %}{% do qgate._unsupported('current_snapshot') %}{% endmacro %}

{# A query for the `snapshot` and `parent` of each snapshot that only rewrote files. #}
{% macro compactions(table) %}{{ return(adapter.dispatch('qgate_compactions', 'qgate')(table)) }}{% endmacro %}
{% macro default__qgate_compactions(table) %}{% do qgate._unsupported('compactions') %}{% endmacro %}

{% macro roll_back(table, snapshot) %}
  {{ return(adapter.dispatch('qgate_roll_back', 'qgate')(table, snapshot)) }}
{% endmacro %}
{% macro default__qgate_roll_back(table, snapshot) %}{% do qgate._unsupported('roll_back') %}{% endmacro %}

{% macro replace_table(relation, sql) %}
  {{ return(adapter.dispatch('qgate_replace_table', 'qgate')(relation, sql)) }}
{% endmacro %}
{% macro default__qgate_replace_table(relation, sql) %}{% do qgate._unsupported('replace_table') %}{% endmacro %}
