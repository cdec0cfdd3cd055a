"""Turns the messages of `--wires` into levels on pins, and sends out what the board drives."""

import asyncio
import errno
import json

import desktop
import sensor_wires
import world

_US_PER_EDGE = 2000  # 125 detents a second, as fast as a hand can spin a knob
_MAX_STEPS = 1000
# Whether contacts A and B are closed, a quarter turn at a time, clockwise.
_QUADRATURE = ((0, 0), (1, 0), (1, 1), (0, 1))

_knobs: dict[str, dict] = {}
_buttons: dict = {}  # name: what presses it, given whether it is down


def solder(wiring: dict) -> None:
    """Attach the parts of a profile, at rest. Comes before `machine` is imported."""
    world.chip = wiring["chip"]
    world.wiring = wiring
    for name, button in (wiring.get("buttons") or {}).items():
        _buttons[name] = lambda down, button=button: _press(button, down)
        _press(button, False)
    for name, keypad in (wiring.get("keypads") or {}).items():
        from key_matrix import KeyMatrix

        _buttons.update(KeyMatrix(keypad).keys(name))
    for name, knob in (wiring.get("encoders") or {}).items():
        _knobs[name] = {"phase": 0, "edges_owed": 0, "turning": False}
        _set_contacts(knob, 0)
    sensor_wires.solder(wiring)


def _part(section: str, name: str):  # noqa: ANN202
    parts = _buttons if section == "buttons" else world.wiring.get(section) or {}
    if name not in parts:
        raise ValueError("the %s are: %s" % (section, ", ".join(sorted(parts)) or "none"))
    return parts[name]


def _contact(pin: int, closed: bool, active_level: int, pull: str) -> None:
    # An open contact leaves the pin to its pull resistor, so a missing pull shows.
    resting = 1 - active_level if pull == "none" else None
    world.drive(pin, active_level if closed else resting)


def _press(button: dict, down: bool) -> None:
    _contact(button["pin"], down, int(button["active"] == "high"), button["pull"])


def _set_contacts(knob: dict, phase: int) -> None:
    for pin, closed in zip((knob["pin_a"], knob["pin_b"]), _QUADRATURE[phase % 4]):
        _contact(pin, bool(closed), int(knob["pull"] == "down"), knob["pull"])


def _turn(name: str, steps: int) -> None:
    knob = _part("encoders", name)
    if type(steps) is not int or abs(steps) > _MAX_STEPS:
        raise ValueError("steps is a whole number from -1000 to 1000")
    state = _knobs[name]

    def next_edge() -> None:
        state["turning"] = bool(state["edges_owed"])
        if state["turning"]:
            direction = 1 if state["edges_owed"] > 0 else -1
            state["edges_owed"] -= direction
            state["phase"] += direction
            _set_contacts(knob, state["phase"])
            world.after(_US_PER_EDGE, next_edge)

    state["edges_owed"] += steps * knob["steps_per_detent"]
    if not state["turning"]:
        next_edge()


def apply(message: dict) -> None:
    if "button" in message:
        _part("buttons", message["button"])(bool(message["down"]))
    elif "encoder" in message:
        _turn(message["encoder"], message["steps"])
    elif "sensor" in message:
        sensor_wires.apply(message)
    elif "volts" in message:
        volts = message["volts"]
        if type(volts) not in (int, float) or not 0 <= volts <= 3.3001:
            raise ValueError("volts is a number from 0 to 3.3")
        world.volts[message["pin"]] = volts
        world.drive(message["pin"], int(volts > 1.65))
    elif "pin" in message:
        level = message["level"]
        world.volts.pop(message["pin"], None)
        world.drive(message["pin"], None if level is None else int(bool(level)))
    elif "wifi" in message:
        world.router_up = bool(message["wifi"])
        world.association += not world.router_up
    else:
        raise ValueError("expected a button, encoder, sensor, pin or wifi")


def _apply_or_report(message: dict) -> None:
    try:
        apply(message)
    except KeyError as error:
        world.send({"error": "missing field: %s" % error})
    except (ValueError, TypeError) as error:
        world.send({"error": str(error)})


class _Cable(desktop.Tcp):
    def read(self, size: int) -> bytes | None:
        buffer = bytearray(size)
        count = self.receive(buffer)
        return None if count is None else bytes(buffer[:count])

    def send(self, message: dict) -> None:
        line = memoryview(json.dumps(message).encode() + b"\n")
        while line:
            line = line[self.transmit(line) or 0 :]


async def _listen(cable: _Cable) -> None:
    reader = asyncio.StreamReader(cable)  # type: ignore
    pending = b""
    applied_at = 0
    try:
        while data := await reader.read(256):
            *lines, pending = (pending + data).split(b"\n")
            for line in lines:
                # Lines that a busy board reads together still happen as far apart as they came.
                gap_us, message = json.loads(line)
                now = desktop.now_us()
                applied_at = max(now, applied_at + gap_us)
                world.at(applied_at, lambda message=message: _apply_or_report(message))
    except OSError:
        pass
    desktop.exit_now(1)  # the launcher is gone, and with it the power


def attach(desk: dict) -> None:
    """Set the world up as the launcher describes it, and connect to its switchboard."""
    world.reset_cause = desk["cause"]
    solder(desk["wiring"])
    for name in "machine", "os", "socket", "time":
        __import__(name)  # a board has them built in, so the firmware looks in no folder
    for message in desk["inputs"]:
        _apply_or_report(message)
    cable = _Cable()
    cable.no_delay()
    try:
        cable.dial("127.0.0.1", desk["port"])
    except OSError as error:
        if error.errno != errno.EINPROGRESS:
            raise
    world.listeners.append(cable.send)
    asyncio.create_task(_listen(cable))
