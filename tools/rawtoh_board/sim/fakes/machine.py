"""Pins, timers, the watchdog and the real-time clock, with each port's limits."""

import time

import desktop
import world

PWRON_RESET = 1
WDT_RESET = 3
if not world.is_rp2():
    HARD_RESET = 2
    DEEPSLEEP_RESET = 4
    SOFT_RESET = 5


def reset_cause() -> int:
    if world.reset_cause == "power_on":  # or a brownout: neither port tells them apart
        return PWRON_RESET
    return WDT_RESET if world.reset_cause == "watchdog" or world.is_rp2() else HARD_RESET


def reset() -> None:
    desktop.reset()


def unique_id() -> bytes:
    return b"\x02simul"


class Pin:
    IN = 1
    OUT = 3
    OPEN_DRAIN = 7
    PULL_DOWN = 1
    PULL_UP = 2
    IRQ_RISING = 1
    IRQ_FALLING = 2

    _pulls: dict = {}

    def __init__(self, id: int | str, mode: int = -1, pull: int | None = -1, **more: int) -> None:
        if not (type(id) is int and 0 <= id <= 48 or id == "LED" and world.is_rp2()):
            raise ValueError("invalid pin")
        self.id = id
        self.init(mode, pull, **more)

    def init(self, mode: int = -1, pull: int | None = -1, *, value: int | None = None) -> None:
        if pull != -1:
            self._pulls[self.id] = pull
        if mode == self.IN:
            world.outputs.pop(self.id, None)
        elif mode != -1:
            world.outputs.setdefault(self.id, 0)
        if value is not None:
            self.value(value)

    def value(self, level: object = None) -> int | None:
        if level is None:
            pulled = int(self._pulls.get(self.id) == self.PULL_UP)
            return world.outputs.get(self.id, world.driven.get(self.id, pulled))
        if self.id in world.outputs:
            world.outputs[self.id] = int(bool(level))
            world.send({"pin": self.id, "level": world.outputs[self.id]})
        return None

    __call__ = value

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    def toggle(self) -> None:
        self.value(not self.value())

    def irq(self, handler=None, trigger: int = 3, **more: bool) -> None:  # noqa: ANN001
        if more and not world.is_rp2():
            raise TypeError("extra keyword arguments given")
        last = self.value()

        def run() -> None:
            handler(self)  # type: ignore

        def on_drive() -> None:
            nonlocal last
            before, last = last, self.value()
            if last != before and trigger & (self.IRQ_RISING if last else self.IRQ_FALLING):
                world.interrupt(run, more.get("hard", False))

        world.edge_handlers.pop(self.id, None)
        if handler:
            world.edge_handlers[self.id] = on_drive


class ADC:
    if world.is_rp2():
        CORE_TEMP = 4

    def __init__(self, source: Pin | int) -> None:
        self._source = source

    def read_u16(self) -> int:
        if isinstance(self._source, Pin):
            return 65535 if self._source.value() else 0
        celsius = 27.0
        for sensor in world.sensors.values():
            if sensor["kind"] == "chip" and sensor["celsius"] is not None:
                celsius = sensor["celsius"]
        twelve_bits = round((0.706 - (celsius - 27) * 0.001721) / 3.3 * 4095)
        return twelve_bits << 4 | twelve_bits >> 8


class Timer:
    ONE_SHOT = 0
    PERIODIC = 1

    def __init__(self, id: int = -1, **settings: object) -> None:
        self.deinit()
        if settings:
            self.init(**settings)  # type: ignore

    def init(self, *, period: int, callback, mode: int = PERIODIC, hard: bool = False) -> None:  # noqa: ANN001
        if hard and not world.is_rp2():
            raise ValueError("hard Timers are not implemented")

        def run() -> None:
            callback(self)

        def expire() -> None:
            if self._running is expire:
                if mode == self.PERIODIC:
                    world.after(period * 1000, expire)
                world.interrupt(run, hard)

        self._running = expire
        world.after(period * 1000, expire)

    def deinit(self) -> None:
        self._running = None


class WDT:
    """Like the real ones, it cannot be stopped from here."""

    def __init__(self, id: int = 0, timeout: int = 5000) -> None:
        if timeout > {"rp2040": 8388, "rp2350": 16777}.get(world.chip, timeout):
            raise ValueError("timeout exceeds the maximum")
        self._timeout_s = (timeout + 999) // 1000
        self.feed()

    def feed(self) -> None:
        desktop.set_alarm(self._timeout_s)


class _Memory:
    def __setitem__(self, address: int, value: int) -> None:
        clear_watchdog_control = {"rp2040": 0x4005B000, "rp2350": 0x400DB000}.get(world.chip)
        if address != clear_watchdog_control:
            raise NotImplementedError("no register is simulated at %x" % address)
        if value & 1 << 30:
            desktop.set_alarm(0)


mem32 = _Memory()


class RTC:
    def datetime(self, date: tuple) -> None:
        year, month, day, _, hour, minute, second, _ = date
        wanted = time.mktime((year, month, day, hour, minute, second, 0, 0))
        world.clock_error_s += wanted - time.time()
