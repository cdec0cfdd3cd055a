"""No first use keeps a Pico W's lights and buttons waiting for long, wherever a collection falls."""

import pytest

from mcu import stalls

LONGEST_MS = 50


@pytest.mark.parametrize(
    "uses", [lambda: stalls.on_a_strip(30), lambda: stalls.on_a_strip(300), stalls.on_a_sign]
)
def test_every_turn_of_the_loop_is_short(uses):
    costs = dict(uses())
    assert min(cost.stall_ms for cost in costs.values()) > stalls.COLLECTION_MS
    assert {title: cost for title, cost in costs.items() if cost.stall_ms > LONGEST_MS} == {}
