{# The `gate` dict that every other macro takes: its settings, its tables and, once bound, its columns. No macro changes
   it; one that learns more returns a copy. Only the lists `work` and `statements`, and the `lease`, are shared. #}

{% macro gate_nodes() %}
  {{ return(graph.nodes.values() | selectattr('config.materialized', 'eq', 'qgate') | sort(attribute='name') | list) }}
{% endmacro %}

{% macro find_gate(name) %}
  {% set nodes = qgate.gate_nodes() %}
  {% for node in nodes if node.name == name %}
    {{ return(qgate.locate(node)) }}
  {% endfor %}
  {% set known = nodes | map(attribute='name') | join(', ') or 'none' %}
  {% do exceptions.raise_compiler_error('no gate ' ~ name ~ ' in this project. It has: ' ~ known) %}
{% endmacro %}

{# Settings and table names, from a model's node. It asks the warehouse nothing. #}
{% macro locate(node) %}
  {% set spec = node.config.meta.get('qgate') %}
  {% if not spec %}
    {% do exceptions.raise_compiler_error(
      node.name ~ ' is materialized as qgate but has no gate. Add it to expectations.yml, and start the model with '
      ~ '{{ gate_' ~ node.name ~ '() }}') %}
  {% endif %}
  {% set relation = api.Relation.create(
    database=node.database, schema=node.schema, identifier=node.alias, type='table') %}
  {# A grant on the marts must not expose raw rows. A SQLite view, such as a report, cannot read another schema. #}
  {% set schema = node.schema if qgate.dialect().one_schema else spec.state_schema or node.schema ~ '_qgate' %}
  {% set home, prefix, state = relation.incorporate(path={'schema': schema}), qgate.prefix_for(node.name), {} %}
  {% for table in qgate.state_tables() %}
    {% do state.update({table: home.incorporate(path={'identifier': prefix ~ table}) | string}) %}
  {% endfor %}
  {{ return(dict(
    spec, spec=spec, relation=relation, home=home, prefix=prefix, state=state, work=[], statements=[], lease={})) }}
{% endmacro %}

{# PostgreSQL cuts names at 63 bytes. #}
{% macro prefix_for(name) %}
  {{ return((name if name.encode() | length <= 40 else name[:8] ~ '_' ~ local_md5(name)[:8]) ~ '__qgate_') }}
{% endmacro %}

{# The gate with the model's columns, and the part that each plays. #}
{% macro bind_gate(gate, described) %}
  {% set bound = qgate.bind(gate.spec, described, gate.meta or {}) %}
  {% if bound.missing %}
    {% do qgate.refuse(gate,
      'expectations.yml names ' ~ bound.missing | join(', ') ~ ', which the model does not select. ' ~ 'It selects: '
        ~ described | map(attribute='name') | join(', '),
      'Correct the model or expectations.yml.') %}
  {% endif %}
  {% set named = dict(zip(bound.columns | map(attribute='name') | map('lower'), bound.columns)) %}
  {% if gate.stamp and gate.stamp | lower in named %}
    {% do qgate.refuse(gate, 'the model already selects ' ~ gate.stamp, 'Give `stamp` a name of its own.') %}
  {% endif %}
  {% set roles = {'key': [], 'keep': []} %}
  {% for role, columns in roles.items() %}
    {% for name in gate[role] %}{% do columns.append(named[name | lower]) %}{% endfor %}
  {% endfor %}
  {% set batch = (gate.batch or '_batch') | lower %}
  {% set not_content = (gate.ignore + [batch, '_batch', '_row']) | map('lower') | list %}
  {% set content = [] %}
  {% for name, column in named.items()
    if name not in not_content or column.in_key or name == batch and gate.repeats == 'post' %}
    {% do content.append(column) %}
  {% endfor %}
  {{ return(dict(gate,
    columns=bound.columns, checks=bound.checks, named=named, content=content,
    fact_columns=bound.columns | rejectattr('name', 'eq', '_malformed') | list,
    key_columns=roles.key, label_columns=(roles.key + roles.keep) | unique(attribute='index') | list,
    batch_column=named.get(batch), order_column=named.get((gate.order_by or '') | lower), row_column=named.get('_row'),
    unique_rules=gate.rules | selectattr('type', 'eq', 'unique') | list, parents=qgate._parents(gate))) }}
{% endmacro %}

{% macro _parents(gate) %}
  {% set parents = {} %}
  {% for rule in gate.spec.rules if rule.type == 'references' %}
    {% for node in graph.nodes.values()
      if 'ref' in rule.to and node.name == rule.to.ref[-1] and node.config.materialized == 'ephemeral' %}
      {% do exceptions.raise_compiler_error(
        gate.name ~ ': rule ' ~ rule.name ~ ': ' ~ node.name
        ~ ' is ephemeral, so there is nothing to look values up in. Make it a view or a table.') %}
    {% endfor %}
    {% set relation = (ref(*rule.to.ref) if 'ref' in rule.to else source(*rule.to.source)) | string %}
    {% set columns = qgate.describe('select * from ' ~ relation) %}
    {% for column in columns if column.name | lower == rule.field | lower %}
      {% do parents.update({rule.name: {'relation': relation, 'data_type': column.data_type, 'field': column.name}}) %}
    {% else %}
      {% do exceptions.raise_compiler_error(
        gate.name ~ ': rule ' ~ rule.name ~ ': ' ~ relation ~ ' has no column ' ~ rule.field ~ '. It has: '
        ~ columns | map(attribute='name') | join(', ')) %}
    {% endfor %}
  {% endfor %}
  {{ return(parents) }}
{% endmacro %}

{# A gate that has run, locked and bound to the columns of its last run: where a person's decision starts. #}
{% macro open_gate(name, shared=false) %}
  {% set gate = qgate.locked_after_a_run(name, shared) %}
  {{ return(qgate.bind_gate(gate, gate.meta.described)) }}
{% endmacro %}

{% macro locked_after_a_run(name, shared) %}
  {% set gate = qgate.migrated(qgate.find_gate(name)) %}
  {% set gate = qgate.locked(gate, shared) if gate.meta else gate %}
  {% if not (gate.meta and gate.meta.described) %}
    {% do exceptions.raise_compiler_error(name ~ ' has not run on this target yet. Run it first: qgate run ' ~ name) %}
  {% endif %}
  {{ return(gate) }}
{% endmacro %}

{% macro refuse(gate, cause, step) %}
  {% do exceptions.raise_compiler_error(gate.name ~ ': ' ~ cause ~ '. Nothing was changed. ' ~ step) %}
{% endmacro %}
