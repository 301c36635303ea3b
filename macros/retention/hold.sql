{# Puts entries, and the stops that the `selection` fits, on hold until a moment, or lifts their hold if it is none.
   A new hold never shortens one that stands. #}
{% macro hold(gate, entries, selection, until, operator, note) %}
  {% set moment = qgate.time_literal(until) if until else 'cast(null as ' ~ qgate.time_type() ~ ')' %}
  {% set changes = '(e.held_until is null or e.held_until < ' ~ moment ~ ')' if until else qgate.on_hold(gate) %}
  {% set selected = qgate.work(gate, 'held',
    'select e.entry_id, e.erased_at, case when ' ~ changes ~ ' then 1 else 0 end as changes from ' ~ entries ~ ' e') %}
  {% set counts = qgate.rows_of(
    'select count(*) as total, coalesce(sum(changes), 0) as changed, count(erased_at) as erased from ' ~ selected)[0] %}
  {% set writes, changed = [], [] %}
  {% if counts.changed %}
    {% do changed.append('select entry_id from ' ~ selected ~ ' s where changes = 1') %}
    {% do writes.append(qgate.update_from(
      gate.state.entries, {'held_until': moment}, '(' ~ changed[0] ~ ')', 't.entry_id = p.entry_id')) %}
  {% endif %}
  {% set stops = qgate.selected_stops(gate, selection, changes) %}
  {% if stops %}
    {% set names = [] %}
    {% for stop in stops %}{% do names.append([qgate.name_in_trail(stop)]) %}{% endfor %}
    {% do changed.append('select entry_id from ' ~ qgate.inline_rows(['entry_id'], names) ~ ' s') %}
    {% do writes.append(qgate.set_where(gate.state.parked, {'qgate_held_until': moment}, 'qgate_stop in ('
      ~ stops | join(', ') ~ ') and ' ~ changes | replace('e.held_until', 'qgate_held_until'))) %}
  {% endif %}
  {% do qgate.apply(gate, writes + [qgate.append_events(gate, '(' ~ changed | join(' union all ') ~ ')',
    'put_on_hold' if until else 'hold_lifted', operator, note, {'held_until': moment})]) if writes %}
  {% do qgate.commit(gate) %}
  {{ return({'changed': counts.changed | int, 'unchanged': (counts.total - counts.changed) | int,
    'already_erased': counts.erased | int, 'stops': stops | length}) }}
{% endmacro %}
