"""Text from outside: is it UTF-8, and how can it be repeated safely?"""

import micropython


@micropython.viper
def is_utf8(data: object) -> bool:
    """Stricter than bytes.decode here, which lets surrogates and overlong forms through."""
    byte = ptr8(data)
    end = int(len(data))  # type: ignore
    at = 0
    while at < end:
        lead = byte[at]
        at += 1
        if lead < 0x80:
            continue
        last = at + 1 + int(lead >= 0xE0) + int(lead >= 0xF0)
        if lead < 0xC2 or last > end:
            return False
        # The first two bytes settle the range of the code point.
        pair = lead << 8 | byte[at]
        if pair > 0xF48F or pair >> 4 == 0xF08 or pair >> 5 == 0x704 or pair >> 5 == 0x76D:
            return False  # past U+10FFFF, overlong (F0 8x; E0 8x, 9x), surrogate (ED Ax, Bx)
        while at < last:
            if byte[at] >> 6 != 2:
                return False
            at += 1
    return True


def one_line(text: object, limit: int = 160) -> str:
    """Short, and free of line breaks and terminal controls."""
    whole = str(text)
    line = "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in whole[:limit])
    return line + "..." if len(whole) > limit else line
