"""`make bench-mcu`: the figures that only an emulator can give. Arguments choose among PARTS."""

import sys

import ports
from emulated_board import BoardError

from mcu import footprint, stalls, steady, trials
from mcu.boards import settings_of
from rawtoh_board.bench import comparison, runners, sizes
from rawtoh_board.bench.table import print_table

LED_COUNTS = 30, 300, 999


def beside_the_baseline():
    with runners.emulator(ports.plugin("count_instructions")) as runner:
        comparison.compare(runner, rounds=1, samples=9)


def every_size():
    with runners.emulator(ports.plugin("count_instructions")) as runner:
        sizes.sweep(runner, samples=3)


def first_uses():
    def cells(cost):
        return f"{cost.total_ms:,.0f}; {cost.stall_ms:,.0f}"

    columns = [dict(stalls.on_a_strip(count)) for count in LED_COUNTS]
    rows = [(title, *(cells(column[title]) for column in columns)) for title in columns[0]]
    rows += [(title, cells(cost), "", "") for title, cost in stalls.on_a_sign()]
    heads = "First use", *(f"{count} LEDs" for count in LED_COUNTS)
    print_table("A Pico W's ms in all; in the longest stall", heads, rows)


def steady_work():
    rows = [(title, f"{cost.total_ms:,.0f}") for title, cost in steady.seconds()]
    print_table("A Pico W's processor", ["A second of", "ms"], rows)


def memory():
    def online():
        for profile, released in footprint.RELEASED.items():
            heap = footprint.online(settings_of(profile)).heap
            yield f"`{profile}`", f"{heap:,}", f"{released:,}", f"{heap / released - 1:+.1%}"

    def long_runs():
        for trial in trials.original_esp32, trials.thousand_leds, trials.large_studio:
            try:
                heap = trial()
            except BoardError as error:
                yield trial.__name__, "failed: " + str(error).partition("\n")[0]
            else:
                yield trial.__name__, *(f"{number:,}" for number in heap)
                if trial is trials.original_esp32:
                    yield "... its spare system heap", f"{footprint.system_heap_to_spare(heap):,}"

    print_table("Heap online, before TLS", ["Profile", "Bytes", "In 0.1.0", "Change"], online())
    heads = "Used", "Free", "Largest piece", "Refusals", "TLS", "TLS's peak", "Machine code loaded"
    print_table("Heap after a long run over TLS", ["Run", *heads], long_runs())


_PARTS = beside_the_baseline, first_uses, steady_work, memory, every_size
PARTS = {part.__name__: part for part in _PARTS}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
