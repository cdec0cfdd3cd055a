"""Events on their way out. The hub drops all past 10 a second, so we choose which wait."""

from time import ticks_add, ticks_diff

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    Ticks = Any  # the stubs keep their type private

# Networks bunch packets, so our window is wider than the hub's second.
_WINDOW_MS = const(1200)
_SLOTS = const(10)
# Merged events leave these free, so that a turning knob does not delay a press and release.
_RESERVED_SLOTS = const(2)
_MAX_WAITING = const(24)


class Outbox:
    def __init__(self, now: Ticks) -> None:
        self.dropped = 0
        self._ordered: list[tuple] = []  # (name, payload)
        self._merged: list[tuple] = []  # (name, payload, key)
        self._sent_at = [ticks_add(now, -_WINDOW_MS)] * _SLOTS  # oldest first

    def put(self, name: str, payload: dict, owed: bool = False) -> bool:
        """Queue an event in order. One that is `owed`, like a release, has room to spare."""
        if len(self._ordered) >= (2 * _MAX_WAITING if owed else _MAX_WAITING):
            self.dropped += 1
            return False
        self._ordered.append((name, payload))
        return True

    def merge(self, name: str, payload: dict, key: str, summed: str | None) -> None:
        """Queue a reading, in place of any with this key. The field `summed` adds up."""
        for index, waiting in enumerate(self._merged):
            if waiting[0] == name and waiting[2] == key:
                if summed:
                    payload[summed] += waiting[1][summed]
                self._merged[index] = (name, payload, key)
                return
        if len(self._merged) < _MAX_WAITING:
            self._merged.append((name, payload, key))
        else:
            self.dropped += 1

    def due_in_ms(self, now: Ticks) -> int | None:
        """How long until take() may be called, or None if nothing waits."""
        if not (self._ordered or self._merged):
            return None
        age = ticks_diff(now, self._sent_at[0 if self._ordered else _RESERVED_SLOTS])
        # An age is negative when it is so great that the ticks have wrapped.
        return _WINDOW_MS - age if 0 <= age < _WINDOW_MS else 0

    def take(self, now: Ticks) -> tuple:
        self._sent_at.pop(0)
        self._sent_at.append(now)
        return (self._ordered or self._merged).pop(0)

    def clear(self) -> None:
        self.dropped += len(self._ordered) + len(self._merged)
        self._ordered.clear()
        self._merged.clear()
