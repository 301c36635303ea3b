{# `reinsert` and `restore`: corrected rows go through the flow, and those that it accepts become patches. #}

{# Returns the flow's plan, with `outcomes`, a work table of each line's cause, and the `causes` counted. #}
{% macro judge_corrections(gate, matched, overruled, request) %}
  {% set lines = qgate.corrected_lines(gate, matched, overruled, request) %}
  {% set amended = gate.has.patches and request.amend and '(select ' ~ ('qgate_key' if gate.key else 'qgate_posts_as')
    ~ ' as row_key, qgate_occurrence as occurrence from ' ~ gate.state.corrections ~ ' c where qgate_is_live = 1'
    ~ ' and qgate_entry_id in (select entry_id from ' ~ matched ~ ' m where is_open = 0 and barred is null))' %}
  {% set plan = qgate.route(gate, qgate.feed(stored=[lines.rows], lines=lines.lines, request=request, displaced=amended,
    vet=qgate.vet_corrections, operator=request.operator, note=request.note)) %}
  {% set blanks = qgate.unwaived_blanks(gate, request) %}
  {% set sql %}
    select v.line, v.entry_id, v.is_open, v.content as fingerprint, f.id,
      {{ "case when v.cause = 'blank' then " ~ blanks ~ ' else f.reasons end' if blanks else 'f.reasons' }} as reasons,
      case
        when v.cause <> 'repeated' then v.cause
        when f.reasons is not null then 'invalid'
        when v.cause = 'repeated' then v.cause
        when f.posts or f.wins and f.deletes then 'posted'
        when f.next_state = 'restored' then 'there'
        else 'newer'
      end as cause
    from {{ plan.vetted.lines }} v {{ 'left join ' ~ plan.rows ~ ' j on j.id = v.id' if blanks }}
    left join (select * from {{ plan.fates }} f where origin = 'decision') f on f.entry_id = v.entry_id
  {% endset %}
  {% set outcomes, causes = qgate.work(gate, 'outcomes', sql), {} %}
  {% for row in qgate.rows_of('select cause, count(*) as total from ' ~ outcomes ~ ' group by cause') %}
    {% do causes.update({row.cause: row.total | int}) %}
  {% endfor %}
  {{ return(dict(plan, outcomes=outcomes, causes=causes, matched=matched)) }}
{% endmacro %}

{# Every cause, under the outcome that it gives. #}
{% macro correction_outcomes() %}
  {{ return({
    'posted': ['posted'],
    'skipped_duplicate': ['posted_before', 'there', 'repeated', 'twin'],
    'skipped_stale': ['dropped', 'returned', 'superseded', 'released', 'withdrawn', 'restored', 'newer', 'overtaken'],
    'still_invalid': ['invalid', 'blank'],
    'refused': ['unreadable', 'unknown', 'unknown_key', 'several', 'expired', 'claimed', 'cell', 'broken_key',
                'rival_claimed', 'changed_key', 'two_fixes', 'other_fix', 'rivals']}) }}
{% endmacro %}

{# A line for each outcome. An older entry that a posting supersedes needs nothing more from a person. #}
{% macro reported_outcomes(plan) %}
  {% set closed = 'select entry_id from ' ~ plan.fates ~ " f where next_state = 'superseded'" %}
  select line, entry_id, {% if plan.causes.newer and plan.totals.closed_entries -%}
    case when cause = 'newer' and entry_id in ({{ closed }}) then 'superseded' else cause end as {% endif %}cause,
    reasons
  from {{ plan.outcomes }}
{% endmacro %}


{% macro correction_writes(gate, plan, request) %}
  {% set accepted = '(select entry_id from ' ~ plan.outcomes ~ " o where cause in ('posted', 'there'))" %}
  {% set writes, outcomes = [], [] %}
  {% if plan.causes.posted or plan.causes.there %}
    {% set patches = qgate._store_patches(gate, plan, request) %}
    {% if request.amend and gate.has.patches %}
      {% set ended = qgate.end_patches(gate, accepted, keeps_replaced=true) %}
      {% set plan = dict(plan, gone=ended.gone, deletes_gone=true) %}
      {% do writes.extend(ended.writes) %}
    {% endif %}
    {% do writes.append(patches) %}
  {% endif %}
  {% for name, causes in qgate.correction_outcomes().items() %}
    {% do outcomes.append('when p.cause in (' ~ qgate.literals(causes) ~ ') then ' ~ qgate.literal(name)) %}
  {% endfor %}
  {% set event = {
    'state': "case when p.cause in ('posted', 'there') and p.is_open = 1 then 'restored' end",
    'outcome': 'case ' ~ outcomes | join(' ') ~ ' end', 'fingerprint': 'p.fingerprint',
    'reasons': "case when p.cause in ('invalid', 'blank') then p.reasons end"} %}
  {% if request.amend %}
    {% do event.update(
      action="case when p.is_open = 0 then 'amended' else " ~ qgate.literal(request.action) ~ ' end') %}
  {% endif %}
  {% do writes.append(qgate.append_events(
    gate, plan.outcomes, request.action, request.operator, request.note, event)) %}
  {{ return(writes + qgate.decision_writes(gate, plan)) }}
{% endmacro %}

{% macro decision_writes(gate, plan) %}
  {% set meta = dict(qgate.after_unposting(gate.meta) if plan.feed.displaced else gate.meta,
    has_facts=qgate.has_facts_after(gate, plan)) %}
  {{ return(qgate.plan_writes(gate, plan, gate.clock) + qgate.save_meta(gate, meta)) }}
{% endmacro %}


{#
  A patch's cells are those in which it differs from the row as it came, `raw`, and those that its failed rules read.
  It includes the patch `c` that the corrected line started from. Where the row is erased, `c` has its hashes.
#}
{% macro _store_patches(gate, plan, request) %}
  {% set cells, changed, is_erased = [], [], 'raw.qgate_entry_id is null' %}
  {% set failed = "m.held_for || ',' || coalesce(r.waived, '')" %}
  {% for column in gate.columns %}
    {% set came = 'case when ' ~ is_erased ~ ' then c.{0} else raw.{0} end'.format(column.quoted) %}
    {% set is_same = qgate.dialect().equal.format(qgate.raw_text(came), qgate.raw_text('r.r' ~ column.index)) %}
    {# Most cells are as they came, which is known without comparing them. #}
    {% set is_touched = 'true' if column.name == '_malformed'
      else 'c.qgate_entry_id is not null' ~ (' or m.d' ~ column.index ~ ' = 1' if column in request.columns else '') %}
    {% set differs = 'case when ' ~ is_touched ~ ' then not ' ~ is_same ~ ' else false end' %}
    {% set had = 'coalesce(' ~ qgate.reads_cell(column, 'c.qgate_cells') ~ ', false)' %}
    {% set reads = [differs, had] %}
    {% for name in gate.checks | selectattr('reads') | map(attribute='name') | list + ['duplicate_key'] %}
      {% set check = gate.checks | selectattr('name', 'eq', name) | first %}
      {% do reads.append(qgate.has_reason(failed, name))
        if (column.name in check.reads if check else column in gate.content) %}
    {% endfor %}
    {% do cells.append('case when ' ~ is_erased ~ ' and ' ~ had ~ " then '' when " ~ reads | join(' or ') ~ ' then '
      ~ qgate.cell_item(column, 'f.entry_id', came) ~ " else '' end") %}
    {% do changed.append(
      'case when ' ~ differs ~ ' or ' ~ is_erased ~ ' and ' ~ qgate.has_reason('c.qgate_changed', column.number)
      ~ " then '," ~ column.number ~ "' else '' end") %}
  {% endfor %}
  {% set waived = ["coalesce(',' || r.waived, '')"] %}
  {% for rule in gate.unique_rules %}
    {% do waived.append(
      'case when ' ~ qgate.has_reason('r.waivers', rule.name) ~ ' then ' ~ qgate.literal(',' ~ rule.name)
      ~ " else '' end") %}
  {% endfor %}
  {% set sql = qgate.dialect() %}
  {% set values = {
    'qgate_entry_id': 'f.entry_id', 'qgate_revision': 'm.revision + 1', 'qgate_is_live': 1,
    'qgate_number': qgate.rows_of(
        'select coalesce(max(qgate_number), 0) + 1 as next from ' ~ gate.state.corrections)[0].next
      | int,
    'qgate_key': 'f.row_key' if gate.key else 'f.fingerprint', 'qgate_came_as': 'f.fingerprint', 'qgate_line': 'f.line',
    'qgate_fingerprint': 'r.content', 'qgate_posts_as': 'r.content', 'qgate_occurrence': 'f.occurrence',
    'qgate_cells': 'nullif(case when ' ~ is_erased ~ " then c.qgate_cells else '' end || " ~ qgate._concat(cells, sql)
      ~ ", '')"
      if gate.key else qgate.literal(none),
    'qgate_changed': qgate._concat(changed, sql),
    'qgate_waived': 'nullif(substr(' ~ waived | join(' || ') ~ ", 2), '')",
    'qgate_is_choice': 'case when ' ~ qgate.has_reason('m.held_for', 'duplicate_key')
      ~ ' or c.qgate_is_choice = 1 then 1 else 0 end',
    'qgate_came_ord': qgate.order_as_it_came(gate, 'm.own_ord'),
    'qgate_is_unlanded': 'coalesce(c.qgate_is_unlanded, 0)'} %}
  {% do values.update(zip(gate.columns | map(attribute='quoted'), qgate.numbered(gate.columns, 'r.r'))) %}
  {% set rows %}
    {{ qgate.fated_rows(plan) }}
    join {{ plan.matched }} m on m.line = cast(r.came_id as bigint)
    left join {{ gate.state.raw }} raw on raw.qgate_entry_id = f.entry_id
    left join {{ gate.state.corrections }} c on c.qgate_entry_id = m.patch_id and c.qgate_revision = m.patch_revision
    where f.origin = 'decision' and f.next_state = 'restored'
  {% endset %}
  {{ return(qgate.insert_from(gate.state.corrections, values, rows)) }}
{% endmacro %}
