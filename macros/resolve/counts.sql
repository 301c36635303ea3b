{% macro fates() %}
  {{ return(['decided', 'seen_again', 'unchanged', 'outdated', 'deletion', 'quarantined', 'loaded']) }}
{% endmacro %}


{# What a plan will write, as conditions on its fates. The writes take their rows by these, and check their counts. #}
{% macro planned(gate, feed) %}
  {% set is_source = "f.origin = 'source'" %}
  {% set speaks = "f.wins and (f.posts or f.origin <> 'fact')" %}
  {{ return({
    'inserts': 'f.posts and not f.has_fact',
    'updates': 'f.posts and f.has_fact',
    'source_updates': is_source ~ ' and f.posts and f.has_fact',
    'removals': 'f.removes_fact',
    'new_entries': 'f.new_state is not null',
    'changed_entries': 'f.next_state is not null',
    'closed_entries': "f.next_state in ('superseded', 'released')",
    'releases': "f.next_state = 'released'",
    'reuses': is_source ~ ' and f.patch_id is not null and f.qualifies and (f.posts'
      ~ (' or f.seq > ' ~ gate.last_seq if gate.batch_column else '') ~ ')' if not feed.rebuilds else 'false',
    'winners': speaks,
    'first_postings': "f.wins and f.origin not in ('fact', 'stored fact')"
      ~ " and coalesce(f.fact_patch_id, '') <> f.patch_id",
    'marks': speaks ~ ' and (' ~ qgate.needs_mark(gate) ~ ')',
    'arrivals': is_source ~ (" and f.is_the_fact and f.patch_id is null" if gate.key
      else " and (f.patch_id is not null or f.fate not in ('loaded', 'quarantined'))")}) }}
{% endmacro %}


{# {batches, totals}: the feed's batches, each with its `counts` by fate, its `new` and `failed` rows, its `reasons`
   and `warnings`; and how many rows meet each of the `planned` conditions. #}
{% macro count_fates(gate, plan) %}
  {% set conditions = qgate.planned(gate, plan.feed) %}
  {% set sql %}
    select case when f.origin = 'source' then f.seq end as seq, f.fate, count(*) as total,
      count(case when f.is_new then 1 end) as new_rows, count(case when f.is_new then f.reasons end) as failed,
      count(case when f.posts then f.warnings end) as warned
      {%- for name, condition in conditions.items() %},
      count(case when {{ condition }} then 1 end) as {{ name }}
      {%- endfor %}
    from {{ plan.fates }} f group by 1, 2
  {% endset %}
  {% set groups = qgate.rows_of(sql) if plan.fates else [] %}
  {% set totals = {} %}
  {% for name in conditions %}{% do totals.update({name: groups | sum(attribute=name) | int}) %}{% endfor %}

  {% set batches = {} %}
  {% for batch in plan.feed.batches %}
    {% do batches.update({batch.seq: dict(batch, rows=plan.source.sizes[batch.seq], new=0, failed=0, reasons={},
      warnings={}, counts=dict.fromkeys(qgate.fates(), 0))}) %}
  {% endfor %}
  {% for group in groups | rejectattr('seq', 'none') | list + plan.sifted.groups %}
    {% set batch = batches[group.seq | int] %}
    {% do batch.counts.update({group.fate: batch.counts[group.fate] + group.total | int}) %}
    {% do batch.update(new=batch.new + group.new_rows | int, failed=batch.failed + group.get('failed', 0) | int) %}
  {% endfor %}

  {# The rows that nothing has counted are those that the short cut has not copied. If they are written, the engine
     must report this very number. #}
  {% set plain = namespace(inserts=plan.sifted.inserts) %}
  {% for batch in batches.values() %}
    {% set rest = batch.rows - batch.counts.values() | sum %}
    {% do batch.counts.update({plan.sifted.rest: batch.counts[plan.sifted.rest] + rest}) %}
    {% if plan.sifted.rest == 'loaded' %}
      {% do batch.update(new=batch.new + rest) %}
      {% set plain.inserts = plain.inserts + rest %}
    {% else %}
      {% do batch.update(skipped=rest) %}
    {% endif %}
  {% endfor %}

  {% if groups | sum(attribute='failed') + groups | sum(attribute='warned') %}
    {% for row in qgate._count_reasons(gate, plan.fates) %}
      {% do batches[row.seq | int][row.kind].update({row.reason: row.total | int}) %}
    {% endfor %}
  {% endif %}
  {{ return({'batches': batches.values() | list,
             'totals': dict(totals, plain_inserts=plain.inserts, plain_updates=plan.sifted.updates)}) }}
{% endmacro %}


{# Splits the lists of reasons and counts each name, most frequent first. #}
{% macro _count_reasons(gate, fates) %}
  {% set sql %}
    select c.seq, c.kind, part.value as reason, sum(c.total) as total
    from (
      select seq, 'reasons' as kind, reasons as names, count(*) as total from {{ fates }} f
      where origin = 'source' and is_new and reasons is not null group by seq, reasons
      union all
      select seq, 'warnings', warnings, count(*) from {{ fates }} f
      where origin = 'source' and posts and warnings is not null group by seq, warnings
    ) c {{ qgate.join_parts('c.names') }}
    group by 1, 2, 3 order by 4 desc, 3
  {% endset %}
  {{ return(qgate.rows_of(sql)) }}
{% endmacro %}
