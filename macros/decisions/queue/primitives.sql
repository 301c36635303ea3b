{# What the queue and retention need from an engine. #}

{# The warehouse's own clock, for a view, as `time_type`. #}
{% macro current_moment() %}{{ return(adapter.dispatch('qgate_current_moment', 'qgate')()) }}{% endmacro %}
{% macro default__qgate_current_moment() %}{{ return('current_timestamp') }}{% endmacro %}

{# In hours, which no time zone's clock change stretches. #}
{% macro days_before(moment, days) %}
  {{ return(adapter.dispatch('qgate_days_before', 'qgate')(moment, days)) }}
{% endmacro %}
{% macro default__qgate_days_before(moment, days) %}
  {{ return('(' ~ moment ~ " - interval '" ~ days * 24 ~ "' hour)") }}
{% endmacro %}

{# Ends a SELECT so that it locks its rows, and passes over those that another transaction has locked. #}
{% macro unless_locked() %}{{ return(adapter.dispatch('qgate_unless_locked', 'qgate')()) }}{% endmacro %}
{% macro default__qgate_unless_locked() %}{{ return('') }}{% endmacro %}

{% macro page_clause(limit, offset) %}
  {{ return(adapter.dispatch('qgate_page_clause', 'qgate')(limit | int, offset | int)) }}
{% endmacro %}
{% macro default__qgate_page_clause(limit, offset) %}
  {{ return('offset ' ~ offset ~ ' rows fetch first ' ~ limit ~ ' rows only') }}
{% endmacro %}
