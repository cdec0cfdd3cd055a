"""A zone of the strip, and the look that it or an alert shows."""

from array import array

from micropython import const

from .effects import EFFECTS
from .pixels import copy, dim, encode, fill, flashes, fraction, mix, words

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .alerts import Alert

_HEAD_START_MS = const(24)  # so that a transition's first frame already differs, even after gamma


class Look:
    """`kind` is "solid", "pixels", "progress" or the name of an effect."""

    # Only the kind that uses one of these sets it.
    pixels: array | None = None
    background = 0
    progress = 0.0

    def __init__(self) -> None:
        self.kind = "solid"
        self.color = self.period = self.age = 0

    def set(self, kind: str, color: int, period: int | None = None) -> None:
        effect = EFFECTS.get(kind)
        period = max(period or effect[1], effect[2]) if effect else 0
        if kind != self.kind or period != self.period:
            self.age = 0  # otherwise a repeated call would make the effect jump
        self.kind = kind
        self.color = color
        self.period = period
        if self.pixels:
            self.pixels = None

    def advance(self, ms: int) -> None:
        if self.period:
            self.age = (self.age + ms) % (self.period << 8)

    def paint(self, frame: array) -> None:
        if self.period:
            clock = self.age // self.period << 16 | fraction(self.age % self.period, self.period)
            EFFECTS[self.kind][0](frame, len(frame), self.color, clock)
        elif self.pixels:
            copy(frame, 0, self.pixels, 0, len(frame))
        else:
            fill(frame, 0, len(frame), self.color)
            if self.kind == "progress" and self.progress < 1:
                self._paint_rest(frame, len(frame))

    def _paint_rest(self, frame: array, count: int) -> None:
        """Any progress shows, and only all of it fills the bar."""
        lit = min(max(1, int(self.progress * count + 0.5)), count - 1) if self.progress else 0
        fill(frame, lit, count, self.background)
        if count == 1 and self.progress:
            frame[0] = ((self.color & 0xFEFEFE) + (self.background & 0xFEFEFE)) >> 1

    def describe(self, **state: Any) -> Any:
        state["look"] = self.kind
        if self.kind != "pixels":
            state["color"] = "#%06x" % self.color
        if self.kind == "solid" and not self.color:
            state["look"] = "off"
        if self.period:
            state["period_ms"] = self.period
        if self.kind == "progress":
            state["background"] = "#%06x" % self.background
            state["progress"] = self.progress
        return state


class Zone:
    """Its frames run from its own first LED, whichever way that lies on the strip."""

    def __init__(
        self, name: str, settings: dict, wire: bytearray, width: int, table: bytes
    ) -> None:
        self.name = name
        self.start = start = settings["start"]
        self.count = count = settings["count"]
        self.reserved = settings["reserved"]
        self._wire = memoryview(wire)[width * start :]
        self._step = -width if settings["reversed"] else width
        self._table = table
        self.look = Look()
        self.alert: Alert | None = None
        self.set_brightness(100)
        self.frame = words(count)
        self._marks = array("H", bytes(4 * count))  # of the flash limit
        self._before = words(count)
        self.load = self._load_before = self.fade_left = self._fade_ms = 0

    def set_brightness(self, percent: float) -> None:
        self.brightness = percent
        self._level = -int(percent * -255 // 100)

    def set_pixels(self, start: int, colors: array) -> None:
        """Lay colours from `start` on, which may be outside the zone. Other LEDs keep theirs."""
        first, stop = max(0, start), min(start + len(colors), self.count)
        if first >= stop:
            return
        pixels = colors
        if start or len(colors) != self.count:
            pixels = self.look.pixels or words(self.count)
            self.look.paint(pixels)
            copy(pixels, first, colors, first - start, stop - start)
        self.look.set("pixels", 0)
        self.look.pixels = pixels
        self.fade_left = 0

    def describe(self) -> Any:
        return self.look.describe(
            name=self.name,
            start=self.start,
            count=self.count,
            reserved=self.reserved,
            brightness=self.brightness,
        )

    def fade(self, ms: int) -> None:
        """Go from the last frame to whatever is painted next, in this time."""
        self._fade_ms = ms
        self.fade_left = max(0, ms - _HEAD_START_MS)
        if ms:
            copy(self._before, 0, self.frame, 0, self.count)
            self._load_before = self.load

    def paint(self) -> None:
        (self.alert or self.look).paint(self.frame)
        dim(self.frame, self.count, self._level)

    def encode(self, gain: int, skip: int) -> int:
        return encode(self.frame, self._wire, self.count, self._step, self._table, gain, skip)

    def flashes_early(self, side: int, ticks: int) -> bool:
        return flashes(self.frame, self._marks, self.count, side, ticks) * 4 >= self.count

    def blend(self, load: int) -> int:
        """Apply the transition to the frame and to its load on the supply.

        The current limit goes by this straight line between two loads. By the frame's own, it
        would cancel out most of a fade from white, which would then seem to start late.
        """
        if self.fade_left:
            weight = 256 - (self.fade_left << 8) // self._fade_ms
            mix(self.frame, self.count, self._before, weight)
            load = (load * weight + self._load_before * (256 - weight)) >> 8
        self.load = load
        return load
