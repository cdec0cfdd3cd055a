"""All the strips and zones, and when a frame goes out to them."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from .color import parse
from .flashing import judge
from .pixels import copy, fill
from .supply import Supply, feed
from .zone import Zone, advance, dim, put, renew, set_look

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from rawtoh.runtime.addon import Addon
    from rawtoh.system.steps import Steps

    from .alerts import Queue
    from .api import AlertStatus
    from .crowd import Crowd
    from .looks import Look
    from .wire import Wire

# An ESP32 wakes every 10 ms, so this gives it an even 20. At 20 it would often sleep for 30.
_FRAME_MS = const(16)
_PROMPT_CHANGES = const(3)
_SHORT_WAIT_US = const(2000)
_SLOT_MS = const(26)  # the flash limit's unit of time
_CLOCK_WRAP_MS = const(_SLOT_MS << 20)

# How other features' looks are read back from flash, by kind. It outlives a restart of the lights.
REVIVERS: dict[str, Callable[[dict], Look]] = {}


class Strip:
    name: str | None  # None for the first
    pin: int
    count: int
    wire: Wire
    table: bytes  # see pixels.py
    stale: bool  # whether its LEDs lag behind the wire's buffer


class Stage:
    """What the lights share. startup.py and layout.py fill in these fields.

    Other features may use `zones`, the three functions, and the methods down to register().
    """

    parse_color = staticmethod(parse)
    fill = staticmethod(fill)
    copy = staticmethod(copy)

    zones: list[Zone]
    addon: Addon
    settings: dict
    strips: list[Strip]
    supplies: list[Supply]
    choices: dict[str | None, list[Zone]]
    queue: Queue | None
    crowd: Crowd | None  # if there are several zones
    brownouts: int  # how many times the limits have been halved
    unsaved: bool
    unsettled: bool

    moving: bool
    wake: asyncio.Event
    now: Any  # the ticks that the looks have been brought up to
    clock: int
    changed_at: Any
    burst: int
    due: Any

    def select(self, name: str | None) -> list[Zone]:
        """The zone of this name, or those that are not reserved."""
        if name not in self.choices:
            from .report import no_such_zone

            raise no_such_zone(self, name)
        return self.choices[name]

    def show(
        self,
        zones: list[Zone],
        look: Look | None,
        fade_ms: int = 0,
        brightness: float | None = None,
    ) -> None:
        """Change the base look, the brightness or both."""
        catch_up(self)
        index = len(zones)
        while index:  # a `for` would take more stack than MicroPython gives without the heap
            index -= 1
            if look:
                set_look(zones[index], look, fade_ms)
            if brightness is not None:
                dim(zones[index], brightness, fade_ms)
        changed(self)

    def alert(
        self,
        zones: list[Zone],
        look: Look,
        duration_ms: int,
        priority: int = 50,
        key: str | None = None,
        brightness: float | None = None,
    ) -> AlertStatus:
        catch_up(self)
        queue = self.queue
        if not queue:
            from .alerts import Queue

            queue = Queue(self)
            catch_up(self)
        status = queue.add(zones, look, duration_ms, priority, key, brightness)
        update(self)
        return status

    def set_live(self, zones: list[Zone], look: Look | None) -> None:
        """Show a look over the base look and under alerts, without saving it."""
        for zone in zones:
            if not zone.reserved:
                zone.live = look
                renew(zone)
        self.refresh(zones)

    def refresh(self, zones: list[Zone]) -> None:
        """Repaint a still look whose content has changed."""
        catch_up(self)
        for zone in zones:
            zone.moving = True
        update(self)

    def loading(self, work: str, params: Any) -> Steps:
        """A loader for the registry. Other features ask for "show" or "alert"."""
        from .loading import steps

        yield
        yield from steps(self, work, params)

    def register(self, kind: str, revive: Callable[[dict], Look]) -> None:
        from .records import wake_waiting

        REVIVERS[kind] = revive
        wake_waiting(self, kind)


def catch_up(stage: Stage) -> None:
    """Bring the looks to the present. Call it before a change, whose time starts now."""
    ms = ticks_diff(ticks_ms(), stage.now)
    if ms:
        stage.now = ticks_add(stage.now, ms)
        stage.clock = (stage.clock + ms) % _CLOCK_WRAP_MS
        for zone in stage.zones:
            advance(zone, ms)
        for supply in stage.supplies:
            if supply.calm_ms > 0:
                supply.calm_ms -= ms
        if stage.queue:
            stage.queue.play(ms)


def changed(stage: Stage) -> None:
    """Show a change to the base looks, and have it saved."""
    stage.unsaved = stage.unsettled = True
    update(stage)


def update(stage: Stage) -> None:
    """Send a change at once. Those of a burst share frames, which take time to send."""
    in_burst = 0 <= ticks_diff(stage.now, stage.changed_at) < _FRAME_MS
    stage.burst = stage.burst + 1 if in_burst else 1
    if stage.burst > _PROMPT_CHANGES or _busy_us(stage) > _SHORT_WAIT_US:
        stage.moving = True
    else:
        draw(stage)
    stage.changed_at = ticks_ms()
    if stage.moving:
        stage.wake.set()


def _busy_us(stage: Stage) -> int:
    most = 0
    for strip in stage.strips:
        busy = strip.wire.busy_us()
        most = busy if busy > most else most
    return most


async def animate(stage: Stage) -> None:
    while True:
        await stage.wake.wait()
        # Half a frame's work needs no wire, so it can start while the last frame is going out.
        early = 0
        while stage.moving:
            await asyncio.sleep_ms(
                max(1, ticks_diff(stage.due, ticks_ms()), (_busy_us(stage) >> 10) - early)
            )
            catch_up(stage)
            draw(stage)
            early = ticks_diff(ticks_ms(), stage.now) >> 1
        stage.wake.clear()


def draw(stage: Stage) -> None:
    render(stage)
    for strip in stage.strips:
        if strip.stale:
            strip.stale = False
            strip.wire.send()
    stage.addon.board.animating = stage.moving
    # On a long strip the frame rate gives way, so that the link gets a fifth of the time.
    needed = ticks_diff(ticks_ms(), stage.now) * 5 // 4
    stage.due = ticks_add(stage.now, needed if needed > _FRAME_MS else _FRAME_MS)


def render(stage: Stage) -> None:
    """Bring the wires' buffers up to date, but for the zones that a limit holds back."""
    stage.moving = stage.queue is not None
    for supply in stage.supplies:
        feed(supply)
        stage.moving |= supply.calm_ms > 0
    _hold_back(stage, stage.clock // _SLOT_MS)
    _pass_on(stage, stage.clock // _SLOT_MS)


def _pass_on(stage: Stage, slot: int) -> None:
    for zone in stage.zones:
        if not zone.held:
            _flashes(zone, slot, 1)
            put(zone)
        stage.moving |= zone.moving or zone.unsent


def _hold_back(stage: Stage, slot: int) -> None:
    for zone in stage.zones:
        zone.held = not zone.unsent or _flashes(zone, slot, 0)
    if stage.crowd:
        stage.crowd.settle(slot)


def _flashes(zone: Zone, slot: int, sent: int) -> bool:
    return judge(zone.size, zone.luminance, zone.redness, zone.frame, zone.light, slot, sent)
