{# Entries in the order in which they came, with their raw rows as text, `c<index>`: NULL where a row may not be shown.
   An open entry whose row has a patch already shows the patched row, which is what failed. #}
{% macro exported_rows(gate, entries) %}
  select e.entry_id, e.reasons
    {%- for column in gate.columns %}{% set raw = 'r.' ~ column.quoted %},
    {{ qgate.raw_text(qgate.patched_cell(column, raw) if gate.has.patches else raw) }} as c{{ column.index }}
    {%- endfor %}
  from {{ entries }} p join {{ gate.state.entries }} e on e.entry_id = p.entry_id
  left join {{ qgate.visible_raw(gate) }}
  left join {{ gate.state.corrections }} c
    on c.qgate_entry_id = e.patch_id and c.qgate_is_live = 1 and e.is_open = 1 and r.qgate_entry_id is not null
  order by e.seq, e.row_index, e.row_key, e.entry_id
{% endmacro %}

{# Those of `entries` whose raw rows may be shown, as a work table, and how many are left out. #}
{% macro entries_to_export(gate, entries) %}
  {% set table = qgate.work(gate, 'exported',
    'select e.entry_id, r.qgate_entry_id as visible from ' ~ entries ~ ' e left join ' ~ qgate.visible_raw(gate)) %}
  {% set expired = qgate.rows_of('select count(*) - count(visible) as total from ' ~ table)[0].total | int %}
  {{ return(['(select * from ' ~ table ~ ' where visible is not null)', expired]) }}
{% endmacro %}
