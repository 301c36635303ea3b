{# The fact table's shape. #}

{% macro fact_types(gate) %}
  {% set types = dict(zip(
    gate.fact_columns | map(attribute='quoted'), gate.fact_columns | map(attribute='fact_type'))) %}
  {{ return(dict(types, **{qgate.quote(gate.stamp): qgate.time_type()}) if gate.stamp else types) }}
{% endmacro %}

{# `table`, `view` or the like, or none. #}
{% macro kind_of_relation(relation) %}
  {{ return(qgate.existing_tables(relation, [relation.identifier]).get(relation.identifier | lower)) }}
{% endmacro %}

{% macro new_fact_table(gate) %}
  {% if gate.contract_ddl %}
    {{ return([{'sql': gate.contract_ddl, 'then': qgate.replica_identity(gate.relation)}]) }}
  {% endif %}
  {{ return([{'sql': qgate.create_table(gate.relation, qgate.fact_types(gate)) ~ qgate.table_options()}]) }}
{% endmacro %}

{# A contract describes the fact table, so it is checked against the converted columns. dbt puts the model's header
   before its statement, and that has run already. #}
{% macro with_contract(gate) %}
  {% if not gate.has_contract %}
    {{ return(gate) }}
  {% endif %}
  {% set columns = [] %}
  {% for name, type in qgate.fact_types(gate).items() %}
    {% do columns.append('cast(null as ' ~ (type or 'text') ~ ') as ' ~ name) %}
  {% endfor %}
  {% set ddl = create_table_as(false, gate.relation, 'select ' ~ columns | join(', ') ~ ' where 1 = 0') %}
  {{ return(dict(gate, contract_ddl=ddl.replace(config.get('sql_header') or '', '', 1))) }}
{% endmacro %}

{# Under --empty and --sample: a table with every column that models downstream may read, and no row more or less. #}
{% macro outline_fact_table(gate, sql, existing) %}
  {% set gate = qgate.with_contract(qgate.bind_gate(qgate.with_meta(gate), qgate.describe(sql))) %}
  {% if not existing %}
    {% do qgate.apply(gate, qgate.new_fact_table(gate)) %}
  {% elif existing.is_table %}
    {% do qgate.add_fact_columns(gate, qgate.describe('select * from ' ~ gate.relation)) %}
  {% endif %}
  {{ return({'gate': gate, 'created': not existing, 'loaded': 0,
             'message': 'OK' if flags.EMPTY else 'nothing loaded: a gate takes no rows under --sample'}) }}
{% endmacro %}

{% macro add_fact_columns(gate, stored) %}
  {% set known, types = stored | map(attribute='name') | map('lower') | list, qgate.fact_types(gate) %}
  {% for name in gate.fact_columns | map(attribute='name') | list + [gate.stamp]
    if name and name | lower not in known %}
    {% do qgate.execute_all(gate, qgate.add_columns(gate.relation | string, [name], types[qgate.quote(name)])) %}
  {% endfor %}
{% endmacro %}


{#
  How the stored facts differ from the model. After a change of alias they are still in the `table` of the old name.

    kind      what stands under the model's own name, or none
    table, columns, has_rows   where the facts are
    sources   by each model column's index, the stored column that it comes from
    gone      the names of the stored columns that the model lacks
    retyped   the model's columns whose stored type is another
    misfits   whether the table must be made anew
#}
{% macro compare_fact_table(gate) %}
  {% set kind = qgate.kind_of_relation(gate.relation) %}
  {% set table = qgate._table_of_old_alias(gate) or (gate.relation if kind == 'table' else none) %}
  {% set columns = qgate.describe('select * from ' ~ table) if table else [] %}
  {% set stored = dict(zip(columns | map(attribute='name') | map('lower'), columns)) %}
  {% set shape = {'kind': kind, 'table': table, 'columns': columns, 'has_rows': table and qgate.any_rows(table),
                  'stamp': stored.pop((gate.stamp or '') | lower, none), 'sources': {}, 'retyped': []} %}
  {% set renamed = [] %}
  {% for column in gate.fact_columns %}
    {# A run under --empty may have added the new name, without values. #}
    {% set own = stored.pop(column.name | lower, none) %}
    {% set old = stored.pop(column.was | lower, none) if column.was and column.was | lower not in gate.named
      else none %}
    {% set source = old or own %}
    {% do renamed.append(column) if old %}
    {% do shape.sources.update({column.index: source}) if source %}
    {% do shape.retyped.append(column) if source and not qgate.same_type(source.data_type, column.fact_type) %}
  {% endfor %}
  {{ return(dict(shape, gone=stored.values() | map(attribute='name') | list,
    misfits=table and (table != gate.relation or renamed or shape.retyped or stored))) }}
{% endmacro %}

{% macro _table_of_old_alias(gate) %}
  {% set alias = gate.meta.get('alias') %}
  {% if not alias or alias | lower == gate.relation.identifier | lower or not gate.meta.has_facts %}
    {{ return(none) }}
  {% endif %}
  {% set old = gate.relation.incorporate(path={'identifier': alias}) %}
  {% set is_anothers = graph.nodes.values() | selectattr('alias', 'eq', alias) | selectattr('schema', 'eq', old.schema)
    | list %}
  {{ return(old if not is_anothers and qgate.kind_of_relation(old) == 'table' else none) }}
{% endmacro %}

{# A work table of the stored facts `f` in the model's shape, each value beside its raw form `qgate_r<index>`.
   `new_cells` gives the raw values of columns that the table lacks. #}
{% macro reshaped_facts(gate, shape, rows, new_cells={}, more=[]) %}
  {% set raw, values = [], [] %}
  {% for column in gate.fact_columns %}
    {% set source, name = shape.sources.get(column.index), 'qgate_r' ~ column.index %}
    {% set stored = 'f.' ~ qgate.quote(source.name) if source %}
    {% do raw.append((qgate.raw_of_fact(column, source.data_type, stored) if source
      else new_cells.get(column.index, qgate.literal(none))) ~ ' as ' ~ name) %}
    {% set is_kept = source and column not in shape.retyped %}
    {% do raw.append(stored ~ ' as ' ~ column.quoted) if is_kept %}
    {% do values.append(
      (column.quoted if is_kept else qgate.value_of_raw(column, name)) ~ ' as ' ~ column.quoted ~ ', ' ~ name) %}
  {% endfor %}
  {% set kept = more + ([qgate.quote(gate.stamp)] if shape.stamp else []) %}
  {% set sql = 'select ' ~ (values + kept) | join(', ') ~ ' from (select ' ~ (raw + kept) | join(', ') ~ ' from ' ~ rows
    ~ ') f' %}
  {{ return(qgate.work(gate, 'reshaped', sql, index=gate.key_columns | map(attribute='quoted') | join(', ') or none)) }}
{% endmacro %}


{# As in dbt, a full refresh is when a changed constraint or index takes effect. Otherwise the table is only emptied,
   which spares the views on it. #}
{% macro is_made_anew(gate) %}
  {{ return(gate.is_reshaped or not gate.is_created and (gate.contract_ddl or config.get('indexes'))) }}
{% endmacro %}

{# Writes that leave the table with these rows and no others. `rows` may be none. #}
{% macro replace_facts(gate, values, rows, count, anew) %}
  {% if not qgate.has_transactions() %}
    {{ return([qgate.swap_in(gate, values, rows, count)]) }}
  {% endif %}
  {% set emptying = [{'sql': qgate.drop(gate.relation, 'table')}] + qgate.new_fact_table(gate) if anew
    else [qgate.delete(gate.relation)] %}
  {{ return(emptying + (qgate.insert_facts(gate, values, rows, count) if rows else []) + qgate.fact_indexes(gate)) }}
{% endmacro %}

{# Built after the first rows are in, which is quicker than keeping it up while they go in. #}
{% macro fact_indexes(gate) %}
  {{ return(qgate.key_index(gate) if gate.key else qgate.as_writes(qgate.create_index(
    gate.home, gate.prefix ~ 'postings', gate.prefix ~ local_md5('fingerprint')[:8], 'fingerprint'))) }}
{% endmacro %}
