"""Frames, and the loops that they go through, none of which allocates.

A frame is an array with a word for each LED: 0xRRGGBB. A load is a sum of bytes on the wire:
255 is one channel of one LED, fully on.
"""

from array import array

import micropython
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:  # viper makes pointers of the buffers that callers pass
    from typing import Any

    ptr8 = Any
    ptr16 = Any
    ptr32 = array

# A strip's table: where each channel goes among an LED's bytes, and then the gamma curve.
_RED_AT = const(0)
_GREEN_AT = const(1)
_BLUE_AT = const(2)
_WHITE_AT = const(3)
_NO_WHITE = const(4)
_CURVE = const(4)

# A zone's light: an array with the sums of red, green and blue and the load in its newest frame,
# then the same for the frame that was sent last, then what flashing.py needs.
_LOAD = const(3)
_LEDS = const(8)


def words(count: int) -> array:
    """A dark frame. From a range, since making it from bytes would need the room twice."""
    frame = array("I", range(count))
    fill(frame, 0, count, 0)
    return frame


def fraction(part: int, whole: int) -> int:
    """part / whole in 65,536ths. In two steps, so that numbers below 2**20 stay small ints."""
    part <<= 10
    return part // whole << 6 | (part % whole << 6) // whole


@micropython.viper
def fill(frame: ptr32, start: int, stop: int, color: int) -> object:
    while start < stop:
        frame[start] = color
        start += 1


@micropython.viper
def copy(frame: ptr32, at: int, source: ptr32, start: int, stop: int) -> object:
    """Goes upward a word at a time, so a copy to later in the same frame repeats its start."""
    while start < stop:
        frame[at] = source[start]
        at += 1
        start += 1


@micropython.viper
def mix(count: int, frame: ptr32, other: ptr32, weight: int, others: int) -> object:
    """Take `weight` 256ths from another frame of `others` LEDs, where 1 stands for all.

    It rounds up, so what is lit stays lit.
    """
    mask = -1 if others - 1 else 0
    outer = 0xFF00FF  # red and blue are scaled together
    while count:
        count -= 1
        new = frame[count]
        old = other[count & mask]
        red_blue = (new & outer) * (256 - weight) + (old & outer) * weight + outer
        green = (new >> 8 & 255) * (256 - weight) + (old >> 8 & 255) * weight + 255
        frame[count] = red_blue >> 8 & outer | green >> 8 << 8


@micropython.viper
def tone(count: int, table: ptr8, frame: ptr32, gain: int, light: ptr32) -> int:
    """Apply gamma and a gain in 65,536ths, and add up the zone's light. Returns its load.

    A count of 1 stands for all the LEDs of the zone.
    """
    each = light[_LEDS] if count == 1 else 1
    has_white = table[_WHITE_AT] != _NO_WHITE
    reds = greens = blues = whites = 0
    while count:
        count -= 1
        color = frame[count]
        if not color:
            continue
        red = table[(color >> 16 & 255) + _CURVE] * gain >> 16
        green = table[(color >> 8 & 255) + _CURVE] * gain >> 16
        blue = table[(color & 255) + _CURVE] * gain >> 16
        if not red | green | blue and gain:
            # Too faint for the strip: the strongest channels get the lowest step.
            red = color >> 16 & 255
            green = color >> 8 & 255
            blue = color & 255
            top = red if red > green else green
            top = (top if top > blue else blue) * 3 - 1 >> 2
            red = top - red >> 8 & 1
            green = top - green >> 8 & 1
            blue = top - blue >> 8 & 1
        frame[count] = (red << 8 | green) << 8 | blue
        reds += red
        greens += green
        blues += blue
        if has_white:
            red = red if red < green else green
            whites += red if red < blue else blue
    light[0] = reds * each
    light[1] = greens * each
    light[2] = blues * each
    light[_LOAD] = (reds + greens + blues - 2 * whites) * each
    return light[_LOAD]


@micropython.viper
def pack(at: int, wire: ptr8, table: ptr8, frame: ptr32, count: int, route: ptr16) -> object:
    """Write a frame as the strip's bytes: a step of `at` apart or backward, or if 0 by `route`."""
    step = at
    at = 0 - step if step > 0 else 0 - step * count
    has_white = table[_WHITE_AT] - _NO_WHITE
    red_at = table[_RED_AT]
    green_at = table[_GREEN_AT]
    blue_at = table[_BLUE_AT]
    index = 0
    while count - index:
        at += step
        if not step:
            at = route[index]
        color = frame[index]
        index += 1
        if has_white:
            white = color & 255
            white = white if white < color >> 16 else color >> 16
            white = white if white < color >> 8 & 255 else color >> 8 & 255
            wire[at + table[_WHITE_AT]] = white
            color -= white * 0x10101
        wire[at + red_at] = color >> 16
        wire[at + green_at] = color >> 8 & 255
        wire[at + blue_at] = color & 255
