"""Makes the built-in looks. Each is data for a Pattern: a ring of colours and how it moves.

A ring is in the order that one LED shows its colours. Places on it are in 2**-20ths of an entry.
"""

from array import array

from micropython import const

from rawtoh.runtime.errors import InvalidParams, quoted

from .color import parse
from .looks import Solid
from .pattern import Pattern
from .stage import catch_up, changed
from .zone import set_look

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .looks import Look
    from .stage import Stage
    from .zone import Zone

    Colors = tuple[int, ...]

OVERLAY = True

_ENTRY = const(1 << 20)
_GOLDEN = const(648_056)  # of 2**20: places this far round a ring never bunch up
_WHITE = const(0xFFFFFF)
_FLAME = const(0xFF8000)
_SPECTRUM = (0xFF0000, 0xFFFF00, 0x00FF00, 0x00FFFF, 0x0000FF, 0xFF00FF)
_FLASH_MS = const(400)  # the shortest cycle that the flash limit leaves alone


def _pattern(
    ring: list[int],
    periods: int,
    *,
    span: int = 0,
    step: int = 0,
    smooth: bool = True,
    scattered: bool = False,
) -> Pattern:
    """One that goes round its ring in so many periods. With no span or step, all LEDs agree."""
    length = len(ring) * _ENTRY
    if scattered:
        step = len(ring) * _GOLDEN
    pattern = Pattern((0,))
    pattern.ring = array("I", [length, step, span, int(smooth), int(scattered)] + ring + ring[:1])
    pattern.flat = not (span or step)
    pattern.start, pattern.stride = 0, length // periods if periods else 0
    pattern.cycle_ms, pattern.period_ms = periods, 1
    return pattern


def _dimmed(color: int, level: int) -> int:
    """To `level` 256ths."""
    red = (color >> 16) * level + 255 >> 8
    green = (color >> 8 & 255) * level + 255 >> 8
    return red << 16 | green << 8 | (color & 255) * level + 255 >> 8


def _noise(n: int) -> int:
    return (n * n * n + 7 * n + 31) * 71 % 257 & 255


def _leftward(colors: Colors) -> list[int]:
    """The ring that shows these colours from the first LED on."""
    return [colors[-at] for at in range(len(colors))]


def _blink(colors: Colors, width: int) -> Pattern:
    return _pattern([each for color in colors for each in (color, 0)], len(colors), smooth=False)


def _breathe(colors: Colors, width: int) -> Pattern:
    levels = (32, 42, 67, 103, 144, 185, 221, 246, 256, 246, 221, 185, 144, 103, 67, 42)
    ring = [_dimmed(color, level) for color in colors for level in levels]
    pattern = _pattern(ring, len(colors))
    pattern.start = 8 * _ENTRY  # at its brightest
    return pattern


def _chase(colors: Colors, width: int) -> Pattern:
    ring = [each for color in colors for each in (color, 0, 0, 0)]
    return _pattern(ring, len(colors), step=_ENTRY, smooth=False)


