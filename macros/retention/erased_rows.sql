{# Which landed rows are copies of erased ones, and can go without changing what a full refresh builds. #}

{# A work table of those `places` (`qgate_batch`, `qgate_row`, `batch`, `fingerprint`, `noted_at`) whose rows are
   erased, each with its batch's `seq`. None without any. #}
{% macro erased_places(gate, places) %}
  {# A row that no run has routed yet may pass today, and then only a decision against it keeps it out. #}
  {% set sql %}
    select k.*, b.seq,
      case when {{ "b.state in ('succeeded', 'checked', 'rejected')" if gate.batch_column else '1 = 1' }} then 1
        else 0 end as routed,
      row_number() over (partition by k.fingerprint, k.batch order by qgate_batch, qgate_row) as occurrence,
      count(*) over (partition by k.fingerprint, k.batch) as twins
    from {{ places }} k
    left join {{ qgate.records_of_today(gate) }} b on {{ qgate.same('b.batch', 'k.batch') }}
  {% endset %}
  {% set known = qgate.work(gate, 'known', sql, index='fingerprint') %}
  {% set parts = [(qgate._erased_versions if gate.key else qgate._erased_lines)(gate, known),
                  qgate._erased_as_parked(gate, known), qgate._expired_without_owner(gate, known)] %}
  {% set select = 'select qgate_batch, qgate_row, fingerprint, seq from (' %}
  {{ return(qgate.work_unless_empty(
    gate, 'erased', select ~ parts | join(') e\nunion ' ~ select) ~ ') e', 'qgate_batch, qgate_row')) }}
{% endmacro %}

{% macro records_of_today(gate) -%}
  (select * from {{ qgate.latest_batches(gate) }} b where {{ qgate.is_of_today(gate) }})
{%- endmacro %}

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
  where k.routed + e.decided > 0
{% endmacro %}

{# A line is known by its number among identical ones, so only the last ones can go: the rest would be renumbered. #}
{% macro _erased_lines(gate, known) %}
  select * from (
    select n.*, min(case when e.fingerprint is null or e.state = 'returned'
      and (n.routed = 0 or p.fingerprint is not null) then 0 else 1 end)
      over (partition by n.fingerprint, n.batch order by n.occurrence desc) as erased_from_here
    from {{ known }} n
    left join {{ gate.state.entries }} e on e.fingerprint = n.fingerprint and e.occurrence = n.occurrence
      and e.erased_at is not null
    left join {{ gate.state.postings }} p on p.fingerprint = n.fingerprint and p.occurrence = n.occurrence
  ) n where erased_from_here = 1
{% endmacro %}

{# Of identical rows, a stop has parked the last ones. #}
{% macro _erased_as_parked(gate, known) %}
  select n.* from {{ known }} n
  join (
    select qgate_fingerprint, qgate_seq, count(*) as copies from {{ gate.state.parked }} k where qgate_is_new = 1
    group by 1, 2 having count(*) = count(case when {{ qgate.parked_has_expired(gate) }} then qgate_erased_at end)
  ) k on k.qgate_fingerprint = n.fingerprint
  where (k.qgate_seq is null or k.qgate_seq = n.seq) and n.occurrence > n.twins - k.copies
{% endmacro %}

{# A stop can end because the model no longer selects its rows. They have landed all the same. #}
{% macro _expired_without_owner(gate, known) %}
  select n.* from {{ known }} n
  where noted_at <= {{ qgate.days_before(gate.now, gate.retention.redact_after_days) }}
    and not {{ qgate.is_among('n.fingerprint', qgate.held_back(gate)) }}
{% endmacro %}


{# A work table of what the model makes today of the landed rows at the `erased` places. `rows` may be none. #}
{% macro rows_at(gate, rows, erased) %}
  {% set sql %}
    {% if rows %}
    select r.qgate_batch, r.qgate_row, r.batch, r.fingerprint,
      {% if gate.key and gate.facts %}
      case when exists (select 1 from {{ qgate.findable_facts(gate) }} f
        where {{ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'r.v')) }}
          and {{ qgate.equals_fact(gate, gate.content, 'r', true) }}) then 1 else 0 end
      {% else %} 0 {% endif %} as in_facts
    from {{ qgate.printed_rows(gate, rows, qgate.is_at('i.qgate_batch', 'i.qgate_row', erased)) }} r
    {% else %}
    select qgate_batch, qgate_row, fingerprint as batch, fingerprint, 0 as in_facts from {{ erased }} e where 1 = 0
    {% endif %}
  {% endset %}
  {{ return(qgate.work(gate, 'today', sql, index='qgate_batch, qgate_row')) }}
{% endmacro %}

{# The first test lets an index on the batch find the rows. #}
{% macro is_at(batch, row, places) -%}
  {{ batch }} in (select qgate_batch from {{ places }} g)
    and ({{ batch }}, {{ row }}) in (select qgate_batch, qgate_row from {{ places }} g)
{%- endmacro %}

{#
  A work table of the `erased` places, each with whether it `goes`. A landed row stays while the model makes more rows
  of it than are erased, or one that the gate has and has not erased, and while it is a fact.
#}
{% macro fates_of_places(gate, erased, today) %}
  {% set same_row = 't.qgate_batch = e.qgate_batch and t.qgate_row = e.qgate_row and t.fingerprint = e.fingerprint' %}
  {% set hidden = qgate.work_unless_empty(gate, 'hidden', 'select e.* from ' ~ erased ~ ' e left join ' ~ today
    ~ ' t on ' ~ same_row ~ ' where t.fingerprint is null', 'fingerprint') if gate.key and gate.facts else none %}
  {% set loaded = qgate._loaded_before_parking(gate, erased) %}
  {% set in_use = qgate.held_back(gate) ~ ' union all select fingerprint from ' ~ gate.state.postings ~ ' p' %}
  {% set sql %}
    select qgate_batch, qgate_row, case when sum(erased) >= sum(made) and sum(needed) = 0 then 1 else 0 end as goes,
      sum(made) as made
    from (
      select qgate_batch, qgate_row, count(distinct fingerprint) as erased, 0 as made, 0 as needed
      from {{ erased }} e group by 1, 2
      union all
      select t.qgate_batch, t.qgate_row, 0, 1, case when t.in_facts = 1
        or e.fingerprint is null and {{ qgate.is_among('t.fingerprint', in_use) }} then 1 else 0 end
      from {{ today }} t
      left join (select distinct qgate_batch, qgate_row, fingerprint from {{ erased }} e) e on {{ same_row }}
      {% if hidden %}
      union all
      select qgate_batch, qgate_row, 0, 0, 1 from {{ hidden }} h
      where fingerprint in (select fingerprint from {{ qgate._printed_facts(gate, hidden) }} f)
      {% endif %}
      {% if loaded %} union all select qgate_batch, qgate_row, 0, 0, 1 from ({{ loaded }}) l {% endif %}
    ) p group by 1, 2
  {% endset %}
  {{ return(qgate.work(gate, 'landed', sql)) }}
{% endmacro %}

{# An edit of the model can stop a batch that has loaded before. This is a query for those `erased` places that have
   never had an entry and that a fact was made of, or none. #}
{% macro _loaded_before_parking(gate, erased) %}
  {% set batch, row = gate.named.get('_batch', {}), gate.named.get('_row', {}) %}
  {% set sql %}
    select qgate_batch, qgate_row from {{ erased }} p
    left join (select distinct fingerprint from {{ gate.state.entries }} e
               where fingerprint in (select fingerprint from {{ erased }} p)) e on e.fingerprint = p.fingerprint
    group by 1, 2 having count(e.fingerprint) = 0
  {% endset %}
  {% set parked = gate.facts and batch.kind == row.kind == 'integer'
    and qgate.work_unless_empty(gate, 'unrouted', sql, none) %}
  {{ return(parked and 'select ' ~ batch.quoted ~ ' as qgate_batch, ' ~ row.quoted ~ ' as qgate_row from ' ~ gate.facts
    ~ ' f where ' ~ qgate.is_at(batch.quoted, row.quoted, parked)) }}
{% endmacro %}

{# A work table of the fingerprints of at least those facts that could be among `places`. #}
{% macro _printed_facts(gate, places) %}
  {% set owners %}
    {{ places }} h left join (
      select fingerprint, row_key from {{ gate.state.entries }} e
      union all select qgate_fingerprint, qgate_key from {{ gate.state.parked }} k
    ) o on o.fingerprint = h.fingerprint
  {% endset %}
  {% set facts = gate.facts ~ ' f' ~ ('' if qgate.any_rows(owners ~ " where o.fingerprint is null or row_key = '*'")
    else ' where ' ~ qgate.dialect().among.format(qgate.key_of_fact(gate, 'f'), 'select row_key from ' ~ owners)) %}
  {% set rows = qgate.with_values(gate, '(' ~ qgate.raw_rows(qgate.fact_cells(gate), {}, facts) ~ ')') %}
  {{ return(qgate.work(gate, 'facts', 'select fingerprint from ' ~ qgate.fingerprinted(gate, rows) ~ ' p')) }}
{% endmacro %}
