"""The frozen driver's interface, over the DS18B20s in `world.sensors`. It blocks as theirs does.

A sensor's "fault" may be "zeros", "garbled" (for one transfer) or "brownout" (it restarts in place
of converting). Driving the pin low shorts the bus.
"""

import desktop
import world
from machine import Pin

_RESET_US = 960
_BYTE_US = 560
_SEARCH_US = _RESET_US + 25 * _BYTE_US
_CONVERSION_US = 750_000
_POWER_ON = b"\x50\x05\x4b\x46\x7f\xff\x0c\x10"


class OneWireError(Exception):
    pass


def _crc8(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8C if crc & 1 else 0)
    return crc


def _with_crc(data: bytes) -> bytes:
    return data + bytes([_crc8(data)])


def _rom(name: str, sensor: dict) -> bytes:
    if sensor.get("address"):
        return bytes.fromhex(sensor["address"])
    return _with_crc(b"\x28" + (name.encode() + bytes(6))[:6])


def _scratchpad(sensor: dict) -> bytes:
    """A conversion shows only once its 750 ms are over."""
    ready_at, converted = sensor.get("conversion", (None, None))
    if converted and desktop.now_us() >= ready_at:
        sensor["scratchpad"] = converted
    return sensor.get("scratchpad", _POWER_ON)


class OneWire:
    SKIP_ROM = 0xCC

    def __init__(self, pin: Pin) -> None:
        self.pin = pin
        pin.init(Pin.IN, Pin.PULL_UP)  # open drain, and idle
        self._selected: list[dict] = []

    def _present(self) -> dict[bytes, dict]:
        present = {}
        for name, sensor in world.sensors.items():
            if sensor["kind"] == "ds18b20" and sensor["pin"] == self.pin.id:
                if sensor["celsius"] is None:
                    sensor.pop("conversion", None)
                    sensor.pop("scratchpad", None)
                else:
                    present[_rom(name, sensor)] = sensor
        return present

    def reset(self, required: bool = False) -> bool:
        world.block(_RESET_US)
        self._selected = list(self._present().values())
        answered = bool(self._selected) or not self.pin()
        if required and not answered:
            raise OneWireError
        return answered

    def select_rom(self, rom: bytes) -> None:
        self.reset()
        for _ in range(9):
            world.block(_BYTE_US)
        sensor = self._present().get(bytes(rom))
        self._selected = [sensor] if sensor else []

    def writebyte(self, command: int) -> None:
        world.block(_BYTE_US)
        for sensor in self._selected if command == 0x44 else ():
            _scratchpad(sensor)
            raw = round(min(max(sensor["celsius"], -55), 125) * 16) & 0xFFFF
            converted = bytes([raw & 255, raw >> 8, 0x4B, 0x46, 0x7F, 0xFF, 16 - raw % 16, 0x10])
            if sensor.get("fault") == "brownout":
                converted = _POWER_ON
            sensor["conversion"] = desktop.now_us() + _CONVERSION_US, converted

    def readinto(self, buffer: bytearray) -> None:
        for _ in buffer:
            world.block(_BYTE_US)
        buffer[:] = b"\xff" * 9 if self.pin() else bytes(9)
        for sensor in self._selected if self.pin() else ():
            fault = sensor.get("fault")
            buffer[:] = bytes(9) if fault == "zeros" else _with_crc(_scratchpad(sensor))
            if fault == "garbled":
                buffer[1] ^= 4
                del sensor["fault"]

    def scan(self) -> list[bytearray]:
        # On a line that is held low, every bit of the search looks like two sensors disagreeing.
        roms = sorted(self._present()) if self.pin() else [bytes(8)] * 255
        world.wait(_SEARCH_US * len(roms))
        return [bytearray(rom) for rom in roms]

    def crc8(self, data: bytes) -> int:
        return _crc8(data)
