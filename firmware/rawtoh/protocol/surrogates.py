"""MicroPython reads each half of a pair such as "\\ud83d\\ude00" as a character of its own."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

OVERLAY = True

_HIGH = const(0xD800)
_LOW = const(0xDC00)
_PAYLOAD = const(0x3FF)


def paired(value: Any) -> Any:
    """The value with each pair in its strings as one character, and a lone half as U+FFFD."""
    if type(value) is list:
        return [paired(item) for item in value]
    if type(value) is dict:
        return {paired(key): paired(item) for key, item in value.items()}
    if type(value) is not str:
        return value
    data = value.encode("utf-8", "surrogatepass")
    text = bytearray()
    start = 0
    while (at := data.find(b"\xed", start)) >= 0:  # the first byte of U+D000 to U+DFFF
        text.extend(data[start:at])
        first, second = _code_at(data, at), _code_at(data, at + 3)
        start = at + 3
        if first < _HIGH:
            text.extend(data[at:start])
        elif first < _LOW <= second:
            whole = 0x10000 + ((first & _PAYLOAD) << 10 | second & _PAYLOAD)
            text.append(0xF0 | whole >> 18)
            text.extend(bytes(0x80 | whole >> shift & 0x3F for shift in (12, 6, 0)))
            start += 3
        else:
            text.extend("\ufffd".encode())
    text.extend(data[start:])
    return text.decode()


def _code_at(data: bytes, at: int) -> int:
    """Of a character from U+D000 to U+DFFF, or else 0."""
    if data[at : at + 1] != b"\xed":
        return 0
    return 0xD000 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
