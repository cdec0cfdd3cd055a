"""Long work in steps, between which frames go out and buttons are read.

An import takes a Pico 10 to 25 ms, and a collection 20 more, so a step has room for one import.
"""

import asyncio
import gc
import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

    Steps = Iterator[int | None]

# What a step may yield. With None, other tasks get a turn only if the step imported something.
TURN = const(1)
LONG_STEP = const(2)  # comes next, with no time for a collection on top

under_way = 0  # meanwhile, no overlay is dropped


async def in_steps(steps: Steps) -> None:
    global under_way
    under_way += 1
    try:
        loaded = len(sys.modules)
        for wish in steps:
            if wish == LONG_STEP:
                await before_long_step()
            elif wish or loaded != len(sys.modules):
                await asyncio.sleep_ms(0)
            loaded = len(sys.modules)
    finally:
        under_way -= 1


async def before_long_step() -> None:
    await asyncio.sleep_ms(0)
    gc.collect()
    await asyncio.sleep_ms(0)
