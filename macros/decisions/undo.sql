{#
  Takes back the last decision of each of these `entries`, and commits. Their keys are then resolved as if it had not
  been made: an entry is held again if it is still the newest version, and otherwise superseded.
#}
{% macro undo(gate, entries, model_sql, operator, note) %}
  {% set sql %}
    select e.entry_id, e.row_key, e.seq, e.state, {{ qgate.order_as_it_came(gate, 'e.ord') }} as ord,
      {{ 'e.overtaken' if gate.key or gate.when_gone == 'delete' else 0 }} as overtaken,
      {# The state lacks the versions and rivals that came since, and the fact that a patch of an earlier format
         replaced. #}
      case when e.overtaken = 1 or c.qgate_is_choice = 1 or c.qgate_number <= 0 or {{ qgate.changes_order(gate) }}
        or e.entry_id in (select entry_id from {{ gate.state.events }} v where action = 'reused')
        then 1 else 0 end as needs_source,
      case when e.state not in ('dropped', 'returned', 'restored') then 'undecided'
        when r.qgate_entry_id is null then 'erased' end as refusal
    from {{ entries }} e left join {{ qgate.visible_raw(gate) }}
    left join {{ gate.state.corrections }} c on c.qgate_entry_id = e.entry_id and c.qgate_is_live = 1
  {% endset %}
  {% set selected = qgate.work(gate, 'selected', sql) %}
  {% set counts = qgate.rows_of(
    "select count(*) - count(refusal) as changed, count(case when refusal = 'erased' then 1 end) as erased,"
    ~ " count(case when refusal = 'undecided' then 1 end) as undecided from " ~ selected)[0] %}
  {% set result = {'changed': counts.changed | int, 'erased': counts.erased | int, 'undecided': counts.undecided | int,
    'superseded': 0} %}
  {% if counts.changed %}
    {% set reopened = qgate.work(gate, 'reopened', qgate._reopened_entries(gate, selected), index='entry_id') %}
    {% set ended = qgate.end_patches(gate, reopened) %}
    {% set undone = qgate._as_if_undone(gate, reopened) %}
    {% set feed = qgate._feed_of_undo(gate, undone, reopened, ended, model_sql) %}
    {% set plan = qgate.route(undone, dict(feed, operator=operator, note=note)) %}
    {% set opening = {'state': "'held'", 'is_open': 1, 'closed_at': 'null', 'operator': 'null', 'overruled': 0,
                      'bars_key': 0, 'ord': 'p.ord'} %}
    {% do qgate.apply(gate, ended.writes + [
      qgate.update_from(gate.state.entries, opening, reopened, 't.entry_id = p.entry_id'),
      qgate.append_events(gate, reopened, 'undone', operator, note, {'state': "'held'"})]
      + qgate.decision_writes(gate, dict(plan, gone=ended.gone, deletes_gone=true))) %}
    {% do result.update(superseded=qgate.count_entries(
      gate, "state = 'superseded' and entry_id in (select entry_id from " ~ selected ~ ' s where refusal is null)')) %}
  {% endif %}
  {% do qgate.commit(gate) %}
  {{ return(result) }}
{% endmacro %}

{# Choosing one of several rows that tie superseded the others, which come back with it. #}
{% macro _reopened_entries(gate, selected) %}
  select entry_id, row_key, ord, overtaken, needs_source from {{ selected }} s where refusal is null
  {% if gate.key %}
  union
  select e.entry_id, e.row_key, e.ord, 0, 0 from {{ gate.state.entries }} e join {{ qgate.visible_raw(gate) }}
  join {{ selected }} s on s.row_key = e.row_key and s.seq = e.seq
  where s.refusal is null and s.state = 'restored' and s.overtaken = 0 and e.state = 'superseded' and e.overruled = 1
  {% endif %}
{% endmacro %}

{# The gate with its state as the undoing leaves it. Such an entry has no rules' version, so nothing releases it. #}
{% macro _as_if_undone(gate, reopened) %}
  {% set opening = {'state': "'held'", 'is_open': 1, 'overtaken': 1, 'overruled': 0, 'bars_key': 0, 'ord': 'u.ord',
                    'rules_version': "''"} %}
  {% set columns = [] %}
  {% for name in qgate.state_columns(qgate.state_tables().entries) %}
    {% do columns.append('e.' ~ name if name not in opening
      else 'case when u.entry_id is null then e.{0} else {1} end as {0}'.format(name, opening[name])) %}
  {% endfor %}
  {{ return(dict(gate, has=dict(gate.has, open_entries=true), state=dict(gate.state,
    entries='(select ' ~ columns | join(', ') ~ ' from ' ~ gate.state.entries ~ ' e left join ' ~ reopened
      ~ ' u on u.entry_id = e.entry_id)',
    corrections='(select * from ' ~ gate.state.corrections ~ ' c where qgate_entry_id not in (select entry_id from '
      ~ reopened ~ ' u))'))) }}
{% endmacro %}

{% macro _feed_of_undo(gate, undone, reopened, ended, model_sql) %}
  {% set listed = ' in (select entry_id from ' ~ reopened ~ ' u{})' %}
  {% set held = qgate.rows_of_entries(undone, 'e.entry_id' ~ listed.format(''),
    {'gives_way': 'case when e.entry_id' ~ listed.format(' where overtaken = 1') ~ ' then 1 else 0 end'}) %}
  {% set feed = qgate.feed(patchable=[held], displaced=ended.gone.facts) %}
  {% if not gate.key %}
    {{ return(feed) }}
  {% endif %}

  {# A fact that came by one of these patches goes, and the one that it replaced comes back as it was. #}
  {% set postings = qgate.work(gate, 'postings',
    'select m.*, 1 as occurrence from ' ~ gate.state.marks ~ ' m where patch_id' ~ listed.format(''),
    index='row_key') %}
  {% set replaced = qgate.raw_rows(qgate.qualified(gate.columns, 's'), {
    'origin': "'fact'", 'seq': 's.qgate_seq', 'kept_ord': 's.qgate_ord', 'patch_id': 's.qgate_patch_id',
    'waivers': qgate.literal(gate.checks | map(attribute='name') | join(','))},
    gate.state.replaced ~ ' s where qgate_entry_id in (select patch_id from ' ~ postings
      ~ ' p) and (qgate_patch_id is null'
    ~ ' or qgate_patch_id in (select qgate_entry_id from ' ~ gate.state.corrections ~ ' c where qgate_is_live = 1'
    ~ ' and not qgate_entry_id' ~ listed.format('') ~ '))') %}
  {% set feed = dict(feed, displaced=postings, stored=[replaced]) %}

  {% set keys = 'select row_key from ' ~ reopened ~ ' u where needs_source = 1' %}
  {% if not qgate.any_rows('(' ~ keys ~ ') k') %}
    {{ return(feed) }}
  {% endif %}
  {% do feed.patchable.append(qgate._unpatched_facts(gate, postings)) if gate.facts %}
  {{ return(dict(feed, **qgate._source_of_keys(gate, model_sql, keys))) }}
{% endmacro %}

{# The later versions that a patch was reused for, with their cells as they came. #}
{% macro _unpatched_facts(gate, postings) %}
  {% set cells = [] %}
  {% for cell in qgate.fact_cells(gate) %}
    {% set column = gate.columns[loop.index0] %}
    {% do cells.append('case when ' ~ qgate.has_reason('c.qgate_changed', column.number) ~ ' then r.' ~ column.quoted
      ~ ' else ' ~ cell ~ ' end') %}
  {% endfor %}
  {% set rows %}
    {{ gate.facts }} f join {{ postings }} p on p.row_key = {{ qgate.key_of_fact(gate, 'f') }}
    join {{ gate.state.corrections }} c on c.qgate_entry_id = p.patch_id and c.qgate_is_live = 1
    join {{ gate.state.raw }} r on r.qgate_entry_id = p.patch_id
    where c.qgate_posts_as <> {{ qgate.fingerprint_of_fact(gate, 'f') }}
  {% endset %}
  {{ return('select * from ' ~ qgate.work(gate, 'unpatched',
    qgate.raw_rows(cells, {'origin': "'fact'", 'seq': 'p.seq', 'kept_ord': 'p.ord'}, rows)) ~ ' u') }}
{% endmacro %}

{# The part of a feed that has the source's rows for some keys, from the batches that the gate has taken. #}
{% macro _source_of_keys(gate, model_sql, keys) %}
  {% if qgate.describe(model_sql) != gate.meta.described %}
    {% do qgate.run_first(gate, 'its columns have changed since its last run') %}
  {% endif %}
  {% set model = qgate.copy_of_model(gate, '(select * from (\n' ~ model_sql ~ '\n) i where '
    ~ qgate.is_among(qgate.key_text(gate, qgate.model_key(gate, 'i')), keys) ~ ')') %}
  {% set found, batches = qgate.survey(dict(gate, recheck=0), model, []), [] %}
  {% set taken = qgate.rows_of(
    'select batch, seq from ' ~ qgate.latest_batches(gate) ~ ' b where first_take is not null and '
    ~ qgate.is_of_today(gate))
    if gate.batch_column
    else [{'batch': none, 'seq': gate.last_seq}] %}
  {% set numbers = dict(zip(taken | map(attribute='batch'), taken | map(attribute='seq'))) %}
  {% for batch in found if batch.batch in numbers %}
    {% do batches.append(dict(batch, seq=numbers[batch.batch] | int, has_parked=gate.has.parked)) %}
  {% endfor %}
  {{ return({'model': model, 'in_model': found, 'batches': batches, 'parked': gate.state.parked}) }}
{% endmacro %}
