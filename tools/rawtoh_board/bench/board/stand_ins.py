"""Puts the hardware and the network out of reach, so that only the processor's work is timed.

Import it before the firmware. The strip's driver is the board's own, less the time on the wire.
"""

import asyncio
import io
import sys
import time
from time import ticks_us

_now_ms = 0


class Pipe:
    """A connection to a hub in memory. A read gives other tasks a turn, as asyncio's does."""

    def __init__(self, *_: object) -> None:
        self._input = io.BytesIO()
        self._unread = 0
        self._arrived = asyncio.Event()
        self.answered = asyncio.Event()
        self.output = b""
        self.written_at = ticks_us()

    def deliver(self, data: io.BytesIO, size: int) -> None:
        self._input, self._unread = data, size
        self._arrived.set()

    async def readinto(self, buffer: bytearray) -> int:
        await (asyncio.sleep_ms(0) if self._unread else self._arrived.wait())
        return self._took(self._input.readinto(buffer))  # type: ignore

    async def readexactly(self, size: int) -> bytes:
        await (asyncio.sleep_ms(0) if self._unread else self._arrived.wait())
        return self._input.read(self._took(size))  # type: ignore

    def _took(self, size: int) -> int:
        self._arrived.clear()
        self._unread -= size
        return size

    def write(self, data: bytes) -> int:
        self.written_at = ticks_us()
        self.output = data
        self.answered.set()
        return len(data)

    async def drain(self) -> None:
        await asyncio.sleep_ms(0)


class _Inert:
    """Plays any module, pin or radio, and does nothing."""

    socket = Pipe

    def __getattr__(self, name: str) -> "_Inert":
        return self

    def __call__(self, *_: object, **__: object) -> "_Inert":
        return self


class _Clock:
    """The firmware's `time`. It jumps between samples, so they need no real pauses."""

    ticks_ms = staticmethod(lambda: _now_ms)
    ticks_us = staticmethod(lambda: _now_ms << 10)

    def __getattr__(self, name: str) -> object:
        return getattr(time, name)


def skip_ms(duration: int) -> None:
    global _now_ms
    _now_ms += duration


def _install() -> None:
    sys.modules["time"] = _Clock()  # type: ignore
    for name in "machine", "network", "socket", "world":
        sys.modules[name] = _Inert()  # type: ignore
    import neopixel

    neopixel.NeoPixel.write = lambda _: None  # type: ignore


_install()
