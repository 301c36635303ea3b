{# Whether a converted value that is present passes a rule. NULL counts as a failure. #}
{% macro _passes(gate, rule, column, value, sql) %}
  {% set negation = 'not ' if rule.get('forbid') else '' %}
  {% if rule.type in ('regex', 'format') %}
    {% do return(negation ~ qgate.matches(qgate._rule_text(column, value, sql), rule.pattern)) %}
  {% elif rule.type in ('range', 'score') %}
    {% set number, kind = qgate._comparable(column, value, rule.bounds | map('last'), sql) %}
    {% do return(qgate._within(number, rule.bounds, kind, column, sql)) %}
  {% elif rule.type == 'length' %}
    {% do return(qgate._within(
      sql.length.format(qgate._rule_text(column, value, sql)), rule.bounds, 'integer', column, sql)) %}
  {% elif rule.type == 'enum' %}
    {% do return(negation ~ '(' ~ qgate._listed(rule, column, value, sql) ~ ')') %}
  {% elif rule.type == 'references' %}
    {% do return(qgate._has_parent(gate.parents[rule.name], rule.field, column, value, sql)) %}
  {% elif rule.type == 'sql' %}
    {% do return(qgate.user_sql(rule, 'expression')) %}
  {% endif %}
  {% do return('true') %}
{% endmacro %}


{# A converted value under the names by which a rule's SQL may call it. #}
{% macro _named(column, value) %}
  {% do return(value ~ ' as ' ~ column.quoted ~ (', ' ~ value ~ ' as ' ~ column.alias if 'alias' in column else '')) %}
{% endmacro %}


{% macro _rule_text(column, value, sql) %}
  {% do return(sql.as_text.format(value) if column.kind == 'text' else qgate.canonical(column, value)) %}
{% endmacro %}


{# [expression, kind] to compare with these constants: an undeclared column is read as a number. #}
{% macro _comparable(column, value, constants, sql) %}
  {% if column.declared
    or (column.kind == 'integer' and not sql.dynamic_types and (constants | join).replace('-', '').isdigit()) %}
    {% do return([value, column.kind]) %}
  {% endif %}
  {% set number = qgate._converted({'kind': 'float'}, column.fact_type, value, sql) %}
  {% do return([sql.integer_or.format(value, number), 'float']) %}
{% endmacro %}


{% macro _constant(text, kind, column, sql) %}
  {% set short = modules.re.fullmatch('-?[0-9]{1,11}([.][0-9]{1,4})?', text) %}
  {% if kind in ('integer', 'boolean') or (short and (kind == 'decimal' or '.' not in text or sql.dynamic_types)) %}
    {% do return(text) %}
  {% endif %}
  {% set template = sql.number_constant if kind in ('float', 'decimal') else sql.constant %}
  {% do return(template.format(text, column.fact_type if column.declared else sql.types[kind])) %}
{% endmacro %}


{% macro _within(value, bounds, kind, column, sql) %}
  {% set limits, tests = [], [] %}
  {% for operator, text in bounds %}
    {% do limits.append(qgate._constant(text, kind, column, sql)) %}
    {% do tests.append(value ~ ' ' ~ operator ~ ' ' ~ limits[-1]) %}
  {% endfor %}
  {% set closed = bounds | map('first') | list == ['>=', '<='] %}
  {% do return('(' ~ (value ~ ' between ' ~ limits | join(' and ') if closed else tests | join(' and ')) ~ ')') %}
{% endmacro %}


{% macro _listed(rule, column, value, sql) %}
  {% set texts = rule['values'] %}
  {% if column.declared and column.kind != 'text' %}
    {% set constants = [] %}
    {% for text in texts %}{% do constants.append(qgate._constant(text, column.kind, column, sql)) %}{% endfor %}
    {% do return(value ~ ' in (' ~ constants | join(', ') ~ ')') %}
  {% endif %}
  {% set listed = [] + texts %}
  {% if column.kind in ('integer', 'decimal', 'float') %}
    {# A native number has no trailing zeros to compare. #}
    {% for text in texts if modules.re.fullmatch('-?[0-9]+[.][0-9]*0', text) %}
      {% do listed.append(text.rstrip('0').rstrip('.')) %}
    {% endfor %}
  {% endif %}
  {% set text = sql.exact.format(qgate._rule_text(column, value, sql)) %}
  {% if 'fold' in rule %}
    {% set text = sql.translate.format(text, qgate.literal(rule.fold[0]), qgate.literal(rule.fold[1])) %}
  {% endif %}
  {% set branches = [] %}
  {% for each in listed if listed | length <= sql.longest_case %}
    {% do branches.append(' when ' ~ qgate.literal(each) ~ ' then 1') %}
  {% endfor %}
  {% do return(
    'case ' ~ text ~ branches | join ~ ' else 0 end' if branches else text ~ ' in (' ~ qgate.literals(listed) ~ ')') %}
{% endmacro %}


{# The parent's values are read as the column's declared type; without one, both sides compare as text. #}
{% macro _has_parent(parent, field, column, value, sql) %}
  {% set their = 'parent.' ~ qgate.quote(field) %}
  {% set kind = qgate.kind_of(parent.data_type) %}
  {% if column.declared and column.kind != 'text' %}
    {% set standard = dict(column.reading | dictsort | selectattr('0', 'in', ('kind', 'precision', 'scale')),
      exponent=kind == 'float' != column.kind) %}
    {% set readings = [column.reading] if kind == 'text' else [] %}
    {% set tries = [] %}
    {% for reading in readings + [standard] %}
      {% do tries.append(qgate._converted(reading, parent.data_type, their, sql)) %}
    {% endfor %}
    {% set ours, theirs = value,
      tries[0] if tries | unique | list | length == 1 else 'coalesce(' ~ tries | join(', ') ~ ')' %}
  {% elif kind == column.kind == 'integer' and not sql.dynamic_types %}
    {% set ours, theirs = value, their %}
  {% else %}
    {% set ours = sql.exact.format(qgate._rule_text(column, value, sql)) %}
    {% set theirs = sql.exact.format(qgate._rule_text(
      {'kind': kind, 'declared': false, 'fact_type': parent.data_type}, their, sql)) %}
  {% endif %}
  {% do return('(' ~ sql.among.format(ours, 'select ' ~ theirs ~ ' from ' ~ parent.relation ~ ' as parent') ~ ')') %}
{% endmacro %}


{% macro unique_columns(gate, rule) %}
  {% set columns = [] %}
  {% for column in gate.columns if column.names | select('in', rule.columns) | list %}
    {% do columns.append(column) %}
  {% endfor %}
  {% do return(columns) %}
{% endmacro %}


{# These columns' converted `values` as one text, which a `unique` rule lets one key have. NULL if one is missing. #}
{% macro claim_text(columns, values) %}
  {% set parts, sql = [], qgate.dialect() %}
  {% for column in columns %}
    {% set value = values[loop.index0] %}
    {% set text = qgate.canonical(column, value) %}
    {% if column.kind in ('text', 'other') and not column.declared %}
      {% set text = 'case when ' ~ qgate._present(dict(column, source_type=column.fact_type), value, sql) ~ ' then '
        ~ text ~ ' end' %}
    {% endif %}
    {% do parts.append(text if loop.last else qgate.as_text('length(' ~ text ~ ')') ~ " || ':' || " ~ text) %}
  {% endfor %}
  {% do return(sql.as_key.format(qgate.as_text(parts | join(' || ')))) %}
{% endmacro %}


{# The same where the rule applies, over converted values under the columns' own names. #}
{% macro claim_of(gate, rule) %}
  {% set columns = qgate.unique_columns(gate, rule) %}
  {% set claim = qgate.claim_text(columns, columns | map(attribute='quoted') | list) %}
  {% do return('case when ' ~ qgate.user_sql(rule, 'when') ~ ' then ' ~ claim ~ ' end' if 'when' in rule else claim) %}
{% endmacro %}


{# The facts, under each name by which a rule's SQL may call their columns. #}
{% macro facts_by_name(gate, facts) %}
  {% set aliases = [] %}
  {% for column in gate.columns if 'alias' in column %}
    {% do aliases.append(column.quoted ~ ' as ' ~ column.alias) %}
  {% endfor %}
  {% do return('(select *, ' ~ aliases | join(', ') ~ ' from ' ~ facts ~ ' f)' if aliases else facts) %}
{% endmacro %}


{# The JSON that a failed rule records beside its reason, or none. #}
{% macro _detail(rule, column, value, sql) %}
  {% if rule.type == 'score' %}
    {% set number, kind = qgate._comparable(column, value, [], sql) %}
    {% set text = qgate._text(sql.types.float, number, sql) if kind == 'float' else qgate.canonical(column, number) %}
    {% do return("'{\"score\":' || coalesce(" ~ text ~ ", 'null') || ',\"threshold\":" ~ rule.threshold ~ "}'") %}
  {% elif rule.type == 'regex' and rule.get('forbid') %}
    {% set start, end = qgate.match_span(qgate._rule_text(column, value, sql), rule.pattern) %}
    {% do return(
      "'{\"start\":' || " ~ sql.as_text.format(start) ~ " || ',\"end\":' || " ~ sql.as_text.format(end) ~ " || '}'") %}
  {% endif %}
  {% do return(none) %}
{% endmacro %}
