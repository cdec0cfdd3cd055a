"""A board's clocks: ticks that wrap at 2**30, and a date with the port's epoch."""

import desktop
import world

_PERIOD = 1 << 30


def epoch_s() -> int:
    return 0 if world.is_rp2() else 946_684_800


def ticks_ms() -> int:
    return ((desktop.now_us() - world.booted_us) // 1000 + world.ticks_at_boot) % _PERIOD


def ticks_us() -> int:
    return desktop.now_us() % _PERIOD


def ticks_diff(end: int, start: int) -> int:
    return (end - start + _PERIOD // 2) % _PERIOD - _PERIOD // 2


def ticks_add(ticks: int, delta: int) -> int:
    if not -_PERIOD // 2 < delta < _PERIOD // 2:
        raise OverflowError("ticks interval overflow")
    return (ticks + delta) % _PERIOD


def sleep_us(duration: int) -> None:
    world.wait(duration)


def sleep_ms(duration: int) -> None:
    world.wait(duration * 1000)


def sleep(duration: float) -> None:
    world.wait(int(duration * 1_000_000))


def time() -> int:
    return desktop.wall_time() + world.clock_error_s - epoch_s()


def gmtime(seconds: int | None = None) -> tuple:
    return tuple(desktop.gmtime((time() if seconds is None else seconds) + epoch_s()))[:8]


localtime = gmtime


def mktime(date: tuple) -> int:
    return int(desktop.mktime(date)) - epoch_s()
