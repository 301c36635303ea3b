{# DuckDB's primitives, values first. #}

{% macro duckdb__qgate_dialect(standard) %}
  {% do return(dict(standard,
    types=dict(standard.types, float='double'),
    float_text="regexp_replace(cast({0} as varchar), '[.]0$', '')",
    exact='({0} collate "binary")',
    bytes='strlen({0})',
    concat='concat({1})',
  )) %}
{% endmacro %}


{# GLOB is over twice as quick, but reads bytes and has a syntax of its own, so it gets only plain ASCII of one
   length. #}
{% macro duckdb__qgate_matches(text, pattern) %}
  {% set glob = pattern.globs[0] if 'shape' in pattern and 'globs' in pattern else '[' %}
  {% do return(
    '(' ~ text ~ ' collate "binary" glob ' ~ qgate.literal(glob) ~ ')'
      if modules.re.fullmatch('([^[]|\\[(\\w(-\\w)?)+])+', glob)
    else qgate.default__qgate_matches(text, pattern)) %}
{% endmacro %}


{# RE2 prefers the first alternative to the longest. Searching the reversed text finds the furthest end. #}
{% macro duckdb__qgate_match_span(text, pattern) %}
  {% set start = '(length({0}) - length(regexp_extract({0}, {1})))'.format(
    text, qgate.literal('(?:' ~ pattern.re2 ~ ')(?s:.*)')) %}
  {% set reach = "length(regexp_extract(array_to_string(list_reverse(regexp_extract_all({0}, '(?s).')), ''), {1}))" %}
  {% do return([start,
    'case when ' ~ start ~ ' = 0 then ' ~ reach.format(text, qgate.literal(pattern.re2_reversed ~ '$')) ~ ' else '
      ~ start ~ ' - 1 + '
      ~ reach.format('substr(' ~ text ~ ', ' ~ start ~ ')', qgate.literal(pattern.re2_reversed ~ '(?s:.)$'))
      ~ ' end']) %}
{% endmacro %}


{% macro duckdb__qgate_to_time(text, kind, zoned) %}
  {% if zoned %}
    {# The cast needs seconds before an offset, and takes the session's zone where there is no offset. #}
    {% set text = "regexp_replace(regexp_replace(regexp_replace(" ~ text ~ ", '^[0-9-]+$', '\\0 00:00'),"
                  ~ " '([T ][0-9]+:[0-9]+)([Z+-]|$)', '\\1:00\\2'), '[T ][0-9:.]+$', '\\0Z')" %}
    {% set moment = 'make_timestamp(epoch_us(try_cast(' ~ text ~ ' as timestamptz)))' %}
    {% do return(
      'case when year(' ~ moment ~ ') between 1 and 9999 and ' ~ text ~ " > '0001' then " ~ moment ~ ' end') %}
  {% endif %}
  {# The year 0000 would be read as 1 BC. #}
  {% do return("try_cast(replace(" ~ text ~ ", '0000-', '?') as " ~ kind ~ ')') %}
{% endmacro %}


{# A moment is spelled as a session in UTC spells it. #}
{% macro duckdb__qgate_other_text(data_type, expr) %}
  {% set utc = "case when isfinite({0}) then cast(make_timestamp(epoch_us({0})) as varchar) || '+00'"
               ~ ' else cast({0} as varchar) end' %}
  {% if data_type | lower == 'timestamp with time zone[]' %}
    {% do return('cast([' ~ utc.format('moment') ~ ' for moment in ' ~ expr ~ '] as varchar)') %}
  {% endif %}
  {% set zoned = qgate._is_zoned({'kind': qgate.kind_of(data_type), 'fact_type': data_type}) %}
  {% do return(utc.format(expr) if zoned else qgate.as_text(expr)) %}
{% endmacro %}


{% macro duckdb__qgate_plain(reading, expr, is_text) %}
  {% set kind = reading.kind %}
  {% set type = 'decimal({precision},{scale})'.format(**reading) if kind == 'decimal'
    else {'integer': 'bigint', 'float': 'double'}.get(kind, kind) %}
  {% set value = 'try_cast(' ~ expr ~ ' as ' ~ type ~ ')' %}
  {% set unchanged = 'cast(' ~ value ~ ' as varchar) = (' ~ expr ~ ' collate "binary")' %}
  {% if kind == 'integer' %}
    {% do return([unchanged, value]) %}
  {% elif kind == 'decimal' and reading.precision > reading.scale %}
    {% set pattern = '-?[0-9]{1,' ~ (reading.precision - reading.scale) ~ '}'
      ~ ('([.][0-9]{1,' ~ reading.scale ~ '})?' if reading.scale else '') %}
    {% do return(['(' ~ unchanged ~ ' or regexp_full_match(' ~ expr ~ ", '" ~ pattern ~ "'))", value]) %}
  {% elif kind == 'float' %}
    {% do return(['regexp_full_match(' ~ expr ~ ", '-?[0-9]{1,20}([.][0-9]{1,25})?')", '(' ~ value ~ ' + 0)']) %}
  {% elif kind == 'boolean' %}
    {% do return([expr ~ " in ('true', 'false', '1', '0')", value]) %}
  {% elif kind in ('date', 'timestamp') %}
    {% do return([unchanged ~ ' and strlen(' ~ expr ~ ') = ' ~ (10 if kind == 'date' else 19), value]) %}
  {% endif %}
  {% do return(none) %}
{% endmacro %}


{# Storage. #}

{# A DuckDB file admits one writing process, and dbt runs a model once within it. #}
{% macro duckdb__qgate_lock(gate, shared) %}{% do qgate.require_transactions() %}{% endmacro %}

{% macro require_transactions() %}
  {% if target.get('disable_transactions') %}
    {% do exceptions.raise_compiler_error('qgate needs transactions, or a failure would leave half a write behind. '
      ~ 'Nothing was written. Remove disable_transactions from the target ' ~ target.name ~ ' in profiles.yml.') %}
  {% endif %}
{% endmacro %}

{% macro duckdb__qgate_digest(columns, alias) %}
  {{ return('sum(hash(hash(' ~ qgate.qualified(columns, alias) | join(', ') ~ ')))') }}
{% endmacro %}

{% macro duckdb__qgate_takes_scripts() %}{{ return(true) }}{% endmacro %}

{# The count comes as a result: not every version of the driver has it otherwise. #}
{% macro duckdb__qgate_affected_rows(sql) %}{{ return(qgate.rows_of(sql)[0].Count) }}{% endmacro %}

{% macro duckdb__qgate_with_rowid(sql) %}{{ return(sql) }}{% endmacro %}

{# A join would unpack every column of every fact. Finding a few facts by their keys first reads only those. #}
{% macro duckdb__qgate_narrowed(gate, rows, count, condition) %}
  {% if 'rowid' in gate.named or qgate.count_rows(gate.facts) < 20 * count %}
    {{ return(gate.facts) }}
  {% endif %}
  {{ return(qgate.work(gate, 'near',
    'select * from ' ~ gate.facts ~ ' where rowid in (select f.rowid from ' ~ gate.facts ~ ' f semi join ' ~ rows
      ~ ' on ' ~ condition ~ ')')) }}
{% endmacro %}

{# An attached database of another kind is outside the snapshot, and a generated column is worked out at each read. #}
{% macro duckdb__qgate_base_columns(table) %}
  select c.column_name as name
  from duckdb_tables() t join duckdb_databases() d using (database_oid)
  join duckdb_columns() c using (database_oid, table_oid)
  where d.type = 'duckdb' and t.sql not like '%GENERATED ALWAYS%'
    and lower(t.database_name) = lower({{ qgate.literal(table.database) }})
    and lower(t.schema_name) = lower({{ qgate.literal(table.schema) }})
    and lower(t.table_name) = lower({{ qgate.literal(table.name) }})
{% endmacro %}

{% macro duckdb__qgate_describe(sql) %}
  {% set columns = [] %}
  {% for row in qgate.rows_of('describe select * from (\n' ~ sql ~ '\n) m') %}
    {% do columns.append({'name': row.column_name, 'data_type': row.column_type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# The queue, erasing and reports. #}

{% macro duckdb__qgate_is_apart(gate, relation) %}
  {{ return(relation.database | lower != gate.relation.database | lower) }}
{% endmacro %}

{% macro _duckdb_databases(tables) %}
  {{ return(qgate.rows_of("select database_name as name, path, type from duckdb_databases()"
    ~ " where (path is not null or type <> 'duckdb') and lower(database_name) in ("
    ~ qgate.literals(tables | map(attribute='database') | map('lower') | list) ~ ')')) }}
{% endmacro %}

{# It empties the log. In a DuckLake the same statement would expire the snapshots of the whole lake. #}
{% macro duckdb__qgate_scrub(gates, landed) %}
  {% set databases = qgate._duckdb_databases(gates | map(attribute='home') | list + landed) %}
  {% do qgate.checkpoint() %}
  {% for database in databases if database.type == 'duckdb' %}
    {% do adapter.execute('checkpoint ' ~ qgate.quote(database.name)) %}
  {% endfor %}
{% endmacro %}

{# Tables share blocks, and a freed block is not overwritten. Only a copy of the whole file is clean. #}
{% macro duckdb__qgate_rewrite(tables) %}
  {% set result = {'files': [], 'left': []} %}
  {% for database in qgate._duckdb_databases(tables) %}
    {% do result.files.append(database.path) if database.type == 'duckdb' else result.left.append(
      'Erased values stay in the files and snapshots of ' ~ database.name ~ ', which is of the type ' ~ database.type
      ~ '. Clear them with its own maintenance.') %}
  {% endfor %}
  {{ return(result) }}
{% endmacro %}

{# A second creator fails instead of waiting, so a gate's first run heeds the claim too. #}
{% macro duckdb__qgate_lock_creation(gate) %}
  {% do qgate.require_transactions() %}
  {% do qgate.claim_creation(gate) %}
{% endmacro %}
