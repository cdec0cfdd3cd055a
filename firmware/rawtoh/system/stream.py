"""A TCP or TLS connection with one writer. After any timeout it is only fit to be closed."""

import asyncio
import errno
import gc
import select
import socket

from micropython import const

from rawtoh.protocol.http import Response, Url
from rawtoh.system import resolver, tls
from rawtoh.system.failure import Failure, within

_CONNECT_MS = const(10_000)
# A P-384 handshake can take a Pico W many seconds.
_HANDSHAKE_MS = const(30_000)
_REPLY_MS = const(15_000)


class Stream:
    def __init__(self) -> None:
        gc.collect()  # TLS needs 16 KB in one piece
        self._tcp = self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
        self._stream = asyncio.StreamReader(self._socket)  # type: ignore
        self._backlog: list[bytes | bytearray] = []
        self._write_error: OSError | None = None
        self._needs_flush = asyncio.Event()
        self.backlog_size = 0

    async def exchange(self, url: Url, request: bytes, wants_body: bool = False) -> Response:
        """Connect, send one HTTP request and read the reply."""
        ip = await resolver.resolve(url.host)
        await within(_CONNECT_MS, "connecting to " + url.authority, self._connect(ip, url.port))
        step = ("TLS with " if url.secure else "connecting to ") + url.authority
        try:
            await within(_HANDSHAKE_MS, step, self._start(url, request))
        except ValueError as error:
            raise tls.CertificateRefused(url.host, error)
        try:
            step = "waiting for " + url.authority
            return await within(_REPLY_MS, step, self._read_response(wants_body))
        except ValueError as error:
            raise Failure("%s: %s" % (url.authority, error), "check the address and its scheme")

    async def _connect(self, ip: str, port: int) -> None:
        self._tcp.setblocking(False)
        self._tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # type: ignore
        try:
            self._tcp.connect(socket.getaddrinfo(ip, port)[0][-1])
        except OSError as error:
            if error.errno != errno.EINPROGRESS:
                raise
        poller = select.poll()
        poller.register(self._tcp, select.POLLOUT)
        while not poller.poll(0):
            await asyncio.sleep_ms(5)

    async def _start(self, url: Url, request: bytes) -> None:
        if url.secure:
            self._socket = tls.wrap(self._tcp, url.host)
            self._stream = asyncio.StreamReader(self._socket)  # type: ignore
        await self._write(request)

    async def _read_response(self, wants_body: bool) -> Response:
        response = Response(wants_body)
        while not response.feed(await self._stream.read(256)):  # type: ignore
            pass
        return response

    async def _write(self, data: bytes | bytearray) -> None:
        self._stream.write(data)  # type: ignore
        await self._stream.drain()  # type: ignore

    def readinto(self, buffer: memoryview):  # noqa: ANN201
        """Await it for a count: 0 at the end of the stream, None if nothing came after all."""
        return self._stream.readinto(buffer)

    def send(self, data: bytes | bytearray) -> None:
        """Never waits and never raises: what the socket does not take is left to keep_flushed."""
        if self._write_error:
            return
        if not self._backlog:
            try:
                written = self._socket.write(data) or 0
                if written == len(data):
                    return
                data = data[written:]
            except OSError as error:
                self._write_error = error
        # Kept apart, since TLS must be offered the very same bytes after a short write.
        self._backlog.append(data)
        self.backlog_size += len(data)
        self._needs_flush.set()

    async def keep_flushed(self) -> None:
        while True:
            await self._needs_flush.wait()  # type: ignore
            if self._write_error:
                await asyncio.sleep_ms(50)  # the reader may yet find a close code that says why
                raise self._write_error
            while self._backlog:
                await self._write(self._backlog[0])
                self.backlog_size -= len(self._backlog.pop(0))
            self._needs_flush.clear()

    def close(self) -> None:
        self._socket.close()
        self._tcp.close()  # a failed handshake lets go of it without closing it
