{# What identifies a row: its key as one text, and its fingerprint. And whether it equals its fact. #}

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

{% macro key_of_fact(gate, alias) %}
  {{ return(qgate.key_text(gate, qgate.qualified(gate.key_columns, alias))) }}
{% endmacro %}

{# `alias.v3, alias.v7` or the like, as a list. #}
{% macro numbered(columns, prefix) %}
  {% set names = [] %}
  {% for column in columns %}{% do names.append(prefix ~ column.index) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}

{# `alias."qty"` and so on, as a list. #}
{% macro qualified(columns, alias) %}
  {% set names = [] %}
  {% for column in columns %}{% do names.append(alias ~ '.' ~ column.quoted) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}


{% macro fact_has_key(gate, fact, values) %}
  {%- for column in gate.key_columns %}
    {%- set stored = fact ~ '.' ~ column.quoted %}
    {{- ' and ' if not loop.first }}
    {{- qgate.same(stored, values[loop.index0]) if column.optional else stored ~ ' = ' ~ values[loop.index0] }}
  {%- endfor %}
{%- endmacro %}

{# The facts for a left join as `f`, and whether it found one. A key that may be all NULL cannot show that itself. #}
{% macro findable_facts(gate) %}
  {% set has_required_part = gate.key_columns | rejectattr('optional') | list %}
  {{ return(gate.facts if has_required_part else '(select f.*, 1 as qgate_found from ' ~ gate.facts ~ ' f)') }}
{% endmacro %}

{% macro has_fact(gate) %}
  {% set required = gate.key_columns | rejectattr('optional') | map(attribute='quoted') | list %}
  {{ return('(f.' ~ (required + ['qgate_found'])[0] ~ ' is not null)') }}
{% endmacro %}

{# Whether a row has these columns as the fact `f` of its key has them. NULL stands for false.
   The row is in the model's columns or, if `is_judged`, in raw and converted ones. #}
{% macro equals_fact(gate, columns, alias, is_judged=false) %}
  {% set sql, same = qgate.dialect(), [qgate.has_fact(gate)] %}
  {% for column in columns if column.optional or not column.in_key %}
    {% set own, stored = alias ~ '.' ~ ('v' ~ column.index if is_judged else column.quoted), 'f.' ~ column.quoted %}
    {% if column.name == '_malformed' %}
      {% do same.append(own ~ ' is null') %}
    {% elif not is_judged %}
      {% do same.append(qgate.surely_same(column, own, stored)) %}
    {% else %}
      {% do same.append(qgate.same_values(column, own, stored)) %}
      {# A value that does not convert is NULL too. #}
      {% set present = qgate._present(dict(column, source_type=sql.raw_type), alias ~ '.r' ~ column.index, sql) %}
      {% do same.append('(' ~ own ~ ' is not null or not ' ~ present ~ ')') if column.kind not in ('text', 'other') %}
    {% endif %}
  {% endfor %}
  {{ return(qgate.all_of(same)) }}
{% endmacro %}

{# The columns for which a fact is rewritten. Where the source is the truth, the table shows its batches too. #}
{% macro kept_in_step(gate) %}
  {{ return(gate.columns if gate.when_gone == 'delete' else gate.content) }}
{% endmacro %}


{# Adds `fingerprint` and `basis` to rows of r and v columns. A basis is the columns and types that a fingerprint is
   taken over. An erased row cannot be fingerprinted anew, so it is still known under its earlier basis. #}
{% macro fingerprinted(gate, rows) %}
  {% set earlier, today = gate.meta.bases[:-1], gate.meta.bases[-1].number %}
  {% if not earlier %}
    {{ return('(select b.*, ' ~ qgate.fingerprint(gate.content, 'b') ~ ' as fingerprint, ' ~ today ~ ' as basis from '
      ~ rows ~ ' b)') }}
  {% endif %}
  {% set bases, once = {}, qgate.dialect().evaluate_once %}
  {% for basis in earlier %}{% do bases.update({basis.number: qgate.columns_of_basis(gate, basis)}) %}{% endfor %}
  {% set sql -%}
    (select p.*,
       case p.basis {% for number in bases %}when {{ number }} then p.print_{{ number }} {% endfor -%}
         else p.print_now end as fingerprint
     from (
       select p.*, case
         {%- for number in bases %}
         when p.print_{{ number }} in (
           select fingerprint from {{ gate.state.entries }} e where basis = {{ number }}
           union all select qgate_fingerprint from {{ gate.state.parked }} k where qgate_basis = {{ number }})
           then {{ number }}
         {%- endfor %}
         else {{ today }} end as basis
       from (
         select b.*, {{ qgate.fingerprint(gate.content, 'b') }} as print_now
           {%- for number, columns in bases.items() %},
             {{ qgate.fingerprint(columns, 'b') }} as print_{{ number }}{% endfor %}
         from (select a.* {{ qgate.values_of_basis(bases.values() | sum(start=[]), 'a') }}
         from {{ rows }} a {{ once }}) b
         {{ once }}
       ) p {{ once }}
     ) p)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}

{# A basis's columns that the model still has, numbered apart from today's, to be read from today's raw values. #}
{% macro columns_of_basis(gate, basis) %}
  {% set columns, today = [], dict(zip(gate.columns | map(attribute='label'), gate.columns)) %}
  {% for column in basis.columns if column.label in today %}
    {% set index = today[column.label].index %}
    {% do columns.append(dict(column, index=basis.number * 10000 + index, today=index)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro values_of_basis(columns, alias) %}
  {%- for column in columns %}
    {%- set raw = alias ~ '.r' ~ column.today -%}
    , {{ raw }} as r{{ column.index }}, {{ qgate.value_of_raw(column, raw) }} as v{{ column.index }}
  {%- endfor %}
{%- endmacro %}

{# A relation of the model's columns and `qgate_seq`, with `qgate_key`, `qgate_fingerprint` and `qgate_basis`. #}
{% macro with_fingerprints(gate, relation) %}
  {% set rows -%}
    (select i.qgate_seq
       {%- for column in gate.columns %}{% set own = 'i.' ~ column.quoted %},
       {{ own }} as m{{ column.index }}, {{ qgate.raw(column, own) }} as r{{ column.index }},
       {{ qgate.value(column, own) }} as v{{ column.index }}
       {%- endfor %}
     from {{ relation }} i {{ qgate.dialect().evaluate_once if not qgate.dialect().slow_subqueries }})
  {%- endset %}
  (select {% for column in gate.columns %}p.m{{ column.index }} as {{ column.quoted }}, {% endfor %}p.qgate_seq,
     {{ qgate.key_text(gate, qgate.numbered(gate.key_columns, 'p.v')) }} as qgate_key,
     p.fingerprint as qgate_fingerprint, p.basis as qgate_basis
   from {{ qgate.fingerprinted(gate, rows) }} p)
{% endmacro %}

{% macro fingerprint_of_fact(gate, alias, columns=none) %}
  {% set stored = (columns or gate.content) | rejectattr('name', 'eq', '_malformed') | list %}
  {{ return(qgate.fingerprint(stored, alias, named=true)) }}
{% endmacro %}

{# The key and `keep` columns as JSON: all of a row that queues and reports may show. #}
{% macro labels(gate, alias) %}
  {{ return(qgate.labels_from(gate, qgate.numbered(gate.label_columns, alias ~ '.r'))) }}
{% endmacro %}

{% macro labels_from(gate, cells) %}
  {% set pairs = [] %}
  {% for column in gate.label_columns %}
    {% do pairs.append([column.name, qgate.as_text(cells[loop.index0])]) %}
  {% endfor %}
  {{ return(qgate.json_object(pairs) if pairs else qgate.literal('{}')) }}
{% endmacro %}
