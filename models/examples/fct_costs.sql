{{ gate_fct_costs() }}
select * from {{ source('qgate_example', 'costs') }}
