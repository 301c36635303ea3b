{# When retention is due, as conditions on the entry `e`. They read `gate.now`, and are never NULL. #}

{% macro on_hold(gate) -%}
  (e.held_until is not null and e.held_until > {{ gate.now }})
{%- endmacro %}

{% macro deletion_is_due(gate) -%}
  (e.closed_at is not null and e.closed_at <= {{ qgate.days_before(gate.now, gate.retention.delete_after_days) }} and not {{ qgate.on_hold(gate) }})
{%- endmacro %}

{# A dropped entry's row has expired: only a hold keeps it. #}
{% macro has_expired(gate) -%}
  {%- if not gate.retention %}(1 = 0){% else -%}
  ((e.created_at <= {{ qgate.days_before(gate.now, gate.retention.redact_after_days) }} or e.state = 'dropped')
    and not {{ qgate.on_hold(gate) }} or {{ qgate.deletion_is_due(gate) }})
  {%- endif %}
{%- endmacro %}

{# The raw rows that may be shown, exported or posted, with the columns of the `raw` table. #}
{% macro visible_raw(gate) -%}
  {%- if not gate.retention %}{{ gate.state.raw }}{% else -%}
  (select r.* from {{ gate.state.raw }} r join {{ gate.state.entries }} e on e.entry_id = r.qgate_entry_id
   where not {{ qgate.has_expired(gate) }})
  {%- endif %}
{%- endmacro %}
