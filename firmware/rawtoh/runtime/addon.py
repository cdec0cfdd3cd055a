"""The object that an add-on's setup() is given: version 1 of the add-on API."""

import asyncio

from micropython import const

from rawtoh.runtime import errors
from rawtoh.runtime.registry import Event
from rawtoh.system import storage
from rawtoh.system.log import log, log_exception

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Coroutine
    from typing import Any, TypeVar

    from rawtoh.runtime.loader import Loader

    Handler = TypeVar("Handler", bound=Callable)


def check_slug(name: str) -> None:
    """A slug cannot lead out of its folder."""
    if not 0 < len(name) <= 32 or name.strip("abcdefghijklmnopqrstuvwxyz0123456789_-"):
        raise ValueError("%s is not a name of a-z, 0-9, _ and -" % errors.quoted(name))


class Addon:
    version = 1
    InvalidParams = errors.InvalidParams
    HardwareError = errors.HardwareError

    def __init__(self, loader: Loader, name: str, settings: dict, rules: dict[str, dict]) -> None:
        self.name = name
        self.settings: dict[str, Any] = settings
        self.board = loader.board
        self._loader = loader
        self._rules: dict[str, dict] | None = rules  # None once registration has closed
        self._tasks: list[asyncio.Task] = []
        self._stop_callbacks: list[Callable[[], object]] = []
        self._state_callback: Callable[[str], object] | None = None
        self._shared: object = None

    def method(self, handler: Handler) -> Handler:
        methods = self._loader.registry.methods
        name = self._claim(handler, methods)
        methods[name] = (handler, self._rules[handler.__name__])  # type: ignore
        return handler

    def event(self, declaration: Callable[..., None]) -> Event:
        registry = self._loader.registry
        name = self._claim(declaration, registry.events)
        event = registry.events[name] = Event(registry, name)
        return event

    def _claim(self, function: Callable, table: dict) -> str:
        name = self.name + "." + function.__name__
        if self._rules is None:
            raise RuntimeError("%s must be registered during setup" % name)
        if name in table:
            raise ValueError("%s is already registered" % name)
        return name

    def unregister(self, registered: Callable | Event) -> None:
        self._remove(lambda entry: entry is registered)

    def _remove(self, matches: Callable[[object], bool]) -> None:
        registry = self._loader.registry
        for table in registry.methods, registry.events:
            for name, entry in list(table.items()):
                if name.startswith(self.name + ".") and matches(
                    entry[0] if isinstance(entry, tuple) else entry
                ):
                    del table[name]

    def start(self, coroutine: Coroutine) -> asyncio.Task:
        """Run a task until the add-on stops. If it crashes, the add-on is started again."""
        self._tasks = [task for task in self._tasks if not task.done()]  # type: ignore
        self._tasks.append(asyncio.create_task(self._guard(coroutine)))
        return self._tasks[-1]

    async def _guard(self, coroutine: Coroutine) -> None:
        try:
            await coroutine
        except Exception as error:
            self._loader.crashed(self, error)

    def on_stop(self, callback: Callable[[], object]) -> None:
        self._stop_callbacks.append(callback)

    def on_state(self, callback: Callable[[str], object]) -> None:
        self._state_callback = callback

    def log(self, text: object) -> None:
        log(self.name, text)

    def call(self, method: str, params: dict | None = None) -> Awaitable[Any]:
        return self._loader.registry.call(method, params)

    def share(self, value: object) -> None:
        self._shared = value

    def shared(self, namespace: str) -> Any:
        other = self._loader.running.get(namespace)
        return other and other._shared

    @property
    def data_dir(self) -> str:
        storage.make_directory("data")
        storage.make_directory("data/" + self.name)
        return "data/" + self.name

    def load(self, name: str, default: Any = None) -> Any:
        check_slug(name)
        try:
            return storage.load("data/%s/%s" % (self.name, name), default)
        except ValueError as error:
            self.log(error)
            return default

    def save(self, name: str, value: object) -> None:
        check_slug(name)
        storage.save(self.data_dir + "/" + name, value)

    # The rest is the loader's.

    def _close_registration(self) -> None:
        self._rules = None

    def _announce(self, state: str) -> None:
        if self._state_callback:
            self._attempt(self._state_callback, state)

    def _stop(self) -> None:
        for task in self._tasks:
            try:
                task.cancel()
            except RuntimeError:
                pass  # the task that Ctrl-C interrupted still counts as running
        while self._stop_callbacks:
            self._attempt(self._stop_callbacks.pop())
        self._remove(lambda _: True)  # last, since a callback may still owe an event

    def _attempt(self, callback: Callable, *arguments: object) -> None:
        try:
            callback(*arguments)
        except Exception as error:
            log_exception(self.name, error)
