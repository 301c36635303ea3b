{# The writes that change facts and entries. Each macro returns writes for `apply`, and runs nothing. #}

{% macro _insert_facts(gate, rows, count, condition='') %}
  {% set types = qgate.fact_types(gate) %}
  {% set values = dict(zip(types, qgate.numbered(gate.fact_columns, 'p.v') + [gate.now])) %}
  {% if gate.has.pop('bare_new_table', false) %}
    {{ return([dict(qgate.fill_new_table(gate.relation, types, values, rows ~ condition), rows=count | int)]) }}
  {% endif %}
  {% set write = dict(qgate.insert_from(gate.relation, values, rows ~ condition), rows=count | int) %}
  {{ return(qgate.with_room_for_keys(gate, write, qgate.numbered(gate.key_columns, 'p.v'), rows)) }}
{% endmacro %}

{# Puts `count` judged rows into the fact table: at most one a key or, in a ledger, each with fingerprint, occurrence,
   basis and seq. #}
{% macro post_rows(gate, rows, count, postings=none) %}
  {% if not gate.key %}
    {% set names = 'fingerprint, occurrence, basis, seq' %}
    {% set in_order = qgate.dialect().in_order_of.format('fingerprint') if gate.facts else '' %}
    {{ return(qgate._insert_facts(gate, rows ~ ' p', count) + [
      qgate.insert(gate.state.postings, names, 'select ' ~ names ~ ' from ' ~ (postings or rows) ~ ' p ' ~ in_order)]) }}
  {% elif not gate.facts %}
    {{ return(qgate._insert_facts(gate, rows ~ ' p', count)) }}
  {% endif %}
  {% set new = ' where not exists (select 1 from ' ~ gate.relation ~ ' t where ' ~ qgate._same_key(gate) ~ ')' %}
  {% set added = qgate.count_rows(rows ~ ' p' ~ new) %}
  {{ return((qgate.update_facts(gate, rows, count - added) if count != added else [])
    + (qgate._insert_facts(gate, rows ~ ' p', added, new) if added else [])) }}
{% endmacro %}

{# A table that was taken over may have a key twice. #}
{% macro update_facts(gate, rows, count) %}
  {% set assignments = {qgate.quote(gate.stamp): gate.now} if gate.stamp else {} %}
  {% for column in gate.fact_columns if not column.in_key %}
    {% do assignments.update({column.quoted: 'p.v' ~ column.index}) %}
  {% endfor %}
  {% set write = qgate.update_from(gate.relation, assignments, rows, qgate._same_key(gate)) %}
  {{ return([dict(write, rows=count | int, or_more=true)] if assignments else []) }}
{% endmacro %}

{% macro _same_key(gate) %}
  {{ return(qgate.fact_has_key(gate, 't', qgate.numbered(gate.key_columns, 'p.v'))) }}
{% endmacro %}

{# Adds `new_id` to the fates that come with an entry. The letter keeps a spreadsheet from reading it as a number. #}
{% macro with_entry_ids(gate, fates) %}
  {% set identity = qgate.literal([gate.salt, gate.last_take, gate.work | length, ''] | join(':')) ~ ' || ' ~ qgate.as_text('id') %}
  select f.*, case when entry_state is not null then 'q' || substr({{ qgate.sha256(identity) }}, 1, 16) end as new_id
  from ({{ fates }}) f
{% endmacro %}

{# The rows of a plan that have an `entry_state`. An entry that replaces a superseded one inherits its age. #}
{% macro add_entries(gate, plan, planned, batches, superseded) %}
  {% set new = ' where p.new_id is not null' %}
  {% set in_batches %}
    {{ planned }} p join {{ qgate.batch_rows(batches) }} b on b.seq = p.seq
    {% if superseded %}
    left join (select row_key, min(since) as since from {{ superseded }} group by row_key) s on s.row_key = p.row_key
    {% endif %}
  {% endset %}
  {% set since = 'coalesce(case when p.inherits = 1 and p.broken = 0 then s.since end, b.since)' if superseded else 'b.since' %}
  {% set is_open = "p.entry_state = 'held'" %}
  {% set entry = {
    'entry_id': 'p.new_id', 'fingerprint': 'p.fingerprint', 'occurrence': 'p.occurrence', 'basis': 'p.basis',
    'row_key': 'p.row_key', 'broken': 'p.broken', 'ord': qgate.ord_text(gate, 'p.ord'), 'labels': qgate.labels(gate, 'p'),
    'seq': 'p.seq', 'take': 'b.take', 'batch': 'b.batch', 'row_index': 'p.row_index',
    'reasons': 'p.all_reasons', 'rules_version': qgate.literal(gate.version), 'details': 'p.details',
    'state': 'p.entry_state', 'is_open': 'case when ' ~ is_open ~ ' then 1 else 0 end', 'overruled': '0', 'would_pass': '0',
    'since': since, 'created_at': gate.now, 'closed_at': 'case when not ' ~ is_open ~ ' then ' ~ gate.now ~ ' end'} %}
  {% set raw = {'qgate_entry_id': 'p.new_id'} %}
  {% for column in gate.columns %}
    {% do raw.update({column.quoted: 'p.r' ~ column.index}) %}
  {% endfor %}
  {% set event = {'entry_id': 'p.new_id', 'happened_at': gate.now, 'action': "'quarantined'", 'state': 'p.entry_state', 'run': gate.run} %}
  {% do gate.has.update(entries=true, open_entries=true) %}
  {% for batch in batches if batch.rebuilt and batch.entries %}
    {% do gate.meta.setdefault('rebuild_takes', []).append(batch.take) %}
  {% endfor %}
  {{ return([
    qgate.insert_from(gate.state.entries, entry, in_batches ~ new),
    qgate.insert_from(gate.state.raw, raw, planned ~ ' p' ~ new),
    qgate.insert_from(gate.state.events, event, plan.fates ~ ' p' ~ new)]) }}
{% endmacro %}

{# Closes, for a run, the entries that a work table lists. #}
{% macro close_entries(gate, listed, state) %}
  {% set closed = {'state': qgate.literal(state), 'is_open': 0, 'would_pass': 0, 'operator': 'null', 'closed_at': gate.now} %}
  {% set event = {'entry_id': 'p.entry_id', 'happened_at': gate.now, 'action': closed.state, 'state': closed.state, 'run': gate.run} %}
  {{ return([
    qgate.update_from(gate.state.entries, closed, listed, 't.entry_id = p.entry_id'),
    qgate.insert_from(gate.state.events, event, listed ~ ' p')]) }}
{% endmacro %}

{# The next command should not have to wait for the engine's own survey of a table that has grown a lot. #}
{% macro fresh_statistics(gate, plan) %}
  {% set tables = ([gate.state.entries, gate.state.raw, gate.state.events] if plan.entries > 1000 else [])
    + ([gate.relation if gate.key else gate.state.postings] if plan.posts + plan.plain_count + plan.version_posts > 100000 else []) %}
  {{ return(adapter.dispatch('qgate_analyze', 'qgate')(tables) if tables else []) }}
{% endmacro %}
