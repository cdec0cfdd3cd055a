"""All that differs by chip. Only facts, so that the host reads the same ones."""

import os

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Container

OVERLAY = True

_FLASH = "is wired to the flash memory"
_SERIAL = "carries the serial console"
_USB = "carries USB"
_ABSENT = "does not exist on this chip"
_LEAST_GARBAGE_BYTES = const(6 * 1024)


class Chip:
    port = "esp32"
    # What is left of the heap for add-ons, after the core, TLS and the room to work in.
    addon_heap = 57 * 1024
    # Collected this often. Left to fill up, a heap ends with live objects all over it.
    garbage_bytes = 24 * 1024
    last_pin: int
    unusable_pins: dict[str, Container[int]]  # by the reason
    strapping_pins: Container[int] = ()
    input_only_pins: Container[int] = ()
    analog_pins: Container[int]  # those that work while Wi-Fi is on
    analog_mv: tuple[int, int]  # the span that every chip of the kind can tell apart
    boot_button: int | None = 0
    pwm_channels = 8
    hard_interrupts = False
    frees_machine_code = False
    tick_ms = 10  # how often an idle event loop wakes
    quiet_txpower_dbm: float | None = None  # for boards whose aerial cannot take full power
    watchdog_control = 0  # the address of its register, where only that can stop it


class _Esp32(Chip):
    addon_heap = 41 * 1024
    garbage_bytes = 4 * 1024
    last_pin = 39
    unusable_pins = {_FLASH: range(6, 12), _SERIAL: (1, 3), _ABSENT: (24, 28, 29, 30, 31)}
    # It also samples 5 and 15 at reset, but starts whatever their level.
    strapping_pins = (0, 2, 12)
    input_only_pins = range(34, 40)
    analog_pins = range(32, 40)
    analog_mv = (200, 3000)
    pwm_channels = 16


class _Esp32S3(Chip):
    garbage_bytes = 8 * 1024
    last_pin = 48
    unusable_pins = {
        _FLASH: range(26, 33),
        _SERIAL: (43, 44),
        _USB: (19, 20),
        _ABSENT: range(22, 26),
    }
    strapping_pins = (0, 3, 45, 46)
    analog_pins = range(1, 11)
    analog_mv = (100, 2900)


class _Esp32C3(Chip):
    garbage_bytes = 8 * 1024
    last_pin = 21
    unusable_pins = {_FLASH: range(11, 18), _SERIAL: (20, 21), _USB: (18, 19)}
    strapping_pins = (2, 8, 9)
    analog_pins = range(5)
    analog_mv = (100, 2500)
    boot_button = 9
    pwm_channels = 6
    quiet_txpower_dbm = 8.5


class _Rp2040(Chip):
    port = "rp2"
    addon_heap = 69 * 1024
    last_pin = 29
    unusable_pins = {"is wired to the radio": (23, 24, 25, 29)}
    analog_pins = (26, 27, 28)
    analog_mv = (60, 3240)
    boot_button = None
    pwm_channels = 16
    hard_interrupts = True
    frees_machine_code = True
    tick_ms = 1
    watchdog_control = 0x40058000


class _Rp2350(_Rp2040):
    addon_heap = 300 * 1024
    watchdog_control = 0x400D8000


CHIPS: dict[str, type[Chip]] = {
    "esp32": _Esp32,
    "esp32s3": _Esp32S3,
    "esp32c3": _Esp32C3,
    "rp2040": _Rp2040,
    "rp2350": _Rp2350,
}


def this_chip() -> type[Chip]:
    """From a description such as "Generic ESP32S3 module with ESP32S3", whatever the profile."""
    name = os.uname().machine.rpartition(" with ")[2].replace("-", "").lower()
    return CHIPS.get(name, _Esp32)


def garbage_limit(roomy: bool, cost: int) -> int:
    """The bytes between collections, for add-ons that cost so much heap.

    Garbage may fill what they leave, but must not reach the last large pieces.
    """
    if roomy:
        return Chip.garbage_bytes
    chip = this_chip()
    return min(chip.garbage_bytes, max(chip.addon_heap - cost, 0) + _LEAST_GARBAGE_BYTES)
