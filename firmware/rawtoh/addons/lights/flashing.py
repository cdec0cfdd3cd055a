"""The flash limit, after WCAG 2: no more than three general or red flashes in a second.

It follows two measures of the light on the wire, luminance and redness, for each LED of a zone and
for their mean. A turn is a swing against the last one, by WCAG's threshold or more. A turn is early
if it is the third in 14 slots of 26 ms, which is a little over a third of a second.
"""

import micropython
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .pixels import ptr32

# A zone's light: see pixels.py.
_SHOWN = const(4)
_LEDS = const(8)
_WHITE = const(9)  # the brightest that the supply allows on every LED, in 32nds of a step
_SENT_IN = const(10)  # the slot of the last frame

# Each measure has an array of marks, after these fields.
_FLASHING = const(0)  # how many LEDs have turned early
_EARLY_IN = const(1)  # the slot when one last did. A second later, all are forgiven
_TWICE_IN = const(2)  # the slot when one last turned for the second time in the window
_MEAN = const(3)
_WINDOW = const(15)
_SECOND = const(40)

# A mark, from its lowest bit: two flags, 14 bits for the level at the last peak or trough, and a
# bit for each slot with a turn.
_EARLY = const(1)
_RISING = const(2)
_FLAGS = const(3)
_NOW = const(0x2000)


@micropython.viper
def judge(
    at: int, marks: ptr32, redness: ptr32, frame: ptr32, light: ptr32, slot: int, sent: int
) -> bool:
    """Whether a frame of `at` LEDs would make their mean, or a quarter of them, flash too fast.

    `marks` are those of luminance. They are brought up to date once the frame is `sent`.
    `>> 31` asks whether a number is negative, in half the time that viper takes to compare.
    """
    count = at
    aged = (slot - light[_SENT_IN]) & 0xFFFFF
    aged = 16 + aged if aged < _WINDOW else 31
    # WCAG's tenth of the luminance, less a little for rounding, with its weights in 256ths.
    threshold = light[_WHITE] // 11
    lit = threshold << 3  # in a dark room, even the faintest light can flash
    per_red = 54
    per_green = 183
    per_blue = 19
    while True:
        # Weights for a colour's top one and two bytes, so that no channel need be masked out.
        top = per_red - (per_green << 8)
        middle = per_green - (per_blue << 8)
        keep = 0xFFFF
        flashing = marks[_FLASHING]
        if (slot - marks[_EARLY_IN]) & 0xFFFFF > _SECOND:
            keep ^= _EARLY
            flashing = 0
        # Before a frame is sent, only an LED that has turned twice of late is worth a look.
        at = _MEAN + 1
        if sent or (slot - marks[_TWICE_IN]) & 0xFFFFF < _WINDOW:
            at += count
        while at - _MEAN:
            at -= 1
            turns = marks[at] >> aged
            if not (sent or turns - 1 & turns):
                continue
            if not at - _MEAN:
                level = light[0] * per_red + light[1] * per_green + light[2] * per_blue
                level //= light[_LEDS]
            elif level := frame[at - _MEAN - 1]:
                level = (level >> 16) * top + (level >> 8) * middle + level * per_blue + lit
            if level - 1 >> 31:
                if not marks[at]:
                    continue  # dark or not red, and long since
                level = 0
            mark = marks[at] & keep
            back = (level >> 3) - (mark >> 2)
            if mark & _RISING:
                back = 0 - back
            if back >> 31:
                mark = level >> 3 << 2 | mark & _FLAGS
            elif not back - threshold >> 31:
                if turns & turns - 1:
                    flashing += ~mark & _EARLY
                    mark |= _EARLY
                    if sent:
                        marks[_EARLY_IN] = slot
                    elif at == _MEAN or flashing * 4 >= count:
                        return True
                if turns and sent:
                    marks[_TWICE_IN] = slot
                turns |= _NOW | (turns & _NOW) << 1
                mark = level >> 3 << 2 | mark & _FLAGS ^ _RISING
            if sent:
                marks[at] = turns << 16 | mark
        if sent:
            marks[_FLASHING] = flashing
        if per_green < 0:
            break
        # Then the red flash: a sixteenth of red less green less blue.
        marks = redness
        threshold = light[_WHITE] // 17
        lit = 0
        per_red = 256
        per_green = per_blue = -256
    if sent:
        light[_SENT_IN] = slot
        at = _SHOWN
        while at:
            at -= 1
            light[_SHOWN + at] = light[at]
    return False
