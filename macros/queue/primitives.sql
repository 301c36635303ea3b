{# What the queue and retention need from an engine. #}

{# The warehouse's own clock, for a view, as `time_type`. #}
{% macro current_moment() %}{{ return(adapter.dispatch('current_moment', 'qgate')()) }}{% endmacro %}
{% macro default__current_moment() %}{{ return('current_timestamp') }}{% endmacro %}
{% macro sqlite__current_moment() %}{{ return("strftime('%Y-%m-%d %H:%M:%f', 'now')") }}{% endmacro %}

{# In hours, which no time zone's clock change stretches. #}
{% macro days_before(moment, days) %}{{ return(adapter.dispatch('days_before', 'qgate')(moment, days)) }}{% endmacro %}
{% macro default__days_before(moment, days) %}{{ return('(' ~ moment ~ " - interval '" ~ days * 24 ~ "' hour)") }}{% endmacro %}
{# SQLite's date functions would round the fraction of a second. #}
{% macro sqlite__days_before(moment, days) %}
  {{ return("(datetime(substr({0}, 1, 19), '-{1} days') || substr({0}, 20))".format(moment, days)) }}
{% endmacro %}

{# Ends a SELECT so that it locks its rows, and passes over those that another transaction has locked. #}
{% macro unless_locked() %}{{ return(adapter.dispatch('unless_locked', 'qgate')()) }}{% endmacro %}
{% macro default__unless_locked() %}{{ return('') }}{% endmacro %}
{% macro postgres__unless_locked() %}{{ return('for update skip locked') }}{% endmacro %}

{% macro page_clause(limit, offset) %}{{ return(adapter.dispatch('page_clause', 'qgate')(limit | int, offset | int)) }}{% endmacro %}
{% macro default__page_clause(limit, offset) %}{{ return('offset ' ~ offset ~ ' rows fetch first ' ~ limit ~ ' rows only') }}{% endmacro %}
{% macro sqlite__page_clause(limit, offset) %}{{ return('limit ' ~ limit ~ ' offset ' ~ offset) }}{% endmacro %}

{# Outside a transaction: clears deleted rows out of the files of these schemas, as far as the engine can. #}
{% macro scrub(relations) %}{% do adapter.dispatch('scrub', 'qgate')(relations) %}{% endmacro %}
{% macro default__scrub(relations) %}{% endmacro %}
{% macro duckdb__scrub(relations) %}
  {% for database in relations | map(attribute='database') | unique %}
    {% do adapter.execute('checkpoint ' ~ qgate.quote(database)) %}
  {% endfor %}
{% endmacro %}
{# secure_delete is not enough: a row that once moved between pages may have left a copy behind. #}
{% macro sqlite__scrub(relations) %}
  {% for schema in relations | map(attribute='schema') | unique %}
    {% do adapter.execute('vacuum ' ~ qgate.quote(schema)) %}
    {% do adapter.execute('pragma ' ~ qgate.quote(schema) ~ '.wal_checkpoint(truncate)') %}
  {% endfor %}
{% endmacro %}
