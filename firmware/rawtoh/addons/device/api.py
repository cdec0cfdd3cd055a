"""The board itself."""

import asyncio

from micropython import const

from rawtoh.system.log import recent
from rawtoh.system.steps import TURN

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Annotated, Literal, TypedDict

    from rawtoh.runtime.addon import Addon
    from rawtoh.system.steps import Steps

    Firmware = Annotated[str, "The version of rawtoh-board"]
    Uptime = Annotated[int, "Seconds since the board started"]

    class FailedAddon(TypedDict):
        name: str
        error: str

    class Info(TypedDict):
        board: Annotated[str, "The board, as MicroPython names it"]
        chip: Annotated[str | None, "The chip that the profile names"]
        firmware: Firmware
        micropython: Annotated[str, "The version of MicroPython"]
        uptime_s: Uptime
        reset_cause: Literal["power_on", "hard", "watchdog", "deep_sleep", "soft"]
        free_heap: Annotated[int, "Free bytes in Python's heap"]
        free_system_heap: Annotated[int | None, "Free bytes in an ESP32's other heap, for TLS"]
        rssi: Annotated[int | None, "Wi-Fi signal in dBm"]
        reconnects: Annotated[int, "Connections since the first"]
        dropped_events: Annotated[int, "Events that a full queue or an outage cost"]
        failed_addons: Annotated[list[FailedAddon], "Add-ons that failed to load, or crashed"]
        notices: Annotated[list[str], "What add-ons want their owner to know"]
        settings_error: Annotated[str | None, "Why stored settings are being ignored"]
        safe_mode: Annotated[bool, "Add-ons are off after repeated crashes"]
        last_crash: Annotated[str | None, "What ended the last run, if it crashed"]
        rolled_back: Annotated[str | None, "Why the last update over the LAN was undone"]

    class Log(TypedDict):
        lines: Annotated[list[str], "The oldest first"]


_REPLY_LEAVES_MS = const(300)


def _load_report(*_: object) -> Steps:
    from rawtoh.system import storage  # noqa: F401

    yield
    from rawtoh.upkeep import report  # noqa: F401

    yield TURN


def setup(addon: Addon) -> None:
    board = addon.board
    reason = "boot"
    announced = False

    @addon.event
    def online(
        reason: Annotated[Literal["boot", "reconnect"], "boot for the first connection"],
        firmware: Firmware,
        uptime_s: Uptime,
    ) -> None:
        """The board has connected. Use it to repaint state that changed during an outage."""

    @addon.method
    def info() -> Info:
        """Versions, uptime, memory, signal and anything that has gone wrong."""
        from rawtoh.upkeep.report import for_scripts

        return for_scripts(board)

    board.registry.loaders["device.info"] = _load_report

    @addon.method
    async def identify() -> None:
        """Blink the strip white for three seconds, to tell this board from others."""
        await addon.call("lights.alert", {"color": "white", "key": "identify", "priority": 100})

    @addon.method
    def log() -> Log:
        """The last lines of the board's log, up to 1,000 bytes."""
        return {"lines": recent()}

    @addon.method
    def reboot() -> None:
        """Restart the board, just after answering. This also leaves safe mode.

        Emits device.online once it is back.
        """
        asyncio.create_task(reboot_soon())

    async def reboot_soon() -> None:
        await asyncio.sleep_ms(_REPLY_LEAVES_MS)
        board.reboot()

    def payload(reason: str) -> dict:
        return {"reason": reason, "firmware": board.firmware, "uptime_s": board.uptime_s()}

    def announce() -> None:
        nonlocal reason, announced
        if not announced:
            # Not emit(), which would tell the listeners again.
            board.registry.outbox.put(online.name, payload(reason))
            board.registry.flush()
            reason, announced = "reconnect", True

    def on_state(state: str) -> None:
        nonlocal announced
        if state == "connecting":
            announced = False
        elif state == "online":  # rules hear it whether or not the hub subscribes
            online.tell(payload("reconnect" if board.link.connections > 1 else "boot"))

    online.on_subscribe(announce)
    addon.on_state(on_state)
