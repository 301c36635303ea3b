{# A landed line that did not fit its header has only `_malformed`. Without that column it is a row of NULLs. #}
{% macro refuse_unseen_malformed_rows(gate) %}
  {% for source in qgate._unfiltered_sources(gate) if '_malformed' not in gate.named %}
    {% if '_malformed' in qgate.base_columns(source)
       and qgate.any_rows(source.relation ~ ' s where ' ~ qgate.quote('_malformed') ~ ' is not null') %}
      {% do qgate.refuse(gate, source.name ~ ' has malformed lines or totals, which would load as rows of NULLs',
        'Select `_malformed` in the model, and in any model between, to quarantine them. '
        ~ 'To leave them out, add: where _malformed is null') %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# The source tables whose rows reach the model through no other gate and no test of `_malformed`. #}
{% macro _unfiltered_sources(gate) %}
  {% set reached, sources = qgate.gate_nodes() | selectattr('name', 'eq', gate.name) | list, [] %}
  {% set looked_up = [] %}
  {% for rule in gate.spec.rules if rule.type == 'references' %}
    {% do looked_up.append((rule.to.get('ref') or rule.to.source)[-1]) %}
  {% endfor %}
  {# The list grows as the loop goes down it. #}
  {% for node in reached if not qgate._leaves_out_malformed(node) %}
    {% for id in node.get('depends_on', {}).get('nodes', []) %}
      {% set parent = graph.sources.get(id) or graph.nodes.get(id) %}
      {% set is_read = parent and (parent.name not in looked_up or parent.name in node.raw_code) %}
      {% if is_read and id in graph.sources %}
        {% do sources.append({'relation': parent.relation_name, 'database': parent.database,
                              'schema': parent.schema, 'name': parent.identifier}) %}
      {% elif is_read and parent.config.materialized != 'qgate' and id not in reached | map(attribute='unique_id') %}
        {% do reached.append(parent) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return(sources | unique(attribute='relation') | list) }}
{% endmacro %}

{# The line that the refusal asks for. #}
{% macro _leaves_out_malformed(node) %}
  {{ return('_malformed is null' in node.get('raw_code', '').lower().replace('"', '').split() | join(' ')) }}
{% endmacro %}
