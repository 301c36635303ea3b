{# The state tables, `<gate>__qgate_<name>`, in the gate's state schema. docs/architecture.md says what each holds. #}

{% macro state_format() %}{{ return(2) }}{% endmacro %}

{# Columns by type, and indexes. A table that `has_rows` also gets a raw column for each of the model's. #}
{% macro state_tables() %}
  {{ return({
    'meta': {'number': 'format clock', 'text': 'settings'},
    'runs': {
      'number': 'run clock', 'text': 'state sources', 'time': 'started_at finished_at', 'indexes': ['run', 'clock']},
    'batches': {
      'number': 'take run seq source_rows row_count decided seen_again unchanged outdated quarantined loaded'
        ~ ' failed judged usual since first_take deletion deleted stop',
      'text': 'batched_by batch batch_value state cause operator note digest', 'ratio': 'max_ratio',
      'time': 'recorded_at', 'indexes': ['seq, take', 'take', 'state']},
    'reasons': {'number': 'take is_warning row_count', 'text': 'reason', 'indexes': ['take']},
    'entries': {
      'text': 'entry_id fingerprint row_key ord labels batch reasons rules_version details state operator patch_id',
      'number': 'occurrence basis broken seq row_index is_open overruled would_pass since overtaken bars_key',
      'time': 'created_at closed_at held_until erased_at',
      'indexes': ['entry_id', 'fingerprint', 'row_key', 'is_open, since, seq, row_index, entry_id', 'closed_at']},
    'events': {
      'text': 'entry_id action state operator note fingerprint outcome reasons', 'number': 'run',
      'time': 'happened_at held_until', 'indexes': ['entry_id']},
    'raw': {'text': 'qgate_entry_id', 'has_rows': true, 'indexes': ['qgate_entry_id']},
    'corrections': {
      'text': 'qgate_entry_id qgate_fingerprint qgate_waived qgate_key qgate_came_as qgate_posts_as qgate_cells'
        ~ ' qgate_changed qgate_came_ord',
      'number': 'qgate_revision qgate_occurrence qgate_number qgate_line qgate_is_live qgate_is_choice'
        ~ ' qgate_is_unlanded',
      'time': 'qgate_erased_at', 'has_rows': true, 'indexes': ['qgate_entry_id', 'qgate_key', 'qgate_posts_as']},
    'replaced': {
      'text': 'qgate_entry_id qgate_ord qgate_patch_id', 'number': 'qgate_seq', 'time': 'qgate_erased_at',
      'has_rows': true, 'indexes': ['qgate_entry_id']},
    'parked': {
      'text': 'qgate_key qgate_fingerprint', 'number': 'qgate_stop qgate_seq qgate_basis qgate_is_new',
      'time': 'qgate_parked_at qgate_held_until qgate_erased_at', 'has_rows': true, 'indexes': ['qgate_key']},
    'places': {
      'text': 'sources batch fingerprint', 'number': 'landed_batch landed_row', 'time': 'noted_at',
      'indexes': ['fingerprint']},
    'postings': {'text': 'fingerprint patch_id', 'number': 'occurrence seq'},
    'marks': {'text': 'row_key ord patch_id', 'number': 'seq is_deleted', 'indexes': ['row_key']},
    'arrivals': {'text': 'row_key ord', 'number': 'seq occurrence'},
  }) }}
{% endmacro %}

{% macro state_columns(table) %}
  {% set types = {
    'text': qgate.text_type(), 'number': 'bigint', 'ratio': 'double precision', 'time': qgate.time_type()} %}
  {% set columns = {} %}
  {% for kind, names in table.items() if kind in types %}
    {% do columns.update(dict.fromkeys(names.split(), types[kind])) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro state_indexes(gate, name, table) %}
  {% set statements = [] %}
  {% for columns in table.get('indexes', []) %}
    {% do statements.extend(qgate.create_index(gate.home, gate.prefix ~ name, gate.prefix ~ name ~ '_' ~ loop.index,
      columns, any_length=columns in ('row_key', 'qgate_key'))) %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}

{# Gates share a schema, and a second creator may fail instead of waiting. So the first thread claims the job in
   `graph`, and the others wait until it is there. Even `if not exists` may need the right to make a schema, so it is
   looked for. #}
{% macro ensure_state_schema(gate) %}
  {% set home = gate.home %}
  {% set maker = graph.setdefault('qgate_schemas', {}).setdefault(
    invocation_id ~ home.without_identifier(), thread_id) %}
  {% set deadline = qgate.now() + modules.datetime.timedelta(seconds=30) %}
  {% for _ in range(0 if qgate.dialect().one_schema else 100000) %}
    {% if adapter.check_schema_exists(home.database, home.schema) %}{% break %}{% endif %}
    {% set makes_it = maker == thread_id or qgate.now() > deadline %}
    {% do qgate.execute_all(gate, qgate.schema_ddl(home) if makes_it else []) %}
    {% do qgate.checkpoint() %}
    {% if makes_it %}{% break %}{% endif %}
  {% endfor %}
{% endmacro %}

{# `meta` comes last: where a kill can interrupt this, its row says that the rest is there. #}
{% macro create_state(gate) %}
  {# Another creator may have had the lock first. Even `if not exists` locks tables, and could deadlock with its run. #}
  {% if qgate.with_stored_meta(gate).meta %}
    {{ return(none) }}
  {% endif %}
  {% set statements = [] %}
  {% for name, table in qgate.state_tables().items() | reverse %}
    {% do statements.append(qgate.create_table(gate.state[name], qgate.state_columns(table))) %}
    {% do statements.extend(qgate.state_indexes(gate, name, table)) %}
  {% endfor %}
  {% do statements.extend(qgate.queue_index(gate)) %}
  {% do statements.append('insert into ' ~ gate.state.meta ~ ' (format, clock, settings) select ' ~ qgate.state_format()
    ~ ", 0, '{}' where not exists (select 1 from " ~ gate.state.meta ~ ')') %}
  {% do qgate.execute_all(gate, statements) %}
{% endmacro %}

{# The gate as one that has never run: each state table is a query without rows. #}
{% macro without_state(gate) %}
  {% set state = {} %}
  {% for name, table in qgate.state_tables().items() %}
    {% set columns = [] %}
    {% for column, type in qgate.state_columns(table).items() %}
      {% do columns.append('cast(null as ' ~ type ~ ') as ' ~ column) %}
    {% endfor %}
    {% do state.update({name: '(select ' ~ columns | join(', ') ~ ' where 1 = 0)'}) %}
  {% endfor %}
  {{ return(dict(gate, state=state, meta=none)) }}
{% endmacro %}
