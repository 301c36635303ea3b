{#
  The one flow that gives rows their fates. It writes work tables only, and returns a plan.

    input        a relation of the model's columns and `qgate_seq`, the number of each row's batch
    batches      those batches; each gains its `counts`, `reasons` and `warnings`
    corrections  raw rows that people posted, which a rebuild puts back; otherwise none

  `plan_writes` turns the plan into statements, unless a batch stops.
#}
{% macro route(gate, input, batches, corrections=none) %}
  {# 1. Set aside what needs no judging: rows that the facts have, and good rows that compete with no other. #}
  {% set sorted = qgate.sort_keyed_rows(gate, input, batches, corrections) if gate.key else qgate.sort_ledger_rows(gate, input, corrections) %}

  {# 2. Judge and fingerprint the rest. #}
  {% set rows = qgate.work(gate, 'rows', qgate.with_rowid(qgate.identified_rows(gate, sorted, corrections)), index='row_key' if gate.key else none) %}

  {# 3. Compare them with each other and with the state. #}
  {% set fates = qgate.keyed_fates(qgate.beside_facts(gate, sorted), rows, batches) if gate.key else qgate.ledger_fates(gate, rows, batches) %}
  {% set fates = qgate.work(gate, 'fates', qgate.with_entry_ids(gate, fates)) %}

  {# 4. Count. #}
  {% set plan = dict(sorted, input=input, rows=rows, fates=fates) %}
  {% do qgate.count_fates(gate, plan, batches) %}
  {{ return(plan) }}
{% endmacro %}

{% macro fates() %}
  {{ return(['decided', 'seen_again', 'unchanged', 'outdated', 'quarantined', 'loaded']) }}
{% endmacro %}

{# The statements that carry out a plan. Each reads work tables and the input, never an earlier write. #}
{% macro plan_writes(gate, plan, batches) %}
  {% set planned -%}
    (select r.*, f.posts, f.entry_state, f.all_reasons, f.occurrence, f.inherits, f.new_id
     from {{ plan.fates }} f join {{ plan.rows }} r on r.rowid = f.id)
  {%- endset %}
  {% set superseded = qgate.superseded_entries(gate, plan) if gate.key and gate.has.open_entries else none %}
  {% set writes = [] %}
  {% if plan.plain_count %}
    {% do writes.extend(qgate.post_plain_rows(gate, plan)) %}
  {% endif %}
  {% if plan.version_posts %}
    {% do writes.extend(qgate.post_versions(gate, plan)) %}
  {% endif %}
  {% if plan.posts and not gate.key and plan.posts == plan.passing %}
    {# Every good row is new, so the rows need not be matched with their fates. #}
    {% set good, postings = '(select * from ' ~ plan.rows ~ ' r where reasons is null)', '(select * from ' ~ plan.fates ~ ' f where posts = 1)' %}
    {% do writes.extend(qgate.post_rows(gate, good, plan.posts, postings)) %}
  {% elif plan.posts %}
    {% do writes.extend(qgate.post_rows(qgate.beside_facts(gate, plan),
      '(select * from ' ~ planned ~ ' p where posts = 1)', plan.posts)) %}
  {% endif %}
  {% if plan.entries %}
    {% do writes.extend(qgate.add_entries(gate, plan, planned, batches, superseded)) %}
  {% endif %}
  {% if superseded %}
    {% do writes.extend(qgate.close_entries(gate, superseded, 'superseded')) %}
  {% endif %}
  {% do writes.extend(qgate.log_arrivals(gate, plan, batches) + qgate.log_lost_orders(gate, plan, batches)) %}
  {{ return(writes + ([] if gate.facts else qgate.fact_indexes(gate)) + qgate.fresh_statistics(gate, plan)) }}
{% endmacro %}
