"""Hexadecimal and base64."""

_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def hexlify(data: bytes) -> bytes:
    return "".join([f"{byte:02x}" for byte in bytes(data)]).encode()


def unhexlify(text: bytes | str) -> bytes:
    return bytes.fromhex(text)


def b2a_base64(data: bytes, *, newline: bool = True) -> bytes:
    text = bytearray()
    for start in range(0, len(data), 3):
        group = bytes(data[start : start + 3])
        bits = int.from_bytes((group + b"\0\0")[:3], "big")
        for i in range(4):
            text.append(_DIGITS[bits >> 18 - 6 * i & 63] if i <= len(group) else ord("="))
    return bytes(text) + b"\n" * newline


def a2b_base64(text: bytes | str) -> bytes:
    data = bytearray()
    bits = count = 0
    for character in text.encode() if isinstance(text, str) else text:
        digit = _DIGITS.find(bytes((character,)))
        if digit >= 0:
            bits, count = (bits << 6 | digit) & 0xFFFF, count + 6
        if count >= 8:
            count -= 8
            data.append(bits >> count & 0xFF)
    return bytes(data)
