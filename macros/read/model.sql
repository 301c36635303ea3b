{# SQL that gives the model's rows, and the same ones at each read in this transaction. None where that is not proven:
   the caller then copies the rows once. Only a pick of columns from a parent that is a base table is proven. #}
{% macro stable_model(gate, sql) %}
  {% set lines = [] %}
  {% for line in sql.splitlines() if not line.lstrip().startswith('--') %}{% do lines.append(line) %}{% endfor %}
  {% set code = lines | join('\n') | trim %}
  {% for parent in qgate._parent_tables(gate) if code.endswith(parent.relation) %}
    {% set head = code[:-(parent.relation | length)] %}
    {% set picked = qgate._picked_names(head) %}
    {% if picked %}
      {% set columns = qgate.base_columns(parent) %}
      {% set spellings = ['*'] %}
      {% for name in columns %}
        {# Unquoted, these are clocks even beside a column of that name. #}
        {% set bare = name.isidentifier() and not name.lower().startswith(('current_', 'localtime')) %}
        {% do spellings.extend([qgate.quote(name.lower())] + ([name.lower()] if bare else [])) %}
      {% endfor %}
      {% set table = columns and not picked | reject('in', spellings) | list and qgate.at_snapshot(parent.relation) %}
      {{ return(head ~ table if table else none) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# The words of `select a, b from `, in lower case. None for text of any other form. #}
{% macro _picked_names(head) %}
  {% set words = head.lower().replace(',', ' , ').split() %}
  {% set fits = words[:1] == ['select'] and words[-1] == 'from' and head[-1].isspace() and words | length is odd %}
  {{ return(words[1:-1:2] if fits and not words[2:-1:2] | reject('eq', ',') | list else none) }}
{% endmacro %}

{# The model's parents: [{relation, database, schema, name}]. An adapter may put a file or a query in a source's place,
   and then the catalog's table of that name says nothing about it. #}
{% macro _parent_tables(gate) %}
  {% set parents = [] %}
  {% for own in qgate.gate_nodes() if own.name == gate.name %}
    {% for id in own.depends_on.nodes %}
      {% set node = graph.sources.get(id) or graph.nodes.get(id) or {} %}
      {% set name, relation = node.get('alias') or node.get('identifier'), node.get('relation_name') or '' %}
      {% set path = node.get('schema') ~ '.' ~ name %}
      {% if relation.replace('"', '') in (path, node.get('database') ~ '.' ~ path) %}
        {% do parents.append({'relation': relation, 'database': node.database, 'schema': node.schema, 'name': name}) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return(parents) }}
{% endmacro %}

{# Whether dbt shows models only part of their parents. The state would take that part for the whole. #}
{% macro partial_view() %}
  {{ return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) }}
{% endmacro %}
