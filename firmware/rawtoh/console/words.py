"""Splits a console line into words. Double quotes and backslashes protect any character."""

OVERLAY = True


def split(line: bytes, most: int) -> tuple[list[str], bytes]:
    """Up to `most` words, and the rest of the line as it was typed."""
    words = []
    word: bytearray | None = None
    quoted = escaped = False
    for at, byte in enumerate(line):
        if byte == 0x20 and not (quoted or escaped):
            if word is not None:
                words.append(word.decode())
                word = None
            continue
        if word is None:
            if len(words) == most:
                return words, line[at:].rstrip()
            word = bytearray()
        if escaped or (byte != 0x5C and byte != 0x22):
            word.append(byte)
            escaped = False
        elif byte == 0x22:
            quoted = not quoted
        else:
            escaped = True
    if quoted:
        raise ValueError('a quote is not closed; write \\" for a quote itself')
    if escaped:
        raise ValueError("the line ends in a backslash; write \\\\ for a backslash itself")
    if word is not None:
        words.append(word.decode())
    return words, b""
