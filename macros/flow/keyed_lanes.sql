{#
  What becomes of several rows of one key, from any number of batches at once, as if the batches came one by one.

    head   a row that was its key's newest version when its batch came
    spell  heads of one content in consecutive batches: the first one is judged, the others come again
#}
{% macro replayed_lanes(gate, compared, shared) %}
  {% set before = 'order by step range between unbounded preceding and 1 preceding' %}
  {% set spell, earlier_copies = 'partition by lane, fingerprint, head, spell', 'partition by lane, fingerprint ' ~ before %}
  {% set can_be_held = 'copy = 1 and tied * (overruled + must_pass) = 0' %}
  with ordered as (
    select c.*,
      case when behind_state = 1 or {{ qgate.greatest_order(gate, 'ord_to_beat', 'partition by lane ' ~ before) }} > ord then 1 else 0 end as behind,
      case when {{ qgate.greatest_order(gate, 'ord', 'partition by lane, step') }} > ord then 1 else 0 end as beaten,
      min(step) over (partition by lane, fingerprint) as first_step,
      row_number() over (partition by lane, fingerprint, step order by ord desc nulls last, row_index, id) as copy
    from {{ compared }} c where lane in (select lane from {{ shared }})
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
      min(case when {{ can_be_held }} then step end) over ({{ spell }}) as judged_at,
      case when head = 1 and max(step) over ({{ spell }}) = last_head then 1 else 0 end as lasts,
      min(previous_head) over ({{ spell }}) as before_spell
    from contested c
  ),
  {# A row that is no head may repeat the one before it, and then stands where that did. #}
  followed as (
    select s.*,
      max(case when head = 1 then step end) over ({{ earlier_copies }}) as own_head,
      max(case when head = 1 and all_reasons is not null and {{ can_be_held }} then step end) over ({{ earlier_copies }}) as own_bad_head,
      max(case when head = 1 then before_spell end) over ({{ earlier_copies }}) as before_own_spell
    from spelled s
  ),
  standing as (
    select f.*,
      case when corrected = 0 and (head = 1 and step > judged_at or head = 0 and own_bad_head = previous_head) then 1 else 0 end as again,
      {# Its open entry still stands, unless another version came between. #}
      case when open_step > case when head = 1 then before_spell when own_head = previous_head then before_own_spell else previous_head end
        then 1 else 0 end as held
    from followed f
  ),
  candidates as (
    select s.*,
      case when reasons is null and copy = 1 and behind + decided + held + again + tied * (1 - corrected) = 0 then 1 else 0 end as fit
    from standing s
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
      max(case when written = 1 then step end) over ({{ earlier_copies }}) as row_written,
      max(case when written = 1 then fingerprint end) over (partition by lane, step) as written_now
    from chosen c
  )
  {# The facts have the row, unless it is a head that fails and a good row of its batch takes its place. #}
  select r.*, case when head = 1 and written_now <> fingerprint then 0
    when key_written = row_written or key_written is null and in_facts = 1 then 1 else 0 end as as_written
  from replayed r
{% endmacro %}
