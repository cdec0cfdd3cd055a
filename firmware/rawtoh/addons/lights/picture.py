"""A look with a colour for each LED. Loaded when one is first shown; it has viper, so it stays."""

from array import array

import micropython
from micropython import const

from rawtoh.runtime.errors import InvalidParams
from rawtoh.system.steps import TURN

from .color import parse
from .looks import Solid
from .pixels import copy, words
from .stage import catch_up, changed
from .zone import set_look

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from rawtoh.system.steps import Steps

    from .pixels import ptr8, ptr32
    from .stage import Stage
    from .zone import Zone

_BATCH = const(64)
_REMEMBERED = const(16)
# Of the colours that are not hex. A spelling that is new counts as many.
_ITEMS_PER_STEP = const(80)
_NEW_ITEM = const(20)
_QUOTE = const(0x22)
_HASH = const(0x23)

# A cursor's fields.
_AT = const(0)  # in the text
_INDEX = const(1)  # in the colours


class Picture(Solid):
    flat = False

    def __init__(self, pixels: array) -> None:
        super().__init__((), "pixels")
        self.pixels = pixels

    def paint(self, frame: array, zone: Zone, ms: int) -> int | None:
        copy(frame, 0, self.pixels, 0, zone.count)


def lay(stage: Stage, name: str | None, start: int, texts: Any) -> None:
    """Set LEDs from `start` on, in one zone or along all the strips. The others keep theirs."""
    zones = stage.select(name)
    room = _leds(stage) if name is None else zones[0].count
    if start + len(texts) > room:
        raise InvalidParams(
            "%d colors from start %d do not fit in %d LEDs" % (len(texts), start, room)
        )
    colors = parse_all(texts)
    catch_up(stage)
    for zone in zones:
        at = start - zone.offset if name is None else start
        first, stop = max(0, at), min(at + len(colors), zone.count)
        if first < stop:
            pixels = colors
            if at or len(colors) != zone.count:
                look = zone.look
                pixels = look.pixels if isinstance(look, Picture) else words(zone.count)
                look.paint(pixels, zone, zone.age)
                copy(pixels, first, colors, first - at, stop - at)
            set_look(zone, Picture(pixels), 0)
    changed(stage)


def _leds(stage: Stage) -> int:
    return sum(strip.count for strip in stage.strips)


class _Read:
    """Colours that were read ahead. To the call's checks it is a long array of the link's."""

    batches = None

    def __init__(self, count: int) -> None:
        self.colors = words(count)

    def __len__(self) -> int:
        return len(self.colors)


def stay_ready(stage: Stage, method: str) -> None:
    """This module stays, so a stream of pictures need not go through loading.py."""
    stage.addon.board.registry.loaders[method] = lambda _, params: read_ahead(stage, params)


def read_ahead(stage: Stage, params: Any) -> Steps:
    """What is too long or of the wrong type is left for the call to refuse."""
    texts: Any = type(params) is dict and params.get("colors")
    is_list = type(texts) is list and all(type(text) is str for text in texts)
    if (is_list or hasattr(texts, "batches")) and len(texts) <= _leds(stage):
        yield TURN
        read = _Read(len(texts))
        yield from _reading(texts, read.colors)
        params["colors"] = read


def parse_all(texts: Any) -> array:
    """From a list, or from the link's long array, which holds its items as JSON."""
    if type(texts) is _Read:
        return texts.colors
    colors = words(len(texts))
    for _ in _reading(texts, colors):
        pass
    return colors


def _reading(texts: Any, colors: array) -> Steps:
    cursor = words(2)
    begun = b""  # an item that goes on in the next batch, from its quote on
    known = {}
    slow, read = 0, parse
    for batch in texts.batches() if hasattr(texts, "batches") else _quoted(texts):
        cursor[_AT], size = 0, len(batch)
        while begun or _read_hex(cursor[_AT], batch, size, colors, cursor):
            start = cursor[_AT]
            end = _next_quote(batch, start + (not begun), size)
            item = begun + batch[start : end + 1]
            if end == size:
                begun = item
                break
            if not begun or _read_hex(0, item, len(item), colors, cursor):
                color = known.get(item)
                if color is None:
                    if len(known) == _REMEMBERED:
                        from .spelling import read  # with so many, parse() remembers none

                        known.clear()
                    color = known[item] = read(item[1:-1].decode())
                    slow += _NEW_ITEM
                slow += 1
                colors[cursor[_INDEX]] = color
                cursor[_INDEX] += 1
                if slow >= _ITEMS_PER_STEP:
                    slow = 0
                    yield TURN
            cursor[_AT] = end + 1
            begun = b""


def _quoted(texts: list[str]) -> Iterator[bytes]:
    for start in range(0, len(texts), _BATCH):
        # To a colour, one kind of quote is as good as another.
        batch = texts[start : start + _BATCH]
        if '"' in "".join(batch):
            batch = [text.replace('"', "'") for text in batch]
        yield ('"%s"' % '""'.join(batch)).encode()


@micropython.viper
def _next_quote(text: ptr8, at: int, size: int) -> int:
    while at < size and text[at] != _QUOTE:
        at += 1
    return at


@micropython.viper
def _read_hex(at: int, text: ptr8, size: int, colors: ptr32, cursor: ptr32) -> bool:
    """Read whole items while they are `#rrggbb` or `rrggbb`. True if it stopped at another.

    It subtracts where it could compare, which takes viper twice as long.
    """
    while size - at:
        at += 1
        if not text[at - 1] - _QUOTE:
            cursor[_AT] = at - 1
            if size - at and not text[at] - _HASH:
                at += 1
            end = at + 6
            if (size - end - 1) >> 31 or text[end] - _QUOTE:
                return True
            color = 0
            while end - at:
                digit = text[at] ^ 0x30
                if (9 - digit) >> 31:
                    digit = (text[at] | 0x20) - 0x57
                    if (digit - 10 | 15 - digit) >> 31:
                        return True
                color = color << 4 | digit
                at += 1
            at += 1
            colors[cursor[_INDEX]] = color
            cursor[_INDEX] = cursor[_INDEX] + 1
    return False
