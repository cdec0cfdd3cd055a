"""Every way to write a colour but the plainest, which color.py reads on its own."""

from binascii import unhexlify

from micropython import const

from rawtoh.protocol.text import code_points
from rawtoh.runtime.errors import InvalidParams, quoted

OVERLAY = True

_MAX_LENGTH = const(100)

# In order, and in pieces that a fragmented heap has room for.
_NAMES = (
    b" aliceblue#f0f8ff antiquewhite#faebd7 aqua#00ffff aquamarine#7fffd4 azure#f0ffff beige#f5f5dc"
    b" bisque#ffe4c4 black#000000 blanchedalmond#ffebcd blue#0000ff blueviolet#8a2be2 brown#a52a2a"
    b" burlywood#deb887 cadetblue#5f9ea0 chartreuse#7fff00 chocolate#d2691e coral#ff7f50"
    b" cornflowerblue#6495ed cornsilk#fff8dc crimson#dc143c cyan#00ffff darkblue#00008b",
    b" darkcyan#008b8b darkgoldenrod#b8860b darkgray#a9a9a9 darkgreen#006400 darkgrey#a9a9a9"
    b" darkkhaki#bdb76b darkmagenta#8b008b darkolivegreen#556b2f darkorange#ff8c00"
    b" darkorchid#9932cc darkred#8b0000 darksalmon#e9967a darkseagreen#8fbc8f darkslateblue#483d8b"
    b" darkslategray#2f4f4f darkslategrey#2f4f4f darkturquoise#00ced1 darkviolet#9400d3",
    b" deeppink#ff1493 deepskyblue#00bfff dimgray#696969 dimgrey#696969 dodgerblue#1e90ff"
    b" firebrick#b22222 floralwhite#fffaf0 forestgreen#228b22 fuchsia#ff00ff gainsboro#dcdcdc"
    b" ghostwhite#f8f8ff gold#ffd700 goldenrod#daa520 gray#808080 green#008000 greenyellow#adff2f"
    b" grey#808080 honeydew#f0fff0 hotpink#ff69b4 indianred#cd5c5c indigo#4b0082 ivory#fffff0",
    b" khaki#f0e68c lavender#e6e6fa lavenderblush#fff0f5 lawngreen#7cfc00 lemonchiffon#fffacd"
    b" lightblue#add8e6 lightcoral#f08080 lightcyan#e0ffff lightgoldenrodyellow#fafad2"
    b" lightgray#d3d3d3 lightgreen#90ee90 lightgrey#d3d3d3 lightpink#ffb6c1 lightsalmon#ffa07a"
    b" lightseagreen#20b2aa lightskyblue#87cefa lightslategray#778899 lightslategrey#778899",
    b" lightsteelblue#b0c4de lightyellow#ffffe0 lime#00ff00 limegreen#32cd32 linen#faf0e6"
    b" magenta#ff00ff maroon#800000 mediumaquamarine#66cdaa mediumblue#0000cd mediumorchid#ba55d3"
    b" mediumpurple#9370db mediumseagreen#3cb371 mediumslateblue#7b68ee mediumspringgreen#00fa9a"
    b" mediumturquoise#48d1cc mediumvioletred#c71585 midnightblue#191970 mintcream#f5fffa",
    b" mistyrose#ffe4e1 moccasin#ffe4b5 navajowhite#ffdead navy#000080 off#000000 oldlace#fdf5e6"
    b" olive#808000 olivedrab#6b8e23 orange#ffa500 orangered#ff4500 orchid#da70d6"
    b" palegoldenrod#eee8aa palegreen#98fb98 paleturquoise#afeeee palevioletred#db7093"
    b" papayawhip#ffefd5 peachpuff#ffdab9 peru#cd853f pink#ffc0cb plum#dda0dd powderblue#b0e0e6",
    b" purple#800080 rebeccapurple#663399 red#ff0000 rosybrown#bc8f8f royalblue#4169e1"
    b" saddlebrown#8b4513 salmon#fa8072 sandybrown#f4a460 seagreen#2e8b57 seashell#fff5ee"
    b" sienna#a0522d silver#c0c0c0 skyblue#87ceeb slateblue#6a5acd slategray#708090"
    b" slategrey#708090 snow#fffafa springgreen#00ff7f steelblue#4682b4 tan#d2b48c teal#008080",
    b" thistle#d8bfd8 tomato#ff6347 transparent#000000 turquoise#40e0d0 violet#ee82ee wheat#f5deb3"
    b" white#ffffff whitesmoke#f5f5f5 yellow#ffff00 yellowgreen#9acd32",
)

