{# SQLite's primitives, values first. The qgate_* functions are added to each connection by the Python package.
   They take text as a blob, and cost ten times as much as SQLite's own, which are therefore tried first. #}

{% macro sqlite__qgate_dialect(standard) %}
  {% do return(dict(standard,
    dynamic_types=true,
    shallow_parser=true,
    one_schema=true,
    slow_windows=true,
    nested_loops=true,
    max_precision=15,
    types=dict(standard.types, text='text', integer='integer', decimal='real', float='real'),
    raw_type='blob',
    evaluate_once='limit -1 offset 0',
    slow_subqueries=true,
    is_number="+{0} < ''",
    as_key='{0} collate binary',
    in_order_of='order by {0}',
    longest_case=8,
    integer_or="case typeof({0}) when 'integer' then {0} else {1} end",
    as_text='cast({0} as text)',
    float_text="case typeof({0}) when 'real' then qgate_digits({0}) else cast({0} as text) end",
    exact='{0} collate binary',
    trim='trim({0}, char(32, 9, 10, 13, 160))',
    length='case when instr({0}, char(0)) then qgate_length(cast({0} as blob)) else length({0}) end',
    bytes='length(cast({0} as blob))',
    translate='qgate_translate(cast({0} as blob), {1}, {2})',
    position='instr({1}, {0})',
    same='({0} is {1})',
    equal='({0} is {1})',
    sha256='qgate_sha256(cast({0} as blob))',
    json_object='json_object({0})',
    json_field='(select value from json_each({0}) where key = {1})',
    constant="'{0}'",
    printed_exactly=['integer', 'date', 'timestamp'],
    number_constant="qgate_to_float('{0}')",
    to_integer='qgate_to_integer({0})',
    to_decimal='qgate_to_float({0})',
    to_float='qgate_to_float({0})',
    without_exponent='{0}',
    to_utc='{0}',
    from_utc='{0}',
    decimal_text="case when abs({0}) >= 1e-4 then printf('%.15g', {0}) when {0} is not null then "
      "rtrim(rtrim(printf('%.{1}f', {0}), '0'), '.') end",
    whole_text='cast(cast({0} as integer) as text)',
    scientific='qgate_scientific({0})',
    date_text='{0}',
    timestamp_text='{0}',
    from_text={
      'integer': 'cast({0} as integer)', 'decimal': 'qgate_to_float({0})', 'float': 'qgate_to_float({0})',
      'boolean': "({0} = 'true')", 'date': '{0}', 'timestamp': '{0}',
      'other': "case when cast(cast({0} as integer) as text) = {0} then cast({0} as integer)"
               ~ " when cast({0} as real) = {0} then qgate_to_float({0}) else {0} end",
    },
  )) %}
{% endmacro %}


{% macro sqlite__qgate_matches(text, pattern) %}
  {% set general = 'qgate_matches(cast(' ~ text ~ ' as blob), ' ~ qgate.literal(pattern.re2) ~ ')' %}
  {% if 'globs' not in pattern %}{% do return(general) %}{% endif %}
  {% set tests = [] %}
  {% for glob in pattern.globs %}
    {% do tests.append(
      text ~ ' glob ' ~ qgate.literal(glob) if glob is string
      else text ~ ' glob ' ~ qgate.literal(glob[0]) ~ ' and substr(' ~ text ~ ', ' ~ glob[1] ~ ') not glob '
        ~ qgate.literal(glob[2])) %}
  {% endfor %}
  {# GLOB stops reading at a NUL. #}
  {% if 'shape' in pattern %}
    {% do return('(' ~ tests[0] ~ ' and length(cast(' ~ text ~ ' as blob)) = ' ~ pattern.shape[0] | length ~ ')') %}
  {% endif %}
  {% do return('case when instr(' ~ text ~ ', char(0)) then ' ~ general ~ ' else ' ~ tests | join(' or ') ~ ' end') %}
{% endmacro %}


{% macro sqlite__qgate_match_span(text, pattern) %}
  {% set edge = 'qgate_match_edge(cast(' ~ text ~ ' as blob), ' ~ qgate.literal(pattern.re2) %}
  {% do return([edge ~ ', 0)', edge ~ ', 1)']) %}
{% endmacro %}


{# SQLite copies a value for each use, so here its own || is the slower. #}
{% macro sqlite__qgate_joined_fields(fields) %}
  {% set calls = [] %}
  {% for some in fields | batch(100) %}
    {% do calls.append('qgate_join_fields(' ~ qgate.literal(tojson(some | map('first') | list))
                       ~ ',\n    cast(' ~ some | map('last') | join(' as blob),\n    cast(') ~ ' as blob))') %}
  {% endfor %}
  {% do return(calls | join(' || ')) %}
{% endmacro %}


{# A chain of replace() would overflow the parser's stack. #}
{% macro sqlite__qgate_respelled(text, format) %}
  {% do return('qgate_respell(' ~ text ~ ', ' ~ qgate.literal(tojson(format)) ~ ')') %}
{% endmacro %}


{% macro sqlite__qgate_to_time(text, kind, zoned) %}
  {% do return((
    'substr(qgate_to_timestamp({0}), 1, 10)' if kind == 'date' else 'qgate_to_timestamp({0})').format(text)) %}
{% endmacro %}


{# Comparing a value with its own cast reads it as a number only if all of it is one. A cast to real is
   exact up to four decimals. #}
{% macro sqlite__qgate_plain(reading, expr, is_text) %}
  {% set kind, scale = reading.kind, reading.get('scale') %}
  {% set digits = "{0} not glob '*[^0-9.-]*'" %}
  {% if kind == 'integer' %}
    {% set test, value = "{0} collate binary in (cast(cast({0} as integer) as text), cast({0} as integer) || '.0')",
      'cast({0} as integer)' %}
    {% set test = test if is_text else "(typeof({0}) = 'integer' or typeof({0}) = 'text' and " ~ test ~ ')' %}
  {% elif kind == 'decimal' %}
    {% set value = '(cast({0} as real) + 0)' if scale <= 4
      else '(round({0} * 1e' ~ scale ~ ') / 1e' ~ scale ~ ' + 0)' %}
    {% set number = value if scale > 4 else '{0}' if is_text else 'cast({0} as text)' %}
    {% set usual = "{0} glob '*." ~ '[0-9]' * scale ~ "' and length({0}) <= " ~ (reading.precision + 1)
      ~ " and {0} > ','" %}
    {% set test = 'cast(' ~ number ~ ' as real) = {0} and (' ~ usual ~ ' or length({0}) < 19 and ' ~ digits
      ~ " and {0} not glob '*." ~ '?' * (scale + 1) ~ "*' and abs({0} + 0.0) < 1e" ~ (reading.precision - scale)
      ~ ')' %}
  {% elif kind == 'float' %}
    {% set test = "(typeof({0}) = 'real' and abs({0}) < 1e308 or cast({0} as real) = {0} and length({0}) < 40 and "
      ~ digits ~ ')' %}
    {% set value = "case when typeof({0}) <> 'text' or length({0}) < 15 and {0} not glob '*.?????*' then cast({0} as "
      "real) + 0 else qgate_to_float({0}) end" %}
  {% elif kind == 'boolean' %}
    {% set test, value = "lower({0}) in ('1', '0', 'true', 'false', 'yes', 'no', 'y', 'n', 't', 'f')",
      "(lower({0}) in ('1', 'true', 'yes', 'y', 't'))" %}
  {% elif kind == 'date' %}
    {% set test, value = "date(julianday({0})) = {0} collate binary and {0} > '1000-'", '{0}' %}
  {% else %}
    {% set test = "datetime(julianday({0})) || 'Z' in (replace({0}, 'T', ' ') || 'Z', replace({0}, 'T', "
      "' ')) and {0} > '1000-'" %}
    {% set value = "substr(replace({0}, 'T', ' '), 1, 19)" %}
  {% endif %}
  {# GLOB stops reading at a NUL, and so does a cast in newer versions. #}
  {% set test = '(' ~ test ~ ' and not instr({0}, char(0)))' if kind in ('decimal', 'float') else test %}
  {% do return([test.format(expr), value.format(expr)]) %}
{% endmacro %}


{# Any column can hold any value, so only text in a column of numbers needs converting. #}
{% macro sqlite__qgate_from_raw(column, text, strict) %}
  {% if column.kind not in ('integer', 'float') %}{% do return(text) %}{% endif %}
  {% do return("case when typeof({0}) <> 'text' or trim({0}) = '' then {0} else {1} end".format(text, strict)) %}
{% endmacro %}


{# Storage. #}

{# A transaction that reads before it writes fails at once on a busy file, so this one starts as a writer, and waits. #}
{% macro sqlite__qgate_lock(gate, shared) %}
  {% do adapter.execute('commit', auto_begin=true) %}
  {% do adapter.execute('begin immediate') %}
  {% do qgate.tune(gate) if not gate.has_hooks %}
{% endmacro %}

{% macro sqlite__qgate_tune(gate) %}
  {# Reads are mapped and 64 MB of writes are held back, but the cache stays small: only a sort that outgrows it gets a
     second thread. #}
  {% set schema = qgate.quote(gate.relation.schema) %}
  {% for setting in (schema ~ '.mmap_size = 2000000000', schema ~ '.cache_spill = -65536', 'temp.cache_size = -65536',
    'temp.secure_delete = off', 'threads = 2') %}
    {% do adapter.execute('pragma ' ~ setting) %}
  {% endfor %}
  {{ return([]) }}
{% endmacro %}

{% macro sqlite__qgate_describe(sql) %}
  {% do adapter.execute('create temporary view qgate_described as select * from (\n' ~ sql ~ '\n)', auto_begin=true) %}
  {% set columns = qgate.rows_of(
    "select name, type as data_type, encoding from pragma_table_info('qgate_described', 'temp'), pragma_encoding") %}
  {% do adapter.execute('drop view temp.qgate_described') %}
  {# Patterns and fingerprints read a text's bytes. #}
  {% for column in columns if column.pop('encoding') != 'UTF-8' %}
    {% do exceptions.raise_compiler_error(
      'qgate needs a SQLite database in UTF-8, and this one is in UTF-16. Nothing was loaded. '
      ~ 'Copy it to a new file: sqlite3 old.db .dump | sqlite3 new.db') %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# A virtual table has no page of its own. #}
{% macro sqlite__qgate_base_columns(table) %}
  select c.name from {{ qgate.quote(table.schema) }}.sqlite_master t,
    pragma_table_xinfo(t.name, {{ qgate.literal(table.schema) }}) c
  where t.name = {{ qgate.literal(table.name) }} collate nocase and t.type = 'table' and t.rootpage > 0
{% endmacro %}

{# A view's column may hold values of any type, which a copy would convert to the column's. The plus sign stops that. #}
{% macro sqlite__qgate_model_columns(gate, alias, to_store) %}
  {%- for column in gate.columns %}{{ '+' if to_store }}{{ alias }}.{{ column.quoted }} as {{ column.quoted }}
    {{- ', ' if not loop.last }}
  {%- endfor %}
{%- endmacro %}

{# %Q would print only 15 digits of a real. #}
{% macro sqlite__qgate_digest(columns, alias) %}
  {% set texts = [] %}
  {% for some in columns | batch(100) %}
    {% set values = [] %}
    {% for column in some %}
      {% do values.append((
        '{}' if qgate.kind_of(column.source_type) == 'text' else 'quote({})').format(alias ~ '.' ~ column.quoted)) %}
    {% endfor %}
    {% do texts.append("printf('" ~ '%Q,' * some | length ~ "', " ~ values | join(', ') ~ ')') %}
  {% endfor %}
  {{ return('sum(qgate_hash(cast(' ~ texts | join(' || ') ~ ' as blob)))') }}
{% endmacro %}

{% macro sqlite__qgate_same_type(a, b) %}{{ return(qgate.kind_of(a) == qgate.kind_of(b) != 'decimal') }}{% endmacro %}

{# A column stores any value, so a new declared type changes none. #}
{% macro sqlite__qgate_retyped(expression, type) %}{{ return(expression) }}{% endmacro %}

{% macro sqlite__qgate_existing_tables(relation, literals) %}
  {% if qgate.rows_of('select name from pragma_database_list where name = ' ~ qgate.literal(relation.schema)) %}
    select name, type as kind from {{ qgate.quote(relation.schema) }}.sqlite_master
    where name collate nocase in ({{ literals | join(', ') }})
  {% else %}
    select 1 where 0
  {% endif %}
{% endmacro %}

{% macro sqlite__qgate_create_index(beside, table, name, columns, any_length) %}
  {{ return([
    'create index if not exists ' ~ qgate.quote(beside.schema) ~ '.' ~ qgate.quote(name) ~ ' on ' ~ qgate.quote(table)
    ~ ' (' ~ columns ~ ')']) }}
{% endmacro %}

{% macro sqlite__qgate_create_work(table, sql, index, probed) %}
  {{ return(qgate.default__qgate_create_work(table, sql, index, probed)
    + (['create index ' ~ table ~ '_index on ' ~ table ~ ' (' ~ index ~ ')'] if index else [])) }}
{% endmacro %}

{# The driver counts only for a statement whose first word it knows. #}
{% macro sqlite__qgate_affected_rows(sql) %}
  {% set count = qgate.default__qgate_affected_rows(sql) %}
  {{ return(count if count >= 0 else qgate.rows_of('select changes() as total')[0].total) }}
{% endmacro %}

{% macro sqlite__qgate_with_rowid(sql) %}{{ return(sql) }}{% endmacro %}

{% macro sqlite__qgate_inline_rows(names, rows) -%}
  (select {% for name in names %}column{{ loop.index }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
   from (values {% for row in rows %}({{ row | join(', ') }}){{ ', ' if not loop.last }}{% endfor %}))
{%- endmacro %}

{# SQLite prints 15 digits of a real. Where those are not enough, it gets as many as it needs. #}
{% macro sqlite__qgate_batch_text(data_type, expr) %}
  {% set text = 'cast({0} as text)' %}
  {% set inexact = "typeof({0}) = 'real' and abs({0}) < 9e999 and qgate_to_float(" ~ text ~ ') is not {0}' %}
  {% do return(('case when ' ~ inexact ~ ' then qgate_digits({0}) else ' ~ text ~ ' end').format(expr)) %}
{% endmacro %}

{# The column may hold a text, its bytes or its number, whatever its declared type. #}
{% macro sqlite__qgate_is_one_of(column, type, texts) %}
  {% set values = [] %}
  {% for text in texts %}
    {% set literal = qgate.literal(text) %}
    {% do values.extend([literal, 'cast(' ~ literal ~ ' as blob)']) %}
    {% if text in ('Inf', '-Inf') %}
      {% do values.append(text.replace('Inf', '9e999')) %}
    {% elif text | float(none) is not none and text[-1].isdigit() %}
      {# SQLite's own reading of a real can be off in the last place. #}
      {% do values.extend([literal ~ ' + 0', 'qgate_to_float(' ~ literal ~ ')']) %}
    {% endif %}
  {% endfor %}
  {% set is_spelled = qgate._spelled_as(column, type, texts) %}
  {# An integer has one spelling, which spares the usual batch column the second test. #}
  {% if (texts | join).isdecimal() and texts == texts | map('int') | map('string') | list %}
    {% set is_spelled = '(typeof(' ~ column ~ ") = 'integer' or " ~ is_spelled ~ ')' %}
  {% endif %}
  {{ return('(' ~ column ~ ' in (' ~ values | join(', ') ~ ') and ' ~ is_spelled ~ ')') }}
{% endmacro %}

{% macro sqlite__qgate_time_type() %}{{ return('text') }}{% endmacro %}


{# The queue, erasing and reports. #}

{% macro sqlite__qgate_current_moment() %}{{ return("strftime('%Y-%m-%d %H:%M:%f', 'now')") }}{% endmacro %}

{# SQLite's date functions would round the fraction of a second. #}
{% macro sqlite__qgate_days_before(moment, days) %}
  {{ return("(datetime(substr({0}, 1, 19), '-{1} days') || substr({0}, 20))".format(moment, days)) }}
{% endmacro %}

{% macro sqlite__qgate_page_clause(limit, offset) %}{{ return('limit ' ~ limit ~ ' offset ' ~ offset) }}{% endmacro %}

{# secure_delete is not enough: a row that once moved between pages may have left a copy behind. #}
{% macro sqlite__qgate_scrub(gates, landed) %}
  {% for schema in (gates | map(attribute='home') | list + landed) | map(attribute='schema') | unique %}
    {% do adapter.execute('vacuum ' ~ qgate.quote(schema)) %}
    {% do adapter.execute('pragma ' ~ qgate.quote(schema) ~ '.wal_checkpoint(truncate)') %}
  {% endfor %}
{% endmacro %}

{% macro sqlite__qgate_wait_for_run(gate) %}
  {% do qgate.lock(gate, true) %}
  {% do qgate.checkpoint() %}
  {{ return(true) }}
{% endmacro %}

{% macro sqlite__qgate_report_materialization() %}{{ return('qgate_report') }}{% endmacro %}

{% macro sqlite__qgate_join_parts(list) %}cross join json_each('[' || replace(json_quote({{ list }}), ',', '","')
  || ']') as part{% endmacro %}

{% macro sqlite__qgate_utc_day(moment) %}substr({{ moment }}, 1, 10){% endmacro %}

{% macro sqlite__qgate_seconds_between(start, end) %}round((julianday({{ end }}) - julianday({{ start }})) *
  86400){% endmacro %}
