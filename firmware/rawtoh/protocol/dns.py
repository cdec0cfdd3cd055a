"""A DNS question for an IPv4 address, and its answer (RFC 1035)."""

import struct

from micropython import const

OVERLAY = True

_A = const(1)
_IN = const(1)


def question(name: str, query_id: bytes) -> bytes:
    labels = b"".join(bytes([len(label)]) + label for label in name.encode().split(b"."))
    return query_id + b"\x01\0\0\x01\0\0\0\0\0\0" + labels + struct.pack(">BHH", 0, _A, _IN)


def _after_name(packet: bytes, at: int) -> int:
    while 0 < packet[at] < 0xC0:
        at += packet[at] + 1
    return at + (2 if packet[at] else 1)


def address(asked: bytes, packet: bytes) -> str | None:
    """The address in the answer, "" if the name has none, or None if this is no answer."""
    try:
        if packet[:2] != asked[:2] or packet[2] < 0x80:
            return None
        at = 12
        for _ in range(packet[5]):
            at = _after_name(packet, at) + 4
        for _ in range(packet[7]):
            at = _after_name(packet, at) + 10
            size = packet[at - 2] << 8 | packet[at - 1]
            if packet[at - 10] << 8 | packet[at - 9] == _A and size == 4:
                return ".".join(str(packet[at + index]) for index in range(4))
            at += size
    except IndexError:
        return None
    return ""
