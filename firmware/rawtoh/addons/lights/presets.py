"""Looks that are saved by name."""

from micropython import const

from rawtoh.protocol.text import code_points
from rawtoh.runtime.errors import HardwareError, InvalidParams, quoted
from rawtoh.system import storage

from .preset_files import names, path_of
from .stage import catch_up, changed
from .zone import dim, set_look

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .stage import Stage

OVERLAY = True

_MAX_PRESETS = const(32)
_MAX_NAME_BYTES = const(120)  # a file's name is at most 255
# First capital, last capital, and the distance to the small letter: Latin-1, Greek, Cyrillic.
_CAPITALS = ((0xC0, 0xDE, 32), (0x391, 0x3AB, 32), (0x400, 0x40F, 80), (0x410, 0x42F, 32))


def _folded(name: str) -> list[int]:
    """MicroPython's lower() knows only ASCII."""
    codes = list(code_points(name.strip().lower()))
    for first, last, distance in _CAPITALS:
        codes = [code + distance if first <= code <= last else code for code in codes]
    return codes


def _find(name: str, saved: list[str]) -> str | None:
    wanted = _folded(name)
    for each in saved:
        if len(each) == len(wanted) and _folded(each) == wanted:
            return each
    return None


def _existing(name: str) -> str:
    found = _find(name, names())
    if not found:
        raise InvalidParams("no preset %s; lights.get_state lists them" % quoted(name))
    return path_of(found)


def save(stage: Stage, name: str, zone: str | None) -> None:
    from .memory import zone_record

    zones = stage.select(zone)
    name = name.strip()
    if not 0 < len(name.encode()) <= _MAX_NAME_BYTES:
        raise InvalidParams("name must not be blank, nor over %d bytes" % _MAX_NAME_BYTES)
    saved = names()
    found = _find(name, saved)
    if not found and len(saved) >= _MAX_PRESETS:
        raise InvalidParams("there are %d presets already; delete one first" % _MAX_PRESETS)
    preset = {"zone": zone, "zones": {each.name: zone_record(each) for each in zones}}
    try:
        if not saved:
            storage.make_directory(stage.addon.data_dir + "/presets")
        storage.save(path_of(found or name), preset)
    except OSError as error:
        raise HardwareError("could not save the preset: %r" % error)


def recall(stage: Stage, name: str, fade_ms: int) -> None:
    from .records import DAMAGE, brightness_in, revive

    path = _existing(name)
    try:
        preset = storage.load(path)
        changes = [
            (zone, revive(record, zone), brightness_in(record))
            for zone in stage.zones
            for record in [preset["zones"].get(zone.name)]
            if record and (preset["zone"] or not zone.reserved)
        ]
    except DAMAGE:
        raise HardwareError("the preset %s is damaged; save it again" % quoted(name))
    if not changes:
        raise InvalidParams("the preset %s is for zones that are gone or reserved" % quoted(name))
    catch_up(stage)
    for zone, look, brightness in changes:
        set_look(zone, look, fade_ms)
        dim(zone, brightness, fade_ms)
    changed(stage)


def delete(name: str) -> None:
    storage.erase(_existing(name))
