"""The repository's own examples."""

import pytest
from support.orders import deliver, orders


@pytest.mark.engines("sqlite")
def test_the_examples_stay_out_of_a_project_even_beside_a_gate_of_the_same_name(consumer):
    orders(consumer)
    consumer.gate("fct_orders", "orders", key=["id"])
    deliver(consumer, "d1", "A 1")
    consumer.dbt("build")
    listed = consumer.project.dbt("list")
    assert [name for name in listed if "example" in name] == []
    assert consumer.rows("fct_orders", "id") == [("A",)]
