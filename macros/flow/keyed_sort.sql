{#
  Most rows of a keyed gate need neither reasons nor a fingerprint. This finds the others:

    changed   the input without the keys whose rows the facts have as they are, and that have no entry
    doubtful  of those, the rows that may fail, share their key, have an entry, or may be older than the fact

  What is changed and not doubtful is `plain`: it goes straight into the fact table. A first load copies no good row.
  `facts` has at least the facts of the changed keys, and is none if there are none.
#}
{% macro sort_keyed_rows(gate, input, batches, corrections) %}
  {# An entry whose key was deleted is known by fingerprint only, and a key that may be all NULL cannot show a match. #}
  {% if gate.has.keyless_entries or not gate.key_columns | rejectattr('optional') | list %}
    {{ return({'doubtful': input}) }}
  {% endif %}
  {% set key = qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  {% set sorted = {'changed': input, 'input_key': key} %}
  {% if gate.facts %}
    {% set facts = qgate.narrowed(gate, input ~ ' i', batches | sum(attribute='rows'), qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i'))) %}
    {% set differing = qgate.work(gate, 'differing', qgate._differing_rows(dict(gate, facts=facts), input, batches, key)) %}
    {% do sorted.update(changed=differing, compared=true, updates=qgate.any_rows(differing ~ ' where qgate_found = 1')) %}
    {% do sorted.update(facts=facts if sorted.updates else none) if not corrections %}
  {% endif %}
  {% if sorted.updates %}
    {# A row that equals its fact matters after all when another version of its key came with it. #}
    {% set keys = qgate.work(gate, 'keys', 'select distinct ' ~ key ~ ' as row_key from ' ~ differing ~ ' i', index='row_key') %}
    {% do sorted.update(changed=qgate.work(gate, 'changed',
      'select i.* from ' ~ input ~ ' i left join ' ~ keys ~ ' k on k.row_key = ' ~ key ~ ' where k.row_key is not null or ' ~ key ~ ' is null')) %}
  {% endif %}

  {# Rows that may break a `unique` rule are among the contested, unless it is a correction that they repeat. #}
  {% set screened = qgate.screened(gate, sorted.changed, repeats_found=not corrections) %}
  {% set contested = qgate._contested_keys(gate, sorted.changed, differing, key, corrections) %}
  {% set doubtful -%}
    (select i.* from {{ screened.rows }} i
     {%- if contested %} left join {{ contested }} c on c.bucket = {{ qgate.dialect().bucket.format(key) }}{% endif %}
     where {% if contested %}c.bucket is not null or {% endif %}not ({{ screened.passes }}))
  {%- endset %}
  {{ return(dict(sorted, doubtful=doubtful)) }}
{% endmacro %}

{# The keys that come twice, have a past or share a `unique` value, as a work table of their buckets, or none.
   Another key in such a bucket is only judged in full. #}
{% macro _contested_keys(gate, changed, differing, key, corrections) %}
  {% set sql = qgate.dialect() %}
  {% set buckets %}
    select bucket from (select {{ sql.bucket.format(key) }} as bucket from {{ changed }} i {{ sql.before_grouping }}) b
    group by 1 having count(*) > 1
    {% if differing %}
      union select {{ sql.bucket.format(key) }} from {{ differing }} i where qgate_contested = 1
    {% elif gate.has.entries %}
      union select {{ sql.bucket.format('row_key') }} from {{ gate.state.entries }}
    {% endif %}
    {% for rule in gate.unique_rules %}
      union {{ qgate._sharing_a_value(gate, rule, changed, sql.bucket.format(key)) }}
    {% endfor %}
    {% if corrections %}
      union select {{ sql.bucket.format('row_key') }} from {{ qgate.judged_rows(gate, corrections) }} c
    {% endif %}
  {% endset %}
  {% set typed = qgate.as_text('bucket') if sql.dynamic_types else 'bucket' %}
  {{ return(qgate.work_unless_empty(gate, 'contested', 'select ' ~ typed ~ ' as bucket from (' ~ buckets ~ ') c where bucket is not null', 'bucket')) }}
{% endmacro %}

{% macro _sharing_a_value(gate, rule, changed, bucket) %}
  {% set names, values, equal = [], [], [] %}
  {% for column in gate.columns if column.names | select('in', rule.columns) | list %}
    {% do names.append(column.quoted) %}
    {% do values.append(qgate.value_of_raw(column, qgate.raw(column, 'i.' ~ column.quoted)) ~ ' as ' ~ column.quoted) %}
    {% do equal.append('other.{0} = own.{0}'.format(column.quoted)) %}
  {% endfor %}
  {% set own = '(select ' ~ bucket ~ ' as qgate_bucket, ' ~ values | join(', ') ~ ' from ' ~ changed ~ ' i ' ~ qgate.dialect().evaluate_once ~ ') own' %}
  {% set repeated = '(select {0} from {1} group by {0} having count(*) > 1)'.format(names | join(', '), own) %}
  {% for others in [repeated, gate.facts] | select %}
    {{ 'union' if not loop.first }} select own.qgate_bucket from {{ own }} join {{ others }} other on {{ equal | join(' and ') }}
  {% endfor %}
{% endmacro %}

{% macro _differing_rows(gate, input, batches, key) %}
  {% set has_entry = qgate.dialect().found_in.format(key, 'row_key', gate.state.entries) if gate.has.entries else '1 = 0' %}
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

{% macro beside_facts(gate, sorted) %}
  {{ return(dict(gate, facts=sorted.get('facts', gate.facts))) }}
{% endmacro %}

{% macro plain_rows(plan) -%}
  (select i.* from {{ plan.changed }} i left join {{ plan.rows }} d on d.row_key = {{ plan.input_key }}
   where d.row_key is null and {{ plan.input_key }} is not null)
{%- endmacro %}

{% macro post_plain_rows(gate, plan) %}
  {% set rows -%}
    (select {% for column in gate.fact_columns %}{{ qgate.sure_value(column, 'p.' ~ column.quoted) }} as v{{ column.index }}{{ ', ' if not loop.last }}{% endfor %}
     from {{ qgate.plain_rows(plan) }} p)
  {%- endset %}
  {{ return(qgate.post_rows(qgate.beside_facts(gate, plan), rows)) }}
{% endmacro %}
