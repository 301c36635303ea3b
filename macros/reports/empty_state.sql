{# A view can only read tables that exist, so a report creates the state of a gate that has not run yet. #}
{% macro create_empty_state(gate) %}
  {% set claim = qgate.claim_creation(gate) %}
  {% if claim %}
    {% do claim.update(unfinished=true) %}
    {% do qgate.ensure_state_schema(gate) %}
    {% do qgate.lock_creation(gate) %}
    {% do qgate.create_state(gate) %}
    {% do qgate.commit(gate) %}
    {% do claim.update(unfinished=false) %}
  {% endif %}
{% endmacro %}

{# dbt may build a gate and the reports at once. The first thread claims the job in `graph`, which they all share, and
   gets the claim. The others wait until the state is there, and get none. #}
{% macro claim_creation(gate) %}
  {% set mine = {'thread': thread_id, 'unfinished': false} %}
  {% set claim = graph.setdefault('qgate_creating', {}).setdefault(invocation_id ~ gate.state.meta, mine) %}
  {% set deadline = qgate.now() + modules.datetime.timedelta(minutes=2) %}
  {% for _ in range(0 if claim.thread == thread_id else 100000) %}
    {% if qgate.now() > deadline %}{% break %}{% endif %}
    {% do qgate.checkpoint() %}
    {% if qgate.with_stored_meta(gate).meta and not claim.unfinished %}
      {{ return(none) }}
    {% endif %}
  {% endfor %}
  {{ return(claim) }}
{% endmacro %}
