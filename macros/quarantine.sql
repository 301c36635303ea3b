{# The body of a quarantine model: a view of a gate's open entries. `raw=true` adds the raw columns, NULL once they have
   expired. #}
{% macro quarantine(fact, raw=false) %}
  {{ config(materialized='view') }}
  {% if not execute %}
    {{ return('select 1 as entry_id') }}
  {% endif %}
  {# `fact` only orders the DAG: under --defer it points at another target, whose state is not ours. #}
  {% set gates = qgate.gate_nodes() | selectattr('unique_id', 'in', model.depends_on.nodes) | list %}
  {% if gates | length > 1 %}
    {% set gates = gates | selectattr('alias', 'eq', fact.identifier) | list %}
  {% endif %}
  {% if not gates %}
    {% do exceptions.raise_compiler_error(
      model.name ~ ': qgate.quarantine needs the ref() of a gated model, and this one has no gate.') %}
  {% endif %}
  {% set gate = dict(qgate.readable(qgate.locate(gates[0])), now=qgate.current_moment()) %}
  {% set own = ['entry_id', 'state', 'reasons', 'age_runs', 'would_pass', 'batch', 'row_index', 'labels', 'fingerprint',
    'operator', 'created_at'] %}
  {% set described = gate.meta.described or [] if raw and gate.meta else [] %}
  {% set raw_columns = described | map(attribute='name') | list %}
  {% set masked = qgate._masked_names(gate, described) if described and gate.mask else [] %}
  select e.{{ own | join(', e.') }}
    {%- for name in raw_columns %},
    {{ 'r.' ~ qgate.quote(name) if name not in masked else 'case when r.'
      ~ (qgate.quote(name) if name == '_malformed' else 'qgate_entry_id') ~ ' is not null then '
      ~ qgate.literal(qgate.mask_mark()) ~ ' end' }}
      as {{ qgate.quote('raw_' ~ name if name | lower in own else name) }}
    {%- endfor %}
  from {{ qgate.entries_with_age(gate) }} e
  {%- if raw_columns %}
  left join {{ gate.state.raw }} r on r.qgate_entry_id = e.entry_id{% if gate.retention %}
    and not {{ qgate.has_expired(gate) }}{% endif %}
  {%- endif %}
  where e.is_open = 1
{% endmacro %}

{% macro _masked_names(gate, described) %}
  {% set bound = qgate.bind(gate.spec, described) %}
  {% for name in gate.mask if name in bound.missing and flags.WHICH in ('run', 'build', 'retry') %}
    {% do qgate.run_first(gate, '`mask` names ' ~ name ~ ', which its last run did not have') %}
  {% endfor %}
  {{ return(bound.columns | selectattr('is_masked') | map(attribute='name') | list) }}
{% endmacro %}
