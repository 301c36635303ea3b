{#
  The report models. They do not ref() the gates: one stopped gate would make dbt skip them, and a disabled or
  private one would fail the parse. Instead a view reads state that it makes sure of, and a table is kept up by
  each run.
#}

{% macro _report_query(name, gate) %}
  {{ return({
    'qgate_status': qgate.status_query, 'qgate_runs': qgate.runs_query, 'qgate_reasons': qgate.reasons_query,
    'qgate_review_metrics': qgate.review_metrics_query, 'qgate_review_days': qgate.review_days_query}[name](gate)) }}
{% endmacro %}

{# The body of a report model: its query over every gate. #}
{% macro report() %}
  {% do config(materialized=adapter.dispatch('qgate_report_materialization', 'qgate')()) %}
  {% if not execute %}
    {{ return('select 1 as gate') }}
  {% endif %}
  {% set building = flags.WHICH in ('run', 'build', 'retry') and not qgate.partial_view()
    and model.resource_type == 'model' %}
  {% set is_view = building and not qgate._is_table(model, this.schema) %}
  {% set queries = [] %}
  {% for node in qgate.gate_nodes() %}
    {# A report may be built before a gate of the same run, which would migrate its state. #}
    {% set opened = qgate.migrated if building and node.unique_id in selected_resources else qgate.with_meta %}
    {% set gate = opened(qgate.locate(node)) %}
    {% do qgate.create_empty_state(gate) if is_view and not gate.meta %}
    {% set gate = gate if is_view or gate.meta else qgate.without_state(gate) %}
    {% do queries.append('select * from (' ~ qgate._report_query(model.name, gate) ~ ') g') %}
  {% else %}
    {% set nothing = qgate.without_state({'name': '', 'max_age_runs': 0, 'home': this, 'prefix': 'qgate_no_'}) %}
    {% do queries.append('select * from (' ~ qgate._report_query(model.name, nothing) ~ ') g where 1 = 0') %}
  {% endfor %}
  {% do qgate.checkpoint() %}
  {{ return(queries | join('\nunion all\n')) }}
{% endmacro %}

{% macro default__qgate_report_materialization() %}{{ return('view') }}{% endmacro %}

{# A SQLite view cannot read another schema. #}
{% materialization qgate_report, adapter='sqlite' %}
  {{ return(
    dbt.materialization_table_sqlite() if qgate._is_table(model, this.schema) else dbt.materialization_view_sqlite()) }}
{% endmaterialization %}

{% macro _is_table(node, schema) %}
  {% if node.config.materialized == 'qgate_report' %}
    {{ return(qgate.gate_nodes() | rejectattr('schema', 'eq', schema) | list | length > 0) }}
  {% endif %}
  {{ return(node.config.materialized in ('table', 'incremental')) }}
{% endmacro %}

{# Replaces a gate's rows in each report that is a table, in the run's own transaction if that can write to it.
   Returns those that it cannot. #}
{% macro refresh_reports(gate, committed=false) %}
  {% set put_off = [] %}
  {% for name in ['status', 'runs', 'reasons', 'review_metrics', 'review_days'] %}
    {% set report = graph.nodes.get('model.qgate.qgate_' ~ name) %}
    {# Another thread may be replacing the table. #}
    {% set contested = report and report.unique_id in selected_resources
      and (invocation_args_dict.get('threads') or target.threads) > 1 %}
    {% if report and not contested and qgate._is_table(report, report.schema) %}
      {% set table = api.Relation.create(database=report.database, schema=report.schema, identifier=report.alias) %}
      {% if qgate.is_apart(gate, table) != committed %}
        {% do put_off.append(name) %}
      {% elif qgate.existing_tables(table, [report.alias]).get(report.alias | lower) == 'table' %}
        {% do qgate.execute_all(gate, qgate.replica_identity(table) + [
          'delete from ' ~ table ~ ' where gate = ' ~ qgate.literal(gate.name),
          'insert into ' ~ table ~ ' ' ~ qgate._report_query(report.name, gate)]) %}
        {% do qgate.checkpoint() if committed %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {{ return(put_off) }}
{% endmacro %}
