"""The date, which TLS needs and a board forgets. It never goes back past a date known good."""

import os
import time

import machine
from micropython import const

from rawtoh.protocol import http
from rawtoh.system import build, datagram, resolver, storage
from rawtoh.system.deadline import within
from rawtoh.system.exchange import exchange
from rawtoh.system.failure import Failure, describe
from rawtoh.system.radio import station
from rawtoh.system.log import log
from rawtoh.system.stream import Stream

OVERLAY = True

_SOURCE_MS = const(4000)
_DAY_S = const(86_400)
_NTP_TO_UNIX_S = 2_208_988_800
_YEAR_2100 = 4_102_444_800
_EPOCH_TO_UNIX_S = 946_684_800 if time.gmtime(0)[0] == 2000 else 0


def now() -> int:
    return int(time.time()) + _EPOCH_TO_UNIX_S


def _earliest() -> int:
    try:
        stored = storage.load_fields("clock", int, ("verified_at",))
    except ValueError:
        stored = None
    return max(build.BUILT_AT, stored["verified_at"] if stored else 0)


def set_to(unix_time: int) -> None:
    if unix_time >= _YEAR_2100:
        raise ValueError("that time is past the year 2100")
    date = time.gmtime(max(unix_time, _earliest()) - _EPOCH_TO_UNIX_S)
    machine.RTC().datetime(date[:3] + (date[6],) + date[3:6] + (0,))  # type: ignore


def is_set() -> bool:
    return now() >= _earliest()


def note_verified() -> None:
    """A certificate was in date just now. Written at most daily, to spare the flash."""
    if now() > _earliest() + _DAY_S:
        try:
            storage.save("clock", {"verified_at": now()})
        except OSError as error:
            log("clock", describe(error))


def _read_ntp(question: bytes, packet: bytes) -> int | None:
    # A server's reply (mode 4), from a clock that is set, which repeats our random stamp.
    if len(packet) < 48 or packet[0] & 7 != 4 or not packet[1] or packet[24:32] != question[40:]:
        return None
    return (int.from_bytes(packet[40:44], "big") - _NTP_TO_UNIX_S) % (1 << 32)


async def _from_ntp(host: str) -> int:
    question = b"\x23" + bytes(39) + os.urandom(8)
    return await datagram.ask(await resolver.resolve(host), 123, question, _read_ntp)


async def _from_http(host: str) -> int:
    url = http.Url("http://" + host, "http")
    stream = Stream()
    try:
        response = await exchange(stream, url, http.request("HEAD", url, {"Connection": "close"}))
    finally:
        stream.close()
    _, day, month, year, clock, _ = response.headers.get(b"date", b"").split()
    date = (int(year), b"JanFebMarAprMayJunJulAugSepOctNovDec".index(month) // 3 + 1, int(day))
    hour, minute, second = map(int, clock.split(b":"))
    return int(time.mktime(date + (hour, minute, second, 0, 0))) + _EPOCH_TO_UNIX_S  # type: ignore


async def synchronise(hub: str) -> None:
    """Ask NTP, then for the date on the hub's and the router's plain HTTP replies."""
    for ask, host in (
        (_from_ntp, "pool.ntp.org"),
        (_from_http, hub),
        (_from_http, station.ifconfig()[2]),
    ):
        try:
            return set_to(await within(_SOURCE_MS, "the request", ask(host)))
        except (Failure, ValueError, OverflowError):
            log("clock", "no date from " + host)
    # The last date known good will do until the hub renews its certificate.
    if not is_set():
        set_to(0)
