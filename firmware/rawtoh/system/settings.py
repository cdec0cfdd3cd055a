"""The flashed profile, with the console's changes on top."""

import json
import sys

from micropython import const

from rawtoh.system import storage
from rawtoh.system.log import log

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


def _resolve(profile: dict, changes: dict[str, Any]) -> dict:
    """Apply {dotted key: value, or None to remove it}, check the whole and fill in defaults."""
    settings, changes = json.loads(json.dumps((profile, changes)))
    for key in sorted(changes):  # a table sorts before its own keys
        table = settings
        *path, last = key.split(".")
        for name in path:
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise ValueError("%s is not a setting" % key)
        table[last] = changes[key]
        if changes[key] is None:
            del table[last]
    try:
        from rawtoh.wiring.checks import resolve

        return resolve(settings)
    finally:
        _unload_checks()


def _unload_checks() -> None:
    """They are large and seldom needed."""
    for name in [name for name in sys.modules if name.startswith("rawtoh.wiring")]:
        del sys.modules[name]
    if hasattr(sys.modules["rawtoh"], "wiring"):
        delattr(sys.modules["rawtoh"], "wiring")


class Settings:
    def __init__(self) -> None:
        self.current: dict[str, Any] = {}
        self.problem = None
        try:
            profile = _stored("profile")
            try:
                self.current = _resolve(profile, _stored("settings"))
            except ValueError as error:
                self.problem = "changes made with config are ignored: %s" % error
                self.current = _resolve(profile, {})
        except ValueError as error:
            self.problem = "the profile is ignored: %s; flash it again with --board" % error
        if self.problem:
            log("settings", self.problem)

    def change(self, key: str, value: object) -> None:
        self._save(key, {key: value})

    def restore(self, key: str) -> None:
        self._save(key, {})

    def _save(self, key: str, changes: dict[str, Any]) -> None:
        try:
            earlier = _stored("settings")
        except ValueError:
            earlier = {}
        for other in earlier:
            if not (other + ".").startswith(key + "."):
                changes[other] = earlier[other]
        resolved = _resolve(_stored("profile"), changes)
        storage.save("settings", changes)
        self.current, self.problem = resolved, None


def _stored(name: str) -> dict:
    return storage.load_fields(name, object, ()) or {}
