"""Which add-ons run, so that one that fails takes nothing else with it."""

import asyncio

from micropython import const

from rawtoh.protocol.backoff import delays_ms
from rawtoh.runtime.addon import Addon
from rawtoh.runtime.registry import Registry
from rawtoh.system.failure import describe
from rawtoh.system.log import log_exception

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

    from rawtoh.board import Board
    from rawtoh.system.steps import Steps


class Loader:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.registry = Registry(self)
        self.entries: dict[str, tuple[str, dict]] = {}  # each add-on's module and settings
        self.order: list[str] = []  # in which they start
        self.running: dict[str, Addon] = {}
        self.failures: dict[str, str] = {}
        self.built_in_events = ""  # between spaces, which is the least heap
        self.retries: dict[str, asyncio.Task] = {}
        self._retry_delays: dict[str, Iterator[int]] = {}

    def wake(self, member: str) -> None:
        """Start the add-on of this method or event, if it is waiting for its first use."""
        name = member.partition(".")[0]
        if self.is_waiting(name):
            from rawtoh.runtime.lifecycle import start

            start(self, name)

    def waking(self, member: str, _: object = None) -> Steps:
        """Like wake(), in steps."""
        name = member.partition(".")[0]
        if self.is_waiting(name):
            from rawtoh.runtime import members  # noqa: F401

            yield
            from rawtoh.runtime.lifecycle import starting

            yield from starting(self, name)

    def is_waiting(self, name: str) -> bool:
        return name in self.entries and name not in self.running and name not in self.failures

    def may_emit(self, event: str) -> bool:
        """Whether an add-on that is not running now might emit this later."""
        name = event.partition(".")[0]
        if name in self.entries:
            return name not in self.running
        return " " not in event and " %s " % event in self.built_in_events

    def announce(self, state: str) -> None:
        for addon in list(self.running.values()):
            for callback in addon._state_callbacks:
                addon._attempt(callback, state)

    def failed(self, name: str, error: Exception, retry: bool = True) -> None:
        if retry and name not in self.retries:
            self.retries[name] = asyncio.create_task(self._retry(name))
        if self.failures.get(name) != describe(error):
            self.failures[name] = describe(error)
            log_exception(name, error)

    async def _retry(self, name: str) -> None:
        delays = self._retry_delays.setdefault(name, delays_ms())
        while True:
            try:
                from rawtoh.runtime.lifecycle import restart

                await restart(self, name, next(delays))
                if name in self.running:
                    break
            except MemoryError:
                await asyncio.sleep_ms(next(delays))
        del self.retries[name]
