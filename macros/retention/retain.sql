{# Erases and deletes what is due: dbt run-operation qgate.retain --args '{gate: NAME, dry_run: true, redact_only:
   true}' #}
{% macro retain(gate=none, dry_run=false, redact_only=false) %}
  {% set done = qgate.retain_gates(gate, dry_run, redact_only) %}
  {% for result in done.gates %}
    {% do log('{gate}: {redacted:,} redacted, {deleted:,} deleted'.format(**result)
      ~ (', {parked:,} rows of stopped batches erased'.format(**result) if result.parked else '')
      ~ (' (dry run)' if dry_run else ''), info=true) %}
  {% else %}
    {% do log('No gate has `retention`, so nothing is erased.', info=true) %}
  {% endfor %}
  {% for sentence in done.left %}{% do log(sentence, info=true) %}{% endfor %}
  {% for path in done.files %}
    {% do log('Erased values stay in ' ~ path ~ ', as dbt cannot replace a file that it has open. '
      ~ 'To clear them: qgate retain', info=true) %}
  {% endfor %}
  {% set problems = done.gates | map(attribute='problem') | select | list %}
  {% if problems %}
    {% do exceptions.raise_compiler_error(problems | join('\n')) %}
  {% endif %}
{% endmacro %}

{# Returns the counts of the `gates`, and what `rewrite_files` does. `models` holds the compiled SQL of the gates'
   models, where the caller has it. #}
{% macro retain_gates(name, dry_run, redact_only, models={}) %}
  {% set results, erasing, landed = [], [], [] %}
  {% for each in ([name] if name else qgate.gate_nodes() | map(attribute='name')) %}
    {% set gate = qgate.find_gate(each) %}
    {% if gate.retention %}
      {% set gate = qgate.with_meta(gate) if dry_run else qgate.migrated(gate) %}
      {% set result = {'gate': each, 'redacted': 0, 'deleted': 0, 'parked': 0} %}
      {% do results.append(result) %}
      {% if gate.meta and dry_run %}
        {% do result.update(qgate._count_due(gate, redact_only)) %}
      {% elif gate.meta %}
        {% do result.update(redacted=qgate._in_steps(
          gate, 'e.erased_at is null and', qgate.has_expired, qgate._redact)) %}
        {% do result.update(parked=qgate.erase_copies(gate)) %}
        {# Also when nothing was due: upstream may have sent an erased row again, or a kill may have come before
           this. #}
        {% if qgate.with_stored_meta(gate).meta.to_rewrite or qgate.any_rows(gate.state.places ~ ' p') %}
          {% do result.update(qgate.erase_landed(gate, models.get(each), 'all')) %}
          {% do landed.extend(result.pop('tables')) %}
          {% do erasing.append(gate) %}
        {% endif %}
        {% if not redact_only %}
          {% do result.update(deleted=qgate._in_steps(
            gate, 'e.erased_at is not null and', qgate.deletion_is_due, qgate._delete_entries)) %}
        {% endif %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {% do qgate.checkpoint() %}
  {% do qgate.scrub(erasing, landed) if erasing %}
  {{ return(dict(qgate.rewrite_files(erasing), gates=results)) }}
{% endmacro %}

{# What follows a `drop` that has erased raw rows. Returns any problem. #}
{% macro erase_dropped(gate, model_sql) %}
  {% do qgate.erase_copies(gate) %}
  {% set result = qgate.erase_landed(gate, model_sql, 'keys') %}
  {% do qgate.scrub([gate], result.tables) %}
  {{ return(result.problem) }}
{% endmacro %}

{% macro _count_due(gate, redact_only) %}
  {% set gate = dict(gate, now=qgate.time_literal(qgate.now())) %}
  {% set deleted = qgate.deletion_is_due(gate) %}
  {% if gate.retention.delete_after_days == 0 %}
    {% set deleted = '(' ~ deleted ~ ' or ' ~ qgate.has_expired(gate) ~ ')' %}
  {% endif %}
  {{ return({
    'redacted': qgate.count_entries(gate, 'e.erased_at is null and ' ~ qgate.has_expired(gate)),
    'parked': qgate.count_rows(gate.state.parked ~ ' k where ' ~ qgate.parked_is_due(gate)),
    'deleted': 0 if redact_only else qgate.count_entries(gate, 'e.entry_id is not null and ' ~ deleted)}) }}
{% endmacro %}

{# Each step is a transaction of its own, so runs and reviewers get their turn, and a kill loses one step at most. #}
{% macro _in_steps(gate, prefix, is_due, writes_for) %}
  {% set size, done = 5000, namespace(total=0) %}
  {% for _ in range(100000) %}
    {% set gate = qgate.locked(gate) %}
    {% do qgate.ensure_queue_index(gate) if loop.first %}
    {% set due = qgate.work(gate, 'due',
      'select e.entry_id, e.is_open from ' ~ gate.state.entries ~ ' e where ' ~ prefix ~ ' ' ~ is_due(gate) ~ ' '
        ~ qgate.page_clause(size, 0)) %}
    {% set count = qgate.count_rows(due) %}
    {% do qgate.apply(gate, writes_for(gate, due) + qgate.save_meta(gate, qgate.after_erasing(gate.meta))) if count %}
    {% do qgate.commit(gate) %}
    {% set done.total = done.total + count %}
    {% if count < size %}{% break %}{% endif %}
  {% endfor %}
  {{ return(done.total) }}
{% endmacro %}

{% macro _redact(gate, due) %}
  {{ return(
    qgate.change_state(gate, '(select entry_id from ' ~ due ~ ' where is_open = 1)', 'expired', 'dropped', none, none)
    + qgate.erase_raw(gate, due, none)) }}
{% endmacro %}

{% macro erase_raw(gate, rows, operator) %}
  {% set stored %}
    {{ rows }} p join {{ gate.state.entries }} e on e.entry_id = p.entry_id
    join {{ gate.state.raw }} r on r.qgate_entry_id = p.entry_id
    join {{ gate.state.events }} v on v.entry_id = p.entry_id and v.action = 'quarantined'
  {% endset %}
  {% set place = {'batch': 'e.batch', 'fingerprint': 'e.fingerprint', 'noted_at': 'e.created_at'} %}
  {{ return(qgate.note_own_places(gate, stored, place) + [
    qgate.delete(gate.state.raw, 'qgate_entry_id in (select entry_id from ' ~ rows ~ ' p)'),
    qgate.update_from(gate.state.entries, {'erased_at': gate.now}, rows, 't.entry_id = p.entry_id'),
    qgate.append_events(gate, rows, 'erased', operator)]) }}
{% endmacro %}

{# What stays of an entry keeps its row from coming back in, and says nothing else about it. #}
{% macro _delete_entries(gate, due) %}
  {% set stays = ['fingerprint', 'occurrence', 'basis', 'seq', 'state', 'is_open', 'overruled', 'would_pass',
    'erased_at', 'overtaken', 'bars_key'] %}
  {% set values = {} %}
  {% for column in qgate.state_columns(qgate.state_tables().entries) if column not in stays %}
    {% do values.update({column: 'null'}) %}
  {% endfor %}
  {# A drop of the whole key needs the key and its rank. #}
  {% do values.update(row_key="case when bars_key = 1 then row_key else '*' end", broken='1 - bars_key',
    ord='case when bars_key = 1 then ord end') %}
  {% set listed = 'entry_id in (select entry_id from ' ~ due ~ ')' %}
  {{ return([qgate.delete(gate.state.events, listed), qgate.set_where(gate.state.entries, values, listed)]) }}
{% endmacro %}
