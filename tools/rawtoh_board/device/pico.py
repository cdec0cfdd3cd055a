"""Writes MicroPython to a Pico, whose bootloader appears as a USB drive."""

import glob
import os
import re
import string
import sys
import time
from pathlib import Path

from rawtoh_board.device import ports
from rawtoh_board.device.chips import CHIPS, Chip
from rawtoh_board.errors import UserError

_BOARD_IDS = {"RPI-RP2": CHIPS["rp2040"], "RP2350": CHIPS["rp2350"]}


def mount_points() -> list[str]:
    if sys.platform == "win32":
        return [f"{letter}:\\" for letter in string.ascii_uppercase[3:]]
    patterns = ("/Volumes/*", "/media/*", "/media/*/*", "/run/media/*/*", "/mnt/*")
    return [path for pattern in patterns for path in glob.glob(pattern)]


def chip_of(drive: str) -> Chip | None:
    try:
        info = Path(drive, "INFO_UF2.TXT").read_text(errors="replace")
    except OSError:
        return None
    board_id = re.search(r"Board-ID: (\S+)", info)
    return _BOARD_IDS.get(board_id[1]) if board_id else None


def drives() -> dict[str, str]:
    return {
        drive: f"{chip.label} boot drive" for drive in mount_points() if (chip := chip_of(drive))
    }


def await_new_drive(known: dict[str, str]) -> str:
    deadline = time.monotonic() + ports.BOOT_SECONDS
    while not (new := drives().keys() - known):
        if time.monotonic() > deadline:
            raise UserError(
                "The Pico's boot drive did not appear; open RPI-RP2 or RP2350 in your file manager"
                " and run `rawtoh-board flash` again."
            )
        time.sleep(0.1)
    return new.pop()


def write(drive: str, image: Path) -> None:
    data = image.read_bytes()
    try:
        with Path(drive, "micropython.uf2").open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        # The Pico restarts on the last block, which some systems report as a failed write.
        time.sleep(1)
        if chip_of(drive):
            raise UserError(
                f"Cannot write to {drive} ({error.strerror}); copy {image} there yourself, then"
                " run `rawtoh-board flash` again."
            ) from None
