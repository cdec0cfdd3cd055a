"""The methods and events that are on offer now, and who has subscribed."""

from time import ticks_ms

from micropython import const

from rawtoh.protocol import jsonrpc
from rawtoh.protocol.jsonrpc import RpcError
from rawtoh.protocol.outbox import Outbox
from rawtoh.runtime.errors import InvalidParams
from rawtoh.runtime.event import Event
from rawtoh.runtime.params import checked
from rawtoh.system.failure import describe
from rawtoh.system.log import log_exception
from rawtoh.system.steps import in_steps

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

    from rawtoh.runtime.addon import Addon
    from rawtoh.runtime.loader import Loader
    from rawtoh.runtime.params import Rules
    from rawtoh.system.steps import Steps

    Method = tuple[Callable, Rules, Addon]  # the handler, its parameters and its owner

_HANDLER = const(0)
_PARAMETERS = const(1)
_OWNER = const(2)

OK = {"status": "ok"}


def _nothing() -> None:
    pass


def as_rpc_error(name: str, error: Exception) -> RpcError:
    if isinstance(error, RpcError):
        return error
    log_exception(name, error)
    return RpcError(jsonrpc.INTERNAL_ERROR, "%s failed: %s" % (name, describe(error)))


def _missing(loader: Loader, name: str) -> RpcError:
    from rawtoh.runtime.missing import why_missing

    return why_missing(loader, name)


class Registry:
    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.methods: dict[str, Method] = {}
        self.events: dict[str, Event] = {}
        self.subscriptions: dict[str, bytes] = {}
        self.listeners: dict[str, tuple[Callable[[dict], None], ...]] = {}
        # From a method's name and params, the steps before a call that would stall the board.
        # Under an add-on itself are those before it takes new settings.
        self.loaders: dict[Any, Callable[[Any, Any], Steps]] = {}
        self.outbox = Outbox(ticks_ms())
        # Set by the link: send whatever the outbox allows.
        self.flush: Callable[[], None] = _nothing
        self.last_subscription = 0

    def find(self, name: str) -> Method | None:
        self.loader.wake(name)
        return self.methods.get(name)

    def prepare(self, name: Any, params: Any) -> Awaitable[None]:
        """Do ahead what can be, so that the call itself is short."""
        return in_steps(self.loaders.get(name, self.loader.waking)(name, params))

    def begin(self, name: str, params: Any) -> Any:
        """Call a method. Gives its result, its RpcError, or a coroutine that gives one of those."""
        try:
            return self.run(name, params)
        except Exception as error:
            return as_rpc_error(name, error)

    def run(self, name: str, params: Any) -> Any:
        """Like begin(), but what goes wrong at once is raised."""
        method: Any = self.methods.get(name) or self.find(name)
        if not method:
            raise _missing(self.loader, name)
        if type(params) is not dict:
            if isinstance(params, RpcError):
                raise params
            if params is not None and params != []:
                raise InvalidParams("params must be an object")
            params = {}
        params = checked(method[_PARAMETERS], params, method[_OWNER]._built_in)
        result = method[_HANDLER](**params)
        if hasattr(result, "send"):
            from rawtoh.runtime.slow_calls import supervised

            return supervised(method[_OWNER], name, result)
        return OK if result is None else result

    async def call(self, name: str, params: Any = None) -> Any:
        params = dict(params) if type(params) is dict else params  # a loader may change them
        await self.prepare(name, params)
        outcome = self.begin(name, params)
        if hasattr(outcome, "send"):
            outcome = await outcome
        if isinstance(outcome, RpcError):
            raise outcome
        return outcome

    def greet(self, name: str) -> None:
        event = self.events.get(name)
        try:
            if event and event.greet:
                event.greet()
        except Exception as error:
            log_exception(name, error)

    def disconnect(self) -> None:
        self.flush = _nothing
        self.subscriptions.clear()
        self.outbox.clear()
