{# The source tables behind a gate, and which of them `qgate load` filled. A source is [database, schema, name]. #}

{# Those that feed the gate's model today. It asks the warehouse nothing. #}
{% macro upstream_sources(gate) %}
  {% set node = qgate.gate_nodes() | selectattr('name', 'eq', gate.name) | first %}
  {% set lookups = gate.spec.rules | selectattr('type', 'eq', 'references') | map(attribute='to') | list %}
  {% set upstream, sources = [], [] %}
  {% for id in node.depends_on.nodes %}
    {% set parent = graph.sources.get(id) or graph.nodes[id] %}
    {% set named = {'source': [parent.source_name, parent.name]} if id in graph.sources else {'ref': [parent.name]} %}
    {% do upstream.append(id) if named not in lookups or parent.name in node.raw_code %}
  {% endfor %}
  {% for id in upstream if id in graph.nodes %}
    {% do upstream.extend(graph.nodes[id].depends_on.get('nodes', []) | reject('in', upstream) | list) %}
  {% endfor %}
  {% for id in upstream if id in graph.sources %}
    {% do sources.append([graph.sources[id].database, graph.sources[id].schema, graph.sources[id].identifier]) %}
  {% endfor %}
  {{ return(sources) }}
{% endmacro %}

{# Those of `sources` that are landed tables. One `is_sole` if no other of them has a `_row`, so that a model's
   `_batch` and `_row` can only be its own. #}
{% macro landed_tables(sources) %}
  {% set numbered, landed = [], [] %}
  {% for source in sources %}
    {% set relation = api.Relation.create(database=source[0], schema=source[1], identifier=source[2]) %}
    {% set files = qgate._list_of_files(source[2]) %}
    {% set tables = qgate.existing_tables(relation, [source[2], files]) %}
    {% set columns = qgate.column_names('select * from ' ~ relation) if source[2] | lower in tables else [] %}
    {% do numbered.append({'source': source, 'relation': relation, 'name': relation | string, 'columns': columns,
      'files': files | lower in tables and relation.incorporate(path={'identifier': files})}) if '_row' in columns %}
  {% endfor %}
  {% for table in numbered if table.files %}{% do landed.append(dict(table, is_sole=not numbered[1:])) %}{% endfor %}
  {{ return(landed) }}
{% endmacro %}

{% macro column_names(sql) %}
  {{ return(qgate.describe(sql) | map(attribute='name') | map('lower') | list) }}
{% endmacro %}

{# The name that `qgate load` gives the list of files beside a table that it fills. #}
{% macro _list_of_files(identifier) %}
  {% if identifier.encode() | length <= 50 %}
    {{ return(identifier ~ '__qgate_files') }}
  {% endif %}
  {% set digest = qgate.rows_of('select ' ~ qgate.sha256(qgate.literal(identifier)) ~ ' as digest')[0].digest %}
  {{ return(identifier.encode()[:41].decode('utf-8', 'ignore') ~ '_' ~ digest[:8] ~ '__qgate_files') }}
{% endmacro %}

{#
  Two ways to read a landed table as the gate's rows, with `qgate_batch` and `qgate_row`. Either may be none.

    traced   through a model that `selects` `_batch` and `_row`
    direct   as they landed, which finds the rows of a model that passes its values on unchanged
#}
{% macro readings_of(gate, table, model_sql, selects) %}
  {% set place = 'm.' ~ qgate.quote('_batch') ~ ' as qgate_batch, m.' ~ qgate.quote('_row') ~ ' as qgate_row' %}
  {% set retyped = gate.columns | rejectattr('name', 'in', ('_batch', '_row')) | map(attribute='source_type') | select
    | reject('in', (qgate.text_type(), qgate.text_type() | upper)) | list %}
  {{ return({
    'traced': '(select m.*, ' ~ place ~ ' from (\n' ~ model_sql ~ '\n) m)'
      if '_batch' in selects and '_row' in selects and table.is_sole else none,
    'direct': '(select ' ~ qgate.qualified(gate.columns, 'm') | join(', ') ~ ', ' ~ place ~ ' from ' ~ table.name
      ~ ' m)' if not retyped and not gate.named | reject('in', table.columns) | list else none}) }}
{% endmacro %}
