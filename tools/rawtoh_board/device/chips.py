"""What the host needs to know about each supported chip."""

from dataclasses import dataclass

from rawtoh_board.errors import UserError


@dataclass(frozen=True)
class Chip:
    name: str
    label: str
    profile: str
    image: str
    image_id: int
    """The chip id in an Espressif image's header, or the UF2 family."""
    offset: int | None = None
    """Where esptool writes the image. None for a chip that takes a UF2."""

    @property
    def takes_uf2(self) -> bool:
        return self.offset is None


CHIPS = {
    chip.name: chip
    for chip in (
        Chip("esp32", "ESP32", "esp32-devkit", "ESP32_GENERIC", 0, 0x1000),
        Chip("esp32s3", "ESP32-S3", "esp32-s3", "ESP32_GENERIC_S3", 9, 0),
        Chip("esp32c3", "ESP32-C3", "esp32-c3", "ESP32_GENERIC_C3", 5, 0),
        Chip("rp2040", "RP2040", "pico-w", "RPI_PICO_W", 0xE48BFF56),
        Chip("rp2350", "RP2350", "pico2-w", "RPI_PICO2_W", 0xE48BFF59),
    )
}


def chip_labelled(label: str) -> Chip:
    """The chip that esptool or MicroPython calls `label`."""
    name = label.lower().removesuffix("-riscv").replace("-", "")
    if name not in CHIPS:
        raise UserError(
            f"This board's chip is {label}; use an ESP32, ESP32-S3, ESP32-C3, Pico W or Pico 2 W."
        )
    return CHIPS[name]
