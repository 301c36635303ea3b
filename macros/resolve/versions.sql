{# The versions that compete for a key: the judged rows, each beside its entry and its fact, and what is stored. #}

{# Each column of a version, with the value that it has unless something else is said. #}
{% macro _version_columns() %}
  {{ return(dict(
    dict.fromkeys([
      'id', 'origin', 'identity', 'row_key', 'occurrence', 'ord', 'seq', 'row_index',
      'fingerprint', 'line', 'content', 'reasons', 'warnings', 'patch_id', 'choice',
      'entry_id', 'entry_state', 'since', 'fact_patch_id', 'fact_ord', 'fact_seq'], 'null'),
    **dict.fromkeys([
      'may_be_fact', 'gives_way', 'inherits', 'deletes', 'has_fact', 'in_facts', 'as_stored', 'had_entry', 'is_held',
      'is_releasable', 'is_dropped', 'is_returned', 'is_erased', 'overruled', 'would_pass', 'is_outdated_entry',
      'covers_entry'],
      'false'))) }}
{% endmacro %}

{% macro _select_versions(values, rows) %}
  select {% for name, default in qgate._version_columns().items() -%}
    {{ values.get(name, default) }} as {{ name }}{{ ', ' if not loop.last }}
  {%- endfor %}
  from {{ rows }}
{% endmacro %}


{# WITH steps, of which the last is `versions`. #}
{% macro versions(gate, feed, rows, repeats) %}
  {% set of_these_keys = 'row_key in (select row_key from ' ~ rows ~ ' r where broken = 0)' %}
  {% set parts = ['select * from judged'] + qgate._stored_facts(gate, feed, of_these_keys) %}
  {% if gate.key and gate.has.entries %}
    {% do parts.append(qgate._stored_entries(gate, feed, of_these_keys)) %}
  {% endif %}
  judged as ({{ qgate._judged_versions(gate, feed, rows, repeats) }}),
  known as ({{ parts | join('\nunion all\n') }}),
  versions as ({{ qgate._with_orders_and_bars(gate, of_these_keys) }})
{% endmacro %}


{# A broken key matches no other, and so its row stands alone. #}
{% macro _judged_versions(gate, feed, rows, repeats) %}
  {% set fact = qgate._beside_fact(gate, feed) %}
  {% set entry = qgate._beside_entry(gate, feed) %}
  {% set verdict = qgate.with_repeats(gate, repeats) %}
  {% set identity = "case when r.broken = 1 then '!' || r.fingerprint else '=' || r.row_key end" if gate.key
    else "r.content || ':' || " ~ qgate.as_text('r.occurrence') %}
  {% set values = dict(fact.columns,
    id='r.id', origin='r.origin', identity=qgate.as_text(identity), row_key='r.row_key' if gate.key else 'r.content',
    occurrence='r.occurrence', ord='r.ord', seq='r.seq', row_index='r.row_index', fingerprint='r.fingerprint',
    line='r.line', content='r.content', reasons=verdict.reasons, warnings=verdict.warnings, patch_id='r.patch_id',
    choice='r.choice', gives_way='r.gives_way = 1', deletes='r.deletes = 1',
    inherits='r.ord is null',
    **entry.columns) %}
  {{ qgate._select_versions(values,
    [qgate._numbered_rows(gate, rows) ~ ' r', fact.joins, entry.joins, verdict.joins] | join('\n')) }}
{% endmacro %}


{# A ledger's line is known by its number among the identical lines of its batch: by `line` as it came, and by
   `occurrence` as it is posted, which a correction may have changed. #}
{% macro _numbered_rows(gate, rows) %}
  {% set line = '1' if gate.key
    else 'coalesce(known_line, row_number() over (partition by content, seq, origin order by row_index, id))' %}
  (select {{ line }} as line, {{ '1' if gate.key else 'coalesce(known_occurrence, ' ~ line ~ ')' }} as occurrence,
     {{ 'r.*' if gate.key else 'id, own_entry, origin, seq, ord, row_index, fingerprint, content, reasons, warnings,'
        ~ ' patch_id, choice, gives_way, deletes' }}
   from {{ rows }} r)
{% endmacro %}


{# `in_facts`: the fact has the row's content. `as_stored`: writing the row would change nothing that matters. #}
{% macro _beside_fact(gate, feed) %}
  {% set columns = {
    'fact_patch_id': qgate.literal(none), 'fact_ord': qgate.stored_ord(gate, qgate.literal(none)), 'fact_seq': '0'} %}
  {% if not gate.facts or feed.rebuilds %}
    {{ return({'joins': '', 'columns': columns}) }}
  {% elif not gate.key %}
    {% set posted = 'f.seq is not null' %}
    {{ return({
      'joins': 'left join ' ~ gate.state.postings ~ ' f on f.fingerprint = r.content and f.occurrence = r.occurrence',
      'columns': dict(columns, has_fact=posted, in_facts=posted, as_stored=posted, fact_seq='-1',
                      fact_patch_id='f.patch_id')}) }}
  {% endif %}
  {% set rank = qgate.rank_of_fact(gate, 'r.row_key') %}
  {{ return({
    'joins': 'left join ' ~ qgate.findable_facts(gate) ~ ' f on '
      ~ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'r.v')) ~ ' and r.broken = 0\n' ~ rank.joins,
    'columns': {
      'has_fact': qgate.has_fact(gate), 'fact_ord': rank.ord, 'fact_seq': rank.seq, 'fact_patch_id': rank.patch_id,
      'in_facts': 'coalesce(r.deletes = 0 and ' ~ qgate.equals_fact(gate, gate.content, 'r', true) ~ ', false)',
      'as_stored': 'coalesce(' ~ qgate.equals_fact(gate, qgate.kept_in_step(gate), 'r', true) ~ ', false)'}}) }}
{% endmacro %}


{# The entries that the rows have had, or none. One that still stands goes before those that a run has closed. #}
{% macro entries_of_rows(gate, rows) %}
  {% set of_row = 'partition by fingerprint, occurrence order by is_open desc,'
    ~ " case state when 'dropped' then 0 when 'returned' then 1 when 'restored' then 2 else 3 end, created_at desc"
    ~ ' rows between unbounded preceding and unbounded following' %}
  {% set sql %}
    select entry_id, fingerprint, occurrence, state, since, is_open, would_pass, overtaken, reasons, rules_version,
      ord, seq,
      is_open = 1 and {{ qgate.has_expired(gate) }} as has_expired,
      count(erased_at) over ({{ of_row }}) as erasures, max(overruled) over ({{ of_row }}) as has_lost,
      row_number() over ({{ of_row }}) as precedence
    from {{ gate.state.entries }} e where fingerprint in (select fingerprint from {{ rows }} r)
  {% endset %}
  {{ return(qgate.joinable(gate, 'entries', sql, 'fingerprint') if gate.has.entries else none) }}
{% endmacro %}

{% macro _beside_entry(gate, feed) %}
  {% if not gate.entries_of_rows %}
    {% set nothing = qgate.literal(none) %}
    {{ return({'joins': '', 'columns': {
      'entry_id': nothing, 'entry_state': nothing, 'since': 'cast(null as bigint)', 'may_be_fact': 'true'}}) }}
  {% endif %}
  {% set joins %}
    left join {{ gate.entries_of_rows }} e on e.fingerprint = r.fingerprint and e.occurrence = r.line
      and case when r.own_entry is null then e.precedence = 1 else e.entry_id = r.own_entry end
  {% endset %}
  {# A row that comes again stands in for its stored entry, unless a batch in between may inherit that one's order. #}
  {% set comes_again = 'false' if gate.order_column and feed.batches[1:]
    else qgate.ranks_at_least(gate, ['r.ord', 'r.seq'], [qgate.stored_ord(gate, 'e.ord'), 'e.seq']) %}
  {# An entry about a row does not take its fact away: a tie, for one, leaves the fact where it is. #}
  {% set decided = "coalesce(e.state = '{}' and r.origin = 'source', false)" %}
  {{ return({'joins': joins, 'columns': {
    'entry_id': 'e.entry_id', 'entry_state': 'e.state', 'since': 'e.since', 'had_entry': 'e.state is not null',
    'is_held': "coalesce(e.is_open = 1, false)",
    'covers_entry': "coalesce(r.own_entry is not null or r.origin = 'source' and " ~ comes_again ~ ', false)',
    'may_be_fact': "not coalesce(e.has_expired and r.origin = 'source', false)",
    'is_releasable': "r.origin in ('decision', 'fact') or " ~ qgate._failed_todays_rules(gate),
    'is_dropped': decided.format('dropped'), 'is_returned': decided.format('returned'),
    'is_erased': "coalesce(e.erasures > 0 and r.origin = 'source', false)",
    'overruled': 'coalesce(e.has_lost = 1 and e.is_open = 0, false)', 'would_pass': 'coalesce(e.would_pass = 1, false)',
    'is_outdated_entry': 'coalesce(e.overtaken = 1, false)' if gate.meta.judged_version == gate.version
      else 'true'}}) }}
{% endmacro %}


{# Only a keyed gate releases a row, and only if each rule that it failed is still as it was then. #}
{% macro _failed_todays_rules(gate) %}
  {% set today, branches = gate.meta.rule_versions.get(gate.version, {}), [] %}
  {% for version, rules in gate.meta.rule_versions.items() if gate.key %}
    {% set unchanged = [] %}
    {% for name, rule_version in rules.items() if today.get(name) != rule_version %}
      {% do unchanged.append('not ' ~ qgate.has_reason('e.reasons', name)) %}
    {% endfor %}
    {% do branches.append('when ' ~ qgate.literal(version) ~ ' then ' ~ qgate.all_of(unchanged)) %}
  {% endfor %}
  {{ return('case e.rules_version ' ~ branches | join(' ') ~ ' else false end' if branches else 'false') }}
{% endmacro %}


{# The stored fact is a version at its own rank, and at each later one at which it came again. So is a deletion. #}
{% macro _stored_facts(gate, feed, of_these_keys) %}
  {% if feed.rebuilds and not qgate.keeps_deletions(gate) %}
    {{ return([]) }}
  {% endif %}
  {% set displaced = 'false' if not feed.displaced else 'displaced.row_key is not null' %}
  {% set outlasting = qgate.outlasting_patches(gate, feed) %}
  {% set not_the_truth = 'false' if not (gate.key and qgate.is_the_truth(gate, feed))
    else qgate.is_not_stopped(feed)
      ~ (' and not coalesce(patch_id in ' ~ outlasting ~ ', false)' if outlasting else '') %}
  {% set fact = {
    'origin': "'stored fact'", 'identity': 'identity', 'row_key': 'kept.row_key', 'ord': 'ord', 'seq': 'seq',
    'patch_id': 'patch_id', 'deletes': 'deletes', 'in_facts': 'not deletes',
    'gives_way': '(' ~ displaced ~ ' or ' ~ not_the_truth ~ ')',
    'may_be_fact': 'true' if feed.vet else 'not ' ~ displaced} %}
  {% set kept = "select {} as identity, row_key, 1, {}, seq, patch_id, {} from {} m where {}" %}
  {% set identity, ord = qgate.as_text("'=' || row_key"), qgate.stored_ord(gate, 'ord') %}
  {% set ranks = ['select distinct identity, row_key, occurrence, fact_ord as ord, fact_seq as seq,'
    ~ ' fact_patch_id as patch_id, false as deletes from judged where has_fact'] %}
  {% if gate.key and gate.has.marks %}
    {% do ranks.append(kept.format(identity, ord, 'true', gate.state.marks, of_these_keys ~ ' and is_deleted = 1')) %}
  {% endif %}
  {% if gate.key and gate.facts and not feed.rebuilds and qgate.has_late_rows(gate, feed) %}
    {% set arrivals = '(select a.*, ' ~ qgate.literal(none) ~ ' as patch_id from ' ~ gate.state.arrivals ~ ' a)' %}
    {% do ranks.append(kept.format(identity, ord, 'false', arrivals, of_these_keys)) %}
  {% endif %}
  {% set stored = '(' ~ ranks | join('\nunion all ') ~ ') kept' ~ ('' if not feed.displaced
    else ' left join (select distinct row_key, occurrence from ' ~ feed.displaced ~ ' d) displaced'
      ~ ' on displaced.row_key = kept.row_key and displaced.occurrence = kept.occurrence') %}
  {{ return([qgate._select_versions(fact, stored)] if gate.facts or gate.has.marks else []) }}
{% endmacro %}

{# A feed may be purged, so its deletions outlast a rebuild. #}
{% macro keeps_deletions(gate) %}{{ return(gate.deleted_when and gate.when_gone != 'delete') }}{% endmacro %}

{# A batch that is not the latest may rank below a fact that only came again since. #}
{% macro has_late_rows(gate, feed) %}
  {{ return(gate.when_gone != 'delete' and feed.batches | selectattr('seq', 'lt', gate.last_seq) | list | length > 0) }}
{% endmacro %}


{# Entries keep their rank until a newer version overtakes them. A person's choice, and a source that is the truth,
   go before all of them. An entry that a judged row covers is there already. #}
{% macro _stored_entries(gate, feed, of_these_keys) %}
  {% set stands = 'broken = 0 and (overtaken = 0 or bars_key = 1)'
    ~ " and state not in ('superseded', 'released', 'withdrawn')" %}
  {{ qgate._select_versions({
    'origin': "'stored entry'", 'identity': qgate.as_text("'=' || row_key"), 'row_key': 'row_key', 'seq': 'seq',
    'ord': qgate.stored_ord(gate, 'ord'), 'fingerprint': 'fingerprint', 'entry_id': 'entry_id', 'entry_state': 'state',
    'since': 'since', 'is_held': 'is_open = 1',
    'gives_way': 'true' if feed.vet else qgate.is_not_stopped(feed) if qgate.is_the_truth(gate, feed) else 'false'},
    gate.state.entries ~ ' e where ' ~ of_these_keys ~ ' and ' ~ qgate.unplanned(stands)) }}
    and not {{ qgate.is_among('e.entry_id', 'select entry_id from judged where ' ~ qgate.unplanned('covers_entry')) }}
{% endmacro %}


{# Fills in the missing orders. A drop of the whole key then bars each row from its rank on. #}
{% macro _with_orders_and_bars(gate, of_these_keys) %}
  {% set same = {} %}
  {% for name in qgate._version_columns() %}{% do same.update({name: 'k.' ~ name}) %}{% endfor %}
  {% set rows = 'known k' %}
  {% if gate.order_column %}
    {% set inherited = qgate.inherited_order(gate, 'case when not gives_way then ord end') %}
    {% set ord = "coalesce(ord, case when origin = 'source' then " ~ inherited ~ ' end)' %}
    {% set rows = '(' ~ qgate._select_versions(dict(same, ord=ord), rows) ~ ') k' %}
  {% endif %}
  {% if not (gate.key and gate.has.barred_keys) %}
    {{ return('select * from ' ~ rows) }}
  {% endif %}
  {% set barred %}
    k.origin = 'source' and exists (
      select 1 from {{ gate.state.entries }} bar where bar.row_key = k.row_key and bar.bars_key = 1
        and coalesce({{ qgate.ranks_at_least(
          gate, ['k.ord', 'k.seq'], [qgate.stored_ord(gate, 'bar.ord'), 'bar.seq']) }},
          bar.ord is null and k.seq >= bar.seq))
  {% endset %}
  {{ qgate._select_versions(dict(same, is_dropped='(k.is_dropped or ' ~ barred ~ ')'), rows) }}
{% endmacro %}
