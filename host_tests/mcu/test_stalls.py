"""No first use keeps a Pico W's other tasks waiting for long, wherever a collection falls."""

import pytest

from mcu import stalls, steady
from support.uses import RESTARTS

LONGEST_MS = 50
LONGEST_SETUP_MS = 100  # an add-on's setup() is one step


@pytest.mark.parametrize(
    "uses", [lambda: stalls.on_a_strip(30), lambda: stalls.on_a_strip(300), stalls.on_a_sign]
)
def test_every_turn_of_the_loop_is_short(uses):
    costs = dict(uses())
    assert min(cost.stall_ms for cost in costs.values()) > stalls.COLLECTION_MS
    for title, cost in costs.items():
        restarts = any(line in title for line in RESTARTS)
        assert cost.stall_ms <= (LONGEST_SETUP_MS if restarts else LONGEST_MS), title


def test_a_key_that_is_held_leaves_most_of_the_processor_free():
    costs = dict(steady.in_the_large_studio())
    assert costs["idling"].total_ms < costs["a keypad's key held"].total_ms < 450
