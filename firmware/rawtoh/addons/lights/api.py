"""Addressable LED strips: colours, effects, zones, alerts and presets."""

import asyncio

from micropython import const

from rawtoh.system.steps import LONG_STEP, TURN, in_steps

from .color import parse
from .looks import Solid
from .stage import Stage, animate
from .wire import Wire  # noqa: F401 (so that it is linked in, which saves a module's heap)

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Annotated, Literal, NotRequired, TypedDict

    from rawtoh.runtime.addon import Addon
    from rawtoh.system.steps import Steps

    Effect = Literal[
        "blink",
        "breathe",
        "chase",
        "comet",
        "fire",
        "flow",
        "rainbow",
        "sparkle",
        "wipe",
        "@effect",
    ]
    AlertStatus = Literal["playing", "queued", "merged", "dropped"]
    Color = Annotated[str, "A CSS name, #ff8800, 255,0,128, 3200K, rgb(), hsl() or off"]
    Colors = Annotated[list[str] | None, "In place of color", 2, 8]
    ZoneName = Annotated[str | None, "One zone; by default, every zone that is not reserved"]
    Transition = Annotated[int, "How long the change takes", 0, 600_000]
    Period = Annotated[int | None, "One cycle; lengthened if it would flash too fast", 1, 600_000]
    Brightness = Annotated[float | None, "Percent; by default, unchanged", 0, 100]
    PresetName = Annotated[str, "In any letter case", 1, 32]

    class ColorSet(TypedDict):
        status: Literal["ok"]
        color: Annotated[str, "The colour as #rrggbb, before gamma and brightness"]

    class AlertTaken(TypedDict):
        status: Annotated[AlertStatus, "What became of the alert"]

    class LookState(TypedDict):
        look: Annotated[str, "off, solid, gradient, pixels, progress, text, countdown or an effect"]
        color: NotRequired[Annotated[str, "#rrggbb; absent for pixels"]]
        colors: NotRequired[Annotated[list[str], "If it has several"]]
        period_ms: NotRequired[Annotated[int, "Of an effect"]]
        background: NotRequired[Annotated[str, "Of a progress bar"]]
        progress: NotRequired[Annotated[float, "Of a progress bar, 0 to 1"]]
        text: NotRequired[Annotated[str, "Of a text"]]
        remaining_s: NotRequired[Annotated[int, "Of a countdown"]]
        seconds: NotRequired[Annotated[int, "Where a countdown started"]]
        ends_at: NotRequired[Annotated[int, "When it ends, in seconds by the board's clock"]]

    class ZoneState(LookState):
        name: Annotated[str, "The zone's name"]
        strip: NotRequired[Annotated[str, "Its strip, unless that is the first"]]
        start: Annotated[int, "Its lowest LED on the strip"]
        count: Annotated[int, "How many LEDs it has"]
        width: NotRequired[Annotated[int, "On a panel"]]
        height: NotRequired[Annotated[int, "On a panel"]]
        reserved: Annotated[bool, "Whether only calls that name it reach it"]
        brightness: Annotated[float, "0 to 100"]
        live: NotRequired[Annotated[bool, "True while live pixels cover the base look"]]

    class AlertState(LookState):
        key: NotRequired[Annotated[str, "Its key, if it has one"]]
        priority: Annotated[int, "0 to 100"]
        zones: Annotated[list[str], "The zones that it covers"]
        playing: Annotated[bool, "False while it waits"]
        remaining_ms: Annotated[int, "How long it has yet to play"]

    class State(TypedDict):
        zones: Annotated[list[ZoneState], "Each zone's base look, in strip order"]
        alerts: Annotated[list[AlertState], "Playing and waiting, highest priority first"]
        presets: Annotated[list[str], "Their names"]
        estimated_ma: Annotated[int, "The current that the last frame draws"]
        limit_ma: Annotated[int, "Of all the supplies; below the settings after brownouts"]
        limiting: Annotated[bool, "Whether the limit is dimming a zone"]


