{# Which batches a run takes, and their rows. #}

{#
  {model, query, batches, vanished, waiting, whole}: `model` is a copy of `query`, or a table that needs none.
  Each batch that the source has, or that is accepted, says:

    batch, seq, first_take   its text, its number, and the take that first routed it
    source_rows, digest      what the source has now; `previous` is its latest record
    is_changed   it is new, or differs from that record
    is_pending   the run routes and records it
    is_tested    it may stop
    waits_in     the stop that it is part of
#}
{% macro read_batches(gate, sql, rebuilds) %}
  {% set records = qgate.rows_of('select * from ' ~ qgate.latest_batches(gate) ~ ' b where seq = 0 or ' ~ (
    qgate.is_of_today(gate) if gate.batch_column else "state in ('stopped', 'accepted')")) if gate.last_take else [] %}
  {% set reads_all = rebuilds or not gate.batch_column or gate.meta.get('read_as') != qgate.reading_signature(gate) %}

  {# The flow reads rows several times, so a model that could give others the second time is copied. Where only some
     batches may be needed, a first look at it finds out which. #}
  {% set stable, query = qgate.stable_model(gate, sql), '(\n' ~ sql ~ '\n)' %}
  {% set model = '(' ~ stable ~ ')' if stable else qgate.copy_of_model(gate, query) if reads_all else query %}
  {% set found = qgate.survey(gate, model, records) %}
  {% set reading = qgate._compare_with_records(gate, found, records, rebuilds) %}
  {% set needed = reading.batches | selectattr('is_pending') | rejectattr('is_parked') | map(attribute='batch')
    | list %}
  {% if stable or reads_all or not (needed or reading.whole) %}
    {{ return(dict(reading, model=model, in_model=found, query=none if stable else query)) }}
  {% endif %}

  {% set only = none if reading.whole else needed %}
  {% set query = '(select * from ' ~ query ~ ' m where ' ~ qgate._in_batches(gate, only) ~ ')' if only else query %}
  {% set copy = qgate.copy_of_model(gate, query) %}
  {% set others = found | rejectattr('batch', 'in', only) | list if only else [] %}
  {% set found = others + qgate.survey(gate, copy, records) %}
  {% set reading = qgate._compare_with_records(gate, found, records, rebuilds) %}
  {{ return(dict(reading, model=copy, in_model=only or found, query=query, whole=reading.whole and not only)) }}
{% endmacro %}

{% macro copy_of_model(gate, model) %}
  {{ return(qgate.work(gate, 'input',
    'select ' ~ qgate.model_columns(gate, 'm', to_store=true) ~ ' from ' ~ model ~ ' m')) }}
{% endmacro %}


{# The model's batches in the order of their values, each with its row count and, if it is to be rechecked, a digest. #}
{% macro survey(gate, model, records) %}
  {% set column = gate.batch_column %}
  {% if not column %}
    {{ return([{'batch': none, 'batch_value': none, 'digest': none, 'source_rows': qgate.count_rows(model ~ ' m')}]) }}
  {% endif %}
  {% set taken = records | selectattr('first_take') | sort(attribute='seq') | map(attribute='batch') | list %}
  {% set older = [] if not gate.recheck else taken[:-gate.recheck] %}
  {% set batches = qgate._count_batches(gate, model, '1 = 1', gate.recheck != 0 and not older) %}
  {% set latest = batches | reject('in', older) | list %}
  {% do batches.update(qgate._count_batches(gate, model, qgate._in_batches(gate, latest), true)) if older and latest %}
  {% set numbers_as_text = not column.declared and (batches | select | join).isdigit() %}
  {{ return(batches.values() | sort(attribute='number') if numbers_as_text else batches.values() | list) }}
{% endmacro %}

{% macro _count_batches(gate, model, condition, with_digest) %}
  {% set column = gate.batch_column %}
  {% set value = qgate.value(column, 'b.batch') %}
  {% set sql %}
    select {{ qgate.batch_text(column, 'b.batch') }} as batch,
      {{ qgate.as_text(qgate.canonical(column, value)) }} as batch_value, b.total, b.digest
    from (
      select m.{{ column.quoted }} as batch, count(*) as total,
        {{ qgate.digest(gate.columns | reject('eq', column) | reject('in', qgate.volatile_columns(gate)) | list, 'm')
           if with_digest else qgate.literal(none) }} as digest
      from {{ model }} m where {{ condition }} group by {{ qgate.batch_grouping(column, 'm.' ~ column.quoted) }}
    ) b
    order by {{ value }} nulls first, 1
  {% endset %}
  {% set batches = {} %}
  {% for row in qgate.rows_of(sql) %}
    {# SQLite can hold both 5 and '5' in one column. #}
    {% set twin = batches.get(row.batch, {'source_rows': 0, 'digest': ''}) %}
    {% do batches.update({row.batch: {
      'batch': row.batch, 'batch_value': row.batch_value, 'number': row.batch | int(-1),
      'source_rows': twin.source_rows + row.total | int, 'digest': row.digest and twin.digest ~ row.digest}}) %}
  {% endfor %}
  {{ return(batches) }}
{% endmacro %}

{# An ignored column may differ at each read. Only where the source is the truth does the table follow it. #}
{% macro volatile_columns(gate) %}
  {{ return(gate.columns | reject('in', qgate.kept_in_step(gate) + [gate.order_column]) | list) }}
{% endmacro %}


{% macro _compare_with_records(gate, found, records, rebuilds) %}
  {% set model_changed = gate.meta.get('read_as') != qgate.reading_signature(gate) %}
  {% set waiting = records | selectattr('state', 'in', ('stopped', 'accepted')) | list %}
  {% set own = records | selectattr('seq') | list if gate.batch_column else [] %}
  {% set absent = dict(zip(own | map(attribute='batch'), own)) %}
  {% set batches, next = [], namespace(seq=gate.last_seq) %}
  {% for batch in found %}
    {% set previous = absent.pop(batch.batch, {}) %}
    {% set next.seq = next.seq + (0 if previous else 1) %}
    {% set is_edited = batch.digest and previous.digest and batch.digest != previous.digest %}
    {% set is_changed = is_edited or batch.source_rows != previous.get('source_rows') %}
    {% set is_unchecked = previous.first_take and (model_changed or batch.digest and not previous.digest) %}
    {% set waits = previous.state in ('stopped', 'accepted') %}
    {% do batches.append(dict(batch,
      seq=previous.seq | int if previous else next.seq, previous=previous, first_take=previous.get('first_take'),
      is_changed=is_changed, is_pending=is_changed or is_unchecked or waits,
      waits_in=previous.stop | int if waits else none,
      is_tested=is_changed or previous.state != 'accepted' and (is_unchecked or waits),
      may_lose_rows=previous.first_take and (is_edited or is_unchecked or batch.source_rows < previous.source_rows))) %}
  {% endfor %}

  {# A stop ends by itself only if the source still has all its batches. `accept` takes the others from the state. #}
  {% set left = absent.values() | selectattr('state', 'eq', 'stopped') | list %}
  {% for batch in batches if batch.waits_in in left | map(attribute='stop') %}
    {% do batch.update(must_wait=batch.previous.cause) %}
  {% endfor %}
  {% for record in (absent.values() if gate.batch_column else waiting) if record.state == 'accepted' and record.seq %}
    {% do batches.append(dict(
      qgate.absent_batch(record), is_pending=true, is_parked=true, waits_in=record.stop | int)) %}
  {% endfor %}

  {% set vanished = absent.values() | selectattr('first_take') | selectattr('source_rows') | list
    if gate.when_gone != 'keep' else [] %}
  {% set may_lose_rows = vanished or model_changed or batches | selectattr('may_lose_rows') | list %}
  {% set whole = rebuilds or not gate.batch_column
    or {'keep': false, 'delete': may_lose_rows or batches | selectattr('is_pending') | list,
      none: may_lose_rows and gate.facts }[gate.when_gone] %}
  {{ return({'batches': batches | sort(attribute='seq'), 'waiting': waiting,
             'vanished': vanished | reject('in', waiting) | list, 'whole': true if whole else false}) }}
{% endmacro %}

{# A batch that the source does not have, from its record. #}
{% macro absent_batch(record) %}
  {{ return({'batch': record.batch, 'batch_value': record.batch_value, 'seq': record.seq | int, 'previous': record,
             'first_take': record.first_take, 'source_rows': 0, 'digest': none}) }}
{% endmacro %}


{# {rows, sizes}: a relation of the model's columns and `qgate_seq`, or none; and each batch's number of rows. #}
{% macro read_source(gate, feed) %}
  {% set batches = feed.batches | rejectattr('is_parked') | list %}
  {% set sizes = dict(zip(feed.batches | map(attribute='seq'), feed.batches | map(attribute='source_rows'))) %}
  {% for batch in feed.batches if batch.is_parked %}{% do sizes.update({batch.seq: batch.parked_rows}) %}{% endfor %}
  {% if not batches %}
    {{ return({'rows': none, 'sizes': sizes}) }}
  {% endif %}
  {% set rows = qgate.rows_of_batches(gate, feed, batches) %}
  {% set with_parked = batches | selectattr('has_parked') | map(attribute='seq') | list %}
  {% if with_parked %}
    {% set rows = qgate.without_parked(gate, rows, feed.parked, with_parked) %}
    {% do sizes.update(dict.fromkeys(with_parked, 0)) %}
    {% for row in qgate.rows_of('select qgate_seq as seq, count(*) as total from ' ~ rows ~ ' i group by 1') %}
      {% do sizes.update({row.seq | int: row.total | int}) %}
    {% endfor %}
  {% endif %}
  {{ return({'rows': rows, 'sizes': sizes}) }}
{% endmacro %}

{% macro rows_of_batches(gate, feed, batches) %}
  {% set numbers, conditions = [], [] %}
  {% for batch in batches %}{% do numbers.append([batch.seq, qgate.literal(batch.batch)]) %}{% endfor %}
  {% if batches[1:] %}
    {% set listed = qgate.work_if_cheap(gate, 'batches', 'select seq, ' ~ qgate.as_text('batch') ~ ' as batch from '
      ~ qgate.inline_rows(['seq', 'batch'], numbers) ~ ' b', index='batch') %}
    {% do conditions.append(qgate.same(
      'b.batch', qgate.batch_text(gate.batch_column, 'm.' ~ gate.batch_column.quoted))) %}
  {% endif %}
  {% if batches | length < feed.in_model | length %}
    {% do conditions.append(qgate._in_batches(gate, batches | map(attribute='batch') | list)) %}
  {% endif %}
  {{ return(
    '(select ' ~ qgate.model_columns(gate, 'm') ~ ', ' ~ ('b.seq' if listed else batches[0].seq) ~ ' as qgate_seq'
    ~ ' from ' ~ feed.model ~ ' m' ~ (' cross join ' ~ listed ~ ' b' if listed else '')
    ~ (' where ' ~ conditions | join(' and ') if conditions else '') ~ ')') }}
{% endmacro %}

{% macro _in_batches(gate, values) %}
  {% set column, texts = 'm.' ~ gate.batch_column.quoted, values | reject('none') | list %}
  ({{ qgate.is_one_of(column, gate.batch_column.source_type, texts) if texts else '1 = 0' }}
   {%- if none in values %} or {{ column }} is null{% endif %})
{% endmacro %}
