{# Which of the model's rows are copies of erased ones, and can go without changing what a full refresh builds. #}

{# A work table of those among `rows` (the model's columns, `qgate_batch` and `qgate_row`) that meet `narrow`, over
   `i`. #}
{% macro erased_rows(gate, rows, narrow) %}
  {% set converted -%}
    (select i.qgate_batch, i.qgate_row, {{ qgate.batch_text(gate.batch_column, 'i.' ~ gate.batch_column.quoted)
         if gate.batch_column else qgate.literal(none) }} as batch,
       {%- for column in gate.columns %}{{ ',' if not loop.first }}
       {{ qgate.raw(column, 'i.' ~ column.quoted) }} as r{{ column.index }},
       {{ qgate.value(column, 'i.' ~ column.quoted) }} as v{{ column.index }}{% endfor %}
     from {{ rows }} i where {{ narrow }} {{ qgate.dialect().evaluate_once }})
  {%- endset %}
  {% set sql %}
    select r.qgate_batch, r.qgate_row, r.batch, r.fingerprint,
      {% if gate.key and gate.facts %}
      case when exists (select 1 from {{ qgate.findable_facts(gate) }} f
        where {{ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'r.v')) }}
          and {{ qgate.equals_fact(gate, gate.content, 'r', true) }}) then 1 else 0 end
      {% else %} 0 {% endif %} as in_facts
    from (select * from {{ qgate.fingerprinted(gate, converted) }} p {{ qgate.dialect().evaluate_once }}) r
    where r.fingerprint in (select fingerprint from {{ gate.state.entries }} e)
  {% endset %}
  {# A row that no run has routed yet may pass today, and then only a decision against it keeps it out. #}
  {% set known -%}
    (select k.*, b.seq, b.take, b.source_rows,
       case when {{ "b.state in ('succeeded', 'checked', 'rejected')" if gate.batch_column else '1 = 1' }} then 1
         else 0 end as routed
     from {{ qgate.work(gate, 'known', sql) }} k
     left join (select * from {{ qgate.latest_batches(gate) }} b
                where {{ qgate.is_of_today(gate) }}) b
       on {{ qgate.same('b.batch', 'k.batch') }})
  {%- endset %}
  {{ return(qgate.work(
    gate, 'erased', qgate._erased_versions(gate, known) if gate.key else qgate._erased_lines(gate, known))) }}
{% endmacro %}

{# The failing versions that an erased one superseded go with it, or a full refresh would take one of them for the
   newest. #}
{% macro _erased_versions(gate, known) %}
  select k.* from {{ known }} k
  join (
    select fingerprint, max(case when state in ('dropped', 'restored') then 1 else 0 end) as decided
    from {{ gate.state.entries }} e
    where fingerprint in (select fingerprint from {{ known }} k)
    group by fingerprint
    having count(*) = count(case when erased_at is not null or state = 'superseded' and row_key in (
      select row_key from {{ gate.state.entries }} n where erased_at is not null and broken = 0
        and state <> 'superseded') then 1 end)
  ) e on e.fingerprint = k.fingerprint
  where k.in_facts = 0 and k.routed + e.decided > 0
{% endmacro %}

{# A line is known by its number among identical ones, so only the last ones can go: the rest would be renumbered. #}
{% macro _erased_lines(gate, known) %}
  select * from (
    select n.*, min(case when e.fingerprint is null or e.state = 'returned'
      and (n.routed = 0 or p.fingerprint is not null) then 0 else 1 end)
      over (partition by n.fingerprint, n.batch order by n.occurrence desc) as erased_from_here
    from (select k.*, row_number() over (partition by fingerprint, batch order by qgate_batch, qgate_row) as occurrence
    from {{ known }} k) n
    left join {{ gate.state.entries }} e on e.fingerprint = n.fingerprint and e.occurrence = n.occurrence
      and e.erased_at is not null
    left join {{ gate.state.postings }} p on p.fingerprint = n.fingerprint and p.occurrence = n.occurrence
  ) n where erased_from_here = 1
{% endmacro %}

{# Spares a keyed gate from fingerprinting rows that cannot have been erased. #}
{% macro _has_erased_key(gate) %}
  {% set key = qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  ({{ key }} is null or {{ key }} in (select row_key from {{ gate.state.entries }} e where erased_at is not null))
{% endmacro %}
