{# Input rows and corrections, judged, with a key and a fingerprint. #}
{% macro identified_rows(gate, sorted, corrections) %}
  {% set posted = {'posted_fingerprint': qgate.text_type(), 'posted_occurrence': 'bigint', 'posted_basis': 'bigint', 'posted_ord': qgate.text_type()}
    if corrections else {} %}
  {% set raw_rows -%}
    (select {{ qgate.model_raw(gate.columns, 'i') }}, i.qgate_seq as seq
       {%- for name, type in posted.items() %}, cast(null as {{ type }}) as {{ name }}{% endfor %}
     from {{ sorted.doubtful }} i
     {%- if corrections %} union all select * from {{ corrections }} c{% endif %})
  {%- endset %}
  {% set rows = qgate.judged_rows(gate, raw_rows, posted | list) %}
  select r.seq, {{ qgate.numbered(gate.columns, 'r.r') | join(', ') }},
    {{ qgate.numbered(gate.columns, 'r.v') | join(', ') }}, r.row_key, r.row_index, r.details,
  {% if corrections %}
    {% set corrected = 'r.posted_fingerprint is not null' %}
    case when {{ corrected }} then 1 else 0 end as corrected, r.posted_occurrence,
    coalesce(r.posted_fingerprint, r.fingerprint) as fingerprint, coalesce(r.posted_basis, r.basis) as basis,
    case when not {{ corrected }} then r.reasons end as reasons,
    case when not {{ corrected }} then r.warnings end as warnings,
    case when {{ corrected }} then 0 else r.broken end as broken,
    case when {{ corrected }} then {{ qgate.stored_ord(gate, 'r.posted_ord') }} else r.ord end as ord
  {% else %}
    0 as corrected, cast(null as bigint) as posted_occurrence, r.fingerprint, r.basis, r.reasons, r.warnings, r.broken, r.ord
  {% endif %}
  from {{ rows }} r
  {% if sorted.sure %} union all {{ qgate._sure_rows(gate, sorted.sure) }} {% endif %}
{% endmacro %}

{# The same columns for rows that surely pass. #}
{% macro _sure_rows(gate, rows) %}
  {% set sql = qgate.dialect() %}
  select s.seq, {{ 'null, ' * gate.columns | length }}
    {{ qgate.numbered(gate.columns, 's.v') | join(', ') }}, null,
    {{ 's.v' ~ gate.row_column.index if gate.row_column and gate.row_column.kind == 'integer' else 'null' }}, null, 0, null,
    {{ qgate.fingerprint(gate.content, 's', converted=true) }}, {{ gate.bases[-1].number }}, null, null, 0, null
  from (
    select i.qgate_seq as seq
      {%- for column in gate.columns %}, {{ qgate.sure_value(column, 'i.' ~ column.quoted) }} as v{{ column.index }}{% endfor %}
    from {{ rows }} i {{ sql.evaluate_once if not sql.slow_subqueries }}
  ) s
{% endmacro %}
