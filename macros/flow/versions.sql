{# Which version of a key is the newer, and what the state remembers of versions. #}

{% macro newer(a, b, ord_of_b=none) -%}
  {%- set ord = ord_of_b or b ~ '.ord' -%}
  case when {{ a }}.ord <> {{ ord }} then {{ a }}.ord > {{ ord }} else {{ a }}.seq > {{ b }}.seq end
{%- endmacro %}

{% macro greatest_order(gate, ord, window=none) %}
  {{ return(qgate.max_of(gate.order_column.fact_type if gate.order_column else 'bigint', ord, ' over (' ~ window ~ ')' if window else '')) }}
{% endmacro %}

{# The versions on record for the keys of `rows`, as a work table; none when no version could be the newer. #}
{% macro known_versions(gate, rows, batches) %}
  {% set out_of_order = qgate.out_of_order(gate, batches) %}
  {% if not (gate.order_column or out_of_order) or not (gate.facts or gate.has.entries) %}
    {{ return(none) }}
  {% endif %}
  {% set of_these_keys = 'row_key in (select row_key from ' ~ rows ~ ')' %}
  {% set sql %}
    select row_key, {{ qgate.greatest_order(gate, qgate.stored_ord(gate, 'ord')) }} as ord, seq, take
    from {{ gate.state.entries }} e
    where {{ of_these_keys }} and {{ qgate.unplanned('broken = 0') }}
    group by row_key, seq, take, ord is null
    {% if gate.facts %}
      union all
      select r.row_key, {{ 'f.' ~ gate.order_column.quoted if gate.order_column else 'cast(null as bigint)' }},
        {{ 'coalesce(b.seq, 0)' if out_of_order and gate.batch_column else '0' }}, -1
      from (select distinct row_key, {{ qgate.numbered(gate.key_columns, 'v') | join(', ') }} from {{ rows }}) r
      join {{ gate.facts }} f on {{ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'r.v')) }}
      {% if out_of_order and gate.batch_column %}
        left join (select batch_value, max(seq) as seq from {{ gate.state.batches }} b
                   where batched_by = {{ qgate.literal(gate.batch_column.name) }} group by batch_value) b
          on {{ qgate.same('b.batch_value', qgate.canonical(gate.batch_column, 'f.' ~ gate.batch_column.quoted)) }}
      {% endif %}
    {% endif %}
    {% if (out_of_order or qgate.order_is_ignored(gate) or gate.meta.lost_orders) and not gate.rebuilding %}
      union all
      select row_key, {{ qgate.stored_ord(gate, 'ord') }}, seq, -1 from {{ gate.state.arrivals }} a where {{ of_these_keys }}
    {% endif %}
  {% endset %}
  {{ return(qgate.work(gate, 'known', sql, index='row_key', probed=true)) }}
{% endmacro %}

{% macro out_of_order(gate, batches) %}
  {{ return(batches and batches[0].seq < gate.last_seq) }}
{% endmacro %}

{% macro order_is_ignored(gate) %}
  {{ return(gate.order_column and gate.order_column not in gate.content) }}
{% endmacro %}

{# A row without an order can replace a fact that has one. The log then keeps that order, or an older row could follow it in. #}
{% macro log_lost_orders(gate, plan, batches) %}
  {% if not (gate.key and gate.order_column and plan.unordered) %}
    {{ return([]) }}
  {% endif %}
  {% set unordered = '(select row_key from ' ~ plan.fates ~ " f where fate = 'loaded' and ord is null)" %}
  {% set known = qgate.known_versions(gate, '(select * from ' ~ plan.rows ~ ' r where row_key in ' ~ unordered ~ ') r', batches) %}
  {{ return(qgate._log_orders(gate, 'select row_key, ord from ' ~ plan.fates ~ ' f where row_key in ' ~ unordered
    ~ (' union all select row_key, ord from ' ~ known ~ ' k' if known else ''))) }}
{% endmacro %}

{# The same for corrected or released rows that are about to be posted. #}
{% macro log_replaced_orders(gate, rows) %}
  {% set order = gate.order_column %}
  {% if not (gate.key and order and gate.facts) %}
    {{ return([]) }}
  {% endif %}
  {{ return(qgate._log_orders(gate, 'select p.row_key, f.' ~ order.quoted ~ ' as ord from ' ~ rows ~ ' p join ' ~ gate.facts ~ ' f on '
    ~ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'p.v')) ~ ' where p.v' ~ order.index ~ ' is null') + qgate.save_meta(gate)) }}
{% endmacro %}

{% macro _log_orders(gate, versions) %}
  {% set lost = qgate.work_unless_empty(gate, 'lost_orders', 'select row_key, ' ~ qgate.ord_text(gate, qgate.greatest_order(gate, 'ord'))
    ~ ' as ord, 0 as seq, 1 as occurrence from (' ~ versions ~ ') v where ord is not null group by row_key', none) %}
  {% do gate.meta.update(lost_orders=true) if lost %}
  {{ return([qgate.insert(gate.state.arrivals, 'row_key, ord, seq, occurrence', 'select * from ' ~ lost)] if lost else []) }}
{% endmacro %}