# First and last code points of what chat clients slip in to get past duplicate filters.
_INVISIBLE = (
    0xAD, 0xAD, 0x34F, 0x34F, 0x180E, 0x180E, 0x200B, 0x200F, 0x202A, 0x202E, 0x2060, 0x206F,
    0x2800, 0x2800, 0x3164, 0x3164, 0xFE00, 0xFE0F, 0xFEFF, 0xFEFF, 0xE0000, 0xE0FFF,
)  # fmt: skip
_WIDE_SPACES = (0xA0, 0x2009, 0x202F, 0x3000)
_QUOTES = (0x2018, 0x2019, 0x201C, 0x201D, 0x201E, 0xAB, 0xBB)
_WHITES = {b"warmwhite": b"3000k", b"coolwhite": b"6500k"}


def read(text: str) -> int:
    try:
        if len(text) > _MAX_LENGTH:
            raise ValueError
        data = text.encode()
        if len(data) != len(text):
            data = b"".join(map(_visible, code_points(text)))
        return _spelled(data.lower().strip().rstrip(b"!.\"'` ").lstrip(b"\"'` "))
    except ValueError:
        raise InvalidParams("%s is not a color; try red, #ff8800 or 255,0,128" % quoted(text))


def _visible(code: int) -> bytes:
    if code < 0x80:
        return bytes((code,))
    for at in range(0, len(_INVISIBLE), 2):
        if _INVISIBLE[at] <= code <= _INVISIBLE[at + 1]:
            return b""
    if code in _QUOTES:
        return b'"'
    if code in _WIDE_SPACES:
        return b" "
    raise ValueError


def _spelled(text: bytes) -> int:
    color = _plain_numbers(text[4:-1] if text[:4] + text[-1:] == b"rgb()" else text)
    if color is not None:
        return color
    word = text.replace(b" ", b"")
    parts = word.replace(b"_", b"-").split(b"-")
    name = b"".join(parts) if all(parts) else word
    if digits := _named(name):
        return _from_hex(digits)
    word = _WHITES.get(name, word)
    if word.endswith(b"k"):
        from .css import temperature

        return temperature(word[:-1])
    if text[:1] + text[-1:] in (b"[]", b"()"):
        text = b"rgb(%s)" % text[1:-1]
    elif (b"," in text or b" " in text) and text[:1].isdigit():
        text = b"rgb(%s)" % text
    if text.endswith(b")"):
        from .css import function

        return function(text[:-1])
    if not text.startswith(b"#"):
        return _from_hex(text[2:] if text.startswith(b"0x") else text)
    digits = text[1:]
    if len(digits) in (3, 4):
        digits = bytes(digit for digit in digits for _ in "12")
    if len(digits) != 8:
        return _from_hex(digits)
    color, opacity = _from_hex(digits[:6]), _from_hex(digits[2:]) & 255
    return sum(((color >> at & 255) * opacity + 127) // 255 << at for at in (0, 8, 16))


def _plain_numbers(text: bytes) -> int | None:
    """Scripts send `255,0,128` by the hundred, which css.py would take far longer over."""
    parts = text.split(b",")
    if len(parts) != 3:
        return None
    color = 0
    for part in parts:
        digits = part.strip()
        if len(digits) > 3 or not digits.isdigit():
            return None
        color = color << 8 | min(int(digits), 255)
    return color


def _from_hex(digits: bytes) -> int:
    rgb = unhexlify(digits)  # MicroPython's skips spaces
    if len(rgb) != 3 or len(digits) != 6:
        raise ValueError
    return int.from_bytes(rgb, "big")


def _named(name: bytes) -> bytes | None:
    """Its hex digits."""
    entry = b" %s#" % name
    for names in reversed(_NAMES):
        if names[: len(entry)] <= entry:
            at = names.find(entry)
            return None if at < 0 else names[at + len(entry) : at + len(entry) + 6]
    return None
