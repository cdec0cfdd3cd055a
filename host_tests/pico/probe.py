"""An add-on that tells the benchmark what only the board can know."""

import asyncio
import gc
from time import ticks_diff, ticks_us

import micropython


def setup(addon):
    longest_us = 0
    watching = False

    async def watch():
        nonlocal longest_us
        while watching:
            before = ticks_us()
            await asyncio.sleep_ms(1)
            longest_us = max(longest_us, ticks_diff(ticks_us(), before))

    @addon.method
    def start() -> None:
        """Start timing naps of 1 ms. The longest is at most that much over the longest stall."""
        nonlocal longest_us, watching
        longest_us, watching = 0, True
        addon.start(watch())

    @addon.method
    def stop() -> None:
        """Stop, and print the longest nap."""
        nonlocal watching
        watching = False
        print("stall:", longest_us)

    @addon.method
    def heap() -> None:
        """Print MicroPython's summary of the heap."""
        gc.collect()
        micropython.mem_info()
