{# A raw value as a sheet shows it. #}
{% macro raw_text(expr) %}
  {% set sql = qgate.dialect() %}
  {{ return(qgate._text(sql.raw_type, expr, sql)) }}
{% endmacro %}

{# Entries in the order in which they came, with their raw rows as text, `c<index>`: NULL where a row may not be shown. #}
{% macro exported_rows(gate, entries) %}
  select e.entry_id, e.reasons{% for column in gate.columns %}, {{ qgate.raw_text('r.' ~ column.quoted) }} as c{{ column.index }}{% endfor %}
  from {{ entries }} p join {{ gate.state.entries }} e on e.entry_id = p.entry_id
  left join {{ qgate.visible_raw(gate) }}
  order by e.seq, e.row_index, e.row_key, e.entry_id
{% endmacro %}

{# Those of `entries` whose raw rows may be shown, as a work table, and how many are left out. #}
{% macro entries_to_export(gate, entries) %}
  {% set table = qgate.work(gate, 'exported',
    'select e.entry_id, r.qgate_entry_id as visible from ' ~ entries ~ ' e left join ' ~ qgate.visible_raw(gate)) %}
  {% set expired = qgate.rows_of('select count(*) - count(visible) as total from ' ~ table)[0].total | int %}
  {{ return(['(select * from ' ~ table ~ ' where visible is not null)', expired]) }}
{% endmacro %}
