"""Brings the running add-ons into line with a plan made from the settings."""

import asyncio

from machine import Pin
from micropython import const

from rawtoh.system import overlays
from rawtoh.system.steps import in_steps

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

    from rawtoh.runtime.loader import Loader
    from rawtoh.settings.schema import Table

OVERLAY = True

_CHANGING = "its settings are changing"


def rest_pins(levels: list[list[int]]) -> None:
    for pin, level in levels:
        Pin(pin, Pin.OUT, value=level)


def begin(loader: Loader, plan: Table, safe_mode: bool) -> None:
    """Start whatever of the plan is due and is not running."""
    for name in _adopt(loader, plan, safe_mode):
        loader.wake(name)


def _adopt(loader: Loader, plan: Table, safe_mode: bool) -> Iterator[str]:
    """Gives the add-ons that are due, in their order."""
    loader.entries = {name: (module, settings) for name, module, settings, _ in plan["addons"]}
    loader.order = [name for name, _, _, _ in plan["addons"]]
    registry = loader.registry
    for name, _, settings, lazy in plan["addons"]:
        # Those that every board has take no settings. They stay, to tell the hub what happened.
        if safe_mode and settings:
            loader.failures[name] = "safe mode"
        events = list(registry.subscriptions) + list(registry.listeners)
        if not lazy or any(event.startswith(name + ".") for event in events):
            yield name


async def _start_in_turn(loader: Loader, names: list[str]) -> None:
    """One may need another, so no call may start it early."""
    waiting = [name for name in loader.order if name in names and loader.is_waiting(name)]
    loader.failures.update({name: _CHANGING for name in waiting})
    try:
        while waiting:
            name = waiting.pop(0)
            del loader.failures[name]
            await in_steps(loader.waking(name))
    finally:
        for name in waiting:
            del loader.failures[name]


async def switch(loader: Loader, new: Table, resting: list[list[int]]) -> list[str]:
    """Gives the add-ons that failed to start. Those that are unchanged are left alone.

    So are the pins whose idle levels are in `resting`, since they may be in use.
    """
    safe_mode = loader.board.safe_mode
    entries = {name: (module, settings) for name, module, settings, _ in new["addons"]}
    healthy = [name for name in entries if name in loader.running or name not in loader.failures]
    in_use = list(loader.running)
    changed = []
    try:
        # Stop all first: a pin may be moving from one add-on to another.
        for name in reversed(loader.order):
            entry = entries.get(name)
            if entry != loader.entries[name] and not await _taken_live(loader, name, entry):
                loader.failures[name] = _CHANGING  # so that no call starts it
                changed.append(name)
                await _retire(loader, name, entry is None)
    finally:
        for name in changed:
            del loader.failures[name]
    rest_pins([level for level in new["idle_levels"] if level not in resting])
    await _start_in_turn(loader, list(_adopt(loader, new, safe_mode)) + in_use)  # lazy or not
    if safe_mode:
        return []
    return [name for name in healthy if name in loader.failures and name not in loader.running]


async def _retire(loader: Loader, name: str, for_good: bool) -> None:
    from rawtoh.runtime.lifecycle import stop

    await asyncio.sleep_ms(0)
    if name in loader.retries:
        loader.retries.pop(name).cancel()
    await stop(loader, name)
    loader.board.notices.pop(name, None)
    module, _ = loader.entries[name]
    if for_good and module.startswith("rawtoh."):
        overlays.drop(module[: -len("api")])


async def _taken_live(loader: Loader, name: str, entry: tuple[str, dict] | None) -> bool:
    addon = loader.running.get(name)
    if not (entry and addon and addon._settings_callback and not addon._stopping):
        return False
    module, settings = entry
    if module != loader.entries[name][0]:
        return False
    if addon in loader.registry.loaders:
        await loader.registry.prepare(addon, settings)
    if addon._stopping or not addon._attempt(addon._settings_callback, settings):
        return False
    addon.settings, loader.entries[name] = settings, entry
    return True
