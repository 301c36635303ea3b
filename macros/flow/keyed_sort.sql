{#
  Most rows of a keyed gate need neither reasons nor a fingerprint, and are never copied. This finds the others:

    changed   the input without the keys whose rows the facts have as they are, and that have no entry
    doubtful  of those, the rows that may fail, share their key, or have a key with a past

  What is changed and not doubtful is `plain`: it goes straight into the fact table.
#}
{% macro sort_keyed_rows(gate, input, corrections) %}
  {# An entry whose key was deleted is known by fingerprint only, and a key that may be all NULL cannot show a match. #}
  {% if gate.has.keyless_entries or not gate.key_columns | rejectattr('optional') | list %}
    {{ return({'doubtful': input}) }}
  {% endif %}
  {% set key = qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  {% set touched = qgate.work(gate, 'touched', qgate._touched_keys(gate, input, key), index='row_key') if gate.facts else none %}
  {% set changed = input %}
  {% if touched %}
    {% set changed = qgate.work(gate, 'changed',
      'select i.* from ' ~ input ~ ' i left join ' ~ touched ~ ' t on t.row_key = ' ~ key
      ~ ' where t.row_key is not null or ' ~ key ~ ' is null') %}
  {% endif %}

  {% set contested %}
    select {{ key }} as row_key from {{ changed }} i group by 1 having count(*) > 1
    {% if touched %}
      union select row_key from {{ touched }} where has_past = 1
    {% elif gate.has.entries %}
      union select row_key from {{ gate.state.entries }}
    {% endif %}
    {% if corrections %}
      union select row_key from {{ qgate.judged_rows(gate, corrections) }} c
    {% endif %}
  {% endset %}
  {% set contested = qgate.work(gate, 'contested', contested, index='row_key') %}
  {% set any_contested = qgate.rows_of('select 1 as found from ' ~ contested ~ ' where row_key is not null limit 1') %}

  {% set doubtful -%}
    (select i.* from {{ changed }} i
     {%- if any_contested %} left join {{ contested }} c on c.row_key = {{ key }}{% endif %}
     where {% if any_contested %}c.row_key is not null or {% endif %}not ({{ qgate.surely_passes(gate, 'i') }}))
  {%- endset %}
  {{ return({'touched': touched, 'changed': changed, 'doubtful': doubtful, 'input_key': key}) }}
{% endmacro %}

{% macro _touched_keys(gate, input, key) %}
  {% set has_entry = 'exists (select 1 from ' ~ gate.state.entries ~ ' e where e.row_key = ' ~ key ~ ')' %}
  {% set found = 'f.' ~ (gate.key_columns | rejectattr('optional') | first).quoted ~ ' is not null' %}
  select row_key, max(has_past) as has_past
  from (
    select {{ key }} as row_key,
      case when {{ found }} {% if gate.has.entries %} or {{ has_entry }} {% endif %} then 1 else 0 end as has_past
    from {{ input }} i
    left join {{ gate.facts }} f on {{ qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i')) }}
    where not coalesce({{ found }}
      {%- for column in (gate.content + [gate.order_column]) | select | unique(attribute='index') %}
        {%- set own = 'i.' ~ column.quoted %}
        {%- if column.name == '_malformed' %} and {{ own }} is null
        {%- elif column.optional or not column.in_key %} and {{ qgate.surely_same(column, own, 'f.' ~ column.quoted) }}
        {%- endif %}
      {%- endfor %}, false)
      {% if gate.has.entries %} or {{ has_entry }} {% endif %}
  ) touched
  group by row_key
{% endmacro %}

{% macro plain_rows(plan) -%}
  (select i.* from {{ plan.changed }} i
   where {{ plan.input_key }} is not null
     and not exists (select 1 from {{ plan.rows }} d where d.row_key = {{ plan.input_key }}))
{%- endmacro %}
