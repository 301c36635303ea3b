{# Small pieces of SQL that the whole package shares. #}

{% macro literal(text) %}
  {% if text is none %}{% do return('cast(null as ' ~ qgate.text_type() ~ ')') %}{% endif %}
  {% if '\0' in text | string %}
    {% do exceptions.raise_compiler_error('qgate: a name, value or note holds a NUL character. Remove it.') %}
  {% endif %}
  {% set quoted = "'" ~ text | string | replace("'", "''") ~ "'" %}
  {% do return(
    adapter.dispatch('qgate_awkward_literal', 'qgate')(quoted) if ';' in quoted or '--' in quoted or "\\'" in quoted
    else quoted) %}
{% endmacro %}

{# For an adapter that could take part of this literal for a comment or the end of a statement. #}
{% macro default__qgate_awkward_literal(quoted) %}{% do return(quoted) %}{% endmacro %}

{% macro literals(texts) %}
  {%- for text in texts %}{{ qgate.literal(text) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro quote(name) %}{% do return('"' ~ name | replace('"', '""') ~ '"') %}{% endmacro %}

{% macro text_type() %}{% do return(qgate.dialect().types.text) %}{% endmacro %}

{% macro raw_type() %}{% do return(qgate.dialect().raw_type) %}{% endmacro %}

{% macro as_text(expr) %}{% do return(qgate.dialect().as_text.format(expr)) %}{% endmacro %}

{# Null-safe equality that can hash-join. #}
{% macro same(a, b) %}{% do return(qgate.dialect().same.format(a, b)) %}{% endmacro %}

{# Conditions joined by AND. Grouping them keeps a wide row inside the engines' limits on depth. #}
{% macro all_of(conditions) %}
  {% set groups = conditions | batch(100) | map('join', '\n    and ') | list or ['true'] %}
  {% do return(groups[0] if groups | length == 1 else '(' ~ groups | join(') and (') ~ ')') %}
{% endmacro %}

{% macro is_among(expr, query) %}{% do return(qgate.dialect().is_among.format(expr, query)) %}{% endmacro %}

{# Whether a list 'a,b' has a name. #}
{% macro has_reason(reasons, name) %}
  {% do return(qgate.position_of(qgate.literal(',' ~ name ~ ','), "',' || " ~ reasons ~ " || ','") ~ ' > 0') %}
{% endmacro %}

{# From 1; 0 if absent. #}
{% macro position_of(needle, haystack) %}
  {% do return(qgate.dialect().position.format(needle, haystack)) %}
{% endmacro %}

{% macro sha256(expr) %}{% do return(qgate.dialect().sha256.format(expr)) %}{% endmacro %}


{# JSON text from [[name, text expression], ...]. #}
{% macro json_object(pairs) %}
  {% set sql = qgate.dialect() %}
  {% set parts = [] %}
  {# Engines limit a function's arguments, so a wide object is joined from several. #}
  {% for chunk in pairs | batch(40) %}
    {% set arguments = [] %}
    {% for name, expr in chunk %}{% do arguments.extend([qgate.literal(name), expr]) %}{% endfor %}
    {% set object = sql.json_object.format(arguments | join(', ')) %}
    {% if loop.length == 1 %}{% do return(object) %}{% endif %}
    {% do parts.append('substr(' ~ object ~ ', 2, length(' ~ object ~ ') - 2)') %}
  {% endfor %}
  {% do return("('{' || " ~ parts | join(" || ',' || ") ~ " || '}')" if parts else "'{}'") %}
{% endmacro %}


{% macro json_field(expr, name) %}
  {% set pointer = '/' ~ name | replace('~', '~0') | replace('/', '~1') %}
  {% do return(qgate.dialect().json_field.format(expr, qgate.literal(name), qgate.literal(pointer))) %}
{% endmacro %}


{# text, integer, decimal, float, boolean, date, timestamp or other, from an engine's name for a type. #}
{% macro kind_of(data_type) %}
  {% set found = modules.re.fullmatch(
      '(?:(?P<text>text|string|citext|clob|bpchar|n?(?:var)?char|character(?: varying)?)'
      ~ '|(?P<integer>u?(?:tiny|small|medium|big|huge)?int(?:eger|[248])?)|(?P<decimal>decimal|numeric)'
      ~ '|(?P<float>real|float[48]?|double(?: precision)?)|(?P<boolean>bool(?:ean)?)|(?P<date>date)'
      ~ '|(?P<timestamp>datetime|timestamp(?:tz|_s|_ms|_ns)?)) ?(?:\\([0-9, -]*\\))?(?: with(?:out)? time zone)?',
      (data_type or '') | lower) %}
  {% do return(found.lastgroup if found else 'other') %}
{% endmacro %}
