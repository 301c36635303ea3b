{{ gate_chunks() }}
select * from {{ source('crawler', 'crawled_chunks') }}
