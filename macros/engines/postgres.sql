{# PostgreSQL's primitives, values first. It has no try_cast, so a pattern stands guard before every cast.
   Under the "C" collation, comparisons are by byte and \y knows only ASCII words, as in RE2. #}

{% macro postgres__qgate_dialect(standard) %}
  {# `x in (subquery)` is hashed only if the planner expects few rows, and is quadratic otherwise. It expects ten from
     unnest. #}
  {# Arrays compare only within one type. CASE finds it, and is folded away before an index on {0} is looked for. #}
  {% do return(dict(standard,
    types=dict(standard.types, text='text', decimal='numeric({0},{1})'),
    names_keep_case=true,
    slow_windows=true,
    nested_loops=true,
    raw_type='text',
    evaluate_once='offset 0',
    as_text='cast({0} as text)',
    float_text='cast({0} as text)',
    exact='({0} collate "C")',
    same='(array[case when false then {1} else {0} end] = array[case when true then {1} else {0} end])',
    found_in='exists (select 1 from {2} found where found.{1} = {0})',
    is_among='exists (select 1 from ({1}) as among (qgate_item) where among.qgate_item = {0})',
    bucket='hashtextextended({0}, 0)',
    in_order_of='order by {0}',
    before_grouping='order by 1 offset 0',
    among='{0} in (select unnest(array({1})))',
    sha256="encode(sha256(convert_to({0}, 'UTF8')), 'hex')",
    json_object='cast(json_build_object({0}) as text)',
    json_field='(cast({0} as json) ->> {1})',
    to_integer='case when cast({0} as numeric) between -9223372036854775808 and 9223372036854775807'
               ~ ' then cast(cast({0} as numeric) as bigint) end',
    to_float='case when cast({0} as numeric) = 0 then 0 when abs(cast({0} as numeric)) between 2.4703282292062328e-324'
             ~ ' and 1.7976931348623158e308 then cast({0} as double precision) end',
    without_exponent='cast(cast({0} as numeric) as text)',
    decimal_text='cast(trim_scale({0}) as text)',
    scientific="ltrim(to_char({0} + 0, '9.9999999999999999EEEE'))",
  )) %}
{% endmacro %}


{% macro postgres__qgate_matches(text, pattern) %}
  {% if 'shape' not in pattern %}
    {% do return('(' ~ text ~ ' collate "C" ~ ' ~ qgate.literal(pattern.get('postgres', pattern.re2)) ~ ')') %}
  {% endif %}
  {# Trimming bytes costs a third of what setting up a regular expression does. #}
  {% set tests = [text ~ ' collate "C" like ' ~ qgate.literal(pattern.shape[0])] %}
  {% for position, length, allowed in pattern.shape[1:] %}
    {% do tests.append("btrim(substr(textsend({0}), {1}, {2}), {3}) = ''".format(
      text, position, length, qgate.literal(allowed))) %}
  {% endfor %}
  {% do return('(' ~ tests | join(' and ') ~ ')') %}
{% endmacro %}


{# Asked where a match starts, PostgreSQL tries each position in turn. One pass over the reversed text does not.
   The end is found from there, behind one character for \y and ^ to look at. Version 14 has no regexp_instr. #}
{% macro postgres__qgate_match_span(text, pattern) %}
  {% set left = 'length(regexp_replace({0} collate "C", {1}, \'\'))' %}
  {% set start = left.format('reverse(' ~ text ~ ')', qgate.literal(pattern.postgres_reversed)) %}
  {% set whole = pattern.get('postgres', pattern.re2) %}
  {% set flags = '(?w)' if whole.startswith('(?w)') else '' %}
  {% set body = '(?:' ~ whole[flags | length:] ~ ')' %}
  {% set anchored = 'case when {} = 0 then {} else {} end'.format(
                    start, qgate.literal(flags ~ '\\A' ~ body), qgate.literal(flags ~ '\\A.' ~ body)) %}
  {% set rest = left.format('substr(' ~ text ~ ', ' ~ start ~ ')', anchored) %}
  {% do return([start, '(length(' ~ text ~ ') - ' ~ rest ~ ')']) %}
{% endmacro %}


{% macro postgres__qgate_to_time(text, kind, zoned) %}
  {% set real_day = '^(?:[0-9]{4}-' ~ qgate._postgres_month_and_day('0?')
    ~ '|(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-0?2-29)(?:$|[ T])' %}
  {% set utc = "cast(iso as timestamptz) at time zone 'UTC'" %}
  {% set offset = " when iso ~ ':.*[Z+-]' then case when extract(year from " ~ utc ~ ') between 1 and 9999 then ' ~ utc
    ~ ' end' %}
  {% do return(
    "(select case when iso < '0001' or iso !~ '" ~ real_day ~ "' then null" ~ (offset if zoned else '')
    ~ ' else cast(iso as ' ~ kind ~ ') end from (select ' ~ text ~ ' collate "C" as iso offset 0) as spelled)') %}
{% endmacro %}


{# A counted repeat makes a regular expression slow to start, so lengths are tested apart. #}
{% macro postgres__qgate_plain(reading, expr, is_text) %}
  {% set scale = reading.get('scale', 0) %}
  {% set whole = reading.get('precision', 18) - scale %}
  {% set day = qgate._postgres_month_and_day('0') %}
  {% set pattern, size, type = {
      'integer': ['-?[0-9]+', 'octet_length({0}) < 19', 'bigint'],
      'decimal': ['-?[0-9]+' ~ ('(?:[.][0-9]{1,' ~ scale ~ '})?' if scale else ''),
                  "(octet_length({0}) <= {1} or strpos({0}, '.') between 1 and {1} + 1)",
                  'numeric(' ~ (whole + scale) ~ ',' ~ scale ~ ')'],
      'float': ['-?[0-9]+(?:[.][0-9]+)?', 'octet_length({0}) < 50', 'double precision'],
      'boolean': ['(?:true|false|[01tf])', 'true', 'boolean'],
      'date': ['[12][0-9]+-' ~ day, 'octet_length({0}) = 10', 'date'],
      'timestamp': [
        '[12][0-9]{3}-' ~ day ~ '[ T](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6})?(?:Z|[+]00)?', 'true',
        'timestamp'],
  }[reading.kind] %}
  {% set text, value = expr ~ ' collate "C"', 'cast(' ~ expr ~ ' as ' ~ type ~ ')' %}
  {% set test, usual = text ~ " ~ '^" ~ pattern ~ "$' and " ~ size.format(text, whole),
    qgate._postgres_usual(reading.kind, text, whole, scale) %}
  {% do return(['(' ~ usual ~ ' or ' ~ test ~ ')' if usual else test,
                '(' ~ value ~ ' + 0)' if reading.kind == 'float' else value] if whole else none) %}
{% endmacro %}


{# The commonest spellings are known by what is left once the outer digits are trimmed. #}
{% macro _postgres_usual(kind, text, whole, scale) %}
  {% set rest = "btrim(textsend({0}), '0123456789')" %}
  {% set months = "('-01-', '-02-', '-03-', '-04-', '-05-', '-06-', '-07-', '-08-', '-09-', '-10-', '-11-', '-12-')" %}
  {% set test =
    "{0} like '____-__-__' and {0} > '1' and " ~ rest ~ ' in ' ~ months
      ~ " and substr(textsend({0}), 9) between '01' and '28'" if kind == 'date'
    else '' if kind not in ('integer', 'decimal')
    else rest ~ " = '.' and {0} like '%_." ~ '_' * scale ~ "' and octet_length({0}) <= " ~ (whole + 1 + scale) if scale
    else rest ~ " = '' and octet_length({0}) between 1 and " ~ whole %}
  {% do return(test.format(text)) %}
{% endmacro %}


{# Every month and day but 29 February. `zero` is the pattern of a leading zero. #}
{% macro _postgres_month_and_day(zero) %}
  {% do return(
    '(?:(?:Z[1-9]|1[0-2])-(?:Z[1-9]|1[0-9]|2[0-8])|(?:Z[13-9]|1[0-2])-(?:29|30)|(?:Z[13578]|1[02])-31)'
    | replace('Z', zero)) %}
{% endmacro %}


{# Values that only PostgreSQL's own types can hold come back by their own spelling; a narrow type gets a range test. #}
{% macro postgres__qgate_from_raw(column, text, strict) %}
  {% set type = column.fact_type | lower %}
  {% set cast = 'cast(' ~ text ~ ' as ' ~ column.fact_type ~ ')' %}
  {% if not strict %}
    {% set shape = {'uuid': '^[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$'}.get(type, '[^ ]') %}
    {% do return('case when ' ~ qgate.matches(text, {'re2': shape}) ~ ' then ' ~ cast ~ ' end') %}
  {% endif %}
  {% set far = '^(?:-?infinity|(?:[1-9][0-9]{4}-DAY|(?:0{3}[1-9]|0[0-9]{2}[1-9]|[1-3][0-9]{3})-DAY BC))$'
    | replace('DAY',
               qgate._postgres_month_and_day('0')
               ~ '(?: (?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6})?'
               ~ '(?:[+-](?:0[0-9]|1[0-5])(?::[0-5][0-9]){0,2})?)?') %}
  {% set own = {'float': '^(?:NaN|-?Infinity|-0)$',
    'decimal': '^NaN$' if '(' in type else '^(?:NaN|-?Infinity|-?[0-9]{1,250}(?:[.][0-9]{1,250})?)$', 'date': far,
    'timestamp': far}.get(column.kind) %}
  {% set fits = {'smallint': 'n between -32768 and 32767', 'integer': 'n between -2147483648 and 2147483647',
                 'real': 'n = 0 or abs(n) between 1e-45 and 3.4028235e38'}.get(type) %}
  {% set value = 'cast(' ~ strict ~ ' as ' ~ column.fact_type ~ ')' if not fits
    else '(select cast(n as ' ~ type ~ ') from (select ' ~ strict ~ ' as n offset 0) as wide where ' ~ fits ~ ')' %}
  {% if fits and column.kind == 'integer' %}
    {% set own = '^-?[0-9]{1,' ~ (4 if type == 'smallint' else 9) ~ '}$' %}
  {% endif %}
  {% do return(
    'case when ' ~ qgate.matches(text, {'re2': own}) ~ ' then ' ~ cast ~ ' else ' ~ value ~ ' end' if own else value) %}
{% endmacro %}


{# A moment is spelled as a session in UTC spells it. #}
{% macro postgres__qgate_other_text(data_type, expr) %}
  {% set type = data_type | lower %}
  {% set utc = "replace(replace(cast(({0}) at time zone 'UTC' as text) || '+00', ' BC+00', '+00 BC'), 'y+00', 'y')" %}
  {% if modules.re.fullmatch('timestamp(tz.*|.* with time zone)\\[]', type) %}
    {% do return(('case when {0} is not null then cast(array(select {1} from unnest({0}) as moment) as text) end')
                 .format(expr, utc.format('moment'))) %}
  {% elif type == 'tstzrange' %}
    {% set bounds = "tsrange(lower({0}) at time zone 'UTC', upper({0}) at time zone 'UTC', "
                    ~ "left(cast({0} as text), 1) || right(cast({0} as text), 1))" %}
    {% do return(("case when isempty({0}) then 'empty' when not isempty({0}) then regexp_replace(cast(" ~ bounds
                  ~ " as text), '(?<=[0-9])( BC)?\"(?=[],)])', '+00\\1\"', 'g') end").format(expr)) %}
  {% endif %}
  {% set zoned = qgate._is_zoned({'kind': qgate.kind_of(type), 'fact_type': type}) %}
  {% do return(utc.format(expr) if zoned else qgate.as_text(expr)) %}
{% endmacro %}


{# Types such as uuid have no MAX, but every array has. #}
{% macro postgres__qgate_max_of(data_type, expr, over) %}
  {% if qgate.kind_of(data_type) not in ('boolean', 'other') or data_type.endswith('[]') %}
    {% do return(qgate.default__qgate_max_of(data_type, expr, over)) %}
  {% endif %}
  {% do return('(max(array[{0}]) filter (where {0} is not null){1})[1]'.format(expr, over)) %}
{% endmacro %}


{# Storage. #}

{# LOCK takes no snapshot, so a transaction that waited sees what the other one wrote,
   and then one state of the source. #}
{% macro postgres__qgate_lock(gate, shared) %}
  {% do adapter.execute(
    'commit; begin isolation level ' ~ ('read committed' if shared else 'repeatable read')
    ~ '; lock table ' ~ gate.state.meta ~ ' in ' ~ ('row share' if shared else 'exclusive') ~ ' mode'
    ~ ('; lock table ' ~ gate.erases_from | join(', ') ~ ' in share update exclusive mode' if gate.erases_from else ''),
    auto_begin=true) %}
  {% do qgate.tune(gate) if not gate.has_hooks %}
{% endmacro %}

{# A hash table that workers share could outgrow a container's 64 MB of shared memory. #}
{% macro postgres__qgate_tune(gate) %}
  {% set sql %}
    select name, own, set_config(name, case when case
        when name like '%work_mem' then pg_size_bytes(own) > pg_size_bytes(wanted)
        when name like '%cost' then cast(own as real) < cast(wanted as real)
      end then own else wanted end, true) as changed
    from (values ('work_mem', '128MB'), ('maintenance_work_mem', '128MB'), ('parallel_tuple_cost', '0.001'),
      ('jit', 'off'), ('enable_parallel_hash', 'off')) as settings (name, wanted),
      lateral (select current_setting(name) as own offset 0) as before
  {% endset %}
  {{ return(qgate.rows_of(sql)) }}
{% endmacro %}

{% macro postgres__qgate_untune(settings) %}
  {% set statements = [] %}
  {% for setting in settings %}
    {% do statements.append('set local ' ~ setting.name ~ ' = ' ~ qgate.literal(setting.own)) %}
  {% endfor %}
  {% do adapter.execute(statements | join('; '), auto_begin=true) %}
{% endmacro %}

{% macro _postgres_is_read_only() %}
  {{ return(qgate.rows_of("select current_setting('transaction_read_only') as setting")[0].setting == 'on') }}
{% endmacro %}

{# A query's steps have no statistics, so a nested loop over them is never safe. #}
{% macro postgres__qgate_begin_reading(gate) %}
  {% if qgate._postgres_is_read_only() %}
    {% do adapter.execute('commit; begin isolation level repeatable read, read only; '
      ~ 'set local enable_nestloop = off; set local jit = off') %}
    {{ return(dict(gate, read_only=true)) }}
  {% endif %}
  {{ return(gate) }}
{% endmacro %}

{# Two processes may make it at once, which `if not exists` does not allow for. #}
{% macro postgres__qgate_schema_ddl(schema) %}
  {% set name = schema.include(database=false) %}
  {{ return(
    ['select pg_advisory_xact_lock(hashtext(' ~ qgate.literal(name) ~ '))', 'create schema if not exists ' ~ name]) }}
{% endmacro %}

{# A record's hash adds its fields up, and is mixed again so that rows cannot trade values unseen. #}
{% macro postgres__qgate_digest(columns, alias) %}
  {% set sql, values = qgate.dialect(), [] %}
  {% for column in columns %}
    {% set value, kind = alias ~ '.' ~ column.quoted, qgate.kind_of(column.source_type) %}
    {% do values.append(sql.exact.format(qgate.raw(column, value)) if kind in ('text', 'other') else value) %}
  {% endfor %}
  {{ return('sum(hashint8(hash_record_extended(row(' ~ values | join(', ') ~ '), 0)))') }}
{% endmacro %}

{% macro postgres__qgate_takes_scripts() %}{{ return(true) }}{% endmacro %}

{% macro postgres__qgate_lock_creation(gate) %}
  {% do adapter.execute(
    'select pg_advisory_xact_lock(hashtext(' ~ qgate.literal(gate.state.meta) ~ '))', auto_begin=true) %}
{% endmacro %}

{# Without a table, the driver tells the types. It knows no domains, and the sizes of texts and decimals only. #}
{% macro _postgres_describe_result(sql) %}
  {% set rows = [] %}
  {% for column in adapter.add_query('select * from (\n' ~ sql ~ '\n) m limit 0')[1].description %}
    {% set size = column.internal_size + 4 if column.type_code in (1042, 1043) and column.internal_size > 0
      else column.precision * 65536 + column.scale + 4
        if column.type_code == 1700 and 0 < (column.precision or 0) <= 1000
      else -1 %}
    {% do rows.append([loop.index, qgate.literal(column.name), column.type_code, size]) %}
  {% endfor %}
  {{ return(qgate.rows_of('select name, format_type(type, size) as data_type from '
    ~ qgate.inline_rows(['place', 'name', 'type', 'size'], rows) ~ ' c order by place')) }}
{% endmacro %}

{% macro postgres__qgate_describe(sql) %}
  {% if qgate._postgres_is_read_only() %}
    {{ return(qgate._postgres_describe_result(sql)) }}
  {% endif %}
  {% set columns = qgate.rows_of(
    'create temporary table qgate_described as select * from (\n' ~ sql ~ '\n) m with no data;\n'
    ~ 'select cast(attname as text) as name, format_type(atttypid, atttypmod) as data_type from pg_attribute '
    ~ "where attrelid = cast('qgate_described' as regclass) and attnum > 0 order by attnum") %}
  {% do adapter.execute('drop table qgate_described') %}
  {{ return(columns) }}
{% endmacro %}

{# A policy can be any expression. A child table may be foreign, or be attached whatever the snapshot.
   A hook that commits leaves the run without its snapshot. #}
{% macro postgres__qgate_base_columns(table) %}
  select cast(attname as text) as name from pg_class c join pg_attribute a on a.attrelid = c.oid
  where c.oid = to_regclass({{ qgate.literal(table.relation) }}) and attnum > 0 and not attisdropped
    and relkind = 'r' and not relrowsecurity and not relhassubclass
    and current_setting('transaction_isolation') in ('repeatable read', 'serializable')
{% endmacro %}

{# A name that the project does not quote is stored in lower case. #}
{% macro postgres__qgate_existing_tables(relation, literals) %}
  {% set schema, names = qgate.literal(relation.schema), literals | join(', ') %}
  select cast(relname as text) as name, case relkind when 'v' then 'view' when 'm' then 'materialized view'
    else 'table' end as kind
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where nspname = {{ schema if relation.quote_policy.schema else schema | lower }}
    and relname in ({{ names if relation.quote_policy.identifier else names | lower }})
{% endmacro %}

{% macro postgres__qgate_drop(relation, kind) %}{{ return('drop ' ~ kind ~ ' ' ~ relation ~ ' cascade') }}{% endmacro %}

{# An entry of a btree holds 2,704 bytes. SP-GiST takes longer texts and, unlike a hash index, many equal ones. #}
{% macro postgres__qgate_create_index(beside, table, name, columns, any_length) %}
  {{ return([
    'create index if not exists ' ~ qgate.quote(name) ~ ' on ' ~ beside.incorporate(path={'identifier': table})
    ~ (' using spgist' if any_length else '') ~ ' (' ~ columns ~ ')']) }}
{% endmacro %}

{# A btree is far quicker to build. Only a table with a key too long for one gets a hash, of its longest part. #}
{% macro postgres__qgate_create_key_index(gate, index) %}
  {% set btree = qgate.default__qgate_create_key_index(gate, index) %}
  {% set sizes = qgate._postgres_key_sizes(gate, gate.key_columns | map(attribute='quoted') | list) %}
  {% if not sizes %}
    {{ return(btree) }}
  {% endif %}
  {% set parts = [] %}
  {% for place, size in sizes.items() %}
    {% do parts.append('(' ~ qgate.literal(index.parts[place]) ~ ', ' ~ size ~ ')') %}
  {% endfor %}
  {% set hash = 'create index ' ~ qgate.quote(index.name) ~ ' on ' ~ gate.relation ~ ' using hash (' %}
  {% set block %}
    #variable_conflict use_column
    declare qgate_longest text;
    begin
      if {{ qgate._postgres_index_oid(gate, index) }} is not null then return; end if;
      select (select qgate_part from (values {{ parts | join(', ') }}) as parts (qgate_part, qgate_size)
              order by qgate_size desc limit 1)
        into qgate_longest from {{ gate.relation }} where {{ qgate._postgres_too_long(sizes) }} limit 1;
      if found then execute {{ qgate.literal(hash) }} || qgate_longest || ')'; else {{ btree[0] }}; end if;
    end
  {% endset %}
  {{ return(['do ' ~ qgate.literal(block)]) }}
{% endmacro %}

{% macro postgres__qgate_drop_outgrown_index(gate, index, values, rows) %}
  {% set sizes = qgate._postgres_key_sizes(gate, values) %}
  {% set is_hash = "exists (select 1 from pg_class c join pg_am m on m.oid = c.relam"
    ~ " where amname = 'hash' and c.oid = " ~ qgate._postgres_index_oid(gate, index) ~ ')' %}
  {% set outgrown = sizes and qgate.any_rows(
    rows ~ ' where ' ~ qgate._postgres_too_long(sizes) ~ ' and not ' ~ is_hash) %}
  {{ return(['drop index if exists ' ~ qgate._postgres_index_name(gate, index)] if outgrown else []) }}
{% endmacro %}

{% macro _postgres_index_name(gate, index) %}
  {{ return(gate.relation.without_identifier().include(database=false) ~ '.' ~ qgate.quote(index.name)) }}
{% endmacro %}

{% macro _postgres_index_oid(gate, index) %}
  {{ return('to_regclass(' ~ qgate.literal(qgate._postgres_index_name(gate, index)) ~ ')') }}
{% endmacro %}

{# {place in the key: its bytes}, for the parts that can be long. #}
{% macro _postgres_key_sizes(gate, values) %}
  {% set sizes = {} %}
  {% for column in gate.key_columns %}
    {% if column.kind in ('text', 'other') and column.fact_type != 'uuid' %}
      {% do sizes.update({loop.index0: 'coalesce(octet_length(cast(' ~ values[loop.index0] ~ ' as text)), 0)'}) %}
    {% endif %}
  {% endfor %}
  {{ return(sizes) }}
{% endmacro %}

{# The rest of an entry is left for the other parts, and for headers. #}
{% macro _postgres_too_long(sizes) %}{{ return(sizes.values() | join(' + ') ~ ' > 1500') }}{% endmacro %}

{# Under a publication, rows without an identity can be neither updated nor deleted. A primary key is one already. #}
{% macro postgres__qgate_replica_identity(table) %}
  {% set block %}
    begin
      if exists (select 1 from pg_class c where oid = to_regclass({{ qgate.literal(table) }})
          and relkind = 'r' and relreplident = 'd' and pg_has_role(relowner, 'usage')
          and not exists (select 1 from pg_index where indrelid = c.oid and indisprimary))
      then alter table {{ table }} replica identity full; end if;
    end
  {% endset %}
  {{ return(['do ' ~ qgate.literal(block)]) }}
{% endmacro %}

{% macro postgres__qgate_null_safe_index_part(column) %}{{ return('(array[' ~ column ~ '])') }}{% endmacro %}

{# Parallel workers cannot read a temporary table. So a run, which may create tables, uses unlogged ones that it never
   commits. #}
{% macro postgres__qgate_work_table(gate, name) %}
  {% set table = qgate.default__qgate_work_table(gate, name) %}
  {{ return(
    gate.home.incorporate(path={'identifier': table ~ '_' ~ gate.salt[:12]}) | string if gate.run
    else 'pg_temp.' ~ table) }}
{% endmacro %}

{# Nothing gathers statistics on such a table by itself, and a join planned without them can take hours. Rough ones do.
   A hash index takes a key of any length. #}
{% macro postgres__qgate_create_work(table, sql, index, probed) %}
  {% set columns = ' (' ~ index ~ ')' if index else '' %}
  {% set analyze = [
    "select set_config('qgate.statistics', current_setting('default_statistics_target'), true)",
    'set local default_statistics_target = 5',
    'analyze ' ~ table,
    "select set_config('default_statistics_target', current_setting('qgate.statistics'), true)"] %}
  {% set kind = 'temporary' if table.startswith('pg_temp.') else 'unlogged' %}
  {{ return(['create ' ~ kind ~ ' table ' ~ table ~ ' as\n' ~ sql]
    + (['create index on ' ~ table ~ ('' if ',' in index else ' using hash') ~ columns] if probed else [])
    + [analyze | join('; ')]) }}
{% endmacro %}

{# An INSERT gets no parallel workers. The collation is the one that the table was made with, and not the source's:
   an array or a domain may have one too. #}
{% macro postgres__qgate_fill_new_table(table, types, values, rows) %}
  {% set columns = [] %}
  {% for name, type in types.items() %}
    {% if qgate.kind_of(type) == 'other' and type not in ('uuid', 'json', 'jsonb', 'bytea') %}
      {{ return(qgate.insert_from(table, values, rows)) }}
    {% endif %}
    {% do columns.append(
      'cast(' ~ values[name] ~ ' as ' ~ type ~ ')' ~ (' collate "default"' if qgate.kind_of(type) == 'text' else '')
      ~ ' as ' ~ name) %}
  {% endfor %}
  {% set create = 'create table ' ~ table ~ ' as\nselect ' ~ columns | join(', ') ~ '\nfrom ' ~ rows %}
  {{ return({'sql': 'drop table ' ~ table ~ ';\n' ~ create, 'then': qgate.replica_identity(table)}) }}
{% endmacro %}

{% macro postgres__qgate_analyze(tables) %}{{ return([{'sql': 'analyze ' ~ tables | join(', ')}]) }}{% endmacro %}


{# The queue, erasing and reports. #}

{% macro postgres__qgate_unless_locked() %}{{ return('for update skip locked') }}{% endmacro %}

{% macro postgres__qgate_run_in_progress(gate) -%}
  exists (select 1 from pg_locks l join pg_database d on d.oid = l.database
    where d.datname = current_database() and l.mode = 'ExclusiveLock'
      and l.relation = to_regclass({{ qgate.literal(qgate.own_table(gate, 'meta')) }}))
{%- endmacro %}

{% macro postgres__qgate_join_parts(list) %}cross join unnest(string_to_array({{ list }}, ',')) as part
  (value){% endmacro %}

{% macro postgres__qgate_seconds_between(start, end) %}round(extract(epoch from {{ end }} - {{ start }})){% endmacro %}
