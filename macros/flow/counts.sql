{# Gives each batch its counts, and the plan its totals, so that empty writes can be skipped. #}
{% macro count_fates(gate, plan, batches) %}
  {% set by_seq = {} %}
  {% for batch in batches %}
    {% do batch.update(counts=dict.fromkeys(qgate.fates(), 0), failed=0, unseen=0, entries=0, reasons={}, warnings={}) %}
    {% do batch.update(sizes={'judged': 0, 'versions': 0, 'rest': 0 if plan.differing or plan.versions else batch.rows}) %}
    {% do by_seq.update({batch.seq: batch}) %}
  {% endfor %}
  {% do plan.update(posts=0, entries=0, passing=0, unordered=0, plain_count=0, version_posts=0, as_they_were=0) %}

  {% set sql %}
    select 'judged' as part, seq, fate, corrected, count(*) as total, sum(posts) as posts, sum(unseen) as unseen, count(entry_state) as entries,
      sum(case when all_reasons is null then 0 else unseen end) as failed, count(warnings) as warned, count(all_reasons) as failing,
      {{ 'count(*) - count(ord)' if gate.key else '0' }} as unordered
    from {{ plan.fates }} group by seq, fate, corrected
    {% if plan.versions %}
      union all select 'versions', seq, fate, 0, sum(case when fate = 'loaded' then 1 else copies end), sum(posts), sum(unseen * copies), 0, 0, 0, 0, 0
        from {{ plan.versions }} v group by seq, fate
      union all select 'versions', seq, 'outdated', 0, sum(copies - 1), 0, 0, 0, 0, 0, 0, 0
        from {{ plan.versions }} v where fate = 'loaded' and copies > 1 group by seq
    {% endif %}
    {% if plan.differing or plan.versions %}
      union all select 'rest', qgate_seq, null, 0, count(*), 0, 0, 0, 0, 0, 0, 0 from {{ plan.rest }} group by qgate_seq
    {% endif %}
  {% endset %}
  {% set counted = qgate.rows_of(sql) %}
  {% for row in counted %}
    {% set batch, total = by_seq.get(row.seq | int), row.total | int %}
    {% if row.part == 'judged' %}
      {% do plan.update(posts=plan.posts + row.posts | int, entries=plan.entries + row.entries | int, passing=plan.passing + total - row.failing | int) %}
      {% do plan.update(unordered=plan.unordered + row.unordered | int) if row.fate == 'loaded' %}
    {% else %}
      {% do plan.update(version_posts=plan.version_posts + row.posts | int) %}
    {% endif %}
    {% if not row.corrected %}
      {% do batch.sizes.update({row.part: batch.sizes[row.part] + total}) %}
      {% do batch.counts.update({row.fate: batch.counts[row.fate] + total}) if row.fate %}
      {% do batch.update(failed=batch.failed + row.failed | int, unseen=batch.unseen + row.unseen | int, entries=batch.entries + row.entries | int) %}
    {% endif %}
  {% endfor %}

  {# The rows that no table lists are counted by what is left. #}
  {% for batch in batches if plan.changed %}
    {% set plain, as_they_were = batch.sizes.rest - batch.sizes.judged, batch.rows - batch.sizes.rest - batch.sizes.versions %}
    {% do batch.counts.update(loaded=batch.counts.loaded + plain, unchanged=batch.counts.unchanged + as_they_were) %}
    {% do batch.update(unseen=batch.unseen + plain) %}
    {% do plan.update(plain_count=plan.plain_count + plain, as_they_were=plan.as_they_were + as_they_were) %}
  {% endfor %}

  {% if counted | sum(attribute='failed') + counted | sum(attribute='warned') %}
    {% set named %}
      select seq, 'reasons' as kind, all_reasons as names from {{ plan.fates }} where unseen = 1 and all_reasons is not null
      union all select seq, 'warnings', warnings from {{ plan.fates }} where fate = 'loaded' and warnings is not null
    {% endset %}
    {% for row in qgate.count_reasons(gate, named) %}
      {% do by_seq[row.seq | int][row.kind].update({row.reason: row.total | int}) %}
    {% endfor %}
  {% endif %}
{% endmacro %}

{# Splits the lists in `names` and counts each reason, most frequent first. #}
{% macro count_reasons(gate, named) %}
  {% set reasons = [["'duplicate_key'"]] %}
  {% for check in gate.checks %}
    {% do reasons.append([qgate.literal(check.name)]) %}
  {% endfor %}
  {% set sql %}
    select c.seq, c.kind, r.reason, sum(c.total) as total
    from (select seq, kind, names, count(*) as total from ({{ named }}) n group by seq, kind, names) c
    join {{ qgate.inline_rows(['reason'], reasons) }} r on {{ qgate.position_of("',' || r.reason || ','", "',' || c.names || ','") }} > 0
    group by c.seq, c.kind, r.reason
    order by 4 desc, 3
  {% endset %}
  {{ return(qgate.rows_of(sql)) }}
{% endmacro %}
