"""The harness itself, since every other result in this folder rests on it."""

import base64
import json
import time

import harness
import pytest

LOOPS = """
import mcu, micropython

@micropython.viper
def spin(count: int):
    while count:
        count -= 1

for count in (1000, 2000, 3000):
    mcu.start()
    spin(count)
    mcu.stop()
"""


def test_numbers_are_a_boards():
    script = """
import micropython

@micropython.viper
def wraps(x: int) -> int:
    return (x << 31) >> 31

small = 0x3FFFFFFF
print(wraps(1), small + 0 is small, (small + 1) is (small + 1), 16777216.0 + 1 == 16777216.0)
"""
    assert harness.run(script).split() == ["-1", "True", "False", "True"]


def test_an_exception_fails_with_its_traceback():
    with pytest.raises(harness.ScriptError, match=r"(?s)before.*line 2.*ZeroDivisionError"):
        harness.run("print('before')\n1 // 0")


def test_the_heap_has_the_size_asked_for():
    assert harness.run("print(len(bytearray(60_000)))", heap=64_000) == "60000\n"
    with pytest.raises(harness.ScriptError, match="MemoryError"):
        harness.run("bytearray(60_000)", heap=56_000)


def test_counts_equal_those_of_stepping_one_instruction_at_a_time(monkeypatch):
    counts = [span.instructions for span in harness.measure(LOOPS)[1]]
    monkeypatch.setenv("QEMU_SINGLESTEP", "1")
    monkeypatch.setenv("QEMU_ONE_INSN_PER_TB", "1")  # its name since qemu 8.1
    assert counts == [len(span.trace) for span in harness.measure(LOOPS)[1]]
    assert counts[2] - counts[1] > 3000


def test_files():
    script = """
import os
from package import module
os.mkdir("data")
with open("data/new", "w") as file:
    file.write(open("/given").read() + module.TEXT)
os.rename("data/new", "data/kept")
print(os.listdir("data"), os.stat("data/kept")[6], open("data/kept", "rb").read())
os.remove("data/kept")
print(os.listdir("data"))
"""
    files = {"given": b"a", "package/module.py": "TEXT = 'b'"}
    assert harness.run(script, files) == "['kept'] 2 b'ab'\n[]\n"


def test_json_stand_in():
    value = {"a": [1, -2.5, None, True, {}], "é": 'line\n"quoted" \\ ✓', "": []}
    script = "import json; print(json.dumps(json.load(open('value'))))"
    assert json.loads(harness.run(script, {"value": json.dumps(value)})) == value


def test_base64_stand_in():
    script = """
from binascii import a2b_base64, b2a_base64, hexlify
for size in range(5):
    text = b2a_base64(bytes(range(251, 251 + size)))
    print(text.decode().strip(), hexlify(a2b_base64(text)).decode())
"""
    samples = [bytes(range(251, 251 + size)) for size in range(5)]
    expected = [f"{base64.b64encode(data).decode()} {data.hex()}" for data in samples]
    assert harness.run(script).splitlines() == expected


def test_asyncio_stand_in():
    script = """
import asyncio, time

async def set_later(event):
    await asyncio.sleep(2)
    event.set()

async def main():
    event = asyncio.Event()
    asyncio.create_task(set_later(event))
    try:
        await asyncio.wait_for_ms(event.wait(), 500)
    except asyncio.TimeoutError:
        print(time.ticks_ms())
    await asyncio.wait_for_ms(event.wait(), 5000)
    print(time.ticks_ms(), time.ticks_diff(5, time.ticks_add(0, -5)))

asyncio.run(main())
"""
    assert harness.run(script).split() == ["500", "2000", "10"]


@pytest.mark.parametrize("seconds", [0, 951_868_799, 1_798_761_599, 4_107_542_400])
def test_calendar_stand_in(seconds):
    printed = harness.run(
        f"import time; date = time.gmtime({seconds}); print(date, time.mktime(date))"
    )
    assert printed == f"{time.gmtime(seconds)[:8]} {seconds}\n"
