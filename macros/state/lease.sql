{#
  The lock of an engine without transactions. Only one writer can create the table `<gate>__qgate_lease`, and its
  comment says who did. `gate.lease` has this writer's `holder` text and, until it lets go, `held`.
#}

{% macro own_table(gate, name) %}
  {{ return(gate.home.incorporate(path={'identifier': gate.prefix ~ name}) | string) }}
{% endmacro %}

{# What the lease and the plans need in place of a gate, for a table that files land in. #}
{% macro leased_table(name, relation, files) %}
  {{ return({'name': name, 'relation': relation, 'home': relation, 'prefix': relation.identifier ~ '__qgate_',
    'state': {'files': files | string}, 'work': [], 'statements': [], 'lease': {}}) }}
{% endmacro %}

{% macro ensure_schema(relation) %}
  {% do create_schema(relation)
    if not adapter.check_schema_exists(relation.database | lower, relation.schema | lower) %}
{% endmacro %}

{# Names this writer, and has the Python package call `tidy_up` when the connection closes, as Jinja cannot catch an
   error. #}
{% macro _holder(gate) %}
  {% if not gate.lease %}
    {% set now = qgate.now() %}
    {% set token = now.strftime('%y%m%d%H') ~ local_md5(invocation_id ~ thread_id ~ now)[:8] %}
    {% do gate.lease.update(token=token,
      holder='writer ' ~ token ~ ' of ' ~ target.user ~ ', since ' ~ now.strftime('%Y-%m-%d %H:%M:%S UTC')) %}
    {% do adapter.qgate_on_close(qgate.tidy_up, gate) if adapter.qgate_on_close is defined %}
  {% endif %}
  {{ return(gate.lease.holder) }}
{% endmacro %}

{# `check` takes no lease, so its tables are told apart from a dead writer's. #}
{% macro lasting_work_table(gate, name) %}
  {% do qgate.ensure_schema(gate.home) if not gate.lease %}
  {% do qgate._holder(gate) %}
  {{ return(qgate.own_table(gate, ('work_' if gate.lease.held else 'check_') ~ gate.lease.token ~ '_' ~ name)) }}
{% endmacro %}

{% macro lease_holder(gate) %}
  {{ return(
    qgate.rows_of('select ' ~ qgate.table_comment(gate.home, gate.prefix ~ 'lease') ~ ' as holder')[0].holder) }}
{% endmacro %}

{# Takes the lease, finishes an interrupted write, and removes the work tables that dead writers left. #}
{% macro take_lease(gate) %}
  {% if gate.lease.held %}
    {{ return(none) }}
  {% endif %}
  {% set holder = qgate._holder(gate) %}
  {% do gate.lease.update(held=true) %}
  {% do qgate.run_sql(gate,
    qgate.create_table(qgate.own_table(gate, 'lease'), {'held': 'boolean'}) ~ ' comment ' ~ qgate.literal(holder)) %}
  {% set found = qgate._lease_and_tables(gate) %}
  {% if found.holder != holder %}
    {% do gate.lease.update(held=false) %}
    {% do exceptions.raise_database_error(
      gate.name ~ ' is in use by ' ~ (found.holder or 'another writer') ~ '. Nothing was changed. '
      ~ 'Try again when it has finished or, if it is dead: qgate unlock ' ~ gate.name) %}
  {% endif %}
  {% if 'plan' in found.names %}
    {% do qgate.finish_plan(gate) %}
  {% endif %}
  {% do qgate._drop_leftovers(gate, found.names) %}
{% endmacro %}

{% macro _lease_and_tables(gate) %}
  {% set sql %}
    select {{ qgate.table_comment(gate.home, gate.prefix ~ 'lease') }} as holder, t.name
    from (values 1) one left join {{ qgate.tables_named(gate.home, gate.prefix) }} t on true
  {% endset %}
  {% set rows = qgate.rows_of(sql) %}
  {{ return({'holder': rows[0].holder, 'names': rows | map(attribute='name') | select | list}) }}
{% endmacro %}

{% macro _drop_leftovers(gate, names) %}
  {% set yesterday = 'check_' ~ (qgate.now() - modules.datetime.timedelta(days=1)).strftime('%y%m%d%H') %}
  {% for name in names
    if modules.re.match('(work|check)_[0-9a-f]{16}_', name) and (name.startswith('work') or name < yesterday) %}
    {% do qgate.run_sql(gate, qgate.drop(qgate.own_table(gate, name), 'table')) %}
  {% endfor %}
{% endmacro %}

{% macro release_lease(gate) %}
  {% if qgate.lease_holder(gate) == gate.lease.holder %}
    {% do qgate.run_sql(gate, qgate.drop(qgate.own_table(gate, 'lease'), 'table')) %}
  {% endif %}
  {% do gate.lease.update(held=false) %}
{% endmacro %}

{# After an error, does what a rollback would. #}
{% macro tidy_up(gate) %}
  {% if gate.lease.held %}
    {% set found = qgate._lease_and_tables(gate) %}
    {% if found.holder == gate.lease.holder %}
      {% do qgate._require_silence(gate) %}
      {% do qgate.undo_plan(gate) if 'plan' in found.names %}
      {% do qgate._drop_leftovers(gate, found.names) %}
      {% do qgate.release_lease(gate) %}
    {% endif %}
  {% else %}
    {% do qgate.drop_work(gate) %}
  {% endif %}
{% endmacro %}

{# A statement outlives its client, and could land in the middle of the next writer's work. #}
{% macro _require_silence(gate) %}
  {% for running in qgate.rows_of(qgate.running_writes(gate)) %}
    {% do exceptions.raise_database_error(
      gate.name ~ ' is still being written, by query ' ~ running.query_id
      ~ '. Wait for it to end, or cancel it, then: qgate unlock ' ~ gate.name) %}
  {% endfor %}
{% endmacro %}

{# Frees a dead writer's lease and finishes its write. Returns who held it, or none. #}
{% macro unlock(gate) %}
  {% set found = qgate.find_gate(gate) if gate is string else gate %}
  {% if qgate.has_transactions() %}
    {{ return(none) }}
  {% endif %}
  {{ return(gate is string and qgate.unlock_format_1(found) or qgate.free_lease(found)) }}
{% endmacro %}

{% macro free_lease(gate) %}
  {% set holder = qgate.lease_holder(gate) %}
  {% if holder %}
    {% do qgate._require_silence(gate) %}
    {% do qgate.run_sql(gate, qgate.drop(qgate.own_table(gate, 'lease'), 'table')) %}
    {% do qgate.take_lease(gate) %}
    {% do qgate.release_lease(gate) %}
  {% endif %}
  {{ return(holder) }}
{% endmacro %}
