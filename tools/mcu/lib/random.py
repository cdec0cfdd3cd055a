"""The same sequence on every run (the Lehmer generator)."""

_state = 1


def getrandbits(bits: int) -> int:
    global _state
    _state = _state * 48271 % 0x7FFFFFFF
    return _state * 2 >> 32 - bits


def random() -> float:
    return getrandbits(23) / (1 << 23)


def randrange(start: int, stop: int | None = None) -> int:
    return getrandbits(30) % start if stop is None else start + randrange(stop - start)


def randint(low: int, high: int) -> int:
    return randrange(low, high + 1)
