{% materialization qgate, default %}
  {% set relation = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(this) %}
  {% set located = dict(qgate.locate(model), has_hooks=true, has_contract=config.get('contract').enforced) %}
  {% set partial = qgate.partial_view() %}

  {# dbt compiles each of its macros when it is first called, so those with nothing to do are not called. #}
  {{ run_hooks(pre_hooks, inside_transaction=false) if pre_hooks }}
  {% set started = located if partial else qgate.start_run(located) %}
  {{ run_hooks(pre_hooks, inside_transaction=true) if pre_hooks }}
  {% if config.get('sql_header') %}
    {% do qgate.run_sql(started, config.get('sql_header')) %}
  {% endif %}

  {% if partial %}
    {% set outcome = qgate.outline_fact_table(started, sql, existing) %}
  {% else %}
    {% set settings = qgate.tune(started) %}
    {% set outcome = qgate.run(started, sql, should_full_refresh()) %}
    {% do qgate.drop_work(started) %}{# Before a hook can commit them. #}
    {% set reports_later = qgate.refresh_reports(outcome.gate) %}
    {% do qgate.untune(settings) %}
  {% endif %}
  {% set gate = outcome.gate %}

  {% set grants = config.get('grants') %}
  {% do apply_grants(relation, grants, should_revoke=should_revoke(existing, full_refresh_mode=false)) if grants %}
  {% do persist_docs(relation, model) if config.get('persist_docs') %}
  {% do create_indexes(relation) if outcome.created and config.get('indexes') %}
  {{ run_hooks(post_hooks, inside_transaction=true) if post_hooks }}
  {% do qgate.commit(gate) %}
  {% do qgate.erase_resent_rows(gate, sql) if outcome.erases_later %}
  {% do qgate.refresh_reports(gate, committed=true) if reports_later %}
  {% if existing and outcome.created %}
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
