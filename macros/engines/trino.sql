{# Trino, on an Iceberg catalog. `transform(array[x], v -> ...)[1]` is how an expression names a value to use it
   twice. #}

{% macro trino__qgate_dialect(standard) %}
  {% set quoted = "coalesce(json_format(cast(a[i{}] as json)), 'null')" %}
  {% do return(dict(standard,
    slow_work_tables=true,
    as_rowid='cast({0} as uuid)',
    types=dict(standard.types, float='double', timestamp='timestamp(6)'),
    float_text=qgate._trino_float_text(),
    scientific=qgate._trino_scientific(),
    bytes='length(to_utf8({0}))',
    concat="concat_ws('', {1})",
    same="(coalesce('=' || cast({0} as varchar), '') = coalesce('=' || cast({1} as varchar), ''))",
    sha256='lower(to_hex(sha256(to_utf8({0}))))',
    json_object="transform(array[array[{0}]], a -> '{{' || array_join(transform(sequence(1, cardinality(a), 2), i -> "
                ~ quoted.format('') ~ " || ':' || " ~ quoted.format(' + 1') ~ "), ',') || '}}')[1]",
    json_field='element_at(cast(json_parse({0}) as map(varchar, varchar)), {1})',
    to_integer='try_cast(try_cast({0} as decimal(38,0)) as bigint)',
    to_float=standard.to_float | replace('isfinite', 'is_finite')
      | replace("ltrim(split_part(upper({0}), 'E', 1), '+-0.') = ''", "not regexp_like({0}, '^[^eE]*[1-9]')"),
    to_utc="cast({0} at time zone 'UTC' as timestamp(6))",
    from_utc="with_timezone({0}, 'UTC')",
    timestamp_text="rtrim(rtrim(cast(cast({0} as timestamp(6)) as varchar), '0'), '.')",
    printed_exactly=['integer', 'decimal', 'date'],
    bucket='from_big_endian_64(xxhash64(to_utf8({0})))',
    screens_by_column=true,
  )) %}
{% endmacro %}

{# Trino writes 2.5 as 2.5E0. This spells it as the other engines do. #}
{% macro _trino_float_text() %}
  {% do return(
    "transform(array[{0}], x -> case when x = 0 then '0' when x is null then null when abs(x) >= 1e-4 and abs(x) < 1e15"
    ~ " then rtrim(rtrim(cast(cast(format('%s', x) as decimal(38,22)) as varchar), '0'), '.')"
    ~ " else regexp_replace(format('%s', x), '(?:[.]0)?E(-?)([0-9]+)', p -> format('e%s%02d', if(p[1] = '', '+', "
      "'-'), cast(p[2] as integer))) end)[1]") %}
{% endmacro %}

{# C's %.16e. Java pads the shortest digits with zeros instead, so they are worked out from the bits: the mantissa
   times 2^power, or times 5^-power with the point moved, in steps that keep 30 digits. A half rounds to even. #}
{% macro _trino_scientific() %}
  {% set power = '(greatest(b / 4503599627370496, 1) - 1075)' %}
  {% set mantissa = 'b % 4503599627370496 + if(b >= 4503599627370496, 4503599627370496, 0)' %}
  {% set state = 'cast(row(substr({d}, 1, 30), {e} + greatest(length({d}) - 30, 0)) as row(digits varchar, '
    'shift bigint))' %}
  {% set product = 'cast(cast(s.digits as decimal(30,0)) * cast(power(if(' ~ power
    ~ ' < 0, 5, 2), k) as decimal(8,0)) as varchar)' %}
  {% set rounded = "cast(cast(substr(rpad(s.digits, 30, '0'), 1, 17) as bigint) + if(regexp_like(s.digits, "
    "'^.{{16}}(?:.[6-9]|.50*[1-9]|[13579]5)'), 1, 0) as varchar)" %}
  {% do return(
    "transform(array[cast({0} as double)], x -> case when x = 0 then '0.0000000000000000e+00' when is_finite(x) then"
    ~ " if(x < 0, '-', '') || transform(array[from_big_endian_64(to_ieee754_64(abs(x)))], b -> reduce("
    ~ 'repeat(11, cast(abs(' ~ power ~ ') / 11 as integer)) || cast(abs(' ~ power ~ ') % 11 as integer), '
    ~ state.format(d='cast(' ~ mantissa ~ ' as varchar)', e='least(' ~ power ~ ', 0)') ~ ', (s, k) -> '
    ~ state.format(d=product, e='s.shift')
    ~ ', s -> transform(array[' ~ rounded ~ "], r -> format('%s.%se%+03d', substr(r, 1, 1), substr(r, 2, 16),"
    ~ ' s.shift + length(s.digits) + length(r) - 18))[1]))[1] end)[1]') %}
{% endmacro %}

{% macro _trino_pattern(pattern) %}
  {% do return(qgate.literal(pattern.get(
    'trino', pattern.re2[:-1] ~ '(?![\\s\\S])' if pattern.re2.endswith('$') else pattern.re2))) %}
{% endmacro %}

{% macro trino__qgate_matches(text, pattern) %}
  {% do return('regexp_like(' ~ text ~ ', ' ~ qgate._trino_pattern(pattern) ~ ')') %}
{% endmacro %}

{# The first alternative wins, not the longest. Searching the reversed text finds the furthest end.
   regexp_position misses an empty match at the very end. #}
{% macro trino__qgate_match_span(text, pattern) %}
  {% set before = '(coalesce(nullif(regexp_position({0}, {1}), -1), length({0}) + 1) - 1)' %}
  {% set start = before.format(text, qgate._trino_pattern(pattern)) %}
  {% set from_first = before.format('reverse(' ~ text ~ ')', qgate.literal(pattern.trino_reversed ~ '(?![\\s\\S])')) %}
  {% set from_later = before.format(
    'reverse(substr(' ~ text ~ ', ' ~ start ~ '))', qgate.literal(pattern.trino_reversed ~ '[\\s\\S](?![\\s\\S])')) %}
  {% do return([start, 'length(' ~ text ~ ') - if(' ~ start ~ ' = 0, ' ~ from_first ~ ', ' ~ from_later ~ ')']) %}
{% endmacro %}

{% macro trino__qgate_respelled(text, format) %}
  {% do return(qgate.default__qgate_respelled(text, dict(format, template=format.template | replace('\\', '$')))) %}
{% endmacro %}

{# The offset is taken off by hand: Trino's own zones end at 14 hours, and have no seconds. #}
{% macro trino__qgate_to_time(text, kind, zoned) %}
  {% set moment = 'try_cast(' ~ text ~ ' as ' ~ ('date' if kind == 'date' else 'timestamp(6)') ~ ')' %}
  {% if zoned %}
    {% set part = "coalesce(cast(regexp_extract(iso, ':[0-9:.]+([+-])([0-9]{2}):?([0-9]{2})?:?([0-9]{2})?', "
      "GROUP) as integer), 0)" %}
    {% set moment = 'transform(array[' ~ text
      ~ "], iso -> if(iso > '0001', date_add('second', if(regexp_like(iso, ':.*-'), 1, -1) * (3600 * "
      ~ part | replace('GROUP', '2') ~ ' + 60 * ' ~ part | replace('GROUP', '3') ~ ' + ' ~ part | replace('GROUP', '4')
      ~ "), try_cast(replace(regexp_extract(iso, '^[0-9-]+(?:[T ][0-9:.]+)?'), 'T', ' ') as timestamp(6)))))[1]" %}
  {% endif %}
  {% do return('transform(array[' ~ moment ~ '], moment -> if(year(moment) between 1 and 9999, moment))[1]') %}
{% endmacro %}

{% macro trino__qgate_plain(reading, expr, is_text) %}
  {% set kind = reading.kind %}
  {% set type = qgate.dialect().types[kind].format(reading.get('precision'), reading.get('scale')) %}
  {% set value = 'try_cast(' ~ expr ~ ' as ' ~ type ~ ')' %}
  {% set unchanged = 'cast(' ~ value ~ ' as varchar) = ' ~ expr %}
  {% if kind == 'integer' %}
    {% do return([unchanged, value]) %}
  {% elif kind == 'decimal' %}
    {% set whole = reading.precision - reading.scale %}
    {% set pattern = '^-?' ~ ('[0-9]{1,' ~ whole ~ '}' if whole else '0')
      ~ ('(?:[.][0-9]{1,' ~ reading.scale ~ '})?' if reading.scale else '') %}
    {% do return([qgate.matches(expr, {'re2': pattern ~ '$'}), value]) %}
  {% elif kind == 'float' %}
    {% do return([qgate.matches(expr, {'re2': '^-?[0-9]{1,20}(?:[.][0-9]{1,25})?$'}), '(' ~ value ~ ' + 0)']) %}
  {% elif kind == 'boolean' %}
    {% do return([expr ~ " in ('true', 'false', '1', '0')", value]) %}
  {% elif kind == 'date' %}
    {% do return(
      [qgate.matches(expr, {'re2': '^[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}$'}) ~ ' and ' ~ value ~ ' is not null', value]) %}
  {% endif %}
  {% do return([
    qgate.matches(expr, {'re2': '^[1-9][0-9]{3}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}$'}) ~ ' and ' ~ value
      ~ ' is not null',
    value]) %}
{% endmacro %}

{# Nested and binary values have no cast to text, and a zone would be spelled by name. #}
{% macro trino__qgate_other_text(data_type, expr) %}
  {% do return(
    'to_hex(' ~ expr ~ ')' if data_type == 'varbinary'
    else 'to_iso8601(' ~ expr ~ " at time zone 'UTC')" if modules.re.match('timestamp.* with time zone', data_type)
    else 'if(' ~ expr ~ ' is not null, json_format(cast(' ~ expr ~ ' as json)))'
      if modules.re.match('array|map|row', data_type)
    else qgate.as_text(expr)) %}
{% endmacro %}

{# The cast gives a time the digits that it has in a work table. #}
{% macro trino__qgate_batch_text(data_type, expr) %}
  {% set typed = 'cast(' ~ expr ~ ' as ' ~ data_type ~ ')' %}
  {% set zoned = modules.re.match('timestamp.* with time zone', data_type) %}
  {% do return(qgate.as_text(typed ~ " at time zone 'UTC'") if zoned
    else qgate.as_text(typed) if data_type.startswith('time') else qgate.trino__qgate_other_text(data_type, expr)) %}
{% endmacro %}

{# NaN equals nothing, and nested and binary values have no cast from their text. #}
{% macro trino__qgate_is_one_of(column, type, texts) %}
  {% set by_text = 'NaN' in texts or type.startswith(('array', 'map', 'row', 'varbinary')) %}
  {% do return((qgate._spelled_as if by_text else qgate.default__qgate_is_one_of)(column, type, texts)) %}
{% endmacro %}

{% macro trino__qgate_from_raw(column, text, strict) %}
  {% do return(
    'try(from_hex(' ~ text ~ '))' if column.fact_type == 'varbinary'
    else 'try(cast(json_parse(' ~ text ~ ') as ' ~ column.fact_type ~ '))'
      if modules.re.match('array|map|row', column.fact_type)
    else qgate.default__qgate_from_raw(column, text, strict)) %}
{% endmacro %}

{# dbt-trino splits statements at semicolons, drops lines with two hyphens, and takes a backslash before a quote for an
   escape. #}
{% macro trino__qgate_awkward_literal(quoted) %}
  {% do return('U&' ~ quoted | replace('\\', '\\005C') | replace(';', '\\003B') | replace('--', '-\\002D')) %}
{% endmacro %}


{# Storage. #}

{% macro trino__qgate_has_transactions() %}{{ return(false) }}{% endmacro %}
{% macro trino__qgate_lock(gate, shared) %}{% do qgate.take_lease(gate) %}{% endmacro %}
{% macro trino__qgate_apply(gate, writes) %}{% do qgate.apply_by_plan(gate, writes) %}{% endmacro %}
{% macro trino__qgate_work_table(gate, name) %}{{ return(qgate.lasting_work_table(gate, name)) }}{% endmacro %}
{% macro trino__qgate_create_work(table, sql, index, probed) %}
  {{ return(['create table ' ~ table ~ ' as\n' ~ sql]) }}
{% endmacro %}
{% macro trino__qgate_drop(relation, kind) %}{{ return('drop ' ~ kind ~ ' if exists ' ~ relation) }}{% endmacro %}
{% macro trino__qgate_add_column(table, definition) %}
  {{ return('alter table ' ~ table ~ ' add column if not exists ' ~ definition) }}
{% endmacro %}
{% macro trino__qgate_rename_column(table, names) %}
  {{ return('alter table ' ~ table ~ ' rename column if exists ' ~ names) }}
{% endmacro %}
{% macro trino__qgate_reshape_table(table, types) %}
  {{ return([qgate.create_table(table, types, 'or replace table')]) }}
{% endmacro %}
{% macro trino__qgate_table_options() %}{{ return(properties()) }}{% endmacro %}
{% macro trino__qgate_replace_table(relation, sql) %}
  {{ return(trino__create_table_as(false, relation, sql, 'replace')) }}
{% endmacro %}
{% macro trino__qgate_time_type() %}{{ return('timestamp(6) with time zone') }}{% endmacro %}

{% macro trino__qgate_digest(columns, alias) %}
  {% set fields = [] %}
  {% for column in columns %}
    {% do fields.append([loop.index ~ '=', qgate.raw(column, alias ~ '.' ~ column.quoted)]) %}
  {% endfor %}
  {{ return('to_hex(checksum(xxhash64(to_utf8(' ~ qgate.joined_fields(fields) ~ '))))') }}
{% endmacro %}

{# Numbering rows would send them all through one worker. #}
{% macro trino__qgate_with_rowid(sql) %}{{ return('select uuid() as rowid, n.* from (' ~ sql ~ ') n') }}{% endmacro %}

{% macro trino__qgate_update_from(table, assignments, rows, condition) -%}
  merge into {{ table }} t using {{ rows }} p on {{ condition }} when matched then update set {{ assignments }}
{%- endmacro %}

{# Each type as the nearest one that Iceberg stores. #}
{% macro trino__qgate_describe(sql) %}
  {% set none_of = '(select * from (\n' ~ sql ~ '\n) m limit 0) m' %}
  {% set names = adapter.get_column_schema_from_query('select * from ' ~ none_of) | map(attribute='name') | list %}
  {% set types %}
    select {% for name in names %}typeof(m.{{ qgate.quote(name) }}) as type_{{ loop.index }}{{ ', '
      if not loop.last }}{% endfor %}
    from (values 1) one left join {{ none_of }} on true
  {% endset %}
  {% set columns = [] %}
  {% for name, type in zip(names, qgate.rows_of(types)[0].values()) %}
    {% set type = modules.re.sub(
      '\\b(?:var)?char[(][0-9]+[)]|^unknown$', 'varchar', modules.re.sub('\\b(?:tiny|small)int\\b', 'integer', type)) %}
    {% do columns.append(
      {'name': name, 'data_type': modules.re.sub('\\b(time|timestamp)[(][0-5][)]', '\\1(6)', type)}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro trino__qgate_model_columns(gate, alias, to_store) %}
  {%- for column in gate.columns %}cast({{ alias }}.{{ column.quoted }} as {{ column.source_type }})
    as {{ column.quoted }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# Only an Iceberg table has `$refs`. #}
{% macro trino__qgate_base_columns(table) %}
  {% set columns = qgate.quote(table.database) ~ '.information_schema.columns where table_schema = '
    ~ qgate.literal(table.schema | lower) ~ ' and table_name = ' %}
  select column_name as name from {{ columns }} {{ qgate.literal(table.name | lower) }}
    and exists (select 1 from {{ columns }} {{ qgate.literal(table.name | lower ~ '$refs') }})
{% endmacro %}

{% macro trino__qgate_at_snapshot(table) %}
  {% set snapshot = qgate.rows_of('select ' ~ qgate.current_snapshot(table) ~ ' as id')[0].id %}
  {% set pinned = table ~ ' for version as of ' ~ snapshot %}
  {# A snapshot has the columns of its own day. #}
  {% set shape = 'typeof((select *, 1 from {} where false))' %}
  {% set same = 'select 1 as same where ' ~ shape.format(pinned) ~ ' = ' ~ shape.format(table) %}
  {{ return(pinned if snapshot and qgate.rows_of(same) else none) }}
{% endmacro %}

{# A deleted row stays in its file, and in earlier snapshots. This rewrites the files, and removes the old ones as soon
   as the catalog lets it. #}
{% macro trino__qgate_scrub(gates, landed) %}
  {% set owners = [] %}
  {% for gate in gates %}{% do owners.append((gate, qgate.tables_with_text(gate))) %}{% endfor %}
  {% for table in landed | unique %}
    {% do owners.append((qgate.leased_table(table.identifier, table, none), [table])) %}
  {% endfor %}
  {% for gate, tables in owners %}
    {% set steps = ['optimize'] %}
    {% for step in ('expire_snapshots', 'remove_orphan_files') %}
      {% set least = qgate.rows_of(
        'show session like ' ~ qgate.literal(tables[0].database | lower ~ '.' ~ step ~ '_min_retention'))[0].Value %}
      {% do steps.append(step ~ '(retention_threshold => ' ~ qgate.literal(least) ~ ')') %}
    {% endfor %}
    {% do qgate.take_lease(gate) %}
    {% for table in tables %}
      {% for step in steps %}{% do qgate.run_sql(gate, 'alter table ' ~ table ~ ' execute ' ~ step) %}{% endfor %}
    {% endfor %}
    {% do qgate.commit(gate) %}
  {% endfor %}
{% endmacro %}

{% macro trino__qgate_existing_tables(relation, literals) %}
  select table_name as name, table_type as kind from {{ qgate.quote(relation.database) }}.information_schema.tables
  where table_schema = {{ qgate.literal(relation.schema | lower) }}
    and table_name in ({{ literals | join(', ') | lower }})
{% endmacro %}

{% macro trino__qgate_tables_named(beside, prefix) -%}
  (select substr(table_name, {{ prefix | length + 1 }}) as name
  from {{ qgate.quote(beside.database) }}.information_schema.tables
   where table_schema = {{ qgate.literal(beside.schema | lower) }}
     and starts_with(table_name, {{ qgate.literal(prefix | lower) }}))
{%- endmacro %}

{% macro trino__qgate_table_comment(beside, name) -%}
  (select max(comment) from system.metadata.table_comments
  where catalog_name = {{ qgate.literal(beside.database | lower) }}
   and schema_name = {{ qgate.literal(beside.schema | lower) }} and table_name = {{ qgate.literal(name | lower) }})
{%- endmacro %}

{% macro trino__qgate_running_writes(gate) %}
  {% set names = modules.re.escape(gate.relation | string) ~ '|'
    ~ modules.re.escape(qgate.own_table(gate, '').rstrip('"')) %}
  select query_id from system.runtime.queries
  where state not in ('FINISHED', 'FAILED')
    and regexp_like(query, {{ qgate.literal('(?:into|update|delete from|table) (?:' ~ names ~ ')') }})
{% endmacro %}

{% macro _iceberg_metadata(table, name) %}
  {{ return(modules.re.sub('"?((?<=")(?:[^"]|"")+(?=")|\\w+)"?$', '"\\1$' ~ name ~ '"', table | string)) }}
{% endmacro %}

{% macro trino__qgate_current_snapshot(table) -%}
  (select cast(max(snapshot_id) as varchar) from {{ qgate._iceberg_metadata(table, 'refs') }} where name = 'main')
{%- endmacro %}

{% macro trino__qgate_compactions(table) %}
  select cast(snapshot_id as varchar) as snapshot, cast(parent_id as varchar) as parent
  from {{ qgate._iceberg_metadata(table, 'snapshots') }} where operation = 'replace'
{% endmacro %}

{# A table that another engine made may have had no snapshot yet. #}
{% macro trino__qgate_roll_back(table, snapshot) %}
  {% set catalog, schema, name = modules.re.findall('"[^"]+"|\\w+', table | lower) | map('trim', '"') | list %}
  {{ return(
    'delete from ' ~ table if snapshot is none
    else 'call {}.system.rollback_to_snapshot({}, {}, {})'.format(
      qgate.quote(catalog), qgate.literal(schema), qgate.literal(name), snapshot)) }}
{% endmacro %}


{# The queue, erasing and reports. #}

{# A second creator fails instead of waiting, so a gate's first run heeds the claim too. #}
{% macro trino__qgate_lock_creation(gate) %}
  {% do qgate.claim_creation(gate) %}
  {% do qgate.lock(gate, false) %}
{% endmacro %}

{# A dead writer's lease stays, so it counts only while statements with its token keep coming, or one of the model's
   runs. #}
{% macro trino__qgate_run_in_progress(gate) -%}
  exists (select 1 from system.runtime.queries q
    cross join (select split_part({{ qgate.table_comment(gate.home, gate.prefix ~ 'lease') }}, ' ', 2) as token) l
    where l.token is not null and case when q."end" is null
      then strpos(q.query, l.token) > 0
        or regexp_like(q.query, {{ qgate.literal('"node_id": "model[.][^"]+[.]' ~ gate.name ~ '"') }})
      else strpos(q.query, l.token) > 0 and q."end" > current_timestamp - interval '30' second end)
{%- endmacro %}
