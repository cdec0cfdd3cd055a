"""How long each method and command can keep a Pico W's other tasks waiting, from instructions."""

from functools import partial
from typing import NamedTuple

from mcu.boards import power_on, settings_of
from support import uses

# Fitted to `make bench-pico`.
MS_PER_INSTRUCTION = 11.5e-6
COLLECTION_MS = 19

_IDLE_TURN_MS = 3
_FOR_OVERLAYS_TO_LEAVE_MS = 9000
_FOR_THE_LOOK_TO_BE_SAVED_MS = 5000

SIGN = "lights = { count = 30, strips.sign = { pin = 18, width = 16, height = 8 } }"


class Cost(NamedTuple):
    total_ms: float  # with the collections that came
    stall_ms: float  # with one wherever it might come


def cost_of(turns):
    total = stall = 0
    collected = False
    for turn in turns:
        work = turn.instructions * MS_PER_INSTRUCTION
        total += work + turn.collections * COLLECTION_MS
        stall = max(stall, work + max(turn.collections, not collected) * COLLECTION_MS)
        # Only a collection in a turn of its own is sure to come, and it spares just the next step.
        collected = work < _IDLE_TURN_MS and (collected or turn.collections > 0)
    return Cost(total, stall)


def _first_uses(settings, calls, lines=()):
    with power_on(settings, "rsa", count_instructions=True) as board:
        board.set_up()
        actions = {
            f"`{title}`": partial(board.call, title.split()[0], **params) for title, params in calls
        }
        actions |= {f"Console: `{line}`": partial(board.console, line) for line in lines}
        for title, action in actions.items():
            board.run(_FOR_OVERLAYS_TO_LEAVE_MS)
            turns = board.turns_of(action)
            later = board.turns_of(partial(board.run, _FOR_THE_LOOK_TO_BE_SAVED_MS))
            yield title, Cost(cost_of(turns).total_ms, cost_of(turns + later).stall_ms)


def on_a_strip(count):
    """Each use comes with no overlay loaded. Its stall covers the saving of the look too."""
    return _first_uses(
        settings_of("pico-w", f"lights.count = {count}"), uses.calls(count), uses.LINES
    )


def on_a_sign():
    settings = settings_of("pico-w", SIGN)
    del settings["sensors"]
    return _first_uses(settings, uses.calls_on_a_sign())
