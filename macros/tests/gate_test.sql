{#
  The body of each test that the compiler writes for a gate. A check returns queries that give a `problem`, a sentence,
  for each thing that is wrong. dbt itself prints only a count, so the sentences are logged here.
#}
{% macro gate_test(name, check) %}
  {# Only an edge in the DAG: under --defer a ref() points at another target, whose state is not ours. #}
  {% if not execute %}
    {% do ref(name) %}
    {# dbt build skips a model when a test fails whose parents are all upstream of it. This one is upstream of
       nothing. #}
    {% do ref('qgate_stale_anchor') if check == 'not_stale' %}
  {% endif %}
  {% set problems = [] %}
  {% if execute and flags.WHICH not in ('compile', 'generate') %}
    {% set checks = {
      'not_stale': qgate._staleness, 'fates_add_up': qgate._miscounted_fates,
      'facts_pass': qgate._broken_facts, 'examples_hold': qgate._wrong_examples} %}
    {% set gate = qgate.readable(qgate.find_gate(name)) %}
    {% for sql in checks[check](gate) %}
      {% for row in qgate.rows_of(sql ~ '\norder by 1') %}
        {% do problems.append([qgate.literal(name ~ ': ' ~ row.problem)]) %}
        {% do log(name ~ ': ' ~ row.problem, info=true) %}
      {% endfor %}
    {% endfor %}
    {% do qgate.commit(gate) %}
  {% endif %}
  {{ return(
    'select problem from ' ~ qgate.inline_rows(['problem'], problems) ~ ' p' if problems
    else "select '' as problem where 1 = 0") }}
{% endmacro %}

{# Text as SQL, with each {} replaced by the value of an expression. #}
{% macro _sentence(text, expressions) %}
  {% set parts = [] %}
  {% for piece in text.split('{}') %}
    {% do parts.append(qgate.literal(piece)) %}
    {% do parts.append('coalesce(' ~ qgate.as_text(expressions[loop.index0]) ~ ", 'NULL')") if not loop.last %}
  {% endfor %}
  {{ return(parts | join(' || ')) }}
{% endmacro %}

{% macro _staleness(gate) %}
  {% if gate.max_age %}
    {% set age, value = 'what run {} held back has waited for more than ' ~ gate.max_age, 'oldest_run' %}
  {% else %}
    {% set age, value = 'its oldest age is {} runs, and the limit is ' ~ gate.max_age_runs, 'oldest_age_runs' %}
  {% endif %}
  {% set problem = qgate._sentence(
    'the quarantine is stale: ' ~ age ~ '. Open entries: {}; stopped batches: {}. See: qgate status {}',
    [value, 'open_entries', 'stopped_batches', 'gate']) %}
  {{ return(
    ['select ' ~ problem ~ ' as problem from (' ~ qgate.status_query(gate) ~ ") s where data_state = 'stale'"]) }}
{% endmacro %}

{% macro _miscounted_fates(gate) %}
  {% set total = qgate.fates() | join(' + ') %}
  {% set problem = qgate._sentence(
    'the fates of batch {} of run {} add up to {}, and its rows to {}. Its record was changed, or is wrong. See: '
      'qgate runs {}',
    ['batch', 'run', total, 'row_count', 'gate']) %}
  {{ return(['select ' ~ problem ~ ' as problem from (' ~ qgate.runs_query(gate) ~ ") r where state = 'succeeded'"
    ~ ' and not coalesce(' ~ total ~ ' = row_count, false)']) }}
{% endmacro %}
