"""The steps of `rawtoh-board console`."""

import sys
import time

from mpremote.console import Console as Keyboard

from rawtoh_board.device import dialog, ports
from rawtoh_board.device.console import Console
from rawtoh_board.device.ports import Port

# Ctrl-C, Ctrl-] and Ctrl-X. Sent on, Ctrl-C would stop the firmware.
_LEAVE = (b"\x03", b"\x1d", b"\x18")
# A paste goes a key at a time, so that it cannot overflow a busy ESP32's 260-byte buffer.
_KEY_SECONDS = 0.003


def run(target: str | None) -> bool:
    """False if a piped command was refused."""
    with ports.connected(target or ports.choose(), "console") as port:
        port.open()
        if not dialog.interactive():
            return _run_piped(Console(port))
        _relay(port)
        return True


def _run_piped(console: Console) -> bool:
    while (line := dialog.read_line()) is not None:
        if line.strip():
            output = console.exchange(line.strip().replace("\t", " "))
            dialog.say("\n".join(output))
            if output[-1].startswith("error: "):
                return False
    return True


def _relay(port: Port) -> None:
    keyboard = Keyboard()
    keyboard.enter()
    try:
        keyboard.write(f"On {port.name}. Type help for the commands; Ctrl-C leaves.\r\n".encode())
        while (key := keyboard.readchar()) not in (*_LEAVE, b""):
            try:
                serial = ports.serial_of(port.open())
                serial.write(key or b"")
                keyboard.write(serial.read(serial.in_waiting))
            except OSError:
                keyboard.write(b"\r\n[waiting for the board]\r\n")
                port.close()
                port.await_return()
            time.sleep(_KEY_SECONDS)
    finally:
        keyboard.exit()
        sys.stdout.write("\n")
