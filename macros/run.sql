{# A run: take what is pending, rebuild if asked, judge the held rows again, and record it all. #}
{% macro run(gate, model_sql, full_refresh) %}
  {% set misfit = qgate.fit_fact_table(gate, full_refresh) %}
  {% do qgate.fit_state(gate, full_refresh) %}
  {% do qgate.apply(gate, qgate.fact_indexes(gate)) if gate.facts and not misfit %}
  {% set rebuild = full_refresh or (gate.meta.has_facts and not gate.facts) %}
  {% set written_sql, model_sql = model_sql, qgate.read_once(gate, model_sql) %}
  {% set source = qgate.source_batches(gate, model_sql) %}
  {% set taken = [] %}

  {# Before a rebuild too: only beside the old facts can a stop tell new rows from known ones. #}
  {% set caught_up = not rebuild or not misfit and (gate.facts or gate.last_take and not gate.meta.has_facts) %}
  {% if caught_up %}
    {% do taken.extend(qgate.take(gate, model_sql, source, qgate.pending_batches(gate, source))) %}
  {% endif %}
  {% if rebuild and (gate.batch_column or not taken | selectattr('stop') | list) %}
    {% do gate.update(closed=qgate.closed_for_good(gate)) if gate.key and gate.has.entries and caught_up %}
    {% set batches = qgate.batches_to_rebuild(gate, source, caught_up) %}
    {% do taken.extend(qgate.take(gate, model_sql, source, batches, qgate.clear_facts(gate, misfit))) %}
    {% do qgate.facts_refilled(gate) if not gate.settled_take %}
  {% endif %}

  {% set stops = qgate.stops_to_report(gate, taken) %}
  {% set released = 0 if misfit and not gate.created_facts else qgate.judge_held_rows(gate) %}
  {% if gate.settled_take %}
    {# Still within the rebuild, which a failure takes back whole. #}
    {% do qgate.forget_second_entries(gate) if gate.key and gate.unique_rules %}
    {% do qgate.facts_refilled(gate) %}
  {% endif %}
  {% do qgate.erase_resent_rows(gate, written_sql) %}
  {% do qgate.finish_run(gate, 'stopped' if stops else 'succeeded') %}
  {{ return(qgate.outcome(gate, taken, stops, released)) }}
{% endmacro %}

{# Routes batches, leaving out the ones that stop. `clearing` is the writes that begin a rebuild. #}
{% macro take(gate, model_sql, source, batches, clearing=none) %}
  {% set groups = qgate.batch_groups(gate, batches) or ([[]] if clearing else []) %}
  {% set old_facts = gate.facts %}
  {% if clearing %}
    {% do gate.update(facts=none) %}
  {% endif %}
  {% set replayed = namespace(seq=-1) %}
  {% for group in groups %}
    {% set last_seq = none if loop.last else group[-1].seq %}
    {% set corrections = qgate.posted_corrections(gate, replayed.seq, last_seq) if clearing else none %}
    {% set replayed.seq = last_seq %}
    {% set writes = [] %}
    {% set clear_first = clearing and loop.first %}
    {% set parts = [] %}

    {# Without a stopped batch, later ones may hold more rows not seen before: judge those again. #}
    {% for _ in range(group | length + 1) %}
      {% set going = group | rejectattr('stop') | list %}
      {% if not going and not (clearing and gate.batch_column) %}
        {% do gate.update(facts=old_facts if clear_first else gate.facts) %}
        {% break %}
      {% endif %}
      {% set plan = qgate.route(gate, qgate.batch_input(gate, model_sql, source, going, writes), going, corrections) %}
      {% if not qgate.mark_stops(gate, plan, going, writes) %}
        {% do writes.extend((clearing if clear_first else []) + qgate.plan_writes(gate, plan, going)) %}
        {% do gate.update(created_facts=gate.created_facts or (clear_first and gate.recreating)) %}
        {% if plan.posts or plan.plain_count or plan.version_posts %}
          {% do gate.update(facts=gate.relation) %}
        {% endif %}
        {% break %}
      {% elif gate.key and not clearing and going | selectattr('stop') | list | length > 1 %}
        {# The second may fail only beside the versions that the first brought, and those stay out. #}
        {% do parts.extend(qgate.cut_after_stops(group)) %}
        {% break %}
      {% endif %}
    {% endfor %}
    {% for part in parts %}
      {% do qgate.take(gate, model_sql, source, part) %}
    {% else %}
      {% do qgate.apply(gate, writes + qgate.batch_records(gate, group) + qgate.save_progress(gate)) %}
    {% endfor %}
  {% endfor %}
  {{ return(batches) }}
{% endmacro %}

{% macro outcome(gate, taken, stops, released) %}
  {% set counted = taken | rejectattr('stop') | selectattr('recorded') | list or taken | rejectattr('stop') | list %}
  {% set parts = [] %}
  {% for fate in qgate.fates() | reverse if counted | sum(attribute='counts.' ~ fate) %}
    {% do parts.append('{:,} {}'.format(counted | sum(attribute='counts.' ~ fate), fate)) %}
  {% endfor %}
  {% if released %}
    {% do parts.append('{:,} released'.format(released)) %}
  {% endif %}
  {% if not (gate.batch_column or gate.order_column) and taken | selectattr('reasons.duplicate_key') | list %}
    {% do log(gate.name ~ ': rows that share a key are held as duplicate_key. If the source keeps several versions of a key, '
      ~ 'add `order_by` or `batch` to the gate in expectations.yml.', info=true) %}
    {% do parts.append('duplicate_key: add order_by or batch if these are versions') %}
  {% endif %}
  {% for batch in gate.resent_rejects %}
    {% do parts.append('rejected batch' ~ qgate.batch_argument(batch) ~ ' has changed, and stays out; to take it: qgate accept '
      ~ gate.name ~ (qgate.batch_argument(batch) or " ''")) %}
  {% endfor %}
  {% set messages = [] %}
  {% for batch in stops %}
    {% do messages.append(qgate.stop_message(gate, batch)) %}
  {% endfor %}
  {{ return({
    'stopped': stops | length > 0,
    'loaded': counted | sum(attribute='counts.loaded'),
    'message': messages | join('\n') or parts | join(', ') or 'nothing new'}) }}
{% endmacro %}
