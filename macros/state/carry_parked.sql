{# Writes that give the parked rows today's key and fingerprint, so that they stay out after a change to the model.
   `cells` has the values of added columns, or is none. An erased row keeps its earlier basis. #}
{% macro carry_parked(gate, change, cells) %}
  {% if not (gate.has.parked and (change.basis or change.rank)) %}
    {{ return([]) }}
  {% endif %}
  {% set kept, raw = qgate.state_columns(qgate.state_tables().parked) | list, [] %}
  {% for column in gate.columns %}
    {% do raw.append(('n.r' ~ column.index if cells and column in change.added else 'k.' ~ column.quoted)
      ~ ' as r' ~ column.index) %}
  {% endfor %}
  {% set rows %}
    (select k.{{ kept | join(', k.') }}, {{ raw | join(', ') }}
     from (
       select k.*, row_number() over (partition by qgate_stop, qgate_seq, qgate_fingerprint) as qgate_copy
       from {{ gate.state.parked }} k where qgate_erased_at is null
     ) k
     {{ 'left join ' ~ cells ~ ' n on n.fingerprint = k.qgate_fingerprint and n.line = k.qgate_copy' if cells }})
  {% endset %}
  {% set converted = qgate.work(gate, 'converted', 'select * from ' ~ qgate.with_values(gate, rows) ~ ' p') %}
  {% set fingerprint = qgate.fingerprint(gate.content, 'p') %}
  {% set values = dict(zip(kept, kept), qgate_fingerprint=fingerprint, qgate_basis=gate.meta.bases[-1].number,
    qgate_key=qgate.key_text(gate, qgate.numbered(gate.key_columns, 'p.v')) if gate.key else fingerprint) %}
  {% do values.update(zip(gate.columns | map(attribute='quoted'), qgate.numbered(gate.columns, 'p.r'))) %}
  {{ return([qgate.delete(gate.state.parked, 'qgate_erased_at is null'),
             qgate.insert_from(gate.state.parked, values, converted ~ ' p')]) }}
{% endmacro %}
