"""Viper's casts. Stricter than the real ones: an index outside the buffer raises."""

from typing import Any


class _Pointer:
    __slots__ = ("_items", "_mask")

    def __init__(self, buffer: Any, code: Any, size: int) -> None:
        raw = buffer._items.cast("B") if isinstance(buffer, _Pointer) else _bytes_of(buffer)
        self._items = raw[: len(raw) - len(raw) % size].cast(code)
        self._mask = (1 << 8 * size) - 1

    def __getitem__(self, index: int) -> int:
        if index < 0:
            raise IndexError("a viper pointer was read before its buffer")
        return self._items[index]

    def __setitem__(self, index: int, value: int) -> None:
        if index < 0:
            raise IndexError("a viper pointer was written before its buffer")
        self._items[index] = value & self._mask


def _bytes_of(buffer: Any) -> memoryview:
    return memoryview(buffer.encode() if isinstance(buffer, str) else buffer).cast("B")


CASTS = {
    "ptr8": lambda buffer: _Pointer(buffer, "B", 1),
    "ptr16": lambda buffer: _Pointer(buffer, "H", 2),
    "ptr32": lambda buffer: _Pointer(buffer, "I", 4),
    "uint": lambda value: int(value) & 0xFFFFFFFF,
}
