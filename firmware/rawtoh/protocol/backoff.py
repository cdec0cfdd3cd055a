"""How long to wait before trying again."""

import os

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

_FIRST_MS = const(1000)
_LONGEST_MS = const(64_000)
# Over a second even for the first retry, so that boards cut off together spread out.
_LEAST_JITTER_MS = const(1400)


def delays_ms() -> Iterator[int]:
    """About 1, 2, 4 ... 64 seconds, then 64 for ever."""
    middle = _FIRST_MS
    while True:
        jitter = max(middle // 2, _LEAST_JITTER_MS)
        yield middle - max(middle // 4, 500) + jitter * os.urandom(1)[0] // 256
        middle = min(2 * middle, _LONGEST_MS)
