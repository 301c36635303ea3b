{# PostgreSQL keeps an erased value in the planner's statistics, and in dead rows of the table and of `pg_statistic`. #}

{% macro postgres__qgate_scrub(gates, landed) %}
  {% set tables = [] + landed %}
  {% for gate in gates %}{% do tables.extend(qgate.tables_with_text(gate)) %}{% endfor %}
  {% do qgate._postgres_renew_statistics(tables) %}
{% endmacro %}

{# ANALYZE leaves the statistics of an empty table as they were, so such a table gets a row of NULLs meanwhile. #}
{% macro _postgres_renew_statistics(tables) %}
  {% for table in tables | unique %}
    {% set block %}
      declare filler tid;
      begin
        if not exists (select 1 from {{ table }}) and exists (
          select 1 from pg_class c join pg_namespace n on n.oid = c.relnamespace
          join pg_stats s on s.schemaname = n.nspname and s.tablename = c.relname
          where c.oid = to_regclass({{ qgate.literal(table) }}) and not c.relhastriggers and s.null_frac < 1)
        then
          insert into {{ table }} default values returning ctid into filler;
        end if;
        analyze {{ table }};
        if filler is not null then delete from {{ table }} where ctid = filler; end if;
      exception when integrity_constraint_violation or insufficient_privilege then null;
      end
    {% endset %}
    {% do adapter.execute('do ' ~ qgate.literal(block) ~ '; commit', auto_begin=true) %}
  {% endfor %}
  {% do qgate.checkpoint() %}
{% endmacro %}

{# VACUUM passes over a table that is in use, or not the role's own, with a mere warning. A new file shows that it
   has not. Waiting for a lock instead would hold up every reader behind it. #}
{% macro postgres__qgate_rewrite(tables) %}
  {% set catalog = 'pg_catalog.pg_statistic' %}
  {% do qgate._postgres_renew_statistics(tables) %}
  {% if qgate._postgres_has_older_snapshot() %}
    {{ return({'again': true, 'left': ['Erased values stay in the files of ' ~ tables | join(', ') ~ ', as an older '
      ~ 'transaction or a replica may still read them. Once that has ended: qgate retain']}) }}
  {% endif %}
  {% set waiting = qgate._postgres_files(tables | map('string') | list + [catalog]) %}
  {% for attempt in range(5) if waiting | selectattr('is_own') | list or attempt == 0 %}
    {% set names = waiting | map(attribute='name') | list %}
    {# The driver begins no transaction while it thinks that it is in one. #}
    {% do adapter.execute('select pg_sleep(' ~ attempt / 4 ~ '); commit', auto_begin=true) %}
    {% do adapter.execute('vacuum (full, skip_locked) ' ~ names | join(', ')) %}
    {% set unchanged = qgate._postgres_files(names) | select('in', waiting) | list %}
    {% do waiting.clear() %}{% do waiting.extend(unchanged) %}
  {% endfor %}
  {% do qgate.checkpoint() %}

  {% set busy = waiting | selectattr('is_own') | map(attribute='name') | list %}
  {% set foreign = waiting | rejectattr('is_own') | map(attribute='name') | list %}
  {{ return({'again': (busy + foreign | reject('eq', catalog) | list) != [], 'left': [
    busy and 'Erased values stay in the files of ' ~ busy | join(', ') ~ ', which another session is using. '
      ~ 'Once it has finished: qgate retain',
    foreign and 'Erased values stay in the files and statistics of tables that this role does not own. '
      ~ 'As the owner of the database, run: vacuum (full, analyze) ' ~ foreign | join(', ')] | select | list}) }}
{% endmacro %}

{% macro _postgres_files(names) %}
  {% set sql %}
    select name, pg_relation_filenode(c.oid) as file,
      pg_has_role(c.relowner, 'usage') or pg_has_role(d.datdba, 'usage') as is_own
    from unnest(array[{{ qgate.literals(names) }}]) with ordinality as listed (name, place)
    join pg_class c on c.oid = to_regclass(name) join pg_database d on d.datname = current_database()
    order by place
  {% endset %}
  {{ return(qgate.rows_of(sql)) }}
{% endmacro %}

{# VACUUM keeps the dead rows that any snapshot can see. Short transactions get five seconds to end. #}
{% macro _postgres_has_older_snapshot() %}
  {% set now = qgate.rows_of('select cast(txid_current() % 4294967296 as text) as id')[0].id %}
  {% set sql %}
    select 1 as found from (
      select backend_xid from pg_stat_activity
      union all
      select backend_xmin from pg_stat_activity
      where pid <> pg_backend_pid() and coalesce(datname, current_database()) = current_database()
        and coalesce(backend_type, '') <> 'autovacuum worker'
      union all select xmin from pg_replication_slots
      union all select transaction from pg_prepared_xacts
    ) oldest (id) where age(id) > age(cast({{ qgate.literal(now) }} as xid))
  {% endset %}
  {% for _ in range(25) %}
    {% do qgate.checkpoint() %}
    {% if not qgate.rows_of(sql) %}{{ return(false) }}{% endif %}
    {% do adapter.execute('select pg_sleep(0.2)') %}
  {% endfor %}
  {% do qgate.checkpoint() %}
  {{ return(true) }}
{% endmacro %}
