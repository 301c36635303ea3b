{# What judging needs from an engine. An engine's file overrides the entries and macros that differ. #}

{# One table of SQL templates, as dbt compiles each macro, and looks up each dispatch, anew in every process.
     dynamic_types    any column can hold any value; such an engine also gives is_number and from_text
     names_keep_case  a bare name does not find a column that has capitals
     shallow_parser   few subqueries and expressions can be nested
     one_schema       a view cannot read another schema, so the state stays beside the facts
     slow_work_tables  making and dropping one takes seconds
     slow_windows     a window function costs many times what reading the row does
     nested_loops     a subquery that is thought small may be read again for each row that is joined to it
     evaluate_once    ends a subquery whose expressions must not be copied into each use
     slow_subqueries  such a subquery's values are copied at each use, so a wide one is better stored, or left open
     exact            text that compares by code point, whatever its collation
     same, equal      null-safe equality: the first for joins, the second for filters
     found_in         whether column {1} of table {2} has {0}; NULL stands for false
     is_among         whether the query {1} has {0}, as a whole condition of a WHERE; never NULL
     as_key           a key's text, made to compare as it will once it is stored
     as_rowid         a work table's `rowid`, back from its text
     bucket           a value that equal texts share, and that is quicker to group by
     before_grouping  ends a subquery of one column, whose values are nearly all different
     in_order_of      ends a query whose rows are added to an index of {0}, which takes them faster in order
     longest_case     the most values for which CASE is quicker than IN
     screens_by_column  an expression over one column is worked out once for each of its values
     concat           the parts joined by || are {0}, and by commas {1}
     json_field       {1} is the field's name, and {2} its JSON pointer
     integer_or       {0} where it is stored as an integer, else the float {1}
     printed_exactly  the kinds whose as_text converts back to the same value
     to_<kind>        from text that has passed the kind's pattern; NULL when out of range
     without_exponent a float's text as plain digits; it may be NULL where that takes over {1} decimals
     *_text           canonical text, without trailing zeros #}
{% macro dialect() %}
  {% do return(adapter.dispatch('qgate_dialect', 'qgate')({
    'dynamic_types': false,
    'names_keep_case': false,
    'shallow_parser': false,
    'one_schema': false,
    'slow_work_tables': false,
    'slow_windows': false,
    'nested_loops': false,
    'max_precision': 38,
    'types': {'text': 'varchar', 'integer': 'bigint', 'decimal': 'decimal({0},{1})', 'float': 'double precision',
              'boolean': 'boolean', 'date': 'date', 'timestamp': 'timestamp'},
    'raw_type': 'varchar',
    'evaluate_once': '',
    'slow_subqueries': false,
    'as_text': 'cast({0} as varchar)',
    'float_text': 'cast({0} as varchar)',
    'exact': '{0}',
    'trim': "trim({0}, ' ' || chr(9) || chr(10) || chr(13) || chr(160))",
    'length': 'length({0})',
    'concat': '({0})',
    'bytes': 'octet_length({0})',
    'translate': 'translate({0}, {1}, {2})',
    'position': 'strpos({1}, {0})',
    'same': '({0} is not distinct from {1})',
    'equal': '({0} is not distinct from {1})',
    'found_in': '{0} in (select {1} from {2})',
    'is_among': 'coalesce({0} in ({1}), false)',
    'as_key': '{0}',
    'as_rowid': 'cast({0} as bigint)',
    'bucket': '{0}',
    'before_grouping': '',
    'in_order_of': '',
    'longest_case': 0,
    'screens_by_column': false,
    'among': '{0} in ({1})',
    'sha256': 'sha256({0})',
    'json_object': 'cast(json_object({0}) as varchar)',
    'json_field': 'json_extract_string({0}, {2})',
    'replace_match': 'regexp_replace({0}, {1}, {2})',
    'constant': "cast('{0}' as {1})",
    'number_constant': "cast('{0}' as {1})",
    'integer_or': '{1}',
    'printed_exactly': ['integer', 'decimal', 'date', 'timestamp'],
    'whole_text': 'cast({0} as varchar)',
    'to_integer': 'try_cast({0} as bigint)',
    'to_decimal': 'cast({0} as {1})',
    'to_float': "case when isfinite(try_cast({0} as double precision)) and (try_cast({0} as double precision) <> 0"
                ~ " or ltrim(split_part(upper({0}), 'E', 1), '+-0.') = '') then cast({0} as double precision) + 0 end",
    'without_exponent': 'case when cast(cast(try_cast({0} as decimal(38,{1})) as varchar) as double precision)'
                        ~ ' = try_cast({0} as double precision) then cast(try_cast({0} as decimal(38,{1})) as '
                          'varchar) end',
    'to_utc': "({0} at time zone 'UTC')",
    'from_utc': "({0} at time zone 'UTC')",
    'decimal_text': "rtrim(rtrim(cast({0} as varchar), '0'), '.')",
    'scientific': "printf('%.16e', {0} + 0)",
    'date_text': 'cast({0} as varchar)',
    'timestamp_text': 'cast({0} as varchar)',
  })) %}
{% endmacro %}

{% macro default__qgate_dialect(standard) %}{% do return(standard) %}{% endmacro %}


{# Whether text matches a pattern, given as the forms that the compiler works out. #}
{% macro matches(text, pattern) %}
  {% do return(adapter.dispatch('qgate_matches', 'qgate')(text, pattern)) %}
{% endmacro %}

{% macro default__qgate_matches(text, pattern) %}
  {% do return('regexp_matches(' ~ text ~ ', ' ~ qgate.literal(pattern.re2) ~ ')') %}
{% endmacro %}


{# [start, end] of the leftmost, longest match, in characters from 0. Asked only of text that matches. #}
{% macro match_span(text, pattern) %}
  {% do return(adapter.dispatch('qgate_match_span', 'qgate')(text, pattern)) %}
{% endmacro %}

{% macro default__qgate_match_span(text, pattern) %}{% do qgate._unsupported('match_span') %}{% endmacro %}


{# Text that matches a date format's pattern, respelled as to_time reads it. #}
{% macro respelled(text, format) %}
  {% do return(adapter.dispatch('qgate_respelled', 'qgate')(text, format)) %}
{% endmacro %}

{% macro default__qgate_respelled(text, format) %}
  {% set iso = qgate.dialect().replace_match.format(
    text, qgate.literal(format.pattern), qgate.literal(format.template)) %}
  {% set steps = format.get('replace', []) %}
  {% set ends = [] %}
  {% for old, new in steps %}{% do ends.append(", '" ~ old ~ "', '" ~ new ~ "')") %}{% endfor %}
  {% do return('replace(' * steps | length ~ 'upper(' ~ iso ~ ')' ~ ends | join if steps else iso) %}
{% endmacro %}


{# A date or UTC timestamp from `Y-m-d[ H:M[:S[.f]][offset]]`, whose leading zeros may be absent.
   NULL, never an error, for a day that does not exist or a year outside 1 to 9999. #}
{% macro to_time(text, kind, zoned) %}
  {% do return(adapter.dispatch('qgate_to_time', 'qgate')(text, kind, zoned)) %}
{% endmacro %}

{% macro default__qgate_to_time(text, kind, zoned) %}{% do qgate._unsupported('to_time') %}{% endmacro %}


{# [test, value] for the usual spelling of a type: where the cheap test holds, the cheap value is what the
   full conversion gives. None if the engine has no such short cut. `is_text`: the source holds only text. #}
{% macro plain(reading, expr, is_text) %}
  {% do return(adapter.dispatch('qgate_plain', 'qgate')(reading, expr, is_text)) %}
{% endmacro %}

{% macro default__qgate_plain(reading, expr, is_text) %}{% do return(none) %}{% endmacro %}


{# An undeclared column's value, back from its raw form. `strict` is the text converted by the column's kind, if it has
   one. #}
{% macro from_raw(column, text, strict) %}
  {% do return(adapter.dispatch('qgate_from_raw', 'qgate')(column, text, strict)) %}
{% endmacro %}

{# try_cast rounds and guesses, so it is trusted only with the engine's own spelling. #}
{% macro default__qgate_from_raw(column, text, strict) %}
  {% set lenient = 'try_cast(' ~ text ~ ' as ' ~ column.fact_type ~ ')' %}
  {% do return(lenient if not strict else 'case when ' ~ qgate.raw(column, lenient) ~ ' = ' ~ text ~ ' then ' ~ lenient
               ~ ' else try_cast(' ~ strict ~ ' as ' ~ column.fact_type ~ ') end') %}
{% endmacro %}


{# From [[label, text expression], ...]: the label, the text's bytes, a colon and the text, for each that is not
   NULL. #}
{% macro joined_fields(fields) %}{% do return(adapter.dispatch('qgate_joined_fields', 'qgate')(fields)) %}{% endmacro %}

{% macro default__qgate_joined_fields(fields) %}
  {% set sql, parts = qgate.dialect(), [] %}
  {% for label, text in fields %}
    {% do parts.append(
      'coalesce(' ~ qgate.literal(label) ~ ' || ' ~ sql.as_text.format(sql.bytes.format(text)) ~ " || ':' || " ~ text
      ~ ", '')") %}
  {% endfor %}
  {% do return(qgate._concat(parts, sql)) %}
{% endmacro %}


{# MAX of a value of any type that can be sorted. `over` is its OVER clause, or empty. #}
{% macro max_of(data_type, expr, over) %}
  {% do return(adapter.dispatch('qgate_max_of', 'qgate')(data_type, expr, over)) %}
{% endmacro %}

{% macro default__qgate_max_of(data_type, expr, over) %}{% do return('max(' ~ expr ~ ')' ~ over) %}{% endmacro %}


{# A rule's `when` or `expression`, made safe to place inside ours. It may have a form for this engine. #}
{% macro user_sql(rule, part) %}
  {% set text = rule.get('on_' ~ adapter.type(), {}).get(part, rule[part]) %}
  {% do return('(' ~ text ~ ('\n)' if '--' in text else ')')) %}
{% endmacro %}


{% macro _unsupported(primitive) %}
  {% do exceptions.raise_compiler_error('qgate does not support ' ~ adapter.type() ~ ': it has no macro '
                                        ~ adapter.type() ~ '__qgate_' ~ primitive ~ '.') %}
{% endmacro %}
