{# Called by each generated gate macro while dbt renders the model, when its final config is known. #}
{% macro check_model(spec) %}
  {# A unit test renders the same SQL under a name and a materialization of its own. #}
  {% if model.resource_type == 'model' %}
    {% if model.name != spec.name %}
      {% do exceptions.raise_compiler_error(
        model.name ~ ': gate_' ~ spec.name ~ '() belongs to the model ' ~ spec.name
        ~ '. Give this model a gate of its own in expectations.yml, and call gate_' ~ model.name ~ '().'
      ) %}
    {% endif %}
    {% if model.config.materialized != 'qgate' %}
      {% do exceptions.raise_compiler_error(
        model.name ~ ": materialized='" ~ model.config.materialized
        ~ "' switches off the gate. Remove `materialized`: the gate sets it."
      ) %}
    {% endif %}
    {% if 'macro.dbt.is_incremental' in model.depends_on.macros %}
      {% do exceptions.warn(
        model.name ~ ': is_incremental() is always false in a gated model, as a watermark would hide late rows.'
        ~ ' Remove that block, and set `batch` in expectations.yml to take only new deliveries.'
      ) %}
    {% endif %}
    {% do qgate._advise_stamp(model) if not spec.stamp %}
  {% endif %}
{% endmacro %}

{# Information, not a warning: under --warn-error that would fail a project that works. #}
{% macro _advise_stamp(node) %}
  {% set readers = qgate._incremental_readers(node) %}
  {% if readers %}
    {% do log(
      node.name ~ ': a row that is corrected or released late may never reach the incremental '
      ~ ('model ' if readers | length == 1 else 'models ') ~ readers | join(', ')
      ~ '. Add `stamp: gated_at` to the gate in expectations.yml, and select new rows by it: '
      ~ 'where coalesce(gated_at > (select max(gated_at) from {{ this }}), gated_at is not null)', info=true) %}
  {% endif %}
{% endmacro %}

{# The names of the incremental models that read a node, directly or through views and ephemeral models. #}
{% macro _incremental_readers(node) %}
  {% set children = qgate._children() %}
  {% set reached, readers = [node.unique_id], [] %}
  {# The list grows as the loop goes down it. #}
  {% for parent in reached %}
    {% for child in children.get(parent, []) %}
      {% if child.config.materialized == 'incremental' %}
        {% do readers.append(child.name) %}
      {% elif child.unique_id not in reached %}
        {% do reached.append(child.unique_id) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return(readers | unique | sort) }}
{% endmacro %}

{# Kept in `graph`, which all nodes share, so that a project with many gates is gone through once. #}
{% macro _children() %}
  {% set name = 'qgate_children_' ~ invocation_id %}
  {% if name not in graph %}
    {% set children, kinds = {}, ['incremental', 'view', 'ephemeral'] %}
    {% for node in graph.nodes.values() | selectattr('config.materialized', 'in', kinds) %}
      {% for parent in node.get('depends_on', {}).get('nodes', []) %}
        {% do children.setdefault(parent, []).append(node) %}
      {% endfor %}
    {% endfor %}
    {% do graph.update({name: children}) %}
  {% endif %}
  {{ return(graph[name]) }}
{% endmacro %}
