"""Effects. Each paints every LED of a frame (see pixels.py) from a colour and a clock.

The clock's low 16 bits are the phase within the period; the 8 above them count periods.
"""

from array import array

import micropython
from micropython import const

from .pixels import fill

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .pixels import ptr32

_NOISE = bytes((n * n * n + 7 * n + 31) * 71 % 257 & 255 for n in range(256))
_GOLDEN_TURN = const(40503)  # phases this far apart never bunch up


def blink(frame: array, count: int, color: int, clock: int) -> None:
    fill(frame, 0, count, 0 if clock & 0x8000 else color)


def wipe(frame: array, count: int, color: int, clock: int) -> None:
    edge = ((clock & 0x7FFF) * count >> 15) + 1
    clearing = clock & 0x8000
    fill(frame, 0, edge, 0 if clearing else color)
    fill(frame, edge, count, color if clearing else 0)


@micropython.viper
def breathe(frame: ptr32, count: int, color: int, clock: int) -> object:
    depth = (~clock if clock & 0x8000 else clock) >> 7 & 255
    color |= depth * depth * (768 - 2 * depth) * 7 >> 19 << 24
    while count:
        count -= 1
        frame[count] = color


@micropython.viper
def chase(frame: ptr32, count: int, color: int, clock: int) -> object:
    lit = (clock & 0xFFFF) >> 14
    while count:
        count -= 1
        frame[count] = color if count & 3 == lit else 0


@micropython.viper
def comet(frame: ptr32, count: int, color: int, clock: int) -> object:
    length = count << 8  # places are in 256ths of an LED
    head = (clock & 0xFFFF) * count >> 8
    fading = 0x10000 // (count // 4 + 1)
    while count:
        count -= 1
        behind = head - (count << 8)
        if behind < 0:
            behind += length
        shade = behind * fading >> 16
        frame[count] = color | shade << 24 if shade < 256 else 0


@micropython.viper
def fire(frame: ptr32, count: int, color: int, clock: int) -> object:
    """Each LED drifts from one random heat to the next. Green cools first, as in a flame."""
    noise = ptr8(_NOISE)
    while count:
        count -= 1
        time = clock + count * _GOLDEN_TURN >> 8
        key = noise[count & 255] + (time >> 8)
        before = noise[key & 255]
        cold = before + ((noise[key + 1 & 255] - before) * (time & 255) >> 8)
        green = (color >> 8 & 255) * (384 - cold) * 171 >> 16 << 8
        frame[count] = color & 0xFF00FF | green | cold >> 1 << 24


@micropython.viper
def rainbow(frame: ptr32, count: int, color: int, clock: int) -> object:
    step = 0x1000000 // count
    while count:
        count -= 1
        hue = ((count * step >> 8) - clock & 0xFFFF) * 3 >> 7  # 512 from a primary to the next
        ramp = hue & 255
        color = (255 - ramp) << 8 | 255 if hue & 256 else 0xFF00 | ramp
        if hue < 512:
            color <<= 8
        elif hue >= 1024:
            color = (color & 255) << 16 | color >> 8
        frame[count] = color


@micropython.viper
def sparkle(frame: ptr32, count: int, color: int, clock: int) -> object:
    """Over a faint glow, each LED flares once a period, to a random height."""
    noise = ptr8(_NOISE)
    while count:
        count -= 1
        time = clock + count * _GOLDEN_TURN >> 6
        flare = 0
        if time & 1023 < 256:
            height = noise[noise[count & 255] + (time >> 10) & 255] | 128
            flare = ((~time if time & 128 else time) & 127) * height * 7 >> 10
        frame[count] = color | (223 - flare) << 24


# Name: the function, its usual period in ms, and the shortest that stays under 3 flashes a second.
EFFECTS = {
    "blink": (blink, 750, 400),
    "breathe": (breathe, 3000, 400),
    "chase": (chase, 600, 400),
    "comet": (comet, 2000, 400),
    "fire": (fire, 250, 250),
    "rainbow": (rainbow, 5000, 1500),
    "sparkle": (sparkle, 2000, 1000),
    "wipe": (wipe, 2000, 400),
}
