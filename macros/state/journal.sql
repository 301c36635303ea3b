{# Opening a gate's state, and the record of its runs. #}

{# Sets `gate.meta` and returns it: none before the first run. #}
{% macro read_meta(gate) %}
  {% do gate.update(tables=qgate.existing_tables(gate.relation, [gate.relation.identifier, gate.prefix ~ 'meta']), meta=none) %}
  {% if (gate.prefix ~ 'meta') | lower in gate.tables %}
    {% do qgate._load_meta(gate) %}
  {% endif %}
  {{ return(gate.meta) }}
{% endmacro %}

{% macro _load_meta(gate) %}
  {% for row in qgate.rows_of('select * from ' ~ gate.state.meta) %}
    {% if row.format > qgate.state_format() %}
      {% do exceptions.raise_compiler_error(
        gate.name ~ ': its state has format ' ~ row.format ~ ', from a later qgate; this one reads format ' ~ qgate.state_format()
        ~ '. Nothing was changed. Upgrade the qgate dbt package and dbt-qgate.') %}
    {% endif %}
    {% set meta = dict({'described': none, 'judged_version': none, 'bases': [], 'rule_versions': {}}, **fromjson(row.settings)) %}
    {% do gate.update(meta=meta, clock=row.clock | int, bases=meta.bases, saved={'clock': row.clock | int, 'settings': tojson(meta)}) %}
  {% endfor %}
{% endmacro %}

{# Takes the gate's lock, until `commit`, and only then reads where the gate stands. `shared` locks out runs alone. #}
{% macro lock_state(gate, shared=false) %}
  {% do qgate.lock(gate, shared) %}
  {% do qgate._load_meta(gate) %}
  {% set entries = gate.state.entries ~ ' e' %}
  {% set probes = {
    'entries': entries, 'open_entries': entries ~ ' where is_open = 1', 'keyless_entries': entries ~ " where row_key = '*' and broken = 1",
    'corrections': gate.state.corrections, 'postings': gate.state.postings, 'left_out': gate.state.left_out,
    'waiting_batches': gate.state.batches ~ " where state = 'stopped'"} %}
  {% set sql %}
    select 'last_seq' as name, max(seq) as found from {{ gate.state.batches }}
    union all select 'last_take', max(take) from {{ gate.state.batches }}
    {%- for name, rows in probes.items() %}
    union all select '{{ name }}', one from (select 1 as one from {{ rows }} limit 1) found
    {%- endfor %}
  {% endset %}
  {% set has = dict.fromkeys(probes, 0) %}
  {% for row in qgate.rows_of(sql) %}
    {% do has.update({row.name: (row.found or 0) | int}) %}
  {% endfor %}
  {% do gate.update(has=has, last_seq=has.last_seq, last_take=[has.last_take, gate.meta.get('last_take', 0)] | max,
    now=qgate.time_literal(qgate.now()), salt=local_md5(invocation_id ~ gate.relation)) %}
{% endmacro %}

{% macro now() %}
  {{ return(modules.datetime.datetime.now(modules.pytz.utc)) }}
{% endmacro %}

{# The run is on record as failed, in a transaction of its own, until it says otherwise: a kill leaves the truth. #}
{% macro start_run(gate) %}
  {% if not qgate.read_meta(gate) %}
    {% do qgate.lock_creation(gate) %}
    {% do qgate.create_state(gate) %}
    {% do qgate.checkpoint() %}
  {% endif %}
  {% do qgate.lock(gate, false) %}
  {% set last = qgate.rows_of('select coalesce(max(run), 0) as run, coalesce(max(case when finished_at is not null then run end), 0) as finished from '
    ~ gate.state.runs)[0] %}
  {% do gate.update(run=last.run | int + 1, last_finished_run=last.finished | int) %}
  {% do qgate.run_sql(gate, qgate.insert_values(
    gate.state.runs, [{'run': gate.run, 'state': "'failed'", 'started_at': qgate.time_literal(qgate.now())}])[0].sql) %}
  {% do qgate.checkpoint() %}
  {% do qgate.lock_state(gate) %}
  {# Without transactions, a killed run may have moved the clock. This run takes its place, and ages nothing twice. #}
  {% do gate.update(aged=not qgate.has_transactions() and gate.meta.get('aged_by', 0) > gate.last_finished_run) %}
{% endmacro %}

{% macro finish_run(gate, state) %}
  {% do gate.meta.update(judged_version=gate.version) %}
  {% set finished = {'state': qgate.literal(state), 'clock': gate.clock, 'finished_at': qgate.time_literal(qgate.now())} %}
  {% do qgate.apply(gate, qgate.save_progress(gate)) %}
  {% do qgate.apply(gate, [qgate.set_where(gate.state.runs, finished, 'run = ' ~ gate.run)]) %}
{% endmacro %}

{# Goes with each of a run's writes, so that the clock never lags behind the entries. #}
{% macro save_progress(gate) %}
  {% do gate.meta.update(has_facts=gate.facts is not none, last_take=gate.last_take) %}
  {% do gate.meta.update(aged_by=gate.run) if gate.clock != gate.saved.clock %}
  {{ return(qgate.save_meta(gate)) }}
{% endmacro %}

{# A list of one write, or of none if nothing has changed. #}
{% macro save_meta(gate) %}
  {% set now = {'clock': gate.clock, 'settings': tojson(gate.meta)} %}
  {% if now == gate.saved %}
    {{ return([]) }}
  {% endif %}
  {% do gate.update(saved=now) %}
  {{ return([qgate.set_where(gate.state.meta, dict(now, settings=qgate.literal(now.settings)), '1 = 1')]) }}
{% endmacro %}
