"""The part of the add-on API that is used during setup, or seldom."""

from time import ticks_diff, ticks_ms

from micropython import const

from rawtoh.runtime.errors import quoted
from rawtoh.runtime.event import Event

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any, TypeVar

    from rawtoh.board import Board
    from rawtoh.runtime.addon import Addon
    from rawtoh.runtime.params import Rules

    Handler = TypeVar("Handler", bound=Callable)

OVERLAY = True

_LONGEST_WRITE_MS = const(1000)


def find_member(addon: Addon, name: str) -> Any:
    """One of Members, or what a feature offers to other add-ons."""
    if name == "data_dir":
        return _data_dir(addon)
    function: Any = getattr(Members, name, None)
    is_offer = not function
    if is_offer:
        from rawtoh.runtime.missing import find_offer

        function = find_offer(name)

    def bound(*arguments: object, **keywords: object) -> object:
        return function(addon, *arguments, **keywords)

    if is_offer:
        setattr(addon, name, bound)  # the search reads the flash
    return bound


class Members:
    name: str
    settings: dict[str, Any]
    board: Board
    data_dir: str
    _rules: dict[str, Rules] | None  # None once registration has closed
    _state_callbacks: tuple[Callable[[str], object], ...]
    _stop_callbacks: tuple[Callable[[], object], ...]
    _settings_callback: Callable[[dict], bool] | None
    _shared: object

    def method(self, handler: Handler) -> Handler:
        methods = self.board.registry.methods
        name = _claim(self, handler, methods)
        methods[name] = handler, self._rules[handler.__name__], self  # type: ignore
        return handler

    def event(self, declaration: Callable[..., None]) -> Event:
        registry = self.board.registry
        name = _claim(self, declaration, registry.events)
        event = registry.events[name] = Event(registry, name)
        return event

    def unregister(self, registered: Callable | Event) -> None:
        registry = self.board.registry
        for name in own_names(self, registry.methods):
            handler, _, _ = registry.methods[name]
            if handler is registered:
                del registry.methods[name]
        for name in own_names(self, registry.events):
            if registry.events[name] is registered:
                del registry.events[name]

    def listen(self, event: str, callback: Callable[[dict], object]) -> None:
        from rawtoh.runtime.listening import add_listener

        add_listener(self, event, callback)  # type: ignore

    def on_stop(self, callback: Callable[[], object]) -> None:
        self._stop_callbacks += (callback,)

    def on_state(self, callback: Callable[[str], object]) -> None:
        self._state_callbacks += (callback,)

    def on_settings(self, callback: Callable[[dict], bool]) -> None:
        """It is offered changed settings first, and gives True if no restart is needed."""
        self._settings_callback = callback

    def call(self, method: str, params: dict | None = None) -> Awaitable[Any]:
        return self.board.registry.call(method, params)

    def share(self, value: object) -> None:
        self._shared = value

    def i2c(self) -> Any:
        from rawtoh.runtime.i2c import bus

        return bus(self, self.settings)  # type: ignore

    def load(self, name: str, default: Any = None) -> Any:
        from rawtoh.system import storage

        path = _data_path(self, name)
        try:
            return storage.load(path, default)
        except ValueError as error:
            self.log(error)  # type: ignore
            return default

    def save(self, name: str, value: object) -> None:
        from rawtoh.system import storage

        path = _data_path(self, name)
        board = self.board
        # Interrupts wait while the flash is erased.
        board.blind_from, board.blind_ms = ticks_ms(), _LONGEST_WRITE_MS
        try:
            storage.save(path, value)
        except OSError:  # the first time, there is no folder
            storage.save(_data_dir(self) + "/" + name, value)
        finally:
            board.blind_ms = ticks_diff(ticks_ms(), board.blind_from)


def own_names(addon: Members, table: dict) -> list[str]:
    return [name for name in table if name.startswith(addon.name + ".")]


def _claim(addon: Members, function: Callable, table: dict) -> str:
    # hasattr makes MicroPython intern the name, which then takes half the heap of a string.
    hasattr(table, addon.name + "." + function.__name__)
    name = addon.name + "." + function.__name__
    if addon._rules is None:
        raise RuntimeError("%s must be registered during setup" % name)
    if name in table:
        raise ValueError("%s is already registered" % name)
    return name


def _data_dir(addon: Members) -> str:
    from rawtoh.system import storage

    storage.make_directory("data")
    storage.make_directory("data/" + addon.name)
    return "data/" + addon.name


def _data_path(addon: Members, name: str) -> str:
    """A slug cannot lead out of its folder."""
    if not 0 < len(name) <= 32 or name.strip("abcdefghijklmnopqrstuvwxyz0123456789_-"):
        raise ValueError("%s is not a name of a-z, 0-9, _ and -" % quoted(name))
    return "data/%s/%s" % (addon.name, name)
