"""Finds a board's serial port, opens it, and finds it again after a reset."""

import os
import struct
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import cast

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial import Serial
from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from rawtoh_board.errors import UserError

ESPRESSIF = 0x303A
RASPBERRY_PI = 0x2E8A
# Then the makers of the usual USB-to-serial chips: Silicon Labs, WCH and FTDI.
_VENDORS = (ESPRESSIF, RASPBERRY_PI, 0x10C4, 0x1A86, 0x0403)

BOOT_SECONDS = 15

NO_BOARD = (
    "No board found; plug it in with a data cable, as many cables only charge"
    " (and hold BOOTSEL while you plug in a new Pico)."
)


class NoAnswer(UserError):
    pass


class CannotOpen(UserError):
    pass


def serial_of(transport: SerialTransport) -> Serial:
    """mpremote wraps it only while a folder is mounted."""
    return cast(Serial, transport.serial)


def usb_ports() -> list[ListPortInfo]:
    return [port for port in sorted(comports()) if port.vid is not None]


def choose(other_boards: dict[str, str] | None = None) -> str:
    """The one board that is plugged in. A device of an unknown maker is never picked unasked."""
    ports = usb_ports()
    others = other_boards or {}
    likely = [port.device for port in ports if port.vid in _VENDORS] + list(others)
    if len(likely) == 1:
        return likely[0]
    choices = {port.device: port.description for port in ports} | others
    if not choices:
        raise UserError(NO_BOARD)
    heading = "Several boards are plugged in;" if likely else NO_BOARD + " If it is listed here,"
    listing = "".join(f"\n  --port {name}  ({what})" for name, what in choices.items())
    raise UserError(f"{heading} choose one:{listing}")


def usb_id(name: str) -> tuple[int | None, int | None]:
    device = os.path.realpath(name) if os.path.islink(name) else name
    return next(((p.vid, p.pid) for p in usb_ports() if p.device == device), (None, None))


class Port:
    """A board's serial port. On native USB it vanishes at a reset, and may return renamed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._bystanders = {port.device for port in usb_ports()} - {name}
        self._transport: SerialTransport | None = None

    def open(self) -> SerialTransport:
        # mpremote raises DTR and RTS together, which neither resets an ESP nor mutes a Pico.
        if not self._transport:
            try:
                self._transport = SerialTransport(self.name, timeout=2)
            except (TransportError, ValueError):
                raise CannotOpen(self._why_not()) from None
            serial_of(self._transport).write_timeout = 2
        return self._transport

    def close(self) -> None:
        if transport := self._transport:
            self._transport = None
            with suppress(OSError):
                transport.close()
            transport.serial.close()

    def resume_program(self) -> None:
        """A board that was stopped only to be looked at must not be left offline."""
        if self._transport and self._transport.in_raw_repl:
            with suppress(OSError):
                self._transport.serial.write(b"\x03\x02\x04")

    def await_answer(self, answers: Callable[[SerialTransport], bool], silence: str) -> None:
        """Try `answers` for as long as a board may take to boot, reopening a port that drops."""
        deadline = time.monotonic() + BOOT_SECONDS
        while True:
            # Writing fails too, on the native USB port of a program that never reads.
            failure = NoAnswer(silence)
            try:
                if answers(self.open()):
                    return
            except (OSError, CannotOpen) as error:
                if isinstance(error, CannotOpen):
                    failure = error
                self.close()
                time.sleep(0.1)
                self._follow()
            if time.monotonic() > deadline:
                raise failure

    def await_return(self) -> None:
        try:
            self.await_answer(lambda _: True, "")
        except CannotOpen:
            if self._exists():
                raise
            raise UserError(
                "The board's serial port did not come back; unplug the board, plug it in and run"
                " the command again."
            ) from None

    def _follow(self) -> None:
        if not self._exists():
            arrivals = [
                port.device
                for port in usb_ports()
                if port.vid in (ESPRESSIF, RASPBERRY_PI) and port.device not in self._bystanders
            ]
            if len(arrivals) == 1:
                self.name = arrivals[0]

    def _exists(self) -> bool:
        if sys.platform == "win32":
            return self.name.upper() in (port.device for port in comports())
        return os.path.exists(self.name) and not os.path.isdir(self.name)

    def _why_not(self) -> str:
        if not self._exists():
            return f"There is no board at {self.name}; plug it in, or leave --port out to find it."
        if sys.platform != "win32" and not os.access(self.name, os.R_OK | os.W_OK):
            return (
                f"You have no permission to use {self.name}; run `sudo usermod -aG dialout $USER`"
                " (uucp on Arch), then log out and in."
            )
        return f"{self.name} is busy; close the program that has it, such as Thonny or a console."


@contextmanager
def connected(name: str, command: str) -> Iterator[Port]:
    """A port that is closed afterwards, and whose loss is put in the user's words."""
    port = Port(name)
    try:
        yield port
    except (OSError, TransportError, struct.error):  # the last is mpremote's, on a short read
        raise UserError(
            f"Lost the board on {port.name}; check the cable and run"
            f" `rawtoh-board {command}` again."
        ) from None
    finally:
        port.resume_program()
        port.close()
