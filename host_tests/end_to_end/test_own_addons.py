"""Follows docs/addons.md, with the files and the commands that are on the page."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
from typer.testing import CliRunner

from rawtoh_board.cli import app
from rawtoh_board.device import images, pico, ports
from support.serial_desk import open_desk
from support.sim_process import until

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "addons.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`(\w+\.\w+)` .*?```\w+\n(.*?)```", GUIDE, re.M | re.S))
COMMANDS = {
    words[0]: words for words in map(shlex.split, re.findall(r"^rawtoh-board (.*)", GUIDE, re.M))
}
DIALOGUE = re.findall(r"^(call .*)\n(.*)", GUIDE, re.M)
CLI = [sys.executable, "-m", "rawtoh_board"]


def save_as_notepad(name, text, encoding="utf-8-sig"):
    Path(name).write_text(text, encoding=encoding, newline="\r\n")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "My Add-ons é"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for name, text in FILES.items():
        save_as_notepad(name, text)


def run(command):
    return CliRunner().invoke(app, COMMANDS[command], catch_exceptions=False)


def test_the_page_shows_the_examples_as_they_are():
    assert {path.name: path.read_text() for path in (ROOT / "examples").glob("*.*")} == FILES


def test_sim(unstarted_sim):
    save_as_notepad("door.py", "# Tür\n" + FILES["door.py"], "utf-16")
    sim = unstarted_sim.start(*COMMANDS["sim"][1:])
    assert len(DIALOGUE) == 2
    for line, reply in DIALOGUE:
        assert sim.reply_to(line).startswith(reply)
    until(lambda: [out["level"] for out in sim.wires_out if out.get("pin") == 26][-2:] == [1, 0])

    # The contact has 50 ms to settle, and a pulse of the relay is a pause on the board's clock.
    for level in 0, 1:
        sim.wire({"pin": 27, "level": level})
        sim.console("call relay.pulse")
    count = Path("flash/data/door/count.json")
    until(count.exists)
    assert json.loads(count.read_text()) == {"format": 1, "data": 1}


def test_manifest():
    assert run("manifest").exit_code == 0
    manifest = json.loads(Path("manifest.json").read_text(encoding="utf-8"))
    methods = {method["name"]: method for method in manifest["methods"]}
    assert "lights.set_color" in methods
    assert methods["relay.pulse"]["params"] == [
        {
            "name": "duration_ms",
            "summary": "How long it stays on",
            "required": False,
            "schema": {"type": "integer", "minimum": 1, "maximum": 10_000, "default": 500},
        }
    ]
    [opened] = [event for event in manifest["x-events"] if event["name"] == "door.opened"]
    assert opened["payload"]["required"] == ["count"]


async def open_the_door_on_the_page(url):
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(url + "socket", origin=url.rstrip("/")) as page,
    ):
        logged = []
        for request in (
            {"wire": {"pin": 27, "level": 0}},
            {"call": "relay.pulse", "params": {}},
            {"wire": {"pin": 27, "level": 1}},
            {"call": "relay.pulse", "params": {}},
        ):
            await page.send_json(request)
            while (message := await page.receive_json())["topic"] != "reply":
                logged.append(message["value"])
            assert "error" not in message["value"]
        while "door.opened {" not in str(logged):
            logged.append((await page.receive_json())["value"])
        return logged


def test_demo(micropython, background):
    command = [*CLI, *COMMANDS["demo"], "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            [url] = re.findall(r"http://\S+", demo.stdout.readline())
            seen = background.wait(open_the_door_on_the_page(url))
        finally:
            demo.terminate()
    assert {"pin": 26, "level": 1} in seen
    assert re.search(r'door.opened {"count": ?1}', str(seen))


def test_flash(micropython, tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "comports", list)
    monkeypatch.setattr(pico, "mount_points", list)
    monkeypatch.setattr(images, "CACHE", tmp_path / "cache")
    with open_desk(tmp_path) as desk:
        desk.wire_as("workshop.toml")
        desk.plug()
        desk.run(*COMMANDS["flash"])
        assert desk.ask(DIALOGUE[0][0]) == {"status": "ok"}
        assert desk.ask("call device.info")["failed_addons"] == []
        assert {"addons/relay.mpy", "addons/door.mpy"} <= set(desk.files())


@pytest.mark.parametrize("command", ["sim", "manifest"])
@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [
        ("def setup", "def Setup", r"relay.py needs a function `def setup\(addon\):`"),
        ("def setup", "async def setup", "relay.py, line 12: setup cannot be async"),
        ("@addon.method", "@addon.method()", "line 18: write @addon.method without parentheses"),
        ("import asyncio", "from typing import Literal", "line 1: MicroPython has no typing"),
        ('"pin"', "“pin”", "relay.py, line 14: invalid character '“'"),
        ("    coil = ", "\tcoil = ", "relay.py, line 14: inconsistent use of tabs"),
        ('"""Switch the relay on for a moment."""', "", "line 18: pulse needs a docstring"),
        ("(duration_ms: ", "(speed, duration_ms: ", "line 18: speed needs a type"),
        ("Annotated[int", "Annotated[bytes", "line 18: `bytes` is not a type that Rawtoh can show"),
        (
            "def setup",
            "@addon.event\ndef rang(): pass\ndef setup",
            "line 13: rang must be indented inside setup",
        ),
    ],
)
def test_a_common_mistake_is_named_before_anything_runs(micropython, command, right, wrong, error):
    save_as_notepad("relay.py", FILES["relay.py"].replace(right, wrong))
    result = run(command)
    assert result.exit_code == 1
    assert re.search(error, result.output), result.output


def test_an_accent_saved_as_ansi():
    save_as_notepad("door.py", "# Tür\n" + FILES["door.py"], "cp1252")
    assert "door.py is not UTF-8 text; save it with the encoding UTF-8" in run("manifest").output


def test_notepad_added_txt_to_the_name():
    Path("door.py").rename("door.py.txt")
    assert re.search(r"addons.door.file: there is no .*door.py", run("manifest").output)


def test_a_module_that_the_board_lacks_fails_only_that_add_on(unstarted_sim):
    save_as_notepad("door.py", "import RPi.GPIO\n" + FILES["door.py"])
    sim = unstarted_sim.start(*COMMANDS["sim"][1:])
    assert sim.console("call device.info")["failed_addons"] == [
        {"name": "door", "error": "ImportError: no module named 'RPi'"}
    ]
    assert any(re.search(r'door(.py)?", line 1,', line) for line in sim.lines)
    assert sim.console('call relay.pulse {"duration_ms": 1}') == {"status": "ok"}
