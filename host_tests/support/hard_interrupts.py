"""A MicroPython script: runs the desk's handlers as a Pico does, where allocating is an error.

The usual fakes allocate, so it has a `machine`, an `os` and a `time` of its own.
"""

import asyncio  # noqa: F401  (it must get the real `time`)
import sys
import time

import micropython


class Clock:
    ms = (1 << 30) - 200
    ticks_add, ticks_diff = time.ticks_add, time.ticks_diff
    sleep_ms = sleep_us = abs

    @staticmethod
    def ticks_ms():
        return Clock.ms


class Pin:
    IN = OUT = OPEN_DRAIN = PULL_UP = PULL_DOWN = 0
    all = {}
    joined_to = None  # by a closed key

    def __init__(self, number, mode=0, pull=0, value=1):
        self.level = value
        Pin.all[number] = self

    def __call__(self, level=None):
        if level is not None:
            self.level = level
        return (self.joined_to or self).level

    def irq(self, handler, hard):
        self.handler = handler


class PWM:
    duties = [None] * 3
    count = 0
    deinit = None

    def __init__(self, pin, **settings):
        pass

    def duty_u16(self, duty):
        PWM.duties[PWM.count] = duty
        PWM.count += 1


class Machine:
    Pin, PWM = Pin, PWM


class Os:
    machine = "Pico W with RP2040"

    @staticmethod
    def uname():
        return Os


class Anything:
    """An add-on, its board and its events."""

    subscribed, blind_from, blind_ms = False, 0, 0

    def __init__(self):
        self.board = self

    def emit(self, *_, **payload):
        pass

    on_stop = tell = share = emit

    def set(self):
        pass


def interrupt(after_ms, handler, *arguments):
    Clock.ms = time.ticks_add(Clock.ms, after_ms)
    micropython.heap_lock()
    handler(arguments[0]) if arguments else handler()
    micropython.heap_unlock()


def edge(after_ms, number):
    pin = Pin.all[number]
    pin.level ^= 1
    interrupt(after_ms, pin.handler, pin)


def main():
    sys.path.insert(0, sys.argv[1])
    sys.modules.update(machine=Machine, os=Os, time=Clock)
    from rawtoh.addons.buttons.keypad import Keypad
    from rawtoh.addons.buttons.wiring import new_button, new_panel
    from rawtoh.addons.encoders.quadrature import Quadrature
    from rawtoh.addons.outputs.drivers import open_driver
    from rawtoh.addons.outputs.output import Output
    from rawtoh.runtime import edges

    it = Anything()
    edges._flags.append((it, it))
    panel = new_panel(it, it, it, ())
    panel.buttons.append(new_button("a", Pin(0), 0, 5))
    edges.listen(it, Pin.all[0], panel.read, panel.buttons[0])
    Keypad(it, panel, "pad", {"row_pins": [3, 4], "column_pins": [5, 6], "debounce_ms": 5})
    for _ in range(6):
        edge(50, 0)
    column = Pin.all[6]
    for row in Pin.all[3], None:
        column.joined_to = row
        interrupt(50, column.handler, column)
    panel.update()
    print("presses", [(key.name, key.presses) for key in panel.buttons if key.presses])

    knob = Quadrature(it, {"pin_a": 1, "pin_b": 2, "pull": "up"}, 0)
    start = knob.quarters()
    for number in (2, 1) * 10:
        edge(1, number)
    print("quarters", knob.quarters() - start)

    dimmer = Output(open_driver(it, {"kind": "dimmer", "pin": 7, "inverted": 0, "hz": 1000}), 300)
    dimmer._lasting = 5000
    dimmer.set(10_000, 100)
    for _ in range(100):
        interrupt(5, dimmer.advance)
    print("duties", PWM.duties)


main()
