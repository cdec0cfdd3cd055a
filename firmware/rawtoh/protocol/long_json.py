"""Reads a message a member at a time: one that is long, broken or otherwise unusual.

A long message lies in pieces, since a worn heap has no block for all of it. This is no overlay:
a board that gets one such message tends to get a stream of them.
"""

import json

from micropython import const

from rawtoh.protocol import strict_json
from rawtoh.protocol.jsonrpc import INVALID_PARAMS, PARSE_ERROR, Message, RpcError, as_message
from rawtoh.protocol.scanner import ESCAPED, MALFORMED, TOO_COMPLEX, is_text, scan_json
from rawtoh.protocol.websocket import NOT_TEXT, ProtocolError

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_LONGEST_LIST = const(8)
_ARRAY_WEIGHT = const(4)
# The fields of a mark.
_OFFSET = const(0)
_DEPTH = const(1)
_OTHERS = const(2)
_STRINGS = const(3)


class Strings:
    """A long array of strings with no escapes, which are made only if they are asked for."""

    def __init__(self, pieces: list[bytes], start: int, end: int, count: int) -> None:
        self._span = pieces, start, end
        self._count = count

    def __len__(self) -> int:
        return self._count

    def batches(self) -> Iterator[memoryview]:
        """The array's text, cut anywhere. Every quote in it opens or closes an item."""
        pieces, start, end = self._span
        for piece in pieces:
            size = len(piece)
            if start < size and end > 0:
                yield memoryview(piece)[start if start > 0 else 0 : end]
            start -= size
            end -= size

    def __iter__(self) -> Iterator[str]:
        parts = [b""]
        for batch in self.batches():
            parts = (parts[-1] + batch).split(b'"')
            for at in range(1, len(parts) - 1, 2):
                yield parts[at].decode()
            parts[-1] = b"" if len(parts) & 1 else b'"' + parts[-1]


def _between(pieces: list[bytes], start: int, end: int) -> bytes:
    start += 1
    text = b""
    at = 0
    while end > 0:  # a `for` would take more stack than MicroPython gives without the heap
        text += pieces[at][start if start > 0 else 0 : end]
        start -= len(pieces[at])
        end -= len(pieces[at])
        at += 1
    return text


def _value(pieces: list[bytes], before: tuple, after: tuple, found: int) -> Any:
    count = after[_STRINGS] - before[_STRINGS]
    # Nothing else with so many strings weighs so little besides them, since a key weighs too.
    if (
        count > _LONGEST_LIST
        and after[_OTHERS] - before[_OTHERS] == _ARRAY_WEIGHT
        and before[_DEPTH] == 2
        and not found
    ):
        return Strings(pieces, before[_OFFSET] + 1, after[_OFFSET], count)
    text = _between(pieces, before[_OFFSET], after[_OFFSET])
    return json.loads(text) if found <= ESCAPED else strict_json.loads(text)


def read_message(pieces: list[bytes]) -> Message:
    """The id stays the bytes that it came as. A value too big to read is an RpcError."""
    marks: list[tuple] = []
    found = scan_json(pieces, marks)
    if found & MALFORMED:
        if not is_text(pieces):
            raise ProtocolError(NOT_TEXT)
        return Message(b"null", "", RpcError(PARSE_ERROR, "not valid JSON"))
    members = {}
    outer = [at for at in range(len(marks)) if marks[at][_DEPTH] == 1]
    for at in range(1, len(outer) - 1, 2):
        colon, end = marks[outer[at]], marks[outer[at + 1]]
        name = _value(pieces, marks[outer[at - 1]], colon, found)
        try:
            if name == "id":
                text = _between(pieces, colon[_OFFSET], end[_OFFSET]).strip()
                # Only a string, a number or null can be an id.
                value = text if text[0] <= 0x39 or text == b"null" else None
            elif found & TOO_COMPLEX and name not in ("jsonrpc", "method"):
                raise MemoryError
            elif name == "params" and outer[at + 1] > outer[at] + 1:
                # Only an object has marks of its own between its colon and its end.
                value = _object(pieces, marks[outer[at] + 1 : outer[at + 1]], found)
            else:
                value = _value(pieces, colon, end, found)
        except (MemoryError, ValueError):
            value = RpcError(INVALID_PARAMS, "params are too deep or too many")
        members[name] = value
    return as_message(members)


def _object(pieces: list[bytes], marks: list[tuple], found: int) -> dict[str, Any]:
    members = {}
    for at in range(1, len(marks) - 1, 2):
        name = _value(pieces, marks[at - 1], marks[at], found)
        members[name] = _value(pieces, marks[at], marks[at + 1], found)
    return members
