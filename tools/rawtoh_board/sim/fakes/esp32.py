"""The chip's temperature sensor, under the name and in the unit that each chip has."""

import world

if world.is_rp2():
    raise ImportError("no module named 'esp32'")


def _celsius() -> float:
    for sensor in world.sensors.values():
        if sensor["kind"] == "chip" and sensor["celsius"] is not None:
            return sensor["celsius"]
    return 45.0


if world.chip == "esp32":

    def raw_temperature() -> int:
        return round(_celsius() * 1.8 + 32)

else:

    def mcu_temperature() -> int:
        return round(_celsius())
