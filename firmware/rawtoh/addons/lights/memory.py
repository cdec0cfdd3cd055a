"""Saves the base looks, which startup.py restores."""

from binascii import b2a_base64

from micropython import const

from rawtoh.system.steps import LONG_STEP, TURN

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from rawtoh.system.steps import Steps

    from .stage import Stage
    from .zone import Zone

OVERLAY = True

_CHUNK = const(96)  # LEDs in each string, so that none needs a large block of heap


def look_record(look: Any) -> dict[str, Any]:
    record = look.record()
    if look.kind == "pixels":
        pixels = look.pixels
        record["pixels"] = [
            b2a_base64(pixels[at : at + _CHUNK]).decode().strip()
            for at in range(0, len(pixels), _CHUNK)
        ]
    return record


def zone_record(zone: Zone) -> dict[str, Any]:
    return dict(look_record(zone.look), brightness=zone.brightness)


def snapshot(stage: Stage) -> dict:
    zones = {}
    for zone in stage.zones:
        record = zones[zone.name] = zone_record(zone)
        if zone.last_lit and zone.look.kind == "off":
            record.update(last_lit=look_record(zone.last_lit), left_dark=zone.left_dark)
    sizes = {strip.name: len(strip.wire.buffer) for strip in stage.strips}
    return {"size": sizes.pop(None), "sizes": sizes, "zones": zones}


def saving(stage: Stage) -> Steps:
    yield TURN
    from rawtoh.runtime import members  # noqa: F401

    yield
    from rawtoh.system import storage  # noqa: F401

    yield LONG_STEP
    save(stage)


def save(stage: Stage) -> None:
    try:
        stage.addon.save("look", snapshot(stage))
        stage.unsaved = False
    except (OSError, MemoryError) as error:
        stage.addon.log("could not save the look: %r" % error)
