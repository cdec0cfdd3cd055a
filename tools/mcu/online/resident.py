"""Boots the whole firmware, enrolls it, reconnects it, and prints what that took of the heap."""

import asyncio
import gc
import json
import sys

import desktop
import micropython
import wires
import world

import mcu

with open("desk.json") as file:
    desk = json.load(file)
wires.solder(desk["wiring"])
world.hosts["hub.example"] = "127.0.0.1"
desktop.Tcp.events = desk["events"]
# On a board these are in flash.
for fake in desk["fakes"]:
    if fake != "esp32" or not world.is_rp2():
        __import__(fake)
sys.modules["os"] = sys.modules["board_os"]
if world.is_rp2():
    mcu.keep_native_in_heap()


def used() -> int:
    gc.collect()
    return gc.mem_alloc()


def largest_free_block() -> int:
    gc.collect()
    size = gc.mem_free()
    while True:
        try:
            return len(bytearray(size))
        except MemoryError:
            size -= 512


figures = {"resident": 0, "peak": 0, "largest_block": 1 << 29}


def on_request() -> None:
    """A request is going out, so all the code that makes one is in the heap."""
    figures["peak"] = max(figures["peak"], used())


def on_tls() -> None:
    figures["largest_block"] = min(figures["largest_block"], largest_free_block())


async def measure() -> None:
    desktop.on_request, desktop.on_tls = on_request, on_tls
    micropython.qstr_info()
    before = used()
    from rawtoh import app

    figures["core"] = used() - before
    app.serve = lambda _: asyncio.Event().wait()  # there is no serial port
    firmware = app.App()
    asyncio.create_task(firmware.run())
    await asyncio.sleep_ms(15_000)
    figures["resident"] = used() - before
    figures["native"] = mcu.native_bytes()

    enroll = b"enroll token https://hub.example wss://hub.example"
    await app.swap_in("console.commands").execute(firmware.board, enroll)
    for _ in range(desk["reconnections"]):
        await asyncio.sleep_ms(8000)
        colors = ["#123456"] * desk["wiring"]["lights"]["count"]
        desktop.Tcp.latest.say(method="lights.set_pixels", params={"colors": colors})
        desktop.Tcp.latest.push(b"\x88\x02\x03\xe9")
    await asyncio.sleep_ms(8000)
    status = firmware.board.info()
    assert firmware.board.state == "online" and not status["failed_addons"], status
    assert status["reconnects"] == desk["reconnections"] + 1, status
    figures["peak"] -= before
    print(json.dumps(figures))


asyncio.run(measure())
