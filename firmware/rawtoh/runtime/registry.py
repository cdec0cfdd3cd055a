"""The methods and events that are on offer now, and who has subscribed."""

import asyncio
from time import ticks_ms

from micropython import const

from rawtoh.protocol import jsonrpc
from rawtoh.protocol.jsonrpc import RpcError
from rawtoh.protocol.outbox import Outbox
from rawtoh.runtime.errors import InvalidParams, quoted
from rawtoh.runtime.params import checked
from rawtoh.system.failure import describe
from rawtoh.system.log import log_exception

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Rawtoh gives an action 30 s, so an error must come sooner to be seen.
_HANDLER_MS = const(25_000)
_OK = {"status": "ok"}


def _nothing(*_: object) -> None:
    pass


def as_rpc_error(name: str, error: Exception) -> RpcError:
    if isinstance(error, RpcError):
        return error
    log_exception(name, error)
    return RpcError(jsonrpc.INTERNAL_ERROR, "%s failed: %s" % (name, describe(error)))


class Event:
    def __init__(self, registry: "Registry", name: str) -> None:
        self._registry = registry
        self.name = name
        self.greet: Callable[[], object] = _nothing

    @property
    def subscribed(self) -> bool:
        registry = self._registry
        return self.name in registry.subscriptions and registry.events.get(self.name) is self

    def on_subscribe(self, callback: Callable[[], object]) -> None:
        self.greet = callback

    def emit(self, **payload: object) -> bool:
        """Send in order, ahead of merged events. False if nobody listens or the queue is full."""
        return self._put(payload, False)

    def follow(self, first_was_sent: bool, **payload: object) -> bool:
        """The second half of a pair shares the fate of the first."""
        if not first_was_sent:
            self._registry.outbox.dropped += self.subscribed
            return False
        return self._put(payload, True)

    def merge(self, key: str, payload: dict, summed: str | None = None) -> None:
        """Send when there is room, in place of a waiting event with this key."""
        if self.subscribed:
            self._registry.outbox.merge(self.name, payload, key, summed)
            self._registry.flush()

    def _put(self, payload: dict, owed: bool) -> bool:
        registry = self._registry
        if not (self.subscribed and registry.outbox.put(self.name, payload, owed)):
            return False
        registry.flush()
        return True


class Registry:
    def __init__(self) -> None:
        self.methods: dict[str, tuple[Callable, dict]] = {}  # the handler and its rules
        self.events: dict[str, Event] = {}
        self.subscriptions: dict[str, bytes] = {}
        self.outbox = Outbox(ticks_ms())
        # Set by the link: send whatever the outbox allows.
        self.flush: Callable[[], None] = _nothing
        # Set by the loader: load this namespace if it is lazy, and say why not if it failed.
        self.require: Callable[[str], str | None] = _nothing
        self._last_subscription = 0

    def begin(self, name: str, params: Any) -> Any:
        """Call a method. Gives its result, its RpcError, or a coroutine to pass to finish()."""
        try:
            if name not in self.methods:
                why_not = self.require(name.partition(".")[0])
                if why_not:
                    raise RpcError(jsonrpc.HARDWARE_ERROR, why_not)
                if name not in self.methods:
                    raise RpcError(jsonrpc.METHOD_NOT_FOUND, "unknown method " + quoted(name))
            handler, rules = self.methods[name]
            if type(params) is not dict:
                if isinstance(params, RpcError):
                    return params
                if params is not None and params != []:
                    raise InvalidParams("params must be an object")
                params = {}
            result = handler(**checked(rules, params))
        except Exception as error:
            return as_rpc_error(name, error)
        return _OK if result is None else result

    async def finish(self, name: str, running: Any) -> Any:
        try:
            result = await asyncio.wait_for_ms(running, _HANDLER_MS)
        except asyncio.TimeoutError:
            return RpcError(jsonrpc.INTERNAL_ERROR, name + " timed out")
        except Exception as error:
            return as_rpc_error(name, error)
        return _OK if result is None else result

    async def call(self, name: str, params: Any = None) -> Any:
        outcome = self.begin(name, params)
        if hasattr(outcome, "send"):
            outcome = await self.finish(name, outcome)
        if isinstance(outcome, RpcError):
            raise outcome
        return outcome

    def subscribe(self, name: str) -> str | None:
        """The new subscription's id. Call greet() once the hub has it."""
        if name not in self.events:
            self.require(name.partition(".")[0])
        if name not in self.events or name in self.subscriptions:
            return None
        self._last_subscription += 1
        subscription = "s%d" % self._last_subscription
        self.subscriptions[name] = subscription.encode()
        return subscription

    def greet(self, name: str) -> None:
        try:
            self.events[name].greet()
        except Exception as error:
            log_exception(name, error)

    def unsubscribe(self, subscription: str) -> None:
        for name, active in list(self.subscriptions.items()):
            if active.decode() == subscription:
                del self.subscriptions[name]

    def disconnect(self) -> None:
        self.flush = _nothing
        self.subscriptions.clear()
        self.outbox.clear()