def _comet(colors: Colors, width: int) -> Pattern:
    # Its front spreads over two LEDs or more. A sharper one makes the strip's light ripple.
    size = max(4, min(width // 2, 24))
    tail = size // 4 + 1
    ring = [
        _dimmed(color, 256 - 256 * at // tail) if at < tail else 0
        for color in colors
        for at in range(size)
    ]
    return _pattern(ring, len(colors), span=size * _ENTRY // width * max(1, width - 1))


def _fire(colors: Colors, width: int) -> Pattern:
    """Each LED drifts from one random heat to the next. The first colour is the hottest."""
    ring = []
    for at in range(64):
        cold = _noise(at)
        color = colors[cold * len(colors) >> 8]
        if len(colors) == 1:  # green cools first, as in a flame
            color = color & 0xFF00FF | _dimmed(color & 0xFF00, (384 - cold) * 171 >> 8)
        ring.append(_dimmed(color, 256 - cold // 2))
    return _pattern(ring, 100, scattered=True)


def _flow(colors: Colors, width: int) -> Pattern:
    """The gradient, with its last colour blending back into its first."""
    ring = _leftward(colors if colors[1:] else colors + (_dimmed(colors[0], 64),))
    return _pattern(ring, 1, span=len(ring) * _ENTRY // max(2, width) * max(1, width - 1))


def _rainbow(colors: Colors, width: int) -> Pattern:
    return _flow(colors if len(colors) > 1 else _SPECTRUM, width)


def _sparkle(colors: Colors, width: int) -> Pattern:
    """Over a faint glow, each LED flares once a period, to a random height."""
    flares = 8 // len(colors) * len(colors)
    ring = []
    for at in range(flares):
        color = colors[at % len(colors)]
        glow = _dimmed(color, 32)
        ring += [glow, _dimmed(color, 256 - _noise(at) // 3)] + [glow] * 6
    return _pattern(ring, flares, scattered=True)


def _wipe(colors: Colors, width: int) -> Pattern:
    ring = list(colors * 2 if len(colors) > 1 else colors + (0,))
    return _pattern(ring, len(ring) // 2, span=_ENTRY - _ENTRY // width, smooth=False)


# Name: its maker, its usual period in ms, and the shortest.
EFFECTS = {
    "blink": (_blink, 750, _FLASH_MS),
    "breathe": (_breathe, 3000, _FLASH_MS),
    "chase": (_chase, 600, _FLASH_MS),
    "comet": (_comet, 2000, _FLASH_MS),
    "fire": (_fire, 250, 250),
    "flow": (_flow, 5000, 1000),
    "rainbow": (_rainbow, 5000, 1500),
    "sparkle": (_sparkle, 2000, 1000),
    "wipe": (_wipe, 2000, _FLASH_MS),
}


def effect(name: str, colors: Colors, period_ms: int | None, width: int) -> Look:
    """A built-in effect, or else an add-on's, which need not be running yet."""
    if name not in EFFECTS:
        from .custom import Custom

        return Custom(name, colors, max(period_ms or 2000, _FLASH_MS))
    make, usual, shortest = EFFECTS[name]
    if name in ("flow", "rainbow") and len(colors) > 1:
        shortest = max(shortest, 500 * len(colors))  # each colour may be a peak of light
    pattern = make(colors, width)
    pattern.kind, pattern.colors = name, colors
    pattern.period_ms = max(period_ms or usual, shortest)
    pattern.cycle_ms *= pattern.period_ms
    pattern.details = {"period_ms": pattern.period_ms}
    if name == "wipe":
        pattern.peak_ms = (pattern.period_ms - 1) // 2
    return pattern


def gradient(colors: Colors) -> Look:
    pattern = _pattern(_leftward(colors), 0, span=(len(colors) - 1) * _ENTRY)
    pattern.kind, pattern.colors = "gradient", colors
    return pattern


def bar(color: int, background: int, progress: float, width: int) -> Look:
    """Any progress shows, and only all of it fills the bar."""
    lit, filled = width if progress else 0, color
    if 0 < progress < 1:
        lit = max(1, min(int(progress * width + 0.5), width - 1))
        if width == 1:
            filled = ((color & 0xFEFEFE) + (background & 0xFEFEFE)) >> 1
    pattern = _pattern([filled, background], 0, step=1, smooth=False)
    pattern.start = (lit - 1) % (2 * _ENTRY)  # so that LED `lit` wraps round to the background
    pattern.kind, pattern.colors = "progress", (color,)
    pattern.details = {"background": "#%06x" % background, "progress": progress}
    return pattern


def _chosen(color: str | None, colors: list[str] | None) -> Colors:
    if colors and color is not None:
        raise InvalidParams("give color or colors, not both")
    return tuple(map(parse, colors or ([] if color is None else [color])))


def _known(name: str, *others: str) -> str:
    """The effect's name as it was declared."""
    names = list(EFFECTS) + list(others)
    if name.strip().lower() not in names:
        from .custom import FUNCTIONS

        names += FUNCTIONS
    for known in names:
        if known.lower() == name.strip().lower():
            return known
    raise InvalidParams(
        "effect must be one of %s, not %s" % (", ".join(sorted(names)), quoted(name))
    )


def start_effect(
    stage: Stage,
    zones: list[Zone],
    name: str,
    color: str | None,
    colors: list[str] | None,
    period_ms: int | None,
    fade_ms: int,
) -> None:
    name, chosen = _known(name), _chosen(color, colors)
    looks, made = [], {}  # zones that are alike share a built-in one
    for zone in zones:
        usual = zone.look.colors if any(zone.look.colors) else (_WHITE,)
        if name == "fire":
            usual = (_FLAME,)
        elif name == "rainbow":
            usual = usual[:1]
        key = chosen or usual, zone.width
        if key not in made or name not in EFFECTS:
            made[key] = effect(name, chosen or usual, period_ms, zone.width)
        looks.append(made[key])
    catch_up(stage)
    for zone, look in zip(zones, looks):
        set_look(zone, look, fade_ms)
    changed(stage)


def alert_look(
    zones: list[Zone], name: str, color: str | None, colors: list[str] | None, period_ms: int | None
) -> Look:
    name, chosen = _known(name, "solid"), _chosen(color, colors)
    if not chosen:
        raise InvalidParams("color or colors is required")
    if name == "solid":
        return gradient(chosen) if colors else Solid(chosen)
    return effect(name, chosen, period_ms, min(zone.width for zone in zones))


def show_progress(
    stage: Stage, zones: list[Zone], value: float, goal: float, color: str, rest: str, fade_ms: int
) -> None:
    if not goal:
        raise InvalidParams("max must be more than 0")
    filled, background = parse(color), parse(rest)
    progress = 1 if value >= goal else min(value / goal, 0.9999)
    catch_up(stage)
    for zone in zones:
        set_look(zone, bar(filled, background, progress, zone.width), fade_ms)
    changed(stage)
