{# What a person can decide about: a row for each batch of each stop that waits, or that `accept` can still take. #}
{% macro decidable_batches(gate) %}
  select * from {{ qgate.latest_batches(gate) }} b
  where state in ('stopped', 'accepted') or state = 'rejected' and first_take is null and batched_by is not null
  order by seq
{% endmacro %}

{# Records `accepted` or `rejected` for the batches of a stop, and commits. The next run acts on it. #}
{% macro decide_stop(gate, stop, decision, operator, note) %}
  {% do qgate.refuse_expired_stop(gate, stop) if gate.retention and decision == 'accepted' %}
  {% set records = qgate.work(
    gate, 'records', 'select * from (' ~ qgate.decidable_batches(gate) ~ ') b where stop = ' ~ stop | int) %}
  {% do qgate.apply(gate, [qgate.record_decision(gate, records, decision, operator, note)]) %}
  {% do qgate.commit(gate) %}
{% endmacro %}

{# One write, given a work table of the batches' latest `records`. #}
{% macro record_decision(gate, records, decision, operator, note) %}
  {% set values = {
    'take': gate.last_take ~ ' + row_number() over (order by seq)', 'state': qgate.literal(decision), 'usual': 0,
    'operator': qgate.literal(operator), 'note': qgate.literal(note), 'recorded_at': gate.now} %}
  {% for name in 'run seq stop batched_by batch batch_value digest cause source_rows row_count since '
    'first_take'.split() %}
    {% do values.update({name: name}) %}
  {% endfor %}
  {{ return(qgate.insert_from(gate.state.batches, values, records)) }}
{% endmacro %}

{# What has been recorded, after this take, about its batch or another of its stop. #}
{% macro records_since(gate, take) %}
  {% set batches = gate.state.batches %}
  select * from {{ batches }} b
  where take > {{ take | int }} and seq in (
    select seq from {{ batches }} s where stop in (select stop from {{ batches }} t where take = {{ take | int }}))
  order by take
{% endmacro %}

{% macro latest_records(gate, seqs) %}
  select * from {{ qgate.latest_batches(gate) }} b where seq in ({{ seqs | map('int') | join(', ') }})
{% endmacro %}
