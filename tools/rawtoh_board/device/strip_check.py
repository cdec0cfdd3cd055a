"""Finds a strip's colour order and length, with the user as the sensor."""

from typing import Any

from rawtoh_board.device import dialog
from rawtoh_board.device.console import Console, Refused

_SEEN = {"red": "R", "green": "G", "blue": "B", "mixed": "", "nothing": ""}


def check(console: Console) -> None:
    if _check_order(console):
        _check_count(console)
    _paint(console, "black")


def true_order(assumed: str, seen_for_red: str, seen_for_green: str) -> str:
    """The bytes that we sent as red and as green lit these channels instead."""
    (seen_for_blue,) = set("RGB") - {seen_for_red, seen_for_green}
    return assumed.translate(str.maketrans("RGB", seen_for_red + seen_for_green + seen_for_blue))


def _check_order(console: Console) -> bool:
    while True:
        lights = _lights(console)
        order = lights["order"]
        seen: list[str] = []
        for sent in ("red", "green"):
            _paint(console, sent)
            seen.append(dialog.pick("What colour is the strip?", list(_SEEN)))
            if not _SEEN[seen[-1]]:
                break
        if "nothing" in seen:
            dialog.say(
                f"Skipping the strip. Its DIN end goes to GPIO {lights['pin']}, and it needs 5 V"
                " and the board's GND; run setup again once it has them."
            )
            return False
        if "mixed" in seen:
            # Three bytes an LED where it takes four, or the reverse, shifts each LED's colour.
            order = order.replace("W", "") if "W" in order else order + "W"
            dialog.say(f"Trying it as a strip {'with' if 'W' in order else 'without'} white LEDs.")
            console.configure("lights.order", order)
        elif seen[0] == seen[1]:
            dialog.say("Those were two different colours; once more.")
        else:
            found = true_order(order, _SEEN[seen[0]], _SEEN[seen[1]])
            if found != order:
                console.configure("lights.order", found)
            dialog.say(f"The colour order is {found}.")
            return True


def _check_count(console: Console) -> None:
    while True:
        lights = _lights(console)
        _paint(console, "navy")
        for zone, count in _zones(lights).items():
            console.call("lights.set_pixels", zone=zone, colors=["lime"])
            console.call("lights.set_pixels", zone=zone, colors=["red"], start=count - 1)
        if lights["zones"]:
            dialog.ask(
                "Each zone should run from a green LED to a red one; if not, edit the zones in"
                " your profile. Press Enter to go on."
            )
            return
        answer = dialog.ask(
            f"With {lights['count']} LEDs, the first is green and the last red. If the red one is"
            " at the very end, press Enter; else type the number of LEDs:"
        )
        if not answer:
            return
        _paint(console, "black")
        try:
            console.configure("lights.count", int(answer) if answer.isdecimal() else answer)
        except Refused as error:
            dialog.say(str(error))


def _lights(console: Console) -> dict[str, Any]:
    return console.ask("config lights")


def _zones(lights: dict[str, Any]) -> dict[str, int]:
    zones = {name: zone["count"] for name, zone in lights["zones"].items()}
    return zones or {"main": lights["count"]}


def _paint(console: Console, color: str) -> None:
    for zone in _zones(_lights(console)):
        console.call("lights.set_color", zone=zone, color=color, transition_ms=0)
