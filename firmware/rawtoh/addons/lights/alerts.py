"""The alert queue: which alert covers which zone, and for how long."""

from micropython import const

from .zone import Look, Zone

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from . import AlertState, AlertStatus

_MAX_ALERTS = const(16)


class Alert(Look):
    def __init__(self, zones: list[Zone], key: str | None) -> None:
        super().__init__()
        self.zones = zones
        self.key = key
        self.priority = self.left = 0
        self.playing = False

    def report(self) -> AlertState:
        state = self.describe(
            priority=self.priority,
            zones=[zone.name for zone in self.zones],
            playing=self.playing,
            remaining_ms=self.left,
        )
        if self.key:
            state["key"] = self.key
        return state


class Alerts:
    """An alert plays once no alert ahead of it is playing in any of its zones."""

    def __init__(self, zones: list[Zone]) -> None:
        self._zones = zones
        self.queue: list[Alert] = []

    def add(
        self, zones: list[Zone], key: str | None, effect: str, color: int, ms: int, priority: int
    ) -> AlertStatus:
        queue = self.queue
        twins = [alert for alert in queue if key and alert.key == key and alert.zones == zones]
        alert = twins[0] if twins else Alert(zones, key)
        alert.set(effect, color)
        alert.left = max(alert.left, ms)
        if not twins or priority > alert.priority:
            if twins:
                queue.remove(alert)
            alert.priority = priority
            queue.insert(sum(other.priority >= priority for other in queue), alert)
            if len(queue) > _MAX_ALERTS and queue.pop() is alert:
                return "dropped"
            self._assign()
        return "merged" if twins else "playing" if alert.playing else "queued"

    def clear(self) -> None:
        self.queue.clear()
        self._assign()

    def advance(self, ms: int) -> None:
        ended = False
        for alert in self.queue:
            if alert.playing:
                alert.advance(ms)
                alert.left -= ms
                ended |= alert.left <= 0
        if ended:
            self.queue = [alert for alert in self.queue if alert.left > 0]
            self._assign()

    def _assign(self) -> None:
        covers = {}
        for alert in self.queue:
            alert.playing = not any(zone in covers for zone in alert.zones)
            if alert.playing:
                for zone in alert.zones:
                    covers[zone] = alert
        for zone in self._zones:
            if zone.alert is not covers.get(zone):
                zone.alert = covers.get(zone)
                zone.fade(0)
