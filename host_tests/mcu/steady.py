"""What work that goes on and on takes of a Pico W's processor, from instructions."""

import struct
from functools import partial

from mcu import trials
from mcu.boards import ROOMY, power_on, settings_of
from mcu.stalls import cost_of

_DDP_PORT = 4048
_DDP_BYTES = 1440
_DDP_FRAMES = 40


def _ddp(board, count):
    for frame in range(_DDP_FRAMES):
        pixels = bytes((at + frame) % 200 for at in range(3 * count))
        for offset in range(0, len(pixels), _DDP_BYTES):
            data = pixels[offset : offset + _DDP_BYTES]
            flags = 0x40 | (offset + len(data) == len(pixels))
            header = struct.pack(">4BIH", flags, frame % 15 + 1, 0x0B, 1, offset, len(data))
            board.datagram(_DDP_PORT, header + data)
        board.run(1000 / _DDP_FRAMES)


def _slide(board):
    for step in range(40):
        board.wire({"pin": 26, "volts": step / 12})
        board.run(25)


def in_the_large_studio():
    settings = settings_of(trials.LARGE_STUDIO)
    with power_on(settings, heap_areas=ROOMY, count_instructions=True) as board:
        board.set_up()
        a_second = partial(board.run, 1000)
        board.run(9000)
        yield "idling", cost_of(board.turns_of(a_second))
        board.wire({"button": "pad_2", "down": True})
        a_second()
        yield "a keypad's key held", cost_of(board.turns_of(a_second))
        board.wire({"button": "pad_2", "down": False})
        board.call("lights.set_color", color="#ff8000")
        yield "a fader dimming 460 LEDs", cost_of(board.turns_of(partial(_slide, board)))


def seconds():
    for title, cost in in_the_large_studio():
        yield "The large studio: " + title, cost
    for count in 60, 300, 1000:
        changes = f'lights = {{ count = {count}, realtime.from = "127.0.0.1" }}'
        with power_on(settings_of("pico-w", changes), count_instructions=True) as board:
            board.set_up()
            turns = board.turns_of(partial(_ddp, board, count))
            yield f"DDP at {_DDP_FRAMES} frames a second, {count:,} LEDs", cost_of(turns)
