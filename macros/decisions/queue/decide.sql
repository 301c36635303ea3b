{# What a person does to entries. Each macro takes a gate from `open_gate`. #}

{#
  Moves the entries of `rows`, a relation with `entry_id`, to `state`. It leaves alone those that are closed, and those
  that another person has claimed. Returns

    entries  a work table: the rows that it does move
    writes   for `apply`
    count    how many it moves
    closed, claimed  how many it leaves alone, for each cause

  `event` gives more columns of each event, as expressions over `p`, a row of `rows`.
#}
{% macro decide(gate, rows, action, state, operator, note, event={}) %}
  {% set sql %}
    select p.*, {{ qgate.refusal('e', operator) }} as qgate_refusal
    from {{ rows }} p join {{ gate.state.entries }} e on e.entry_id = p.entry_id
  {% endset %}
  {% set judged = qgate.work(gate, 'decided', sql) %}
  {% set counts = qgate.rows_of(
    "select count(*) - count(qgate_refusal) as moved, count(case when qgate_refusal = 'closed' then 1 end) as closed, "
    ~ "count(case when qgate_refusal = 'claimed' then 1 end) as claimed from " ~ judged)[0] %}
  {% set entries = '(select * from ' ~ judged ~ ' where qgate_refusal is null)' %}
  {% set writes = qgate.change_state(gate, entries, action, state, operator, note, event) if counts.moved else [] %}
  {{ return({'entries': entries, 'writes': writes, 'count': counts.moved | int, 'closed': counts.closed | int,
    'claimed': counts.claimed | int}) }}
{% endmacro %}

{# Why `operator` may not decide the entry `alias`: 'closed', 'claimed', or NULL. #}
{% macro refusal(alias, operator) -%}
  case when {{ alias }}.is_open = 0 then 'closed'
    when {{ alias }}.state = 'in_review' and {{ alias }}.operator <> {{ qgate.literal(operator) }} then 'claimed' end
{%- endmacro %}

{% macro change_state(gate, rows, action, state, operator, note, event={}) %}
  {% set values = {'state': qgate.literal(state), 'operator': qgate.literal(none if state == 'held' else operator)} %}
  {% if state not in ('held', 'in_review') %}
    {% do values.update(is_open=0, would_pass=0, closed_at=gate.now) %}
  {% endif %}
  {{ return([
    qgate.update_from(gate.state.entries, values, rows, 't.entry_id = p.entry_id'),
    qgate.append_events(gate, rows, action, operator, note, dict(event, state=values.state))]) }}
{% endmacro %}

{# One write: an event for each of `rows`. An event has a `state` only where it changes the entry's. #}
{% macro append_events(gate, rows, action, operator, note=none, event={}) %}
  {% set values = {
    'entry_id': 'p.entry_id', 'happened_at': gate.now, 'action': qgate.literal(action),
    'operator': qgate.literal(operator), 'note': qgate.literal(note)} %}
  {{ return(qgate.insert_from(gate.state.events, dict(values, **event), rows ~ ' p')) }}
{% endmacro %}

{# One write: the record that `operator` saw the raw rows of `rows`. `action` says how: shown, exported. #}
{% macro log_access(gate, rows, action, operator, note=none) %}
  {{ return(qgate.append_events(gate, rows, action, operator, note)) }}
{% endmacro %}
