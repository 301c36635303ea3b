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
  {% endif %}
{% endmacro %}