{# Writes that take the order of posted corrections anew, after order_by may have changed. #}
{% macro reorder_corrections(gate) %}
  {% set rows = '(select c.qgate_entry_id as entry_id, c.qgate_revision as revision, 0 as seq, ' ~ qgate.stored_raw(gate, 'c')
    ~ ' from ' ~ gate.state.corrections ~ ' c)' %}
  {% set orders = qgate.work(gate, 'orders',
    'select entry_id, revision, max(revision) over (partition by entry_id) as latest, ' ~ qgate.ord_text(gate, 'j.ord') ~ ' as ord from ('
    ~ qgate.judged(gate, rows, ['entry_id', 'revision']) ~ ') j') %}
  {% set writes = [qgate.update_from(gate.state.corrections, {'qgate_ord': 'p.ord'}, orders, 't.qgate_entry_id = p.entry_id and t.qgate_revision = p.revision')] %}
  {% if gate.order_column in gate.content %}
    {% do writes.append(qgate.update_from(gate.state.entries, {'ord': 'p.ord'},
      '(select * from ' ~ orders ~ ' where revision = latest and ord is not null)', 't.entry_id = p.entry_id')) %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}

{# The open entries that a newer version closes, as a work table of entry_id, row_key and since; none if there are none. #}
{% macro superseded_entries(gate, plan) %}
  {% set sql %}
    select e.entry_id, e.row_key, e.since
    from (select entry_id, row_key, since, seq, {{ qgate.stored_ord(gate, 'ord') }} as ord
          from {{ gate.state.entries }} e
          where row_key in (select row_key from {{ plan.fates }}) and {{ qgate.unplanned('is_open = 1 and broken = 0') }}
            {# A rebuild brings no new version, so it closes only entries of its own. #}
            {% if gate.settled_take %} and take > {{ gate.settled_take }} {% endif %}) e
    {# Thousands of rows can share a key, and must not each meet each of its entries. #}
    join (select distinct row_key, ord, seq from {{ plan.fates }} where newest = 1) f on f.row_key = e.row_key
    left join (select distinct entry_id from {{ plan.fates }} where newest = 1 and keeps_entry = 1) kept on kept.entry_id = e.entry_id
    where kept.entry_id is null
    group by e.entry_id, e.row_key, e.since
    having min(case when {{ qgate.newer('e', 'f') }} then 1 else 0 end) = 0
  {% endset %}
  {{ return(qgate.work_unless_empty(gate, 'superseded', sql, 'row_key')) }}
{% endmacro %}

{#
  Arrivals that leave no other trace. A keyed gate reads them when an earlier batch comes late or is accepted:
  a key that came again unchanged is newer than that batch. A ledger reads them to number a correction.
#}
{% macro log_arrivals(gate, plan, batches) %}
  {% set table = gate.state.arrivals %}
  {# A rebuild may find a row in an earlier batch than the one that it was loaded from. #}
  {% set recorded = batches if gate.key else batches | selectattr('recorded') | list %}
  {% set traceless = "fate in ('unchanged', 'seen_again', 'decided')" %}
  {% set traceless_count = recorded | sum(attribute='counts.unchanged') + recorded | sum(attribute='counts.seen_again')
    + recorded | sum(attribute='counts.decided') %}
  {% if not traceless_count %}
    {{ return([]) }}
  {% elif not gate.key %}
    {% set sql %}
      select fingerprint, {{ qgate.literal(none) }}, seq, occurrence from {{ plan.fates }} f
      where {{ traceless }} and (
        seq in (select seq from {{ plan.fates }} where entry_state is not null)
        {%- for batch in recorded if batch.previous %} or seq = {{ batch.seq }}{% endfor %})
    {% endset %}
  {% elif gate.batch_column or qgate.order_is_ignored(gate) %}
    {% set sql %}
      select row_key, {{ qgate.ord_text(gate, 'ord') }} as ord, seq, 1 as occurrence from {{ plan.fates }} f
      where {{ traceless }} and head = 1 and row_key is not null
      {% if plan.versions %}
        union all
        select row_key, {{ qgate.ord_text(gate, 'ord') }}, seq, 1 from {{ plan.versions }} v where {{ traceless }} and head = 1
      {% endif %}
      {% if plan.as_they_were %}
        union all
        select {{ plan.input_key }},
          {{ qgate.ord_text(gate, qgate.value(gate.order_column, 'i.' ~ gate.order_column.quoted) if gate.order_column else none) }}, i.qgate_seq, 1
        from {{ plan.input }} i
        where {{ plan.input_key }} is not null
        {% if gate.order_column or plan.plain_count or plan.versions %}
          and not exists (select 1 from {{ qgate.work(gate, 'changed_keys', 'select distinct ' ~ plan.input_key ~ ' as row_key from ' ~ plan.changed ~ ' i', index='row_key') }} c
            where c.row_key = {{ plan.input_key }})
        {% endif %}
      {% endif %}
    {% endset %}
  {% else %}
    {{ return([]) }}
  {% endif %}
  {% set sql = 'select row_key, ord, max(seq), 1 from (' ~ sql ~ ') a group by row_key, ord' if gate.key and gate.rebuilding else sql %}
  {% set writes = [qgate.insert(table, 'row_key, ord, seq, occurrence', sql)] %}

  {# A feed of full snapshots would grow this table without end, so now and then only each key's latest stays. #}
  {% if gate.key and gate.run % 32 == 0 %}
    {% set latest = qgate.work(gate, 'latest',
      'select row_key, ord, seq, occurrence from (select a.*, row_number() over (partition by row_key order by '
      ~ qgate.stored_ord(gate, 'ord') ~ ' desc nulls last, seq desc) as place from ' ~ table ~ ' a) a where place = 1') %}
    {{ return([qgate.delete(table), qgate.insert(table, 'row_key, ord, seq, occurrence', 'select * from ' ~ latest)] + writes) }}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}
