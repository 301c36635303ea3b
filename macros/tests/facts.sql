{# Keys that the fact table repeats, and facts that break today's rules without a waiver. It counts, and shows no value. #}
{% macro _broken_facts(gate) %}
  {% set has_run = gate.meta and gate.meta.described and gate.relation.identifier | lower in gate.tables %}
  {# Under --empty and --sample the tables that rules refer to lack rows. #}
  {% if qgate.partial_view() or not has_run %}
    {{ return([]) }}
  {% endif %}
  {% set described = qgate.describe('select * from ' ~ gate.relation) %}
  {% set facts = dict(gate, spec=qgate._spec_for_facts(gate.spec), stamp=none) %}
  {% set missing = qgate.bind(facts.spec, described).missing + qgate.bind(gate.spec, gate.meta.described).missing %}
  {% if missing %}
    {{ return(['select ' ~ qgate.literal('expectations.yml names ' ~ missing | unique | join(', ')
      ~ ', which the fact table lacks, so its rows cannot be judged. Run the gate first: qgate run ' ~ gate.name) ~ ' as problem']) }}
  {% endif %}
  {% do qgate.bind_gate(facts, described) %}
  {% set checks = facts.checks | rejectattr('severity', 'eq', 'warn') | list %}
  {{ return(([qgate._repeated_keys(facts)] if gate.key else []) + ([qgate._rule_breaks(gate, facts, checks)] if checks else [])) }}
{% endmacro %}

{# Facts hold converted values, so the spellings that a column declares do not apply to them. #}
{% macro _spec_for_facts(spec) %}
  {% set columns = {} %}
  {% for name, settings in spec.columns.items() %}
    {% set kept = ['type', 'optional'] + (['missing'] if settings.get('type', 'text') == 'text' else []) %}
    {% do columns.update({name: dict(settings.items() | selectattr('0', 'in', kept))}) %}
  {% endfor %}
  {{ return(dict(spec, columns=columns)) }}
{% endmacro %}

{% macro _repeated_keys(facts) %}
  select {{ qgate._sentence(
    'repeated keys in the fact table: {}. Something else wrote to it, or the key changed. To rebuild it: dbt run --full-refresh --select {}',
    ['total', qgate.literal(facts.name)]) }} as problem
  from (
    select count(*) as total from (
      select 1 as repeated from {{ facts.relation }} f
      group by {{ facts.key_columns | map(attribute='quoted') | join(', ') }} having count(*) > 1
    ) k
  ) c where total > 0
{% endmacro %}

{# In WITH steps, since SQLite's parser allows little nesting and the judging query needs most of it. #}
{% macro _rule_breaks(gate, facts, checks) %}
  {% set waived = gate.state.corrections ~ " c where c.qgate_waived <> ''" %}
  {% set has_waivers = qgate.any_rows(waived) %}
  {% set names, waives = [], {} %}
  {% for check in checks %}
    {% do names.append([qgate.literal(check.name), loop.index]) %}
    {% do waives.update({check.name: 'waives_' ~ loop.index}) if has_waivers %}
  {% endfor %}
  {% set carry = waives.values() | list %}
  {% set screened = qgate.screened(facts, facts.relation) %}
  with qgate_doubtful as (
    select {{ qgate.model_raw(facts.columns, 'i') }}, {% for column in facts.columns %}i.{{ column.quoted }} as v{{ column.index }}, {% endfor %}0 as seq
    from {{ screened.rows }} i where not {{ screened.passes }}
  ),
  {%- if has_waivers %}
  {{ qgate._with_waivers(gate, facts, waived, waives) }}
  {%- endif %}
  qgate_verdicts as ({{ qgate.judged(facts, 'qgate_waived' if has_waivers else 'qgate_doubtful', carry) }})
  select {{ qgate._sentence(
    'facts that break {} without a waiver: {}. Correct the rule or, to move them to quarantine: dbt run --full-refresh --select {}',
    ['c.reason', 'sum(j.total)', qgate.literal(facts.name)]) }} as problem
  from (
    select {{ (['reasons'] + carry) | join(', ') }}, count(*) as total from qgate_verdicts
    where reasons is not null group by {{ (['reasons'] + carry) | join(', ') }}
  ) j
  join {{ qgate.inline_rows(['reason', 'place'], names) }} c on {{ qgate.position_of("',' || c.reason || ','", "',' || j.reasons || ','") }} > 0
  {%- if has_waivers %}
  where coalesce(case c.place {% for name in carry %}when {{ loop.index }} then j.{{ name }} {% endfor %}end, 0) = 0
  {%- endif %}
  group by c.reason
{% endmacro %}

{# The steps up to `qgate_waived`: the doubtful facts, with a flag for each check. A waiver covers the row that was
   restored and no later version of its key, so it is matched by content. #}
{% macro _with_waivers(gate, facts, waived, waives) %}
  {% do qgate.bind_gate(gate, gate.meta.described) %}
  {% set content, stored, alone = [], [], [] %}
  {% for column in gate.content if column.name | lower in facts.named %}
    {% do content.append(column) %}
    {% do stored.append(facts.named[column.name | lower]) %}
  {% endfor %}
  {% for rule in facts.rules if rule.type == 'unique' and rule.name in waives %}
    {% do alone.append('w.' ~ waives[rule.name] ~ ' = 1') %}
  {% endfor %}
  qgate_restored as (
    select {{ qgate.stored_raw(gate, 'c') }},
      {% for column in content %}{{ qgate.value_of_raw(column, 'c.' ~ column.quoted) }} as v{{ column.index }}, {% endfor %}c.qgate_waived
    from {{ waived }}
  ),
  qgate_waivers as (
    select {{ qgate.fingerprint(content, 'c') }} as fingerprint
      {%- for reason, flag in waives.items() %},
      max(case when {{ qgate.has_reason('c.qgate_waived', reason) }} then 1 else 0 end) as {{ flag }}
      {%- endfor %}
    from qgate_restored c group by 1
  ),
  qgate_waived as (
    {# A row whose `unique` was waived is judged in a batch of its own, so that it does not fail the row that it repeats. #}
    select {{ qgate.numbered(facts.columns, 'f.r') | join(', ') }}, w.{{ waives.values() | join(', w.') }},
      {{ 'case when ' ~ alone | join(' or ') ~ ' then row_number() over () else 0 end' if alone else 0 }} as seq
    from qgate_doubtful f left join qgate_waivers w on w.fingerprint = {{ qgate.fingerprint(stored, 'f') }}
  ),
{% endmacro %}
