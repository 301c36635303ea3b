{# From a model's values to converted ones. No expression here raises, whatever the value. #}

{# The model's value in the form in which state keeps it. #}
{% macro raw(column, expr) %}
  {% set sql = qgate.dialect() %}
  {% do return(expr if sql.dynamic_types else qgate._text(column.source_type, expr, sql)) %}
{% endmacro %}


{# A raw value as a sheet shows it. #}
{% macro raw_text(expr) %}
  {% set sql = qgate.dialect() %}
  {% do return(qgate._text(sql.raw_type, expr, sql)) %}
{% endmacro %}


{# A value of this type as text that loses nothing, whatever the session's time zone. #}
{% macro _text(data_type, expr, sql) %}
  {% set kind = qgate.kind_of(data_type) %}
  {% if kind in ('other', 'timestamp') and not sql.dynamic_types %}
    {% do return(adapter.dispatch('qgate_other_text', 'qgate')(data_type, expr)) %}
  {% endif %}
  {% do return((
    sql.float_text if kind == 'float' or (sql.dynamic_types and kind != 'text') else sql.as_text).format(expr)) %}
{% endmacro %}


{% macro default__qgate_other_text(data_type, expr) %}{% do return(qgate.as_text(expr)) %}{% endmacro %}


{# Never NULL: the value is not NULL, blank or one of the column's missing words. #}
{% macro _present(column, expr, sql) %}
  {% set words = column.reading.get('missing', []) %}
  {% if not (words or sql.dynamic_types or qgate.kind_of(column.source_type) in ('text', 'other')) %}
    {% do return('(' ~ expr ~ ' is not null)') %}
  {% endif %}
  {% set text = sql.exact.format(
    qgate._text(column.source_type, expr, sql) if words or not sql.dynamic_types else sql.as_text.format(expr)) %}
  {% if words %}
    {% set test = sql.trim.format(text) ~ ' not in (' ~ qgate.literals([''] + words) ~ ')' %}
  {% else %}
    {# Text that starts with a visible character needs no trimming. #}
    {% set test = '(' ~ text ~ " between '!' and '~' or " ~ sql.trim.format(text) ~ " <> '')" %}
  {% endif %}
  {% do return('(' ~ expr ~ ' is not null and ' ~ test ~ ')') %}
{% endmacro %}


{# The converted value: NULL when it is missing or does not convert. #}
{% macro value(column, expr) %}
  {% set blanks_matter = column.declared or (column.in_key and column.optional) or 'missing' in column.reading %}
  {% if not blanks_matter %}{% do return(expr) %}{% endif %}
  {% set sql = qgate.dialect() %}
  {% if not column.declared or column.kind == 'text' %}
    {% set kept = qgate._text(column.source_type, expr, sql) if column.declared else expr %}
    {% do return('case when ' ~ qgate._present(column, expr, sql) ~ ' then ' ~ kept ~ ' end') %}
  {% endif %}
  {% set if_missing = 'when not ' ~ qgate._present(column, expr, sql) ~ ' then null ' if 'missing' in column.reading
    else '' %}
  {% do return(qgate._converted(column.reading, column.source_type, expr, sql, if_missing)) %}
{% endmacro %}


{# The value as a type other than text: by the short cut where that applies, otherwise in full. #}
{% macro _converted(reading, data_type, expr, sql, first_branch='') %}
  {% set kind = reading.kind %}
  {% set text = sql.trim.format(sql.exact.format(qgate._text(data_type, expr, sql))) %}
  {% if kind == 'boolean' %}
    {% set branches = 'when ' ~ qgate.matches(text, {'re2': '^(?:1|[Tt](?:[Rr][Uu][Ee])?|[Yy](?:[Ee][Ss])?)$'})
      ~ ' then true when ' ~ qgate.matches(text, {'re2': '^(?:0|[Ff](?:[Aa][Ll][Ss][Ee])?|[Nn][Oo]?)$'})
      ~ ' then false' %}
  {% elif kind in ('date', 'timestamp') %}
    {% set branches = qgate._time_branches(reading, text) %}
  {% else %}
    {% set branches = qgate._number_branches(reading, expr, text, sql) %}
  {% endif %}
  {% set plain = qgate._plain(reading, data_type, expr, sql) %}
  {% do return(
    'case ' ~ first_branch ~ ('when ' ~ plain[0] ~ ' then ' ~ plain[1] ~ ' ' if plain else '') ~ branches ~ ' end') %}
{% endmacro %}


{# [test, value] for values that need no parsing, or only the engine's own. None if there are no such values. #}
{% macro _plain(reading, data_type, expr, sql) %}
  {% set kind, source_kind = reading.kind, qgate.kind_of(data_type) %}
  {% if 'formats' in reading or 'thousands' in reading or reading.get('decimal_mark') == ',' %}
    {% do return(none) %}
  {% elif sql.dynamic_types %}
    {% do return(qgate.plain(reading, expr, source_kind == 'text')) %}
  {% endif %}
  {% set type = sql.types[kind].format(reading.get('precision'), reading.get('scale')) %}
  {% set name = data_type | lower %}
  {% set size = modules.re.findall('[0-9]+', name) | map('int') | list %}
  {% set cast = 'cast(' ~ expr ~ ' as ' ~ type ~ ')' %}
  {% set fits = source_kind == 'integer' and kind in ('integer', 'float')
    and name not in ('ubigint', 'hugeint', 'uhugeint') %}
  {% if fits or kind == source_kind == 'boolean' %}
    {% do return([expr ~ ' is not null', cast]) %}
  {% elif kind == source_kind == 'decimal' and size | length == 2 and size[1] <= reading.scale and '-' not in name
          and size[0] - size[1] <= reading.precision - reading.scale %}
    {% do return([expr ~ ' <= ' ~ '9' * (size[0] - size[1]) ~ '.' ~ '9' * size[1], cast]) %}
  {% elif kind == 'float' and name.startswith('double') %}
    {% do return(['abs(' ~ expr ~ ') <= 1e308', '(' ~ expr ~ ' + 0)']) %}
  {% elif kind == source_kind and name in ('date', 'timestamp', 'timestamp without time zone') %}
    {% do return([expr ~ " between date '0001-01-01' and date '9999-12-31'", expr]) %}
  {% endif %}
  {% do return(qgate.plain(reading, sql.as_text.format(expr), true)) %}
{% endmacro %}


{% macro _number_branches(reading, expr, text, sql) %}
  {% set kind, scale = reading.kind, reading.get('scale', 0) %}
  {% set branches = ['when length(' ~ text ~ ') > 400 then null'] %}
  {% set mark, thousands = reading.get('decimal_mark', '.'), reading.get('thousands') %}
  {% set number = namespace(text=text) %}
  {% if thousands or mark != '.' %}
    {% set spaces = ' \u00a0\u202f' %}
    {% set separators = (spaces if thousands in spaces else thousands) if thousands else '' %}
    {% set groups = '[1-9][0-9]{0,2}(?:[' ~ separators ~ '][0-9]{3})+|' if thousands else '' %}
    {% set spelled = qgate.matches(
      text, {'re2': '^[+-]?(?:' ~ groups ~ '[0-9]*)(?:[' ~ mark ~ '][0-9]*)?(?:[eE][+-]?[0-9]+)?$'}) %}
    {% set number.text = sql.translate.format(text, qgate.literal(mark ~ separators), "'.'") %}
    {% if sql.dynamic_types %}
      {% set spelled = '(' ~ sql.is_number.format(expr) ~ ' or ' ~ spelled ~ ')' %}
      {% set number.text = 'case when ' ~ sql.is_number.format(expr) ~ ' then ' ~ text ~ ' else ' ~ number.text
        ~ ' end' %}
    {% endif %}
    {% do branches.append('when not ' ~ spelled ~ ' then null') %}
  {% elif reading.get('exponent') %}
    {% set number.text = 'case when ' ~ qgate.matches(text, {'re2': '^-?[0-9][.0-9]*[eE][+-]?[0-9]{1,3}$'}) ~ ' then '
                         ~ sql.without_exponent.format(text, scale) ~ ' else ' ~ text ~ ' end' %}
  {% endif %}

  {% if kind == 'float' %}
    {% set pattern = '(?:[0-9]+(?:[.][0-9]*)?|[.][0-9]+)(?:[eE][+-]?[0-9]{1,3})?' %}
  {% else %}
    {% set fraction = '[0-9]{0,' ~ scale ~ '}0*' if scale else '0*' %}
    {% set whole = reading.get('precision', 19) - scale %}
    {% set pattern = '(?:' ~ ('0*[0-9]{1,' ~ whole ~ '}' if whole else '0+') ~ '(?:[.]' ~ fraction ~ ')?|[.]'
                     ~ ('[0-9]{1,' ~ scale ~ '}0*' if scale else '0+') ~ ')' %}
  {% endif %}
  {% set type = sql.types[kind].format(reading.get('precision'), scale) %}
  {% do branches.append('when ' ~ qgate.matches(number.text, {'re2': '^[+-]?' ~ pattern ~ '$'})
                        ~ ' then ' ~ sql['to_' ~ kind].format(number.text, type)) %}
  {% do return(branches | join(' ')) %}
{% endmacro %}


{% macro _time_branches(reading, text) %}
  {% set kind = reading.kind %}
  {% if 'formats' not in reading %}
    {% set day = '^[0-9]{4}-[0-9]{2}-[0-9]{2}' %}
    {% if kind == 'date' %}
      {% set midnight = day ~ '(?:[T ]00:00(?::00(?:[.]0{1,9})?)?(?:Z|[+]00(?::?00)?)?)?$' %}
      {% do return(
        'when ' ~ qgate.matches(text, {'re2': midnight}) ~ ' then '
        ~ qgate.to_time('substr(' ~ text ~ ', 1, 10)', kind, false)) %}
    {% endif %}
    {% set iso = day ~ '(?:[T ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,6}0{0,3})?)?'
                 ~ '(?:Z|[+-](?:0[0-9]|1[0-5])(?:[0-5][0-9]|(?::[0-5][0-9]){0,2}))?)?$' %}
    {% do return('when ' ~ qgate.matches(text, {'re2': iso}) ~ ' then ' ~ qgate.to_time(text, kind, true)) %}
  {% endif %}
  {% set tries = [] %}
  {% for format in reading.formats %}
    {% do tries.append('when ' ~ qgate.matches(text, {'re2': format.pattern}) ~ ' then '
                       ~ qgate.to_time(qgate.respelled(text, format), kind, format.get('zoned', false))) %}
  {% endfor %}
  {# A fact that goes to quarantine no longer has its source's spelling, and is given this one. #}
  {% set as_stored = '^ISO [0-9]{4}-[0-9]{2}-[0-9]{2}' ~ ('$' if kind == 'date'
                     else '(?: (?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6})?)?$') %}
  {% do return('when substr(' ~ text ~ ", 1, 4) = 'ISO ' and " ~ qgate.matches(text, {'re2': as_stored}) ~ ' then '
    ~ qgate.to_time('substr(' ~ text ~ ', 5)', kind, false) ~ ' '
    ~ (tries[0] if tries | length == 1 else 'when true then coalesce(case ' ~ tries | join(' end, case ') ~ ' end)')) %}
{% endmacro %}


{# The converted value, from the raw form or from text that a person typed. #}
{% macro value_of_raw(column, expr) %}
  {% set sql = qgate.dialect() %}
  {% set as_raw = dict(column, source_type=sql.raw_type) %}
  {% set kept = qgate.value(as_raw, expr) %}
  {% if column.declared or column.kind == 'text' %}{% do return(kept) %}{% endif %}
  {% set reading = {'kind': column.kind} %}
  {% if column.kind == 'decimal' %}
    {% set size = modules.re.findall('[0-9]+', column.fact_type) | map('int') | list or [250, 125] %}
    {% do reading.update({'precision': [size[0], 250] | min, 'scale': [size[1:] | sum, size[0], 250] | min}) %}
  {% endif %}
  {% set strict = qgate._converted(reading, sql.raw_type, kept, sql) if column.kind != 'other' %}
  {% if qgate._is_zoned(column) %}{% set strict = sql.from_utc.format('(' ~ strict ~ ')') %}{% endif %}
  {% do return(qgate.from_raw(column, kept, strict)) %}
{% endmacro %}


{% macro _is_zoned(column) %}
  {% do return(column.kind == 'timestamp' and modules.re.search('(?i)tz|with time', column.fact_type) is not none) %}
{% endmacro %}
