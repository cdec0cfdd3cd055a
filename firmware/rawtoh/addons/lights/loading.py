"""The steps that come before a call: all of its work that can be done ahead."""

# ruff: noqa: F401
from micropython import const

from rawtoh.system.steps import LONG_STEP

from .color import parse

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from rawtoh.system.steps import Steps

    from .stage import Stage

OVERLAY = True

_MAX_COLORS = const(8)


def steps(stage: Stage, work: str, params: Any) -> Steps:
    """For a method of the lights, or for the stage's `show` or `alert`."""
    if work.endswith("_preset"):
        yield from _for_presets(work)
    elif work == "lights.get_state":
        from . import report

        yield
    elif work == "lights.set_pixels":
        from .picture import read_ahead, stay_ready

        stay_ready(stage, work)
        yield
        yield from read_ahead(stage, params)
    else:
        if work == "lights.show_test":
            from . import wiring_check

            yield
        elif work.startswith("lights."):
            yield from _for_effects()
        if work in ("alert", "lights.alert", "lights.show_test"):
            from . import alerts

            yield
        yield from _for_colors(params)


def _for_effects() -> Steps:
    from . import pattern

    yield
    from . import effects

    yield


def _for_colors(params: Any) -> Steps:
    try:
        for text in (params.get("colors") or [params.get("color", "white")])[:_MAX_COLORS]:
            parse(text)
            yield
    except Exception:
        pass  # if that is a fault, the call will say what it is


def _for_presets(method: str) -> Steps:
    from rawtoh.system import storage

    yield
    from . import presets

    yield
    if method == "lights.save_preset":
        from . import memory

        yield
        from rawtoh.runtime import members  # for the folder of the first

        yield LONG_STEP
    elif method == "lights.recall_preset":
        from . import records

        yield
        yield from _for_effects()
        yield LONG_STEP
