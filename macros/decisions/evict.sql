{# Moves the facts that break today's rules to quarantine, and commits. Returns how many, and their `reasons`. #}
{% macro evict(gate, operator, note, dry_run) %}
  {% set result = {'evicted': 0, 'reasons': {}} %}
  {% if gate.facts %}
    {% set suspects = gate.facts if gate.unique_rules else qgate.work(gate, 'suspects', qgate.suspect_facts(gate)) %}
    {% set keys = '(select ' ~ qgate.key_of_fact(gate, 'f') ~ ' as row_key, 1 as occurrence from ' ~ suspects ~ ' f)'
      if gate.key
      else '(select qgate_print as row_key, qgate_line as occurrence from ' ~ qgate.posted_lines(gate, suspects)
        ~ ' f)' %}
    {% set rows = qgate.work(gate, 'facts', qgate.rows_of_facts(gate, suspects)) %}
    {% set plan = qgate.route(dict(gate, deleted_when=none), qgate.feed(stored=['select * from ' ~ rows ~ ' f'],
      displaced=qgate.work(gate, 'keys', 'select * from ' ~ keys ~ ' k'), operator=operator, note=note)) %}
    {% for row in qgate.rows_of('select part.value as reason, count(*) as total from ' ~ plan.fates ~ ' f '
        ~ qgate.join_parts('f.reasons') ~ ' where f.removes_fact group by 1 order by 2 desc, 1') %}
      {% do result.reasons.update({row.reason: row.total | int}) %}
    {% endfor %}
    {% do result.update(evicted=plan.totals.removals) %}
    {% if result.evicted and not dry_run %}
      {% set meta = dict(qgate.after_unposting(gate.meta),
        has_facts=qgate.has_facts_after(gate, plan), rule_versions=qgate.rule_versions(gate)) %}
      {% do qgate.apply(gate, qgate.plan_writes(gate, plan, gate.clock) + qgate.save_meta(gate, meta)) %}
    {% endif %}
  {% endif %}
  {% do qgate.commit(gate) %}
  {{ return(result) }}
{% endmacro %}

{# The gate bound to its fact table. Facts hold converted values, so the spellings that a column declares apply
   only to the `delivered` columns. #}
{% macro gate_over_facts(gate, described) %}
  {% set columns = {} %}
  {% for name, settings in gate.spec.columns.items() %}
    {% set kept = ['type', 'optional'] + (['missing'] if settings.get('type', 'text') == 'text' else []) %}
    {% do columns.update({name: dict(settings.items() | selectattr('0', 'in', kept))}) %}
  {% endfor %}
  {% set spec = dict(gate.spec, columns=columns, deleted_when=none) %}
  {{ return(dict(qgate.bind_gate(dict(gate, spec=spec, stamp=none, deleted_when=none,
    ignore=gate.ignore + [gate.stamp or '']), described), facts=gate.relation,
    delivered=qgate.bind(gate.spec, gate.meta.described, gate.meta).columns)) }}
{% endmacro %}

{# A query for the facts that the cheap test cannot vouch for. #}
{% macro suspect_facts(gate, over_facts=none) %}
  {% set facts = over_facts or qgate.gate_over_facts(gate, qgate.describe('select * from ' ~ gate.relation)) %}
  {% set screened = qgate.screened(facts, gate.relation) %}
  select {{ qgate.qualified(facts.columns, 'i') | join(', ') }} from {{ screened.rows }} i
  where not {{ screened.passes }}
{% endmacro %}
