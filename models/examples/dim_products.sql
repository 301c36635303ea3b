{{ gate_dim_products() }}
select * from {{ source('qgate_example', 'products') }}
