{# Running SQL. A write is {'table', 'sql'}: plans are lists of them, worked out in full before `apply` runs any.
   With `rows`, it must write that many, or with `or_more` at least that many.
   `then` lists statements that follow it. #}

{% macro run_sql(gate, sql) %}
  {% do gate.statements.append(sql | trim) %}
  {% do adapter.execute(sql, auto_begin=true) %}
{% endmacro %}

{% macro as_writes(statements) %}
  {% set writes = [] %}
  {% for sql in statements %}{% do writes.append({'sql': sql}) %}{% endfor %}
  {{ return(writes) }}
{% endmacro %}

{% macro run_counted(gate, write) %}
  {% do gate.statements.append(write.sql | trim) %}
  {% set written = qgate.affected_rows(write.sql) %}
  {% if written < write.rows or written > write.rows and not write.get('or_more') %}
    {% do exceptions.raise_compiler_error(
      '{}: qgate planned to write {:,} rows to {}, but the warehouse wrote {:,}, so the write was taken back. '.format(
        gate.name, write.rows | int, write.get('table', gate.relation), written)
      ~ 'Look for a trigger, rule or policy on that table, or another writer, and run it again. '
      ~ 'If there is none, report this as a fault in qgate.') %}
  {% endif %}
{% endmacro %}

{# dbt's own work for a call costs more than most of these statements do. #}
{% macro execute_all(gate, statements) %}
  {% for sql in ([statements | join('\n;\n')] if statements | length > 1 and qgate.takes_scripts() else statements) %}
    {% do qgate.run_sql(gate, sql) %}
  {% endfor %}
{% endmacro %}

{% macro rows_of(sql) %}
  {% set rows = [] %}
  {% set sql = qgate._with_steps(sql) if graph and graph.get('qgate_steps') else sql %}
  {% for row in adapter.execute(sql, auto_begin=true, fetch=true)[1] %}
    {% do rows.append(dict(row.items())) %}
  {% endfor %}
  {{ return(rows) }}
{% endmacro %}

{# In a read-only session a work table is a WITH step, which each query that names it works out again.
   The steps are kept in `graph`, as `rows_of` has no gate. #}
{% macro _add_step(gate, name, sql) %}
  {% set step = 'qgate_' ~ name ~ '_' ~ local_md5(sql)[:12] %}
  {% do graph.setdefault('qgate_steps', {}).update({step: sql}) %}
  {{ return(step) }}
{% endmacro %}

{% macro _with_steps(sql) %}
  {% set steps = [] %}
  {% for step, query in graph.qgate_steps.items() | list | reverse %}
    {% do steps.insert(0, step ~ ' as materialized (\n' ~ query ~ '\n)') if step in sql or step in steps | join %}
  {% endfor %}
  {{ return('with ' ~ steps | join(',\n') ~ '\nselect * from (\n' ~ sql ~ '\n) result' if steps else sql) }}
{% endmacro %}

{% macro any_rows(rows) %}
  {{ return(qgate.rows_of('select 1 as found from ' ~ rows ~ ' limit 1') | length > 0) }}
{% endmacro %}

{# A condition that no planner takes for selective: it would pick the wrong index, or expect one row and join by nested
   loops. #}
{% macro unplanned(condition) %}{{ return('case when ' ~ condition ~ ' then true else false end') }}{% endmacro %}

{% macro count_rows(rows) %}
  {{ return(qgate.rows_of('select count(*) as total from ' ~ rows)[0].total | int) }}
{% endmacro %}

{# Keeps a query's result in a work table until `commit`, and returns its name. `index` is the column that it is
   joined by, or `probed` by: looked up for each row, in a subquery that no engine can hash. #}
{% macro work(gate, name, sql, index=none, probed=false) %}
  {% if gate.read_only %}
    {{ return(qgate._add_step(gate, name, sql)) }}
  {% endif %}
  {% set table = qgate.work_table(gate, name ~ '_' ~ (gate.work | length + 1)) %}
  {% do gate.work.append(table) %}
  {% do qgate.execute_all(gate, qgate.create_work(table, sql, index, probed)) %}
  {{ return(table) }}
{% endmacro %}

{# The same, or a subquery where working it out again is quicker than keeping it. #}
{% macro work_if_cheap(gate, name, sql, index=none) %}
  {{ return('(' ~ sql ~ ')' if qgate.dialect().slow_work_tables else qgate.work(gate, name, sql, index)) }}
{% endmacro %}

{# A query that will be joined by `index`. An engine that may read it again for each row gets a work table. #}
{% macro joinable(gate, name, sql, index) %}
  {{ return(qgate.work(gate, name, sql, index) if qgate.dialect().nested_loops else '(' ~ sql ~ ')') }}
{% endmacro %}

{# A work table, or none if it has no rows: then no later query needs to join it. #}
{% macro work_unless_empty(gate, name, sql, index) %}
  {% set table = qgate.work(gate, name, sql, index) %}
  {{ return(table if qgate.any_rows(table) else none) }}
{% endmacro %}

{% macro drop_work(gate) %}
  {% set drops = [] %}
  {% for table in gate.work %}
    {% do drops.append(qgate.drop(table, 'table')) %}
  {% endfor %}
  {% do qgate.execute_all(gate, drops) %}
  {% do gate.work.clear() %}
  {% do graph.pop('qgate_steps', none) if gate.read_only %}
{% endmacro %}

{# Ends the work and lets go of the gate. #}
{% macro commit(gate) %}
  {% do qgate.drop_work(gate) %}
  {% if gate.lease.held %}
    {% do qgate.release_lease(gate) %}
  {% endif %}
  {% do qgate.checkpoint() %}
{% endmacro %}

{# Makes what was written last. A transaction's lock ends here; a lease does not. #}
{% macro checkpoint() %}
  {% if qgate.has_transactions() %}
    {% do adapter.execute('select 1', auto_begin=true) %}
    {% do adapter.commit() %}
  {% endif %}
{% endmacro %}

{% macro insert(table, columns, select) %}
  {{ return({'table': table | string, 'sql': 'insert into ' ~ table ~ ' (' ~ columns ~ ')\n' ~ select}) }}
{% endmacro %}

{# `values` maps each column to its expression over `rows`. #}
{% macro insert_from(table, values, rows) %}
  {{ return(qgate.insert(table, values | join(', '), 'select ' ~ values.values() | join(', ') ~ '\nfrom ' ~ rows)) }}
{% endmacro %}

{# A list of one write, or of none without rows. #}
{% macro insert_values(table, rows) %}
  {% set lines = [] %}
  {% for row in rows %}
    {% do lines.append('(' ~ row.values() | join(', ') ~ ')') %}
  {% endfor %}
  {{ return([qgate.insert(table, rows[0] | join(', '), 'values ' ~ lines | join(',\n'))] if rows else []) }}
{% endmacro %}

{% macro delete(table, condition=none) %}
  {{ return({'table': table | string, 'sql': 'delete from ' ~ table ~ (' where ' ~ condition if condition else '')}) }}
{% endmacro %}

{% macro assignments(values) %}
  {%- for column, value in values.items() %}{{ column }} = {{ value }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro set_where(table, values, condition) %}
  {{ return({
    'table': table | string, 'sql': 'update ' ~ table ~ ' set ' ~ qgate.assignments(values) ~ ' where ' ~ condition}) }}
{% endmacro %}

{# In `values` and `condition`, the table is `t` and `rows` is `p`. #}
{% macro update_from(table, values, rows, condition) %}
  {{ return({'table': table | string,
    'sql': adapter.dispatch('qgate_update_from', 'qgate')(table, qgate.assignments(values), rows, condition)}) }}
{% endmacro %}
