"""Colours given as numbers: CSS's rgb() and hsl(), and kelvins. Else a ValueError."""

OVERLAY = True

# The colour of a black body: hundreds of kelvins, then red, green and blue.
_GLOWS = (
    b"\x0a\xff\x38\x00\x0f\xff\x6d\x00\x13\xff\x83\x00\x19\xff\xa1\x48\x1e\xff\xb4\x6b"
    b"\x28\xff\xd1\xa3\x32\xff\xe4\xce\x41\xff\xf9\xfd\x50\xe3\xe9\xff\x64\xcc\xdb\xff"
    b"\x78\xbf\xd3\xff"
)


def temperature(digits: bytes) -> int:
    kelvin = _number(digits.replace(b",", b""))
    for at in range(4, len(_GLOWS), 4):
        (low, *warmer), (high, *cooler) = _GLOWS[at - 4 : at], _GLOWS[at : at + 4]
        if 100 * low <= kelvin <= 100 * high:
            part = (kelvin - 100 * low) / (100 * (high - low))
            return _pack([(a + (b - a) * part) / 255 for a, b in zip(warmer, cooler)], 1)
    raise ValueError


def function(call: bytes) -> int:
    """The colour of a call without its closing bracket."""
    name, arguments = call.split(b"(")
    name = name.strip()
    words = arguments.replace(b",", b" ").replace(b"/", b" ").split()
    opacity = _share(words.pop(), 1) if len(words) == 4 else 1
    first, second, third = words
    if name in (b"rgb", b"rgba"):
        return _pack([_share(word, 255) for word in words], opacity)
    if name not in (b"hsl", b"hsla"):
        raise ValueError
    hour = _turns(first) * 12
    light = _share(third, 100)
    reach = _share(second, 100) * min(light, 1 - light)
    # Each channel is strongest within two hours of its own place on the colour wheel.
    distances = [abs((hour - place + 6) % 12 - 6) for place in (0, 4, 8)]
    return _pack([light + reach * max(-1, min(3 - away, 1)) for away in distances], opacity)


def _turns(word: bytes) -> float:
    for unit, circle in (b"deg", 360), (b"grad", 400), (b"rad", 6.2831853), (b"turn", 1):
        if word.endswith(unit):
            return _number(word[: -len(unit)]) / circle
    return _number(word) / 360


def _share(word: bytes, whole: int) -> float:
    """0 to 1, from a percentage or from a number out of `whole`."""
    if word.endswith(b"%"):
        word, whole = word[:-1], 100
    return max(0, min(_number(word) / whole, 1))


def _number(word: bytes) -> float:
    if len(word) < 7 and word.isdigit():
        return int(word)
    if word == b"none":
        return 0
    # float() alone would take "nan" and "1_0", and on MicroPython "." and "e1" too.
    if word.strip(b"0123456789+-.e") or not word.lstrip(b"+-.")[:1].isdigit():
        raise ValueError
    number = float(word)
    if not abs(number) < 1e6:
        raise ValueError
    return number


def _pack(channels: list[float], opacity: float) -> int:
    color = 0
    for channel in channels:
        color = color << 8 | int(channel * opacity * 255 + 0.5)
    return color
