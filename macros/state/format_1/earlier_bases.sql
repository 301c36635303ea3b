{#
  When a model gained a column or a type, format 1 went on knowing each row under the basis that it had, and left the
  new cells empty. Today only erased and parked rows may stay behind, so the first run catches up with those changes.
#}

{# One change cannot be carried on top of another that is not yet. #}
{% macro require_the_same_model(gate, sql) %}
  {% set described = qgate.describe(sql) %}
  {% set change = qgate.changes_since_last_run(qgate.bind_gate(gate, described), gate.meta) %}
  {% if change.added or change.removed or change.basis or change.labels or change.kind
     or described | map(attribute='name') | sort != gate.meta.described | map(attribute='name') | sort %}
    {% do qgate.refuse(gate, 'its key, columns or types have changed along with the upgrade of qgate, and its state '
      ~ 'has yet to catch up with an earlier change',
      'Put them back as they were, run it once, and then change them.') %}
  {% endif %}
{% endmacro %}

{# Takes a gate from `fit`, and returns it with its rows filled in from the source and fingerprinted anew. #}
{% macro on_one_basis(gate, sql) %}
  {% set state, additions = gate.state, [] %}
  {% for basis in gate.meta.bases[:-1] | reverse %}
    {% set labels = basis.columns | map(attribute='label') | list %}
    {% set added = gate.content | rejectattr('label', 'in', labels + ['_malformed']) | list %}
    {% do additions.append(added) if added %}
    {% do qgate._fill_raw_rows(gate, sql, {'old_basis': basis, 'added': added}) if added and gate.has.entries %}
  {% endfor %}

  {% set lines = qgate._filled_lines(gate, sql, additions) if gate.facts and not gate.key else none %}
  {% set writes = qgate.carry_state(gate, {'basis': true}, lines) %}
  {% if lines and gate.has.patches %}
    {% do writes.append(qgate._link_postings(gate)) %}
  {% endif %}
  {% if lines and additions %}
    {% set names = qgate.fact_types(gate) | list %}
    {% set values = dict(zip(names, names)) %}
    {% do writes.extend(qgate.replace_facts(gate, values, lines, qgate.count_rows(lines), false)) %}
  {% endif %}

  {% set in_use = qgate.rows_of('select basis from ' ~ state.entries ~ ' e where erased_at is not null'
    ~ ' union select qgate_basis from ' ~ state.parked ~ ' k') | map(attribute='basis') | list %}
  {% set meta = dict(gate.meta, format_1={'has_earlier_bases': false},
    bases=gate.meta.bases[:-1] | selectattr('number', 'in', in_use) | list + gate.meta.bases[-1:]) %}
  {% do qgate.apply(gate, writes + qgate.save_meta(gate, meta)) %}
  {{ return(dict(gate, meta=meta)) }}
{% endmacro %}

{# A cell that a person has filled in stays. #}
{% macro _fill_raw_rows(gate, sql, change) %}
  {% set cells = qgate.work(gate, 'cells', 'select e.entry_id, c.* from ' ~ gate.state.entries ~ ' e join '
    ~ qgate.cells_of_new_columns(gate, sql, change) ~ ' c on c.fingerprint = e.fingerprint and c.line = e.occurrence'
    ~ ' where e.entry_id is not null and e.basis = ' ~ change.old_basis.number, index='entry_id') %}
  {% set values, writes = {}, [] %}
  {% for column in change.added %}
    {% do values.update({column.quoted: 'coalesce(t.' ~ column.quoted ~ ', p.r' ~ column.index ~ ')'}) %}
  {% endfor %}
  {% for table in (gate.state.raw, gate.state.corrections) %}
    {% do writes.append(qgate.update_from(table, values, cells, 't.qgate_entry_id = p.entry_id')) %}
  {% endfor %}
  {% do qgate.apply(gate, writes) %}
{% endmacro %}


{# A work table of a ledger's facts, each with its posting and with the cells of the `additions`, latest first. #}
{% macro _filled_lines(gate, sql, additions) %}
  {% set kept = ['qgate_print', 'qgate_seq', 'qgate_patch_id'] %}
  {% set names = qgate.fact_types(gate) | list + kept %}
  {% set lines = namespace(table=qgate.work(gate, 'lines', 'select ' ~ names | join(', ')
    ~ ', coalesce(qgate_line, qgate_copy) as qgate_line from ' ~ qgate.posted_lines(gate, gate.facts) ~ ' f')) %}
  {% set rows = qgate._postable_lines(gate, sql) if additions %}
  {% for added in additions %}
    {% set lines.table = qgate.work(gate, 'lines', qgate._with_added_cells(gate, lines.table, rows, added, kept)) %}
  {% endfor %}
  {{ return(lines.table) }}
{% endmacro %}

{# A work table of the source's lines and the corrected ones, converted, each with its `content` and `line`. #}
{% macro _postable_lines(gate, sql) %}
  {% set batch = gate.batch_column %}
  {% set model = '(\n' ~ sql ~ '\n) m' ~ ('' if not batch else ' join (select batch, min(seq) as seq from '
    ~ qgate.batches_of_today(gate) ~ ' b where first_take is not null group by batch) b on '
    ~ qgate.same('b.batch', qgate.batch_text(batch, 'm.' ~ batch.quoted))) %}
  {% set raw = qgate.work(gate, 'raw',
    qgate.raw_rows(qgate.model_raw(gate, 'm'), {'seq': 'b.seq' if batch else 0}, model) ~ ' union all '
    ~ qgate.raw_rows(qgate.qualified(gate.columns, 'c'), {'seq': -1, 'known_line': 'c.qgate_occurrence'},
      gate.state.corrections ~ ' c where qgate_is_live = 1')) %}
  {% set sql %}
    with converted as {{ qgate.with_values(gate, raw) }},
    printed as (select c.*, {{ qgate.fingerprint(gate.content, 'c') }} as content from converted c)
    select p.*, coalesce(known_line, row_number() over (partition by content, seq)) as line from printed p
  {% endset %}
  {{ return(qgate.work(gate, 'postable', sql)) }}
{% endmacro %}

{# A fact that equals no line takes the `added` cells of a line that equals no fact, and is the same but for them. #}
{% macro _with_added_cells(gate, facts, rows, added, kept) %}
  {% set common, cells, is_empty = gate.content | reject('in', added) | list, [], [] %}
  {% for name in qgate.fact_types(gate) %}
    {% set column = added | selectattr('quoted', 'eq', name) | first %}
    {% do cells.append('coalesce(f.{0}, r.v{1}) as {0}'.format(name, column.index) if column else 'f.' ~ name) %}
    {% do is_empty.append('f.' ~ name ~ ' is null') if column %}
  {% endfor %}
  {% set printed %}
    select f.*, row_number() over (partition by qgate_now order by qgate_line) as qgate_copy
    from (select f.*, {{ qgate.fingerprint_of_fact(gate, 'f') }} as qgate_now,
            {{ qgate.fingerprint_of_fact(gate, 'f', common) }} as qgate_common from {{ facts }} f) f
  {% endset %}
  {% set facts = qgate.work(gate, 'printed', printed, index='qgate_now') %}
  {% set distinct %}
    select content, line, seq, {{ qgate.numbered(added, 'v') | join(', ') }},
      {{ qgate.fingerprint(common, 'r') }} as common
    from (select r.*, row_number() over (partition by content, line order by seq) as place from {{ rows }} r) r
    where place = 1
  {% endset %}
  {% set rows = qgate.work(gate, 'distinct', distinct, index='content') %}
  with unposted as (
    select r.*, row_number() over (partition by common order by seq, line, content) as turn
    from {{ rows }} r left join {{ facts }} f on f.qgate_now = r.content and f.qgate_copy = r.line
    where f.qgate_now is null
  ),
  paired as (
    select f.*, r.content is null and {{ is_empty | join(' and ') }} as qgate_lacks
    from {{ facts }} f left join {{ rows }} r on f.qgate_now = r.content and f.qgate_copy = r.line
  )
  select {{ cells | join(', ') }}, f.{{ kept | join(', f.') }}, f.qgate_line
  from (
    select f.*, row_number() over (
      partition by qgate_common, qgate_lacks order by qgate_patch_id nulls last, qgate_line) as qgate_turn
    from paired f
  ) f
  left join unposted r on f.qgate_lacks and r.common = f.qgate_common and r.turn = f.qgate_turn
{% endmacro %}

{# A fact whose type has changed no longer had its posting's fingerprint, and so was parted from its correction. #}
{% macro _link_postings(gate) %}
  {% set patches %}
    (select qgate_posts_as, qgate_occurrence, min(qgate_entry_id) as entry_id from {{ gate.state.corrections }} c
     where qgate_is_live = 1 group by 1, 2)
  {% endset %}
  {{ return(qgate.update_from(gate.state.postings, {'patch_id': 'p.entry_id'}, patches,
    't.fingerprint = p.qgate_posts_as and t.occurrence = p.qgate_occurrence and t.seq = 0')) }}
{% endmacro %}
