"""The simulator's fakes need a computer. Here it is the emulator, with a scripted hub in memory."""

import asyncio
import errno
import json
import os
import sys
import time

sleep_us = time.sleep_us
files = os
gmtime, mktime = time.gmtime, time.mktime
on_request = on_tls = print  # the script puts its probes here


def now_us() -> int:
    return time.ticks_ms() * 1000


def wall_time() -> int:
    return time.time()


def set_alarm(seconds: int) -> None:
    pass


class Tcp:
    """Accepts the upgrade and any signature, subscribes to `events` and answers pings."""

    events: list[str] = []
    latest: "Tcp"

    def __init__(self) -> None:
        self._unread = b""
        Tcp.latest = self

    def no_delay(self) -> None:
        pass

    def close(self) -> None:
        pass

    def dial(self, ip: str, port: int) -> None:
        raise OSError(errno.EINPROGRESS)

    def push(self, frame: bytes) -> None:
        self._unread += frame

    def say(self, **message: object) -> None:
        text = json.dumps(dict(message, jsonrpc="2.0")).encode()
        self.push(b"\x81\x7e" + len(text).to_bytes(2, "big") + text)

    def receive(self, buffer: bytearray) -> int | None:
        data, self._unread = self._unread[: len(buffer)], self._unread[len(buffer) :]
        buffer[: len(data)] = data
        return len(data) or None

    def transmit(self, data: bytes) -> int:
        on_request()
        if data[0] == ord("P"):
            self.push(b'HTTP/1.1 200 \nContent-Length: 19\n\n{"instance_id":"b"}')
        elif data[0] == ord("G"):
            self.push(b"HTTP/1.1 101 \nUpgrade: websocket\nConnection: upgrade\n")
            self.push(b"Sec-WebSocket-Accept: AAAA\n\n")
        elif data[0] == 0x81:
            start = 8 if data[1] == 0xFE else 6
            text = bytes(b ^ data[start - 4 + (i & 3)] for i, b in enumerate(data[start:]))
            self._answer(json.loads(text))
        return len(data)

    def _answer(self, request: dict) -> None:
        results = {"session.challenge": {"nonce": "n"}, "session.register": True, "ping": "pong"}
        if request.get("method") in results:
            self.say(id=request["id"], result=results[request["method"]])
        if request.get("method") == "session.register":
            for name in self.events:
                self.say(id=name, method="event.subscribe", params=[name])


class _Stream:
    def __init__(self, sock: Tcp) -> None:
        self.write = sock.write
        self._sock = sock

    async def drain(self) -> None:
        pass

    async def readinto(self, buffer: bytearray) -> int:
        while not (count := self._sock.readinto(buffer)):
            await asyncio.sleep_ms(20)
        return count

    async def read(self, size: int) -> bytes:
        return self._sock.read(size)


class _Missing:
    """Plays select, hashlib and tls, which the emulator's core lacks. Nothing is encrypted."""

    POLLIN = POLLOUT = PROTOCOL_TLS_CLIENT = CERT_NONE = CERT_REQUIRED = 1

    def poll(self, *_: object) -> "_Missing":
        return self

    sha1 = register = SSLContext = load_verify_locations = poll

    def wrap_socket(self, sock: Tcp, **_: object) -> Tcp:
        on_tls()
        return sock

    def digest(self) -> bytes:
        return bytes(3)


asyncio.StreamReader = _Stream
sys.modules["select"] = sys.modules["hashlib"] = sys.modules["tls"] = _Missing()
