{# Every row's converted values and reasons, in three steps: convert, check, sum up.
   While it is checked, a row has its converted values under the columns' own names, for `sql` and `when`.
   The steps stand side by side, as SQLite before 3.46 parses only about 15 levels of nesting.
   Rows that carry `waivers` have those reasons in `waived` instead. Of a `unique` rule it gives only each row's
   claim. #}
{% macro judged(gate, rows, carry=[]) -%}
  {%- set sql = qgate.dialect() %}
  {%- set stored, fence = ('materialized ', '') if sql.slow_subqueries else ('', sql.evaluate_once) %}
  {%- set checked = qgate._checked(gate, sql) %}
  {%- set kept = carry | reject('eq', 'seq') | list + ['seq'] %}
  {%- set warning = checked.flags | selectattr('severity', 'eq', 'warn') | list %}
  {%- set blocking = checked.flags | rejectattr('severity', 'eq', 'warn') | list %}
  {%- set breaking = blocking | selectattr('breaks_key') | map(attribute='name') | list %}
  {%- for column in gate.columns if column.in_key and not column.optional %}
    {%- do breaking.append('not ' ~ qgate._present(dict(column, source_type=sql.raw_type), 'r' ~ column.index, sql)) %}
  {%- endfor %}
  {%- set is_broken, deletes = '(' ~ (breaking | join(' or ') or 'false') ~ ')', gate.get('deleted_when') %}
  {%- set standing, waived = [], [] %}
  {%- for flag in blocking %}
    {%- set waives = 'waivers' in carry and flag.is_waivable and qgate.has_reason('waivers', flag.reason) %}
    {%- do standing.append(dict(flag, name='(' ~ flag.name ~ ' and not ' ~ waives ~ ')') if waives else flag) %}
    {%- do waived.append(dict(flag, name='(' ~ flag.name ~ ' and ' ~ waives ~ ')')) if waives %}
  {%- endfor %}
  {%- set ord = namespace(sql='cast(null as ' ~ sql.types.integer ~ ')') %}
  {%- for column in gate.columns if gate.order_by in column.names %}
    {%- set failures = blocking | selectattr('voids', 'in', (column.name, '*')) | map(attribute='name') | list %}
    {%- set present = qgate._present(dict(column, source_type=column.fact_type, reading={}), 'v' ~ column.index, sql) %}
    {%- set ord.sql = 'case when ' ~ ([present] + failures) | join(' and not ') ~ ' then v' ~ column.index ~ ' end' %}
  {%- endfor %}
with _qg_raw as {{ rows if (rows | trim).startswith('(') else '(select * from ' ~ rows ~ ')' }},
_qg_converted as {{ stored }}(
  select
    {%- for column in gate.columns %}
    r{{ column.index }} as _qg_r{{ column.index }},
    {{ qgate._named(column, qgate.value_of_raw(column, 'r' ~ column.index)) }},
    {%- endfor %}
    {% for name in kept %}{{ name }} as _qg_{{ name }}{{ ', ' if not loop.last }}{% endfor %}
  from _qg_raw {{ fence }}
),
_qg_checked as {{ stored }}(
  select
    {%- for flag in checked.flags %}
    {{ flag.fails }} as {{ flag.name }},
    {%- endfor %}
    {%- for rule in gate.rules if rule.type == 'unique' %}
    {{ qgate.claim_of(gate, rule) }} as claim_{{ loop.index }},
    {%- endfor %}
    {{ 'coalesce(' ~ qgate.user_sql(gate, 'deleted_when') ~ ', false) as _qg_deletes,' if deletes }}
    {%- for column in gate.columns %}
    _qg_r{{ column.index }} as r{{ column.index }}, {{ column.quoted }} as v{{ column.index }},
    {%- endfor %}
    {% for name in kept %}_qg_{{ name }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
  from _qg_converted {{ fence }}
)
select
  {{ kept | join(', ') }},
  {% for column in gate.columns %}r{{ column.index }}, {% endfor %}
  {% for column in gate.columns %}v{{ column.index }}, {% endfor %}
  {% for rule in gate.rules if rule.type == 'unique' %}claim_{{ loop.index }}, {% endfor %}
  {%- set is_deletion = '_qg_deletes and not ' ~ is_broken %}
  {{ 'case when ' ~ is_deletion ~ ' then 1 else 0 end' if deletes else 0 }} as deletes,
  {{ qgate._reasons(standing, sql, 'not (' ~ is_deletion ~ ')' if deletes) }} as reasons,
  {{ qgate._reasons(waived, sql, "waivers <> ''") }} as waived,
  {{ qgate._reasons(warning, sql) }} as warnings,
  case when {{ is_broken }} then 1 else 0 end as broken,
  {{ ord.sql }} as ord,
  {% if checked.details %}'{' || nullif(substr({{ qgate._concat(checked.details, sql) }}, 2), '')
    || '}'{% else %}{{ qgate.literal(none) }}{% endif %} as details
from _qg_checked
{%- endmacro %}


{# 'a,b', or NULL. Most rows fail nothing, and for them no text is built. #}
{% macro _reasons(flags, sql, only_if=none) %}
  {% set parts = [] %}
  {% for flag in flags %}
    {% do parts.append('case when ' ~ flag.name ~ ' then ' ~ qgate.literal(',' ~ flag.reason) ~ " else '' end") %}
  {% endfor %}
  {% do return(
    qgate.literal(none) if not parts
    else 'case when ' ~ (only_if ~ ' and ' if only_if else '') ~ '(' ~ flags | map(attribute='name') | join(' or ')
      ~ ') then substr(' ~ qgate._concat(parts, sql) ~ ', 2) end') %}
{% endmacro %}


{# For each check, a flag that is true when the row fails it, and never NULL. #}
{% macro _checked(gate, sql) %}
  {% set flags, details, columns, rules = [], [], {}, {} %}
  {% for column in gate.columns %}{% do columns.update({column.name: column}) %}{% endfor %}
  {% for rule in gate.rules %}{% do rules.update({rule.name: rule}) %}{% endfor %}
  {% set malformed = gate.checks | selectattr('type', 'eq', 'malformed') | map(attribute='column') | first %}
  {# `qgate load` marks a row of totals. #}
  {% set line = '_qg_r' ~ columns[malformed].index if malformed else none %}
  {% set start = 'substr(' ~ line ~ ', 1, 8)' %}
  {% set of_line = {'malformed_row': start ~ " <> '[total] '", 'total_row': start ~ " = '[total] '"} %}

  {% for check in gate.checks %}
    {% set column, rule, name = columns.get(check.column), rules.get(check.name, {}), '_qg_fails' ~ loop.index %}
    {% set present = column and qgate._present(dict(column, source_type=sql.raw_type), '_qg_r' ~ column.index, sql) %}
    {% set branches = ['when ' ~ line ~ ' is not null then ' ~ of_line.get(check.name, 'false')] if malformed else [] %}
    {% if check.type == 'type' %}
      {% do branches.append('when ' ~ column.quoted ~ ' is null then ' ~ present) %}
    {% elif check.type == 'missing' %}
      {% do branches.append(
        'when ' ~ (column.quoted ~ ' is null and ' if column.declared else '') ~ 'not ' ~ present ~ ' then true') %}
    {% elif check.type == 'rule' %}
      {% if 'when' in rule %}
        {% do branches.append('when not coalesce(' ~ qgate.user_sql(rule, 'when') ~ ', false) then false') %}
      {% endif %}
      {% if column and not (rule.get('proves_presence') and column.kind == 'text' and not column.optional) %}
        {% set needed = not column.optional or rule.type == 'not_null' %}
        {% if not column.declared %}
          {% do branches.append('when not ' ~ present ~ ' then ' ~ needed | lower) %}
        {% endif %}
        {% do branches.append(
          'when ' ~ column.quoted ~ ' is null then ' ~ ('not ' ~ present if needed and column.declared else 'false'))
          if column.declared or column.kind != 'text' %}
      {% endif %}
      {% do branches.append(
        'when ' ~ qgate._passes(gate, rule, column, column and column.quoted, sql) ~ ' then false') %}
      {% set detail = column and qgate._detail(rule, column, 'v' ~ column.index, sql) %}
      {% if detail %}
        {% set found = '' if rule.type == 'score'
          else ' and ' ~ qgate._present(dict(column, source_type=sql.raw_type), 'r' ~ column.index, sql) %}
        {% do details.append(
          'case when ' ~ name ~ found ~ ' then ' ~ qgate.literal(',' ~ tojson(rule.name) ~ ':') ~ ' || ' ~ detail
          ~ " else '' end") %}
      {% endif %}
    {% endif %}
    {% do flags.append({
        'name': name,
        'reason': check.name,
        'severity': check.severity,
        'is_waivable': check.type in ('rule', 'missing'),
        'fails': 'case ' ~ branches | join(' ') ~ ' else ' ~ (check.type == 'rule') | lower ~ ' end',
        'voids': '*' if check.type == 'malformed' else none if rule.get('type') == 'unique' else check.column,
        'breaks_key': check.type == 'malformed' or (column and column.in_key
                      and rule.get('type', 'not_null') in ('not_null', 'regex', 'format', 'length', 'range', 'enum')),
    }) %}
  {% endfor %}
  {% do return({'flags': flags, 'details': details}) %}
{% endmacro %}
