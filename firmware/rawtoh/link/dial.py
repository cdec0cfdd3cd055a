"""Opens a connection to the hub, with the clock set if it is a secure one."""

from micropython import const

from rawtoh.protocol import http, upgrade
from rawtoh.system.exchange import exchange
from rawtoh.system.failure import Failure, OutOfDate
from rawtoh.system.stream import Stream

OVERLAY = True

_SWITCHING_PROTOCOLS = const(101)


async def _once(url: http.Url, request: bytes, wants_body: bool) -> tuple[Stream, http.Response]:
    stream = Stream()
    try:
        return stream, await exchange(stream, url, request, wants_body)
    except BaseException:
        stream.close()
        raise


async def send(url: http.Url, request: bytes, wants_body: bool) -> tuple[Stream, http.Response]:
    """The caller closes the stream."""
    if not url.secure:
        return await _once(url, request, wants_body)
    from rawtoh.system import clock

    if not clock.is_set():
        await clock.synchronise(url.host)
    try:
        opened = await _once(url, request, wants_body)
    except OutOfDate:
        # Nothing has been sent, and it may be our own date that is wrong.
        await clock.synchronise(url.host)
        opened = await _once(url, request, wants_body)
    clock.note_verified()
    return opened


async def open_websocket(url: http.Url) -> tuple[Stream, bytes]:
    """The stream, and what came on it behind the handshake."""
    headers = upgrade.request_headers()
    stream, response = await send(url, http.request("GET", url, headers), False)
    if response.status == _SWITCHING_PROTOCOLS and upgrade.is_accepted(headers, response.headers):
        return stream, response.unread
    stream.close()
    raise Failure("the hub did not accept the WebSocket (HTTP %d)" % response.status)
