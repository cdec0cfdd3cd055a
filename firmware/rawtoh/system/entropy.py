"""Seeds for keys. No one source is trusted: os.urandom is only a PRNG on the RP2040."""

import asyncio
import hashlib
import os
import time

import machine

_pool = b""


def stir(data: bytes) -> None:
    global _pool
    _pool = hashlib.sha256(_pool + data + str(time.ticks_us()).encode()).digest()


async def new_seed() -> bytes:
    """Call with the radio on, which is what makes an ESP32's generator truly random."""
    global _pool
    stir(os.urandom(64))
    stir(machine.unique_id())
    # The Pico's thermometer is noisy in its low bits.
    channel = getattr(machine.ADC, "CORE_TEMP", None)
    thermometer = None if channel is None else machine.ADC(channel)
    for _ in range(8):
        noise = []
        for _ in range(16):
            await asyncio.sleep_ms(1)  # the radio's interrupts make the wake-up jitter
            noise.append(time.ticks_us())
            if thermometer:
                noise.append(thermometer.read_u16())
        stir(str(noise).encode())
    seed, _pool = _pool, b""
    return seed
