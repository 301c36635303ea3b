{# The writes that carry out a plan of corrections: facts, stored corrections, entries and events. #}
{% macro correction_writes(gate, plan, request) %}
  {% set writes = [] %}
  {% if plan.causes.posted %}
    {% set posted = qgate._with_cause(gate, plan, ['posted']) %}
    {% do writes.extend(qgate.log_replaced_orders(gate, posted) + qgate.post_rows(gate, posted, plan.causes.posted)) %}
    {% if not gate.facts %}
      {% do gate.meta.update(has_facts=true) %}
      {% do writes.extend(qgate.fact_indexes(gate) + qgate.save_meta(gate)) %}
    {% endif %}
  {% endif %}

  {% set closes = "p.cause in ('posted', 'there') and p.is_open = 1" %}
  {% if plan.causes.posted or plan.causes.there %}
    {% set accepted = qgate._with_cause(gate, plan, ['posted', 'there']) %}
    {% do writes.append(qgate.insert_from(gate.state.corrections, qgate._stored_correction(gate, request), accepted ~ ' p')) %}
    {% set closed = '(select entry_id from ' ~ plan.outcomes ~ ' p where ' ~ closes ~ ')' %}
    {% do writes.append(qgate.change_state(gate, closed, request.action, 'restored', request.operator, request.note)[0]) %}
    {% if gate.key and gate.order_column in gate.content %}
      {# From now on runs take the entry's row for a version of the corrected order. #}
      {% set reordered = '(select entry_id, ' ~ qgate.ord_text(gate, 'ord') ~ ' as ord from ' ~ accepted ~ ' a where '
        ~ qgate.ord_text(gate, 'ord') ~ " <> coalesce(own_ord, ''))" %}
      {% do writes.append(qgate.update_from(gate.state.entries, {'ord': 'p.ord'}, reordered, 't.entry_id = p.entry_id')) %}
    {% endif %}
  {% endif %}

  {% set outcome = [] %}
  {% for name, causes in qgate.correction_outcomes().items() %}
    {% do outcome.append('when p.cause in (' ~ qgate.literals(causes) ~ ') then ' ~ qgate.literal(name)) %}
  {% endfor %}
  {% set event = {
    'state': 'case when ' ~ closes ~ " then 'restored' end", 'outcome': 'case ' ~ outcome | join(' ') ~ ' end',
    'fingerprint': "case when p.entry_id is not null then p.fingerprint end", 'reasons': "case when p.cause = 'invalid' then p.reasons end"} %}
  {% if request.amend %}
    {% do event.update(action="case when p.is_open = 0 then 'amended' else " ~ qgate.literal(request.action) ~ ' end') %}
  {% endif %}
  {% do writes.append(qgate.append_events(gate, plan.outcomes, request.action, request.operator, request.note, event)) %}

  {% if plan.overruled %}
    {% do writes.extend(qgate.change_state(gate, plan.overruled, 'superseded', 'superseded', request.operator, request.note)) %}
    {% do writes.append(qgate.update_from(gate.state.entries, {'overruled': 1}, plan.overruled, 't.entry_id = p.entry_id')) %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}

{# The corrected rows of some causes, as `post_rows` takes them. #}
{% macro _with_cause(gate, plan, causes) %}
  {% if gate.key and not plan.causes | reject('in', causes) | list %}
    {{ return(plan.rows) }}
  {% endif %}
  {% set names = ['entry_id', 'row_key', 'fingerprint', 'basis', 'reasons', 'ord', 'revision', 'own_ord', 'own_seq', 'own_broken'] %}
  (select j.{{ (names + qgate.numbered(gate.columns, 'r') + qgate.numbered(gate.columns, 'v')) | join(', j.') }}, j.own_seq as seq, o.occurrence
   from {{ plan.outcomes }} o join {{ plan.rows }} j on j.line = o.line where o.cause in ({{ qgate.literals(causes) }}))
{% endmacro %}

{% macro _stored_correction(gate, request) %}
  {% set waived = [] %}
  {% for name in request.waive %}
    {% do waived.append('case when ' ~ qgate.has_reason('p.reasons', name) ~ ' then ' ~ qgate.literal(',' ~ name) ~ " else '' end") %}
  {% endfor %}
  {# An ignored order_by is no part of the row, so correcting it does not take back the version that arrived. #}
  {% set keeps_order = ' or ' ~ qgate.stored_ord(gate, 'p.own_ord') ~ ' > p.ord' if qgate.order_is_ignored(gate) else '' %}
  {% set values = {
    'qgate_entry_id': 'p.entry_id', 'qgate_revision': 'p.revision + 1', 'qgate_seq': 'p.own_seq',
    'qgate_fingerprint': 'p.fingerprint', 'qgate_basis': 'p.basis', 'qgate_occurrence': '1' if gate.key else 'p.occurrence',
    'qgate_ord': 'case when p.ord is null' ~ keeps_order ~ ' then p.own_ord else ' ~ qgate.ord_text(gate, 'p.ord') ~ ' end',
    'qgate_waived': 'nullif(substr(' ~ waived | join(' || ') ~ ", 2), '')" if waived else qgate.literal(none)} %}
  {% for column in gate.columns %}
    {% do values.update({column.quoted: 'p.r' ~ column.index}) %}
  {% endfor %}
  {{ return(values) }}
{% endmacro %}
