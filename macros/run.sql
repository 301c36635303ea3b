{# A run: fit the tables to the model, route what is pending, and record it. Returns what dbt is to report. #}
{% macro run(gate, sql, full_refresh) %}
  {% set before = gate.meta %}
  {% set gate = (qgate.fit_after_migration if before.format_1 else qgate.fit)(gate, sql, full_refresh) %}
  {% set gate = qgate.reject_expired_stops(gate) if gate.retention and gate.has.parked else gate %}
  {% set rebuilds = full_refresh and (gate.last_take or gate.facts) or before.has_facts and not gate.facts %}
  {% set reading = qgate.read_batches(gate, sql, rebuilds) %}
  {% set feed = qgate.feed_of_run(gate, reading) %}

  {% if rebuilds %}
    {% set plan = qgate._rebuild(gate, feed) %}
  {% else %}
    {% set held = [] if qgate.is_the_truth(gate, feed) else qgate.held_rows(gate, feed, feed.batches) %}
    {% set plan = qgate.route(gate, dict(feed, patchable=feed.patchable + held)) %}
    {% set plan = dict(plan, deletes_gone=gate.when_gone == 'delete') %}
    {% do qgate.refuse_to_guess(gate, sql, reading, plan) %}
  {% endif %}

  {% set clock = gate.clock + (1 if qgate.brings_rows(gate, plan) and not gate.is_aged else 0) %}
  {% set shrinking = none if rebuilds else qgate.unaccepted_shrinking(gate, reading, plan) %}
  {% if shrinking %}
    {% set records, meta = qgate.record_of_shrinking(gate, reading, shrinking, clock), gate.meta %}
    {% set stops, writes = [{'batches': [{'seq': 0, 'batch': none}], 'cause': shrinking.cause, 'reasons': {}}], [] %}
  {% else %}
    {% set records = qgate.records_of_run(gate, reading, plan, clock) %}
    {% set stops = qgate.stops_to_report(gate, reading, plan, records) %}
    {% set writes = qgate.write_parked(gate, plan.feed) + qgate.plan_writes(gate, plan, clock) %}
    {% set unparking = qgate.keep_clocks(gate, plan.feed) if gate.retention and gate.has.parked else [] %}
    {% set writes, meta = writes + unparking, qgate.after_erasing(gate.meta) if unparking else gate.meta %}
    {% set meta = dict(qgate.after_unposting(meta) if rebuilds else meta,
      has_facts=qgate.has_facts_after(gate, plan), judged_version=gate.version,
      read_as=qgate.reading_signature(gate), sql=qgate.hash_of_sql(gate)) %}
  {% endif %}
  {% set meta = dict(meta, aged_by=gate.run) if clock != gate.clock else meta %}
  {% do qgate.apply(gate, writes + qgate.write_records(gate, records) + qgate.save_meta(gate, meta, clock)) %}

  {% set created = gate.is_created or rebuilds and not shrinking and qgate.is_made_anew(gate) %}
  {% set gate = dict(gate, meta=meta, facts=gate.relation if meta.has_facts else none, is_reshaped=false) %}
  {% set erases_later = gate.retention and qgate.note_places_of_run(gate, sql) %}
  {% do qgate.finish_run(gate, 'stopped' if stops else 'succeeded', clock) %}
  {{ return(dict(qgate._outcome(gate, plan, stops), gate=gate, erases_later=erases_later, created=created)) }}
{% endmacro %}


{# Only beside the old facts can a stop tell new rows from known ones. So the pending batches are tried as in any run,
   and then all that did not stop is routed into an empty table. #}
{% macro _rebuild(gate, feed) %}
  {% set tested = feed.batches | selectattr('is_tested') | selectattr('is_changed') | list
    + feed.batches | selectattr('is_tested') | rejectattr('is_changed') | selectattr('waits_in') | list %}
  {% set trial = qgate.route(gate, dict(feed, batches=tested | sort(attribute='seq'), patchable=[], whole=false)) %}
  {% set stopped = qgate.stopped_batches(trial.feed) | map(attribute='seq') | list %}
  {% set batches = [] %}
  {% for batch in feed.batches %}
    {% if batch.seq not in stopped %}
      {% do batches.append(dict(
        batch, is_tested=false, trial=trial.batches | selectattr('seq', 'eq', batch.seq) | first)) %}
    {% elif batch.first_take or not gate.batch_column %}
      {% do batches.append(dict(batch, is_tested=false, is_pending=false, has_parked=true)) %}
    {% endif %}
  {% endfor %}
  {% set held = [] if gate.when_gone == 'delete' else qgate.held_rows(gate, feed, batches) %}
  {{ return(qgate.route(
    gate, dict(trial.feed, batches=batches, patchable=feed.patchable + held, whole=true, rebuilds=true))) }}
{% endmacro %}


{% macro _outcome(gate, plan, stops) %}
  {% set counts, parts, messages = {}, [], [] %}
  {% for fate in qgate.fates() | reverse %}
    {% set always = plan.feed.rebuilds or fate in ('loaded', 'quarantined') %}
    {% set batches = plan.batches if always else plan.batches | selectattr('is_pending') %}
    {% do counts.update({fate: batches | sum(attribute='counts.' ~ fate)}) if fate != 'deletion' %}
  {% endfor %}
  {% do counts.update(deleted=qgate.deleted_facts(plan), released=plan.totals.releases) %}
  {% set updated = plan.totals.source_updates + plan.totals.plain_updates %}
  {% for name, count in counts.items() if count %}
    {% set split = ' ({:,} new, {:,} updated)'.format(count - updated, updated) if name == 'loaded' and updated
      else '' %}
    {% do parts.append('{:,} {}{}'.format(count, name, split)) %}
  {% endfor %}
  {% if not (gate.batch_column or gate.order_column) and plan.batches | selectattr('reasons.duplicate_key') | list %}
    {% do log(
      gate.name ~ ': rows that share a key are held as duplicate_key. If the source keeps several versions of a '
        ~ 'key, add `order_by` or `batch` to the gate in expectations.yml.',
      info=true) %}
    {% do parts.append('duplicate_key: add order_by or batch if these are versions') %}
  {% endif %}
  {% for stop in stops %}{% do messages.append(qgate.stop_message(gate, stop)) %}{% endfor %}
  {{ return({'stopped': stops != [], 'loaded': counts.loaded,
             'message': messages | join('\n') or parts | join(', ') or 'nothing new'}) }}
{% endmacro %}
