{# A gate that rows may be posted to: locked, and with tables that its last run fitted to today's settings. #}
{% macro open_for_posting(name, shared=false) %}
  {% set found = qgate.find_gate(name) %}
  {% if qgate.read_meta(found) and found.meta.described and found.meta.judged_version != found.version %}
    {% for column in qgate.bind(found.spec, found.meta.described).missing %}
      {% do qgate._run_first(found, 'expectations.yml names ' ~ column ~ ', which its last run did not have') %}
    {% endfor %}
  {% endif %}
  {% set gate = qgate.open_gate(name, shared) %}

  {% if gate.tables.get(gate.relation.identifier | lower) == 'table' and qgate.any_rows(gate.relation) %}
    {% do gate.update(facts=gate.relation) %}
  {% elif gate.meta.has_facts or gate.relation.identifier | lower not in gate.tables %}
    {% do qgate._run_first(gate, 'its fact table was dropped or emptied') %}
  {% endif %}

  {% if gate.meta.judged_version != gate.version and qgate.roles_signature(gate) != gate.meta.roles
     or qgate._basis_signature(gate.bases[-1].columns) != qgate._basis_signature(gate.content) %}
    {% do qgate._run_first(gate, 'its key, columns or types have changed since its last run') %}
  {% endif %}

  {% set stored = {} %}
  {% for column in qgate.describe('select * from ' ~ gate.relation) %}
    {% do stored.update({qgate.quote(column.name) | lower: column.data_type}) %}
  {% endfor %}
  {% for column, type in qgate.fact_types(gate).items() if column | lower not in stored or not qgate.same_type(stored[column | lower], type) %}
    {% do qgate._run_first(gate, 'the column ' ~ column ~ ' has changed since its last run') %}
  {% endfor %}
  {{ return(gate) }}
{% endmacro %}

{% macro _run_first(gate, cause) %}
  {% do exceptions.raise_compiler_error(gate.name ~ ': ' ~ cause ~ '. Nothing was changed. Run it first: qgate run ' ~ gate.name) %}
{% endmacro %}
