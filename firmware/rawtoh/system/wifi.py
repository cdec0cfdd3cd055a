"""The radio, behind one behaviour for the ESP32 and rp2 ports."""

import asyncio

import network
from micropython import const

from rawtoh.system.failure import Failure

_JOIN_MS = const(20_000)
_POLL_MS = const(100)

_wlan = network.WLAN(network.WLAN.IF_STA)  # type: ignore


def is_up() -> bool:
    return _wlan.isconnected()


def addresses() -> tuple[str, str, str, str]:
    """Ours, the netmask, the router's and the name server's."""
    return _wlan.ifconfig()  # type: ignore


def signal_dbm() -> int | None:
    return _wlan.status("rssi") if is_up() else None  # type: ignore


def power_off() -> None:
    if _wlan.active():
        _wlan.disconnect()
        _wlan.active(False)
        if hasattr(_wlan, "deinit"):
            _wlan.deinit()  # without it the Pico's radio chip stays powered


def scan() -> list[tuple]:
    """Blocks for a few seconds."""
    if not is_up():
        power_off()  # an ESP32 that is still trying to join refuses to scan
        _wlan.active(True)
    return _wlan.scan()


async def join(name: str, password: str) -> None:
    # From a cold radio: a second connect raises, or passes on the strength of the first.
    power_off()
    await asyncio.sleep_ms(_POLL_MS)
    _wlan.active(True)
    _wlan.config(pm=_wlan.PM_NONE)
    _wlan.connect(name, password)
    unseen = False
    for _ in range(_JOIN_MS // _POLL_MS):
        if is_up():
            return
        status = _wlan.status()
        if status == network.STAT_WRONG_PASSWORD:
            power_off()
            raise Failure("Wi-Fi refused the password", "check it and use the wifi command again")
        unseen = status == network.STAT_NO_AP_FOUND
        if unseen:
            break
        await asyncio.sleep_ms(_POLL_MS)
    power_off()
    if unseen:
        raise Failure(
            "the Wi-Fi network was not found",
            "check its name and that it is on 2.4 GHz, since boards cannot see 5 GHz",
        )
    raise Failure("Wi-Fi did not let the board in", "check the password and the signal")


async def fail_when_lost() -> None:
    while is_up():
        await asyncio.sleep_ms(1000)
    raise Failure("Wi-Fi was lost", "check the router and the signal")
