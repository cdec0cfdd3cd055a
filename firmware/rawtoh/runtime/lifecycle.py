"""Starts and stops add-ons."""

import asyncio
import gc
import sys

from micropython import const

from rawtoh.runtime.addon import Addon
from rawtoh.runtime.members import own_names
from rawtoh.system import overlays
from rawtoh.system.steps import LONG_STEP, TURN

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.loader import Loader
    from rawtoh.system.steps import Steps

OVERLAY = True

# How long a cancelled task may spend in its `finally`.
_GRACE_MS = const(1000)
_POLL_MS = const(10)


def starting(loader: Loader, name: str) -> Steps:
    yield
    from rawtoh.settings import interface  # noqa: F401

    yield LONG_STEP
    if loader.is_waiting(name):  # still
        start(loader, name, just_collected=True)
        yield TURN


def start(loader: Loader, name: str, just_collected: bool = False) -> None:
    module, settings = loader.entries[name]
    addon = Addon()
    addon.name, addon.settings, addon.board = name, settings, loader.board
    if not module.startswith("rawtoh."):
        addon._built_in = False
    try:
        from rawtoh.settings import interface

        if not just_collected:
            gc.collect()  # what is loaded next stays, so it should not land beyond garbage
        __import__(module)
        addon._rules = interface.read(module).methods
        loader.running[name] = addon
        try:
            sys.modules[module].setup(addon)
        finally:
            del addon._rules
    except Exception as error:
        # Code that cannot be imported will not mend itself, and each try may leak machine code.
        loader.failed(name, error, module in sys.modules or isinstance(error, MemoryError))
        _cancel(addon)
        _finish(loader, addon)
        return
    # The next add-on then settles where this one's set-up code was, and not beyond it.
    for other, loaded in list(sys.modules.items()) if addon._built_in else ():
        if other.startswith(module[: -len("api")]) and hasattr(loaded, "OVERLAY"):
            overlays.forget(other)
    for event in own_names(addon, loader.registry.subscriptions):
        loader.registry.greet(event)


async def stop(loader: Loader, name: str) -> None:
    """Its tasks and running calls end, with their `finally`, before its on_stop callbacks run."""
    addon = loader.running.get(name)
    if not addon:
        return
    if not addon._stopping:
        _cancel(addon)
    await asyncio.sleep_ms(0)
    for _ in range(_GRACE_MS // _POLL_MS):
        if all(task.done() for task, _ in addon._tasks):  # type: ignore
            break
        await asyncio.sleep_ms(_POLL_MS)
    else:
        _cancel(addon)
        await asyncio.sleep_ms(0)
    if loader.running.get(name) is addon:
        _finish(loader, addon)


async def restart(loader: Loader, name: str, delay_ms: int) -> None:
    await stop(loader, name)
    await asyncio.sleep_ms(delay_ms)
    start(loader, name)


async def stop_all(loader: Loader) -> None:
    loader.entries = {}  # so that no call starts one again
    while loader.retries:
        loader.retries.popitem()[1].cancel()
    for name in reversed(loader.order):
        await stop(loader, name)


def halt(loader: Loader) -> None:
    """Stop everything at once, when the event loop has ended."""
    for name in reversed(loader.order):
        addon = loader.running.get(name)
        if addon:
            _cancel(addon)
            for _, coroutine in addon._tasks:
                addon._attempt(coroutine.close)  # runs its `finally`
            _finish(loader, addon)


def _cancel(addon: Addon) -> None:
    addon._stopping = True
    registry = addon.board.registry
    registry.loaders.pop(addon, None)
    for name in own_names(addon, registry.methods):
        del registry.methods[name]
        registry.loaders.pop(name, None)
    for task, _ in addon._tasks:
        try:
            task.cancel()
        except RuntimeError:
            pass  # the task that Ctrl-C interrupted still counts as running


def _finish(loader: Loader, addon: Addon) -> None:
    for callback in reversed(addon._stop_callbacks):
        addon._attempt(callback)
    loader.running.pop(addon.name, None)
    # Last, since a callback may still owe an event.
    for name in own_names(addon, loader.registry.events):
        del loader.registry.events[name]
