"""A clock that moves only while the program sleeps, so that every run is the same."""

_MAX = 0x3FFFFFFF
_ms = 0


def ticks_ms() -> int:
    return _ms & _MAX


def ticks_us() -> int:
    return _ms * 1000 & _MAX


def ticks_add(ticks: int, delta: int) -> int:
    return (ticks + delta) & _MAX


def ticks_diff(end: int, start: int) -> int:
    difference = (end - start) & _MAX
    return difference if difference <= _MAX // 2 else difference - _MAX - 1


def time() -> int:
    return 1_609_459_200 + _ms // 1000  # an rp2 starts in 2021


def sleep_ms(ms: int) -> None:
    global _ms
    _ms += max(ms, 0)


def sleep_us(us: int) -> None:
    sleep_ms(us // 1000)
