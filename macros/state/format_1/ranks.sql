{# The ranks of a keyed gate's facts and entries. Format 1 left each at its first arrival, logged later ones without
   saying whose they were, and gave no order to a row that lacked one. #}

{# A work table of the `latest` corrections, with their keys and whether each `is_posted`: its key's fact is that row.
   A fact table that is lost is built again with all of them. #}
{% macro keys_of_patches(old, latest) %}
  {% set rows = qgate.raw_rows(qgate.qualified(old.columns, 'c'),
    {'own_entry': 'c.qgate_entry_id', 'kept_ord': 'c.qgate_ord', 'seq': 'c.qgate_seq'}, latest ~ ' c') %}
  {% set values = qgate.numbered(old.key_columns, 'r.v') %}
  {% set is_posted = qgate.equals_fact(old, old.content, 'r', true) if old.facts else 'true' %}
  {% set sql %}
    select r.own_entry as entry_id, {{ qgate.key_text(old, values) }} as row_key, r.kept_ord as ord, r.seq,
      max(case when {{ is_posted }} then 1 else 0 end) as is_posted
    from {{ qgate.work(old, 'corrected', 'select * from ' ~ qgate.with_values(old, '(' ~ rows ~ ')') ~ ' r') }} r
    {% if old.facts %}
    left join {{ qgate.findable_facts(old) }} f on {{ qgate.fact_has_key(old, 'f', values) }}
    {% endif %}
    group by 1, 2, 3, 4
  {% endset %}
  {{ return(qgate.work(old, 'patches', sql, index='entry_id')) }}
{% endmacro %}


{# A work table of each version with its order filled in. It has the `place` 1 if none of its `kind` ranks higher:
   those that `stand`, `closed` ones, or `arrival`s. #}
{% macro _old_versions(old, patches) %}
  {% set nothing, key = qgate.literal(none), qgate.key_of_fact(old, 'f') %}
  {% set sql %}
    with known as (
      select e.row_key as identity, e.entry_id, {{ qgate.stored_ord(old, 'coalesce(p.ord, e.ord)') }} as ord, e.seq,
        case when e.state in ('superseded', 'released') or p.is_posted = 0 then 'closed' else 'stands' end as kind,
        e.state
      from {{ old.state.entries }} e left join {{ patches }} p on p.entry_id = e.entry_id where e.broken = 0
      union all
      {# An order that a fact had lost was logged under the batch number 0. #}
      select row_key, {{ nothing }}, {{ qgate.stored_ord(old, 'ord') }}, seq,
        case when seq = 0 then 'closed' else 'arrival' end, {{ nothing }}
      from {{ old.state.arrivals }} a
      {% if old.facts %}{% set rank = qgate.rank_of_fact(old, key) %}
      union all
      select {{ key }}, {{ nothing }}, {{ rank.ord }}, {{ rank.seq }}, 'stands', 'fact'
      from {{ old.facts }} f {{ rank.joins }}
      where {{ qgate.is_among(key, 'select row_key from ' ~ old.state.entries ~ ' e union all select row_key from '
        ~ old.state.arrivals ~ ' a') }}
      {% endif %}
    ),
    filled as (
      select identity, entry_id, kind, state, seq, ord as own_ord,
        {{ 'coalesce(ord, ' ~ qgate.inherited_order(old, 'ord') ~ ')' if old.order_column else 'ord' }} as ord
      from known
    )
    select v.*, rank() over (partition by identity, kind order by {{ qgate.by_rank(old) }}) as place from filled v
  {% endset %}
  {{ return(qgate.work(old, 'versions', sql, index='identity')) }}
{% endmacro %}


{#
  A work table with the `ord` and `seq` of each entry, and of each fact that has one or came again.

  A key's latest arrival was of its newest version. That is the entry on top if it is open or restored. Beside a dropped
  or returned one it may have been the fact, unless its order is another.
#}
{% macro ranks_of_format_1(old, patches) %}
  {% set versions = qgate._old_versions(old, patches) %}
  {% set is_later = 'coalesce(' ~ qgate.ranks_at_least(old, ['a.ord', 'a.seq'], ['v.ord', 'v.seq'])
    ~ ', v.ord is null and a.seq >= v.seq, false)' %}
  {% set sql %}
    with compared as (
      select v.*, a.ord as later_ord, a.seq as later_seq, {{ is_later }} as is_behind,
        v.entry_id is not null and v.kind = 'stands' and v.place = 1 and {{ is_later }}
          and (v.state not in ('dropped', 'returned') or f.identity is null or coalesce(a.ord <> f.ord, false))
          as claims
      from {{ versions }} v
      left join (select distinct identity, ord, seq from {{ versions }} a where kind = 'arrival' and place = 1) a
        on a.identity = v.identity
      left join (select distinct identity, ord from {{ versions }} f where state = 'fact') f on f.identity = v.identity
      where v.state is not null
    ),
    settled as (
      select c.*, claims or state = 'fact' and is_behind
        and count(case when claims then 1 end) over (partition by identity) = 0 as came_again
      from compared c
    ),
    ranked as (
      select identity as row_key, entry_id, state, kind, place, own_ord, seq as own_seq,
        case when came_again then later_ord else ord end as ord, case when came_again then later_seq else seq end as seq
      from settled
    )
    select row_key, entry_id, {{ qgate.ord_text(old, 'ord') }} as ord, seq,
      case when state in ('held', 'in_review', 'released') or kind = 'stands' and place = 1
        then 0 else 1 end as overtaken,
      case when ord is not null and coalesce(ord <> own_ord, true) then 'order'
        when seq > own_seq then 'batch' end as moved
    from ranked
  {% endset %}
  {{ return(qgate.work(old, 'ranks', sql, index='entry_id')) }}
{% endmacro %}


{# A mark for each fact that came by a correction, or ranks by another order than it shows. One that only came again
   in a later batch keeps its arrival. #}
{% macro marks_of_format_1(gate, old, patches, ranks) %}
  {% set posted %}
    select p.row_key, p.entry_id, coalesce(r.ord, p.ord) as kept, coalesce(r.seq, p.seq) as seq,
      {{ qgate.stored_ord(old, 'coalesce(r.ord, p.ord)') }} as ord
    from {{ patches }} p left join {{ ranks }} r on r.entry_id = p.entry_id where p.is_posted = 1
  {% endset %}
  {% set facts = ranks ~ ' r where entry_id is null and moved' %}
  {% set marks %}
    select row_key, kept, seq, entry_id, 0 from (
      select p.*, row_number() over (partition by row_key order by {{ qgate.by_rank(old) }}, entry_id) as place
      from ({{ posted }}) p
    ) p where place = 1
    union all
    select row_key, ord, seq, entry_id, 0 from {{ facts }} = 'order'
      and not {{ qgate.is_among('r.row_key', 'select row_key from ' ~ patches ~ ' p where is_posted = 1') }}
  {% endset %}
  {% set arrivals = 'select distinct row_key, ord, seq, 1 from ' ~ facts ~ " = 'batch'" %}
  {{ return([qgate.insert(gate.state.marks, 'row_key, ord, seq, patch_id, is_deleted', marks)]
    + ([qgate.insert(gate.state.arrivals, 'row_key, ord, seq, occurrence', arrivals)] if old.batch_column else [])) }}
{% endmacro %}
