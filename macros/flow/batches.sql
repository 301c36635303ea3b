{# Which batches a run takes, their rows, and their records. #}

{# The flow reads the model several times, so one that could give other rows the second time is copied. #}
{% macro read_once(gate, model_sql) %}
  {% set copy = 'select ' ~ qgate.model_columns(gate, 'm') ~ ' from (\n' ~ model_sql ~ '\n) m' %}
  {{ return(qgate.stable_model(gate, model_sql) or 'select * from ' ~ qgate.work(gate, 'input', copy)) }}
{% endmacro %}

{# The batches in the source, in the order of their values, with their row counts. #}
{% macro source_batches(gate, model_sql) %}
  {% set column = gate.batch_column %}
  {% set model = '(\n' ~ model_sql ~ '\n) m' %}
  {% if not column %}
    {{ return([{'batch': none, 'batch_value': none, 'source_rows': qgate.count_rows(model)}]) }}
  {% endif %}
  {% set value = qgate.value(column, 'b.batch') %}
  {% set sql %}
    select {{ qgate.batch_text(column, 'b.batch') }} as batch,
      {{ qgate.as_text(qgate.canonical(column, value)) }} as batch_value, b.total
    from (select m.{{ column.quoted }} as batch, count(*) as total from {{ model }}
          group by {{ qgate.batch_grouping(column, 'm.' ~ column.quoted) }}) b
    order by {{ value }} nulls first, 1
  {% endset %}
  {% set batches = {} %}
  {% for row in qgate.rows_of(sql) %}
    {# SQLite can hold both 5 and '5' in one column. #}
    {% set total = row.total | int + batches.get(row.batch, {}).get('source_rows', 0) %}
    {% do batches.update({row.batch: {'batch': row.batch, 'batch_value': row.batch_value, 'source_rows': total, 'number': row.batch | int(-1)}}) %}
  {% endfor %}
  {% set numbers_as_text = not column.declared and (batches | select | join).isdigit() %}
  {{ return(batches.values() | sort(attribute='number') if numbers_as_text else batches.values() | list) }}
{% endmacro %}

{# Each source batch with its number and its latest record, in the order in which the gate first saw them. #}
{% macro _with_records(gate, source) %}
  {% set sql %}
    select * from {{ qgate.latest_batches(gate) }} b
    where {% if gate.batch_column %} batched_by = {{ qgate.literal(gate.batch_column.name) }}
    {% else %} batched_by is null and seq = {{ gate.last_seq }} and state in ('stopped', 'accepted') {% endif %}
  {% endset %}
  {% set records = {} %}
  {% for record in qgate.rows_of(sql) %}
    {% do records.update({record.batch: record}) %}
  {% endfor %}
  {% set respelled = qgate._respelled_records(gate, source, records) %}
  {% set batches = [] %}
  {% set next = namespace(seq=gate.last_seq) %}
  {% for found in source %}
    {% set previous = records.get(found.batch) or respelled.pop(found.batch_value, none) %}
    {% set next.seq = next.seq + (0 if previous else 1) %}
    {% set known_rows = previous.source_rows | int if previous else -1 %}
    {% set accepted = previous and previous.state == 'accepted' and found.source_rows == known_rows %}
    {% do batches.append(dict(found, text=found.batch, batch=previous.batch if previous else found.batch,
      seq=previous.seq | int if previous else next.seq, previous=previous, rows=found.source_rows,
      first_take=previous.first_take if previous else none, waiting=previous and previous.state in ('stopped', 'accepted'),
      grew=found.source_rows > known_rows, resized=found.source_rows != known_rows, judged=not accepted, recorded=true)) %}
  {% endfor %}
  {{ return(batches | sort(attribute='seq')) }}
{% endmacro %}

{# Version 0.1.0 spelled a moment in the session's zone, and a real on SQLite with 15 digits. Such a batch is known by
   its value, and keeps its name. #}
{% macro _respelled_records(gate, source, records) %}
  {% set kind = qgate.kind_of(gate.batch_column.source_type) if gate.batch_column else 'text' %}
  {% set found = {} %}
  {% if kind == 'timestamp' or kind != 'text' and qgate.dialect().dynamic_types %}
    {% set texts = dict.fromkeys(source | map(attribute='batch')) %}
    {% for record in records.values() | sort(attribute='seq') if record.batch_value and record.batch not in texts %}
      {% do found.update({record.batch_value: record}) %}
    {% endfor %}
  {% endif %}
  {{ return(found) }}
{% endmacro %}

{% macro pending_batches(gate, source) %}
  {% set batches = [] %}
  {% for batch in qgate._with_records(gate, source) if batch.waiting or batch.resized %}
    {% if batch.waiting or not batch.previous or batch.first_take %}
      {% do batches.append(batch) %}
    {% else %}
      {% do gate.setdefault('resent_rejects', []).append(batch) %}
    {% endif %}
  {% endfor %}
  {{ return(qgate._number_takes(gate, batches)) }}
{% endmacro %}

{# Every batch that was routed before, as it was seen then, and the new ones unless the run has `caught_up`. #}
{% macro batches_to_rebuild(gate, source, caught_up) %}
  {% do gate.update(rebuilding=true, settled_take=gate.last_take if caught_up else 0) %}
  {% set batches = [] %}
  {% for batch in qgate._with_records(gate, source) %}
    {% if batch.first_take or caught_up and not gate.batch_column %}
      {% do batches.append(dict(batch, judged=false, recorded=false, grew=false, rebuilt=true)) %}
    {% elif not caught_up and (batch.waiting or not batch.previous) %}
      {% do batches.append(batch) %}
    {% endif %}
  {% endfor %}
  {% for batch in qgate._number_takes(gate, batches) %}
    {% do batch.update(horizon=(batch.first_take or batch.take) | int if gate.batch_column else 0) %}
  {% endfor %}
  {{ return(batches) }}
{% endmacro %}

{# A take is one routing of one batch. Entries of takes before its `horizon` count as versions already known. #}
{% macro _number_takes(gate, batches) %}
  {% if (batches | selectattr('grew') | list or batches and not gate.batch_column) and not gate.aged %}
    {% do gate.update(clock=gate.clock + 1, aged=true) %}
  {% endif %}
  {% for batch in batches %}
    {% do gate.update(last_take=gate.last_take + 1) %}
    {% do batch.update(take=gate.last_take, horizon=gate.last_take) %}
  {% endfor %}
  {{ return(batches) }}
{% endmacro %}

{# Batches go together, but for one that will probably stop again, and where `unique` needs the facts of those before. #}
{% macro batch_groups(gate, batches) %}
  {% set groups = [] %}
  {% for batch in batches %}
    {% if loop.first or gate.unique_rules or batch.waiting or loop.previtem.waiting %}
      {% do groups.append([]) %}
    {% endif %}
    {% do groups[-1].append(batch) %}
  {% endfor %}
  {{ return(groups) }}
{% endmacro %}

{% macro batch_rows(batches) %}
  {% set rows = [] %}
  {% for batch in batches or [{'seq': 0, 'batch': none, 'take': 0, 'horizon': 0, 'since': 0}] %}
    {% do rows.append([batch.seq, qgate.literal(batch.batch), batch.take, batch.horizon, batch.since]) %}
  {% endfor %}
  {{ return(qgate.inline_rows(['seq', 'batch', 'take', 'horizon', 'since'], rows)) }}
{% endmacro %}

{# The batches' rows, with `qgate_seq`. #}
{% macro batch_input(gate, model_sql, source, batches, writes) %}
  {% set column = gate.batch_column %}
  {% set text = qgate.batch_text(column, 'm.' ~ column.quoted) if column %}
  {% set spelled = [] %}
  {% for batch in batches %}
    {% do batch.update(since=gate.clock) %}
    {% do spelled.append(dict(batch, batch=batch.get('text', batch.batch))) %}
  {% endfor %}
  {% set sql -%}
    select {{ qgate.model_columns(gate, 'm') }}, {{ 'b.seq' if batches | length > 1 else batches[0].seq if batches else 0 }} as qgate_seq
    from (
      {{ model_sql }}
    ) m
    {%- if batches | length > 1 %}
    cross join {{ qgate.work(gate, 'batches', 'select seq, ' ~ qgate.as_text('batch') ~ ' as batch from '
      ~ qgate.batch_rows(spelled) ~ ' b', index='batch') }} b
    {%- endif %}
    where {{ qgate.same('b.batch', text) if batches | length > 1 else '1 = 1' if batches else '1 = 0' }}
    {%- if batches and batches | length < source | length %} and {{ qgate._in_batches(column, spelled) }}{% endif %}
  {%- endset %}
  {% set input = qgate.without_left_out(gate, '(' ~ sql ~ ')', batches, writes) %}
  {% if not input.startswith('(') %}
    {% set counted = qgate.rows_of('select qgate_seq, count(*) as total from ' ~ input ~ ' group by qgate_seq') %}
    {% for batch in batches %}
      {% do batch.update(rows=counted | selectattr('qgate_seq', 'eq', batch.seq) | sum(attribute='total') | int) %}
    {% endfor %}
  {% endif %}
  {{ return(input) }}
{% endmacro %}

{% macro _in_batches(column, batches) %}
  {% set values = batches | map(attribute='batch') | list %}
  {% set texts = values | reject('none') | list %}
  ({{ qgate.is_one_of('m.' ~ column.quoted, column.source_type, texts) if texts else '1 = 0' }}
   {%- if none in values %} or m.{{ column.quoted }} is null{% endif %})
{% endmacro %}

{% macro batch_records(gate, batches) %}
  {% set records, reasons = [], [] %}
  {% for batch in batches %}
    {% do gate.update(last_seq=[gate.last_seq, batch.seq] | max) %}
    {% set stopped_as_before = batch.stop and batch.waiting and not batch.resized %}
    {% set evicted = batch.rebuilt and batch.counts.quarantined and not batch.waiting %}
    {% if batch.recorded and not stopped_as_before or evicted %}
      {% set record = {
        'take': batch.take, 'run': gate.run, 'seq': batch.seq, 'batched_by': qgate.literal(gate.batch_column.name if gate.batch_column else none),
        'batch': qgate.literal(batch.batch), 'batch_value': qgate.literal(batch.batch_value),
        'state': "'stopped'" if batch.stop else "'succeeded'", 'cause': qgate.literal(batch.stop or none),
        'source_rows': batch.source_rows, 'row_count': batch.rows, 'failed': batch.failed, 'judged': qgate.judged_count(gate, batch),
        'max_ratio': gate.stop.max_ratio, 'usual': 1 if batch.judged and not (batch.stop or batch.previous) and batch.unseen else 0,
        'since': batch.previous.since if batch.waiting else gate.clock,
        'first_take': batch.first_take or ('null' if batch.stop else batch.take), 'recorded_at': gate.now} %}
      {% for fate, count in batch.counts.items() %}
        {% do record.update({fate: 0 if batch.stop else count}) %}
      {% endfor %}
      {% do records.append(record) %}
      {% for is_warning, counts in ((0, batch.reasons), (1, batch.warnings)) %}
        {% for reason, count in counts.items() %}
          {% do reasons.append({'take': batch.take, 'reason': qgate.literal(reason), 'is_warning': is_warning, 'row_count': count}) %}
        {% endfor %}
      {% endfor %}
    {% endif %}
  {% endfor %}
  {{ return(qgate.insert_values(gate.state.reasons, reasons) + qgate.insert_values(gate.state.batches, records)) }}
{% endmacro %}
