{#
  Whole writes without transactions. The table `<gate>__qgate_plan` holds what is being written:

    writes  the statements, which read only work tables
    before  the snapshot that each of the gate's tables had, in the order of its first write
    swap    the fact table and its snapshot, when the last write puts a rebuilt table in its place

  After a kill, the next writer finishes the plan. After an error, the writer undoes it, so that a write that can never
  succeed does not block the gate.
#}
{% macro apply_by_plan(gate, writes) %}
  {% set swaps = writes | selectattr('swaps') | list %}
  {% set writes = writes | rejectattr('swaps') | list + swaps %}
  {% set own = [gate.relation | string] + gate.state.values() | list %}
  {% set tables = writes | map(attribute='table', default='') | unique | select('in', own) | list %}
  {% set planned = swaps or tables and (writes[1:] or writes | selectattr('rows', 'defined') | list) %}
  {% if planned %}
    {% set before = qgate._snapshots(gate, tables + (own[:1] if swaps else [])) %}
    {% set swap = {own[0]: before.pop(own[0])} if swaps else none %}
    {% do qgate._store_plan(gate, {'writes': writes, 'before': before, 'swap': swap}) %}
  {% endif %}
  {% do qgate.default__qgate_apply(gate, writes) %}
  {% do qgate._drop_plan(gate) if planned %}
{% endmacro %}

{% macro _store_plan(gate, plan) %}
  {% do adapter.execute(
    'create or replace table ' ~ qgate.own_table(gate, 'plan') ~ ' as select ' ~ qgate.literal(tojson(plan))
    ~ ' as plan') %}
{% endmacro %}

{% macro _stored_plan(gate) %}
  {{ return(fromjson(qgate.rows_of('select plan from ' ~ qgate.own_table(gate, 'plan'))[0].plan)) }}
{% endmacro %}

{% macro _drop_plan(gate) %}
  {% do adapter.execute(qgate.drop(qgate.own_table(gate, 'plan'), 'table')) %}
{% endmacro %}

{# {table: its snapshot now}. The same query makes sure that nobody has taken the lease away. #}
{% macro _snapshots(gate, tables) %}
  {% set sql %}
    select {{ qgate.table_comment(gate.home, gate.prefix ~ 'lease') }} as holder
      {%- for table in tables %}, {{ qgate.current_snapshot(table) }} as snapshot_{{ loop.index }}{% endfor %}
  {% endset %}
  {% set row = qgate.rows_of(sql)[0] %}
  {% if row.holder != gate.lease.holder %}
    {% do exceptions.raise_database_error(
      gate.name ~ ' was unlocked while this command was using it, so it wrote no more. Run it again.') %}
  {% endif %}
  {{ return(dict(zip(tables, (row.values() | list)[1:]))) }}
{% endmacro %}

{# The tables of `before` whose rows have changed since. Compaction makes a snapshot too, but changes no row. #}
{% macro _changed_since(gate, before) %}
  {% set changed = [] %}
  {% for table, current in qgate._snapshots(gate, before | list).items() if current != before[table] %}
    {% set parents = {} %}
    {% for row in qgate.rows_of(qgate.compactions(table)) %}
      {% do parents.update({row.snapshot: row.parent}) %}
    {% endfor %}
    {% set line = [current] %}
    {% for _ in parents if line[-1] in parents %}
      {% do line.append(parents[line[-1]]) %}
    {% endfor %}
    {% do changed.append(table) if before[table] not in line %}
  {% endfor %}
  {{ return(changed) }}
{% endmacro %}

{# Last table first: if this is interrupted too, the plan reads as one that had not got so far. #}
{% macro _roll_back(gate, plan, tables) %}
  {% for table in tables | reverse %}
    {% do qgate.run_sql(gate, qgate.roll_back(table, plan.before[table])) %}
  {% endfor %}
{% endmacro %}

{# Writes ran in order, so all before the last changed table's first one are done. The rest run again, on tables put
   back. #}
{% macro finish_plan(gate) %}
  {% set plan = qgate._stored_plan(gate) %}
  {% set targets = plan.writes | map(attribute='table', default='') | list %}
  {% set changed = qgate._changed_since(gate, plan.before) %}
  {% set restart = namespace(at=targets.index(changed[-1]) if changed and targets else 0) %}
  {% for at in range(targets | length) | reverse if at >= restart.at and targets[at] in changed %}
    {% set restart.at = [restart.at, targets.index(targets[at])] | min %}
  {% endfor %}
  {% do qgate._roll_back(gate, plan, changed | reject('in', targets[:restart.at]) | list) %}
  {% do qgate.default__qgate_apply(gate, plan.writes[restart.at:]) %}
  {% do qgate._drop_plan(gate) %}
{% endmacro %}

{% macro undo_plan(gate) %}
  {% set plan = qgate._stored_plan(gate) %}
  {% if plan.swap and qgate._changed_since(gate, plan.swap) %}
    {{ return(qgate.finish_plan(gate)) }}
  {% endif %}
  {% do qgate._roll_back(gate, plan, qgate._changed_since(gate, plan.before)) %}
  {% do qgate._drop_plan(gate) %}
{% endmacro %}

{# Fills a work table, and returns the write that puts it in the fact table's place. So readers keep the old table
   until the new one is whole. #}
{% macro swap_in(gate, values, rows, count) %}
  {% set aside = qgate.work_table(gate, 'rebuilt_' ~ (gate.work | length + 1)) %}
  {% do gate.work.append(aside) %}
  {% do qgate.run_sql(gate, 'create table ' ~ aside ~ ' ' ~ get_table_columns_and_constraints() if gate.contract_ddl
    else qgate.create_table(aside, qgate.fact_types(gate))) %}
  {% do qgate.run_counted(gate, dict(qgate.insert_from(aside, values, rows ~ ' p'), rows=count)) if rows %}
  {{ return({'sql': qgate.replace_table(gate.relation, 'select * from ' ~ aside), 'swaps': true}) }}
{% endmacro %}
