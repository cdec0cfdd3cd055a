"""What the fakes need of the computer they run on. This is MicroPython's side."""

import asyncio
import io

import ffi
import uos as os
import uselect
import usocket
import utime

_POLL = 3
_CLOSE = 4
_GET_FILENO = 10

_libc = ffi.open(None)
# Ends the process with SIGALRM even if the interpreter is stuck.
set_alarm = _libc.func("I", "alarm", "I")
exit_now = _libc.func("v", "_exit", "i")

now_us = utime.ticks_us
sleep_us = utime.sleep_us
gmtime = utime.gmtime
mktime = utime.mktime
files = os


def wall_time() -> int:
    return int(utime.time())


def reset() -> None:
    exit_now(100)


def lookup(name: str) -> bytes:
    return bytes(usocket.getaddrinfo(name, 0, usocket.AF_INET)[0][-1][4:8])


class Tcp(io.IOBase):
    """A non-blocking socket that asyncio can poll and that tls can wrap."""

    def __init__(self) -> None:
        self._raw = usocket.socket()
        self._raw.setblocking(False)
        self._poller = uselect.poll()
        self._closed = False

    def no_delay(self) -> None:
        self._raw.setsockopt(6, 1, 1)

    def dial(self, ip: str, port: int) -> None:
        self._raw.connect(usocket.getaddrinfo(ip, port)[0][-1])

    def receive(self, buffer: bytearray) -> int | None:
        return self._raw.readinto(buffer)

    def transmit(self, data: bytes) -> int | None:
        return self._raw.write(data)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._raw.close()

    def ioctl(self, request: int, argument: int) -> int:
        if request == _GET_FILENO:
            return self._raw.fileno()
        if request == _CLOSE:
            self.close()
        elif request == _POLL:
            self._poller.register(self._raw, argument)
            for _, events in self._poller.ipoll(0):
                return events
        return 0


class _Flag(asyncio.Event):
    """The real one makes this port poll every millisecond. Fake interrupts come from a task."""

    async def wait(self) -> None:
        await super().wait()
        self.clear()


asyncio.ThreadSafeFlag = _Flag
