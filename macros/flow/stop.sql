{# The stop: whether a batch is far worse than it may be, and what a person decides about it. #}

{# Sets `stop`, the cause, on each batch that must not go in. Returns whether any does. #}
{% macro mark_stops(gate, plan, batches, writes) %}
  {% for batch in batches if batch.judged %}
    {% do batch.update(stop=qgate.stop_cause(gate, batch)) %}
    {% if batch.stop and (batch.first_take or not gate.batch_column) %}
      {% do writes.extend(qgate.leave_out_new_rows(gate, plan, batch)) %}
    {% endif %}
  {% endfor %}
  {{ return(batches | selectattr('stop') | list | length > 0) }}
{% endmacro %}

{# The batches in parts that each end with a stop at most, to be judged again. #}
{% macro cut_after_stops(batches) %}
  {% set parts = [[]] %}
  {% for batch in batches %}
    {% do parts[-1].append(batch) %}
    {% do parts.append([]) if batch.pop('stop', none) %}
  {% endfor %}
  {{ return(parts | select | list) }}
{% endmacro %}

{# Without `batch`, rows seen before count on neither side, so history cannot dilute a bad day. #}
{% macro judged_count(gate, batch) %}
  {{ return(batch.rows if gate.batch_column else batch.unseen) }}
{% endmacro %}

{% macro stop_cause(gate, batch) %}
  {% set total = qgate.judged_count(gate, batch) %}
  {% if gate.stop.min_rows and batch.rows < gate.stop.min_rows and not batch.first_take %}
    {{ return('it has {:,} rows, and the least is {:,}'.format(batch.rows, gate.stop.min_rows)) }}
  {% endif %}
  {% set limits = [('', batch.failed, gate.stop)] %}
  {% for reason, limit in gate.stop.rules.items() %}
    {% do limits.append((' ' ~ reason, batch.reasons.get(reason, 0), limit)) %}
  {% endfor %}
  {% for reason, failed, limit in limits if failed and failed >= limit.min_failed and failed / total > limit.max_ratio %}
    {% set style = '{:.1%}' if limit.max_ratio >= 0.01 else '{:.3%}' %}
    {{ return(('{:,} of {:,} rows fail{} (' ~ style ~ '; the limit is ' ~ style ~ ')').format(failed, total, reason, failed / total, limit.max_ratio)) }}
  {% endfor %}
  {% for check in gate.checks if check.severity == 'stop' and check.name in batch.reasons %}
    {{ return('{:,} of {:,} rows fail {}, whose severity is stop'.format(batch.reasons[check.name], total, check.name)) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# A run fails when a batch stops for the first time, and while the gate's latest batch is stopped. #}
{% macro stops_to_report(gate, taken) %}
  {% set stops = [] %}
  {# A run that was killed has not reported its stops. #}
  {% for batch in taken if batch.stop and (not batch.waiting or batch.seq == gate.last_seq or batch.previous.run > gate.last_finished_run) %}
    {% do stops.append(batch) %}
  {% endfor %}
  {% if gate.has.waiting_batches and gate.last_seq not in taken | rejectattr('rebuilt') | map(attribute='seq') %}
    {% for record in qgate.rows_of('select * from ' ~ qgate.waiting_batches(gate) ~ ' b where seq = ' ~ gate.last_seq) %}
      {% do stops.append({'batch': record.batch, 'stop': record.cause, 'reasons': {}}) %}
    {% endfor %}
  {% endif %}
  {{ return(stops) }}
{% endmacro %}

{# A batch's value as it is typed in a shell, after a space. Empty for NULL. #}
{% macro batch_argument(batch) %}
  {% set plain = batch.batch is not none and modules.re.fullmatch('\\w[\\w.:+-]*', batch.batch) %}
  {% set word = '' if batch.batch is none else ' ' ~ (batch.batch if plain else "'" ~ batch.batch.replace("'", "'\\''") ~ "'") %}
  {{ return(word) }}
{% endmacro %}

{% macro stop_message(gate, batch) %}
  {% set top = [] %}
  {% for reason, count in (batch.reasons.items() | list)[:5] %}
    {% do top.append('{} {:,}'.format(reason, count)) %}
  {% endfor %}
  {% set word = qgate.batch_argument(batch) %}
  {{ return([
    gate.name ~ ': ' ~ ('batch' ~ word if word else 'the batch') ~ ' stopped; nothing ' ~ ('new ' if batch.first_take else '') ~ 'from it was loaded.',
    '  ' ~ batch.stop ~ (': ' ~ top | join(', ') if top else ''),
    '  If the rows really are that bad:  qgate accept ' ~ gate.name ~ word ~ ' --note "..."',
    '  If upstream will send it again:   qgate reject ' ~ gate.name ~ word ~ ' --note "..."'] | join('\n')) }}
{% endmacro %}

{# Records `accepted` or `rejected` for the waiting batch whose latest record is `take`. #}
{% macro decide_batch(gate, take, decision, operator, note) %}
  {% set values = {
    'take': gate.last_take + 1, 'state': qgate.literal(decision), 'usual': 0,
    'operator': qgate.literal(operator), 'note': qgate.literal(note), 'recorded_at': gate.now} %}
  {% for name in ('run', 'seq', 'batched_by', 'batch', 'batch_value', 'cause', 'source_rows', 'row_count', 'since', 'first_take') %}
    {% do values.update({name: name}) %}
  {% endfor %}
  {% do qgate.apply(gate, [qgate.insert_from(gate.state.batches, values, gate.state.batches ~ ' b where take = ' ~ take | int)]) %}
  {% do qgate.commit(gate) %}
{% endmacro %}
