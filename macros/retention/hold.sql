{# Puts entries on hold until a moment, or lifts their hold if it is none. A new hold never shortens one that stands. #}
{% macro hold(gate, entries, until, operator, note) %}
  {% set moment = qgate.time_literal(until) if until else 'cast(null as ' ~ qgate.time_type() ~ ')' %}
  {% set changes = '(e.held_until is null or e.held_until < ' ~ moment ~ ')' if until else qgate.on_hold(gate) %}
  {% set selected = qgate.work(gate, 'held',
    'select e.entry_id, e.erased_at, case when ' ~ changes ~ ' then 1 else 0 end as changes from ' ~ entries ~ ' e') %}
  {% set counts = qgate.rows_of(
    'select count(*) as total, coalesce(sum(changes), 0) as changed, count(erased_at) as erased from ' ~ selected)[0] %}
  {% if counts.changed %}
    {% set rows = '(select entry_id from ' ~ selected ~ ' where changes = 1)' %}
    {% do qgate.apply(gate,
      [qgate.update_from(gate.state.entries, {'held_until': moment}, rows, 't.entry_id = p.entry_id'),
        qgate.append_events(
          gate, rows, 'put_on_hold' if until else 'hold_lifted', operator, note, {'held_until': moment})]) %}
  {% endif %}
  {% do qgate.commit(gate) %}
  {{ return({'changed': counts.changed | int, 'unchanged': (counts.total - counts.changed) | int,
    'already_erased': counts.erased | int}) }}
{% endmacro %}
