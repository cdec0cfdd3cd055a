"""Rotary encoders."""

from micropython import const

from rawtoh.runtime.edges import watch
from rawtoh.runtime.errors import quoted

from .knob import Knob
from .positions import Positions

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Annotated

    from rawtoh.runtime.addon import Addon

    Name = Annotated[str, "The encoder's name in the profile"]


def setup(addon: Addon) -> None:
    knobs = {}

    @addon.event
    def turned(
        encoder: Name,
        delta: Annotated[int, "Detents since the last event, clockwise positive"],
        value: Annotated[int, "The position, kept within the profile's min and max"],
    ) -> None:
        """A knob turned. Four a second at most; deltas add up and the last value is always sent."""

    @addon.method
    def set_value(
        encoder: Name,
        value: Annotated[int, "The new position", -1_000_000_000, 1_000_000_000],
    ) -> None:
        """Set a knob's position. Emits nothing, so that a script cannot loop."""
        if encoder not in knobs:
            raise addon.InvalidParams(
                "unknown encoder %s; this board has %s"
                % (quoted(encoder), ", ".join(sorted(knobs)))
            )
        knobs[encoder].set(value)

    positions = Positions(addon)
    for name in sorted(addon.settings):
        knobs[name] = Knob(addon, name, len(knobs), turned, positions)
    addon.share(lambda: [knobs[name].state() for name in sorted(knobs)])
    addon.start(watch(addon, list(knobs.values())))
    addon.start(positions.keep())
