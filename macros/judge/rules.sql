{# Whether a converted value that is present passes a rule. NULL counts as a failure. #}
{% macro _passes(gate, rule, column, value, sql) %}
  {% set negation = 'not ' if rule.get('forbid') else '' %}
  {% if rule.type in ('regex', 'format') %}
    {% do return(negation ~ qgate.matches(qgate._rule_text(column, value, sql), rule.pattern)) %}
  {% elif rule.type in ('range', 'score') %}
    {% set number, kind = qgate._comparable(column, value, rule.bounds | map('last'), sql) %}
    {% do return(qgate._within(number, rule.bounds, kind, column, sql)) %}
  {% elif rule.type == 'length' %}
    {% do return(qgate._within(sql.length.format(qgate._rule_text(column, value, sql)), rule.bounds, 'integer', column, sql)) %}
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
  {% if column.declared or (column.kind == 'integer' and not sql.dynamic_types and (constants | join).replace('-', '').isdigit()) %}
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
    {% for text in texts if modules.re.fullmatch('-?[0-9]+[.][0-9]*0', text) %}{% do listed.append(text.rstrip('0').rstrip('.')) %}{% endfor %}
  {% endif %}
  {% set text = sql.exact.format(qgate._rule_text(column, value, sql)) %}
  {% if 'fold' in rule %}
    {% set text = sql.translate.format(text, qgate.literal(rule.fold[0]), qgate.literal(rule.fold[1])) %}
  {% endif %}
  {% set branches = [] %}
  {% for each in listed if listed | length <= sql.longest_case %}{% do branches.append(' when ' ~ qgate.literal(each) ~ ' then 1') %}{% endfor %}
  {% do return('case ' ~ text ~ branches | join ~ ' else 0 end' if branches else text ~ ' in (' ~ qgate.literals(listed) ~ ')') %}
{% endmacro %}


{# The parent's values are read as the column's declared type; without one, both sides compare as text. #}
{% macro _has_parent(parent, field, column, value, sql) %}
  {% set their = 'parent.' ~ qgate.quote(field) %}
  {% set kind = qgate.kind_of(parent.data_type) %}
  {% if column.declared and column.kind != 'text' %}
    {% set standard = dict(column.reading | dictsort | selectattr('0', 'in', ('kind', 'precision', 'scale')), exponent=kind == 'float' != column.kind) %}
    {% set readings = [column.reading] if kind == 'text' else [] %}
    {% set tries = [] %}
    {% for reading in readings + [standard] %}{% do tries.append(qgate._converted(reading, parent.data_type, their, sql)) %}{% endfor %}
    {% set ours, theirs = value, tries[0] if tries | unique | list | length == 1 else 'coalesce(' ~ tries | join(', ') ~ ')' %}
  {% elif kind == column.kind == 'integer' and not sql.dynamic_types %}
    {% set ours, theirs = value, their %}
  {% else %}
    {% set ours = sql.exact.format(qgate._rule_text(column, value, sql)) %}
    {% set theirs = sql.exact.format(qgate._rule_text({'kind': kind, 'declared': false, 'fact_type': parent.data_type}, their, sql)) %}
  {% endif %}
  {% do return('(' ~ sql.among.format(ours, 'select ' ~ theirs ~ ' from ' ~ parent.relation ~ ' as parent') ~ ')') %}
{% endmacro %}


{# What a `unique` rule adds to the judging query: {join, passes}. #}
{% macro _unique(gate, rule, number, sql) %}
  {% set values, present, key, stored = [], [], [], ['*'] %}
  {% for column in gate.columns %}
    {% do stored.append(column.quoted ~ ' as ' ~ column.alias) if 'alias' in column %}
    {% if column.names | select('in', rule.columns) | list %}
      {% do values.append(column.quoted) %}
      {% do present.append(qgate._present(dict(column, source_type=column.fact_type), column.quoted, sql)) %}
    {% endif %}
    {% if column.in_key %}
      {% set text = qgate._rule_text(column, column.quoted, sql) %}
      {% do key.append('coalesce(' ~ sql.as_text.format(sql.bytes.format(text)) ~ " || ':' || " ~ text ~ ", '-')") %}
    {% endif %}
  {% endfor %}
  {% set identity = sql.exact.format('(' ~ key | join(' || ') ~ ')') if key else '1' %}
  {% set applies = qgate.user_sql(rule, 'when') if 'when' in rule else 'true' %}
  {% set peer = 'case when ' ~ applies ~ ' then ' ~ identity ~ ' end' %}
  {% set window = ' over (partition by _qg_seq, ' ~ values | join(', ') ~ ')' %}
  {% set tests = ['min(' ~ peer ~ ')' ~ window ~ ' = max(' ~ peer ~ ')' ~ window if key else 'count(' ~ peer ~ ')' ~ window ~ ' = 1'] %}

  {% set alias, picked, on = '_qg_facts' ~ number, [], [] %}
  {% for value in values %}
    {% do picked.append(value ~ ' as _qg_value' ~ loop.index) %}
    {% do on.append(alias ~ '._qg_value' ~ loop.index ~ ' = ' ~ value) %}
  {% endfor %}
  {% if gate.facts %}
    {% set own = ' or (' ~ alias ~ '._qg_first = ' ~ identity ~ ' and ' ~ alias ~ '._qg_last = ' ~ alias ~ '._qg_first)' if key else '' %}
    {% do tests.append('(' ~ alias ~ '._qg_first is null' ~ own ~ ')') %}
  {% endif %}
  {% do return({
      'passes': '(not (' ~ present | join(' and ') ~ ') or (' ~ tests | join(' and ') ~ '))',
      'join': '' if not gate.facts else 'left join (select ' ~ picked | join(', ') ~ ', min(' ~ identity ~ ') as _qg_first, max(' ~ identity
              ~ ') as _qg_last from (select ' ~ stored | join(', ') ~ ' from ' ~ gate.facts ~ ') as facts where ' ~ applies
              ~ ' and ({0}) in (select {0} from _qg_converted)'.format(values | join(', ')) ~ ' group by ' ~ values | join(', ') ~ ') as ' ~ alias ~ ' on ' ~ on | join(' and '),
  }) %}
{% endmacro %}


{# The JSON that a failed rule records beside its reason, or none. #}
{% macro _detail(rule, column, value, sql) %}
  {% if rule.type == 'score' %}
    {% set number, kind = qgate._comparable(column, value, [], sql) %}
    {% set text = qgate._text(sql.types.float, number, sql) if kind == 'float' else qgate.canonical(column, number) %}
    {% do return("'{\"score\":' || coalesce(" ~ text ~ ", 'null') || ',\"threshold\":" ~ rule.threshold ~ "}'") %}
  {% elif rule.type == 'regex' and rule.get('forbid') %}
    {% set start, end = qgate.match_span(qgate._rule_text(column, value, sql), rule.pattern) %}
    {% do return("'{\"start\":' || " ~ sql.as_text.format(start) ~ " || ',\"end\":' || " ~ sql.as_text.format(end) ~ " || '}'") %}
  {% endif %}
  {% do return(none) %}
{% endmacro %}
