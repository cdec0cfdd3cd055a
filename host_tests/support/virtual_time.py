"""An event loop whose clock jumps ahead whenever nothing is left to do."""

import asyncio
import selectors


class _Selector(selectors.DefaultSelector):
    def __init__(self):
        super().__init__()
        self.now_us = 0
        self._traffic = False

    def select(self, timeout=None):
        events = super().select(0)
        if not events and timeout != 0:
            # Loopback is all but instant; give it a real moment before a leap in time.
            if self._traffic and (timeout is None or timeout > 0.1):
                self._traffic = False
                events = super().select(0.002)
            if not events:
                assert timeout is not None, "everything is waiting, and nothing is due"
                self.now_us += max(1, round(timeout * 1e6))
        self._traffic |= bool(events)
        return events


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Selector()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now_us / 1e6

    def skip_us(self, duration):
        """Let time pass with nothing running, as it does during a blocking call."""
        self._clock.now_us += duration
