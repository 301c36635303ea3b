{# The review verbs. Each takes a gate from `open_gate`, and commits. #}

{# Takes the first entry that nobody has, and returns its id; none if there is none. The gate's lock may be shared. #}
{% macro claim(gate, selection, operator, note) %}
  {% set free = "e.state = 'held' and not " ~ qgate.has_expired(gate) %}
  {% set passed = [] %}
  {% for _ in range(1000) %}
    {% set others = ' and e.entry_id not in (' ~ qgate.literals(passed) ~ ')' if passed else '' %}
    {% set candidates = qgate.rows_of(qgate.queue(
      gate, 'e.is_open = 1 and ' ~ free ~ ' and ' ~ qgate.is_selected(gate, selection) ~ others, 8)) %}
    {% for entry_id in candidates | map(attribute='entry_id') %}
      {% set id = qgate.literal(entry_id) %}
      {% if qgate.rows_of(
        'select 1 as found from ' ~ gate.state.entries ~ ' e where entry_id = ' ~ id ~ " and state = 'held' "
        ~ qgate.unless_locked()) %}
        {% do qgate.apply(
          gate, qgate.change_state(gate, '(select ' ~ id ~ ' as entry_id)', 'claimed', 'in_review', operator, note)) %}
        {% do qgate.commit(gate) %}
        {{ return(entry_id) }}
      {% endif %}
      {% do passed.append(entry_id) %}
    {% endfor %}
    {% if not candidates %}{% break %}{% endif %}
  {% endfor %}
  {% do qgate.commit(gate) %}
  {{ return(none) }}
{% endmacro %}

{# With `force`, another person's claim is given back too. #}
{% macro unclaim(gate, entries, operator, note, force) %}
  {% set mine = '1 = 1' if force else qgate.refusal('e', operator) ~ ' is null' %}
  {% set counts = qgate.rows_of(
    "select count(case when is_open = 0 then 1 end) as closed, count(case when state = 'in_review' then 1 end) as "
      "in_review, "
    ~ "count(case when state = 'in_review' and " ~ mine ~ ' then 1 end) as mine from ' ~ entries ~ ' e')[0] %}
  {% if counts.mine %}
    {% set rows = qgate.work(
      gate, 'unclaimed', 'select entry_id from ' ~ entries ~ " e where state = 'in_review' and " ~ mine) %}
    {% do qgate.apply(gate, qgate.change_state(gate, rows, 'unclaimed', 'held', operator, note)) %}
  {% endif %}
  {% do qgate.commit(gate) %}
  {{ return(
    {'changed': counts.mine | int, 'closed': counts.closed | int, 'claimed': (counts.in_review - counts.mine) | int}) }}
{% endmacro %}

{# Under retention it erases in the same transaction, but for entries on hold. #}
{% macro drop_entries(gate, entries, operator, note, whole_key=false) %}
  {% set rows = '(select e.entry_id, case when ' ~ qgate.on_hold(gate) ~ ' then 1 else 0 end as on_hold from ' ~ entries
    ~ ' e)' %}
  {% set decision = qgate.decide(gate, rows, 'dropped_key' if whole_key else 'dropped', 'dropped', operator, note) %}
  {% set result = {'changed': decision['count'], 'closed': decision.closed, 'claimed': decision.claimed} %}
  {% set meta = dict(gate.meta) %}
  {% if whole_key and result.changed %}
    {% do decision.writes.append(qgate.update_from(gate.state.entries, {'bars_key': '1 - t.broken'}, decision.entries,
      't.entry_id = p.entry_id')) %}
    {% do meta.update(has_barred_keys=true) %}
  {% endif %}
  {% if gate.retention and result.changed %}
    {% set free = '(select entry_id from ' ~ decision.entries ~ ' d where on_hold = 0)' %}
    {% set erased = qgate.count_rows(free ~ ' f') %}
    {% do result.update(erased=erased, on_hold=result.changed - erased) %}
    {% do decision.writes.extend(qgate.erase_raw(gate, free, operator) if erased else []) %}
    {% do meta.update(qgate.after_erasing(meta)) if erased %}
  {% endif %}
  {% do qgate.apply(gate, decision.writes + qgate.save_meta(gate, meta)) %}
  {% do qgate.commit(gate) %}
  {{ return(result) }}
{% endmacro %}
