{# Judges the open entries again. Returns how many it released. #}
{% macro judge_held_rows(gate) %}
  {% set rules = gate.spec.rules %}
  {% set reads_the_world = rules | selectattr('type', 'in', ('references', 'unique', 'sql')) | list or rules | selectattr('when') | list %}
  {# Any other rule gives a row the same verdict until it is edited. #}
  {% if not gate.has.open_entries or not reads_the_world and gate.meta.judged_version in (none, gate.version) %}
    {{ return(0) }}
  {% endif %}

  {% set held -%}
    (select e.entry_id, e.reasons as held_for, e.rules_version, e.would_pass, e.row_key as own_key, e.ord as own_ord, e.seq as own_seq,
       0 as seq, {{ qgate.stored_raw(gate, 'r') }}
     from {{ gate.state.entries }} e join {{ gate.state.raw }} r on r.qgate_entry_id = e.entry_id
     where e.is_open = 1 and not {{ qgate.has_reason('e.reasons', 'duplicate_key') }})
  {%- endset %}
  {% set sql %}
    select j.entry_id, j.own_key as row_key, {{ qgate.numbered(gate.columns, 'j.v') | join(', ') }},
      case when j.reasons is null then 1 else 0 end as passes, j.would_pass,
      case when j.reasons is null and {{ qgate._held_under_todays_rules(gate) ~ ' and not ' ~ qgate._has_rival(gate) if gate.key else '1 = 0' }}
        then 1 else 0 end as released
    from ({{ qgate.judged(gate, held, ['entry_id', 'held_for', 'rules_version', 'would_pass', 'own_key', 'own_ord', 'own_seq']) }}) j
    where j.reasons is null or j.would_pass = 1
  {% endset %}
  {% set verdicts = qgate.work(gate, 'verdicts', sql) %}
  {% set changed = 'released = 0 and passes <> would_pass' %}
  {% set counts = qgate.rows_of(
    'select count(case when released = 1 then 1 end) as released, count(case when ' ~ changed ~ ' then 1 end) as changed from ' ~ verdicts)[0] %}

  {% set writes = [] %}
  {% if counts.released %}
    {% set released = '(select * from ' ~ verdicts ~ ' where released = 1)' %}
    {% do writes.extend(qgate.log_replaced_orders(gate, released) + qgate.post_rows(gate, released, counts.released)
      + qgate.close_entries(gate, released, 'released')) %}
    {% do gate.update(facts=gate.relation) %}
  {% endif %}
  {% if counts.changed %}
    {% do writes.append(qgate.update_from(gate.state.entries, {'would_pass': 'p.passes'},
      '(select * from ' ~ verdicts ~ ' where ' ~ changed ~ ')', 't.entry_id = p.entry_id')) %}
  {% endif %}
  {% do qgate.apply(gate, writes) %}
  {{ return(counts.released | int) }}
{% endmacro %}

{# Another open entry of its key that is not older: a row that came beside it, or one that a rebuild found. #}
{% macro _has_rival(gate) -%}
  {%- set theirs, own = qgate.stored_ord(gate, 'n.ord'), qgate.stored_ord(gate, 'j.own_ord') -%}
  exists (select 1 from {{ gate.state.entries }} n
    where n.row_key = j.own_key and {{ qgate.unplanned('n.is_open = 1 and n.broken = 0') }} and n.entry_id <> j.entry_id
      and case when {{ theirs }} <> {{ own }} then {{ theirs }} > {{ own }} else n.seq >= j.own_seq end)
{%- endmacro %}

{# Whether each rule that an entry failed is still as it was then. #}
{% macro _held_under_todays_rules(gate) %}
  {% set today = gate.meta.rule_versions[gate.version] %}
  case j.rules_version
  {% for version, rules in gate.meta.rule_versions.items() %}
    when {{ qgate.literal(version) }} then 1 = 1
    {%- for name, rule_version in rules.items() if today.get(name) != rule_version %} and not {{ qgate.has_reason('j.held_for', name) }}{% endfor %}
  {% endfor %}
  end
{% endmacro %}
