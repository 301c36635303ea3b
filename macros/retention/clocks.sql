{# When retention is due, as conditions on the entry `e`. They read `gate.now`, and are never NULL. #}

{% macro on_hold(gate, until='e.held_until') -%}
  ({{ until }} is not null and {{ until }} > {{ gate.now }})
{%- endmacro %}

{% macro deletion_is_due(gate) -%}
  (e.closed_at is not null and e.closed_at <= {{ qgate.days_before(gate.now, gate.retention.delete_after_days) }}
    and not {{ qgate.on_hold(gate) }})
{%- endmacro %}

{# A dropped entry's row has expired: only a hold keeps it. #}
{% macro has_expired(gate) -%}
  {%- if not gate.retention %}(1 = 0){% else -%}
  ((e.created_at <= {{ qgate.days_before(gate.now, gate.retention.redact_after_days) }} or e.state = 'dropped')
    and not {{ qgate.on_hold(gate) }} or {{ qgate.deletion_is_due(gate) }})
  {%- endif %}
{%- endmacro %}

{# The same for a parked row. #}
{% macro parked_has_expired(gate) -%}
  {%- if not gate.retention %}(1 = 0){% else -%}
  (qgate_parked_at <= {{ qgate.days_before(gate.now, gate.retention.redact_after_days) }}
    and not {{ qgate.on_hold(gate, 'qgate_held_until') }})
  {%- endif %}
{%- endmacro %}

{% macro parked_is_kept(gate) -%}
  qgate_erased_at is null and not {{ qgate.parked_has_expired(gate) }}
{%- endmacro %}

{# What follows JOIN for the raw row `r` of the entry `e`, if it may be shown, exported or posted. #}
{% macro visible_raw(gate) -%}
  {{ gate.state.raw }} r on r.qgate_entry_id = e.entry_id {{ 'and not ' ~ qgate.has_expired(gate) if gate.retention }}
{%- endmacro %}
