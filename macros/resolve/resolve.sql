{# A work table with a row for each version of each key that the judged `rows` touch, and what becomes of it. #}
{% macro resolve(gate, feed, rows) %}
  {% if not rows %}
    {{ return(none) }}
  {% endif %}
  {% set gate = dict(gate, entries_of_rows=qgate.entries_of_rows(gate, rows)) %}
  {% set fates = qgate.fates_of(gate, feed, rows) %}
  {{ return(qgate.settle_unique(gate, feed, rows, fates) if gate.unique_rules else fates) }}
{% endmacro %}


{# `repeats` lists the rows that fail a `unique` rule. #}
{% macro fates_of(gate, feed, rows, repeats=none) %}
  {% set sql %}
    with {{ qgate.versions(gate, feed, rows, repeats) }}
    {% if qgate.dialect().slow_windows %}
    {# Most keys have one version, which needs no sorting. #}
    , several as (select identity from versions v group by identity having count(*) > 1),
    together as (select * from versions v where {{ qgate.is_among('v.identity', 'select identity from several') }}),
    alone as (select * from versions v where not {{ qgate.is_among('v.identity', 'select identity from several') }})
    select * from ({{ qgate._fates(gate, feed, 'together') }}) t
    union all
    select * from ({{ qgate._fates(gate, feed, 'alone', is_alone=true) }}) a
    {% else %}
    select * from ({{ qgate._fates(gate, feed, 'versions') }}) t
    {% endif %}
  {% endset %}
  {{ return(qgate.work(gate, 'fates', sql)) }}
{% endmacro %}

{# A window function. Over a key's only version, that is 1 or its argument. #}
{% macro _over(is_alone, function, argument, window) %}
  {{ return('(' ~ (argument or 1) ~ ')' if is_alone else function ~ '(' ~ argument ~ ') over (' ~ window ~ ')') }}
{% endmacro %}


{# A version is a judged row, which has an `id`, or a stored fact or entry; versions.sql lists their columns.
   Its `identity` is its key. #}
{% macro _fates(gate, feed, versions, is_alone=false) %}
  {% set precedence = "case when origin in ('source', 'decision') then 2 when is_held then 1 else 0 end" %}
  {% set by_rank = 'partition by identity order by gives_way, ' ~ qgate.by_rank(gate) ~ ', ' ~ precedence ~ ' desc' %}
  {% set at_this_rank = by_rank ~ ' range between current row and current row' %}
  {% set same_row = 'partition by identity, fingerprint, entry_id order by place' %}
  {% set new_id = qgate.literal([gate.salt, gate.last_take, gate.work | length, ''] | join(':')) %}
  {% set over, once = qgate._over, qgate.dialect().evaluate_once if is_alone else '' %}
  {# At equal rank the source replaces what is stored. #}
  with ranked as (
    select v.*, not gives_way and {{ over(is_alone, 'rank', '', by_rank) }} = 1 as is_top,
      {{ over(is_alone, 'row_number', '', by_rank ~ ', row_index, id nulls last') }} as place,
      {% if gate.key and not is_alone %}
      origin = 'source' and min(content) over ({{ at_this_rank }}) <> max(content) over ({{ at_this_rank }})
        as has_rival,
      max(choice) over ({{ at_this_rank }}) as last_choice
      {% else %}
      false as has_rival, choice as last_choice
      {% endif %}
    from {{ versions }} v
  ),

  {# A person may have chosen one of the rows that tie. The rivals that they saw have lost for good. #}
  compared as (
    select r.*, {{ over(is_alone, 'row_number', '', same_row) }} = 1 as is_first_copy,
      {{ over(is_alone, 'first_value', 'is_top', same_row) }} as stays_on_top,
      has_rival and (last_choice is null or choice is null and not overruled) as is_tied,
      has_rival and coalesce(choice < last_choice, last_choice is not null and overruled) as has_lost
    from ranked r
  ),

  qualified as (
    select c.*,
      case when is_tied then coalesce(reasons || ',', '') || 'duplicate_key' else reasons end as all_reasons,
      may_be_fact and reasons is null and not (is_tied or has_lost or is_dropped)
        and (not is_held or is_releasable or origin = 'source' and not stays_on_top) as qualifies
    from compared c {{ once }}
  ),

  {# The place of the key's best version of each kind, or NULL. #}
  surveyed as (
    select q.*,
      {% for name, kind in {
        'winner': 'qualifies',
        'best_in_facts': 'qualifies and in_facts',
        'best_row': 'qualifies and not deletes',
        'best_passing': 'qualifies and id is not null',
        'best_stored': "origin = 'stored fact'",
        'best_judged': 'id is not null',
        'best_held': 'is_held'}.items() %}
      {{ over(is_alone, 'min', 'case when ' ~ kind ~ ' then place end', 'partition by identity') }} as {{ name }},
      {% endfor %}
      {{ over(is_alone, 'min', 'case when is_held then since end', 'partition by identity') }} as held_since
    from qualified q
  ),

  decided as (
    select s.*, coalesce(place = winner, false) as wins,
      coalesce(winner = best_in_facts, false) as fact_stays,
      coalesce(winner = best_row, false) as has_fact_after,
      all_reasons is not null and not (is_held or is_dropped or is_returned or is_erased or has_lost) as needs_entry
    from surveyed s
  ),

  fated as (
    select d.*, wins and id is not null and not (deletes or as_stored) as posts,
      case
        when not needs_entry or not is_first_copy or origin not in ('source', 'fact') then null
        when is_top and (is_tied or not (in_facts and fact_stays)) then 'held'
        when not had_entry and not (in_facts and origin = 'source') then 'superseded'
      end as new_state,
      case
        when entry_id is null or not is_first_copy or entry_state in ('superseded', 'released', 'withdrawn') then null
        {% if feed.vet %}
        when origin = 'decision' and {{ 'wins' if gate.key else 'qualifies' }} then 'restored'
        when origin = 'decision' or coalesce(winner <> best_judged, true) then null
        {% endif %}
        when is_held and wins then 'released'
        when is_held and not is_top then 'superseded'
        when not is_top or origin = 'source' and {{ 'true' if gate.key else '(is_held or is_outdated_entry)' }}
          then entry_state
        when origin = 'held' and (is_outdated_entry or would_pass <> (reasons is null)) then entry_state
      end as next_state
    from decided d {{ once }}
  )

  select id, origin, identity, row_key, occurrence, line, fingerprint, ord, seq, all_reasons as reasons, warnings,
    patch_id, fact_patch_id, fact_ord, fact_seq, entry_id, entry_state, next_state, new_state,
    is_top, is_tied, inherits, gives_way, deletes, has_fact, wins, posts, qualifies,
    in_facts and fact_stays as is_the_fact,
    has_fact and place = best_judged and not has_fact_after as removes_fact,
    case
      when posts then 'loaded'
      when wins and deletes then 'deletion'
      when new_state = 'held' then 'quarantined'
      when is_held and stays_on_top and not wins then 'seen_again'
      when is_dropped or (is_returned or is_erased) and all_reasons is not null then 'decided'
      when in_facts and fact_stays {{ 'and coalesce(place <= best_passing, true)' if gate.key }}
        then case when patch_id is null then 'unchanged' else 'decided' end
      else {{ "'outdated'" if gate.key else "case when has_fact_after then 'unchanged' else 'seen_again' end" }}
    end as fate,
    {# What the stop counts, and parks. #}
    case
      when in_facts or deletes and not has_fact and best_stored is not null then false
      when all_reasons is not null then needs_entry and (stays_on_top or not had_entry)
      when deletes then wins
      when is_held or not qualifies then false
      {% if gate.when_gone == 'delete' %}
      else wins or not has_fact
      {% else %}
      else coalesce(place < best_stored, true)
      {% endif %}
    end as is_new,
    {# A new entry inherits the age of those that it supersedes, unless a good version came between. #}
    case when coalesce(best_held < winner, true) then held_since end as held_since,
    {# The letter keeps a spreadsheet from reading an id as a number. #}
    case when new_state is not null
      then 'q' || substr({{ qgate.sha256(new_id ~ ' || ' ~ qgate.as_text('id')) }}, 1, 16) end as new_id
  from fated
  where id is not null or entry_id is not null {{ 'or wins and gives_way' if qgate.is_the_truth(gate, feed) }}
{% endmacro %}
