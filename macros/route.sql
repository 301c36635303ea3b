{#
  The one flow that decides what becomes of rows. A run, a full refresh, `accept`, `reinsert`, `restore`, `undo`,
  `evict` and `check` differ only in the `feed` that they hand in.

  It fills work tables only, and returns a plan. `plan_writes` turns that into statements.
#}
{% macro route(gate, feed) %}
  {# 1. Read: the rows of the feed's batches, less those that a stop has parked. #}
  {% set source = qgate.read_source(gate, feed) %}

  {# A short cut takes out the rows whose fate is certain. What it leaves is `doubtful`. #}
  {% set sifted = qgate.short_cut(gate, feed, source) %}

  {# 2. Patch: apply people's corrections and waivers. Stored rows, such as held ones, join in here. #}
  {% set patched = qgate.patch(gate, feed, sifted.doubtful) %}

  {# 3. Judge: convert each row, test the rules, and work out its key and fingerprint. #}
  {% set judged = qgate.judge(gate, patched.rows) %}
  {# A person's corrections are vetted too, as for a changed key. #}
  {% set vetted = feed.vet(gate, feed, judged) if feed.vet else {'rows': judged} %}

  {# 4. Resolve: rank each key's rows, fact and entries. The highest that passes, and is not held, dropped or tied,
        is the fact. Only the highest of all can have an open entry. Lower rows are outdated. #}
  {% set fates = qgate.resolve(dict(gate, facts=sifted.facts), feed, vetted.rows) %}
  {% set plan = {'feed': feed, 'source': source, 'sifted': sifted, 'unpatched': patched.unpatched,
                 'rows': judged, 'vetted': vetted, 'fates': fates} %}
  {% set plan = dict(plan, **qgate.count_fates(gate, plan)) %}

  {# 5. Stop: if a batch is far worse than usual, park its rows and start again without it.
        So a stopped row never displaces another. #}
  {% set stops = qgate.find_stops(gate, plan.batches) %}
  {% if stops %}
    {{ return(qgate.route(gate, qgate.without_stopped(gate, feed, stops))) }}
  {% endif %}

  {# Last, the facts and entries whose rows the model no longer selects. #}
  {{ return(dict(plan, gone=qgate.find_gone(gate, plan))) }}
{% endmacro %}


{# 6. Write: the statements that carry out a plan. `clock` is the age clock, at which new entries start. #}
{% macro plan_writes(gate, plan, clock) %}
  {{ return(
    qgate.write_entries(gate, plan, clock)
    + qgate.write_marks(gate, plan)
    + qgate.write_facts(gate, plan)) }}
{% endmacro %}


{#
  What `route` is to work on. Everything is optional.

    model        a relation of the model's rows that reads the same each time
    batches      which of its batches to read
    parked       a relation of the parked rows, which stay out
    stops        the stops found so far
    patchable    queries for stored rows that patches apply to: held rows, and parked rows that were accepted
    stored       queries for stored rows that are judged as they are: corrected rows, and facts
    whole        the batches are all that the source has, so what they lack is gone
    rebuilds     the fact table is built anew: an old fact stays only if it is fed in and no other row beats it
    displaced    a relation of the keys whose stored fact gives way to any other row
    vet          for a person's corrections, a macro that takes out the judged rows that may not be posted
    careful      each row that differs from its fact is judged in full
    operator, note   who decided, and why
#}
{% macro feed() %}
  {{ return(dict({'batches': [], 'stops': [], 'patchable': [], 'stored': []}, **kwargs)) }}
{% endmacro %}
