"""The physical strip, and when a frame goes out to it."""

import asyncio
from time import sleep_us, ticks_diff, ticks_ms, ticks_us

from machine import Pin
from micropython import const
from neopixel import NeoPixel

from .scene import Scene

_FRAME_MS = const(16)
_RESEND_MS = const(2000)
_LATCH_US = const(300)  # a WS2812B takes a frame only after 280 us of silence
_PROMPT_CHANGES = const(3)


class Strip:
    def __init__(self, settings: dict) -> None:
        self._leds = NeoPixel(Pin(settings["pin"]), settings["count"], len(settings["order"]))
        self.scene = Scene(settings, self._leds.buf)
        self._wake = asyncio.Event()
        self._now = self._changed_at = self.write_began = ticks_ms()
        self.write_ms = len(self._leds.buf) // 100  # for which interrupts may have to wait
        self._written_at = ticks_us()
        self._burst = self._cost_ms = 0

    def catch_up(self) -> None:
        """Bring the scene to the present. Call it before a change, whose time starts now."""
        now = ticks_ms()
        if now != self._now:
            self.scene.advance(ticks_diff(now, self._now))
            self._now = now

    def show(self) -> None:
        """Send a change at once. Those of a burst share frames, because a write blocks."""
        gap = ticks_diff(self._now, self._changed_at)
        self._burst = self._burst + 1 if 0 <= gap < _FRAME_MS + self._cost_ms else 1
        if self._burst > _PROMPT_CHANGES:
            self.scene.moving = True
        else:
            self._draw()
        self._changed_at = ticks_ms()
        if self.scene.moving:
            self._wake.set()

    def blank(self, size: int = 0) -> None:
        """Darken this strip, or one that took `size` bytes if that is more."""
        wire = self._leds.buf
        self._leds.buf = bytearray(max(size, len(wire)))
        self._write()
        self._leds.buf = wire
        sleep_us(_LATCH_US)  # the next write may be another Strip's

    async def animate(self) -> None:
        while True:
            await self._wake.wait()
            while self.scene.moving:
                # On a long strip the frame rate gives way, so that the link still gets its turn.
                await asyncio.sleep_ms(max(_FRAME_MS - self._cost_ms, self._cost_ms // 3))
                self._draw()
            self._wake.clear()

    async def resend(self) -> None:
        """Repair a still frame that interference garbled, or that a strip was unplugged for."""
        while True:
            await asyncio.sleep_ms(_RESEND_MS)
            if not self.scene.moving:
                self._draw()

    def _draw(self) -> None:
        self.catch_up()
        if self.scene.render():
            self._write()
            self._cost_ms = ticks_diff(ticks_ms(), self._now)

    def _write(self) -> None:
        silence = ticks_diff(ticks_us(), self._written_at)
        if 0 <= silence < _LATCH_US:
            sleep_us(_LATCH_US - silence)
        self.write_began = ticks_ms()
        self._leds.write()
        self._written_at = ticks_us()
