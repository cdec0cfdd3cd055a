import asyncio

from machine import Pin

TYPE_CHECKING = False
if TYPE_CHECKING:  # for your editor; the board skips it
    from typing import Annotated

    from rawtoh.runtime.addon import Addon


def setup(addon: Addon) -> None:
    contact = Pin(addon.settings["pin"], Pin.IN, Pin.PULL_UP)  # high while the door is open
    moved = asyncio.ThreadSafeFlag()
    contact.irq(lambda _: moved.set())
    addon.on_stop(lambda: contact.irq(None))

    @addon.event
    def opened(count: Annotated[int, "Openings so far, across power cuts"]) -> None:
        """The door opened."""

    async def watch() -> None:
        count = addon.load("count", 0)
        was_open = contact.value()
        while True:
            await moved.wait()
            await asyncio.sleep_ms(50)  # let the contact settle
            is_open = contact.value()
            if is_open and not was_open:
                count += 1
                opened.emit(count=count)
                addon.save("count", count)
            was_open = is_open

    addon.start(watch())
