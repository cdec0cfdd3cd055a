"""The client's side of RFC 6455, for text messages."""

import os

import micropython
from micropython import const

from rawtoh.protocol.text import is_utf8

_CONTINUATION = const(0)
TEXT = const(1)
_BINARY = const(2)
CLOSE = const(8)
PING = const(9)
PONG = const(10)

_MAX_MESSAGE = const(16384)
_BUFFER_SIZE = const(512)
_MASK_POOL_SIZE = const(128)


class ProtocolError(Exception):
    """The peer broke a rule. The arguments are the close code to answer with, and why."""


def close_code(payload: memoryview) -> int:
    if not payload:
        return 1005
    code = payload[0] << 8 | payload[1] if len(payload) > 1 else 0
    if not (1000 <= code <= 1003 or 1007 <= code <= 1014 or 3000 <= code <= 4999):
        raise ProtocolError(1002, "an invalid close code")
    if not is_utf8(payload[2:]):
        raise ProtocolError(1007, "invalid UTF-8")
    return code


@micropython.viper
def _frame(opcode: int, parts: object, masks: object, mask_at: int) -> object:
    at = size = 0
    for part in parts:  # type: ignore
        size += int(len(part))
    if size > 0xFFFF:
        raise ValueError("the message is too long")
    key_at = 2 + 2 * int(size > 125)
    frame = bytearray(key_at + 4 + size)
    out = ptr8(frame)
    out[0] = 0x80 | opcode
    out[1] = 0x80 | size
    if size > 125:
        out[1] = 0xFE
        out[2] = size >> 8
        out[3] = size
    key = ptr8(masks)
    for index in range(4):
        out[key_at + index] = key[mask_at + index]
    for part in parts:  # type: ignore
        byte = ptr8(part)
        for index in range(int(len(part))):
            out[key_at + 4 + at] = byte[index] ^ key[mask_at + (at & 3)]
            at += 1
    return frame


class Sender:
    def __init__(self) -> None:
        self._masks = b""
        self._mask_at = 0

    def frame(self, opcode: int, parts: tuple) -> bytearray:
        """One masked frame, whose payload is the parts joined."""
        if not self._mask_at:
            self._masks = os.urandom(_MASK_POOL_SIZE)
            self._mask_at = _MASK_POOL_SIZE
        self._mask_at -= 4
        return _frame(opcode, parts, self._masks, self._mask_at)  # type: ignore


class Receiver:
    """Read into space(), say how much with received(), then take() until it gives 0."""

    def __init__(self) -> None:
        self._small = self._buffer = memoryview(bytearray(_BUFFER_SIZE))
        self._start = self._end = 0
        self._frame_size = 0
        self._fragments: bytearray | None = None
        self._room = _MAX_MESSAGE
        self.payload = self._small

    def space(self) -> memoryview:
        """Ends the life of `payload`. A large frame has a buffer only while it arrives."""
        self.payload = self._small
        if self._start == self._end:
            self._start = self._end = 0
            self._buffer = self._small
            return self._small
        if self._start or self._frame_size > len(self._buffer):
            begun = bytes(self._buffer[self._start : self._end])
            self._buffer = self._small
            if self._frame_size > _BUFFER_SIZE:
                try:
                    self._buffer = memoryview(bytearray(self._frame_size))
                except MemoryError:
                    raise ProtocolError(1009, "a message too big for the free memory")
            self._start, self._end = 0, len(begun)
            self._buffer[: self._end] = begun
        return self._buffer[self._end :]

    def received(self, count: int) -> None:
        self._end += count

    def take(self) -> int:
        """The opcode of the next whole message or control frame, which is now `payload`."""
        buffer = self._buffer
        while self._end - self._start >= 2:
            start = self._start
            first, size = buffer[start], buffer[start + 1]
            opcode = first & 0x7F  # a reserved bit makes it unknown
            if size > 127:
                raise ProtocolError(1002, "a masked frame")
            if opcode >= CLOSE:
                if opcode > PONG or first < 0x80 or size > 125:
                    raise ProtocolError(1002, "an invalid frame")
            elif opcode != (TEXT if self._fragments is None else _CONTINUATION):
                if opcode == _BINARY and self._fragments is None:
                    raise ProtocolError(1003, "a binary message")
                raise ProtocolError(1002, "an invalid frame")

            body = start + 2
            if size > 125:
                body += 2 if size == 126 else 8
                if body > self._end:
                    break
                size = int.from_bytes(buffer[start + 2 : body], "big")
            if opcode < CLOSE and size > self._room:
                raise ProtocolError(1009, "a message over 16 KB")
            if body + size > self._end:
                self._frame_size = body + size - start
                break

            self._frame_size = 0
            self._start = body + size
            self.payload = buffer[body : self._start]
            if opcode >= CLOSE:
                return opcode
            if first != 0x80 | TEXT and not self._completes_message(first >= 0x80):
                continue
            if not is_utf8(self.payload):
                raise ProtocolError(1007, "invalid UTF-8")
            return TEXT
        return 0

    def _completes_message(self, final: bool) -> bool:
        message = self._fragments or bytearray()
        message.extend(self.payload)
        if final:
            self.payload = memoryview(message)
            self._fragments, self._room = None, _MAX_MESSAGE
        else:
            # An empty fragment counts as a byte, or they could go on for ever.
            self._fragments = message
            self._room -= len(self.payload) or 1
        return final
