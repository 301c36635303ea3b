{#
  Most rows of a keyed gate need neither reasons nor a fingerprint. This finds the others:

    changed   the input without the keys whose rows the facts have as they are, and that have no entry
    doubtful  of those, the rows that may fail, share their key, have an entry, or may be older than the fact

  What is changed and not doubtful is `plain`: it goes straight into the fact table. A first load copies no good row.
#}
{% macro sort_keyed_rows(gate, input, batches, corrections) %}
  {# An entry whose key was deleted is known by fingerprint only, and a key that may be all NULL cannot show a match. #}
  {% if gate.has.keyless_entries or not gate.key_columns | rejectattr('optional') | list %}
    {{ return({'doubtful': input}) }}
  {% endif %}
  {% set key = qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  {% set sorted = {'changed': input, 'input_key': key} %}
  {% if gate.facts %}
    {% set differing = qgate.work(gate, 'differing', qgate._differing_rows(gate, input, batches, key)) %}
    {% do sorted.update(changed=differing, compared=true, updates=qgate.any_rows(differing ~ ' where qgate_found = 1')) %}
  {% endif %}
  {% if sorted.updates %}
    {# A row that equals its fact matters after all when another version of its key came with it. #}
    {% set keys = qgate.work(gate, 'keys', 'select distinct ' ~ key ~ ' as row_key from ' ~ differing ~ ' i', index='row_key') %}
    {% do sorted.update(changed=qgate.work(gate, 'changed',
      'select i.* from ' ~ input ~ ' i left join ' ~ keys ~ ' k on k.row_key = ' ~ key ~ ' where k.row_key is not null or ' ~ key ~ ' is null')) %}
  {% endif %}

  {% set contested %}
    select {{ key }} as row_key from {{ sorted.changed }} i group by 1 having count(*) > 1
    {% if gate.facts %}
      union select {{ key }} from {{ differing }} i where qgate_contested = 1
    {% elif gate.has.entries %}
      union select row_key from {{ gate.state.entries }}
    {% endif %}
    {% if corrections %}
      union select row_key from {{ qgate.judged_rows(gate, corrections) }} c
    {% endif %}
  {% endset %}
  {% set contested = qgate.work(gate, 'contested', 'select ' ~ qgate.as_text('row_key') ~ ' as row_key from (' ~ contested ~ ') c', index='row_key') %}
  {% set any_contested = qgate.any_rows(contested ~ ' where row_key is not null') %}

  {% set doubtful -%}
    (select i.* from {{ sorted.changed }} i
     {%- if any_contested %} left join {{ contested }} c on c.row_key = {{ key }}{% endif %}
     where {% if any_contested %}c.row_key is not null or {% endif %}not ({{ qgate.surely_passes(gate, 'i') }}))
  {%- endset %}
  {{ return(dict(sorted, doubtful=doubtful)) }}
{% endmacro %}

{% macro _differing_rows(gate, input, batches, key) %}
  {% set has_entry = 'exists (select 1 from ' ~ gate.state.entries ~ ' e where e.row_key = ' ~ key ~ ')' if gate.has.entries else '1 = 0' %}
  {% set found = 'f.' ~ (gate.key_columns | rejectattr('optional') | first).quoted ~ ' is not null' %}
  {% set order = gate.order_column %}
  {% set surely_newer = '1 = 0' if qgate.out_of_order(gate, batches) or qgate.order_is_ignored(gate)
    else qgate.value(order, 'i.' ~ order.quoted) ~ ' >= f.' ~ order.quoted if order else '1 = 1' %}
  select i.*, case when {{ found }} then 1 else 0 end as qgate_found,
    case when {{ has_entry }} then 1 when not {{ found }} or {{ surely_newer }} then 0 else 1 end as qgate_contested
  from {{ input }} i
  left join {{ gate.facts }} f on {{ qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i')) }}
  where case when {{ found }}
    {%- for column in (gate.content + [order]) | select | unique(attribute='index') %}
      {%- set own = 'i.' ~ column.quoted %}
      {%- if column.name == '_malformed' %} and {{ own }} is null
      {%- elif column.optional or not column.in_key %}
      and {{ qgate.surely_same(column, own, 'f.' ~ column.quoted) }}
      {%- endif %}
    {%- endfor %}
    then {{ has_entry }} else true end
{% endmacro %}

{% macro plain_rows(plan) -%}
  (select i.* from {{ plan.changed }} i
   where {{ plan.input_key }} is not null
     and not exists (select 1 from {{ plan.rows }} d where d.row_key = {{ plan.input_key }}))
{%- endmacro %}

{% macro post_plain_rows(gate, plan) %}
  {% set rows -%}
    (select {% for column in gate.fact_columns %}{{ qgate.sure_value(column, 'p.' ~ column.quoted) }} as v{{ column.index }}{{ ', ' if not loop.last }}{% endfor %}
     from {{ qgate.plain_rows(plan) }} p)
  {%- endset %}
  {{ return(qgate.post_rows(gate if plan.updates else dict(gate, facts=none), rows)) }}
{% endmacro %}
