{# What the reports need from an engine. #}

{# A condition: a run holds the gate's lock right now. Where an engine cannot tell, an unfinished run reads as
   failed. #}
{% macro run_in_progress(gate) %}{{ return(adapter.dispatch('qgate_run_in_progress', 'qgate')(gate)) }}{% endmacro %}
{% macro default__qgate_run_in_progress(gate) %}{{ return('1 = 0') }}{% endmacro %}

{# For such an engine: waits until no run is in progress. Returns whether it did anything. #}
{% macro wait_for_run(gate) %}{{ return(adapter.dispatch('qgate_wait_for_run', 'qgate')(gate)) }}{% endmacro %}
{% macro default__qgate_wait_for_run(gate) %}{{ return(false) }}{% endmacro %}

{# Joins each row to the names in its list 'a,b', as `part.value`. #}
{% macro join_parts(list) %}{{ return(adapter.dispatch('qgate_join_parts', 'qgate')(list)) }}{% endmacro %}
{% macro default__qgate_join_parts(list) %}cross join unnest(split({{ list }}, ',')) as part (value){% endmacro %}

{% macro utc_day(moment) %}{{ return(adapter.dispatch('qgate_utc_day', 'qgate')(moment)) }}{% endmacro %}
{% macro default__qgate_utc_day(moment) %}cast({{ moment }} at time zone 'UTC' as date){% endmacro %}

{% macro seconds_between(start, end) %}
  {{ return(adapter.dispatch('qgate_seconds_between', 'qgate')(start, end)) }}
{% endmacro %}
{% macro default__qgate_seconds_between(start, end) %}date_diff('second', {{ start }}, {{ end }}){% endmacro %}
