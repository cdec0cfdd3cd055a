"""Push buttons, on pins of their own or in a keypad."""

from micropython import const

from .wiring import add_button, add_row_of_keys, new_panel

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Annotated

    from rawtoh.runtime.addon import Addon

    Name = Annotated[str, "Its name in the profile; a keypad's keys are NAME_1, NAME_2, ..."]

# It has no methods, so nothing here is needed once the buttons are wired.
OVERLAY = True


def setup(addon: Addon) -> None:
    from rawtoh.runtime.edges import watch

    @addon.event
    def pressed(button: Name) -> None:
        """A button went down. Sent at once, with no wait for a double click."""

    @addon.event
    def released(button: Name, duration_ms: Annotated[int, "How long it was down"]) -> None:
        """A button came up.

        Follows each press that was sent, or that inputs.get_state showed, while the link holds.
        """

    @addon.event
    def clicked(button: Name) -> None:
        """A short press ended. Waits 350 ms for a second only if double clicks are subscribed."""

    @addon.event
    def double_clicked(button: Name) -> None:
        """A second short press, begun within 350 ms of the first, ended. Replaces both clicks."""

    @addon.event
    def held(button: Name) -> None:
        """A button has been down for 600 ms. Sent once, and that press is no click."""

    panel = new_panel(addon, pressed, released, (clicked, double_clicked, held))
    for name, wiring in sorted(addon.settings["buttons"].items()):
        add_button(addon, panel, name, wiring)
    scanned = []
    for name, wiring in sorted(addon.settings["keypads"].items()):
        if len(wiring["row_pins"]) == 1:
            add_row_of_keys(addon, panel, name, wiring)
        else:
            from .keypad import Keypad

            scanned.append(Keypad(addon, panel, name, wiring))
    addon.start(watch(addon, scanned + [panel]))
