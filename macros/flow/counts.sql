{# Gives each batch its counts, and the plan its totals, so that empty writes can be skipped. #}
{% macro count_fates(gate, plan, batches) %}
  {% set by_seq = {} %}
  {% for batch in batches %}
    {% do batch.update(counts=dict.fromkeys(qgate.fates(), 0), failed=0, unseen=0, doubtful=0, changed=0, entries=0, reasons={}, warnings={}) %}
    {% do by_seq.update({batch.seq: batch}) %}
  {% endfor %}
  {% do plan.update(posts=0, entries=0, passing=0, unordered=0, plain_count=0) %}

  {% set sql %}
    select seq, fate, corrected, count(*) as total, sum(posts) as posts, count(entry_state) as entries, sum(unseen) as unseen,
      sum(case when all_reasons is null then 0 else unseen end) as failed, count(warnings) as warned, count(all_reasons) as failing,
      {{ 'count(*) - count(ord)' if gate.key else '0' }} as unordered
    from {{ plan.fates }} group by seq, fate, corrected
    {% if plan.compared %}
      union all select qgate_seq, 'changed', 0, count(*), 0, 0, 0, 0, 0, count(*), 0 from {{ plan.changed }} group by qgate_seq
    {% endif %}
  {% endset %}
  {% set counted = qgate.rows_of(sql) %}
  {% for row in counted %}
    {% do plan.update(posts=plan.posts + row.posts | int, entries=plan.entries + row.entries | int,
      passing=plan.passing + row.total | int - row.failing | int) %}
    {% do plan.update(unordered=plan.unordered + row.unordered | int) if row.fate == 'loaded' %}
    {% set batch = by_seq.get(row.seq | int) %}
    {% if row.fate == 'changed' %}
      {% do batch.update(changed=row.total | int) %}
    {% elif not row.corrected %}
      {% do batch.counts.update({row.fate: row.total | int}) %}
      {% do batch.update(doubtful=batch.doubtful + row.total | int, failed=batch.failed + row.failed | int,
        unseen=batch.unseen + row.unseen | int, entries=batch.entries + row.entries | int) %}
    {% endif %}
  {% endfor %}

  {% for batch in batches if plan.changed %}
    {% set changed = batch.changed if plan.compared else batch.rows %}
    {% set plain = changed - batch.doubtful %}
    {% do batch.counts.update(loaded=batch.counts.loaded + plain, unchanged=batch.counts.unchanged + batch.rows - changed) %}
    {% do batch.update(unseen=batch.unseen + plain) %}
    {% do plan.update(plain_count=plan.plain_count + plain) %}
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
