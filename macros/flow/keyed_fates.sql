{#
  The fates of a keyed gate's rows, for any number of batches at once, as if they came one by one.

    lane   the rows of one key; a broken key's row has a lane of its own
    step   a batch's place in the lane; a correction comes just after its entry's batch
    head   a row that was its key's newest version when its batch came
    spell  heads of one content in consecutive batches: the first one is judged, the others come again
#}
{% macro keyed_fates(gate, rows, batches) %}
  {% set before = 'order by step range between unbounded preceding and 1 preceding' %}
  {% set known = qgate.known_versions(gate, rows, batches) %}
  with compared as (
    select r.id, r.seq, r.row_key, r.row_index, r.fingerprint, r.ord, r.reasons, r.warnings, r.corrected,
      case when r.broken = 1 then '!' || r.fingerprint else '=' || r.row_key end as lane,
      2 * r.seq + r.corrected as step,
      case when r.corrected = 0 then e.entry_id end as entry_id,
      case when r.corrected = 0 and e.state in ('held', 'in_review') then 2 * e.seq end as open_step,
      {# An erased row that still fails gets no new entry, which would bring its text back. #}
      case when r.corrected = 0 and (e.state in ('restored', 'dropped')
        or r.reasons is not null and (e.state = 'returned' or e.state is null and e.erased_at is not null))
        then 1 else 0 end as decided,
      coalesce(e.overruled, 0) as overruled,
      case when e.fingerprint is null then 0 else 1 end as had_entry,
      case when {{ qgate.fact_has_row(gate, 'r') }} then 1 else 0 end as in_facts,
      {% if known %}
      case when r.broken = 0 and r.corrected = 0 and exists (
        select 1 from {{ known }} k
        where k.row_key = r.row_key and k.take < b.horizon and {{ qgate.newer('k', 'r') }}) then 1 else 0 end
      {% else %} 0 {% endif %} as behind_state
    from {{ rows }} r
    left join {{ qgate.batch_rows(batches) }} b on b.seq = r.seq
    left join {{ qgate._entries_by_fingerprint(gate, rows) }} e on e.fingerprint = r.fingerprint
  ),
  ordered as (
    select c.*,
      case when behind_state = 1 or max(ord) over (partition by lane {{ before }}) > ord then 1 else 0 end as behind,
      case when max(ord) over (partition by lane, step) > ord then 1 else 0 end as beaten,
      min(step) over (partition by lane, fingerprint) as first_step,
      row_number() over (partition by lane, fingerprint, step order by ord desc nulls last, row_index, id) as copy
    from compared c
  ),
  headed as (
    select o.*, (1 - behind) * (1 - beaten) as head from ordered o
  ),
  contested as (
    select h.*,
      case when head = 1
        then case when min(fingerprint) over (partition by lane, step, head) <> max(fingerprint) over (partition by lane, step, head) then 1 else 0 end
        else case when min(fingerprint) over (partition by lane, step, ord) <> max(fingerprint) over (partition by lane, step, ord) then 1 else 0 end
      end as tied,
      dense_rank() over (partition by lane, head order by step)
        - dense_rank() over (partition by lane, fingerprint, head order by step) as spell,
      coalesce(max(case when head = 1 then step end) over (partition by lane {{ before }}), 0) as previous_head,
      max(case when head = 1 and corrected = 0 then step end) over (partition by lane) as last_head
    from headed h
  ),
  spelled as (
    select c.*,
      case when head = 1 and tied = 1 and corrected = 0 then coalesce(reasons || ',', '') || 'duplicate_key' else reasons end as all_reasons,
      case when head = 1 and step > min(step) over (partition by lane, fingerprint, head, spell) then 1 else 0 end as again,
      case when head = 1 and max(step) over (partition by lane, fingerprint, head, spell) = last_head then 1 else 0 end as lasts,
      {# Its open entry still stands, unless another version came between. #}
      case when open_step >= head * min(previous_head) over (partition by lane, fingerprint, head, spell) then 1 else 0 end as held
    from contested c
  ),
  candidates as (
    select s.*,
      case when reasons is null and copy = 1 and behind + decided + held + again + tied * (1 - corrected) = 0 then 1 else 0 end as fit
    from spelled s
  ),
  {# The newest fit row of a batch is written, so a bad newest version leaves the last good one. #}
  chosen as (
    select c.*,
      case when fit = 1 and row_number() over (partition by lane, step, fit order by ord desc nulls first, id) = 1 then 1 else 0 end as written
    from candidates c
  ),
  replayed as (
    select c.*,
      max(case when written = 1 then step end) over (partition by lane {{ before }}) as key_written,
      max(case when written = 1 then step end) over (partition by lane, fingerprint {{ before }}) as row_written
    from chosen c
  ),
  fated as (
    select r.*,
      case
        when decided = 1 then 'decided'
        when held = 1 then 'seen_again'
        when key_written = row_written or key_written is null and in_facts = 1 then 'unchanged'
        when tied = 1 and overruled = 1 then 'outdated'
        when again = 1 then 'seen_again'
        when written = 1 then 'loaded'
        when head = 1 and copy = 1 and all_reasons is not null then 'quarantined'
        else 'outdated'
      end as fate,
      case when had_entry = 0 and step = first_step then 1 else 0 end as first_sight
    from replayed r
  )
  select id, seq, row_key, fingerprint, ord, corrected, fate, all_reasons, warnings, entry_id, copy, 1 as occurrence,
    case when head = 1 and step = last_head and lane like '=%' then 1 else 0 end as newest,
    case when held = 1 and lasts = 1 then 1 else 0 end as keeps_entry,
    head,
    case when fate = 'loaded' and step = max(case when fate = 'loaded' then step end) over (partition by lane) then 1 else 0 end as posts,
    case
      when fate = 'quarantined' and lasts = 1 then 'held'
      when fate in ('quarantined', 'outdated') and all_reasons is not null and copy = 1 and first_sight = 1 then 'superseded'
    end as entry_state,
    1 - max(case when head = 1 and fate in ('loaded', 'unchanged') then 1 else 0 end) over (partition by lane) as inherits,
    case
      when fate in ('loaded', 'quarantined') then 1
      when fate = 'outdated' and first_sight = 1 and (all_reasons is not null or behind = 0) then 1
      else 0
    end as unseen
  from fated
{% endmacro %}

{# A fingerprint has at most one entry that is open or decided, beside any number that a run closed. #}
{% macro _entries_by_fingerprint(gate, rows) -%}
  {% set standing = "state not in ('superseded', 'released')" %}
  (select fingerprint, max(overruled) as overruled, max(erased_at) as erased_at,
     {%- for column in ('entry_id', 'state', 'seq') %} max(case when {{ standing }} then {{ column }} end) as {{ column }}{{ ',' if not loop.last }}{% endfor %}
   from {{ gate.state.entries }} e
   where fingerprint in (select fingerprint from {{ rows }})
   group by fingerprint)
{%- endmacro %}
