"""Paints every built-in effect, gradient and bar. Loaded with the first; with viper, it stays."""

from array import array

import micropython
from micropython import const

from .looks import Solid
from .pixels import fraction

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .pixels import ptr32
    from .zone import Zone

# A ring's fields. Places on it are in 2**-20ths of an entry.
_LENGTH = const(0)
_STEP = const(1)  # from one LED's place to the next
_SPAN = const(2)  # or from the first column's to the last
_BLUR = const(3)  # whether to blend between entries
_SCATTERED = const(4)  # whether each row of a panel differs
_COLORS = const(5)  # the entries, and the first once more


class Pattern(Solid):
    """A ring of colours that passes along the zone. effects.py fills in these fields."""

    ring: array
    period_ms: int
    start: int  # the first LED's place on the ring
    stride: int  # how far that moves in a period

    def paint(self, frame: array, zone: Zone, ms: int) -> int | None:
        _walk(self._place(ms), 0, self.ring, frame, zone.width, zone.count)

    def _place(self, ms: int) -> int:
        within = fraction(ms % self.period_ms, self.period_ms) * (self.stride >> 12) >> 4
        return (self.start + ms // self.period_ms * self.stride + within) % self.ring[_LENGTH]


@micropython.viper
def _walk(place: int, index: int, ring: ptr32, frame: ptr32, width: int, count: int) -> object:
    """Paint a row with colours from the ring, going back round it. Other rows repeat that.

    `index` starts at 0. It is a parameter because only the first two get a register.
    """
    step = ring[_STEP]
    if ring[_SCATTERED]:
        width = count
    elif not step | ring[_SPAN]:
        width = 1
    if ring[_SPAN] and width - 1:
        step = ring[_SPAN] // (width - 1)
    outer = 0xFF00FF  # red and blue are scaled together
    entry = -1
    color = blends = red_blue = green = red_blue_rise = green_rise = 0
    while index - width:
        if place >> 20 ^ entry:
            entry = place >> 20
            color = ring[entry + _COLORS]
            other = ring[entry + _COLORS + 1]
            if blends := ring[_BLUR] and other ^ color:
                red_blue = color & outer
                red_blue_rise = (other & outer) - red_blue
                red_blue <<= 8
                green = color >> 8 & 255
                green_rise = (other >> 8 & 255) - green
        if blends:
            weight = place >> 12 & 255
            color = ((weight * green_rise >> 8) + green) << 8
            color = weight * red_blue_rise + red_blue >> 8 & outer | color
        frame[index] = color
        index += 1
        place -= step
        if place >> 31:  # negative
            place += ring[_LENGTH]
    while count - index:
        frame[index] = frame[index - width]
        index += 1
