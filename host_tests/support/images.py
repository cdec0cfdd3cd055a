"""Small stand-ins for MicroPython's images, in the real container formats."""

import hashlib
import struct
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

from esptool.bin_image import (
    ESP32C3FirmwareImage,
    ESP32FirmwareImage,
    ESP32S3FirmwareImage,
    ImageSegment,
)

PROGRAM = b"WLAN\0MicroPython v1.29.0 on 2026-08-24\0" + hashlib.shake_128().digest(3000)
ESP_IMAGES = {
    "esp32": ESP32FirmwareImage,
    "esp32s3": ESP32S3FirmwareImage,
    "esp32c3": ESP32C3FirmwareImage,
}
UF2_FAMILIES = {"rp2040": 0xE48BFF56, "rp2350": 0xE48BFF59}


def esp_application(chip, program=PROGRAM):
    """Encoded by esptool itself."""
    image = ESP_IMAGES[chip]()
    image.segments = [ImageSegment(0x3FFB0000, program), ImageSegment(0x3FFC0000, b"data")]
    for segment in image.segments:
        segment.name = ""
    return image.save(None)


def esp_image(chip, program=PROGRAM):
    """Bootloader, partition table and application, laid out as MicroPython's makeimg.py does."""
    offset = ESP_IMAGES[chip].ROM_LOADER.BOOTLOADER_FLASH_OFFSET
    bootloader = esp_application(chip, b"boot").ljust(0x8000 - offset, b"\xff")
    return bootloader + b"\xaa\x50".ljust(0x8000, b"\xff") + esp_application(chip, program)


def uf2_blocks(family, program):
    chunks = [program[at : at + 256] for at in range(0, len(program), 256)]
    return b"".join(
        struct.pack(
            "<8I476sI",
            *(0x0A324655, 0x9E5D5157, 0x2000, 0x10000000 + 256 * number, 256),
            *(number, len(chunks), family, chunk, 0x0AB16F30),
        )
        for number, chunk in enumerate(chunks)
    )


def image_for(chip, program=PROGRAM):
    if chip in ESP_IMAGES:
        return esp_image(chip, program)
    erratum_block = uf2_blocks(0xE48BFF57, b"\xef") if chip == "rp2350" else b""
    return erratum_block + uf2_blocks(UF2_FAMILIES[chip], program)


@contextmanager
def serve(files):
    """A download site on loopback."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path[1:])
            body = files.get(self.path[1:], b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()
