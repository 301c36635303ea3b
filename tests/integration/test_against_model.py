"""Random histories, taken by the product and by a plain Python model, which must agree after every step.

QGATE_SOAK_STEPS sets the number of steps on each engine, and QGATE_SOAK_SEED picks other histories.
"""

import contextlib
import itertools
import os
from collections import Counter

import pytest
import time_machine
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis.stateful import run_state_machine_as_test
from support.stateful.machine import SHAPES, Machine
from support.stateful.pair import START, Pair
from support.stateful.product import Product, spare_dbt_its_chores

QUICK_STEPS = {"sqlite": 250, "duckdb": 60, "postgres": 60}
SOAK_STEPS = int(os.environ.get("QGATE_SOAK_STEPS", "0"))
DBT_RUNS_EVERY = 400 if SOAK_STEPS else 100
SETTINGS = settings(
    max_examples=2,
    stateful_step_count=16 if SOAK_STEPS else 8,
    phases=[Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.engines(*QUICK_STEPS)
def test_the_product_does_what_the_model_does(consumer, monkeypatch, capsys):
    spare_dbt_its_chores(monkeypatch)
    product, taken = Product(consumer), Counter()
    wanted = SOAK_STEPS or QUICK_STEPS[consumer.engine.name]

    def machine(clock, shape, examples):
        pair = Pair(product, clock, shape)
        pair.is_over = next(examples) == 0  # Hypothesis starts with the simplest: one step, over and over.
        note(shape)

        def take(step, *values):
            if pair.is_over:
                return
            note(f"  {step}{values}")
            pair.through_dbt = product.dbt_runs * DBT_RUNS_EVERY + 25 <= taken.total()
            pair.take(step, *values)
            taken[step] += 1

        return Machine(pair, take)

    def machines(clock, shape):
        examples = itertools.count()
        return lambda: machine(clock, shape, examples)

    first = int(os.environ.get("QGATE_SOAK_SEED", "0")) + 3 * list(QUICK_STEPS).index(consumer.engine.name)
    with time_machine.travel(START, tick=False) as clock, contextlib.closing(product.project):
        for number in itertools.takewhile(lambda _: taken.total() < wanted, itertools.count(first)):
            shape = SHAPES[number % len(SHAPES)]
            run_state_machine_as_test(seed(number)(machines(clock, shape)), settings=SETTINGS)

    assert product.dbt_runs
    if SOAK_STEPS:
        with capsys.disabled():
            counts = ", ".join(f"{step} {count:,}" for step, count in taken.most_common())
            print(f"\n{consumer.engine.name}: {taken.total():,} steps ({counts}); {product.dbt_runs} by dbt")
