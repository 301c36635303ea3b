{# Keeps the fact table's shape in step with the model. #}

{% macro fact_types(gate) %}
  {% set types = {} %}
  {% for column in gate.fact_columns %}
    {% do types.update({column.quoted: column.fact_type}) %}
  {% endfor %}
  {{ return(dict(types, **{qgate.quote(gate.stamp): qgate.time_type()}) if gate.stamp else types) }}
{% endmacro %}

{% macro new_fact_table(gate) %}
  {% if gate.contract_ddl %}
    {{ return([{'sql': gate.contract_ddl, 'then': qgate.replica_identity(gate.relation)}]) }}
  {% endif %}
  {{ return([{'sql': qgate.create_table(gate.relation, qgate.fact_types(gate)) ~ qgate.table_options()}]) }}
{% endmacro %}

{# A contract describes the fact table, so it is checked against the converted columns. #}
{% macro enforce_contract(gate) %}
  {% set columns = [] %}
  {% for name, type in qgate.fact_types(gate).items() %}
    {% do columns.append('cast(null as ' ~ (type or 'text') ~ ') as ' ~ name) %}
  {% endfor %}
  {% set ddl = create_table_as(false, gate.relation, 'select ' ~ columns | join(', ') ~ ' where 1 = 0') %}
  {% do gate.update(contract_ddl=ddl.replace(config.get('sql_header') or '', '', 1)) %}
{% endmacro %}

{# Under --empty and --sample: a table with every column that models downstream may read, and no row more or less. #}
{% macro outline_fact_table(gate, existing) %}
  {% do qgate.read_meta(gate) %}{# Refuses a later format. #}
  {% if not existing %}
    {% do qgate.apply(gate, qgate.new_fact_table(gate)) %}
    {% do gate.update(created_facts=true) %}
  {% elif existing.is_table %}
    {% do qgate._add_fact_columns(gate, qgate.describe('select * from ' ~ gate.relation)) %}
  {% endif %}
{% endmacro %}

{% macro _add_fact_columns(gate, stored) %}
  {% set stored_names = stored | map(attribute='name') | map('lower') | list %}
  {% set types = qgate.fact_types(gate) %}
  {% for name in gate.fact_columns | map(attribute='name') | list + [gate.stamp] if name and name | lower not in stored_names %}
    {% do qgate.execute_all(gate, qgate.add_columns(gate.relation | string, [name], types[qgate.quote(name)])) %}
  {% endfor %}
{% endmacro %}

{# Creates the table, adds new columns and converts retyped ones. Returns whether a rebuild must make it anew instead. #}
{% macro fit_fact_table(gate, full_refresh) %}
  {% set kind = qgate.existing_tables(gate.relation, [gate.relation.identifier]).get(gate.relation.identifier | lower) %}
  {% if kind != 'table' %}
    {% do qgate.apply(gate, ([{'sql': qgate.drop(gate.relation, kind)}] if kind else []) + qgate.new_fact_table(gate)) %}
    {% do gate.update(created_facts=true) %}
    {% do gate.has.update(bare_new_table=not gate.contract_ddl) %}
    {{ return(false) }}
  {% endif %}
  {% do qgate.execute_all(gate, qgate.replica_identity(gate.relation)) %}{# Another may have made the table. #}
  {% if qgate.any_rows(gate.relation) %}
    {% do gate.update(facts=gate.relation) %}
  {% endif %}

  {% set stored = qgate.describe('select * from ' ~ gate.relation) %}
  {% set gone, retyped = [], [] %}
  {% for old in stored if old.name | lower != (gate.stamp or '') | lower %}
    {% set column = gate.named.get(old.name | lower) %}
    {% if not column %}
      {% do gone.append(old.name) %}
    {% elif not qgate.same_type(old.data_type, column.fact_type) %}
      {% do retyped.append((old, column)) %}
    {% endif %}
  {% endfor %}
  {% if full_refresh and (gone or retyped) %}
    {{ return(true) }}
  {% elif gone %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ': the fact table has ' ~ gone | join(', ') ~ ', which the model no longer selects. Nothing was loaded. '
      ~ 'Select it again or, to remove it for good: dbt run --full-refresh --select ' ~ gate.name) %}
  {% endif %}

  {% do qgate._add_fact_columns(gate, stored) %}
  {% if retyped %}
    {% do qgate._convert_fact_table(gate, retyped) %}
  {% endif %}
  {{ return(false) }}
{% endmacro %}

{% macro _convert_fact_table(gate, retyped) %}
  {% set as_stored = qgate.bind(gate.spec, qgate.describe('select * from ' ~ gate.relation)).columns %}
  {% set values = {} %}
  {% for name in qgate.fact_types(gate) %}
    {% do values.update({name: name}) %}
  {% endfor %}
  {% for old, column in retyped %}
    {% set stored = as_stored | selectattr('name', 'eq', old.name) | first %}
    {% set value = qgate.value(stored, stored.quoted) if column.declared else qgate.retyped(stored.quoted, column.fact_type) %}
    {% set loses = value ~ ' is null and not coalesce(' ~ qgate.surely_same(stored, stored.quoted, value) ~ ', false)' if column.declared
      else qgate.retyped(value, old.data_type) ~ ' <> ' ~ stored.quoted if column.kind in (stored.kind, 'text') or not column.fact_type else '1 = 1' %}
    {% set lost = qgate.count_rows(gate.relation ~ ' where ' ~ stored.quoted ~ ' is not null and ' ~ loses) %}
    {% if lost %}
      {% do exceptions.raise_compiler_error(
        gate.name ~ ': the fact table has ' ~ old.name ~ ' as ' ~ (old.data_type or 'untyped') ~ ', the model as ' ~ (column.fact_type or 'untyped')
        ~ ', and ' ~ lost ~ ' stored values may not convert. Nothing was changed. Correct them, or rebuild from the source: '
        ~ 'dbt run --full-refresh --select ' ~ gate.name) %}
    {% endif %}
    {% do values.update({column.quoted: value}) %}
  {% endfor %}
  {% set copy = qgate.work(gate, 'facts', 'select * from ' ~ gate.relation) %}
  {% do qgate.apply(gate, qgate.empty_facts(gate, true) + [qgate.insert_from(gate.relation, values, copy)]) %}
  {% do qgate.facts_refilled(gate) %}
  {% do gate.update(created_facts=true) %}
{% endmacro %}

{# Writes that leave `gate.relation` empty, until `facts_refilled`. Deleting the rows, where the shape allows, spares the views on it. #}
{% macro empty_facts(gate, new_shape) %}
  {% if not qgate.has_transactions() %}
    {{ return(qgate.begin_rebuild_aside(gate)) }}
  {% endif %}
  {{ return([{'sql': qgate.drop(gate.relation, 'table')}] + qgate.new_fact_table(gate) if new_shape else [qgate.delete(gate.relation)]) }}
{% endmacro %}

{% macro facts_refilled(gate) %}
  {% do qgate.swap_in_rebuilt(gate) if gate.lease.rebuild %}
{% endmacro %}

{# The writes that begin a rebuild. As in dbt, that is when a changed constraint or index takes effect. #}
{% macro clear_facts(gate, misfit) %}
  {% do gate.update(recreating=misfit or gate.contract_ddl or config.get('indexes')) %}
  {{ return(qgate.empty_facts(gate, gate.recreating) + ([] if gate.key else [qgate.delete(gate.state.postings)])) }}
{% endmacro %}

{# Built after the first rows are in, which is quicker than keeping it up while they go in. A table that has rows needs it at once. #}
{% macro fact_indexes(gate) %}
  {% set name = gate.prefix ~ local_md5('fingerprint')[:8] %}
  {{ return(qgate.key_index(gate) if gate.key
    else qgate.as_writes(qgate.create_index(gate.relation, gate.prefix ~ 'postings', name, 'fingerprint'))) }}
{% endmacro %}
