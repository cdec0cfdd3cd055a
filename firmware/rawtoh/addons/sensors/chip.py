"""The processor's own temperature, which is well above the room's."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.addon import Addon

_NOISE_CELSIUS = const(2)
_SMOOTHING = const(8)


class Driver:
    def __init__(self, addon: Addon, _: dict) -> None:
        self._chip = addon.board.chip
        self._celsius = -273.0

    def start(self) -> None:
        pass

    def read(self) -> tuple[float, None]:
        # Its steps are as big as a change that is reported, so flicker is smoothed out.
        change = self._measure() - self._celsius
        self._celsius += change if abs(change) > _NOISE_CELSIUS else change / _SMOOTHING
        return self._celsius, None

    def _measure(self) -> float:
        if self._chip.startswith("rp"):
            from machine import ADC

            volts = ADC(ADC.CORE_TEMP).read_u16() * 3.3 / 65535  # type: ignore
            return 27 - (volts - 0.706) / 0.001721
        import esp32

        if self._chip == "esp32":
            return (esp32.raw_temperature() - 32) / 1.8
        return esp32.mcu_temperature()  # type: ignore
