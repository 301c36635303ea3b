{#
  What the fact table cannot show about its rows.

    marks     for a key: the patch that its fact came by, its deletion, or a rank other than its columns say
    arrivals  rows that came again and left no other trace. A late batch must rank below them, and in a ledger they
              give a correction its number
    replaced  the fact that a patch replaced, for `undo`
#}
{% macro write_marks(gate, plan) %}
  {% set totals, planned, state = plan.totals, qgate.planned(gate, plan.feed), gate.state %}
  {% if not gate.key %}
    {{ return(qgate._add_arrivals(gate, plan)) }}
  {% endif %}

  {% set leaving = 'select row_key from (' ~ qgate.leaving_facts(gate, plan) ~ ') l' if qgate.deleted_facts(plan) %}
  {% set changed = [totals.winners and 'select row_key from ' ~ plan.fates ~ ' f where ' ~ planned.winners, leaving] %}
  {% set writes = [] %}
  {% if plan.feed.rebuilds %}
    {% do writes.append(qgate.delete(state.marks, 'is_deleted = 0' if qgate.keeps_deletions(gate) else none)) %}
    {% do writes.append(qgate.delete(state.arrivals)) %}
  {% endif %}
  {% if gate.has.marks and changed | select | list %}
    {% do writes.append(qgate.delete(state.marks, 'row_key in (' ~ changed | select | join(' union all ') ~ ')')) %}
  {% endif %}
  {% if totals.marks %}
    {# A fact that stays only for want of any other row ranks below them all from now on. #}
    {% do writes.append(qgate.insert_from(state.marks, {
      'row_key': 'row_key', 'ord': 'case when not gives_way then ' ~ qgate.ord_text(gate, 'f.ord') ~ ' end',
      'seq': 'case when gives_way then 0 else seq end', 'patch_id': 'patch_id',
      'is_deleted': 'case when deletes then 1 else 0 end'}, plan.fates ~ ' f where ' ~ planned.marks)) %}
  {% endif %}

  {# A fact that goes, or goes back to an earlier version, takes its arrivals with it. #}
  {% set forgotten = [leaving, plan.feed.displaced and 'select row_key from ' ~ plan.fates ~ ' f where posts'] | select
    | list %}
  {% if forgotten and gate.has.arrivals %}
    {% do writes.append(qgate.delete(state.arrivals, 'row_key in (' ~ forgotten | join(' union all ') ~ ')')) %}
  {% endif %}
  {% if totals.first_postings and not plan.feed.rebuilds %}
    {% do writes.extend(qgate._save_replaced(gate, plan, planned.first_postings)) %}
  {% endif %}
  {{ return(writes + qgate._add_arrivals(gate, plan)) }}
{% endmacro %}

{# When a winner `f` needs a mark. Without `batch` a fact shows no batch number, which a parked row must be
   ranked by. #}
{% macro needs_mark(gate) %}
  {% set conditions = ['f.patch_id is not null', 'f.deletes', "f.origin in ('fact', 'stored fact')"] %}
  {% do conditions.append('f.inherits and f.ord is not null') if gate.order_column %}
  {% do conditions.append('not f.posts') if qgate.order_is_ignored(gate) %}
  {% do conditions.append('true') if gate.has.parked and not gate.batch_column %}
  {{ return(conditions | join(' or ') if gate.key else 'false') }}
{% endmacro %}


{% macro _save_replaced(gate, plan, condition) %}
  {% set values = {'qgate_entry_id': 'p.patch_id', 'qgate_ord': qgate.ord_text(gate, 'p.fact_ord'),
                   'qgate_seq': 'p.fact_seq', 'qgate_patch_id': 'p.fact_patch_id'} %}
  {% do values.update(zip(gate.columns | map(attribute='quoted'), qgate.fact_cells(gate))) %}
  {% set rows %}
    (select f.patch_id, f.fact_ord, f.fact_seq, f.fact_patch_id,
      {{ qgate.numbered(gate.key_columns, 'r.v') | join(', ') }}
     from {{ qgate.fated_rows(plan) }} where f.has_fact and {{ condition }}) p
    join {{ gate.facts }} f on {{ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'p.v')) }}
  {% endset %}
  {% set earlier = 'qgate_entry_id in (select patch_id from ' ~ plan.fates ~ ' f where ' ~ condition ~ ')' %}
  {{ return(([qgate.delete(gate.state.replaced, earlier)] if gate.has.patches else [])
    + ([qgate.insert_from(gate.state.replaced, values, rows)] if gate.facts else [])) }}
{% endmacro %}


{% macro _add_arrivals(gate, plan) %}
  {% set batches = plan.batches | selectattr('is_pending') | list %}
  {% if not (gate.batch_column and batches) or gate.key and (gate.when_gone == 'delete' or plan.feed.rebuilds) %}
    {{ return([]) }}
  {% endif %}
  {% set sifted, order, parts = plan.sifted, gate.order_column, [] %}
  {% if plan.totals.arrivals %}
    {% do parts.append(
      'select ' ~ ('row_key, ' ~ qgate.ord_text(gate, 'ord') if gate.key else 'fingerprint, ' ~ qgate.literal(none))
      ~ ', seq, line from ' ~ plan.fates ~ ' f where ' ~ qgate.planned(gate, plan.feed).arrivals ~ ' and seq in ('
      ~ batches | map(attribute='seq') | join(', ') ~ ')') %}
  {% endif %}
  {# A ledger's lines matter only beside one that has an entry. #}
  {% set seqs = [] %}
  {% for batch in batches if batch.skipped and (gate.key or batch.counts.quarantined + batch.counts.seen_again) %}
    {% do seqs.append(batch.seq) %}
  {% endfor %}
  {% if seqs %}
    {% set sql %}
      select {{ sifted.key }}, {{ qgate.ord_text(gate, order and qgate.value(order, 'i.' ~ order.quoted)) }},
        i.qgate_seq, 1
      from {{ sifted.rows }} i
      where i.qgate_seq in ({{ seqs | join(', ') }})
        and not {{ qgate.is_among(sifted.key, 'select ' ~ sifted.key ~ ' from ' ~ sifted.differing ~ ' i') }}
    {% endset %}
    {% do parts.append(sql) %}
  {% endif %}
  {% set names, table = 'row_key, ord, seq, occurrence', gate.state.arrivals %}
  {% set writes = [qgate.insert(table, names, parts | join('\nunion all\n'))] if parts else [] %}

  {# A feed of full snapshots would grow this table without end, so now and then only each key's latest stays. #}
  {% if writes and gate.key and gate.run % 32 == 0 %}
    {% set ranked = '(select row_key, ord as kept, ' ~ qgate.stored_ord(gate, 'ord') ~ ' as ord, seq from ' ~ table
      ~ ' a)' %}
    {% set latest = qgate.work(gate, 'latest',
      'select row_key, kept, seq, 1 as occurrence from (select a.*, row_number() over ('
        ~ 'partition by row_key order by ' ~ qgate.by_rank(gate) ~ ') as place from ' ~ ranked
        ~ ' a) a where place = 1') %}
    {{ return([qgate.delete(table), qgate.insert(table, names, 'select * from ' ~ latest)] + writes) }}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}
