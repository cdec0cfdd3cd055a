"""Debounces the buttons. Interrupts queue the changes that last, and the task reports them."""

from time import ticks_diff, ticks_ms

from micropython import const

from rawtoh.runtime.edges import sooner

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections import deque

    from rawtoh.board import Board
    from rawtoh.runtime.edges import Ticks
    from rawtoh.runtime.event import Event

    from .wiring import Button

_BOUNCE_MS = const(3)  # a shorter gap does not start a press's wait afresh
_RELEASE_EXTRA_MS = const(10)  # a false release opens a muted microphone, and a late one is unfelt
_SHORTEST_TAP_MS = const(20)
_INTERRUPT_LAG_MS = const(5)


class Panel:
    """wiring.py makes it, since a constructor here would stay in the heap."""

    board: Board
    buttons: list[Button]
    pressed: Event
    released: Event
    gestures: tuple[Event, Event, Event]
    queue: deque  # a button and the time of its change, in turn
    size: int  # of the queue
    busy: bool

    def state(self) -> list[dict]:
        states = []
        for button in self.buttons:
            if button.pressed:
                button.sent = True  # a script that mutes on seeing this needs the release
            states.append(
                {"button": button.name, "pressed": button.pressed, "presses": button.presses}
            )
        return states

    def read(self, button: Button, had_edge: bool = True) -> int | None:
        """Look at a contact, without allocating. Gives the ms until a change will count."""
        if self.busy:
            return None  # this interrupt wakes the task, which then looks again
        self.busy = True
        now, closed, board = ticks_ms(), button.pin() == button.active, self.board
        moved = closed != button.closed
        blind_ms = ticks_diff(now, board.blind_from)
        if (had_edge or moved) and 0 <= blind_ms < board.blind_ms + _INTERRUPT_LAG_MS:
            # The edge came at some time since the interrupts were held back.
            self._settle(button, board.blind_from)
            if blind_ms >= _SHORTEST_TAP_MS and not button.down:
                # Even if it left no trace: better a spike taken for a tap than a tap lost.
                button.closed, button.start, moved = True, board.blind_from, not closed
                self._settle(button, now)
        else:
            self._settle(button, now)
        if moved:
            if button.down or (closed and not 0 <= ticks_diff(now, button.last) < _BOUNCE_MS):
                button.start = now
            button.closed, button.last = closed, now
        # More late interrupts may follow this one, so only the task goes on.
        wait = None if had_edge else self._settle(button, now)
        self.busy = False
        return wait

    def _settle(self, button: Button, now: Ticks) -> int | None:
        if button.closed == button.down:
            return None
        # One more, since the first tick may have been all but over.
        wait = button.debounce_ms + 1 + button.down * _RELEASE_EXTRA_MS
        wait -= ticks_diff(now, button.start)
        if wait > 0 or len(self.queue) >= self.size - 1:
            return max(wait, 1)
        button.down = button.closed
        self.queue.append(button)
        self.queue.append(button.start)
        return None

    def update(self) -> int | None:
        wait = None
        for button in self.buttons:
            if not button.down == button.closed == (button.pin() == button.active):  # not at rest
                wait = sooner(wait, self.read(button, False))
        now = ticks_ms()
        if self.queue:
            self._send_queued(now)
        for button in self.buttons:
            if button.gestures and button.closed == button.pressed:
                wait = sooner(wait, button.gestures.update(now))
        return wait

    def _send_queued(self, now: Ticks) -> None:
        changes = []
        while self.queue:
            button, at = self.queue.popleft(), self.queue.popleft()
            changes.append((ticks_diff(at, now), len(changes), button, at))
        # After a stall, the last one touched must still be the last one reported.
        for _, _, button, at in sorted(changes):
            self._send(button, at)

    def _send(self, button: Button, at: Ticks) -> None:
        pressed, released = self.pressed, self.released
        if button.gestures:
            button.gestures.update(at)
        button.pressed = not button.pressed
        if button.pressed:
            button.presses += 1
            button.time = at
            sent = pressed.emit(button=button.name)
            button.sent = sent if pressed.subscribed else released.subscribed or None
            for event in self.gestures:
                if event.wanted and not button.gestures:
                    from .gestures import Gestures

                    button.gestures = Gestures(button.name, *self.gestures)
        else:
            # Negative only after six days, when the ticks have wrapped.
            duration_ms = ticks_diff(at, button.time) & 0x3FFFFFFF
            payload = {"button": button.name, "duration_ms": duration_ms}
            if button.sent is not None:
                released.follow(button.sent, **payload)
            elif button.presses:
                released.tell(payload)
        if button.gestures:
            button.gestures.change(button.pressed, at)

    def close(self) -> None:
        """A change of settings must not leave a microphone muted."""
        for button in self.buttons:
            button.gestures = None
            if button.pressed:
                self._send(button, ticks_ms())
