{# Opening a gate's state, and the record of its runs. Each opener returns the gate with more in it. #}

{# The gate with its `meta` and `clock`. Before the first run `meta` is none. It writes nothing: `migrated` is for those
   who may bring an earlier format up to date. #}
{% macro with_meta(gate) %}
  {% set found = qgate.with_stored_meta(gate) %}
  {% do qgate.run_before_reading(gate) if not found.meta and qgate.needs_migration(found) %}
  {{ return(qgate.unless_just_migrated(found)) }}
{% endmacro %}

{# The same, but `meta` is none for an earlier format too. #}
{% macro with_stored_meta(gate) %}
  {% set name = gate.prefix ~ 'meta' %}
  {% set found = qgate.rows_of('select * from ' ~ gate.state.meta) if qgate.existing_tables(gate.home, [name])
    else [] %}
  {% set is_current = found and found[0].format >= qgate.state_format() %}
  {{ return(qgate._with_row_of_meta(gate, found[0]) if is_current else dict(gate, meta=none)) }}
{% endmacro %}

{% macro _with_row_of_meta(gate, row) %}
  {% if row.format > qgate.state_format() %}
    {% do qgate.refuse(gate, 'its state has format ' ~ row.format ~ ', from a later qgate; this one reads format '
      ~ qgate.state_format(), 'Upgrade the qgate dbt package and dbt-qgate.') %}
  {% elif row.format < qgate.state_format() %}
    {% do qgate.refuse(gate, 'an earlier qgate keeps the state of another gate in ' ~ gate.state.meta,
      'Run the gate with the alias ' ~ gate.name ~ ' first.') %}
  {% endif %}
  {% set meta = dict({'described': none, 'judged_version': none, 'has_facts': false, 'bases': [], 'rule_versions': {},
    'raw_columns': [], 'first_names': {}}, **fromjson(row.settings)) %}
  {{ return(dict(gate, meta=meta, clock=row.clock | int)) }}
{% endmacro %}


{# Takes the gate's lock, until `commit`, and only then reads where the gate stands. `shared` locks out runs alone.
   `has` says which of the state's tables have rows, so that queries can leave the others out.
   `more` has queries for other numbers to read at the same time. #}
{% macro locked(gate, shared=false, more={}) %}
  {% do qgate.lock(gate, shared) %}
  {% set state = gate.state %}
  {% set probes = {
    'entries': state.entries, 'open_entries': state.entries ~ ' where is_open = 1',
    'keyless_entries': state.entries ~ " where row_key = '*' and broken = 1", 'patches': state.corrections,
    'postings': state.postings, 'marks': state.marks, 'arrivals': state.arrivals, 'parked': state.parked} %}
  {% do probes.update(places=state.places) if gate.retention %}
  {% set numbers = dict(more,
    last_seq='select coalesce(max(seq), 0) from ' ~ state.batches,
    last_take='select coalesce(max(take), 0) from ' ~ state.batches,
    latest_seq='select coalesce(max(seq), 0) from (select seq from ' ~ state.batches ~ ' where '
      ~ qgate.unplanned("state in ('succeeded', 'stopped')") ~ ' order by seq desc limit 1) b') %}
  {% set sql %}
    select m.* {%- for name, query in numbers.items() %}, ({{ query }}) as {{ name }}{% endfor %}
      {%- for name, rows in probes.items() %},
      (select count(*) from (select 1 as one from {{ rows }} limit 1) found) as has_{{ name }}
      {%- endfor %}
    from {{ state.meta }} m
  {% endset %}
  {% set row = qgate.rows_of(sql)[0] %}
  {% set gate = qgate._with_row_of_meta(gate, row) %}
  {% set has = {'barred_keys': gate.meta.get('has_barred_keys')} %}
  {% for name in probes %}{% do has.update({name: row['has_' ~ name] > 0}) %}{% endfor %}
  {% for name in numbers %}{% do numbers.update({name: row[name] | int}) %}{% endfor %}
  {{ return(dict(gate, has=has, now=qgate.time_literal(qgate.now()),
    salt=local_md5(invocation_id ~ gate.relation ~ qgate.now()), **numbers)) }}
{% endmacro %}

{% macro now() %}
  {{ return(modules.datetime.datetime.now(modules.pytz.utc)) }}
{% endmacro %}


{# The run is on record as failed, in a transaction of its own, until it says otherwise: a kill leaves the truth. #}
{% macro start_run(gate) %}
  {% if not qgate.migrated(gate).meta %}
    {% do qgate.ensure_state_schema(gate) %}
    {% do qgate.lock_creation(gate) %}
    {% do qgate.create_state(gate) %}
    {% do qgate.checkpoint() %}
  {% endif %}
  {% do qgate.lock(gate, false) %}
  {% set runs, started = gate.state.runs, qgate.time_literal(qgate.now()) %}
  {% do qgate.run_sql(gate, qgate.insert_from(runs, {'run': 'coalesce(max(run), 0) + 1', 'state': "'failed'",
    'started_at': started, 'sources': qgate.literal(tojson(qgate.upstream_sources(gate)))}, runs).sql) %}
  {% do adapter.commit() if qgate.has_transactions() %}
  {# Another run may have started since the commit. #}
  {% set gate = qgate.locked(gate, more={
    'run': 'select max(run) from ' ~ runs ~ ' r where started_at = ' ~ started,
    'last_finished_run': 'select coalesce(max(run), 0) from ' ~ runs ~ ' r where finished_at is not null'}) %}
  {# Without transactions, a killed run may have moved the clock. This run takes its place, and ages nothing twice. #}
  {{ return(dict(gate,
    is_aged=not qgate.has_transactions() and gate.meta.get('aged_by', 0) > gate.last_finished_run)) }}
{% endmacro %}

{% macro finish_run(gate, state, clock) %}
  {% set finished = {'state': qgate.literal(state), 'clock': clock, 'finished_at': qgate.time_literal(qgate.now())} %}
  {% do qgate.apply(gate, [qgate.set_where(gate.state.runs, finished, 'run = ' ~ gate.run)]) %}
{% endmacro %}

{# A list of one write, or of none if the gate has this `meta` and `clock` already. #}
{% macro save_meta(gate, meta, clock=none) %}
  {% set values = {'clock': gate.clock if clock is none else clock, 'settings': qgate.literal(tojson(meta))} %}
  {% set is_saved = values.clock == gate.clock and tojson(meta, sort_keys=true) == tojson(gate.meta, sort_keys=true) %}
  {{ return([] if is_saved else [qgate.set_where(gate.state.meta, values, '1 = 1')]) }}
{% endmacro %}
