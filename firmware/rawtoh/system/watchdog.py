"""Resets the board when the event loop has been stuck for about half a minute."""

import os

import machine
from micropython import const

_PATIENCE_S = const(30)
_RP2_TIMEOUT_S = const(8)
_ESP32_STOPPED_MS = const(7 * 24 * 3600 * 1000)
_RP2_ENABLE_BIT = const(30)


class Watchdog:
    """The ESP32's, which takes any timeout."""

    def __init__(self) -> None:
        self._hardware = machine.WDT(timeout=_PATIENCE_S * 1000)

    def feed(self) -> None:
        self._hardware.feed()

    def stop(self) -> None:
        """For the REPL and uploads."""
        machine.WDT(timeout=_ESP32_STOPPED_MS).feed()


class _Rp2Watchdog:
    """Its longest timeout is shorter than a slow TLS handshake, so an interrupt feeds it."""

    def __init__(self) -> None:
        self.feed()
        self._hardware = machine.WDT(timeout=_RP2_TIMEOUT_S * 1000)
        self._timer = machine.Timer(period=1000, callback=self._tick, hard=True)  # type: ignore

    def _tick(self, _: object) -> None:
        if self._credit_s:
            self._credit_s -= 1
            self._hardware.feed()

    def feed(self) -> None:
        self._credit_s = _PATIENCE_S - _RP2_TIMEOUT_S

    def stop(self) -> None:
        # machine.WDT cannot stop and the timer dies at a soft reset, so use the register's
        # bit-clearing alias, as the Pico SDK's watchdog_disable does.
        control = 0x400D8000 if "RP2350" in os.uname().machine else 0x40058000
        machine.mem32[control + 0x3000] = 1 << _RP2_ENABLE_BIT
        self._timer.deinit()


def start() -> Watchdog | _Rp2Watchdog:
    return _Rp2Watchdog() if os.uname().sysname == "rp2" else Watchdog()
