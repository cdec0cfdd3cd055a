"""When sensors are sampled, and which samples are worth an event."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from rawtoh.runtime.addon import Addon
    from rawtoh.runtime.registry import Event

_SAMPLE_MS = const(2000)
_CONVERSION_MS = const(760)
_REPEAT_MS = const(300_000)


class Sensor:
    """Its driver's read() gives (celsius, percent), or None to skip a turn, or raises OSError."""

    def __init__(self, addon: Addon, name: str, events: tuple[Event, Event, Event]) -> None:
        settings = self._settings = addon.settings[name]
        self._addon, self._name, self._events = addon, name, events
        module = __import__("rawtoh.addons.sensors." + settings["kind"], None, None, ("Driver",))
        self._driver = module.Driver(addon, settings)
        self._last_sent: dict[Event, tuple] = {}  # the value, and when
        self._passed = {"above": False, "below": False}
        self._passed_as_sent: dict[str, bool | None] = dict(self._passed)
        self._set(error="no reading yet")

    def _set(self, **fields: object) -> None:
        self.reading: dict[str, Any] = dict(fields, sensor=self._name, kind=self._settings["kind"])

    def _fail(self, error: Exception) -> None:
        if str(error) != self.reading.get("error"):
            self._addon.log("%s: %s" % (self._name, error))
        self._set(error=str(error))

    def start(self) -> bool:
        try:
            self._driver.start()
        except OSError as error:
            self._fail(error)
            return False
        return True

    def finish(self) -> None:
        try:
            sample = self._driver.read()
        except OSError as error:
            self._fail(error)
            return
        if not sample:
            return
        celsius, percent = sample
        self._set(celsius=round(celsius + self._settings["offset"], 2))
        if percent is not None:
            self.reading["percent"] = round(percent, 1)
        self._report()

    def greet(self, event: Event) -> None:
        """A new subscriber gets the latest sample, or the first if there is none yet."""
        self._last_sent.pop(event, None)
        if event is self._events[2]:
            for side, passed in self._passed.items():
                if passed:
                    self._passed_as_sent[side] = None
        self._report()

    def _report(self) -> None:
        if "celsius" in self.reading:
            temperature, humidity, threshold = self._events
            # A hair under the step, since the difference of two floats can fall just short.
            self._report_change(temperature, "celsius", 0.499)
            self._report_change(humidity, "percent", 1.999)
            # After a leap across both limits, the one that it is past must have the last word.
            for side in ("above", "below") if self._passed["above"] else ("below", "above"):
                self._report_limit(threshold, side)

    def _report_change(self, event: Event, quantity: str, step: float) -> None:
        value = self.reading.get(quantity)
        if value is None or not event.subscribed:
            return
        last, now = self._last_sent.get(event), ticks_ms()
        if not (
            last and abs(value - last[0]) < step and 0 <= ticks_diff(now, last[1]) < _REPEAT_MS
        ):
            self._last_sent[event] = value, now
            event.merge(self._name, {"sensor": self._name, quantity: value})

    def _report_limit(self, event: Event, side: str) -> None:
        limit, celsius = self._settings[side], self.reading["celsius"]
        if limit is None:
            return
        sign = 1 if side == "above" else -1
        margin = self._settings["hysteresis"] if self._passed[side] else 0
        passed = self._passed[side] = sign * (celsius - limit) > -margin
        if event.subscribed and passed != self._passed_as_sent[side]:
            self._passed_as_sent[side] = passed
            state = "above" if passed == (sign > 0) else "below"
            payload = {"sensor": self._name, "celsius": celsius, "state": state, "limit": limit}
            event.merge(self._name + "." + side, payload)


async def sample(sensors: list[Sensor], sampled: asyncio.Event) -> None:
    # A DHT22 may have just been powered up, or read under the settings before these.
    if any(sensor.reading["kind"] == "dht22" for sensor in sensors):
        await asyncio.sleep_ms(_SAMPLE_MS - _CONVERSION_MS)
    while True:
        started = []
        for sensor in sensors:
            if sensor.start():
                started.append(sensor)
            await asyncio.sleep_ms(1)  # each blocks a little, so let a frame in between
        await asyncio.sleep_ms(_CONVERSION_MS)
        due = ticks_add(ticks_ms(), _SAMPLE_MS - _CONVERSION_MS)
        for sensor in started:
            sensor.finish()
            await asyncio.sleep_ms(1)
        sampled.set()
        await asyncio.sleep_ms(ticks_diff(due, ticks_ms()))
