{{ gate_fct_orders() }}
select * from {{ source('qgate_example', 'orders') }}
