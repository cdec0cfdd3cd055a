"""Builds the stage from the settings, at the start and again after `config`."""

from binascii import unhexlify

from micropython import const

from .looks import DARK
from .pixels import words
from .stage import Strip
from .supply import Supply
from .wire import Wire
from .zone import NO_PICTURE, Zone, dim, renew

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .stage import Stage

    Table = dict[str, Any]

OVERLAY = True

_FULL = const(0x10000)
# What _curve() works out for the default gamma, which would hold up a Pico's start by 45 ms.
_USUAL_GAMMA = 2.2
_USUAL_CURVE = (
    b"00000000000000000000000000000001010101010101010101020202020202020303030303040404040505050506"
    b"0606060707070808080909090a0a0b0b0b0c0c0d0d0d0e0e0f0f1010111112121313141415161617171819191a1a"
    b"1b1c1c1d1e1e1f202121222323242526272728292a2b2b2c2d2e2f30313132333435363738393a3b3c3d3e3f4041"
    b"424344454647494a4b4c4d4e4f51525354555758595a5b5d5e5f616263646667696a6b6d6e6f717274757778797b"
    b"7c7e7f8182848587898a8c8d8f9192949597999a9c9e9fa1a3a5a6a8aaacadafb1b3b5b6b8babcbec0c2c4c5c7c9"
    b"cbcdcfd1d3d5d7d9dbdddfe1e3e5e7eaeceef0f2f4f6f8fbfdff"
)
_LOWEST_MA = const(50)
# See flashing.py.
_LEDS = const(8)
_WHITE = const(9)
_LIGHT_FIELDS = const(11)
_FIRST_MARK = const(4)


def strip_tables(settings: Table) -> list[tuple[str | None, Table]]:
    """Each strip's name and settings, the first strip first."""
    further = settings["strips"]
    return [(name, further[name] if name else settings) for name in [None] + sorted(further)]


def build(stage: Stage, settings: Table) -> None:
    """Zones and wires that the stage has already are used again where they still fit."""
    old_zones = {zone.name: zone for zone in stage.zones}
    old_strips = {strip.name: strip for strip in stage.strips}
    stage.settings = settings
    stage.zones = []
    curve = _curve(settings["gamma"])
    offset = 0
    for name, table in strip_tables(settings):
        strip = _strip(stage, old_strips.get(name), name, table, curve)
        ranges = {key: zone for key, zone in settings["zones"].items() if zone["strip"] == name}
        whole = {"start": 0, "count": table["count"], "reversed": False, "reserved": False}
        ranges = ranges or {name or "main": whole}
        for _, key in sorted((ranges[key]["start"], key) for key in ranges):
            zone = old_zones.get(key) or _new_zone(key)
            _place(zone, strip, ranges[key], table)
            zone.offset = offset + zone.start
            stage.zones.append(zone)
        offset += table["count"]
    stage.choices = {zone.name: [zone] for zone in stage.zones}
    if unreserved := [zone for zone in stage.zones if not zone.reserved]:
        stage.choices[None] = unreserved
    _set_limits(stage)


def _curve(gamma: float) -> bytes:
    if gamma == _USUAL_GAMMA:
        return unhexlify(_USUAL_CURVE)
    return bytes(int(255 * (level / 255) ** gamma + 0.5) for level in range(256))


def _strip(
    stage: Stage, strip: Strip | None, name: str | None, table: Table, curve: bytes
) -> Strip:
    order = table["order"]
    size = table["count"] * len(order)
    if not strip:
        strip = Strip()
        strip.name, strip.pin = name, table["pin"]
        strip.wire = Wire(strip.pin, size, stage.addon.board)
        strip.table = b""
        stage.strips.append(strip)
    elif size != len(strip.wire.buffer):
        darken(stage, strip, len(strip.wire.buffer), size)
    else:
        clear(strip)  # some LEDs may be in no zone now
    strip.count = table["count"]
    strip.table = bytes(order.find(channel) % 5 for channel in "RGBW") + curve
    for other in stage.strips:
        if other.table == strip.table:
            strip.table = other.table  # one copy serves both
    strip.stale = True
    return strip


def clear(strip: Strip) -> None:
    strip.wire.wait()
    buffer, zeros = strip.wire.buffer, bytes(64)  # a worn heap may have no room for more
    for at in range(0, len(buffer), len(zeros)):
        buffer[at : at + len(zeros)] = zeros[: len(buffer) - at]


def darken(stage: Stage, strip: Strip, size: int, new_size: int = 0) -> None:
    """Send `size` dark bytes to a strip, and then give it a wire of its own size or the new."""
    for length in size, new_size or len(strip.wire.buffer):
        if length != len(strip.wire.buffer):
            strip.wire.close()
            strip.wire = Wire(strip.pin, length, stage.addon.board)
        if length == size:
            clear(strip)
            strip.wire.send()
    for zone in stage.zones:
        if zone.strip is strip:
            _connect(zone)


