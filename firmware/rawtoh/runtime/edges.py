"""What buttons and knobs share: pin interrupts, and a task that sleeps until one comes."""

import asyncio
from time import sleep_ms, ticks_add, ticks_diff, ticks_ms

from machine import Pin
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Protocol, TypeVar

    from rawtoh.runtime.addon import Addon

    Ticks = Any  # the stubs keep their type private

    Part = TypeVar("Part")

    class Input(Protocol):
        def update(self) -> int | None:
            """Act on the edges so far. Gives the ms until it must be called again, if it must."""


# An ESP32's event loop may oversleep by 10 ms, so a wait as short as a press's is spent awake.
_AWAKE_MS = const(6)

_flags: list[tuple[Addon, asyncio.ThreadSafeFlag]] = []


def input_pin(number: int, pull: str) -> Pin:
    return Pin(number, Pin.IN, {"up": Pin.PULL_UP, "down": Pin.PULL_DOWN}.get(pull))  # type: ignore


def listen(addon: Addon, pin: Pin, handler: Callable[[Part], object], part: Part) -> None:
    """Call `handler(part)` at each edge. It must not allocate, since the interrupt may be hard."""
    from rawtoh.system.chips import this_chip

    hard = this_chip().hard_interrupts

    def on_edge(_: Pin) -> None:
        handler(part)
        # Soft interrupts wake all: one pin's edges can crowd another's out of the queue of 8.
        for owner, flag in _flags:
            if owner is addon or not hard:
                flag.set()

    pin.irq(on_edge, **({"hard": True} if hard else {}))
    addon.on_stop(lambda: pin.irq(None))


async def watch(addon: Addon, inputs: Iterable[Input]) -> None:
    """It allocates little, since a collection in mid-spin costs the lights a frame."""
    flag = asyncio.ThreadSafeFlag()
    _flags.append((addon, flag))
    alarm: Any = None
    due = ticks_ms()
    try:
        while True:
            wait = None
            for part in inputs:
                wait = sooner(wait, part.update())
            in_time = wait and wait > _AWAKE_MS and 0 < ticks_diff(due, ticks_ms()) <= wait
            if wait and not (in_time and alarm and not alarm.done()):
                if alarm:
                    alarm.cancel()
                # Not a timeout on the flag, which takes three turns of the loop to pass an edge on.
                alarm = asyncio.create_task(_set_after(wait, flag))
                due = ticks_add(ticks_ms(), wait)
            await flag.wait()
    finally:
        _flags.remove((addon, flag))
        if alarm:
            alarm.cancel()


def sooner(wait: int | None, other: int | None) -> int | None:
    return other if other and not (wait and wait < other) else wait


async def _set_after(delay_ms: int, flag: asyncio.ThreadSafeFlag) -> None:
    if delay_ms > _AWAKE_MS:
        await asyncio.sleep_ms(delay_ms)
    else:
        sleep_ms(1)
    flag.set()
