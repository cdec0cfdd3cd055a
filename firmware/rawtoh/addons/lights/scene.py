"""The pipeline from zones and alerts to the bytes for the wire. No hardware, and no clock."""

from array import array

from micropython import const

from .alerts import Alerts
from .pixels import encode, flashes, fraction
from .zone import Zone, words

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from . import State

_FULL = const(0x10000)


class Scene:
    """A load is a sum of bytes on the wire: 255 is one channel of one LED, fully on."""

    def __init__(self, settings: dict, wire: bytearray) -> None:
        order = settings["order"]
        whole = {"start": 0, "count": settings["count"], "reversed": False, "reserved": False}
        zones = settings["zones"] or {"main": whole}
        self.zones = [Zone(name, zones[name], len(order)) for name in zones]
        self.zones.sort(key=lambda zone: zone.start)
        self.alerts = Alerts(self.zones)
        self._wire = wire
        curve = [int(255 * (level / 255) ** settings["gamma"] + 0.5) for level in range(256)]
        self._table = bytes(curve + [order.find(channel) % 5 for channel in "RGBW"])
        self._channel_ma = settings["ma_per_channel"]
        self.set_limit(settings["max_ma"])
        self._room = words(1)  # the whole strip's light, as if it were one LED
        self._room_marks = array("H", [0])
        self._unshown_ms = self._load = 0
        self.limiting = self.moving = False

    def set_limit(self, ma: int) -> None:
        self.limit_ma = ma
        self._budget = max(1, min(ma * 255 // self._channel_ma, 255 * len(self._wire)))

    def estimated_ma(self) -> int:
        return self._load * self._channel_ma // 255

    def describe(self) -> State:
        return {
            "zones": [zone.describe() for zone in self.zones],
            "alerts": [alert.report() for alert in self.alerts.queue],
            "estimated_ma": self.estimated_ma(),
            "limit_ma": self.limit_ma,
            "limiting": self.limiting,
        }

    def advance(self, ms: int) -> None:
        for zone in self.zones:
            zone.look.advance(ms)
            if zone.fade_left:
                zone.fade_left = max(0, zone.fade_left - ms)
        self.alerts.advance(ms)
        self._unshown_ms += ms

    def render(self) -> bool:
        """Fill the wire's buffer. False if this frame would flash too soon and must not be sent."""
        wanted = load = 0
        moving = False
        for zone in self.zones:
            zone.paint()
            target = self._encode(zone, _FULL, 0)
            wanted += target
            load += zone.blend(target)
            moving = moving or zone.alert or zone.fade_left or zone.look.period
        self.limiting = wanted > self._budget or load > self._budget
        load = self._limit(load)
        self._room[0] = (64 + 191 * load // self._budget) * 0x010101
        if self._flashes(False):
            self.moving = True
            return False
        self._flashes(True)
        self._unshown_ms &= 3
        self._load = load
        self.moving = bool(moving)
        return True

    def _encode(self, zone: Zone, gain: int, skip: int) -> int:
        return encode(
            zone.frame, zone.at, zone.step, zone.count, self._wire, self._table, gain, skip
        )

    def _limit(self, load: int) -> int:
        """Encode every zone, dimmed to fit the budget; return the load that came of it."""
        allowed = budget = self._budget
        skip = 0
        while True:
            gain = fraction(allowed, load) if load > allowed else _FULL
            used = 0
            for zone in self.zones:
                used += self._encode(zone, gain, skip)
            if used <= budget:
                return used
            # Faint LEDs were kept lit at a cost. The bright ones pay; failing that, some go dark.
            self.limiting = True
            if allowed:
                allowed = max(0, min(allowed, load) - max(used - budget, budget // 8 + 1))
            else:
                skip = skip << 1 | 1

    def _flashes(self, record: bool) -> bool:
        ticks = self._unshown_ms >> 2
        early = flashes(self._room, 1, self._room_marks, ticks, record) > 0
        for zone in self.zones:
            if flashes(zone.frame, zone.count, zone.marks, ticks, record) * 4 >= zone.count:
                early = True
        return early
