{#
  Stopped rows that have no batch value of their own: late rows of a batch that was taken, or the new rows of a
  gate without `batch`. They are known by fingerprint and number, so that `reject` and a rebuild can leave them out.
#}
{% macro leave_out_new_rows(gate, plan, batch) %}
  {% set sql %}
    select f.seq, f.fingerprint, f.copy as occurrence, r.basis
    from {{ plan.fates }} f join {{ plan.rows }} r on r.rowid = f.id
    where f.unseen = 1 and f.corrected = 0 and f.seq = {{ batch.seq }}
    {% for rows in [plan.changed and qgate.plain_rows(plan), plan.versions and qgate.unseen_versions(gate, plan)] | select %}
      {% set unseen = qgate.work_if_cheap(gate, 'unseen', 'select * from ' ~ rows ~ ' u where qgate_seq = ' ~ batch.seq) %}
      union all
      select qgate_seq, qgate_fingerprint, row_number() over (partition by qgate_fingerprint), qgate_basis
      from {{ qgate.with_fingerprints(gate, unseen) }} p
    {% endfor %}
  {% endset %}
  {% set rows = qgate.work(gate, 'left_out_' ~ batch.seq, sql) %}
  {% set values = {'seq': 'seq', 'take': batch.previous.take if batch.waiting and not batch.resized else batch.take,
    'fingerprint': 'fingerprint', 'occurrence': 'occurrence', 'basis': 'basis'} %}
  {% set last_rejection = '(select coalesce(max(take), 0) from ' ~ gate.state.batches ~ " b where state = 'rejected' and seq = " ~ batch.seq ~ ')' %}
  {% do gate.has.update(left_out=true) %}
  {{ return([
    qgate.delete(gate.state.left_out, 'seq = ' ~ batch.seq ~ ' and take > ' ~ last_rejection),
    qgate.insert_from(gate.state.left_out, values, rows)]) }}
{% endmacro %}

{# Rejected rows stay out while the source still has them all. Once upstream has replaced any, they are a new delivery. #}
{% macro without_left_out(gate, input, batches, writes) %}
  {% if not (gate.has.left_out and batches) %}
    {{ return(input) }}
  {% endif %}
  {% set sql %}
    select * from (
      select l.take, l.total, b.state, row_number() over (partition by l.take order by b.take) as place
      from (select seq, take, count(*) as total from {{ gate.state.left_out }} l group by seq, take) l
      left join {{ gate.state.batches }} b on b.seq = l.seq and b.take > l.take and b.state in ('rejected', 'succeeded')
      {% if gate.batch_column %} where l.seq in ({{ batches | map(attribute='seq') | join(', ') }}) {% endif %}
    ) ends where place = 1
  {% endset %}
  {% set sets, spent = {}, [] %}
  {% for found in qgate.rows_of(sql) %}
    {% if found.state == 'succeeded' %}
      {% do spent.append(found.take | int) %}
    {% elif found.state == 'rejected' or gate.batch_column and gate.rebuilding %}
      {% do sets.update({found.take | int: found}) %}
    {% endif %}
  {% endfor %}

  {% set kept = namespace(input=input) %}
  {% set names = gate.columns | map(attribute='quoted') | join(', ') %}
  {# One set after another: each was numbered among the rows that the earlier ones had left. #}
  {% for take, found in sets | dictsort %}
    {% set sql %}
      select {{ names }}, n.qgate_seq, l.qgate_take
      from (select p.*, row_number() over (partition by qgate_seq, qgate_fingerprint) as qgate_occurrence
            from {{ qgate.with_fingerprints(gate, kept.input) }} p) n
      left join (select take as qgate_take, seq as qgate_batch, fingerprint as qgate_print, occurrence as qgate_number
                 from {{ gate.state.left_out }} l where take = {{ take }}) l
        on l.qgate_print = n.qgate_fingerprint and l.qgate_number = n.qgate_occurrence
        {% if gate.batch_column %} and l.qgate_batch = n.qgate_seq {% endif %}
    {% endset %}
    {% set marked = qgate.work(gate, 'marked', sql) %}
    {% set present = qgate.rows_of('select count(qgate_take) as total from ' ~ marked)[0].total %}
    {% if present == found.total or found.state != 'rejected' %}
      {% set kept.input = qgate.work(gate, 'kept', 'select ' ~ names ~ ', qgate_seq from ' ~ marked ~ ' where qgate_take is null') %}
    {% else %}
      {% do spent.append(take) %}
    {% endif %}
  {% endfor %}
  {% if spent %}
    {% do writes.append(qgate.delete(gate.state.left_out, 'take in (' ~ spent | join(', ') ~ ')')) %}
  {% endif %}
  {{ return(kept.input) }}
{% endmacro %}
