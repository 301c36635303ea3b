{# The writes to entries, their raw rows and their trail. #}
{% macro write_entries(gate, plan, clock) %}
  {% set totals, planned = plan.totals, qgate.planned(gate, plan.feed) %}
  {% set writes, events = [], [] %}
  {% set event = 'select {} as entry_id, {} as action, {} as state from {}' %}
  {% if totals.changed_entries %}
    {% do writes.append(qgate._change_entries(gate, plan)) %}
  {% endif %}
  {% if totals.closed_entries %}
    {% do events.append(event.format(
      'entry_id', 'next_state', 'next_state', plan.fates ~ ' f where ' ~ planned.closed_entries)) %}
  {% endif %}
  {% if plan.gone.entries %}
    {% set state = "case when p.is_withdrawn = 1 then 'withdrawn' else t.state end" %}
    {% do writes.append(qgate.update_from(gate.state.entries,
      dict(qgate._in_state(gate, plan.feed, state), overtaken=1), plan.gone.entries, 't.entry_id = p.entry_id')) %}
    {% do events.append(event.format(
      'entry_id', "'withdrawn'", "'withdrawn'", plan.gone.entries ~ ' g where is_withdrawn = 1')) %}
  {% endif %}
  {% if totals.new_entries %}
    {% do writes.extend(qgate._add_entries(gate, plan, clock)) %}
    {% do events.append(event.format(
      'new_id', "'quarantined'", 'new_state', plan.fates ~ ' f where ' ~ planned.new_entries)) %}
  {% endif %}
  {% if totals.reuses %}
    {% do events.append(event.format('patch_id', "'reused'", qgate.literal(none),
      plan.fates ~ ' f where ' ~ planned.reuses ~ ' and patch_id in (select entry_id from ' ~ gate.state.entries
        ~ ' e)')) %}
  {% endif %}
  {% if events %}
    {% do writes.append(qgate.append_events(gate, '(' ~ events | join('\nunion all ') ~ ')', none,
      plan.feed.get('operator'), plan.feed.get('note'),
      {'action': 'p.action', 'state': 'p.state', 'run': gate.run or 'null'})) %}
  {% endif %}
  {% set grown = [gate.state.entries, gate.state.raw, gate.state.events] if totals.new_entries > 1000 else [] %}
  {{ return(writes + qgate.analyze(grown)) }}
{% endmacro %}


{# The columns of the entry `t` that follow from its next `state`. #}
{% macro _in_state(gate, feed, state) %}
  {% set closes = "t.is_open = 1 and " ~ state ~ " not in ('held', 'in_review')" %}
  {% set when_closed = 'case when ' ~ closes ~ ' then {} else t.{} end' %}
  {% set values = {'state': state} %}
  {% for name, value in {
    'is_open': 0, 'would_pass': 0, 'closed_at': gate.now, 'operator': qgate.literal(feed.get('operator'))}.items() %}
    {% do values.update({name: when_closed.format(value, name)}) %}
  {% endfor %}
  {{ return(values) }}
{% endmacro %}

{# An entry on top takes the rank and verdict of its newest arrival. Any other has been overtaken. #}
{% macro _change_entries(gate, plan) %}
  {% set values = qgate._in_state(gate, plan.feed, 'p.next_state') %}
  {% set is_open, is_newest = "p.next_state in ('held', 'in_review')", 'p.id is not null and (p.is_top or p.wins)' %}
  {% do values.update(
    would_pass='case when ' ~ is_open ~ ' and p.reasons is null then 1 else 0 end',
    patch_id='case when ' ~ is_open ~ ' then p.patch_id else t.patch_id end') %}
  {% if gate.key %}
    {% do values.update(
      overtaken='case when p.is_top then 0 else 1 end',
      seq='case when ' ~ is_newest ~ ' then p.seq else t.seq end',
      ord='case when ' ~ is_newest ~ ' then ' ~ qgate.ord_text(gate, 'p.ord') ~ ' else t.ord end',
      broken="case when substr(p.identity, 1, 1) = '!' then 1 else 0 end",
      reasons='case when ' ~ is_open ~ " and coalesce(p.patch_id, '') <> coalesce(t.patch_id, '')"
        ~ ' then coalesce(p.reasons, t.reasons) when ' ~ is_open ~ ' and p.is_tied and not '
        ~ qgate.has_reason('t.reasons', 'duplicate_key')
        ~ " then t.reasons || ',duplicate_key' else t.reasons end") %}
    {% do values.update(overruled="case when p.next_state = 'superseded' then 1 else t.overruled end")
      if plan.feed.vet %}
  {% else %}
    {# A ledger's line is overtaken while the source lacks it. #}
    {% do values.update(
      overtaken="case when p.origin = 'source' then 0 else t.overtaken end",
      seq="case when p.origin = 'source' and t.overtaken = 1 then p.seq else t.seq end") %}
  {% endif %}
  {{ return(qgate.update_from(gate.state.entries, values,
    '(select * from ' ~ plan.fates ~ ' f where next_state is not null)', 't.entry_id = p.entry_id')) }}
{% endmacro %}

{# An entry keeps its row as it came, before any patch. #}
{% macro _add_entries(gate, plan, clock) %}
  {% set is_open, batch = "f.new_state = 'held'", gate.batch_column %}
  {% set as_it_came = ' left join ' ~ plan.unpatched ~ ' u on u.rowid = ' ~ qgate.dialect().as_rowid.format('r.came_id')
    if plan.unpatched and gate.has.patches else '' %}
  {% set rows = qgate.fated_rows(plan) ~ as_it_came ~ ' where f.new_id is not null' %}
  {% set raw = {'qgate_entry_id': 'f.new_id'} %}
  {% for column in gate.columns %}
    {% do raw.update({column.quoted: ('case when r.came_id is null then r.r{0} else u.r{0} end'
      if plan.unpatched and gate.has.patches else 'r.r{0}').format(column.index)}) %}
  {% endfor %}
  {% set entry = {
    'entry_id': 'f.new_id', 'fingerprint': 'f.fingerprint', 'occurrence': 'f.line',
    'basis': 'coalesce(r.came_basis, ' ~ gate.meta.bases[-1].number ~ ')', 'row_key': 'r.row_key', 'broken': 'r.broken',
    'ord': qgate.ord_text(gate, 'f.ord'), 'seq': 'f.seq', 'labels': qgate.labels(gate, 'r'), 'row_index': 'r.row_index',
    'batch': qgate.batch_of_raw(batch, 'r.r' ~ batch.index) if batch else qgate.literal(none),
    'reasons': 'f.reasons', 'rules_version': qgate.literal(gate.version), 'details': 'r.details',
    'patch_id': 'f.patch_id',
    'state': 'f.new_state', 'is_open': 'case when ' ~ is_open ~ ' then 1 else 0 end',
    'overtaken': '0', 'overruled': '0', 'bars_key': '0', 'would_pass': '0',
    'since': 'coalesce(f.held_since, ' ~ clock ~ ')', 'created_at': gate.now,
    'closed_at': 'case when not ' ~ is_open ~ ' then ' ~ gate.now ~ ' end'} %}
  {{ return([dict(qgate.insert_from(gate.state.entries, entry, rows), rows=plan.totals.new_entries),
             qgate.insert_from(gate.state.raw, raw, rows)]) }}
{% endmacro %}
