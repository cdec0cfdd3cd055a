import os
import subprocess
import sys

import pytest
import serial

from rawtoh_board.device import ports
from rawtoh_board.errors import UserError
from support.serial_desk import usb_port


@pytest.mark.parametrize("command", ["flash", "setup", "console"])
def test_no_board_a_missing_port_and_a_busy_one(desk, command):
    assert "only charge" in desk.run(command, port=False, fails=True)
    assert f"no board at {desk.port}" in desk.run(command, fails=True)
    desk.plug()
    with serial.Serial(desk.port, exclusive=True):
        assert "is busy; close" in desk.run(command, fails=True)


def test_no_permission(desk, monkeypatch):
    # Root may open anything, so a plain file is what fails to open.
    desk.board.port.touch()
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "dialout" in desk.run("console", fails=True)


def test_only_a_likely_board_is_chosen_unasked(usb):
    usb += [usb_port("built-in", None), usb_port("keypad", 0x1234)]
    with pytest.raises(UserError, match="No board found(.|\n)*--port keypad"):
        ports.choose()
    usb.append(usb_port("ch340", 0x1A86))
    assert ports.choose() == "ch340"
    with pytest.raises(UserError, match="Several boards(.|\n)*--port ch340(.|\n)*--port drive"):
        ports.choose({"drive": "RP2040 boot drive"})


def test_a_vanished_port_is_never_swapped_for_a_board_that_was_there_before(desk, usb, monkeypatch):
    monkeypatch.setattr(ports, "BOOT_SECONDS", 0.2)
    desk.plug()
    usb.append(usb_port(desk.port, ports.RASPBERRY_PI))
    with pytest.raises(UserError, match="did not come back"):
        ports.Port(str(desk.folder / "gone")).await_return()


def test_the_commands_import_no_posix_only_module():
    # The libraries choose by platform, so they load before the modules are taken away.
    script = """
import sys, getpass, mpremote.console, mpremote.transport_serial, rich.progress, typer, asyncio
sys.modules.update(dict.fromkeys(["termios", "tty", "pty", "fcntl", "resource", "grp", "pwd"]))
from rawtoh_board import cli, profile
from rawtoh_board.device import flashing, onboarding, terminal
print(profile.load_profile("pico-w").settings["chip"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "rp2040\n"
