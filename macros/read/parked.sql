{#
  A stop parks its rows in the state: all of a batch that was never taken, and otherwise those that are new.
  They stay out of every read until the stop ends. `qgate_seq` is NULL where they belong to no batch value.
#}

{# The feed again, with these stops' rows parked. A batch that was taken before stays in a whole feed without them. #}
{% macro without_stopped(gate, feed, found) %}
  {% set stops, parked = [] + feed.stops, [feed.parked] if feed.parked else [] %}
  {% set batches = dict(zip(feed.batches | map(attribute='seq'), feed.batches)) %}
  {% set keeps_the_rest = feed.whole and gate.batch_column %}
  {% for stop in found %}
    {% set first = stop.batches[0] %}
    {% set is_as_before = first.waits_in and (first.parked_rows or not first.source_rows)
      and not stop.batches | selectattr('is_changed') | list and first.previous.state == 'stopped' %}
    {% set number = first.waits_in if is_as_before or first.must_wait else gate.last_take + stops | length + 1 %}
    {% set rows = '(select * from ' ~ gate.state.parked ~ ' k where qgate_stop = ' ~ number ~ ')' if is_as_before
      else qgate._rows_to_park(gate, feed, stop.batches, number) %}
    {% do stops.append(dict(stop, number=number, rows=none if is_as_before else rows)) %}
    {% do parked.append(rows) %}
    {% for batch in stop.batches %}
      {% set fed = batches.pop(batch.seq) %}
      {% if batch.first_take and keeps_the_rest %}
        {% do batches.update({batch.seq: dict(fed, is_pending=false, is_tested=false, has_parked=true)}) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% set names = 'select qgate_stop, qgate_seq, qgate_key, qgate_fingerprint, qgate_is_new from ' %}
  {{ return(dict(feed, stops=stops, batches=batches.values() | sort(attribute='seq'), whole=keeps_the_rest and true,
    parked='(' ~ names ~ parked | join(' k union all ' ~ names) ~ ' k)')) }}
{% endmacro %}

{# A work table in the form of the state's. A ledger's new line is parked with its older twins, which give it its
   number. #}
{% macro _rows_to_park(gate, feed, batches, number) %}
  {% set alone, reread = dict(feed, batches=[], patchable=[], stops=[], whole=false, careful=true), [] %}
  {% for batch in feed.batches if batch.seq in batches | map(attribute='seq') %}
    {% do alone.batches.append(dict(batch, is_tested=false, is_pending=false)) %}
    {% do reread.append(batch.seq) if batch.first_take or not gate.batch_column %}
  {% endfor %}
  {% set plan = qgate.route(gate, alone) if reread else {'source': qgate.read_source(gate, alone)} %}
  {% set is_whole = 'p.qgate_seq not in (' ~ reread | join(', ') ~ ')' if reread else 'true' %}
  {% set printed = qgate.work_if_cheap(
    gate, 'printed', 'select * from ' ~ qgate.with_fingerprints(gate, plan.source.rows) ~ ' p') %}
  {% set sql %}
    select {{ number }} as qgate_stop,
      {{ 'p.qgate_seq' if gate.batch_column else 'cast(null as bigint)' }} as qgate_seq,
      {{ 'p.qgate_key' if gate.key else 'p.qgate_fingerprint' }} as qgate_key, p.qgate_fingerprint, p.qgate_basis,
      case when {{ is_whole }} {% if plan.fates %} or row_number() over (
        partition by p.qgate_seq, p.qgate_fingerprint) <= n.copies {% endif %} then 1 else 0 end as qgate_is_new
      {%- for cell in qgate.model_raw(gate, 'p') %}, {{ cell }} as {{ gate.columns[loop.index0].quoted }}{% endfor %}
    from {{ printed }} p
    {% if plan.fates %}
    left join (select seq, fingerprint, count(*) as copies from {{ plan.fates }} f
               where origin = 'source' and is_new group by 1, 2) n on n.seq = p.qgate_seq
                 and n.fingerprint = p.qgate_fingerprint
    {% endif %}
    where {{ is_whole }} {{ 'or n.copies > 0' if plan.fates }}
  {% endset %}
  {{ return(qgate.work(gate, 'parked', sql)) }}
{% endmacro %}


{# How many copies of each fingerprint are parked for each of these batches, by `columns`. #}
{% macro _parked_copies(parked, seqs, columns='') %}
  {% set numbers = [] %}
  {% for seq in seqs %}{% do numbers.append([seq]) %}{% endfor %}
  (select {{ columns }} b.seq, k.qgate_fingerprint as fingerprint, count(*) as copies
   from {{ parked }} k join {{ qgate.inline_rows(['seq'], numbers) }} b on coalesce(k.qgate_seq, b.seq) = b.seq
   where k.qgate_is_new = 1 group by {{ columns }} b.seq, k.qgate_fingerprint)
{% endmacro %}

{% macro without_parked(gate, rows, parked, seqs) %}
  {% set listed = 'qgate_seq in (' ~ seqs | join(', ') ~ ')' %}
  {% set printed = qgate.work_if_cheap(gate, 'printed', 'select * from '
    ~ qgate.with_fingerprints(gate, '(select * from ' ~ rows ~ ' i where ' ~ listed ~ ')') ~ ' p') %}
  {% set sql %}
    select {{ qgate.qualified(gate.columns, 'p') | join(', ') }}, p.qgate_seq
    from (select p.*, row_number() over (partition by qgate_seq, qgate_fingerprint) as qgate_copy
    from {{ printed }} p) p
    left join {{ qgate._parked_copies(parked, seqs) }} k on k.seq = p.qgate_seq and k.fingerprint = p.qgate_fingerprint
    where p.qgate_copy > coalesce(k.copies, 0)
    union all
    select {{ qgate.qualified(gate.columns, 'i') | join(', ') }}, i.qgate_seq from {{ rows }} i where not {{ listed }}
  {% endset %}
  {{ return(qgate.work(gate, 'unparked', sql)) }}
{% endmacro %}


{#
  The feed of a run, given where earlier stops stand. It also has

    ended     the records of stops that end without a batch of theirs being routed
    unparked  a condition on the parked rows that the run removes
#}
{% macro feed_of_run(gate, reading) %}
  {% set groups = qgate.rows_of(
    'select qgate_stop as stop, qgate_seq as seq, count(case when ' ~ qgate.parked_is_kept(gate) ~ ' then 1 end)'
    ~ ' as total from ' ~ gate.state.parked ~ ' k group by 1, 2')
    if gate.has.parked
    else [] %}
  {% set batches = [] %}
  {% for batch in reading.batches if batch.is_pending or reading.whole and batch.first_take %}
    {% set own = groups | selectattr('stop', 'eq', batch.waits_in) | selectattr('seq', 'in', (batch.seq, none)) %}
    {% do batches.append(dict(batch, parked_rows=own | sum(attribute='total') | int)) %}
  {% endfor %}
  {% set feed = qgate.feed(model=reading.model, in_model=reading.in_model, whole=reading.whole, batches=batches) %}

  {% set waiting = reading.waiting | selectattr('seq') | list %}
  {% set accepted = waiting | selectattr('state', 'eq', 'accepted') | list %}
  {% set ended = [] %}
  {% if gate.when_gone == 'delete' %}
    {# Only the source's present rows are taken. #}
    {% for batch in batches %}
      {% do batch.update(parked_rows=0) if batch.is_parked %}
      {% do batch.update(is_tested=false) if accepted and not gate.batch_column %}
    {% endfor %}
  {% else %}
    {% for batch in batches if batch.is_parked %}
      {% do feed.patchable.append(qgate._parked_rows(gate, batch)) %}
    {% endfor %}
  {% endif %}
  {% for record in waiting if not gate.batch_column and record not in accepted %}
    {% do ended.append(record) if qgate._is_within_limits(gate, feed, record) %}
  {% endfor %}

  {# A batch that is routed again brings its own rows. Rows that come from the state stay out of the source's. #}
  {% set lifted, done = [], [] %}
  {% for batch in batches if batch.waits_in %}
    {% do (done if batch.is_parked and gate.when_gone != 'delete' else lifted).append(
      qgate.rows_of_stop(batch.waits_in, batch.seq if gate.batch_column else none)) %}
  {% endfor %}
  {% for record in ended %}{% do lifted.append(qgate.rows_of_stop(record.stop, none)) %}{% endfor %}
  {% set rejected = groups | rejectattr('stop', 'in', waiting | map(attribute='stop') | list) | list %}
  {% do lifted.extend(qgate._replaced_rejections(gate, feed, rejected)) %}

  {% set still_waiting = waiting | reject('in', accepted + ended) | list %}
  {% for batch in batches if not batch.is_parked %}
    {% set standing = [] %}
    {% for group in groups
      if group.seq in (batch.seq, none) and qgate.rows_of_stop(group.stop, group.seq) not in lifted %}
      {% do standing.append(group) %}
    {% endfor %}
    {% do batch.update(has_parked=standing != [], follows_stop=standing or still_waiting and not gate.batch_column) %}
  {% endfor %}
  {{ return(dict(feed, ended=ended, unparked=lifted + done,
    awaits_decision=still_waiting | rejectattr('seq', 'in', batches | map(attribute='seq') | list) | list,
    parked=groups
      and '(select * from ' ~ gate.state.parked ~ ' k where not (' ~ (lifted | join(' or ') or 'false') ~ '))')) }}
{% endmacro %}

{% macro rows_of_stop(stop, seq) %}
  {{ return('qgate_stop = ' ~ stop | int ~ ('' if seq is none else ' and qgate_seq = ' ~ seq | int)) }}
{% endmacro %}

{% macro _parked_rows(gate, batch) %}
  {{ qgate.raw_rows(qgate.qualified(gate.columns, 'k'), {'seq': batch.seq},
    gate.state.parked ~ ' k where ' ~ qgate.parked_is_kept(gate) ~ ' and '
      ~ qgate.rows_of_stop(batch.waits_in, batch.seq if gate.batch_column else none)) }}
{% endmacro %}

{# Without `batch`: whether the source has every parked key of a stop, and its rows for them are within the limits. #}
{% macro _is_within_limits(gate, feed, record) %}
  {% set current = feed.batches | rejectattr('is_parked') | first %}
  {% set keys = 'select coalesce(qgate_key, qgate_fingerprint) as row_key from ' ~ gate.state.parked ~ ' k where '
    ~ qgate.rows_of_stop(record.stop, none) %}
  {% set key = 'coalesce(p.qgate_key, p.qgate_fingerprint)' %}
  {% set rows = qgate.work(gate, 'present',
    'select p.*, ' ~ key ~ ' as qgate_parked_as from '
      ~ qgate.with_fingerprints(gate, qgate.rows_of_batches(gate, feed, [current])) ~ ' p where '
      ~ qgate.is_among(key, keys)) %}
  {% set counted = qgate.rows_of(
    'select count(*) as total, count(distinct qgate_parked_as) as present, (select count(distinct ' ~ 'row_key) from ('
    ~ keys ~ ') k) as parked, (select coalesce(sum(qgate_is_new), 0) from ' ~ gate.state.parked ~ ' k where '
    ~ qgate.rows_of_stop(record.stop, none) ~ ') as stopped from ' ~ rows ~ ' p')[0] %}
  {% if counted.present < counted.parked or qgate.too_few_rows(gate, current.source_rows) %}
    {{ return(false) }}
  {% endif %}
  {% set model = '(select ' ~ qgate.qualified(gate.columns, 'p') | join(', ') ~ ' from ' ~ rows ~ ' p)' %}
  {% set tried = qgate.route(gate, qgate.feed(model=model, in_model=[],
    batches=[{'seq': current.seq, 'batch': none, 'source_rows': counted.total | int}])).batches[0] %}
  {# Older versions and twins of the parked rows must not dilute them. #}
  {% set total = [tried.rows, counted.stopped | int or tried.rows] | min %}
  {{ return(not qgate.stop_cause(gate, total, tried.failed, tried.reasons)) }}
{% endmacro %}

{# Rejected rows stay out while their batch still has them all. Once upstream has replaced any, they are a new
   delivery. #}
{% macro _replaced_rejections(gate, feed, rejected) %}
  {% set seqs = rejected | map(attribute='seq') | list %}
  {% set batches = [] %}
  {% for batch in feed.batches if batch.is_changed and (batch.seq in seqs or seqs and not gate.batch_column) %}
    {% do batches.append(batch) %}
  {% endfor %}
  {% if not batches %}
    {{ return([]) }}
  {% endif %}
  {% set parked = '(select * from ' ~ gate.state.parked ~ ' k where qgate_stop in ('
    ~ rejected | map(attribute='stop') | map('int') | join(', ') ~ ')'
    ~ (' and qgate_seq is not null)' if gate.batch_column else ')') %}
  {% set sql %}
    select distinct k.qgate_stop as stop, k.seq
    from {{ qgate._parked_copies(parked, batches | map(attribute='seq'), 'k.qgate_stop,') }} k
    left join (
      select qgate_seq, qgate_fingerprint, count(*) as copies
      from {{ qgate.with_fingerprints(gate, qgate.rows_of_batches(gate, feed, batches)) }} p group by 1, 2
    ) p on p.qgate_seq = k.seq and p.qgate_fingerprint = k.fingerprint
    where coalesce(p.copies, 0) < k.copies
  {% endset %}
  {% set replaced = [] %}
  {% for row in qgate.rows_of(sql) %}
    {% do replaced.append(qgate.rows_of_stop(row.stop, row.seq if gate.batch_column else none)) %}
  {% endfor %}
  {{ return(replaced) }}
{% endmacro %}
