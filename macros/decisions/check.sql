{# Counts what a gate would find in a model's rows, as if it had never run. It writes work tables only. #}
{% macro check(name, model_sql) %}
  {% set stored = qgate.begin_reading(qgate.readable(qgate.find_gate(name))) %}
  {% set meta = dict(stored.meta or {}, bases=[{'number': 1}], rule_versions={}) %}
  {% set gate = qgate.bind_gate(dict(qgate.without_state(stored), meta=meta, has={}, last_seq=0, last_take=0, recheck=0,
    when_gone='keep'), qgate.describe(model_sql)) %}
  {% set reading = qgate.read_batches(gate, model_sql, true) %}
  {% set untested = [] %}
  {% for batch in reading.batches %}{% do untested.append(dict(batch, is_tested=false)) %}{% endfor %}
  {% set plan = qgate.route(gate, qgate.feed(model=reading.model, in_model=reading.in_model, batches=untested)) %}

  {% set result = {'rows': plan.batches | sum(attribute='rows'), 'failed': plan.batches | sum(attribute='failed'),
    'reasons': {}, 'warnings': {}, 'stops': [], 'changed_rules': qgate._changed_rules(stored, gate, plan)} %}
  {% for batch in plan.batches %}
    {% do batch.update(is_tested=true) %}
    {% for kind in ('reasons', 'warnings') %}
      {% for reason, count in batch[kind].items() %}
        {% do result[kind].update({reason: result[kind].get(reason, 0) + count}) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% for stop in qgate.find_stops(dict(gate, unique_rules=[]), plan.batches) %}
    {% do result.stops.append({'batch': stop.batches[0].batch, 'cause': stop.cause}) %}
  {% endfor %}
  {% do qgate.commit(gate) %}
  {{ return(dict(result, reasons=dict(result.reasons | dictsort(by='value', reverse=true)))) }}
{% endmacro %}

{# For each rule that is new or edited since the last run: how many `rows` and `facts` it would hold that have no
   entry. #}
{% macro _changed_rules(stored, gate, plan) %}
  {% set last = stored.meta.rule_versions.get(stored.meta.judged_version) if stored.meta else none %}
  {% set changed = {} %}
  {% for check in gate.checks if last and check.severity != 'warn' and last.get(check.name) != check.version %}
    {% do changed.update({check.name: {'rows': 0, 'facts': 0}}) %}
  {% endfor %}
  {% if changed and plan.fates %}
    {% set sql %}
      select part.value as reason, count(*) as total from {{ plan.fates }} f {{ qgate.join_parts('f.reasons') }}
      where f.new_state = 'held'
        and not {{ qgate.is_among('f.fingerprint', 'select fingerprint from ' ~ stored.state.entries
        ~ " e where state not in ('superseded', 'released', 'withdrawn')") }}
      group by 1
    {% endset %}
    {% for row in qgate.rows_of(sql) if row.reason in changed %}
      {% do changed[row.reason].update(rows=row.total | int) %}
    {% endfor %}
  {% endif %}
  {% set facts = qgate.judgeable_facts(stored) if changed else {} %}
  {% for row in (qgate.rows_of(qgate.rule_breaks(facts.gate)) if facts.gate else []) if row.reason in changed %}
    {% do changed[row.reason].update(facts=row.total | int) %}
  {% endfor %}
  {{ return(changed) }}
{% endmacro %}
