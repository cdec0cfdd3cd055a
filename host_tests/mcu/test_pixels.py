"""The lights as Cortex-M0+ code: the same bytes as on CPython, within a Pico W's means."""

import harness
import pytest

from rawtoh_board.sim.cpython import load_pure
from support.strip import EFFECTS

IMPORTS = """
import gc, mcu, micropython
from rawtoh.addons.lights.color import parse, parse_all
from rawtoh.addons.lights.scene import Scene
"""
BUILD = """
def build(count, order="GRB", max_ma=500, zones=0):
    size = count // (zones or 1)
    ranges = {
        "z%d" % n: {"start": n * size, "count": size, "reversed": n % 2, "reserved": False}
        for n in range(zones)
    }
    wire = bytearray(count * len(order))
    settings = {"count": count, "order": order, "gamma": 2.0, "max_ma": max_ma, "zones": ranges}
    settings["ma_per_channel"] = 20
    return Scene(settings, wire), wire
"""
SHOW = """
for count, order, max_ma, zones in (1, "GRB", 500, 0), (31, "BGRW", 90, 3), (1000, "GRB", 500, 2):
    scene, wire = build(count, order, max_ma, zones)
    for number, effect in enumerate(EFFECTS):
        for zone in scene.zones:
            zone.look.set(effect, (0xFFFFFF, 0xFF8001, 0x80FFFE)[number % 3], 600_000 >> 2 * number)
            zone.set_brightness(100 - 33 * (number % 4))
            zone.fade(500)
        for ms in 0, 130, 500, 99_999_999:
            scene.advance(ms)
            print(scene.render(), scene.estimated_ma(), wire.hex())
print(list(parse_all(["#fff", "FFFFFF", "#80ff0180", "Hot Pink", "hsl(120 100% 25%)", "1,2,3"])))
"""


@pytest.fixture(scope="module")
def files():
    needed = "addons/lights/*", "protocol/*", "runtime/errors"
    return harness.compiled(*(f"rawtoh/{name}.py" for name in needed))


def test_32_bit_code_gives_the_bytes_that_cpython_does(files, capsys):
    script = f"EFFECTS = {EFFECTS}" + BUILD + SHOW
    names = vars(load_pure("rawtoh.addons.lights.color")).copy()
    exec(script, names | {"Scene": load_pure("rawtoh.addons.lights.scene").Scene, "print": print})
    expected = capsys.readouterr().out.splitlines()
    assert len(set(expected)) > 50
    assert harness.run(IMPORTS + script, files).splitlines() == expected


def test_a_frame_of_300_leds_takes_no_heap_and_at_most_300_000_instructions(files):
    script = f"""
scene, wire = build(300)
before = sent = None  # so that the table of globals does not grow later
for effect in {EFFECTS}:
    scene.zones[0].look.set(effect, 0xFFC080)
    scene.advance(400)
    scene.render()
    before = gc.mem_alloc()
    mcu.start()
    scene.advance(400)
    sent = scene.render()
    mcu.stop()
    print(sent, gc.mem_alloc() - before)
"""
    printed, spans = harness.measure(IMPORTS + BUILD + script, files)
    assert printed.splitlines() == ["True 0"] * len(EFFECTS)
    assert max(span.instructions for span in spans) <= 300_000
    assert not any(span.profile["gc_alloc"] for span in spans)


def test_transitions_alerts_and_the_longest_times_take_no_heap(files):
    script = """
scene, wire = build(1000, "GRBW", 100_000, 4)
a, b, c, d = scene.zones
a.look.set("comet", 0xFFFFFF, 600_000)
b.set_pixels(0, parse_all(["white"] * 250))
c.look.set("solid", 0xFFFFFF)
c.fade(600_000)
scene.alerts.add([d], None, "fire", 0xFFFFFF, 600_000, 50)
frame = None
micropython.heap_lock()
for frame in range(30):
    scene.advance(19_999)
    scene.render()
micropython.heap_unlock()
print(scene.moving)
"""
    assert harness.run(IMPORTS + BUILD + script, files).strip() == "True"


def test_cost_grows_no_faster_than_leds_or_zones(files):
    script = """
for count, zones in (96, 1), (960, 1), (96, 2), (96, 16):
    scene, wire = build(count, zones=zones)
    for zone in scene.zones:
        zone.look.set("rainbow", 0)
    mcu.start()
    scene.render()
    mcu.stop()
"""
    _, spans = harness.measure(IMPORTS + BUILD + script, files)
    short, long, few, many = (span.instructions for span in spans)
    assert long <= 10 * short and many <= 8 * few


def test_a_thousand_colours_need_little_heap_beyond_their_strings(files):
    script = """
scene, wire = build(1000)
room = bytearray(10_000)
colors = ["#%06x" % (n * 16001) for n in range(1000)]
ballast = None
try:
    while True:
        ballast = [ballast]
except MemoryError:
    room = None
gc.collect()
print(gc.mem_free() < 11_000)
scene.zones[0].set_pixels(0, parse_all(colors))
print(scene.render(), any(wire))
"""
    assert harness.run(IMPORTS + BUILD + script, files).split() == ["True"] * 3
