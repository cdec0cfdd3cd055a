"""Times the firmware on an emulated Pico W at 125 MHz: make bench-pico IMAGE=FILE [ARGS=PART]

Times are the board's own, counted in cycles. The hub and the network take none, and neither do
the flash memory's erases and cache misses, which the emulator lacks.
"""

import random
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from pico import command_line
from rawtoh_board.paths import BOARDS
from support import uses
from support.pico_workbench import Workbench

PROBE = Path(__file__).with_name("probe.py")
KNOB_PINS = 12, 13
FURTHER_STRIP_PINS = 17, 18, 19
HEAP_BLOCK = 16
SAVED_WITHIN_S = 5
COLORS = [f"#{value:06x}" for value in random.Random(1).sample(range(1 << 24), 300)]


def timed(bench, title, command):
    began = bench.board.now_ns()
    command()
    return f"rawtoh-board {title}, s", (bench.board.now_ns() - began) / 1e9


def install(bench):
    profile = bench.folder / "bench.toml"
    shutil.copy(PROBE, bench.folder)
    probe = '\n[addons.probe]\nload = "lazy"\n'
    profile.write_text((BOARDS / "pico-w.toml").read_text() + probe)
    yield timed(bench, "flash, the first time", partial(bench.flash, "--board", profile))
    bench.start_hub("rsa", ["button.pressed", "encoder.turned"])
    yield timed(bench, "setup", partial(bench.set_up, "rsa", "p384"))
    bench.wait_online()


def upkeep(bench):
    def run(*words):
        return command_line.run(bench.board, *words, XDG_CONFIG_HOME=str(bench.folder))

    copy = bench.folder / "board.backup"
    for words in ("backup", copy), ("restore", "--yes", copy), ("flash", "--yes"), ("pair",):
        yield timed(bench, words[0], partial(run, *words))


def printed(bench, method, pattern):
    bench.board.usb.output.clear()
    bench.call(method)
    return int(bench.board.until(lambda: re.search(pattern, bench.board.usb.output))[1])


def stall_ms(bench, action):
    bench.call("probe.start")
    action()
    bench.board.run(0.05)
    return printed(bench, "probe.stop", rb"stall: (\d+)\r") / 1000


def reply_ms(bench, method, **params):
    """From the request's first packet reaching the radio to the reply's leaving it."""
    board, times = bench.board, {}
    board.network.on_data = lambda to_board: times.setdefault(to_board, board.now_ns())
    bench.call(method, **params)
    board.run(0.1)
    return (times[False] - times[True]) / 1e6


def use_leds(bench, count):
    bench.console(f"config lights.count {count}")
    bench.call("lights.set_color", color="red", transition_ms=0)
    bench.board.run(0.1)


def heap(bench):
    for count in 60, 300:
        use_leds(bench, count)
        bench.board.run(SAVED_WITHIN_S)
        yield (
            f"Free heap online, {count} LEDs, bytes",
            printed(bench, "probe.heap", rb"free: (\d+)\r"),
        )
        largest = printed(bench, "probe.heap", rb"max free sz: (\d+)\r") * HEAP_BLOCK
        yield "Its largest block, bytes", largest


def calls(bench):
    use_leds(bench, 60)
    yield "ping, ms", median(reply_ms(bench, "ping") for _ in range(5))
    times = [
        reply_ms(bench, "lights.set_color", color=color, transition_ms=0)
        for color in ["#ff8000", "#0080ff", "#8000ff"] * 3
    ]
    yield "set_color, 60 LEDs, ms", median(times)
    use_leds(bench, 300)
    times = [reply_ms(bench, "lights.set_pixels", colors=COLORS) for _ in range(5)]
    yield "set_pixels, 300 colours, ms", median(times)


def frames(bench):
    use_leds(bench, 300)
    bench.call("lights.set_effect", effect="rainbow")
    bench.board.run(SAVED_WITHIN_S)
    count, busy_ms = len(bench.strip.frames), bench.board.busy_ms
    bench.board.run(2)  # long enough to have its share of collections
    count = len(bench.strip.frames) - count
    yield "Rainbow on 300 LEDs, frames a second", count / 2
    yield "Processor time for each, ms", (bench.board.busy_ms - busy_ms) / count
    bench.call("lights.off", transition_ms=0)


