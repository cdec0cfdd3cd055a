"""RFC 8259 on top of MicroPython's json, which reads `[1,2}` and writes `nan`.

One pass checks the grammar and weighs the text before any of it reaches the heap.
"""

import json
from array import array

import micropython
from micropython import const

from rawtoh.protocol.text import is_utf8

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    Text = bytes | bytearray | memoryview

MALFORMED = const(1)
TOO_COMPLEX = const(2)
_HAS_ESCAPES = const(4)

_MAX_DEPTH = const(16)
_MAX_NUMBER_LENGTH = const(40)
# Room for a colour for each of 1,000 LEDs. An array or object weighs as much as four values.
_MAX_WEIGHT = const(1100)

_VALUE = const(1)
_KEY = const(2)
_COLON = const(4)
_COMMA = const(8)
_END_ARRAY = const(16)
_END_OBJECT = const(32)
_ANYTHING = const(63)

_MAX_MEMBERS = const(6)
# Start and end of the value of each member that the last scan was asked to find.
spans = array("H", [0] * (2 * _MAX_MEMBERS + 2))


@micropython.viper
def word_number(text: object, start: int, end: int, words: object) -> int:
    """Which of `words`, each followed by a space, text[start:end] is: from 1, or 0 for none."""
    have = ptr8(text)
    want = ptr8(words)
    number = 1
    at = start
    for index in range(int(len(words))):  # type: ignore
        if want[index] == 0x20:
            if at == end:
                return number
            number += 1
            at = start
        elif at < end and have[at] == want[index]:
            at += 1
        else:
            at = end + 1
    return 0


@micropython.viper
def _number_end(text: object, at: int, end: int) -> int:
    """Where the number at `at` ends, or 0 if there is none."""
    byte = ptr8(text)
    at += int(byte[at] == 0x2D)  # -
    part = 0  # integer, fraction, exponent
    while True:
        first = at
        while at < end and byte[at] >= 0x30 and byte[at] <= 0x39:
            at += 1
        if at == first or (part == 0 and byte[first] == 0x30 and at > first + 1):
            return 0
        if at + 1 >= end:
            return at
        if part == 0 and byte[at] == 0x2E:  # .
            part = 1
        elif part < 2 and byte[at] | 0x20 == 0x65:  # e E
            part = 2
            at += int(byte[at + 1] == 0x2B or byte[at + 1] == 0x2D)  # + -
        else:
            return at
        at += 1


@micropython.viper
def _scan(text: object, members: object) -> int:
    at = 0  # viper keeps its first three locals in registers
    byte = ptr8(text)
    end = int(len(text))  # type: ignore
    span = ptr16(spans)
    for slot in range(2 * _MAX_MEMBERS + 2):
        span[slot] = 0
    slot = flags = weight = depth = 0
    objects = 0  # a bit for each open bracket, set for {
    allowed = _VALUE
    while at < end:
        start = at
        char = byte[at]
        at += 1
        token = _VALUE
        following = 0  # stays 0 when a value ends here
        level = depth
        if char == 0x22:  # "
            while at < end and byte[at] != 0x22 and byte[at] >= 0x20:
                if byte[at] == 0x5C:  # backslash
                    flags |= _HAS_ESCAPES
                    at += 1
                at += 1
            if at >= end or byte[at] != 0x22:
                return MALFORMED
            at += 1
            if allowed & _KEY:
                token = _KEY
                following = _COLON
                if depth == 1:
                    slot = 2 * int(word_number(text, start + 1, at - 1, members))
        elif char == 0x3A:  # :
            token = _COLON
            following = _VALUE
        elif char == 0x2C:  # ,
            token = _COMMA
            following = _VALUE << (objects & 1)
        elif char == 0x20 or char == 0x0A or char == 0x0D or char == 0x09:
            continue
        elif char | 0x20 == 0x7B:  # [ {
            curly = char >> 5 & 1
            following = (_VALUE | _END_ARRAY) << curly
            if depth < _MAX_DEPTH:
                objects = objects << 1 | curly
            depth += 1
            weight += 3
        elif char | 0x20 == 0x7D:  # ] }
            token = _END_ARRAY << (char >> 5 & 1)
            depth -= 1
            if depth < _MAX_DEPTH:
                objects >>= 1
        elif char >= 0x61:
            while at < end and byte[at] >= 0x61 and byte[at] <= 0x7A:
                at += 1
            if not word_number(text, start, at, b"true false null "):
                return MALFORMED
        else:
            at = int(_number_end(text, start, end))
            if at == 0:
                return MALFORMED
            if at - start > _MAX_NUMBER_LENGTH:
                flags |= TOO_COMPLEX

        if allowed & token == 0:
            return MALFORMED
        if token <= _KEY:
            weight += 1
        if level == 1 and token == _VALUE:
            span[slot] = start
        allowed = following
        if depth > _MAX_DEPTH:
            # Refused already; go on only to find the members that follow.
            flags |= TOO_COMPLEX
            allowed = _ANYTHING
        elif following == 0 and depth > 0:
            allowed = _COMMA | _END_ARRAY << (objects & 1)
            if depth == 1:
                span[slot + 1] = at
    if allowed:
        return MALFORMED
    if weight > _MAX_WEIGHT:
        flags |= TOO_COMPLEX
    return flags


def _mend_escape(match: Any) -> bytes:
    """MicroPython would turn each half of a surrogate pair into invalid UTF-8."""
    escape = match.group(0)
    if len(escape) == 2 and escape[1:] in b'"\\/bfnrt':
        return escape
    digits = escape[2:6] + escape[8:]
    if not digits or digits.lower().strip(b"0123456789abcdef"):
        raise ValueError("not valid JSON")
    code = int(digits[:4], 16)
    if len(digits) == 8:
        return chr(0x10000 + ((code & 0x3FF) << 10 | int(digits[4:], 16) & 0x3FF)).encode()
    return b"\\ufffd" if 0xD800 <= code <= 0xDFFF else escape


def scan(text: Text, members: bytes = b"") -> tuple[Text, int]:
    """Return the text, fit for json.loads, and whether it is TOO_COMPLEX. Fills `spans`."""
    flags = _scan(text, members)
    if flags & _HAS_ESCAPES:
        import re

        escape = rb"\\(u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.?)"
        text = re.sub(escape, _mend_escape, bytes(text))
        flags = _scan(text, members)
    if flags & MALFORMED:
        raise ValueError("not valid JSON")
    return text, flags & TOO_COMPLEX


def loads(text: Text) -> Any:
    text, too_complex = scan(text)
    if too_complex:
        raise ValueError("the JSON is too deep or has too many values")
    return json.loads(text)  # type: ignore


def dumps(value: object) -> bytes:
    text = json.dumps(value).encode()
    if _scan(text, b"") & MALFORMED or not is_utf8(text):
        raise ValueError("this value has no JSON form")
    return text
