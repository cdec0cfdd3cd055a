"""Text from outside: is it UTF-8, and how can it be read and repeated safely?

MicroPython keeps for good each character that a loop or an index takes out of a str. So such text
is read as bytes, or a chat full of emoji would fill the heap.
"""

from micropython import const

from rawtoh.protocol.scanner import is_text

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator


def is_utf8(data: object) -> bool:
    """Stricter than bytes.decode here, which lets surrogates and overlong forms through."""
    return is_text((data,))


def code_points(text: str) -> Iterator[int]:
    code = to_come = 0
    for byte in text.encode():
        if to_come:
            code, to_come = code << 6 | byte & 0x3F, to_come - 1
        elif byte > 0x7F:
            to_come = 1 + (byte >= 0xE0) + (byte >= 0xF0)
            code = byte & 0x3F >> to_come
        else:
            code = byte
        if not to_come:
            yield code


def one_line(text: object, limit: int = 160) -> str:
    """Short, and free of line breaks and terminal controls."""
    whole = str(text)
    line = bytearray()
    for byte in whole[:limit].encode():
        if 0x80 <= byte < 0xA0 and line[-1] == 0xC2:
            line[-1] = 0x20
        else:
            line.append(0x20 if byte < 0x20 or byte == 0x7F else byte)
    return line.decode() + "..." * (len(whole) > limit)
