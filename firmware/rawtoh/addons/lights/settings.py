"""The strips and their zones."""

from micropython import const

from rawtoh.settings.schema import FLAG, PIN, REQUIRED, TABLE, Setting, each, fill, hint

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.settings.pins import Pins
    from rawtoh.settings.schema import Table

OVERLAY = True

SECTIONS = ("lights",)
RESERVES = ("lights",)
ABSENT = "this board has no LED strip: its profile has no [lights]"
ORDER = 10
OFFERS = ("effect", "parse_color")

_MAX_ZONES = const(16)
_MAX_FURTHER_STRIPS = const(3)
_MAX_LEDS = const(1000)
_SIZE = Setting(int, None, 1, _MAX_LEDS)
_STRIP = {
    "pin": PIN,
    "count": _SIZE,
    "order": Setting(str, "GRB"),
    "max_ma": Setting(int, None, 1, 100_000),
    "width": _SIZE,
    "height": _SIZE,
    "wiring": Setting(("columns", "rows"), "columns"),
    "serpentine": Setting(bool, True),
    "flip_x": FLAG,
    "flip_y": FLAG,
}
_LIGHTS = dict(
    _STRIP,
    max_ma=Setting(int, 500, 1, 100_000),
    gamma=Setting(float, 2.2, 1, 4),
    ma_per_channel=Setting(int, 20, 1, 1000),
    strips=TABLE,
    zones=TABLE,
)
_ZONE = {
    "strip": Setting(str),
    "start": Setting(int, 0, 0, _MAX_LEDS - 1),
    "count": Setting(int, REQUIRED, 1, _MAX_LEDS),
    "reversed": FLAG,
    "reserved": FLAG,
}


def resolve(settings: Table, pins: Pins) -> Table:
    lights = settings["lights"] = _strip("lights.", settings["lights"], pins, _LIGHTS)
    strips = each("lights.strips", lights["strips"], _strip, pins, _MAX_FURTHER_STRIPS)
    lights["strips"] = strips
    leds = lights["count"] + sum(strip["count"] for strip in strips.values())
    if leds > _MAX_LEDS:
        raise ValueError("lights.strips: %d LEDs in all is more than %d." % (leds, _MAX_LEDS))
    zones = lights["zones"] = each("lights.zones", lights["zones"], _zone, lights, _MAX_ZONES)
    names = list(zones)
    for strip in [None] + sorted(strips):
        own = {name: zone for name, zone in zones.items() if zone["strip"] == strip}
        _check_overlaps(own)
        if not own:
            name = strip or "main"
            if name in names:
                raise ValueError(
                    "lights.%s.%s: a strip without zones is one zone, and already has that name."
                    % ("zones" if name in zones else "strips", name)
                )
            names.append(name)
    return lights


def heap(lights: Table) -> int:
    strips = [lights] + list(lights["strips"].values())
    zones = max(len(lights["zones"]), len(strips))
    cost = 19_900 + 400 * len(strips) + 950 * zones + (2000 if zones > 1 else 0)
    for strip in strips:
        # Words for two marks and three pictures, the wire's bytes, and a panel's route.
        cost += strip["count"] * (20 + len(strip["order"]) + (2 if strip["width"] else 0))
    return cost


def _strip(prefix: str, table: Table, pins: Pins, schema: dict[str, Setting] = _STRIP) -> Table:
    strip = fill(prefix, table, schema)
    pins.claim(prefix + "pin", strip["pin"], output=True)
    order = strip["order"] = strip["order"].strip().upper()
    if "".join(sorted(order)) not in ("BGR", "BGRW"):
        raise ValueError("%sorder must be RGB or RGBW in any order, such as GRB." % prefix)
    if strip["width"] or strip["height"]:
        for key in "width", "height":
            if not strip[key]:
                raise ValueError(
                    "%s%s is missing: a panel has a width and a height." % (prefix, key)
                )
        count = strip["width"] * strip["height"]
        if strip["count"] not in (None, count):
            raise ValueError("%scount: width and height make %d LEDs; remove it." % (prefix, count))
        strip["count"] = count
    elif not strip["count"]:
        raise ValueError("%scount is missing." % prefix)
    return strip


def _zone(prefix: str, table: Table, lights: Table) -> Table:
    zone = fill(prefix, table, _ZONE)
    name = zone["strip"]
    if name is not None and name not in lights["strips"]:
        raise ValueError(
            "%sstrip: leave it out for the first strip, or name another; %s"
            % (prefix, hint(name, lights["strips"], "further strips"))
        )
    strip = lights["strips"][name] if name else lights
    end = zone["start"] + zone["count"]
    if end > strip["count"]:
        raise ValueError(
            "%s needs %d LEDs, but lights.%scount is %d."
            % (prefix[:-1], end, "strips.%s." % name if name else "", strip["count"])
        )
    line = strip["height" if strip["wiring"] == "columns" else "width"] or 1
    if zone["start"] % line or zone["count"] % line:
        raise ValueError(
            "%s must be whole %s of its panel: start and count go in steps of %d."
            % (prefix[:-1], strip["wiring"], line)
        )
    return zone


def _check_overlaps(zones: Table) -> None:
    end, previous = 0, None
    for start, name in sorted((zone["start"], name) for name, zone in zones.items()):
        if start < end:
            raise ValueError(
                "lights.zones.%s overlaps lights.zones.%s, whose last LED is %d."
                % (name, previous, end - 1)
            )
        end, previous = start + zones[name]["count"], name
