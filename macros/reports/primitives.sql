{# What the reports need from an engine. #}

{# A condition: a run holds the gate's lock right now. Where an engine cannot tell, an unfinished run reads as failed. #}
{% macro run_in_progress(gate) %}{{ return(adapter.dispatch('run_in_progress', 'qgate')(gate)) }}{% endmacro %}
{% macro default__run_in_progress(gate) %}{{ return('1 = 0') }}{% endmacro %}
{% macro postgres__run_in_progress(gate) -%}
  exists (select 1 from pg_locks l join pg_database d on d.oid = l.database
    where d.datname = current_database() and l.mode = 'ExclusiveLock'
      and l.relation = to_regclass({{ qgate.literal(gate.relation.incorporate(path={'identifier': gate.prefix ~ 'meta'})) }}))
{%- endmacro %}
{# A dead writer's lease stays, so it counts only while statements with its token keep coming, or one of the model's runs. #}
{% macro trino__run_in_progress(gate) -%}
  exists (select 1 from system.runtime.queries q
    cross join (select split_part({{ qgate.table_comment(gate.relation, gate.prefix ~ 'lease') }}, ' ', 2) as token) l
    where l.token is not null and case when q."end" is null
      then strpos(q.query, l.token) > 0 or regexp_like(q.query, {{ qgate.literal('"node_id": "model[.][^"]+[.]' ~ gate.name ~ '"') }})
      else strpos(q.query, l.token) > 0 and q."end" > current_timestamp - interval '30' second end)
{%- endmacro %}

{# Joins each row to the names in its list 'a,b', as `part.value`. #}
{% macro join_parts(list) %}{{ return(adapter.dispatch('join_parts', 'qgate')(list)) }}{% endmacro %}
{% macro default__join_parts(list) %}cross join unnest(split({{ list }}, ',')) as part (value){% endmacro %}
{% macro postgres__join_parts(list) %}cross join unnest(string_to_array({{ list }}, ',')) as part (value){% endmacro %}
{% macro sqlite__join_parts(list) %}cross join json_each('[' || replace(json_quote({{ list }}), ',', '","') || ']') as part{% endmacro %}

{% macro utc_day(moment) %}{{ return(adapter.dispatch('utc_day', 'qgate')(moment)) }}{% endmacro %}
{% macro default__utc_day(moment) %}cast({{ moment }} at time zone 'UTC' as date){% endmacro %}
{% macro sqlite__utc_day(moment) %}substr({{ moment }}, 1, 10){% endmacro %}

{% macro seconds_between(start, end) %}{{ return(adapter.dispatch('seconds_between', 'qgate')(start, end)) }}{% endmacro %}
{% macro default__seconds_between(start, end) %}date_diff('second', {{ start }}, {{ end }}){% endmacro %}
{% macro postgres__seconds_between(start, end) %}round(extract(epoch from {{ end }} - {{ start }})){% endmacro %}
{% macro sqlite__seconds_between(start, end) %}round((julianday({{ end }}) - julianday({{ start }})) * 86400){% endmacro %}
