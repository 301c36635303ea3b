{#
  The record of each batch that a run looked at. A `take` numbers the records, and a batch stands as its latest says.
  `qgate runs` lists those that `succeeded` or `stopped`. One that was only `checked` had nothing new.
#}
{% macro records_of_run(gate, reading, plan, clock) %}
  {% set records = [] %}
  {% for stop in plan.feed.stops if stop.rows %}
    {% for batch in stop.batches %}
      {% do records.append(dict(batch, state='stopped', stop=stop.number, cause=stop.cause, counts={})) %}
    {% endfor %}
  {% endfor %}
  {% set stopped = qgate.stopped_batches(plan.feed) | map(attribute='seq') | list %}
  {% for batch in plan.batches if batch.seq not in stopped %}
    {% set has_written = batch.counts.quarantined or batch.counts.loaded and not plan.feed.rebuilds %}
    {% if batch.is_pending or has_written %}
      {% do records.append(dict(batch, state=qgate._state_of(gate, batch, has_written))) %}
    {% endif %}
  {% endfor %}
  {% set vanished = reading.vanished if plan.feed.whole else [] %}
  {% for record in vanished + plan.feed.ended + reading.waiting | rejectattr('seq') | list %}
    {% do records.append(dict(qgate.absent_batch(record), state='checked')) %}
  {% endfor %}

  {% set deleted = qgate.deleted_facts(plan) %}
  {% set routed = records | rejectattr('state', 'eq', 'stopped') | selectattr('seq') | list %}
  {% if deleted and routed %}
    {% do (
      routed | selectattr('state', 'eq', 'succeeded') | list
      or routed)[-1].update(state='succeeded', deleted=deleted) %}
  {% endif %}
  {% for record in records %}
    {% do record.update(since=record.previous.since if record.waits_in else clock) %}
  {% endfor %}
  {{ return(records | sort(attribute='seq')) }}
{% endmacro %}

{% macro _state_of(gate, batch, has_written) %}
  {% set is_resized = batch.source_rows != batch.previous.get('source_rows') %}
  {% if has_written or batch.waits_in or (batch.trial or batch).new and batch.is_changed %}
    {{ return('succeeded') }}
  {% elif batch.previous.state == 'rejected' and not (batch.rows and is_resized) %}
    {{ return('rejected') }}
  {% endif %}
  {{ return('succeeded' if is_resized and not (batch.follows_stop and not gate.batch_column) else 'checked') }}
{% endmacro %}

{% macro write_records(gate, records) %}
  {% set rows, reasons = [], [] %}
  {% for record in records %}
    {% set take, tested = gate.last_take + loop.index, record.trial or record %}
    {% set is_taken = record.state in ('succeeded', 'checked') and record.seq %}
    {% set row = {
      'take': take, 'run': gate.run, 'seq': record.seq, 'state': qgate.literal(record.state),
      'batched_by': qgate.literal(gate.batch_column.label if gate.batch_column and record.seq else none),
      'batch': qgate.literal(record.batch), 'batch_value': qgate.literal(record.batch_value),
      'digest': qgate.literal(record.digest), 'source_rows': record.source_rows, 'row_count': record.get('rows', 0),
      'stop': record.stop or record.previous.stop or 'null', 'cause': qgate.literal(record.cause or none),
      'failed': tested.get('failed', 0), 'judged': qgate.tested_rows(gate, tested) if 'new' in tested else 0,
      'max_ratio': gate.stop.max_ratio, 'deleted': record.get('deleted', 0),
      'usual': 1 if record.state == 'succeeded' and tested.is_tested and tested.new and not record.previous else 0,
      'since': record.since, 'first_take': record.first_take or (take if is_taken else 'null'),
      'recorded_at': gate.now} %}
    {% for fate in qgate.fates() %}{% do row.update({fate: record.get('counts', {}).get(fate, 0)}) %}{% endfor %}
    {% do rows.append(row) %}
    {% for is_warning, counts in ((0, tested.get('reasons', {})), (1, tested.get('warnings', {}))) %}
      {% for reason, count in counts.items() %}
        {% do reasons.append(
          {'take': take, 'reason': qgate.literal(reason), 'is_warning': is_warning, 'row_count': count}) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {{ return(qgate.insert_values(gate.state.reasons, reasons) + qgate.insert_values(gate.state.batches, rows)) }}
{% endmacro %}


{# The rows of stops that have ended go, and those of new stops come. A stop that is as before keeps its own. #}
{% macro write_parked(gate, feed) %}
  {% set writes = [qgate.delete(gate.state.parked, qgate.is_unparked(feed))] if feed.unparked and gate.has.parked
    else [] %}
  {% set names = ['qgate_stop', 'qgate_seq', 'qgate_key', 'qgate_fingerprint', 'qgate_basis', 'qgate_is_new']
    + gate.columns | map(attribute='quoted') | list %}
  {% for stop in feed.stops if stop.rows %}
    {% do writes.append(qgate.insert_from(
      gate.state.parked, dict(zip(names, names), qgate_parked_at=gate.now), stop.rows)) %}
  {% endfor %}
  {{ return(writes) }}
{% endmacro %}

{% macro is_unparked(feed) %}
  {% set standing = feed.stops | rejectattr('rows') | map(attribute='number') | join(', ') %}
  {{ return(
    '(' ~ feed.unparked | join(' or ') ~ ')' ~ (' and qgate_stop not in (' ~ standing ~ ')' if standing else '')) }}
{% endmacro %}


{# Entries age by one in such a run. With `batch` a retry brings nothing, and so ages nothing. #}
{% macro brings_rows(gate, plan) %}
  {% for batch in plan.batches + qgate.stopped_batches(plan.feed) if batch.is_changed %}
    {% if batch.source_rows > batch.previous.get('source_rows', -1)
      or (batch.trial or batch).new and not batch.waits_in %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{# A run fails when a batch stops for the first time, and while the gate's latest batch is stopped.
   A run that was killed has not reported its stops. #}
{% macro stops_to_report(gate, reading, plan, records) %}
  {% set listed = records | selectattr('state', 'in', ('succeeded', 'stopped')) | map(attribute='seq') | list %}
  {% set latest = (listed + [gate.latest_seq]) | max %}
  {% set untested, stops = {}, [] %}
  {% for record in plan.feed.awaits_decision %}
    {% do untested.setdefault(record.stop, {'cause': record.cause, 'reasons': {}, 'batches': []}).batches.append(
      dict(qgate.absent_batch(record), waits_in=record.stop)) %}
  {% endfor %}
  {% for stop in plan.feed.stops %}{% do untested.pop(stop.number, none) %}{% endfor %}
  {% set waiting = untested.values() | list + plan.feed.stops %}
  {% for stop in waiting %}
    {% set first = stop.batches[0] %}
    {% if not first.waits_in or latest in stop.batches | map(attribute='seq')
      or first.previous.run > gate.last_finished_run %}
      {% do stops.append(dict(stop, run=(first.previous.run or gate.run) if waiting[1:] else none)) %}
    {% endif %}
  {% endfor %}
  {{ return(stops) }}
{% endmacro %}


{# A stop for shrinking belongs to no batch, and has the number 0. `accept` covers as many rows as it showed. #}
{% macro unaccepted_shrinking(gate, reading, plan) %}
  {% set shrinking = qgate.shrinks_too_far(gate, plan) %}
  {% set record = reading.waiting | rejectattr('seq') | first %}
  {{ return(
    none if shrinking and record and record.state == 'accepted' and shrinking.lost <= record.row_count
    else shrinking) }}
{% endmacro %}

{% macro record_of_shrinking(gate, reading, shrinking, clock) %}
  {% set record = reading.waiting | rejectattr('seq') | first %}
  {{ return(
    [] if record and record.cause == shrinking.cause and record.state == 'stopped'
    else [{'seq': 0, 'batch': none, 'batch_value': none, 'digest': none, 'previous': {}, 'source_rows': 0,
      'rows': shrinking.lost, 'state': 'stopped', 'stop': gate.last_take + 1, 'cause': shrinking.cause,
      'since': record.since if record else clock}]) }}
{% endmacro %}
