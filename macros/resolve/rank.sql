{# The rank: which of two versions of a key is the newer. It is the order, and then the batch's number. #}

{# An ORDER BY list over `ord` and `seq`, best first. A ledger's line has no versions, and its first arrival counts. #}
{% macro by_rank(gate) %}
  {{ return('ord desc nulls last, seq desc' if gate.key else 'seq') }}
{% endmacro %}

{# The same as a condition: the pair [ord, seq] ranks at least as high as the other. It is NULL without its order. #}
{% macro ranks_at_least(gate, own, other) %}
  {% set later = own[1] ~ ' >= ' ~ other[1] %}
  {{ return('({0} > {1} or {0} is not null and {1} is null or {0} = {1} and {2})'.format(own[0], other[0], later)
    if gate.order_column else later) }}
{% endmacro %}

{# A row without an order takes the greatest that its key has in this or an earlier batch. #}
{% macro inherited_order(gate, ord) %}
  {{ return(qgate.max_of(gate.order_column.fact_type, ord, ' over (partition by identity order by seq)')) }}
{% endmacro %}

{# An order as the state keeps it, and back. #}
{% macro ord_text(gate, ord) %}
  {{ return(qgate.canonical(gate.order_column, ord) if gate.order_column else qgate.literal(none)) }}
{% endmacro %}

{% macro stored_ord(gate, text) %}
  {{ return(qgate.from_canonical(gate.order_column, text) if gate.order_column else 'cast(null as bigint)') }}
{% endmacro %}

{# Then a row that comes again unchanged can have another order than its fact shows. #}
{% macro order_is_ignored(gate) %}
  {{ return(gate.order_column is not none and gate.order_column not in gate.content) }}
{% endmacro %}

{# A stored fact `f` shows its rank in its own columns, unless it has a mark: {joins, ord, seq, patch_id}. #}
{% macro rank_of_fact(gate, key) %}
  {% set batch, joins = gate.batch_column, [] %}
  {% set rank = {
    'ord': 'f.' ~ gate.order_column.quoted if gate.order_column else 'cast(null as bigint)',
    'seq': 'coalesce(fact_batch.seq, 0)' if batch else '0', 'patch_id': qgate.literal(none)} %}
  {% if batch %}
    {% do joins.append('left join (select batch_value, max(seq) as seq from ' ~ qgate.batches_of_today(gate)
      ~ ' b group by batch_value) fact_batch on '
      ~ qgate.same('fact_batch.batch_value', qgate.as_text(qgate.canonical(batch, 'f.' ~ batch.quoted)))) %}
  {% endif %}
  {% if gate.has.marks %}
    {% do joins.append('left join ' ~ gate.state.marks ~ ' mark on mark.row_key = ' ~ key) %}
    {% do rank.update(
      ord='case when mark.seq is null then ' ~ rank.ord ~ ' else ' ~ qgate.stored_ord(gate, 'mark.ord') ~ ' end',
      seq='coalesce(mark.seq, ' ~ rank.seq ~ ')', patch_id='mark.patch_id') %}
  {% endif %}
  {{ return(dict(rank, joins=joins | join('\n'))) }}
{% endmacro %}
