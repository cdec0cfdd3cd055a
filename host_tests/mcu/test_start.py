"""A Pico W takes a millisecond or more over each search of its flash."""

from emulated_board import EmulatedBoard

from mcu.boards import flashed, power_on, settings_of
from rawtoh_board.profile import resolve

MOST_LOOKUPS = 200
RECORDER = b"""
import sys, vfs
class Recorder:
    paths = []
    def mount(self, *_): pass
    def stat(self, path):
        self.paths.append(path)
        return flash.stat(path)
    def open(self, path, mode):
        self.paths.append(path)
        return flash.open(path, mode)
    def __getattr__(self, name): return getattr(flash, name)
(flash,) = [system for system, place in vfs.mount() if place == "/"]
vfs.umount("/")
vfs.mount(Recorder(), "/")
sys.modules["recorder"] = Recorder
"""


def lookups_on_the_way_online():
    settings, files = settings_of("pico-w"), flashed("armv6m")
    with power_on(settings) as board:
        board.set_up()
        for name in board.evaluate("uos.listdir('/')"):
            if name.endswith(".json"):
                files[name] = board.evaluate(f"open('/{name}').read()").encode()
    files["main.py"] = RECORDER + files["main.py"]
    hub = board.hub
    with EmulatedBoard(files, resolve(settings), hub) as board:
        board.until(lambda: hub.sign_ins == 2)
        return board.evaluate("__import__('sys').modules['recorder'].paths")


def test_a_start_searches_the_flash_seldom_and_never_for_the_firmwares_built_in_imports():
    paths = lookups_on_the_way_online()
    assert 20 < len(paths) <= MOST_LOOKUPS
    # The launcher and the pack's reader come too early to be spared. A Pico has no esp32.
    searched = {path.lstrip("/").removesuffix(".mpy") for path in paths if path.endswith(".mpy")}
    assert searched <= {"main", "rawtoh/__init__", "json", "io", "binascii", "esp32"}
