"""The base look on flash: saved sparingly, and restored with care for the supply.

No chip tells a brownout from a power cut: both report a power-on reset. So a restored look is
on trial. Before it is lit, the file gets a lower limit, `fallback_ma`, which is taken out again
when the board has stayed up a while. A power-on that finds it there obeys it.
"""

import asyncio
from array import array
from binascii import a2b_base64, b2a_base64

from micropython import const

from rawtoh.runtime.errors import InvalidParams

from .color import parse
from .effects import EFFECTS
from .strip import Strip
from .zone import Zone

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.addon import Addon

_SETTLE_MS = const(2000)
_MAX_SETTLE_TRIES = const(30)  # a look that never settles is saved all the same
_REST_MS = const(60_000)
_TRIAL_MS = const(10_000)  # covers the radio's start, which is when a weak supply gives way
_HARMLESS_MA = const(100)
_MAX_BYTES = const(4000)
_DAMAGE = (InvalidParams, ValueError, TypeError, KeyError, AttributeError, OverflowError)


class Memory:
    def __init__(self, addon: Addon, strip: Strip) -> None:
        self._addon = addon
        self._strip = strip
        self._size = addon.settings["count"] * len(addon.settings["order"])
        self._changed = asyncio.Event()
        self._unsaved = self._on_trial = False

    def restore(self) -> None:
        addon, scene = self._addon, self._strip.scene
        try:
            saved = addon.load("look", None)
            if saved:
                if self._size < saved["size"] <= _MAX_BYTES:
                    self._strip.blank(saved["size"])
                fallback = saved.get("fallback_ma")
                if fallback and addon.board.reset_cause == "power_on":
                    scene.set_limit(min(scene.limit_ma, max(int(fallback), _HARMLESS_MA // 2)))
                    addon.log("power failed just after a start: limited to %d mA" % scene.limit_ma)
                for zone in scene.zones:
                    if zone.name in saved["zones"]:
                        _restore(zone, saved["zones"][zone.name])
        except _DAMAGE:
            addon.log("the saved look is damaged")
        scene.render()
        ma = scene.limit_ma if scene.moving else scene.estimated_ma()
        if ma > _HARMLESS_MA or scene.limit_ma < addon.settings["max_ma"]:
            self._save(ma // 2)
            addon.start(self._pass_trial())

    def note_change(self) -> None:
        self._unsaved = True
        self._changed.set()

    def flush(self) -> None:
        if self._unsaved or self._on_trial:
            self._save()

    async def keep(self) -> None:
        while True:
            await self._changed.wait()
            for _ in range(_MAX_SETTLE_TRIES):
                self._changed.clear()
                await asyncio.sleep_ms(_SETTLE_MS)
                if not self._changed.is_set():
                    break
            self._changed.clear()
            self.flush()
            await asyncio.sleep_ms(_REST_MS)

    async def _pass_trial(self) -> None:
        await asyncio.sleep_ms(_TRIAL_MS)
        if self._on_trial and not self._unsaved:  # else the save that is coming ends it
            self._save()

    def _save(self, fallback_ma: int = 0) -> None:
        try:
            zones = {zone.name: _record(zone) for zone in self._strip.scene.zones}
            self._addon.save(
                "look", {"size": self._size, "fallback_ma": fallback_ma, "zones": zones}
            )
            self._unsaved = False
            self._on_trial = fallback_ma > 0
        except (OSError, MemoryError) as error:
            self._addon.log("could not save the look: %r" % error)
            self.note_change()  # to try again


def _record(zone: Zone) -> dict:
    record = zone.look.describe(brightness=zone.brightness)
    if zone.look.pixels:
        record["pixels"] = b2a_base64(zone.look.pixels).decode()  # type: ignore
    return record


def _restore(zone: Zone, record: dict) -> None:
    zone.set_brightness(max(0, min(record["brightness"], 100)))
    kind = record["look"]
    if kind == "pixels":
        zone.set_pixels(0, array("I", a2b_base64(record["pixels"])))
    elif kind in EFFECTS:
        zone.look.set(kind, parse(record["color"]), min(int(record["period_ms"]), 600_000))
    elif kind == "progress":
        zone.look.background = parse(record["background"])
        zone.look.progress = max(0, min(record["progress"], 1))
        zone.look.set(kind, parse(record["color"]))
    else:
        zone.look.set("solid", parse(record["color"]))
