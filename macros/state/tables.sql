{# The state tables, `<alias>__qgate_<name>`, beside the fact table. docs/architecture.md says what each holds. #}

{% macro state_format() %}{{ return(1) }}{% endmacro %}

{# Columns by type, and indexes. `raw` and `corrections` also get a column for each of the model's. #}
{% macro state_tables() %}
  {{ return({
    'meta': {'number': 'format clock', 'text': 'settings'},
    'runs': {'number': 'run clock', 'text': 'state', 'time': 'started_at finished_at', 'indexes': ['run', 'clock']},
    'batches': {
      'number': 'take run seq source_rows row_count decided seen_again unchanged outdated quarantined loaded failed judged usual since first_take',
      'text': 'batched_by batch batch_value state cause operator note', 'ratio': 'max_ratio', 'time': 'recorded_at',
      'indexes': ['seq, take', 'take', 'state']},
    'reasons': {'number': 'take is_warning row_count', 'text': 'reason', 'indexes': ['take']},
    'entries': {
      'text': 'entry_id fingerprint row_key ord labels batch reasons rules_version details state operator',
      'number': 'occurrence basis broken seq take row_index is_open overruled would_pass since',
      'time': 'created_at closed_at held_until erased_at',
      'indexes': ['entry_id', 'fingerprint', 'row_key', 'is_open, since, seq, row_index, entry_id', 'closed_at']},
    'events': {
      'text': 'entry_id action state operator note fingerprint outcome reasons', 'number': 'run', 'time': 'happened_at held_until',
      'indexes': ['entry_id']},
    'raw': {'text': 'qgate_entry_id', 'indexes': ['qgate_entry_id']},
    'corrections': {
      'text': 'qgate_entry_id qgate_fingerprint qgate_ord qgate_waived', 'number': 'qgate_revision qgate_occurrence qgate_basis qgate_seq',
      'indexes': ['qgate_entry_id', 'qgate_fingerprint']},
    'postings': {'text': 'fingerprint', 'number': 'occurrence basis seq'},
    'arrivals': {'text': 'row_key ord', 'number': 'seq occurrence'},
    'left_out': {'text': 'fingerprint', 'number': 'seq take occurrence basis'},
  }) }}
{% endmacro %}

{% macro _state_columns(table) %}
  {% set types = {'text': qgate.text_type(), 'number': 'bigint', 'ratio': 'double precision', 'time': qgate.time_type()} %}
  {% set columns = {} %}
  {% for kind, names in table.items() if kind in types %}
    {% do columns.update(dict.fromkeys(names.split(), types[kind])) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro state_indexes(gate, name, table) %}
  {% set statements = [] %}
  {% for columns in table.get('indexes', []) %}
    {% do statements.extend(qgate.create_index(gate.relation, gate.prefix ~ name,
      gate.prefix ~ name ~ '_' ~ loop.index, columns, any_length=columns == 'row_key')) %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}

{# `meta` comes last: where a kill can interrupt this, its row says that the rest is there. #}
{% macro create_state(gate) %}
  {# Another creator may have had the lock first. Even `if not exists` locks tables, and could deadlock with its run. #}
  {% if qgate.read_meta(gate) %}
    {{ return(none) }}
  {% endif %}
  {% set statements = [] %}
  {% for name, table in qgate.state_tables().items() | reverse %}
    {% do statements.extend([qgate.create_table(gate.state[name], qgate._state_columns(table))] + qgate.state_indexes(gate, name, table)) %}
  {% endfor %}
  {% do statements.extend(qgate.queue_index(gate)) %}
  {% do statements.append('insert into ' ~ gate.state.meta ~ ' (format, clock, settings) select ' ~ qgate.state_format()
    ~ ", 0, '{}' where not exists (select 1 from " ~ gate.state.meta ~ ')') %}
  {% do qgate.execute_all(gate, statements) %}
{% endmacro %}

{# Makes the gate read as one that has never run: each state table is a query without rows. #}
{% macro without_state(gate) %}
  {% for name, table in qgate.state_tables().items() %}
    {% set columns = [] %}
    {% for column, type in qgate._state_columns(table).items() %}
      {% do columns.append('cast(null as ' ~ type ~ ') as ' ~ column) %}
    {% endfor %}
    {% do gate.state.update({name: '(select ' ~ columns | join(', ') ~ ' where 1 = 0)'}) %}
  {% endfor %}
{% endmacro %}
