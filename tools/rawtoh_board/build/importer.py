"""Imports firmware into a module table of its own, so that one process can hold many boards."""

import __future__

import builtins
import importlib
import json
import time
import traceback
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from rawtoh_board.paths import FIRMWARE

# Close enough to MicroPython's. Anything not listed is absent, as it is on a board.
_STANDARD = {
    *("array", "binascii", "builtins", "collections", "errno", "hashlib", "heapq", "io", "math"),
    *("os", "random", "re", "struct"),
}


@cache
def _compiled(source: bytes, name: str) -> CodeType:
    # MicroPython never evaluates annotations.
    return compile(source, name, "exec", __future__.annotations.compiler_flag, dont_inherit=True)


def _unchanged(value: Any) -> Any:
    return value


class Importer:
    def __init__(self, path: list[Path]) -> None:
        self.path = path
        self.modules: dict[str, Any] = {}
        self.builtins = vars(builtins) | {"__import__": self._import, "const": _unchanged}
        self.built_in: dict[str, Any] = {
            "micropython": SimpleNamespace(const=_unchanged, viper=_unchanged, native=_unchanged),
            # CPython has no heap of its own to report on.
            "gc": SimpleNamespace(
                collect=lambda: None, threshold=_unchanged, mem_free=int, mem_alloc=int
            ),
            "json": SimpleNamespace(
                loads=lambda text: json.loads(text if isinstance(text, str) else bytes(text)),
                dumps=lambda value: json.dumps(value, ensure_ascii=False),
                load=json.load,
                dump=json.dump,
            ),
            "sys": SimpleNamespace(
                modules=self.modules,
                path=[],
                print_exception=lambda error, file: traceback.print_exception(error, file=file),
            ),
        }

    def load(self, name: str) -> Any:
        if name in self.modules:
            return self.modules[name]
        if name in self.built_in:
            return self.built_in[name]
        package, _, last = name.rpartition(".")
        parent = self.load(package) if package else None
        for folder in [Path(parent.__path__)] if parent else self.path:
            if (folder / last).is_dir() or (folder / f"{last}.py").exists():
                module = self._execute(name, folder / last)
                if parent:
                    setattr(parent, last, module)
                return module
        return self.standard_module(name)

    def standard_module(self, name: str) -> Any:
        if name in _STANDARD:
            return importlib.import_module(name)
        if name == "time":
            return _TICKS
        raise ImportError(f"no module named '{name}'")

    def _execute(self, name: str, stem: Path) -> ModuleType:
        module = self.modules[name] = ModuleType(name)
        vars(module)["__builtins__"] = self.builtins
        file = stem.with_suffix(".py")
        if stem.is_dir():
            vars(module)["__path__"] = str(stem)  # a string, as in MicroPython
            file = stem / "__init__.py"
        try:
            if file.exists():
                exec(_compiled(file.read_bytes(), str(file)), vars(module))
        except BaseException:
            del self.modules[name]
            raise
        return module

    def _import(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if level:
            package = scope["__name__"].rsplit(".", level - ("__path__" in scope))[0]
            name = f"{package}.{name}".rstrip(".")
        module = self.load(name)
        for member in fromlist or ():
            if hasattr(module, "__path__") and not hasattr(module, member):
                self.load(f"{name}.{member}")
        return module if fromlist else self.load(name.partition(".")[0])


@cache
def _shared_importer() -> Importer:
    return Importer([FIRMWARE])


def firmware_module(name: str) -> Any:
    """One that needs no hardware and runs no viper, such as the checks of a profile."""
    return _shared_importer().load(name)


_PERIOD = 1 << 30
# For modules that are imported with no fakes around them.
_TICKS = SimpleNamespace(
    ticks_ms=lambda: int(time.monotonic() * 1000) % _PERIOD,
    ticks_add=lambda ticks, delta: (ticks + delta) % _PERIOD,
    ticks_diff=lambda end, start: (end - start + _PERIOD // 2) % _PERIOD - _PERIOD // 2,
)
