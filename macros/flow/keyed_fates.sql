{# The fates of a keyed gate's doubtful rows. A lane is the rows of one key; a broken key's row has a lane of its own. #}
{% macro keyed_fates(gate, rows, batches) %}
  {% set compared = qgate._compared_with_state(gate, rows, batches) %}
  {% set lanes = 'select ' ~ qgate._lane() ~ ' as lane from ' ~ rows ~ ' r group by 1 having count(*) > 1' %}
  {% if not qgate.any_rows('(' ~ lanes ~ ') shared') %}
    with compared as ({{ compared }} {{ qgate.dialect().evaluate_once }})
    {{ qgate._fated(qgate._alone('compared c'), false) }}
  {% else %}
    {% set compared, shared = qgate.work(gate, 'compared', compared), qgate.work_if_cheap(gate, 'shared', lanes, index='lane') %}
    {{ qgate._fated(qgate._alone(compared ~ ' c where not exists (select 1 from ' ~ shared ~ ' s where s.lane = c.lane)'), false) }}
    union all
    {{ qgate._fated(qgate.work(gate, 'replayed', qgate.replayed_lanes(gate, compared, shared)), true) }}
  {% endif %}
{% endmacro %}

{% macro _lane() %}
  {{ return(qgate.as_text("case when r.broken = 1 then '!' || r.fingerprint else '=' || r.row_key end")) }}
{% endmacro %}

{# Most rows are alone in their lane, and for them the sorting of `replayed_lanes` comes down to this. #}
{% macro _alone(rows) -%}
  (select c.*, behind_state as behind, 1 - behind_state as head, 1 as copy, 0 as tied, 0 as again, 1 as lasts,
     reasons as all_reasons, step as first_step, case when corrected = 0 then step end as last_head,
     case when open_step is null then 0 else 1 end as held, in_facts as as_written,
     case when reasons is null and open_step is null and behind_state + decided = 0 then 1 else 0 end as written
   from {{ rows }})
{%- endmacro %}

{% macro _fated(rows, share_lanes) %}
  {% set in_lane = 'max({}) over (partition by lane)' if share_lanes else '{}' %}
  select id, seq, row_key, fingerprint, ord, corrected, fate, all_reasons, warnings, entry_id, copy, head, 1 as occurrence,
    case when head = 1 and step = last_head and substr(lane, 1, 1) = '=' then 1 else 0 end as newest,
    case when held = 1 and head = 1 and lasts = 1 then 1 else 0 end as keeps_entry,
    case when fate = 'loaded' and step = {{ in_lane.format("case when fate = 'loaded' then step end") }} then 1 else 0 end as posts,
    case
      when fate = 'quarantined' and lasts = 1 and outranked = 0 then 'held'
      when fate = 'quarantined' or fate = 'outdated' and all_reasons is not null and copy = 1 and first_sight = 1 then 'superseded'
    end as entry_state,
    1 - {{ in_lane.format("case when head = 1 and fate in ('loaded', 'unchanged', 'decided') then 1 else 0 end") }} as inherits,
    case
      when fate in ('loaded', 'quarantined') then 1
      when fate <> 'outdated' then 0
      when first_sight = 1 and all_reasons is not null or had_entry = 0 and all_reasons is null and behind = 0 then 1
      {# A new row's copy is new too: rejecting must leave out both. #}
      else {{ "max(case when fate in ('loaded', 'quarantined') then 1 else 0 end) over (partition by lane, fingerprint, step)" if share_lanes else 0 }}
    end as unseen
  from (
    select r.*,
      case
        when decided = 1 or must_pass = 1 and all_reasons is not null then 'decided'
        when held = 1 then 'seen_again'
        when as_written = 1 then 'unchanged'
        when tied = 1 and overruled = 1 then 'outdated'
        when again = 1 then 'seen_again'
        when written = 1 then 'loaded'
        {# A rebuild gives a row a second entry only to hold what was a fact. #}
        when rebuilt * had_entry * (1 - may_pass_later) = 1 and (lasts = 0 or stays_closed + outranked > 0) then 'outdated'
        when head = 1 and copy = 1 and all_reasons is not null then 'quarantined'
        else 'outdated'
      end as fate,
      case when had_entry = 0 and step = first_step then 1 else 0 end as first_sight
    from {{ rows }} r {{ qgate.dialect().evaluate_once }}
  ) fated
{% endmacro %}

{# `step` is a batch's place in the lane: a correction comes just after its entry's batch. #}
{% macro _compared_with_state(gate, rows, batches) %}
  {% set known = qgate.known_versions(gate, rows, batches) %}
  {% set fresh = batches | rejectattr('rebuilt') | map(attribute='seq') | join(', ') %}
  {% set rebuilt = '1 = 0' if not gate.rebuilding else 'r.seq not in (' ~ fresh ~ ')' if fresh else '1 = 1' %}
  {# A correction also puts right the order of the row that it corrects, which the source goes on sending. #}
  {% set ord = "coalesce(case when r.corrected = 0 and e.state = 'restored' then " ~ qgate.stored_ord(gate, 'e.ord') ~ ' end, r.ord)'
    if gate.has.corrections and gate.order_column in gate.content else 'r.ord' %}
  select r.rowid as id, r.seq, r.row_key, r.row_index, r.fingerprint, {{ ord }} as ord, r.reasons, r.warnings, r.corrected,
    {{ qgate._lane() }} as lane,
    2 * r.seq + r.corrected as step,
    case when r.corrected = 0 then e.entry_id end as entry_id,
    case when r.corrected = 0 and e.state in ('held', 'in_review') then case when {{ rebuilt }} then 2 * r.seq else 2 * e.seq end end as open_step,
    case when {{ rebuilt }} then 1 else 0 end as rebuilt,
    {{ qgate.may_pass_later(gate, 'r.reasons') }} as may_pass_later,
    {# A run's entry tells a rebuild when a row that stays out arrived: perhaps after the later batches, whose facts stand. #}
    case when {{ rebuilt }} and r.corrected = 0 and (e.kept_out = 1 or e.from_run = 1 and r.reasons is not null)
      then null else {{ ord }} end as ord_to_beat,
    case when r.corrected = 0 and e.state in ('restored', 'dropped') then 1 else 0 end as decided,
    {# A returned row loads once it passes. So does an erased one: a new entry would bring its text back. #}
    case when r.corrected = 0 and (e.state = 'returned' or e.state is null and e.erased_at is not null) then 1 else 0 end as must_pass,
    coalesce(e.overruled, 0) as overruled,
    case when e.fingerprint is null then 0 else 1 end as had_entry,
    {{ 'case when r.fingerprint in (select fingerprint from ' ~ gate.closed ~ ') then 1 else 0 end' if gate.closed else '0' }} as stays_closed,
    case when {{ qgate.fact_has_row(gate, 'r') }} then 1 else 0 end as in_facts,
    {% if known and gate.rebuilding %}
    case when {{ rebuilt }} and r.broken = 0 and exists (
      select 1 from {{ known }} k where k.row_key = r.row_key and k.take > 0 and k.ord > {{ ord }}) then 1 else 0 end
    {% else %} 0 {% endif %} as outranked,
    {% if known %}
    case when r.broken = 0 and r.corrected = 0 and exists (
      select 1 from {{ known }} k
      where k.row_key = r.row_key and k.take < b.horizon and {{ qgate.newer('k', 'r', ord) }}) then 1 else 0 end
    {% else %} 0 {% endif %} as behind_state
  from {{ rows }} r
  {% if known %} left join {{ qgate.batch_rows(batches) }} b on b.seq = r.seq {% endif %}
  left join {{ qgate._entries_by_fingerprint(gate, rows) }} e on e.fingerprint = r.fingerprint
{% endmacro %}

{# A fingerprint has at most one entry that is open or decided, beside any number that a run closed. #}
{% macro _entries_by_fingerprint(gate, rows) -%}
  {% set standing = "state not in ('superseded', 'released')" %}
  {% set from_run = 'coalesce(take, 0) not in (' ~ gate.meta.rebuild_takes | join(', ') ~ ')' if gate.rebuilding and gate.meta.rebuild_takes else '1 = 1' %}
  (select fingerprint, max(overruled) as overruled, max(erased_at) as erased_at,
     max(case when {{ from_run }} then 1 else 0 end) as from_run,
     max(case when {{ from_run }} and {{ standing }} and state <> 'returned' then 1 else 0 end) as kept_out,
     {%- for column in ('entry_id', 'state', 'seq', 'ord') %} max(case when {{ standing }} then {{ column }} end) as {{ column }}{{ ',' if not loop.last }}{% endfor %}
   from {{ gate.state.entries }} e
   where {% if gate.has.entries %}fingerprint in (select fingerprint from {{ rows }}){% else %}1 = 0{% endif %}
   group by fingerprint)
{%- endmacro %}
