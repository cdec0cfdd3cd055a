"""One encoder: makes detents of its quarter steps, and a bounded value of those."""

from time import ticks_diff, ticks_ms

from micropython import const

from rawtoh.runtime.errors import InvalidParams
from rawtoh.runtime.pacer import Pacer

from .quadrature import Quadrature

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.addon import Addon
    from rawtoh.runtime.event import Event

    from .positions import Positions

_AT_REST_MS = const(100)


class Knob:
    def __init__(
        self, addon: Addon, name: str, index: int, turned: Event, positions: Positions
    ) -> None:
        self._name, self._positions = name, positions
        self._wiring = addon.settings[name]
        self._per_detent = self._wiring["steps_per_detent"]
        self._contacts = Quadrature(addon, self._wiring, index)
        self._start = self._quarters = self._contacts.quarters()
        self._moved_at = ticks_ms()
        # Most knobs rest with both contacts open. This is how far past that it is at the start.
        self._offset = (self._start - self._contacts.both_open) % self._per_detent
        self._counted = self._start - self._offset
        self._value = self._bounded(positions.restored(name))
        self._pacer = Pacer(turned, name, "delta")
        addon.on_stop(self._pacer.flush)

    def state(self) -> dict:
        return {"encoder": self._name, "value": self._value}

    def set(self, value: int) -> None:
        if self._bounded(value) != value:
            raise InvalidParams("value is past this encoder's limit of %d" % self._bounded(value))
        self._value = value
        self._positions.note(self._name, value)
        if self._pacer.waiting:
            self._pacer.waiting["value"] = value

    def _bounded(self, value: int) -> int:
        low, high = self._wiring["min"], self._wiring["max"]
        if low is not None and value < low:
            return low
        return high if high is not None and value > high else value

    def update(self) -> int | None:
        quarters = self._contacts.quarters()
        if quarters != self._quarters:
            self._quarters, self._moved_at = quarters, ticks_ms()
        rest_wait = self._find_detents() if self._offset and quarters != self._start else None
        past = quarters - self._counted
        detents = past // self._per_detent if past > 0 else -(-past // self._per_detent)
        if detents:
            self._counted += detents * self._per_detent
            self._value = self._bounded(self._value + detents)
            self._positions.note(self._name, self._value)
            self._pacer.report({"encoder": self._name, "value": self._value, "delta": detents})
        wait = self._pacer.update()
        return rest_wait or wait

    def _find_detents(self) -> int | None:
        """A knob that first comes to rest in the phase of its start has its detents there."""
        wait = _AT_REST_MS - ticks_diff(ticks_ms(), self._moved_at)
        if wait > 0:
            return wait
        if (self._quarters - self._start) % self._per_detent == 0:
            self._counted += self._offset
        self._offset = 0
        return None
