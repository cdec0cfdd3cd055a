"""Sockets that work only while the fake Wi-Fi does. DNS and NTP never leave the process."""

import errno
import struct

import desktop
import network
import world

AF_INET = 2
SOCK_STREAM = 1
SOCK_DGRAM = 2
IPPROTO_TCP = 6
TCP_NODELAY = 64  # lwIP's number, which is not the desktop's

_TIME_SERVER = "192.0.2.123"


def _lookup(name: str) -> bytes:
    known = _TIME_SERVER if name.endswith("ntp.org") else world.hosts.get(name)
    try:
        return bytes(map(int, known.split("."))) if known else desktop.lookup(name)
    except OSError:
        return b""


def getaddrinfo(host: str, port: int, *_: int) -> list[tuple]:
    if not host.replace(".", "").isdigit():
        answers = world.dns_up and network.station.isconnected()
        world.block(20_000 if answers else 14_000_000)
        host = ".".join(map(str, _lookup(host))) if answers else ""
        if not host:
            raise OSError(-202, "")
    return [(AF_INET, SOCK_STREAM, 0, "", (host, port))]


def _require_wifi() -> None:
    if not network.station.isconnected():
        raise OSError(errno.EHOSTUNREACH, "")


class _Tcp(desktop.Tcp):
    def __init__(self) -> None:
        super().__init__()
        self._association = world.association
        self._counted = True
        world.open_sockets += 1

    def setblocking(self, blocking: bool) -> None:
        if blocking:
            raise NotImplementedError("only non-blocking sockets are simulated")

    def setsockopt(self, level: int, option: int, value: int) -> None:
        if (level, option, value) == (IPPROTO_TCP, TCP_NODELAY, 1):
            self.no_delay()

    def connect(self, address: tuple[str, int]) -> None:
        _require_wifi()
        if address in world.routes:
            address = ("127.0.0.1", world.routes[address])
        elif address[0].startswith("192.0.2."):
            raise OSError(errno.ECONNRESET, "")
        self.dial(*address)

    def _cut_off(self) -> bool:
        return self._association != world.association or world.radio_wedged

    def readinto(self, buffer: bytearray) -> int | None:
        if len(buffer) > world.most_per_read:
            buffer = memoryview(buffer)[: world.most_per_read]  # type: ignore
        count = self.receive(buffer)
        return None if count and self._cut_off() else count

    def read(self, size: int) -> bytes | None:
        buffer = bytearray(size)
        count = self.readinto(buffer)
        return None if count is None else bytes(buffer[:count])

    def write(self, data: bytes) -> int | None:
        if self._cut_off():
            return len(data)
        if len(data) > world.most_per_write:
            data = data[: world.most_per_write]
        return self.transmit(data)

    def close(self) -> None:
        world.open_sockets -= self._counted
        self._counted = False
        super().close()


def _dns_answer(question: bytes) -> bytes:
    labels, at = [], 12
    while question[at]:
        labels.append(question[at + 1 : at + 1 + question[at]].decode())
        at += 1 + question[at]
    address = _lookup(".".join(labels))
    head = question[:2] + struct.pack(">HHHI", 0x8180 if address else 0x8183, 1, bool(address), 0)
    record = struct.pack(">HHHIH", 0xC00C, 1, 1, 60, 4) + address if address else b""
    return head + question[12:] + record


def _ntp_answer(question: bytes) -> bytes:
    stamp = struct.pack(">II", (desktop.wall_time() + world.ntp_error_s + 2208988800) % 2**32, 0)
    return b"\x24\x02" + bytes(22) + question[40:48] + stamp + stamp


class _Udp:
    def __init__(self) -> None:
        self._answers: list[bytes] = []
        world.open_sockets += 1

    def setblocking(self, blocking: bool) -> None:
        pass

    def sendto(self, question: bytes, address: tuple[str, int]) -> None:
        world.datagrams += 1
        _require_wifi()
        if world.radio_wedged:
            return
        if address in ((network.ROUTER, 53), ("224.0.0.251", 5353)) and world.dns_up:
            self._answers.append(_dns_answer(question))
        elif address == (_TIME_SERVER, 123) and world.ntp_up:
            self._answers.append(_ntp_answer(question))

    def recv(self, size: int) -> bytes:
        if not self._answers:
            raise OSError(errno.EAGAIN, "")
        return self._answers.pop(0)[:size]

    def close(self) -> None:
        world.open_sockets -= 1


def socket(family: int = AF_INET, kind: int = SOCK_STREAM, protocol: int = 0) -> _Tcp | _Udp:
    return _Tcp() if kind == SOCK_STREAM else _Udp()
