{# The `gate` dict that every other macro takes: its settings, its tables and, once bound, its columns. #}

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
  {# PostgreSQL cuts names at 63 bytes. #}
  {% set short = node.alias if node.alias.encode() | length <= 40 else node.alias[:8] ~ '_' ~ local_md5(node.alias)[:8] %}
  {% set relation = api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias, type='table') %}
  {% set gate = dict(spec, spec=spec, relation=relation, prefix=short ~ '__qgate_', state={}, work=[], statements=[], lease={}) %}
  {% for table in qgate.state_tables() %}
    {% do gate.state.update({table: relation.incorporate(path={'identifier': gate.prefix ~ table}) | string}) %}
  {% endfor %}
  {{ return(gate) }}
{% endmacro %}

{# Adds the model's columns, and the part that each plays. #}
{% macro bind_gate(gate, described) %}
  {% set bound = qgate.bind(gate.spec, described) %}
  {% if bound.missing %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ': expectations.yml names ' ~ bound.missing | join(', ') ~ ', which the model does not select. It selects: '
      ~ described | map(attribute='name') | join(', ') ~ '. Nothing was loaded. Correct the model or expectations.yml.') %}
  {% endif %}
  {% set named = {} %}
  {% for column in bound.columns %}
    {% do named.update({column.name | lower: column}) %}
  {% endfor %}
  {% if gate.stamp and gate.stamp | lower in named %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ': the model already selects ' ~ gate.stamp ~ '. Give `stamp` a name of its own.') %}
  {% endif %}
  {% set roles = {'key': [], 'keep': []} %}
  {% for role, columns in roles.items() %}
    {% for name in gate[role] %}
      {% do columns.append(named[name | lower]) %}
    {% endfor %}
  {% endfor %}
  {% set batch_column = named.get((gate.batch or '_batch') | lower) %}
  {% set not_content = (gate.ignore + [gate.batch or '_batch', '_batch', '_row']) | map('lower') | list %}
  {% set content = [] %}
  {% for name, column in named.items() if name not in not_content or column.in_key %}
    {% do content.append(column) %}
  {% endfor %}
  {% do gate.update(
    described=described, columns=bound.columns, checks=bound.checks, named=named, content=content,
    fact_columns=bound.columns | rejectattr('name', 'eq', '_malformed') | list,
    key_columns=roles.key, label_columns=(roles.key + roles.keep) | unique(attribute='index') | list,
    batch_column=batch_column, order_column=named.get((gate.order_by or '') | lower), row_column=named.get('_row'),
    unique_rules=gate.spec.rules | selectattr('type', 'eq', 'unique') | list, facts=none, parents=qgate._parents(gate)) %}
{% endmacro %}

{% macro _parents(gate) %}
  {% set parents = {} %}
  {% for rule in gate.spec.rules if rule.type == 'references' %}
    {% for node in graph.nodes.values() if 'ref' in rule.to and node.name == rule.to.ref[-1] and node.config.materialized == 'ephemeral' %}
      {% do exceptions.raise_compiler_error(
        gate.name ~ ': rule ' ~ rule.name ~ ': ' ~ node.name ~ ' is ephemeral, so there is nothing to look values up in. Make it a view or a table.') %}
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
  {% set gate = qgate.find_gate(name) %}
  {% if qgate.read_meta(gate) %}
    {% do qgate.lock_state(gate, shared) %}
  {% endif %}
  {% if not (gate.meta and gate.meta.described) %}
    {% do exceptions.raise_compiler_error(name ~ ' has not run on this target yet. Run it first: qgate run ' ~ name) %}
  {% endif %}
  {% do qgate.bind_gate(gate, gate.meta.described) %}
  {{ return(gate) }}
{% endmacro %}
