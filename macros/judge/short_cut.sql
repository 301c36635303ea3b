{#
  Judging a row in full costs many times what loading it does, and most rows' fates are certain without it:

    outdated   an older version of a key whose rows all surely pass
    unchanged  the only row of its key, and equal to its fact
    loaded     the only row of its key, sure to pass, and newer than its fact: a `plain` row

  A key that has a past in the state, or shares a `unique` value, is never certain. The result has

    doubtful   the other rows, or none
    groups     counts by seq and fate; `rest` is the fate of the rows that neither these nor the judging count
    differing  a work table of the rows that are not unchanged; none where there are no facts to compare with
    inserts, updates   how many plain rows that table has
    facts      at least the facts of the rows' keys
#}
{% macro short_cut(gate, feed, source) %}
  {% set sifted = {'doubtful': source.rows, 'groups': [], 'rest': 'unchanged', 'inserts': 0, 'updates': 0,
                   'facts': gate.facts} %}
  {# Such rows can only be told by their fingerprints under an earlier basis, or by comparing them all. #}
  {% if not source.rows or (gate.has.keyless_entries if gate.key else gate.unique_rules or gate.meta.bases[1:]) %}
    {{ return(sifted) }}
  {% endif %}

  {% set lines = none if gate.key else qgate._fingerprinted_lines(gate, source.rows) %}
  {% set key = 'i.qgate_key' if lines else qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  {% set size = source.sizes.values() | sum %}
  {% set rows = lines or source.rows %}
  {% set contested = qgate._contested(gate, feed, rows, key) %}
  {% if gate.key and contested.versions * 30 > size and not (feed.careful or qgate.dialect().slow_work_tables) %}
    {% set newest = qgate._newest_versions(gate, feed, rows, key, contested) %}
    {% set rows, contested = newest.rows, qgate._contested(gate, feed, newest.rows, key) %}
    {% do sifted.update(groups=newest.groups) %}
  {% endif %}
  {% do sifted.update(lines=lines, rows=rows, key=key) %}

  {% set screened = qgate.screened(gate, rows) %}
  {% set test = {'rows': screened.rows ~ ' i' ~ contested.join,
    'is_troubled': '(' ~ contested.has_key ~ qgate._or_has_past(gate, key) ~ ')',
    'passes': 'false' if feed.careful else screened.passes} %}
  {% if gate.facts and not feed.rebuilds and qgate._may_meet_facts(gate, rows, size) %}
    {{ return(qgate._beside_facts(gate, feed, sifted, test, size)) }}
  {% endif %}
  {% set doubtful = 'select i.* from ' ~ test.rows ~ ' where ' ~ test.is_troubled ~ ' or not (' ~ test.passes ~ ')' %}
  {% set too_deep = qgate.dialect().shallow_parser and (gate.has.patches or gate.meta.bases[1:] or feed.rebuilds
    or gate.key_columns | selectattr('declared') | list) %}
  {{ return(dict(
    sifted, rest='loaded', doubtful=qgate.work(gate, 'doubtful', doubtful) if too_deep else '(' ~ doubtful ~ ')')) }}
{% endmacro %}


{# A ledger's key is its fingerprint. Lines that share one are contested, so the others' number is 1. #}
{% macro _fingerprinted_lines(gate, rows) %}
  {% set names = gate.columns | map(attribute='quoted') | join(', ') %}
  {{ return(qgate.work(gate, 'lines', 'select ' ~ names ~ ', qgate_seq, qgate_fingerprint as qgate_key from '
    ~ qgate.with_fingerprints(gate, rows) ~ ' p')) }}
{% endmacro %}


{# The keys that come several times or share a `unique` value: {join, has_key, versions}. They are listed by a hash,
   where that is quicker. Another key with such a hash is only judged with more care. #}
{% macro _contested(gate, feed, rows, key) %}
  {% set sql = qgate.dialect() %}
  {% set bucket = sql.bucket.format(key) %}
  {% set listed %}
    select {{ qgate.as_text('bucket') if sql.dynamic_types else 'bucket' }} as bucket, min(copies) as versions
    from (
      select bucket, count(*) as copies
      from (select {{ bucket }} as bucket from {{ rows }} i {{ sql.before_grouping }}) b
      group by 1 having count(*) > 1
      {% for rule in gate.unique_rules %}
      union all select {{ sql.bucket.format('row_key') }}, 0 from {{ qgate._sharing_keys(gate, feed, rule, rows, key) }}
      {% endfor %}
    ) c
    where bucket is not null group by 1
  {% endset %}
  {% set table = qgate.work(gate, 'contested', listed, index='bucket') %}
  {% set counted = qgate.rows_of('select count(*) as total, coalesce(sum(versions), 0) as versions from ' ~ table)[0] %}
  {{ return({
    'join': ' left join ' ~ table ~ ' c on c.bucket = ' ~ bucket if counted.total else '',
    'has_key': 'c.bucket is not null' if counted.total else 'false', 'versions': counted.versions | int}) }}
{% endmacro %}

{# The keys that have a value which another key has too: in these rows, as a fact, or in a stored or patched row. #}
{% macro _sharing_keys(gate, feed, rule, rows, key) %}
  {% set columns, values, stored = qgate.unique_columns(gate, rule), [], [] %}
  {% for column in columns %}
    {% do values.append(qgate.value_of_raw(column, qgate.raw(column, 'i.' ~ column.quoted))) %}
    {% do stored.append(qgate.value_of_raw(column, 's.r' ~ column.index)) %}
  {% endfor %}
  {% set own = qgate.work_if_cheap(gate, 'claims',
    'select ' ~ key ~ ' as row_key, ' ~ qgate.claim_text(columns, values) ~ ' as claim from ' ~ rows ~ ' i') %}
  {% set claims = ['select row_key, claim from ' ~ own ~ ' o'] %}
  {% set others = qgate.patch(gate, dict(feed, rebuilds=false), none if not gate.has.patches else '(select i.* from '
    ~ rows ~ ' i where ' ~ qgate.is_among(key, 'select qgate_key from ' ~ gate.state.corrections ~ ' c') ~ ')').rows %}
  {% do claims.append("select '', " ~ qgate.claim_text(columns, stored) ~ ' from ' ~ others ~ ' s') if others %}
  {% if gate.facts %}
    {% set claim = qgate.claim_text(columns, qgate.qualified(columns, 'f')) %}
    {% set all_claims = qgate.work_if_cheap(gate, 'claims', claims | join(' union all ')) if others else own %}
    {% set claims = ['select row_key, claim from ' ~ all_claims ~ ' o', 'select ' ~ qgate.key_of_fact(gate, 'f') ~ ', '
      ~ claim ~ ' from ' ~ gate.facts ~ ' f where '
      ~ qgate.dialect().among.format(claim, 'select claim from ' ~ all_claims ~ ' o')] %}
  {% endif %}
  {% set claims = '(' ~ claims | join(' union all ') ~ ')' %}
  {% set claims = qgate.work_if_cheap(gate, 'claims', 'select * from ' ~ claims ~ ' c') if gate.facts or others
    else own %}
  {{ claims }} c where claim in (select claim from {{ claims }} d group by claim having min(row_key) <> max(row_key))
{% endmacro %}

{# A patch has an entry, so its key is found too. A corrected line changes the numbers of its new twins. #}
{% macro _or_has_past(gate, key) %}
  {% set places = [('entries', 'row_key' if gate.key else 'fingerprint', gate.has.entries),
    ('marks', 'row_key', gate.has.marks), ('parked', 'qgate_key', gate.has.parked),
    ('corrections', 'qgate_posts_as', gate.has.patches and not gate.key)] %}
  {%- for table, column, has_rows in places if has_rows %}
    or {{ qgate.dialect().found_in.format(key, column, gate.state[table]) }}
  {%- endfor %}
{% endmacro %}


{# {rows, groups}: the rows less the older versions of each key whose rows all surely pass, and never tie.
   In a batch that is tested again, only the full judging can tell which rows are new. #}
{% macro _newest_versions(gate, feed, rows, key, contested) %}
  {% set retested = feed.batches | selectattr('first_take') | selectattr('is_tested') | map(attribute='seq') | list %}
  {% set screened, order, sql = qgate.screened(gate, rows), gate.order_column, qgate.dialect() %}
  {% set ord = qgate.value(order, 'i.' ~ order.quoted) if order else 'cast(null as bigint)' %}
  {% set by_rank = 'over (partition by row_key order by ' ~ qgate.by_rank(gate) ~ ')' %}
  {% set ranked %}
    select row_key, ord, seq, row_number() {{ by_rank }} as place, is_new,
      is_sure {{ 'and ord is not null' if order }} and rank() {{ by_rank }} = row_number() {{ by_rank }} as is_certain
    from (
      select {{ key }} as row_key, {{ ord }} as ord, i.qgate_seq as seq,
        {{ qgate._is_newer_than_fact(gate, ord) }} as is_new,
        ({{ screened.passes }}) and not coalesce(c.versions = 0 {{ qgate._or_has_past(gate, key) }}, false)
          {{ 'and i.qgate_seq not in (' ~ retested | join(', ') ~ ')' if retested }} as is_sure
      from {{ screened.rows }} i {{ contested.join }} where {{ contested.has_key }} {{ sql.evaluate_once }}
    ) v
  {% endset %}
  {% set ranked = qgate.work(gate, 'ranked', ranked) %}
  {% set certain = 'not ' ~ qgate.is_among('row_key', 'select row_key from ' ~ ranked ~ ' u where not is_certain') %}
  {% set newest = qgate.work(gate, 'newest',
    'select row_key, ord, seq from ' ~ ranked ~ ' r where place = 1 and ' ~ certain, index='row_key') %}
  {% set kept %}
    select i.* from {{ rows }} i left join {{ newest }} n on n.row_key = {{ key }}
    where n.row_key is null or n.seq = i.qgate_seq {{ 'and n.ord = ' ~ ord if order }}
  {% endset %}
  {{ return({'rows': qgate.work(gate, 'latest', kept), 'groups': qgate.rows_of(
    "select seq, 'outdated' as fate, count(*) as total, count(case when is_new then 1 end) as new_rows from " ~ ranked
    ~ ' r where place > 1 and ' ~ certain ~ ' group by seq')}) }}
{% endmacro %}

{# Only a gate without `batch` reads old versions again and again, and they must not count as new. #}
{% macro _is_newer_than_fact(gate, ord) %}
  {% if gate.batch_column or not (gate.facts and gate.order_column) %}
    {{ return('true') }}
  {% endif %}
  not exists (select 1 from {{ gate.facts }} f where {{ qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i')) }}
    {%- if gate.when_gone != 'delete' %} and f.{{ gate.order_column.quoted }} >= {{ ord }}{% endif %})
{% endmacro %}


{# A large batch of new keys is worth a look, which spares copying it. #}
{% macro _may_meet_facts(gate, rows, size) %}
  {{ return(not gate.key or size < 50000 or qgate.any_rows(rows ~ ' i where exists (select 1 from ' ~ gate.facts
    ~ ' f where ' ~ qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i')) ~ ')')) }}
{% endmacro %}

{# Copies the rows that are not unchanged. `qgate_write` says whether each is inserted, updated or judged. #}
{% macro _beside_facts(gate, feed, sifted, test, size) %}
  {% if gate.key %}
    {% set matches = qgate.fact_has_key(gate, 'f', qgate.model_key(gate, 'i')) %}
    {% set near = dict(gate, facts=qgate.narrowed(gate, sifted.rows ~ ' i', size, matches)) %}
    {% set compared = (qgate.kept_in_step(gate) + [gate.order_column]) | select | unique(attribute='index') | list %}
    {% set fact = {
      'join': qgate.findable_facts(near) ~ ' f on ' ~ matches, 'is_found': qgate.has_fact(gate),
      'is_same': qgate.equals_fact(gate, compared, 'i') ~ qgate.and_is_not_deleted(gate),
      'is_older': qgate._fact_is_older(gate)} %}
    {% do sifted.update(facts=near.facts) if not (feed.patchable or feed.stored or gate.has.patches) %}
  {% else %}
    {% set fact = {'join': gate.state.postings ~ ' f on f.fingerprint = i.qgate_key and f.occurrence = 1',
                   'is_found': 'f.seq is not null', 'is_same': 'f.seq is not null', 'is_older': 'false'} %}
  {% endif %}
  {% set is_rewritten = gate.key and qgate.kept_in_step(gate) != gate.content %}
  {% set sql %}
    select {{ qgate.qualified(gate.columns, 'i') | join(', ') }}, i.qgate_seq{{ ', i.qgate_key' if not gate.key }},
      case
        when {{ test.is_troubled }} or not ({{ test.passes }}) then 'judge'
        when not ({{ fact.is_found }}) then 'insert'
        {% if is_rewritten %} when {{ qgate.equals_fact(gate, gate.content, 'i') }} then 'rewrite' {% endif %}
        when {{ fact.is_older }} then 'update'
        else 'judge'
      end as qgate_write
    from {{ test.rows }} left join {{ fact.join }}
    where case when {{ fact.is_same }} then {{ test.is_troubled }} else true end
  {% endset %}
  {% set differing = qgate.work(gate, 'differing', sql) %}
  {% set groups = qgate.rows_of("select qgate_seq as seq, qgate_write as action, 'loaded' as fate, count(*) as total, "
    ~ "count(nullif(qgate_write, 'rewrite')) as new_rows from " ~ differing ~ ' i group by 1, 2') %}
  {% set plain = groups | rejectattr('action', 'eq', 'judge') | list %}
  {% set inserts = plain | selectattr('action', 'eq', 'insert') | sum(attribute='total') | int %}
  {{ return(dict(sifted, differing=differing, groups=sifted.groups + plain, inserts=inserts,
    updates=plain | sum(attribute='total') | int - inserts,
    doubtful='(select * from ' ~ differing ~ " i where qgate_write = 'judge')" if plain != groups else none)) }}
{% endmacro %}

{# A fact may have come again in any batch so far, and under any order if that is ignored. #}
{% macro _fact_is_older(gate) %}
  {% set order = gate.order_column %}
  {{ return(
    'true' if gate.when_gone == 'delete' else 'false' if qgate.order_is_ignored(gate)
    else qgate.ranks_at_least(gate, [order and qgate.value(order, 'i.' ~ order.quoted), 'i.qgate_seq'],
      [order and 'f.' ~ order.quoted, gate.last_seq])) }}
{% endmacro %}


{# The plain rows that are inserted, or else those that are updated, in the model's columns. #}
{% macro plain_rows(gate, plan, are_new) %}
  {% set sifted = plan.sifted %}
  {% if sifted.differing %}
    {{ return(sifted.differing ~ ' i where qgate_write ' ~ ("= 'insert'" if are_new else "in ('update', 'rewrite')")) }}
  {% endif %}
  {% set judged = 'select ' ~ ('row_key' if gate.key or plan.unpatched else 'fingerprint as row_key') ~ ' from '
    ~ (plan.unpatched or plan.rows) ~ ' r' %}
  {{ return(sifted.rows ~ ' i where ' ~ sifted.key ~ ' is not null and not ' ~ qgate.is_among(sifted.key, judged)) }}
{% endmacro %}