def stalls(bench):
    use_leds(bench, 300)
    actions = {}
    for title, params in uses.calls(300):
        actions[title] = partial(bench.call, title.split()[0], **params)
    actions |= {line[:30]: partial(bench.console, line) for line in uses.LINES}
    for title, action in actions.items():
        if "preset" not in title:  # an effect would take the emulator minutes
            bench.call("lights.off")
        bench.board.run(2 * SAVED_WITHIN_S)  # and for the overlays to leave the heap
        yield f"Longest stall: {title}, ms", stall_ms(bench, action)
    bench.call("lights.set_pixels", colors=COLORS)
    saving = stall_ms(bench, partial(bench.board.run, SAVED_WITHIN_S))
    yield "Longest stall: saving 300 colours, ms", saving


def power_on(bench):
    use_leds(bench, 60)
    board = bench.board
    board.run(SAVED_WITHIN_S)
    began, known = board.now_ns(), len(bench.strip.frames)
    bench.power_cycle()
    lit = board.until(lambda: [frame for frame in bench.strip.frames[known:] if any(frame.data)])
    yield "Power to the restored look, ms", (lit[0].began_ns - began) / 1e6
    bench.wait_online()


def handshakes(bench):
    def reconnect():
        bench.board.wait(bench.hub.disconnect(1001))
        bench.wait_online()

    for chain in "p384", "rsa":
        bench.serve_chain(chain)
        yield f"Longest stall: reconnecting, {chain} chain, ms", stall_ms(bench, reconnect)


def four_strips(bench):
    use_leds(bench, 250)
    bench.console("config sensors null")  # to make room
    for pin in FURTHER_STRIP_PINS:
        bench.console(f'config lights.strips.on_{pin} {{"pin": {pin}, "count": 250}}')
    bench.console('config encoders.knob {{"pin_a": {}, "pin_b": {}}}'.format(*KNOB_PINS))
    bench.power_cycle()  # it may have let go of the hub, for the room to check all that
    bench.wait_online()
    yield from hands_on_a_rainbow(bench)


def hands_on_a_rainbow(bench):
    board = bench.board
    strips = [bench.strip, *map(board.strip, FURTHER_STRIP_PINS)]
    bench.call("lights.set_effect", effect="rainbow", transition_ms=0)
    board.run(0.1)
    known, events, began = (
        [len(strip.frames) for strip in strips],
        len(bench.hub.events),
        board.now_ns(),
    )
    for _ in range(34):
        for level in False, True:
            for pin in KNOB_PINS:
                board.drive(pin, level)
                board.run(0.002)
    for _ in range(2):
        bench.tap()
    slowest = min(len(strip.frames) - before for strip, before in zip(strips, known, strict=True))
    yield "Rainbow on four strips of 250, frames a second", slowest * 1e9 / (board.now_ns() - began)
    bench.call("lights.off")
    board.run(2)
    heard = list(bench.hub.events)[events:]
    detents = sum(event.payload["delta"] for event in heard if event.name == "encoder.turned")
    yield "Detents counted meanwhile, of 34 in 0.27 s", abs(detents)
    yield "Taps, of 2", sum(event.name == "button.pressed" for event in heard)
    yield "Free heap, bytes", printed(bench, "probe.heap", rb"free: (\d+)\r")


def report(rows):
    for label, value in rows:
        print(f"{label:52}{value:>10,.{1 if isinstance(value, float) else 0}f}", flush=True)


PARTS = install, power_on, heap, calls, frames, stalls, handshakes, four_strips, upkeep


def main(image, chosen):
    with tempfile.TemporaryDirectory() as folder:
        bench = Workbench(image, Path(folder))
        for pin in KNOB_PINS:
            bench.board.drive(pin, True)
        try:
            for rows in PARTS:
                if rows is install or not chosen or rows.__name__ in chosen:
                    report(rows(bench))
        except Exception as error:
            error.add_note("\n".join(bench.hub_log))
            error.add_note(bench.board.usb.output.decode(errors="replace"))
            raise
        bench.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
