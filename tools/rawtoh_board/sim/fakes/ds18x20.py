"""The frozen driver's interface and errors."""

from onewire import OneWire

_CONVERT = 0x44
_READ_SCRATCHPAD = 0xBE


class DS18X20:
    def __init__(self, bus: OneWire) -> None:
        self.ow = bus
        self.buf = bytearray(9)

    def scan(self) -> list[bytearray]:
        return [rom for rom in self.ow.scan() if rom[0] in (0x10, 0x22, 0x28)]

    def _command(self, command: int, rom: bytes | None) -> None:
        self.ow.reset(True)
        if rom:
            self.ow.select_rom(rom)
        else:
            self.ow.writebyte(OneWire.SKIP_ROM)
        self.ow.writebyte(command)

    def convert_temp(self) -> None:
        self._command(_CONVERT, None)

    def read_temp(self, rom: bytes) -> float:
        self._command(_READ_SCRATCHPAD, rom)
        self.ow.readinto(self.buf)
        if self.ow.crc8(self.buf):
            raise Exception("CRC error")
        sixteenths = int.from_bytes(self.buf[:2], "little")
        return ((sixteenths ^ 0x8000) - 0x8000) / 16
