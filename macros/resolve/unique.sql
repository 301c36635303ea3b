{#
  `unique` rules. Whether a row may have a value depends on which other rows become facts, and a row that fails leaves
  its key's earlier fact in place, with that fact's value. So failures are added until a round finds no more.
#}
{% macro settle_unique(gate, feed, rows, fates) %}
  {% set owners = qgate.work(gate, 'owners', qgate._owners(gate, feed, rows), index='claim') %}
  {% set found = namespace(fates=fates, repeats=none, count=0) %}
  {# A long chain of keys that each take the next one's value ends in one round, in which none gives its value up. #}
  {% for is_last in [false] * 7 + [true] %}
    {% set failures = [] %}
    {% for rule in gate.unique_rules %}
      {% do failures.append(qgate._repeating_rows(gate, rule, loop.index, rows, found.fates, owners, is_last)) %}
    {% endfor %}
    {% do failures.append('select * from ' ~ found.repeats) if found.repeats %}
    {% set repeats = qgate.work(gate, 'repeats', failures | join('\nunion\n')) %}
    {% set count = qgate.count_rows(repeats) %}
    {% if count == found.count %}{% break %}{% endif %}
    {% set found.fates, found.repeats, found.count = qgate.fates_of(gate, feed, rows, repeats), repeats, count %}
  {% endfor %}
  {{ return(found.fates) }}
{% endmacro %}


{# The stored facts that have a value which some judged row claims. A fact that is about to go is not `staying`. #}
{% macro _owners(gate, feed, rows) %}
  {% set is_truth = qgate.is_the_truth(gate, feed) %}
  {% set among = 'coalesce(' ~ qgate.dialect().among ~ ', false)' %}
  {% if feed.rebuilds or is_truth and not gate.key %}
    {% set staying = 'false' %}
  {% elif is_truth %}
    {% set staying = among.format('row_key', 'select row_key from (' ~ qgate.selected_keys(gate, feed.model)
      ~ ') k where row_key in (select row_key from owners)') %}
  {% elif feed.displaced and not (gate.key and feed.vet) %}
    {% set staying = 'not ' ~ among.format('row_key', 'select row_key from ' ~ feed.displaced ~ ' d') %}
  {% endif %}
  {% set parts = [] %}
  {% for rule in gate.unique_rules if gate.facts %}
    {% set claim = qgate.claim_of(gate, rule) %}
    {% set sql %}
      select {{ loop.index }} as rule_number, {{ claim }} as claim,
        {{ qgate.key_of_fact(gate, 'f') if gate.key else qgate.fingerprint_of_fact(gate, 'f') }} as row_key
      from {{ qgate.facts_by_name(gate, gate.facts) }} f
      where {{ qgate.dialect().among.format(claim, 'select claim_' ~ loop.index ~ ' from ' ~ rows ~ ' r') }}
    {% endset %}
    {% do parts.append(sql) %}
  {% else %}
    {% do parts.append(
      'select 0 as rule_number, {0} as claim, {0} as row_key where 1 = 0'.format(qgate.literal(none))) %}
  {% endfor %}
  with owners as ({{ parts | join(' union all ') }})
  select o.*, {{ staying or 'true' }} as is_staying, {{ qgate._is_waived(gate) }} as is_waived from owners o
{% endmacro %}

{# Whether the owner `o` has its value only by a waiver, which does not pass to its key's other rows. #}
{% macro _is_waived(gate) %}
  {% set branches = [] %}
  {% for rule in gate.unique_rules if gate.key and gate.has.patches %}
    {% set keys %}
      select m.row_key from {{ gate.state.marks }} m
      join {{ gate.state.corrections }} c on c.qgate_entry_id = m.patch_id and c.qgate_is_live = 1
      where {{ qgate.has_reason('c.qgate_waived', rule.name) }}
    {% endset %}
    {% do branches.append('when ' ~ loop.index ~ ' then ' ~ qgate.dialect().among.format('row_key', keys)) %}
  {% endfor %}
  {{ return('coalesce(case rule_number ' ~ branches | join(' ') ~ ' end, false)' if branches else 'false') }}
{% endmacro %}


{#
  The rows that may not have their value. Each key that wants it has a `turn`: first those whose fact has it and keeps
  it, then untouched and waived facts, and then the others by batch. A key fails behind one that `holds` the value,
  or beside another of the same turn.
#}
{% macro _repeating_rows(gate, rule, number, rows, fates, owners, is_last) %}
  {% set claim, waived = 'r.claim_' ~ number, qgate.has_reason('r.waivers', rule.name) %}
  {% set holds = 'f.qualifies' if is_last else 'f.wins' %}
  {% set is_open = "f.is_top and f.fate in ('quarantined', 'seen_again')" %}
  {% set changed = 'select row_key from ' ~ fates ~ ' f where ' ~ ('id is not null and wins or removes_fact' if gate.key
    else 'removes_fact') %}
  select w.id, {{ number }} as rule_number
  from (
    select claim, identity, turn,
      min(case when holds then turn end) over (partition by claim) as first_turn,
      count(*) over (partition by claim, turn) as same_turn
    from (
      select {{ claim }} as claim, f.identity,
        case
          when count(o.row_key) > 0 and count(case when {{ waived }} then 1 end) > 0 then -1
          when count(case when not o.is_waived then 1 end) > 0 then min(f.seq) - 1000000000
          else min(f.seq)
        end as turn,
        count(case when {{ holds }} then 1 end) > 0 as holds
      from {{ fates }} f join {{ rows }} r on r.id = f.id
      left join {{ owners }} o on o.rule_number = {{ number }} and o.claim = {{ claim }} and o.row_key = f.row_key
      where {{ claim }} is not null and not f.deletes and (f.qualifies or {{ is_open }})
      group by 1, 2
      having count(case when {{ holds }} or {{ is_open }} then 1 end) > 0
      union all
      select claim, null, -1, true from {{ owners }} o
      where rule_number = {{ number }} and is_staying
        {{ 'and not ' ~ qgate.is_among('row_key', changed) if not is_last }}
    ) wanted
  ) k
  join (
    select f.id, f.identity, {{ claim }} as claim from {{ fates }} f join {{ rows }} r on r.id = f.id
    where not {{ waived }} and not f.deletes
  ) w on w.claim = k.claim and w.identity = k.identity
  where k.first_turn < k.turn or k.same_turn > 1
{% endmacro %}


{# The reasons and warnings of the judged row `r`, with the `unique` rules that it fails: {joins, reasons, warnings}. #}
{% macro with_repeats(gate, repeats) %}
  {% set lists, flags = {'reasons': [], 'warnings': []}, [] %}
  {% for rule in gate.unique_rules if repeats %}
    {% do flags.append('count(case when rule_number = {0} then 1 end) > 0 as fails_{0}'.format(loop.index)) %}
    {% do lists['warnings' if rule.severity == 'warn' else 'reasons'].append(
      'case when u.fails_' ~ loop.index ~ ' then ' ~ qgate.literal(',' ~ rule.name) ~ " else '' end") %}
  {% endfor %}
  {% set verdict = {'joins': '' if not flags
    else 'left join (select id, ' ~ flags | join(', ') ~ ' from ' ~ repeats ~ ' group by id) u on u.id = r.id'} %}
  {% for name, more in lists.items() %}
    {% do verdict.update({name: 'r.' ~ name if not more
      else "nullif(substr(coalesce(',' || r." ~ name ~ ", '') || " ~ more | join(' || ') ~ ", 2), '')"}) %}
  {% endfor %}
  {{ return(verdict) }}
{% endmacro %}
