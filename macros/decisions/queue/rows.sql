{# What a person may be shown beside an entry. #}

{# What is shown in place of a masked cell. #}
{% macro mask_mark() %}{{ return('[masked by qgate]') }}{% endmacro %}

{# A text for each entry that changes when it is claimed, decided, amended or judged otherwise. #}
{% macro standing(gate, condition) %}
  {% set parts = [] %}
  {% for name in ('e.state', 'e.operator', 'e.reasons', 'e.patch_id', 'c.qgate_fingerprint') %}
    {% do parts.append('coalesce(' ~ name ~ ", '')") %}
  {% endfor %}
  select e.entry_id || ' ' || {{ parts | join(" || ' ' || ") }} as standing
  from {{ gate.state.entries }} e
  left join {{ gate.state.corrections }} c on c.qgate_entry_id = e.entry_id and c.qgate_is_live = 1
  where {{ condition }}
{% endmacro %}

{# A condition on `e`: it and that entry are open, and share a key. Only rows that tie do. #}
{% macro is_rival(gate, entry_id) %}
  {% set id = qgate.literal(entry_id) %}
  {{ return('1 = 0' if not gate.key else 'e.is_open = 1 and e.broken = 0 and e.entry_id <> ' ~ id
    ~ ' and e.row_key in (select row_key from ' ~ gate.state.entries ~ ' o'
    ~ ' where o.entry_id = ' ~ id ~ ' and o.is_open = 1 and o.broken = 0)') }}
{% endmacro %}

{# A condition on the open entry `e`: posting it would close one that another person has claimed. #}
{% macro has_claimed_rival(gate, operator) %}
  {{ return('1 = 0' if not gate.key else 'e.broken = 0 and e.row_key in (select row_key from ' ~ gate.state.entries
    ~ ' o where o.is_open = 1 and o.broken = 0 and ' ~ qgate.refusal('o', operator) ~ " = 'claimed')") }}
{% endmacro %}

{# No row or one: the correction that was posted for an entry or, if it is open, its row under an earlier patch. #}
{% macro corrected_row(gate, entry_id) %}
  select c.qgate_waived
    {%- for column in gate.columns %},
    case when e.is_open = 1 then {{ qgate.patched_cell(column, 'r.' ~ column.quoted) }} else c.{{ column.quoted }} end
      as {{ column.quoted }}
    {%- endfor %}
  from {{ gate.state.entries }} e left join {{ qgate.visible_raw(gate) }}
  join {{ gate.state.corrections }} c
    on c.qgate_entry_id = case when e.is_open = 1 then e.patch_id else e.entry_id end and c.qgate_is_live = 1
  where e.entry_id = {{ qgate.literal(entry_id) }} and c.qgate_erased_at is null
    and (e.is_open = 0 or r.qgate_entry_id is not null)
{% endmacro %}

{# A work table of those open `entries` that have one of `reasons`, with the `value` of a column as it was judged. #}
{% macro failing_cells(gate, entries, name, reasons) %}
  {% set column = gate.columns | selectattr('name', 'eq', name) | first %}
  {% set raw, fails = 'r.' ~ column.quoted, ['1 = 0'] %}
  {% for reason in reasons %}{% do fails.append(qgate.has_reason('e.reasons', reason)) %}{% endfor %}
  {% set sql %}
    select e.entry_id, e.reasons, e.seq, e.row_index,
      coalesce({{ qgate.raw_text(qgate.patched_cell(column, raw) if gate.has.patches else raw) }}, '') as value
    from {{ entries }} e join {{ qgate.visible_raw(gate) }}
    left join {{ gate.state.corrections }} c on c.qgate_entry_id = e.patch_id and c.qgate_is_live = 1
    where e.is_open = 1 and ({{ fails | join(' or ') }})
  {% endset %}
  {{ return(qgate.work(gate, 'cells', sql)) }}
{% endmacro %}
