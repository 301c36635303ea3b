{# The form in which any row goes to be judged: its raw values r1..rN, and where it comes from. #}

{#
  origin     source, held (an open entry), decision (a person's correction) or fact (a stored fact, judged again)
  seq, kept_ord   its batch's number, and the order that the state has for it
  gives_way  1 if it counts only where no other row does
  own_entry  the entry that it is the row of
  came_as, came_basis, came_id   its fingerprint, and its row, before it was patched
  known_line, known_occurrence   its numbers in a ledger, where they are not to be counted
  patch_id, waivers   its patch, and the reasons that this waives
  choice     the number of the decision that chose it over its rivals
#}
{% macro row_defaults() %}
  {% set text, number = qgate.literal(none), 'cast(null as bigint)' %}
  {{ return({
    'origin': "'source'", 'seq': '0', 'kept_ord': text, 'gives_way': '0', 'own_entry': text,
    'came_as': text, 'came_basis': number, 'came_id': text, 'known_line': number, 'known_occurrence': number,
    'patch_id': text, 'waivers': "''", 'choice': number}) }}
{% endmacro %}

{# A query in that form. `cells` lists an expression for each of the model's columns. #}
{% macro raw_rows(cells, values, rows) %}
  select {% for cell in cells %}{{ cell }} as r{{ loop.index }}, {% endfor %}
    {% for name, default in qgate.row_defaults().items() -%}
      {{ values.get(name, default) }} as {{ name }}{{ ', ' if not loop.last }}
    {%- endfor %}
  from {{ rows }}
{% endmacro %}

{# The model's columns as raw values. #}
{% macro model_raw(gate, alias) %}
  {% set cells = [] %}
  {% for column in gate.columns %}{% do cells.append(qgate.raw(column, alias ~ '.' ~ column.quoted)) %}{% endfor %}
  {{ return(cells) }}
{% endmacro %}

{# Raw rows with their converted values v1..vN beside them. #}
{% macro with_values(gate, rows) -%}
  (select a.*
     {%- for column in gate.columns %},
       {{ qgate.value_of_raw(column, 'a.r' ~ column.index) }} as v{{ column.index }}{% endfor %}
   from {{ rows }} a {{ qgate.dialect().evaluate_once }})
{%- endmacro %}


{# A relation of the judged rows, each with an `id`, its `row_key`, its `fingerprint` as it came, and that of its
   `content` as it is now. None without rows. #}
{% macro judge(gate, raw_rows) %}
  {% if not raw_rows %}
    {{ return(none) }}
  {% endif %}
  {% set carried, index = qgate.row_defaults() | list, gate.row_column %}
  {# An ignored order is no part of a row, so a stored row may have come again under a later one. #}
  {% set orders = ['j.ord', qgate.stored_ord(gate, 'j.kept_ord')] %}
  {% set sql %}
    select j.{{ (carried + qgate.numbered(gate.columns, 'r') + qgate.numbered(gate.columns, 'v')) | join(', j.') }},
      j.reasons, j.waived, j.warnings, j.details, j.broken, j.deletes,
      {% for _ in gate.unique_rules %}j.claim_{{ loop.index }}, {% endfor %}
      coalesce({{ (orders | reverse if qgate.order_is_ignored(gate) else orders) | join(', ') }}) as ord,
      {{ qgate.key_text(gate, qgate.numbered(gate.key_columns, 'j.v')) }} as row_key,
      {{ 'j.v' ~ index.index if index and index.kind == 'integer' else 'cast(null as bigint)' }} as row_index,
      {{ qgate.fingerprint(gate.content, 'j') }} as content
    from ({{ qgate.judged(gate, raw_rows, carried) }}) j
  {% endset %}
  {{ return('(select t.rowid as id, coalesce(t.came_as, t.content) as fingerprint, t.* from '
    ~ qgate.work(gate, 'rows', qgate.with_rowid(sql)) ~ ' t)') }}
{% endmacro %}
