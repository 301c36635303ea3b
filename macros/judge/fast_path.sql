{# Cheap tests over the model's own columns, which spare ordinary rows the full judging. #}

{# {rows, passes}. Over `rows i`, `passes` is never NULL, and true only if `judged` would give no reason and no warning,
   and the row is no deletion. The caller sets aside the rows that may break a `unique` rule. #}
{% macro screened(gate, rows) %}
  {% set sql = qgate.dialect() %}
  {# Respelling inside a rule's subquery would nest too deep for some parsers. #}
  {% set too_deep = sql.shallow_parser
    and gate.columns | selectattr('in_sql') | map(attribute='reading') | map('list') | sum(start=[])
      | select('in', ('formats', 'decimal_mark', 'thousands')) | list %}
  {% if too_deep %}
    {% do return({'rows': rows, 'passes': 'false'}) %}
  {% endif %}

  {% set guards, tests, flags = [], [], [] %}
  {% for column in gate.columns %}
    {% set own = qgate._column_tests(gate, column, sql) %}
    {% if sql.screens_by_column and own.guards + own.tests %}
      {# True if the flag is. A planner copies a flag's test into a condition that names it only once. #}
      {% do flags.append(qgate._guarded(own.guards, own.tests) ~ ' as qgate_sure' ~ column.index) %}
      {% do guards.append('i.qgate_sure{0} > (not i.qgate_sure{0})'.format(column.index)) %}
    {% else %}
      {% do guards.extend(own.guards) %}{% do tests.extend(own.tests) %}
    {% endif %}
    {% do tests.extend(own.over_row) %}
  {% endfor %}
  {% for rule in gate.rules if 'column' not in rule and rule.type != 'unique' %}
    {% do tests.append(qgate._where_it_applies(gate, rule, qgate._over_values(rule, 'expression', gate, sql), sql)) %}
  {% endfor %}
  {% if gate.get('deleted_when') %}
    {% do tests.append('not coalesce(' ~ qgate._over_values(gate, 'deleted_when', gate, sql) ~ ', false)') %}
  {% endif %}
  {% do return({'rows': '(select i.*, ' ~ flags | join(',\n  ') ~ ' from ' ~ rows ~ ' i)' if flags else rows,
                'passes': qgate._guarded(guards, tests)}) %}
{% endmacro %}


{# Only CASE makes sure that a value is tested before it is cast. #}
{% macro _guarded(guards, tests) %}
  {% set rest = 'case when ' ~ qgate.all_of(tests) ~ ' then true else false end' if tests else 'true' %}
  {% do return('case when ' ~ qgate.all_of(guards) ~ '\n  then ' ~ rest ~ ' else false end' if guards else rest) %}
{% endmacro %}


{# `guards` show that the value can be read. Its rules' `tests` read it alone, and those `over_row` other columns
   too. #}
{% macro _column_tests(gate, column, sql) %}
  {% set own = {'guards': [], 'tests': [], 'over_row': []} %}
  {% set expr = 'i.' ~ column.quoted %}
  {% set types = gate.checks | selectattr('column', 'eq', column.name) | map(attribute='type') | list %}
  {% set reading = qgate._sure(column, expr, sql) %}
  {% set converts = column.declared and column.kind != 'text' %}
  {% if 'malformed' in types %}
    {% do own.guards.append(expr ~ ' is null') %}
  {% elif converts %}
    {% do own.guards.append(reading.test) %}
  {% elif sql.dynamic_types and 'type' in types %}
    {% do own.guards.append('(' ~ sql.is_number.format(expr) ~ ' or ' ~ expr ~ ' is null)') %}
  {% endif %}

  {% set rules = gate.rules | selectattr('column', 'in', column.names) | list %}
  {% set present = reading.value ~ ' is not null' if converts else qgate._present(column, expr, sql) if types
    else none %}
  {# A required value is tested for once, unless a rule shows that it is there, or none may need it. #}
  {% set conditional = rules and rules | selectattr('when', 'defined') | list == rules and 'missing' not in types %}
  {% set implied = rules | rejectattr('when', 'defined') | selectattr('proves_presence', 'defined') | list
    and column.kind == 'text' %}
  {% if not (column.optional or converts or conditional or implied) %}{% do own.guards.append(present) %}{% endif %}
  {% for rule in rules %}
    {% set is_text = column.kind == 'text' == qgate.kind_of(column.source_type) %}
    {# Without its cast, a value of another type may fail such a rule, and is then judged in full. #}
    {% set uncast = is_text and sql.dynamic_types and rule.type in ('regex', 'enum') and not rule.get('forbid') %}
    {% set passes = qgate._over_values(rule, 'expression', gate, sql) if rule.type == 'sql'
      else qgate._passes(
        gate, rule, column, expr if is_text else reading.value, dict(sql, as_text='{0}') if uncast else sql) %}
    {% if column.optional and rule.type != 'not_null' %}
      {% set passes = 'case when ' ~ present ~ ' then ' ~ passes ~ ' else true end' %}
    {% elif column.optional or conditional %}
      {% set passes = 'case when ' ~ present ~ ' then ' ~ passes ~ ' end' %}
    {% endif %}
    {% if passes != 'true' %}
      {% do own[
        'over_row' if 'when' in rule or rule.type == 'sql'
        else 'tests'].append(qgate._where_it_applies(gate, rule, passes, sql)) %}
    {% endif %}
  {% endfor %}
  {% do return(own) %}
{% endmacro %}


{% macro _where_it_applies(gate, rule, passes, sql) %}
  {% if 'when' not in rule %}{% do return(passes) %}{% endif %}
  {% do return('case when ' ~ qgate._over_values(rule, 'when', gate, sql) ~ ' then ' ~ passes ~ ' else true end') %}
{% endmacro %}


{# The cheapest expression for the converted value. Valid only for a row that passes the screen. #}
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


{# A user's expression, with the converted values of the columns that it names: the row's, or those of a `fact`. #}
{% macro _over_values(rule, part, gate, sql, fact=none) %}
  {% set expression, values = rule[part], [] %}
  {% for column in gate.columns if (column.in_sql and column.name | lower in expression | lower)
                                   or column.quoted | lower in expression | lower %}
    {% do values.append(qgate._named(
      column, fact ~ '.' ~ column.quoted if fact else qgate._sure(column, 'i.' ~ column.quoted, sql).value)) %}
  {% endfor %}
  {% do return('(select ' ~ qgate.user_sql(rule, part)
               ~ ' from (select ' ~ (values or ['1 as _qg_none']) | join(', ')
               ~ ' ' ~ sql.evaluate_once ~ ') as converted)') %}
{% endmacro %}


{# A row that equals its fact `f` may be a deletion all the same, if the fact is older than `deleted_when`. #}
{% macro and_is_not_deleted(gate) %}
  {% do return('' if not gate.deleted_when
    else ' and not coalesce(' ~ qgate._over_values(gate, 'deleted_when', gate, qgate.dialect(), 'f') ~ ', false)') %}
{% endmacro %}


{# True only if the row's value converts, or is missing, and equals the fact's. NULL stands for false. #}
{% macro surely_same(column, expr, fact_expr) %}
  {% set sql = qgate.dialect() %}
  {% set value = qgate.value(column, expr) %}
  {% if not column.declared or column.kind == 'text' %}
    {% do return(qgate.same_values(column, '(' ~ value ~ ')', fact_expr)) %}
  {% endif %}
  {# Text that is spelled as the engine prints the fact needs no converting. #}
  {% set as_printed = qgate.kind_of(column.source_type) == 'text' and column.kind in sql.printed_exactly
    and not column.reading | select('in', ('missing', 'formats', 'decimal_mark', 'thousands')) | list %}
  {% set printed = 'when ' ~ sql.exact.format(expr) ~ ' = ' ~ sql.as_text.format(fact_expr) ~ ' then true '
    if as_printed
    else '' %}
  {% do return('case ' ~ printed ~ 'when ' ~ fact_expr ~ ' is null then not ' ~ qgate._present(column, expr, sql)
               ~ ' else ' ~ value ~ ' = ' ~ fact_expr ~ ' end') %}
{% endmacro %}


{# Null-safe equality of two converted values. Not every type has equality, and a collation may ignore case. #}
{% macro same_values(column, a, b) %}
  {% set sql = qgate.dialect() %}
  {% set side = sql.exact if sql.dynamic_types
    else sql.exact.format(qgate._text(column.fact_type, '{0}', sql)) if column.kind in ('text', 'other') else '{0}' %}
  {% do return(sql.equal.format(side.format(a), side.format(b))) %}
{% endmacro %}
