{#
  The migration is one transaction. Without transactions it holds the lease of format 1, the new row of `meta` is its
  commit, and the old tables are dropped after that. The next opener starts again, or finishes the dropping.
#}
{% macro migrate(gate) %}
  {% do qgate.ensure_state_schema(gate) %}
  {% set gate = qgate.with_stored_meta(gate) if not qgate.has_transactions() else gate %}
  {% set left = qgate.old_tables_left(gate) if gate.meta else none %}
  {% do qgate.lock_creation(gate) if qgate.has_transactions() %}
  {% set found = qgate.in_format_1(gate, left) if left else qgate.find_format_1(gate) %}
  {% if not found %}
    {{ return(qgate.checkpoint()) }}
  {% endif %}
  {% do adapter.dispatch('qgate_lock_format_1', 'qgate')(found) %}

  {# Another writer may have had the lock first. #}
  {% set gate = qgate.with_stored_meta(gate) %}
  {% if not gate.meta %}
    {% set old = dict(qgate.find_format_1(gate), work=found.work, lease=found.lease) %}
    {% set gate = dict(gate, meta=qgate._move_state(gate, qgate._out_of_the_way(gate, old))) %}
  {% endif %}
  {% do qgate._drop_old_tables(gate, found) if qgate.old_tables_left(gate) %}
  {% do qgate.commit(found) %}
{% endmacro %}

{# Keeps out an earlier qgate that is still at work. Where the lock is on the whole file, it is held already. #}
{% macro default__qgate_lock_format_1(old) %}
  {% do qgate.take_lease(old) if not qgate.has_transactions() %}
{% endmacro %}
{% macro postgres__qgate_lock_format_1(old) %}
  {% do adapter.execute('lock table ' ~ old.state.meta ~ ' in access exclusive mode', auto_begin=true) %}
  {% do qgate.tune(old) %}
{% endmacro %}


{% macro _shares_names(gate, old) %}
  {{ return(qgate.own_table(gate, 'meta') | lower == qgate.own_table(old, 'meta') | lower) }}
{% endmacro %}

{# The old tables or, where the new ones get their names, copies of them. #}
{% macro _out_of_the_way(gate, old) %}
  {% if not qgate._shares_names(gate, old) %}
    {% if qgate.existing_tables(gate.home, [gate.prefix ~ 'left_out']) %}
      {% do qgate.refuse(gate, 'its state is to move to ' ~ gate.prefix ~ '*, where an earlier qgate has other state',
        'If that is of a gate with the alias ' ~ gate.name ~ ', run that gate first. If it is left over from this '
        ~ "model's earlier alias, drop those tables.") %}
    {% endif %}
    {{ return(old) }}
  {% endif %}
  {% set copy, statements = qgate.in_format_1(gate, old.relation.identifier, is_copy=true), [] %}
  {% for name, table in copy.state.items() if not old.is_copy %}
    {% do statements.append(qgate.drop(table, 'table')) if not qgate.has_transactions() %}
    {% do statements.append('create table ' ~ table ~ ' as select * from ' ~ old.state[name]) %}
  {% endfor %}
  {% do qgate.execute_all(gate, statements) %}
  {% do qgate._drop_tables(qgate.in_format_1(gate, old.relation.identifier)) %}
  {{ return(dict(old, state=copy.state, is_copy=true)) }}
{% endmacro %}

{# PostgreSQL drops the views on them too, and dbt must not try to rename those. #}
{% macro _drop_tables(old) %}
  {% set statements = [] %}
  {% for name, table in old.state.items() %}
    {% do statements.append(qgate.drop(table, 'table')) %}
    {% do adapter.cache_dropped(old.home.incorporate(path={'identifier': old.prefix ~ name})) if not old.is_copy %}
  {% endfor %}
  {% do qgate.execute_all(old, statements) %}
{% endmacro %}

{% macro _drop_old_tables(gate, old) %}
  {% do qgate._drop_tables(qgate.in_format_1(gate, old.relation.identifier, qgate._shares_names(gate, old))) %}
  {% do qgate.drop_work(old) %}
  {% set meta = dict(gate.meta, format_1=dict(gate.meta.format_1, tables_of=none)) %}
  {% do qgate.run_sql(gate, qgate.set_where(gate.state.meta, {'settings': qgate.literal(tojson(meta))}, '1 = 1').sql) %}
{% endmacro %}


{# Makes and fills the new tables, and returns their `meta`. Nobody reads them before that is there. #}
{% macro _move_state(gate, old) %}
  {% set old = qgate.as_it_last_ran(gate, old) %}
  {% set tables, creating, indexing = qgate.state_tables(), [], qgate.queue_index(gate) %}
  {% for name, table in tables.items() %}
    {% set types = qgate.state_columns(table) %}
    {% for column in old.meta.raw_columns if table.has_rows %}
      {% do types.update({qgate.quote(column): qgate.raw_type()}) %}
    {% endfor %}
    {% do creating.append(qgate.create_table(gate.state[name], types,
      'table' if qgate.has_transactions() else 'or replace table')) %}
    {% do indexing.extend(qgate.state_indexes(gate, name, table)) %}
  {% endfor %}
  {% do qgate.execute_all(gate, creating) %}

  {% set writes = qgate.records_of_format_1(gate, old) + qgate.decisions_of_format_1(gate, old) %}
  {% do writes.extend(qgate.as_writes(indexing) + qgate.analyze(gate.state.values() | list)) %}
  {% do writes.extend([] if old.key else qgate.fact_indexes(dict(gate, key=[]))) %}
  {% do qgate.default__qgate_apply(gate, writes) %}

  {% do qgate._snapshots(old, []) if not qgate.has_transactions() %}{# It fails if the lease was taken away. #}
  {% set meta = dict(old.meta, format_1=dict(old.meta.format_1, tables_of=old.relation.identifier)) %}
  {# Format 1 left what it erased in the files. #}
  {% set meta = qgate.after_erasing(meta, qgate.upstream_sources(gate))
    if qgate.count_entries(gate, 'erased_at is not null', 1) else meta %}
  {% set row = {'format': qgate.state_format(), 'clock': old.clock, 'settings': qgate.literal(tojson(meta))} %}
  {% do qgate.run_sql(gate, qgate.insert_values(gate.state.meta, [row])[0].sql) %}
  {% do log(gate.name ~ ': migrating its state to ' ~ gate.home.schema ~ '.' ~ gate.prefix ~ '*', info=true) %}
  {{ return(meta) }}
{% endmacro %}

{# The write that carries each row `o` of an old table over, and must write as many. A column that is not among the
   `values` is copied. #}
{% macro carried_table(gate, old, name, values={}, joins='') %}
  {% set table, copied = qgate.state_tables()[name], {} %}
  {% for column in qgate.state_columns(table) %}{% do copied.update({column: 'o.' ~ column}) %}{% endfor %}
  {% for column in old.meta.raw_columns if table.has_rows %}
    {% do copied.update({qgate.quote(column): qgate.raw_in_utc(old, column, 'o')}) %}
  {% endfor %}
  {{ return(dict(qgate.insert_from(gate.state[name], dict(copied, **values), old.state[name] ~ ' o\n' ~ joins),
    rows=qgate.count_rows(old.state[name]))) }}
{% endmacro %}
