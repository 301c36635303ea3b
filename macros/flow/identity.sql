{# What identifies a row: its key as one text, and its fingerprint. #}

{# `values` holds each key column's converted value. NULL when a required part is. #}
{% macro key_text(gate, values) %}
  {% set parts = [] %}
  {% for column in gate.key_columns %}
    {% set text = qgate.canonical(column, values[loop.index0]) %}
    {% set text = 'coalesce(' ~ text ~ ", '')" if column.optional else text %}
    {% do parts.append(text if loop.last else qgate.as_text('length(' ~ text ~ ')') ~ " || ':' || " ~ text) %}
  {% endfor %}
  {{ return(qgate.dialect().as_key.format(qgate.as_text(parts | join(' || '))) if parts else qgate.literal(none)) }}
{% endmacro %}

{# The key's converted values, from the model's own columns. #}
{% macro model_key(gate, alias) %}
  {% set values = [] %}
  {% for column in gate.key_columns %}
    {% do values.append(qgate.value(column, alias ~ '.' ~ column.quoted)) %}
  {% endfor %}
  {{ return(values) }}
{% endmacro %}

{# `alias.v3, alias.v7` or the like, as a list. #}
{% macro numbered(columns, prefix) %}
  {% set names = [] %}
  {% for column in columns %}
    {% do names.append(prefix ~ column.index) %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}

{% macro fact_has_key(gate, fact, values) %}
  {%- for column in gate.key_columns %}
    {%- set stored = fact ~ '.' ~ column.quoted %}
    {{- ' and ' if not loop.first }}
    {{- qgate.same(stored, values[loop.index0]) if column.optional else stored ~ ' = ' ~ values[loop.index0] }}
  {%- endfor %}
{%- endmacro %}

{# Whether the fact table has the judged row `alias` as it is. #}
{% macro fact_has_row(gate, alias) %}
  {% if not gate.facts %}
    {{ return('(1 = 0)') }}
  {% endif %}
  {% set sql, same = qgate.dialect(), [] %}
  {% for column in gate.content if column.optional or not column.in_key %}
    {% set value, stored = alias ~ '.v' ~ column.index, 'f.' ~ column.quoted %}
    {% do same.append(value ~ ' is null' if column.name == '_malformed'
      else qgate.same_values(column, value, stored) if column.kind in ('text', 'other')
      else '({0} = {1} or {0} is null and {1} is null and not {2})'.format(
        stored, value, qgate._present(dict(column, source_type=sql.raw_type), alias ~ '.r' ~ column.index, sql))) %}
  {% endfor %}
  {{ return('exists (select 1 from ' ~ gate.facts ~ ' f where '
    ~ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, alias ~ '.v')) ~ '\n    and ' ~ qgate.all_of(same) ~ ')') }}
{% endmacro %}

{% macro has_reason(reasons, name) -%}
  {{ qgate.position_of(qgate.literal(',' ~ name ~ ','), "',' || " ~ reasons ~ " || ','") }} > 0
{%- endmacro %}

{# The model's columns as raw values r1..rN. #}
{% macro model_raw(columns, alias) %}
  {%- for column in columns %}{{ qgate.raw(column, alias ~ '.' ~ column.quoted) }} as r{{ column.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# The same, from the state's tables of raw rows and corrections. #}
{% macro stored_raw(gate, alias) %}
  {%- for column in gate.columns %}{{ alias }}.{{ column.quoted }} as r{{ column.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# `judged`, plus row_key, row_index, fingerprint and basis. Every path to the fact table starts here. #}
{% macro judged_rows(gate, raw_rows, carry=[]) %}
  {% set rows -%}
    (select {% for name in carry %}j.{{ name }}, {% endfor %}j.seq, j.reasons, j.warnings, j.details, j.broken,
       {{ qgate.numbered(gate.columns, 'j.r') | join(', ') }}, {{ qgate.numbered(gate.columns, 'j.v') | join(', ') }},
       {{ 'j.ord' if gate.order_column else 'cast(null as bigint)' }} as ord,
       {{ qgate.key_text(gate, qgate.numbered(gate.key_columns, 'j.v')) }} as row_key,
       {{ 'j.v' ~ gate.row_column.index if gate.row_column and gate.row_column.kind == 'integer' else 'cast(null as bigint)' }} as row_index
     from ({{ qgate.judged(gate, raw_rows, carry) }}) j)
  {%- endset %}
  {{ return(qgate.fingerprinted(gate, rows)) }}
{% endmacro %}

{# Adds `fingerprint` and `basis` to rows of r and v columns. A basis is the columns and types that a fingerprint
   is taken over. A row that the state knows under an earlier basis keeps the fingerprint that it has there. #}
{% macro fingerprinted(gate, rows) %}
  {% set earlier = gate.bases[:-1] %}
  {% set current = gate.bases[-1].number %}
  {% if not earlier %}
    {{ return('(select b.*, ' ~ qgate.fingerprint(gate.content, 'b') ~ ' as fingerprint, ' ~ current ~ ' as basis from ' ~ rows ~ ' b)') }}
  {% endif %}
  {% set prints, once = [], qgate.dialect().evaluate_once %}
  {% for basis in earlier %}
    {% do prints.append(qgate.columns_of_basis(gate, basis)) %}
  {% endfor %}
  {% set sql -%}
    (select p.*,
       case p.basis {% for basis in earlier %}when {{ basis.number }} then p.print_{{ basis.number }} {% endfor %}else p.print_now end as fingerprint
     from (
       select p.*, case
         {%- for basis in earlier %}
         when p.print_{{ basis.number }} in (select fingerprint from {{ gate.state.left_out }} s where s.basis = {{ basis.number }}) or
           {% for table in ['entries'] + (['postings'] if gate.facts else []) -%}
           exists (select 1 from {{ gate.state[table] }} s where s.fingerprint = p.print_{{ basis.number }} and s.basis = {{ basis.number }}) or
           {% endfor -%}
           exists (select 1 from {{ gate.state.corrections }} s where s.qgate_fingerprint = p.print_{{ basis.number }} and s.qgate_basis = {{ basis.number }})
           then {{ basis.number }}
         {%- endfor %}
         else {{ current }} end as basis
       from (
         select b.*, {{ qgate.fingerprint(gate.content, 'b') }} as print_now
           {%- for columns in prints %}, {{ qgate.fingerprint(columns, 'b') }} as print_{{ earlier[loop.index0].number }}{% endfor %}
         from (select a.* {{ qgate.values_of_basis(prints | sum(start=[]), 'a') }} from {{ rows }} a {{ once }}) b {{ once }}
       ) p {{ once }}
     ) p)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}

{# A basis's columns that the model still has, numbered apart from today's, to be read from today's raw values. #}
{% macro columns_of_basis(gate, basis) %}
  {% set columns = [] %}
  {% for column in basis.columns if column.name | lower in gate.named %}
    {% set today = gate.named[column.name | lower].index %}
    {% do columns.append(dict(column, index=basis.number * 10000 + today, today=today)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro values_of_basis(columns, alias) %}
  {%- for column in columns %}
    {%- set raw = alias ~ '.r' ~ column.today -%}
    , {{ raw }} as r{{ column.index }}, {{ qgate.value_of_raw(column, raw) }} as v{{ column.index }}
  {%- endfor %}
{%- endmacro %}

{# A relation of the model's columns, with each row's fingerprint. #}
{% macro with_fingerprints(gate, relation, columns=none) %}
  {% set columns = columns or gate.columns %}
  {% set rows -%}
    (select i.qgate_seq, {{ qgate.model_raw(columns, 'i') }}
       {%- for column in columns %}, i.{{ column.quoted }} as m{{ column.index }}, {{ qgate.value(column, 'i.' ~ column.quoted) }} as v{{ column.index }}{% endfor %}
     from {{ relation }} i {{ qgate.dialect().evaluate_once }})
  {%- endset %}
  (select {% for column in columns %}p.m{{ column.index }} as {{ column.quoted }}, {% endfor -%}
     p.qgate_seq, p.fingerprint as qgate_fingerprint, p.basis as qgate_basis
   from {{ qgate.fingerprinted(gate, rows) }} p)
{% endmacro %}

{# order_by's value as state keeps it, and back. #}
{% macro ord_text(gate, ord) %}
  {{ return(qgate.canonical(gate.order_column, ord) if gate.order_column else qgate.literal(none)) }}
{% endmacro %}

{% macro stored_ord(gate, text) %}
  {{ return(qgate.from_canonical(gate.order_column, text) if gate.order_column else 'cast(null as bigint)') }}
{% endmacro %}

{# The key and `keep` columns as JSON: all of a row that queues and reports may show. #}
{% macro labels(gate, alias) %}
  {% set pairs = [] %}
  {% for column in gate.label_columns %}
    {% do pairs.append([column.name, qgate.as_text(alias ~ '.r' ~ column.index)]) %}
  {% endfor %}
  {{ return(qgate.json_object(pairs) if pairs else qgate.literal('{}')) }}
{% endmacro %}
