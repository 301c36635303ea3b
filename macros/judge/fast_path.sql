{# Cheap tests over the model's own columns, which spare ordinary rows the full judging. #}

{# Never NULL, and true only if `judged` would give the row no reason and no warning. #}
{% macro surely_passes(gate, alias) %}
  {% if gate.rules | selectattr('type', 'eq', 'unique') | list %}{% do return('false') %}{% endif %}
  {% set sql = qgate.dialect() %}
  {% set readable, passing = [], [] %}
  {# Respelling inside a rule's subquery would nest too deep for some parsers. #}
  {% for column in gate.columns if sql.shallow_parser and column.in_sql
                                   and column.reading | select('in', ('formats', 'decimal_mark', 'thousands')) | list %}
    {% do return('false') %}
  {% endfor %}
  {% for column in gate.columns %}
    {% set expr = alias ~ '.' ~ column.quoted %}
    {% set types = gate.checks | selectattr('column', 'eq', column.name) | map(attribute='type') | list %}
    {% set reading = qgate._sure(column, expr, sql) %}
    {% set converts = column.declared and column.kind != 'text' %}
    {% if 'malformed' in types %}
      {% do readable.append(expr ~ ' is null') %}
    {% elif converts %}
      {% do readable.append(reading.test) %}
    {% elif sql.dynamic_types and 'type' in types %}
      {% do readable.append('(' ~ expr ~ ' is null or ' ~ sql.is_number.format(expr) ~ ')') %}
    {% endif %}

    {% set rules = gate.rules | selectattr('column', 'in', column.names) | list %}
    {% set present = reading.value ~ ' is not null' if converts else qgate._present(column, expr, sql) if types else none %}
    {# A required value is tested for once, unless a rule shows that it is there, or none may need it. #}
    {% set conditional = rules and rules | selectattr('when', 'defined') | list == rules and 'missing' not in types %}
    {% set implied = rules | rejectattr('when', 'defined') | selectattr('proves_presence', 'defined') | list and column.kind == 'text' %}
    {% if not (column.optional or converts or conditional or implied) %}{% do readable.append(present) %}{% endif %}
    {% for rule in rules %}
      {% set value = expr if column.kind == 'text' == qgate.kind_of(column.source_type) else reading.value %}
      {% set passes = qgate._over_values(rule.expression, gate, alias, sql) if rule.type == 'sql'
                      else qgate._passes(gate, rule, column, value, sql) %}
      {% if column.optional and rule.type != 'not_null' %}
        {% set passes = 'case when ' ~ present ~ ' then ' ~ passes ~ ' else true end' %}
      {% elif column.optional or conditional %}
        {% set passes = 'case when ' ~ present ~ ' then ' ~ passes ~ ' end' %}
      {% endif %}
      {% do passing.append([rule, passes]) %}
    {% endfor %}
  {% endfor %}
  {% for rule in gate.rules if 'column' not in rule %}
    {% do passing.append([rule, qgate._over_values(rule.expression, gate, alias, sql)]) %}
  {% endfor %}

  {% set tests = [] %}
  {% for rule, passes in passing if passes != 'true' %}
    {% do tests.append('case when ' ~ qgate._over_values(rule.when, gate, alias, sql) ~ ' then ' ~ passes ~ ' else true end' if 'when' in rule else passes) %}
  {% endfor %}
  {# Only CASE makes sure that a value is tested before it is cast. #}
  {% set rest = 'case when ' ~ tests | join('\n    and ') ~ ' then true else false end' if tests else 'true' %}
  {% do return('case when ' ~ readable | join('\n    and ') ~ '\n  then ' ~ rest ~ ' else false end' if readable else rest) %}
{% endmacro %}


{# The cheapest expression for the converted value. Valid only where surely_passes holds. #}
{% macro sure_value(column, expr) %}{% do return(qgate._sure(column, expr, qgate.dialect()).value) %}{% endmacro %}


{# {test, value}. For a declared type other than text, the test holds only if the value converts, or is
   missing and optional. #}
{% macro _sure(column, expr, sql) %}
  {% if not column.declared or column.kind == 'text' %}
    {% do return({'value': qgate.value(column, expr)}) %}
  {% endif %}
  {# Timestamps and booleans have too many ordinary spellings for one short cut. #}
  {% set plain = column.kind not in ('timestamp', 'boolean') and 'missing' not in column.reading
                 and qgate._plain(column.reading, column.source_type, expr, sql) %}
  {% set value = plain[1] if plain else qgate.value(column, expr) %}
  {% set test = plain[0] if plain else value ~ ' is not null' %}
  {% if not column.optional %}{% do return({'test': test, 'value': value}) %}{% endif %}
  {% set present = qgate._present(column, expr, sql) %}
  {% do return({'test': '(' ~ test ~ ' or not ' ~ present ~ ')',
                'value': 'case when ' ~ present ~ ' then ' ~ value ~ ' end' if plain else value}) %}
{% endmacro %}


{# A user's expression, with the converted values of the columns that it names. #}
{% macro _over_values(expression, gate, alias, sql) %}
  {% set values = [] %}
  {% for column in gate.columns if (column.in_sql and column.name | lower in expression | lower)
                                   or column.quoted | lower in expression | lower %}
    {% do values.append(qgate._named(column, qgate._sure(column, alias ~ '.' ~ column.quoted, sql).value)) %}
  {% endfor %}
  {% do return('(select ' ~ qgate.user_sql(expression) ~ ' from (select ' ~ (values or ['1 as _qg_none']) | join(', ')
               ~ ' ' ~ sql.evaluate_once ~ ') as converted)') %}
{% endmacro %}


{# True only if the row's value converts, or is missing, and equals the fact's. NULL stands for false. #}
{% macro surely_same(column, expr, fact_expr) %}
  {% set sql = qgate.dialect() %}
  {% set value = qgate.value(column, expr) %}
  {% if not column.declared or column.kind == 'text' %}
    {# Not every type has equality, and a collation may ignore case. #}
    {% set side = sql.exact.format(qgate._text(column.fact_type, '{0}', sql)) if column.kind in ('text', 'other') and not sql.dynamic_types else
                  sql.exact if sql.dynamic_types else '{0}' %}
    {% do return(sql.equal.format(side.format('(' ~ value ~ ')'), side.format(fact_expr))) %}
  {% endif %}
  {# Text that is spelled as the engine prints the fact needs no converting. #}
  {% set as_printed = qgate.kind_of(column.source_type) == 'text' and column.kind in sql.printed_exactly
                      and not column.reading | select('in', ('missing', 'formats', 'decimal_mark', 'thousands')) | list %}
  {% set printed = 'when ' ~ sql.exact.format(expr) ~ ' = ' ~ sql.as_text.format(fact_expr) ~ ' then true ' if as_printed else '' %}
  {% do return('case ' ~ printed ~ 'when ' ~ fact_expr ~ ' is null then not ' ~ qgate._present(column, expr, sql)
               ~ ' else ' ~ value ~ ' = ' ~ fact_expr ~ ' end') %}
{% endmacro %}
