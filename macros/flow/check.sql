{# Counts what a gate would find in a model's rows, as if it had never run. It writes work tables only. #}
{% macro check(name, model_sql) %}
  {% set gate = qgate.find_gate(name) %}
  {% do qgate.bind_gate(gate, qgate.describe(model_sql)) %}
  {% do qgate.without_state(gate) %}
  {% do gate.update(has={}, bases=[{'number': 1}], last_seq=0, clock=0) %}
  {% do qgate.begin_reading(gate) %}
  {% set model_sql = qgate.read_once(gate, model_sql) %}
  {% set source = qgate.source_batches(gate, model_sql) %}
  {% for batch in source %}
    {% do batch.update(seq=loop.index, take=loop.index, horizon=0, rows=batch.source_rows) %}
  {% endfor %}
  {% set plan = qgate.route(gate, qgate.batch_input(gate, model_sql, source, source, []), source) %}

  {% set result = {'rows': source | sum(attribute='rows'), 'reasons': {}, 'warnings': {}, 'stops': []} %}
  {% do result.update(failed=qgate.rows_of('select count(all_reasons) as total from ' ~ plan.fates)[0].total | int) %}
  {% set named %}
    select 0 as seq, 'reasons' as kind, all_reasons as names from {{ plan.fates }} where all_reasons is not null
    union all select 0, 'warnings', warnings from {{ plan.fates }} where warnings is not null
  {% endset %}
  {% for row in qgate.count_reasons(gate, named) %}
    {% do result[row.kind].update({row.reason: row.total | int}) %}
  {% endfor %}
  {% for batch in source if qgate.stop_cause(gate, batch) %}
    {% do result.stops.append({'batch': batch.batch, 'cause': qgate.stop_cause(gate, batch)}) %}
  {% endfor %}
  {% do qgate.commit(gate) %}
  {{ return(result) }}
{% endmacro %}
