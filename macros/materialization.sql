{% materialization qgate, default %}
  {% set relation = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(this) %}
  {% set gate = dict(qgate.locate(model), has_hooks=true) %}
  {% set partial = qgate.partial_view() %}

  {# dbt compiles each of its macros when it is first called, so those with nothing to do are not called. #}
  {{ run_hooks(pre_hooks, inside_transaction=false) if pre_hooks }}
  {% if not partial %}
    {% do qgate.start_run(gate) %}
  {% endif %}
  {{ run_hooks(pre_hooks, inside_transaction=true) if pre_hooks }}
  {% if config.get('sql_header') %}
    {% do qgate.run_sql(gate, config.get('sql_header')) %}
  {% endif %}

  {% do qgate.bind_gate(gate, qgate.describe(sql)) %}
  {% if config.get('contract').enforced %}
    {% do qgate.enforce_contract(gate) %}
  {% endif %}
  {% if partial %}
    {% do qgate.outline_fact_table(gate, existing) %}
    {% set message = 'OK' if flags.EMPTY else 'nothing loaded: a gate takes no rows under --sample' %}
    {% set outcome = {'message': message, 'loaded': 0} %}
  {% else %}
    {% set settings = qgate.tune() %}
    {% set outcome = qgate.run(gate, sql, should_full_refresh()) %}
    {% do qgate.drop_work(gate) %}{# Before a hook can commit them. #}
    {% do qgate.refresh_reports(gate) %}
    {% do qgate.untune(settings) %}
  {% endif %}

  {% set grants = config.get('grants') %}
  {% do apply_grants(relation, grants, should_revoke=should_revoke(existing, full_refresh_mode=false)) if grants %}
  {% do persist_docs(relation, model) if config.get('persist_docs') %}
  {% do create_indexes(relation) if gate.created_facts and config.get('indexes') %}
  {{ run_hooks(post_hooks, inside_transaction=true) if post_hooks }}
  {% do qgate.commit(gate) %}
  {% do qgate.write_apart(gate, sql) if gate.writes_apart %}
  {% if existing and gate.created_facts %}
    {# The views on the old table may have gone with it, and dbt would try to rename them. #}
    {% do adapter.cache_dropped(existing) %}
    {% do adapter.cache_added(relation) %}
  {% endif %}
  {% do write(gate.statements | join(';\n\n')) %}

  {# Raised after the commit: the stop is on record, and the good batches beside it are in. #}
  {% if outcome.stopped %}
    {% do exceptions.raise_compiler_error(outcome.message) %}
  {% endif %}
  {{ run_hooks(post_hooks, inside_transaction=false) if post_hooks }}

  {% do store_raw_result('main', message=outcome.message, code='ROUTE', rows_affected=outcome.loaded) %}
  {{ return({'relations': [relation]}) }}
{% endmaterialization %}
