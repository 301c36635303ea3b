{# A keyed gate's corrections: one a key, and never over a newer version. #}

{% macro keyed_outcomes(gate, vetted) %}
  {# A refused line counts as a rival too: posting the other one would close its entry. #}
  {% set shared = qgate.work_unless_empty(gate, 'shared',
    'select own_key, min(entry_id) as first_entry, case when min(fingerprint) <> max(fingerprint) or count(cause) > 0 then 1 else 0 end as differ from '
    ~ vetted ~ " s where cause is null or is_open = 1 and cause not in ('newer', 'broken_key', 'expired')"
    ~ ' group by own_key having min(entry_id) <> max(entry_id)', 'own_key') %}
  select s.line, s.entry_id, s.is_open, s.fingerprint, s.reasons, 1 as occurrence,
    coalesce(s.cause, case
      {% if shared %} when k.differ = 1 then 'rivals' {% endif %}
      when s.reasons is not null and s.there = 0 then 'invalid'
      when s.repeated = 1 then 'repeated'
      {% if shared %} when s.entry_id <> k.first_entry then 'twin' {% endif %}
      when s.there = 1 then 'there'
      else 'posted' end) as cause
  from {{ vetted }} s
  {% if shared %} left join {{ shared }} k on k.own_key = s.own_key {% endif %}
{% endmacro %}

{#
  The lines whose key has a past: whether the fact table has the row (`there`), and whether a newer version is known (`behind`).
  A run closes an open entry when a later batch overtakes it, so batches need comparing only for an entry that runs pass by:
  one whose key was broken under an earlier rule, or one that is being amended.
#}
{% macro correction_versions(gate, rows, matched, request) %}
  {% set own_ord = qgate.stored_ord(gate, 'j.own_ord') %}
  {% set other_ord = qgate.stored_ord(gate, 'o.ord') %}
  {% set in_play = 'j.barred is null' ~ ('' if request.amend else ' and j.is_open = 1') %}
  {% set found %}
    select j.line, 0 as there, 1 as behind
    from {{ rows }} j
    {# Thousands of entries can share a key, so those that stand alike are taken together. #}
    join (select row_key, ord, seq, broken, overruled, min(entry_id) as first_id, max(entry_id) as last_id from {{ gate.state.entries }} e
          where row_key in (select row_key from {{ rows }} j where j.broken = 0) and state <> 'restored'
          group by row_key, ord, seq, broken, overruled) o
      on o.row_key = j.row_key and (o.first_id <> j.entry_id or o.last_id <> j.entry_id)
    where {{ in_play }} and (o.broken = 0 or j.own_broken = 1)
      and case when {{ other_ord }} <> j.ord then {{ other_ord }} > j.ord
        else o.seq > j.own_seq and (j.own_broken = 1 or j.is_open = 0 and o.overruled = 0) end
    {% if gate.order_column %}
      {# Without an entry_id, an earlier order_by says that the line was written for an earlier version. #}
      union all select j.line, 0, 1 from {{ rows }} j where {{ in_play }} and j.by_key = 1 and j.is_open = 1 and j.ord < {{ own_ord }}
    {% endif %}
    {% if gate.facts %}
      union all {{ qgate._versions_in_facts(gate, rows, in_play) }}
    {% endif %}
    {% if request.amend %}
      {% set posted -%}
        (select line, line as seq{% for column in gate.columns %}, b{{ column.index }} as r{{ column.index }}{% endfor %}
         from {{ matched }} where is_open = 0 and barred is null)
      {%- endset %}
      union all select p.line, 0, 1 from {{ qgate.judged_rows(gate, posted, ['line']) }} p where not {{ qgate.fact_has_row(gate, 'p') }}
    {% endif %}
  {% endset %}
  {{ return(qgate.work_unless_empty(gate, 'versions',
    'select line, max(there) as there, max(behind) as behind from (' ~ found ~ ') found group by line', 'line')) }}
{% endmacro %}

{% macro _versions_in_facts(gate, rows, in_play) %}
  {% set batch = gate.batch_column %}
  select line, there, case when there = 0 and is_open = 1
    and case when fact_ord <> ord then fact_ord > ord else own_broken = 1 and coalesce(fact_seq > own_seq, true) end then 1 else 0 end
  from (
    select j.line, j.is_open, j.ord, j.own_broken, j.own_seq, case when {{ qgate.fact_has_row(gate, 'j') }} then 1 else 0 end as there,
      {{ 't.' ~ gate.order_column.quoted if gate.order_column else 'j.ord' }} as fact_ord,
      {{ 'b.seq' if batch else 'cast(null as bigint)' }} as fact_seq
    from {{ rows }} j
    join {{ gate.facts }} t on {{ qgate.fact_has_key(gate, 't', qgate.numbered(gate.key_columns, 'j.v')) }}
    {% if batch %}
    left join (select batch_value, max(seq) as seq from {{ gate.state.batches }} b
               where batched_by = {{ qgate.literal(batch.name) }} group by batch_value) b
      on {{ qgate.same('b.batch_value', qgate.canonical(batch, 't.' ~ batch.quoted)) }}
    {% endif %}
    where {{ in_play }}
  ) known
{% endmacro %}

{# The open entries that share a key with a restored one, as a work table, or none. #}
{% macro overruled_entries(gate, restored) %}
  {% set sql %}
    select e.entry_id from {{ restored }} p join {{ gate.state.entries }} e on e.row_key = p.row_key and e.entry_id <> p.entry_id
    where {{ qgate.unplanned('e.is_open = 1') }} and (e.broken = 0 or p.own_broken = 1 and e.seq <= p.own_seq)
  {% endset %}
  {{ return(qgate.work_unless_empty(gate, 'overruled', sql, 'entry_id')) }}
{% endmacro %}
