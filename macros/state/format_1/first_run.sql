{# `fit`, in the first run after a migration. The source has what format 1 did not keep. #}
{% macro fit_after_migration(gate, sql, full_refresh) %}
  {% set has_earlier_bases = gate.meta.format_1.has_earlier_bases %}
  {% do qgate.require_the_same_model(gate, sql) if has_earlier_bases %}
  {% set gate = qgate.fit(gate, sql, full_refresh) %}
  {% set gate = qgate.on_one_basis(gate, sql) if has_earlier_bases else gate %}

  {% set parking = qgate._park_stopped_rows(gate, sql) %}
  {% set meta = dict(gate.meta.items() | rejectattr('0', 'eq', 'format_1')) %}
  {% do qgate.apply(gate, parking + qgate._mark_unlanded(gate) + qgate.save_meta(gate, meta)) %}
  {{ return(dict(gate, meta=meta, has=dict(gate.has, parked=gate.has.parked or parking != []))) }}
{% endmacro %}

{# A row that is posted now would not be told from one that is known under an earlier basis. #}
{% macro require_one_basis(gate) %}
  {% if gate.meta.get('format_1', {}).get('has_earlier_bases') %}
    {% do qgate.run_first(gate, 'it has not run since its state was migrated') %}
  {% endif %}
{% endmacro %}


{# Format 1 did not record whose rows it had erased from a landed table, nor keep the row of a deleted entry. #}
{% macro _mark_unlanded(gate) %}
  {% if not (gate.retention and gate.has.patches) %}
    {{ return([]) }}
  {% endif %}
  {% set kept = 'select entry_id from ' ~ gate.state.entries ~ ' e where entry_id is not null'
    ~ (' and erased_at is null' if qgate.landed_tables(qgate.upstream_sources(gate)) else '') %}
  {{ return([qgate.set_where(gate.state.corrections, {'qgate_is_unlanded': 1},
    'not ' ~ qgate.is_among('qgate_entry_id', kept))]) }}
{% endmacro %}


{# Writes that park the rows of each batch that is stopped or rejected whole, and fill in those that were left out. #}
{% macro _park_stopped_rows(gate, sql) %}
  {% set is_whole = "first_take is null and state in ('stopped', 'rejected')" %}
  {% set records = '(select * from ' ~ qgate.latest_batches(gate) ~ ' b where ' ~ qgate.is_of_today(gate) ~ ')' %}
  {% set wanted = qgate.rows_of('select seq, batch from ' ~ records ~ ' b where ' ~ is_whole
    ~ ' or seq in (select qgate_seq from ' ~ gate.state.parked ~ ' k)') if gate.batch_column
    else [{'seq': 0, 'batch': none}] if gate.has.parked else [] %}
  {% if not wanted %}
    {{ return([]) }}
  {% endif %}
  {% set numbers = dict(zip(wanted | map(attribute='batch'), wanted | map(attribute='seq') | map('int'))) %}
  {% set model = qgate.copy_of_model(gate, '(select * from (\n' ~ sql ~ '\n) m'
    ~ (' where ' ~ qgate._in_batches(gate, numbers | list) if gate.batch_column else '') ~ ')') %}
  {% set batches, sizes = [], [] %}
  {% for batch in qgate.survey(gate, model, []) %}
    {% do batches.append(dict(batch, seq=numbers[batch.batch])) %}
    {% do sizes.append([numbers[batch.batch], batch.source_rows, qgate.literal(batch.digest)]) %}
  {% endfor %}
  {% set rows = qgate.rows_of_batches(gate, {'model': model, 'in_model': batches}, batches) if batches
    else '(select m.*, 0 as qgate_seq from ' ~ model ~ ' m)' %}
  {% set printed = qgate.work(gate, 'printed',
    'select p.*, row_number() over (partition by qgate_seq, qgate_fingerprint) as qgate_copy from '
    ~ qgate.with_fingerprints(gate, rows) ~ ' p', index='qgate_fingerprint') %}

  {% set whole = '(select * from ' ~ records ~ ' b where ' ~ is_whole ~ ')' %}
  {% set parked = qgate.work(gate, 'parked', qgate._rows_of_old_stops(gate, printed, whole)) %}
  {% set names = (qgate.state_columns(qgate.state_tables().parked) | reject('eq', 'qgate_held_until') | list
    + gate.columns | map(attribute='quoted') | list) | join(', ') %}
  {% set writes = [qgate.delete(gate.state.parked),
                   qgate.insert(gate.state.parked, names, 'select ' ~ names ~ ' from ' ~ parked)] %}

  {# Format 1 kept a rejected batch out whatever it gained, so the rejection covers what it has now. #}
  {% if sizes and gate.batch_column %}
    {% set seen = qgate.work(gate, 'seen', 'select b.take, s.digest, case when b.state = ' ~ "'rejected'"
      ~ ' then s.total else b.source_rows end as total from ' ~ whole ~ ' b join '
      ~ qgate.inline_rows(['seq', 'total', 'digest'], sizes) ~ ' s on s.seq = b.seq') %}
    {% do writes.append(qgate.update_from(gate.state.batches, {'digest': 'p.digest', 'source_rows': 'p.total'}, seen,
      't.take = p.take')) %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}

{#
  A query in the form of `parked`. A left-out row that the source has lost stays erased if it was rejected, as a sign
  that upstream has replaced it. If it waits, it is forgotten: nothing could load it, or end its stop.
#}
{% macro _rows_of_old_stops(gate, printed, whole) %}
  {% set waits = qgate.is_among('k.qgate_stop',
    'select stop from ' ~ qgate.latest_batches(gate) ~ " b where state in ('stopped', 'accepted')") %}
  {% set same_row = 'p.qgate_fingerprint = k.qgate_fingerprint and p.qgate_seq = coalesce(k.qgate_seq, 0)' %}
  {% set key, cells = 'p.qgate_key' if gate.key else 'p.qgate_fingerprint', [] %}
  {% for cell in qgate.model_raw(gate, 'p') %}
    {% do cells.append(cell ~ ' as ' ~ gate.columns[loop.index0].quoted) %}
  {% endfor %}
  with left_out as (
    select qgate_stop, qgate_seq, qgate_key, qgate_fingerprint, qgate_basis, qgate_parked_at, {{ waits }} as waits,
      row_number() over (partition by qgate_seq, qgate_fingerprint order by qgate_stop) as copy,
      count(*) over (partition by qgate_seq, qgate_fingerprint) as copies
    from {{ gate.state.parked }} k
  )
  select k.qgate_stop, k.qgate_seq, coalesce({{ key }}, k.qgate_key) as qgate_key, k.qgate_fingerprint, k.qgate_basis,
    1 as qgate_is_new, k.qgate_parked_at, case when p.qgate_copy is null then k.qgate_parked_at end as qgate_erased_at,
    {{ cells | join(', ') }}
  from left_out k left join {{ printed }} p on {{ same_row }} and p.qgate_copy = k.copy
  where p.qgate_copy is not null or not k.waits
  union all
  {# Their older twins, which give a ledger's line its number. #}
  select k.qgate_stop, k.qgate_seq, {{ key }}, k.qgate_fingerprint, k.qgate_basis, 0, k.qgate_parked_at, null,
    {{ cells | join(', ') }}
  from left_out k join {{ printed }} p on {{ same_row }} and p.qgate_copy > k.copies
  where k.waits and k.copy = k.copies
  union all
  select b.stop, b.seq, {{ key }}, p.qgate_fingerprint, p.qgate_basis, 1, b.recorded_at, null, {{ cells | join(', ') }}
  from {{ whole }} b join {{ printed }} p on p.qgate_seq = b.seq
{% endmacro %}
