"""No first use keeps a Pico W's lights and buttons waiting for long, wherever a collection falls."""

import pytest

from mcu import stalls, trials
from mcu.boards import ROOMY, power_on, settings_of

LONGEST_MS = 50


@pytest.mark.parametrize(
    "uses", [lambda: stalls.on_a_strip(30), lambda: stalls.on_a_strip(300), stalls.on_a_sign]
)
def test_every_turn_of_the_loop_is_short(uses):
    costs = dict(uses())
    assert min(cost.stall_ms for cost in costs.values()) > stalls.COLLECTION_MS
    assert {title: cost for title, cost in costs.items() if cost.stall_ms > LONGEST_MS} == {}


def test_a_key_that_is_held_leaves_most_of_the_processor_free():
    with power_on(
        settings_of(trials.LARGE_STUDIO), heap_areas=ROOMY, count_instructions=True
    ) as board:
        board.wire({"button": "pad_2", "down": True})
        board.run(1000)
        a_second = stalls.cost_of(board.turns_of(lambda: board.run(1000)))
    assert 100 < a_second.total_ms < 450
