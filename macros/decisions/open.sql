{# A gate that rows may be posted to: locked, and with tables that its last run fitted to today's settings. #}
{% macro open_for_posting(name, shared=false) %}
  {% set found = qgate.locked_after_a_run(name, shared) %}
  {% set meta = found.meta %}
  {% do qgate.require_one_basis(found) %}
  {% for column in qgate.bind(found.spec, meta.described).missing %}
    {% do qgate.run_first(found, 'expectations.yml names ' ~ column ~ ', which its last run did not have') %}
  {% endfor %}
  {% set gate = qgate.bind_gate(found, meta.described) %}
  {% if qgate.changes_since_last_run(gate, meta).values() | select('sameas', true) | list %}
    {% do qgate.run_first(gate, 'its key, columns or types have changed since its last run') %}
  {% endif %}

  {% set shape = qgate.compare_fact_table(gate) %}
  {% if shape.table != gate.relation or meta.has_facts and not shape.has_rows %}
    {% do qgate.run_first(gate, 'its fact table was dropped, emptied or renamed') %}
  {% elif shape.misfits or shape.sources | length < gate.fact_columns | length or gate.stamp and not shape.stamp %}
    {% do qgate.run_first(gate, 'its columns have changed since its last run') %}
  {% endif %}
  {{ return(dict(gate, facts=gate.relation if shape.has_rows else none)) }}
{% endmacro %}

{% macro run_first(gate, cause) %}
  {% do qgate.refuse(gate, cause, 'Run it first: qgate run ' ~ gate.name) %}
{% endmacro %}
