{# A converted value as text: one spelling for each value, on every engine. #}
{% macro canonical(column, expr) %}
  {% set kind = column.kind %}
  {% if kind == 'text' %}{% do return(expr) %}{% endif %}
  {% set sql = qgate.dialect() %}
  {% if not column.declared and (sql.dynamic_types or kind in ('float', 'other')) %}
    {% do return(qgate._text(column.fact_type, expr, sql)) %}
  {% elif kind == 'boolean' %}
    {% do return('case ' ~ expr ~ " when true then 'true' when false then 'false' end") %}
  {% elif kind == 'decimal' %}
    {% set size = [column.reading.precision, column.reading.scale] if column.declared
                  else modules.re.findall('[0-9]+', column.fact_type) | map('int') | list or [2, 1] %}
    {% set text = (sql.decimal_text if size[1:] | sum else sql.whole_text).format(expr, size[-1]) %}
    {# With no room for a whole part, an engine may leave out the zero before the point. #}
    {% do return(text if size[0] != size[1:] | sum else 'case when ' ~ expr ~ " = 0 then '0' else replace(replace("
                 ~ text ~ ", '0.', '.'), '.', '0.') end") %}
  {% endif %}
  {% set template = {
    'float': sql.scientific, 'date': sql.date_text, 'timestamp': sql.timestamp_text}.get(kind, sql.as_text) %}
  {% do return(template.format(sql.to_utc.format(expr) if qgate._is_zoned(column) else expr)) %}
{% endmacro %}


{% macro from_canonical(column, expr) %}
  {% set sql = qgate.dialect() %}
  {% if column.kind == 'text' %}
    {% do return(expr) %}
  {% elif sql.dynamic_types %}
    {% do return(sql.from_text[column.kind if column.declared else 'other'].format(expr)) %}
  {% elif qgate._is_zoned(column) %}
    {% do return(sql.from_utc.format('cast(' ~ expr ~ ' as ' ~ sql.types.timestamp ~ ')')) %}
  {% endif %}
  {% do return('cast(' ~ expr ~ ' as ' ~ column.fact_type ~ ')') %}
{% endmacro %}


{# SHA-256 over `<bytes>:<name>=<bytes>:<canonical text>` for each column, by name. A value that does not
   convert has `!` and its raw text instead, and a NULL adds nothing. Facts have only converted values, which are
   `named`. #}
{% macro fingerprint(columns, alias, named=false) %}
  {% set sql = qgate.dialect() %}
  {% set fields = [] %}
  {% for column in columns | sort(attribute='name', case_sensitive=true) | sort(attribute='label') %}
    {% set raw, name = alias ~ '.r' ~ column.index, column.label %}
    {% set value = alias ~ '.' ~ (column.quoted if named else 'v' ~ column.index) %}
    {% set label = name.encode() | length ~ ':' ~ name %}
    {% do fields.append([label ~ '=', qgate.canonical(column, value)]) %}
    {% if column.kind != 'text' and not named %}
      {% set present = qgate._present(dict(column, source_type=sql.raw_type), raw, sql) %}
      {# A record of NULLs "is null", but has a text. #}
      {% set value = qgate.canonical(column, value) if column.kind == 'other' and not sql.dynamic_types else value %}
      {% do fields.append([label ~ '!',
        'case when ' ~ value ~ ' is null and ' ~ present ~ ' then ' ~ qgate._text(sql.raw_type, raw, sql) ~ ' end']) %}
    {% endif %}
  {% endfor %}
  {% do return(sql.sha256.format(qgate.joined_fields(fields) if fields else sql.as_text.format("''"))) %}
{% endmacro %}


{# Joins texts that are never NULL. Grouping them keeps a wide row inside the engines' limits on depth. #}
{% macro _concat(parts, sql) %}
  {% set groups = [] %}
  {% for group in parts | batch(40) %}
    {% do groups.append(sql.concat.format(group | join('\n    || '), group | join(',\n    '))) %}
  {% endfor %}
  {% do return(
    groups[0] if groups | length == 1 else '(' ~ groups | join(' || ') ~ ')' if groups else sql.as_text.format("''")) %}
{% endmacro %}
