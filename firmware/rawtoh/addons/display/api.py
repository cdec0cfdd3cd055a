"""Text on an LED panel."""

from micropython import const

from rawtoh.runtime.errors import InvalidParams

from .text import LETTER_ROWS, Text

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Annotated, Any, Literal, TypedDict

    from rawtoh.addons.lights.stage import Stage
    from rawtoh.addons.lights.zone import Zone
    from rawtoh.runtime.addon import Addon
    from rawtoh.system.steps import Steps

    from .countdown import Countdown

    Words = Annotated[str, "Any text; past 200 characters it is cut"]
    Color = Annotated[str, "As for lights.set_color"]
    ZoneName = Annotated[str | None, "One zone; by default, every panel that is not reserved"]

    class AlertTaken(TypedDict):
        status: Annotated[
            Literal["playing", "queued", "merged", "dropped"], "What became of the alert"
        ]


_MAX_SECONDS = const(359_999)


def setup(addon: Addon) -> None:
    def stage() -> Stage:
        lights = addon.shared("lights")
        if not lights:
            raise addon.HardwareError("the lights are not running")
        return lights

    def panels(name: str | None) -> list[Zone]:
        zones = [zone for zone in stage().select(name) if zone.height >= LETTER_ROWS]
        if not zones:
            fit = [zone.name for zone in stage().zones if zone.height >= LETTER_ROWS]
            raise InvalidParams(
                "zone must name a panel at least %d LEDs high; this board has %s"
                % (LETTER_ROWS, ", ".join(fit) or "none")
            )
        return zones

    def written(text: str, color: str) -> Text:
        from .folding import fold

        return Text(font, fold(text, font), parse_color(color))

    def timer(seconds: int, color: str) -> Countdown:
        nonlocal asking_for_date
        from .countdown import Countdown, keep_asking_for_date

        asking_for_date = asking_for_date or addon.start(keep_asking_for_date(addon))
        if not 0 <= seconds <= _MAX_SECONDS:  # a saved one may be damaged
            raise ValueError(seconds)
        return Countdown(addon, countdown_ended, font, seconds, parse_color(color))

    @addon.event
    def countdown_ended(zone: Annotated[str, "The panel that shows it"]) -> None:
        """A countdown reached 0:00. One that was replaced before then sends nothing."""

    @addon.method
    def show_text(
        text: Words,
        color: Color = "white",
        repeat: Annotated[int, "How often it scrolls past, or stands for 3 s", 1, 100] = 1,
        priority: Annotated[int, "A higher one interrupts a lower", 0, 100] = 50,
        key: Annotated[str | None, "Alerts with the same key and zone merge", 0, 64] = None,
        zone: ZoneName = None,
    ) -> AlertTaken:
        """Show text as an alert, then go back to the base look. It scrolls if it does not fit.

        Accents are dropped, and other scripts and emoji are drawn as a box.
        """
        zones = panels(zone)
        look = written(text, color)
        if not look.codes:
            return {"status": "dropped"}
        return {"status": stage().alert(zones, look, repeat * look.pass_ms(zones), priority, key)}

    @addon.method
    def set_text(text: Words, color: Color = "white", zone: ZoneName = None) -> None:
        """Show text until something replaces it. It scrolls if it does not fit."""
        stage().show(panels(zone), written(text, color))

    @addon.method
    def countdown(
        seconds: Annotated[int, "Where it starts", 0, 359_999],
        color: Color = "white",
        zone: ZoneName = None,
    ) -> None:
        """Count down to 0:00, and stay there until something replaces it.

        Emits display.countdown_ended at 0:00.
        """
        stage().show(panels(zone), timer(seconds, color))

    def revive_countdown(record: dict) -> Countdown:
        """A preset starts it afresh."""
        look = timer(int(record["seconds"]), record["color"])
        if starting or not addon.shared("lights"):  # the board is starting, or just its lights
            look.resume(record.get("ends_at"))
        return look

    def loading(method: str, params: Any) -> Steps:
        from rawtoh.system import build  # noqa: F401

        yield
        from .folding import loading

        yield
        yield from loading(stage(), method, params)

    for name in "show_text", "set_text", "countdown":
        addon.board.registry.loaders["display." + name] = loading

    from .folding import load_font

    font, parse_color = load_font(), stage().parse_color
    asking_for_date = None
    starting = True
    stage().register("text", lambda record: written(str(record["text"]), record["color"]))
    stage().register("countdown", revive_countdown)
    starting = False
