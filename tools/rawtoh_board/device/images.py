"""MicroPython's official images: download, cache, and check that one suits a chip."""

import hashlib
import re
import ssl
import struct
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import certifi

from rawtoh_board.device import dialog
from rawtoh_board.device.chips import Chip
from rawtoh_board.errors import UserError
from rawtoh_board.paths import CACHE

VERSION = (1, 29)
RELEASE = "1.29.0"
_RELEASE_DATE = "20260824"
_MAX_BYTES = 16 * 1024 * 1024

_ESP_MAGIC = b"\xe9"
_ESP_PARTITIONS = 0x8000
_ESP_APPLICATION = 0x10000
_ESP_HEADER_BYTES = 24
# Magic, payload size, number of blocks, family, payload.
_UF2_BLOCK = struct.Struct("<8s8xI4xII476s4x")
_UF2_MAGIC = b"UF2\nWQ]\x9e"

_INCOMPLETE = "it is cut short or damaged"


def download(name: str, chip: Chip, site: str) -> Path:
    if not re.fullmatch(r"[\w-]+", name):
        raise UserError(f"The profile's image must be a name such as {chip.image}.")
    path = CACHE / f"{name}-{_RELEASE_DATE}-v{RELEASE}.{'uf2' if chip.takes_uf2 else 'bin'}"
    if path.exists() and not _flaw(path.read_bytes(), chip):
        return path
    url = f"{site.rstrip('/')}/{path.name}"
    try:
        data = _get(url)
        problem = _flaw(data, chip)
        if not problem:
            CACHE.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            return path
    except (OSError, HTTPException, ValueError) as error:
        problem = getattr(error, "reason", error)
    raise UserError(
        f"Could not download {url} ({problem}); check your connection, or fetch it in a browser"
        " and pass it with --firmware."
    )


def check_file(path: Path, chip: Chip) -> Path:
    with path.open("rb") as file:
        flaw = _flaw(file.read(_MAX_BYTES + 1), chip)
    if flaw:
        raise UserError(
            f"{path} will not do for this {chip.label}: {flaw}; take {RELEASE} from"
            f" https://micropython.org/download/{chip.image}/."
        )
    return path


def _get(url: str) -> bytes:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    data = bytearray()
    with (
        urlopen(url, timeout=30, context=context) as response,
        dialog.progress(f"Downloading MicroPython {RELEASE}", response.length) as show,
    ):
        while len(data) <= _MAX_BYTES and (chunk := response.read(65536)):
            data += chunk
            show(len(data))
    return bytes(data)


def _flaw(image: bytes, chip: Chip) -> str | None:
    if len(image) > _MAX_BYTES:
        return "it is larger than any image"
    try:
        program = _uf2_program(image, chip) if chip.takes_uf2 else _esp_program(image, chip)
    except struct.error:
        return _INCOMPLETE
    except ValueError as error:
        return str(error)
    if b"MicroPython" not in program:
        return "it is not MicroPython"
    if b"WLAN" not in program:
        return "it is built without Wi-Fi"
    banner = re.search(rb"MicroPython v?(\d+)\.(\d+)", program)
    if banner and (int(banner[1]), int(banner[2])) < VERSION:
        return f"it is the older {banner[0].decode()}"
    return None


def _esp_program(image: bytes, chip: Chip) -> bytes:
    if not image.startswith(_ESP_MAGIC):
        raise ValueError("it is not an Espressif .bin image")
    if struct.unpack_from("<H", image, 12)[0] != chip.image_id:
        raise ValueError("it is for another chip")
    flash = bytes(chip.offset or 0) + image
    if len(flash) > _ESP_APPLICATION and not flash.startswith(b"\xaa\x50", _ESP_PARTITIONS):
        raise ValueError("it has no bootloader, like an .app-bin")
    application = flash[_ESP_APPLICATION:]
    segments, has_digest = struct.unpack_from("<xB21x?", application)
    end = _ESP_HEADER_BYTES
    for _ in range(segments):
        end += 8 + struct.unpack_from("<4xI", application, end)[0]
    end += 16 - end % 16  # padding, then a checksum byte
    digest = hashlib.sha256(application[:end]).digest() if has_digest else b""
    if not application.startswith(digest, end):
        raise ValueError(_INCOMPLETE)
    return application


def _uf2_program(image: bytes, chip: Chip) -> bytes:
    if not image.startswith(_UF2_MAGIC):
        raise ValueError("it is not a .uf2 image")
    # An RP2350 image also holds one block of another family, to work around an erratum.
    blocks = [
        (total, payload[:size])
        for magic, size, total, family, payload in _UF2_BLOCK.iter_unpack(image)
        if (magic, family) == (_UF2_MAGIC, chip.image_id)
    ]
    if not blocks:
        raise ValueError("it is for another chip")
    if len(blocks) != blocks[0][0]:
        raise ValueError(_INCOMPLETE)
    return b"".join(payload for _, payload in blocks)
