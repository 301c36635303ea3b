"""Random histories, taken by the product and by a plain Python model, which must agree after every step.

QGATE_SOAK_STEPS sets the number of steps on each engine, and QGATE_SOAK_SEED picks other histories.
"""

import contextlib
import itertools
import os
from collections import Counter
from random import Random

import pytest
import time_machine
from support.stateful.histories import SHAPES, Author, printed, shrunk
from support.stateful.pair import START, Pair
from support.stateful.product import Product

QUICK_STEPS = {"sqlite": 640, "duckdb": 120, "postgres": 120}
SOAK_STEPS = int(os.environ.get("QGATE_SOAK_STEPS", "0"))
SEED = int(os.environ.get("QGATE_SOAK_SEED", "0"))
HISTORY_STEPS = 40
SHRINK_SECONDS = 120 if SOAK_STEPS else 30


@pytest.mark.engines(*QUICK_STEPS)
def test_the_product_does_what_the_model_does(consumer, capsys):
    engine, product, outcomes = consumer.engine.name, Product(consumer), Counter()
    steps = SOAK_STEPS or QUICK_STEPS[engine]
    first = 1000 * SEED + 20 * list(QUICK_STEPS).index(engine)

    with time_machine.travel(START, tick=False) as clock, contextlib.closing(product.project):
        for number in range(first, first + max(1, steps // HISTORY_STEPS)):
            pair = Pair(product, clock, SHAPES[number % len(SHAPES)])
            history = []
            for step in itertools.islice(Author(pair, Random(number)).steps(), HISTORY_STEPS):
                history.append(step)
                product.through_dbt |= number % 8 == first % 8 and len(history) == HISTORY_STEPS // 2
                if error := error_in(pair, [step]):
                    raise AssertionError(report(pair, history, error)) from error
            outcomes += pair.outcomes

    assert product.dbt_runs
    assert outcomes["posted"] >= steps // 16, f"too few corrections to prove much: {outcomes}"
    if SOAK_STEPS:
        with capsys.disabled():
            counts = ", ".join(f"{name} {count:,}" for name, count in outcomes.most_common() if name)
            print(f"\n{engine}: {steps:,} steps ({counts}); {product.dbt_runs} by dbt")


def error_in(pair, steps):
    try:
        for name, *values in steps:
            getattr(pair, name)(*values)
    except Exception as error:
        return error


def report(pair, history, error):
    """The shape, and a short history that goes wrong in the same way."""
    errors = [error]

    def fails(steps):
        found = error_in(Pair(pair.product, pair.clock, pair.shape), steps)
        alike = found is not None and str(found).split(":")[0] == str(error).split(":")[0]
        errors.extend([found] * alike)
        return alike

    short = shrunk(history, fails, SHRINK_SECONDS)
    return f"{pair.shape}\n{printed(short)}\n{errors[-1]}"