def _new_zone(name: str) -> Zone:
    zone = Zone()
    zone.name, zone.look = name, DARK
    zone.alert = zone.live = zone.leaving = zone.last_lit = None
    zone.count = zone.age = zone.leaving_age = zone.fade_ms = zone.fade_left = 0
    zone.level = zone.level_before = zone.ramp_ms = zone.ramp_left = zone.changing_ms = 0
    zone.demand = zone.demand_before = zone.load = zone.gain = zone.varied_ms = 0
    zone.held = zone.moving = zone.unsent = zone.flat = False
    zone.left_dark = True
    dim(zone, 100, 0)
    return zone


def _place(zone: Zone, strip: Strip, settings: Table, table: Table) -> None:
    count = settings["count"]
    if count != zone.count:
        zone.frame = zone.before = zone.luminance = zone.redness = NO_PICTURE  # room for the new
        zone.frame = words(count)
        _watch(zone, count, count)
        zone.size, zone.fade_left, zone.leaving = 1, 0, None
    zone.strip, zone.start, zone.count = strip, settings["start"], count
    zone.reserved, zone.reversed = settings["reserved"], settings["reversed"]
    zone.width, zone.height = count, 1
    zone.step = len(table["order"]) * (-1 if zone.reversed else 1)
    zone.route = zone.light  # any buffer: with a step, it is not read
    if table["width"]:
        from .panel import map_zone

        map_zone(zone, table)
    _connect(zone)
    zone.share = _FULL
    renew(zone)


def _connect(zone: Zone) -> None:
    buffer = zone.strip.wire.buffer
    zone.bytes = memoryview(buffer)[len(buffer) // zone.strip.count * zone.start :]


def _watch(area: Any, count: int, leds: int) -> None:
    """Give a zone or a group what the flash limit needs, with marks for `count` LEDs."""
    area.light = words(_LIGHT_FIELDS)
    area.light[_LEDS] = leds
    area.luminance, area.redness = words(_FIRST_MARK + count), words(_FIRST_MARK + count)


def _set_limits(stage: Stage) -> None:
    """Share out the supplies, and set the flash limit by the white that each allows."""
    tables = dict(strip_tables(stage.settings))
    # A supply goes by the name of the strip whose max_ma it is.
    owners = {name: name if table["max_ma"] else None for name, table in tables.items()}
    stage.supplies = []
    circuits = []
    for owner in tables:
        strips = [strip for strip in stage.strips if owners[strip.name] == owner]
        zones = [zone for zone in stage.zones if zone.strip in strips]
        if not zones:
            continue
        max_ma = tables[owner]["max_ma"]
        max_ma = max(max_ma >> stage.brownouts, min(max_ma, _LOWEST_MA))
        leds = sum(strip.count for strip in strips)
        budget = max(1, min(max_ma * 255 // stage.settings["ma_per_channel"], 1020 * leds))
        _add_supplies(stage, zones, budget)
        stage.supplies[-1].max_ma = max_ma
        circuits.append((zones, budget))
        for zone in zones:
            zone.light[_WHITE] = max(1, min(budget // (3 * leds), 255)) << 5
    stage.crowd = _crowd(stage, circuits) if len(stage.zones) > 1 else None
    if stage.brownouts:
        stage.addon.board.notices["lights"] = notice = (
            "a loop of brownouts has limited the lights to %d mA until the next restart;"
            " lower max_ma or use a stronger supply" % sum(each.max_ma for each in stage.supplies)
        )
        stage.addon.log(notice)


def _add_supplies(stage: Stage, zones: list[Zone], budget: int) -> None:
    """One for the reserved zones and one for the rest."""
    ahead = None
    for reserved in True, False:
        if members := [zone for zone in zones if zone.reserved == reserved]:
            supply = Supply()
            supply.zones, supply.ahead, supply.budget, supply.share = members, ahead, budget, _FULL
            supply.max_ma = supply.calm_ms = supply.claim = supply.room = 0
            supply.squeeze = None
            stage.supplies.append(supply)
            ahead = supply


def _crowd(stage: Stage, circuits: list[tuple[list[Zone], int]]) -> Any:
    from .crowd import Crowd, Group

    areas = [[zone for zone in stage.zones if zone.strip is strip] for strip in stage.strips]
    if len(areas) > 1:
        areas.append(stage.zones)
    crowd = Crowd()
    crowd.groups = []
    for zones, budget in [(zones, 0) for zones in areas] + circuits:
        if len(zones) > 1:
            group = Group()
            group.zones, group.budget = zones, budget
            leds = sum(zone.count for zone in zones)
            _watch(group, 0, leds)
            group.light[_WHITE] = sum(zone.light[_WHITE] * zone.count for zone in zones) // leds
            crowd.groups.append(group)
    return crowd
