"""A line of text as a look for the lights.

Painting keeps its locals and stack within 11 words, since MicroPython takes more from the heap.
"""

import micropython
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from array import array

    from rawtoh.addons.lights.pixels import ptr8, ptr32
    from rawtoh.addons.lights.zone import Zone

LETTER_ROWS = const(7)  # an eighth holds only tails
FIRST_CODE = const(32)

_GLYPH_BYTES = const(6)  # its width, then its columns
_COLUMN_MS = const(50)
_STANDING_MS = const(3000)
_PEAK_SAMPLES = const(32)
_UNPAINTED = const(1)  # as a cycle: it may move, for all that is known before it meets a zone


class Font:
    """The host packs it from letters.font, and folding.py reads it."""

    alphabet: str  # by code, from FIRST_CODE to the placeholder
    glyphs: bytes


@micropython.viper
def draw(frame: ptr32, zone: object, x: int, text: object) -> int:
    """Clear the frame, write from column x on, even if outside it, and count the LEDs lit."""
    width = int(zone.width)  # type: ignore
    end = int(zone.count)  # type: ignore
    top = (int(zone.height) - LETTER_ROWS >> 1) * width  # type: ignore
    at = 0
    while at < end:
        frame[at] = 0
        at += 1
    codes = ptr8(text.codes)  # type: ignore
    glyphs = ptr8(text.font.glyphs)  # type: ignore
    length = int(len(text.codes))  # type: ignore
    color = int(text.colors[0])  # type: ignore
    index = lit = 0
    while index < length and x < width:
        glyph = (codes[index] - FIRST_CODE) * _GLYPH_BYTES
        index += 1
        last = glyph + glyphs[glyph]
        while glyph < last and x < width:
            glyph += 1
            dots = glyphs[glyph] if x >= 0 else 0
            at = top + x
            while dots and at < end:
                if dots & 1:
                    frame[at] = color
                    lit += 1
                dots >>= 1
                at += width
            x += 1
        x += 1
    return lit


class Text:
    kind = "text"

    def __init__(self, font: Font, codes: bytes, color: int) -> None:
        self.font = font
        self.colors = (color,)
        self.write(codes)
        self.cycle_ms = _UNPAINTED

    def write(self, codes: bytes) -> None:
        self.codes = codes
        self._span = -1  # a dark column follows every glyph but the last
        for code in codes:
            self._span += self.font.glyphs[(code - FIRST_CODE) * _GLYPH_BYTES] + 1

    def _scroll_ms(self, zone: Zone) -> int:
        return (zone.width + self._span) * _COLUMN_MS if self._span > zone.width else 0

    def pass_ms(self, zones: list[Zone]) -> int:
        return max(map(self._scroll_ms, zones)) or _STANDING_MS

    def paint(self, frame: array, zone: Zone, ms: int) -> int | None:
        """Centred if it fits. Else it scrolls, and the result is how many columns it has gone."""
        cycle_ms = self._scroll_ms(zone)
        if cycle_ms > self.cycle_ms or self.cycle_ms == _UNPAINTED:
            self.cycle_ms = cycle_ms
        if not cycle_ms:
            draw(frame, zone, (zone.width - self._span) // 2, self)
            return None
        draw(frame, zone, zone.width - 1 - ms // _COLUMN_MS, self)
        return ms // _COLUMN_MS

    def paint_peak(self, frame: array, zone: Zone) -> None:
        """The densest of some places along the text; the lights make up for a near miss."""
        places = range(0, min(zone.width - self._span, 0) - 1, -1 - self._span // _PEAK_SAMPLES)
        draw(frame, zone, max(places, key=lambda x: draw(frame, zone, x, self)), self)

    def record(self) -> dict:
        alphabet = self.font.alphabet
        # Slices, since MicroPython would keep each character that an index gave.
        text = "".join([alphabet[code - FIRST_CODE : code - FIRST_CODE + 1] for code in self.codes])
        return {"look": self.kind, "color": "#%06x" % self.colors[0], "text": text}
