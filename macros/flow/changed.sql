{#
  A keyed gate's input beside its facts.

    differing  the rows that the facts do not have as they are, or whose key has an entry; there are `total`, and `found` have a fact
    changed    every row of their keys, with `qgate_found` and the fact's order
    facts      at least the facts of these keys

  Where nearly every key is new, nothing is copied. `familiar` then lists the few others, which are judged in full.
#}
{% macro changed_rows(gate, input, batches, key) %}
  {% set size = batches | sum(attribute='rows') %}
  {% set facts = qgate.narrowed(gate, input ~ ' i', size, qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i'))) %}
  {% set familiar = qgate._few_familiar_keys(dict(gate, facts=facts), input, size, key) %}
  {% if familiar %}
    {{ return({'familiar': familiar, 'facts': facts}) }}
  {% endif %}
  {% set differing = qgate.work(gate, 'differing', qgate._differing_rows(dict(gate, facts=facts), input, batches, key)) %}
  {% set counted = qgate.rows_of('select count(*) as total, coalesce(sum(qgate_found), 0) as found from ' ~ differing)[0] %}
  {% set sorted = {'differing': differing, 'changed': differing, 'facts': facts, 'total': counted.total | int, 'found': counted.found | int} %}
  {% if not sorted.found %}
    {{ return(sorted) }}
  {% endif %}

  {# A row that equals its fact matters after all when another version of its key came with it. And a table that
     was taken over may have a key twice, which doubles its row here. #}
  {% set keys = qgate.work_if_cheap(gate, 'keys', 'select ' ~ key ~ ' as row_key, ' ~ qgate.greatest_order(gate, 'qgate_fact_ord')
    ~ ' as fact_ord from ' ~ differing ~ ' i where qgate_found = 1 group by 1', index='row_key') %}
  {% set of_these_keys = input ~ ' i cross join ' ~ keys ~ ' k where k.row_key = ' ~ key %}
  {% set counts = 'select count(*) as total from ' ~ keys ~ (' union select count(*) from ' ~ of_these_keys if sorted.total != size else '') %}
  {% if qgate.rows_of(counts) | map(attribute='total') | map('int') | list == [sorted.found] %}
    {{ return(dict(sorted, found_once=true)) }}
  {% endif %}
  {% set names = 'i.' ~ gate.columns | map(attribute='quoted') | join(', i.') ~ ', i.qgate_seq' %}
  {{ return(dict(sorted, changed=qgate.work(gate, 'changed',
    'select ' ~ names ~ ', i.qgate_found, i.qgate_fact_ord from ' ~ differing ~ ' i where qgate_found = 0'
    ~ ' union all select ' ~ names ~ ', 1, k.fact_ord from ' ~ of_these_keys))) }}
{% endmacro %}

{# The keys that have a fact or an entry; none if over one row in fifty has one. A sample is asked first. #}
{% macro _few_familiar_keys(gate, input, size, key) %}
  {% set familiar = ' i left join ' ~ gate.facts ~ ' f on ' ~ qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i'))
    ~ ' where ' ~ qgate._found(gate) ~ ' or ' ~ qgate._has_entry(gate, key) %}
  {% if qgate.count_rows('(select * from ' ~ input ~ ' i limit 500)' ~ familiar) * 50 > [size, 500] | min %}
    {{ return(none) }}
  {% endif %}
  {% set keys = qgate.work_if_cheap(gate, 'familiar', 'select ' ~ key ~ ' as row_key from ' ~ input ~ familiar) %}
  {{ return(none if qgate.count_rows(keys) * 50 > size else keys) }}
{% endmacro %}

{% macro _found(gate) %}
  {{ return('f.' ~ (gate.key_columns | rejectattr('optional') | first).quoted ~ ' is not null') }}
{% endmacro %}

{% macro _has_entry(gate, key) %}
  {{ return(qgate.dialect().found_in.format(key, 'row_key', gate.state.entries) if gate.has.entries else '1 = 0') }}
{% endmacro %}

{# `qgate_doubt` is 1 for a row that is older than its fact, and 2 where its key has an entry, or only the state can tell. #}
{% macro _differing_rows(gate, input, batches, key) %}
  {% set has_entry, found, order = qgate._has_entry(gate, key), qgate._found(gate), gate.order_column %}
  {% set doubt = 2 if qgate.out_of_order(gate, batches) or qgate.order_is_ignored(gate) else 0 if not order
    else 'case ' ~ qgate.value(order, 'i.' ~ order.quoted) ~ ' < f.' ~ order.quoted ~ ' when false then 0 when true then 1 else 2 end' %}
  {% set same = [found] %}
  {% for column in (gate.content + [order]) | select | unique(attribute='index') if column.optional or not column.in_key %}
    {% set own = 'i.' ~ column.quoted %}
    {% do same.append(own ~ ' is null' if column.name == '_malformed' else qgate.surely_same(column, own, 'f.' ~ column.quoted)) %}
  {% endfor %}
  select i.*, case when {{ found }} then 1 else 0 end as qgate_found,
    {{ 'f.' ~ order.quoted if order else 'cast(null as bigint)' }} as qgate_fact_ord,
    case when {{ has_entry }} then 2 when not {{ found }} then 0 else {{ doubt }} end as qgate_doubt
  from {{ input }} i
  left join {{ gate.facts }} f on {{ qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i')) }}
  where case when {{ qgate.all_of(same) }} then {{ has_entry }} else true end
{% endmacro %}
