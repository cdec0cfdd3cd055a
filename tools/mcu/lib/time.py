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


def mktime(date: tuple[int, ...]) -> int:
    year, month, day, hour, minute, second = date[:6]
    year, month = divmod(12 * year + month - 3, 12)  # from March, so that leap days come last
    days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day
    return ((days - 719_469) * 24 + hour) * 3600 + minute * 60 + second


def gmtime(seconds: int | None = None) -> tuple[int, ...]:
    days, rest = divmod(time() if seconds is None else seconds, 86_400)

    def days_since(year: int, month: int) -> int:
        return days - mktime((year, month, 1, 0, 0, 0)) // 86_400

    year, month = 1970 + days // 366, 1
    while days_since(year, month + 1) >= 0:
        year, month = year + month // 12, month % 12 + 1
    date = year, month, days_since(year, month) + 1
    return date + (
        rest // 3600,
        rest // 60 % 60,
        rest % 60,
        (days + 3) % 7,
        days_since(year, 1) + 1,
    )
