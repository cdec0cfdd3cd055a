"""Starts and stops add-ons, so that one that fails takes nothing else with it."""

import asyncio
import gc
import json
import sys

from micropython import const

from rawtoh.protocol.backoff import delays_ms
from rawtoh.runtime.addon import Addon, check_slug
from rawtoh.system.failure import describe
from rawtoh.system.log import log_exception

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from rawtoh.runtime.registry import Registry

    # Namespace, module, settings, and whether loading waits for the first use.
    Entry = tuple[str, str, dict, bool]


class Loader:
    def __init__(self, registry: Registry, board: Any) -> None:
        self.registry = registry
        self.board = board
        self.running: dict[str, Addon] = {}
        self.failures: dict[str, str] = {}
        self._entries: dict[str, Entry] = {}
        self._restart_delays: dict[str, Iterator[int]] = {}
        registry.require = self._require

    def apply(self, entries: list[Entry]) -> None:
        """Run these add-ons, in this order. One whose entry is unchanged is left alone."""
        earlier, self._entries = self._entries, {entry[0]: entry for entry in entries}
        # Stop all first: a pin may be moving from one add-on to another.
        for name in earlier:
            if earlier[name] != self._entries.get(name):
                self._stop(name)
                self.failures.pop(name, None)
        for name, _, _, lazy in entries:
            if not lazy or any(key.startswith(name + ".") for key in self.registry.subscriptions):
                self._require(name)

    def announce(self, state: str) -> None:
        for addon in list(self.running.values()):
            addon._announce(state)

    def _require(self, name: str) -> str | None:
        if name in self._entries and name not in self.running and name not in self.failures:
            self._start(name)
        if name in self.failures and name not in self.running:
            return "the add-on %s is not running: %s" % (name, self.failures[name])
        return None

    def _start(self, name: str) -> None:
        _, module_name, settings, _ = self._entries[name]
        gc.collect()  # what is loaded next stays, so it should not land beyond garbage
        try:
            check_slug(name)
            __import__(module_name)
            package, _, file = module_name.rpartition(".")
            with open("%s/%s.json" % (sys.modules[package].__path__, file)) as rules:
                addon = self.running[name] = Addon(self, name, settings, json.load(rules))
            try:
                sys.modules[module_name].setup(addon)
            finally:
                addon._close_registration()
        except Exception as error:
            self._report(name, error)
            self._stop(name)
            return
        for event in list(self.registry.subscriptions):
            if event.startswith(name + ".") and event in self.registry.events:
                self.registry.greet(event)

    def _stop(self, name: str) -> None:
        if name in self.running:
            self.running.pop(name)._stop()

    def _report(self, name: str, error: Exception) -> None:
        log_exception(name, error)
        self.failures[name] = describe(error)

    def crashed(self, addon: Addon, error: Exception) -> None:
        self._report(addon.name, error)
        asyncio.create_task(self._restart(addon))

    async def _restart(self, addon: Addon) -> None:
        await asyncio.sleep_ms(next(self._restart_delays.setdefault(addon.name, delays_ms())))
        if self.running.get(addon.name) is addon:
            self._stop(addon.name)
            self._start(addon.name)
