{# Keys that the fact table repeats, and facts that break today's rules without a waiver. It counts, and shows no
   value. #}
{% macro _broken_facts(gate) %}
  {# Under --empty and --sample the tables that rules refer to lack rows. #}
  {% set facts = {} if qgate.partial_view() else qgate.judgeable_facts(gate) %}
  {% if facts.missing %}
    {{ return([
      'select '
      ~ qgate.literal(
        'expectations.yml names ' ~ facts.missing | unique | join(', ')
        ~ ', which the fact table lacks, so its rows cannot be judged. Run the gate first: qgate run ' ~ gate.name)
      ~ ' as problem']) }}
  {% elif not facts.gate %}
    {{ return([]) }}
  {% endif %}
  {% set problem = qgate._sentence(
    'facts that break {} without a waiver: {}. Correct the rule or, to move them to quarantine: qgate evict {}',
    ['reason', 'total', qgate.literal(gate.name)]) %}
  {{ return(
    ([qgate._repeated_keys(facts.gate)] if gate.key else [])
    + [qgate.rule_breaks(facts.gate, problem ~ ' as problem')]) }}
{% endmacro %}

{# {gate}, bound to the fact table; or the {missing} columns that rules name; or nothing before the first run. #}
{% macro judgeable_facts(gate) %}
  {% if not (gate.meta and gate.meta.described and qgate.kind_of_relation(gate.relation)) %}
    {{ return({}) }}
  {% endif %}
  {% set described = qgate.describe('select * from ' ~ gate.relation) %}
  {% set missing = qgate.bind(gate.spec, described).missing %}
  {{ return({'missing': missing} if missing else {'gate': qgate.gate_over_facts(gate, described)}) }}
{% endmacro %}

{% macro _repeated_keys(facts) %}
  select {{ qgate._sentence(
    'repeated keys in the fact table: {}. Something else wrote to it, or `key` changed. Delete the extra rows, or: '
      'qgate run {}',
    ['total', qgate.literal(facts.name)]) }} as problem
  from (
    select count(*) as total from (
      select 1 as repeated from {{ facts.relation }} f
      group by {{ facts.key_columns | map(attribute='quoted') | join(', ') }} having count(*) > 1
    ) k
  ) c where total > 0
{% endmacro %}

{# A query over each `reason` that facts break, and their `total`. It has WITH steps, since SQLite's parser allows
   little nesting and the judging query needs most of it. #}
{% macro rule_breaks(facts, selected='reason, total') %}
  {% set has_waivers = qgate.any_rows(facts.state.corrections ~ " c where qgate_waived <> ''") %}
  {% set unique = facts.unique_rules | rejectattr('severity', 'eq', 'warn') | list %}
  {% set cells = qgate.model_raw(facts, 'f') %}
  with qgate_suspects as ({{ 'select * from ' ~ facts.relation if unique else qgate.suspect_facts(facts, facts) }}),
  qgate_rows as ({{ qgate.rows_of_facts(dict(facts, has={'marks': true, 'patches': true}), 'qgate_suspects',
    cells=cells) if has_waivers
    else qgate.raw_rows(cells, {}, 'qgate_suspects f') }}),
  qgate_verdicts as ({{ qgate.judged(facts, 'qgate_rows', ['waivers']) }}),
  qgate_breaks as (
    select part.value as reason, j.total
    from (select reasons, count(*) as total from qgate_verdicts where reasons is not null group by reasons) j
    {{ qgate.join_parts('j.reasons') }}
    {% for rule in facts.unique_rules %}{% if rule in unique %}
    union all
    select {{ qgate.literal(rule.name) }}, count(*) from qgate_verdicts
    where claim_{{ loop.index }} is not null and not {{ qgate.has_reason('waivers', rule.name) }}
    group by claim_{{ loop.index }} having count(*) > 1
    {% endif %}{% endfor %}
  )
  select {{ selected }} from (select reason, sum(total) as total from qgate_breaks group by reason) b
{% endmacro %}
