"""Starts the lights with the look that they had."""

import asyncio
from time import ticks_ms

from micropython import const

from .brownouts import begin_trial, count_failures
from .layout import build, darken
from .stage import Stage, update
from .zone import dim, set_look

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.addon import Addon

OVERLAY = True

_MAX_BYTES = const(4000)
# The methods that need several overlays.
_HEAVY = ("alert", "set_effect", "set_gradient", "set_progress", "set_pixels", "get_state")
_HEAVY += ("save_preset", "recall_preset", "delete_preset", "show_test")


def start(stage: Stage, addon: Addon) -> None:
    stage.addon = addon
    stage.zones, stage.strips = [], []
    stage.queue = None
    stage.unsaved = stage.unsettled = stage.moving = False
    stage.wake = asyncio.Event()
    stage.clock = stage.burst = 0
    failures = count_failures(stage)
    build(stage, addon.settings)
    if saved := addon.load("look", None):
        _restore(stage, saved)
    begin_trial(stage, failures)
    stage.now = stage.changed_at = stage.due = ticks_ms()
    update(stage)
    registry = addon.board.registry
    loading = stage.loading
    for name, (_, _, owner) in registry.methods.items():
        if owner is addon and name.partition(".")[2] in _HEAVY:
            registry.loaders[name] = loading


def _restore(stage: Stage, saved: dict) -> None:
    from .records import DAMAGE, brightness_in, revive

    try:
        for strip in stage.strips:
            size = saved.get("sizes", {}).get(strip.name, 0) if strip.name else saved["size"]
            if len(strip.wire.buffer) < size <= _MAX_BYTES:
                darken(stage, strip, size)  # a new profile has shortened it
        for zone in stage.zones:
            if record := saved["zones"].get(zone.name):
                dim(zone, brightness_in(record), 0)
                set_look(zone, revive(record, zone), 0)
                if "last_lit" in record:
                    zone.last_lit = revive(record["last_lit"], zone)
                    zone.left_dark = record["left_dark"]
    except DAMAGE:
        stage.addon.log("the saved look is damaged")