_FADE_MS = const(300)
_TICK_MS = const(2000)
# In ticks. A look that never settles is saved all the same. Against wear, each save spends
# a minute of credit, of which the board keeps enough for 200.
_UNSETTLED_TICKS = const(30)
_SAVE_COST = const(30)
_MAX_CREDIT = const(200 * _SAVE_COST)


def setup(addon: Addon) -> None:
    stage = Stage()

    @addon.method
    def set_color(
        color: Color,
        zone: ZoneName = None,
        brightness: Brightness = None,
        transition_ms: Transition = _FADE_MS,
    ) -> ColorSet:
        """Show one colour, in place of any effect.

        The colour can be what a viewer typed: case, spaces in names, quotes and invisible
        characters are ignored. Alpha dims toward black.
        """
        color = parse(color)  # type: ignore # one more local would put this frame on the heap
        stage.show(stage.select(zone), Solid((color,)), transition_ms, brightness)  # type: ignore
        return {"status": "ok", "color": "#%06x" % color}

    @addon.method
    def set_gradient(
        colors: Annotated[list[str], "From a zone's first LED to its last", 2, 8],
        zone: ZoneName = None,
        brightness: Brightness = None,
        transition_ms: Transition = _FADE_MS,
    ) -> None:
        """Show colours that blend into each other."""
        from .effects import gradient

        stage.show(
            stage.select(zone), gradient(tuple(map(parse, colors))), transition_ms, brightness
        )

    @addon.method
    def off(zone: ZoneName = None, transition_ms: Transition = _FADE_MS) -> None:
        """Go dark. Brightness is kept, and alerts still play."""
        from .switching import switch_off

        switch_off(stage, stage.select(zone), transition_ms)

    @addon.method
    def on(zone: ZoneName = None, transition_ms: Transition = _FADE_MS) -> None:
        """Go back to the look before `off`, or to white if there was none."""
        from .switching import switch_on

        switch_on(stage, stage.select(zone), transition_ms)

    @addon.method
    def toggle(zone: ZoneName = None, transition_ms: Transition = _FADE_MS) -> None:
        """Switch off if any of the zones is on, and else on."""
        from .switching import switch_over

        switch_over(stage, stage.select(zone), transition_ms)

    @addon.method
    def set_brightness(
        brightness: Annotated[float, "Percent of the most that the supply allows", 0, 100],
        zone: ZoneName = None,
        transition_ms: Transition = _FADE_MS,
    ) -> None:
        """Dim whatever is shown, including alerts that have no brightness of their own."""
        stage.show(stage.select(zone), None, transition_ms, brightness)

    @addon.method
    def set_effect(
        effect: Annotated[Effect, "The animation"],
        color: Annotated[
            str | None, "By default the zone's colours, or white; orange for fire"
        ] = None,
        colors: Colors = None,
        period_ms: Period = None,
        zone: ZoneName = None,
        transition_ms: Transition = _FADE_MS,
    ) -> None:
        """Run an effect until something replaces it."""
        from .effects import start_effect

        start_effect(stage, stage.select(zone), effect, color, colors, period_ms, transition_ms)

    @addon.method
    def set_pixels(
        colors: Annotated[list[str], "One colour for each LED; hex is the quickest"],
        start: Annotated[int, "The first LED to set, counted from 0", 0, 999] = 0,
        zone: ZoneName = None,
    ) -> None:
        """Set LEDs one by one. The others keep their colour.

        With a zone, LEDs are counted within it. Without, they are counted along all the strips,
        and the colours that fall on a reserved zone are skipped. A panel counts row by row.
        """
        from .picture import lay

        lay(stage, zone, start, colors)

    @addon.method
    def set_progress(
        value: Annotated[float, "How far along it is", 0],
        max: Annotated[float, "The goal; more than 0", 0],
        color: Annotated[str, "The filled part"] = "lime",
        background: Annotated[str, "The rest"] = "off",
        zone: ZoneName = None,
    ) -> None:
        """Show a bar. Any progress lights an LED, and only reaching the goal lights the last."""
        from .effects import show_progress

        show_progress(stage, stage.select(zone), value, max, color, background, _FADE_MS)

    @addon.method
    def alert(
        color: Annotated[str | None, "Required, unless colors is given"] = None,
        colors: Colors = None,
        effect: Annotated[Literal[Effect, "solid"], "The animation"] = "blink",
        duration_ms: Annotated[int, "How long it plays", 1, 600_000] = 3000,
        period_ms: Period = None,
        brightness: Annotated[float | None, "Percent; by default, the zone's", 0, 100] = None,
        priority: Annotated[int, "A higher one interrupts a lower", 0, 100] = 50,
        key: Annotated[str | None, "Alerts with the same key and zone merge", 0, 64] = None,
        zone: ZoneName = None,
    ) -> AlertTaken:
        """Play on top of the base look for a while, then show the base look as it is by then.

        Up to 16 alerts play or wait. One that is interrupted plays its remaining time later.
        """
        from .effects import alert_look

        zones = stage.select(zone)
        look = alert_look(zones, effect, color, colors, period_ms)
        return {"status": stage.alert(zones, look, duration_ms, priority, key, brightness)}

    @addon.method
    def clear_alerts(
        key: Annotated[str | None, "Only those with this key", 0, 64] = None,
        zone: Annotated[str | None, "Only those that cover this zone"] = None,
    ) -> None:
        """End alerts, playing or waiting: by default, all of them."""
        from .switching import end_alerts

        end_alerts(stage, key, zone)

    @addon.method
    def save_preset(name: PresetName, zone: ZoneName = None) -> None:
        """Keep the base look and brightness under a name. The board holds 32 presets."""
        from .presets import save

        save(stage, name, zone)

    @addon.method
    def recall_preset(name: PresetName, transition_ms: Transition = _FADE_MS) -> None:
        """Show a preset, on the zones that it was saved from."""
        from .presets import recall

        recall(stage, name, transition_ms)

    @addon.method
    def delete_preset(name: PresetName) -> None:
        """Forget a preset."""
        from .presets import delete

        delete(name)

    @addon.method
    def show_test(
        color: Color,
        leds: Annotated[dict | None, 'Other colours by place on the wire: {"0": "lime"}'] = None,
        strip: Annotated[str | None, "By default, the first"] = None,
        duration_ms: Annotated[int, "How long it shows", 1, 600_000] = 600_000,
    ) -> None:
        """Check a strip's wiring: an alert with the key `test`, on all its zones and above all."""
        from .wiring_check import play

        play(stage, strip, color, leds or {}, duration_ms)

    @addon.method
    def get_state() -> State:
        """Each zone's look, the alerts, the presets, and the current drawn."""
        from .report import state

        return state(stage)

    @addon.on_settings
    def _(settings: dict) -> bool:
        from .refit import reconfigure

        return reconfigure(stage, settings)

    def before_settings(*_: object) -> Steps:
        if stage.unsaved:
            yield from _saving(stage)
            yield TURN
        from . import layout  # noqa: F401

        yield LONG_STEP

    addon.board.registry.loaders[addon] = before_settings

    from .startup import start  # first, since stop() needs the fields that it sets at once

    @addon.on_stop
    def _() -> None:
        from .refit import stop

        stop(stage)

    start(stage, addon)
    addon.share(stage)
    addon.start(animate(stage))
    addon.start(_look_after(stage))


async def _look_after(stage: Stage) -> None:
    """Send still frames again, and save the look once it has settled."""
    credit, waited = _MAX_CREDIT, 0
    while True:
        await asyncio.sleep_ms(_TICK_MS)
        for strip in stage.strips:  # interference may have garbled it, or it was unplugged
            strip.stale = stage.moving = True
        stage.wake.set()
        credit = min(credit + 1, _MAX_CREDIT)
        waited = waited + 1 if stage.unsaved else 0
        due = waited and (not stage.unsettled or waited > _UNSETTLED_TICKS)
        stage.unsettled = False
        if due and credit >= _SAVE_COST:
            await in_steps(_saving(stage))
            credit, waited = 0 if stage.unsaved else credit - _SAVE_COST, 0


def _saving(stage: Stage) -> Steps:
    from .memory import saving

    return saving(stage)
