{# What a run cannot know, and so asks. Each refusal comes before any write. #}
{% macro refuse_to_guess(gate, sql, reading, plan) %}
  {% do qgate._refuse_volatile_columns(gate, reading, plan) %}
  {% if not gate.when_gone %}
    {% do qgate._ask_about_gone_rows(gate, reading, plan) %}
  {% elif gate.when_gone == 'keep' and plan.gone.count %}
    {% do qgate._refuse_to_post_again(gate, sql, plan) %}
  {% endif %}
  {% if not (gate.key or gate.repeats) and gate.batch_column and gate.batch_column.label != '_batch'
    and plan.source.rows %}
    {% do qgate._ask_about_repeats(gate, plan) %}
  {% endif %}
{% endmacro %}


{# A held row that the source has lost would be released only to be gone. #}
{% macro _ask_about_gone_rows(gate, reading, plan) %}
  {% set released = 0 if not plan.totals.releases
    else qgate.count_rows(
      plan.fates ~ " f where next_state = 'released' and not "
      ~ qgate.is_among('f.row_key', qgate.selected_keys(gate, reading.model))) %}
  {% if plan.gone.count or released %}
    {% do qgate.refuse(gate, 'the model no longer selects {:,} of its {}'.format(
      plan.gone.count or released, 'facts' if plan.gone.count else 'held rows, which would now be released'),
      'Add one of these lines to the gate in expectations.yml:\n'
      ~ '  when_gone: delete   # if they were deleted upstream, and the table should follow, as a `table` model does\n'
      ~ '  when_gone: keep     # if the source only keeps the latest rows, and the table keeps history, '
        'as `incremental` does') %}
  {% endif %}
{% endmacro %}


{% macro _refuse_to_post_again(gate, sql, plan) %}
  {% set gaining = plan.batches | selectattr('counts.loaded') | map(attribute='seq') | list %}
  {% set other_ways = ' If the table should follow the source, set `when_gone: delete`. Or build it anew; '
    ~ qgate.what_a_refresh_loses(gate, sql, gate.facts) if gaining %}
  {% if gate.batch_column %}
    {% for row in qgate.rows_of('select seq, count(*) as total from ' ~ plan.gone.facts ~ ' g group by seq')
      if row.seq in gaining %}
      {% set batch = plan.batches | selectattr('seq', 'eq', row.seq) | first %}
      {% do qgate.refuse(gate,
        'batch {} has lost {:,} posted lines and gained {:,}, which may be the same lines, changed'.format(
          batch.batch, row.total | int, batch.counts.loaded),
        'Put the lines, or the SQL, back as they were, and deliver new lines in a new batch.' ~ other_ways) %}
    {% endfor %}
  {% elif gaining and gate.meta.get('sql') not in (none, qgate.hash_of_sql(gate)) %}
    {% do qgate.refuse(gate,
      'its SQL has changed, and {:,} posted lines are gone while {:,} are new, which may be the same lines'.format(
        plan.gone.count, plan.batches | sum(attribute='counts.loaded')),
      'If the change leaves every line as it is, run the old SQL first, and then the new.' ~ other_ways) %}
  {% endif %}
{% endmacro %}

{% macro hash_of_sql(gate) %}
  {{ return(local_md5((qgate.gate_nodes() | selectattr('name', 'eq', gate.name) | first).raw_code)) }}
{% endmacro %}


{% macro _ask_about_repeats(gate, plan) %}
  {% set lines = plan.sifted.lines
    or qgate.work(gate, 'lines',
      'select qgate_seq, qgate_fingerprint as qgate_key from ' ~ qgate.with_fingerprints(gate, plan.source.rows)
        ~ ' p') %}
  {% set sql %}
    (select qgate_key from (
       select qgate_key, qgate_seq from {{ lines }} i
       {%- for table in (['postings'] if gate.facts else []) + (['entries'] if gate.has.entries else []) %}
       union all select fingerprint, seq from {{ gate.state[table] }} s
       where fingerprint in (select qgate_key from {{ lines }} i)
         and {{ qgate.unplanned('seq >= ' ~ gate.meta.get('first_seq', 1)) }}
         {{ 'and patch_id is null' if table == 'postings' }}
       {%- endfor %}
     ) l group by qgate_key having min(qgate_seq) <> max(qgate_seq)) r
  {% endset %}
  {% set count = qgate.count_rows(sql) if gate.facts or gate.has.entries or plan.batches[1:] else 0 %}
  {% if count %}
    {% do qgate.refuse(gate, '{:,} lines are identical to lines with another {}'.format(count, gate.batch_column.name),
      'Add one of these lines to the gate in expectations.yml:\n'
      ~ '  repeats: post   # if such a line happened again, and belongs in the table twice\n'
      ~ '  repeats: skip   # if it was only sent again, as in files that overlap') %}
  {% endif %}
{% endmacro %}


{# Looked for only when a batch is read again and not one of its rows is recognised. #}
{% macro _refuse_volatile_columns(gate, reading, plan) %}
  {% set batches = plan.batches + qgate.stopped_batches(plan.feed) %}
  {% set again = batches | selectattr('is_changed') | selectattr('previous' if gate.batch_column else 'seq') | list %}
  {% set known = again | sum(attribute='counts.unchanged') + again | sum(attribute='counts.seen_again')
    + again | sum(attribute='counts.decided') %}
  {% if known or not again | sum(attribute='new') or gate.meta.get('read_as') != qgate.reading_signature(gate) %}
    {{ return(none) }}
  {% endif %}
  {% set columns = gate.content | rejectattr('in_key') | reject('eq', gate.order_column) | list %}
  {% set first = qgate._profile(columns, reading.model) if columns else [] %}
  {% set second = qgate._profile(columns, reading.query) if reading.query and columns else first %}
  {% set names = [] %}
  {% for column in columns %}
    {% set own = first[loop.index0] %}
    {% do names.append(column.name) if own.digest != second[loop.index0].digest
      or own.least == own.greatest and qgate._is_of_this_run(own.least, not reading.query) %}
  {% endfor %}
  {% if names %}
    {% do qgate.refuse(gate,
      names | join(', ') ~ ' differs on every read of the model, so every row would count as new',
      'Add this line to the gate in expectations.yml:\n  ignore: [' ~ (gate.ignore + names) | join(', ') ~ ']') %}
  {% endif %}
{% endmacro %}

{# For each column: a digest, and its least and greatest value if they could be a time. #}
{% macro _profile(columns, model) %}
  {% set parts, profiles = [], [] %}
  {% for column in columns %}
    {% set text = qgate.raw_text(qgate.raw(column, 'm.' ~ column.quoted)) %}
    {% set short = 'case when length({0}) between 19 and 40 then {0} else {1} end'.format(text, "''") %}
    {% do parts.append('{1} as digest_{0}, min({2}) as least_{0}, max({2}) as greatest_{0}'.format(
      loop.index, qgate.digest([column], 'm'), short)) %}
  {% endfor %}
  {% for some in parts | batch(100) %}
    {% for digest, least, greatest in qgate.rows_of('select ' ~ some | join(', ') ~ ' from ' ~ model ~ ' m')[0].values()
      | batch(3) %}
      {% do profiles.append({'digest': digest, 'least': least, 'greatest': greatest}) %}
    {% endfor %}
  {% endfor %}
  {{ return(profiles) }}
{% endmacro %}

{# A transaction's clock stands still, so two reads cannot show it. A time without a zone may be any zone's. #}
{% macro _is_of_this_run(value, is_stored) %}
  {% set time = modules.re.match('([0-9]{4}-[0-9-]{5})[T ]([0-9:]{8}(?:[.][0-9]{1,6})?)', value | string) %}
  {% if not time %}
    {{ return(value == invocation_id) }}
  {% endif %}
  {% set moment, now = modules.datetime.datetime.fromisoformat(time[1] ~ 'T' ~ time[2] ~ '+00:00'), qgate.now() %}
  {% set slack = 0 if is_stored else 2 %}
  {% set ago, so_far = (now - moment).total_seconds(), (now - (run_started_at or now)).total_seconds() %}
  {{ return(ago | abs < 15 * 3600 and (ago + slack) % 900 <= so_far + 2 * slack) }}
{% endmacro %}


{# The end of a sentence that advises a full refresh. `facts` is in the model's present shape. #}
{% macro what_a_refresh_loses(gate, sql, facts) %}
  {% set model = '(\n' ~ sql ~ '\n)' %}
  {% if not facts %}
    {% set lost = 0 %}
  {% elif gate.key %}
    {% set lost = qgate.count_rows('(' ~ qgate.gone_facts(dict(gate, facts=facts),
      {'model': model, 'whole': true, 'rebuilds': true}) ~ ') g') %}
  {% else %}
    {% set lines %}
      select coalesce(sum(case when s.fingerprint is null then f.copies else 0 end), 0) as total
      from (select {{ qgate.fingerprint_of_fact(gate, 'f') }} as fingerprint, count(*) as copies from {{ facts }} f
      group by 1) f
      left join (select distinct qgate_fingerprint as fingerprint from {{ qgate.with_fingerprints(
        dict(gate, meta={'bases': gate.meta.bases[-1:]}), '(select m.*, 0 as qgate_seq from ' ~ model ~ ' m)') }} p) s
        on s.fingerprint = f.fingerprint
    {% endset %}
    {% set lost = qgate.rows_of(lines)[0].total | int %}
  {% endif %}
  {{ return('that loses the {:,} facts that the source no longer has: dbt run --full-refresh --select '
    '{}'.format(lost, gate.name)) }}
{% endmacro %}
