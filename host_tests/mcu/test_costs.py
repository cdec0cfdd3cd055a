"""Each feature's stated cost, which decides whether a profile fits, against its true one."""

import tomllib
from functools import cache

import pytest
from emulated_board import BoardError

from mcu.boards import power_on, settings_of
from mcu.footprint import ROOMY, SETTLE_MS
from rawtoh_board.profile import Profile, heap_costs
from support.sign import ddp

STRIP = "[lights]\npin = 18\ncount = %d\n"
SIGN = "[lights.strips.sign]\npin = 19\nwidth = 32\nheight = 8\n"
BUTTON = "[buttons.a]\npin = 25\n"
RULE = '[rules.r%d]\non = "button.pressed"\nmatch = {button = "a"}\ncall = "device.info"\n'
I2C = "sda_pin = 21\nscl_pin = 22\n"
PINS = (4, 13, 14, 16, 17, 23, 26, 27)


def several(table, count):
    return "".join(table % (f"n{pin}", pin) for pin in PINS[:count])


# What is measured, and what the board has beside it.
CASES = {
    "30 LEDs": (STRIP % 30, ""),
    "300 LEDs": (STRIP % 300, ""),
    "1000 LEDs": (STRIP % 1000, ""),
    "8 zones": (STRIP % 80 + several("[lights.zones.%s]\nstart = %d\ncount = 1\n", 8), ""),
    "4 strips": (STRIP % 60 + several("[lights.strips.%s]\npin = %d\ncount = 60\n", 3), ""),
    "a sign": (STRIP % 60 + SIGN, ""),
    "live pixels": ('[lights.realtime]\nfrom = "127.0.0.1"\n', STRIP % 300),
    "a status LED": ("[status_led]\npin = 2\n", ""),
    "a button": (BUTTON, ""),
    "8 buttons": (several("[buttons.%s]\npin = %d\n", 8), ""),
    "12 keys": ("[keypads.pad]\nrow_pins = [4, 13, 14]\ncolumn_pins = [16, 17, 23, 26]\n", ""),
    "a knob": ("[encoders.knob]\npin_a = 32\npin_b = 33\n", ""),
    "2 faders": ("[faders.a]\npin = 34\n[faders.b]\npin = 35\n", ""),
    "a switch": ('[outputs.a]\nkind = "switch"\npin = 26\n', ""),
    "4 dimmers": (several('[outputs.%s]\nkind = "dimmer"\npin = %d\n', 4), ""),
    "the chip's sensor": ('[sensors.a]\nkind = "chip"\n', ""),
    "a DS18B20": ('[sensors.a]\nkind = "ds18b20"\npin = 4\nabove = 30\n', ""),
    "2 on I2C": (f'[sensors.a]\nkind = "bme280"\n{I2C}[sensors.b]\nkind = "sht3x"\n{I2C}', ""),
    "4 rules": ("".join(RULE % number for number in range(4)), BUTTON),
}
# Garbage that a stale pointer keeps comes and goes.
NOISE = 1500


def settings_in(text):
    return tomllib.loads('chip = "esp32"\n' + text)


def stated(text):
    return sum(heap_costs(Profile(settings_in(text), {})).values())


@cache
def measured(text):
    """Online and in use, with the lights in mid-fade from pixels to an effect."""
    settings = settings_in(text)
    with power_on(settings, heap_areas=ROOMY) as board:
        board.set_up()
        if "lights" in settings:
            board.call("lights.set_pixels", colors=["#102030"] * settings["lights"]["count"])
            board.call("lights.set_effect", effect="breathe", transition_ms=600_000)
        if "button" in text:
            board.wire({"pin": 25, "level": 0})
        board.run(SETTLE_MS / 2)
        if "realtime" in text:
            board.datagram(4048, ddp([(9, 9, 9)] * 300))
            board.run(100)
        # The table of names doubles now and then, which is no one feature's doing.
        return board.heap().used - board.names().unused_bytes


@pytest.mark.parametrize("name", CASES)
def test_a_stated_cost_is_no_less_than_the_truth_and_not_much_more(name):
    own, others = CASES[name]
    truth = measured(others + own) - measured(others)
    claim = stated(others + own) - stated(others)
    print(f"{name}: {truth} measured, {claim} stated")
    assert truth - NOISE <= claim <= truth * 1.15 + NOISE


def test_config_refuses_what_would_not_fit_and_changes_nothing():
    with power_on(settings_of("esp32-devkit")) as board:
        with pytest.raises(BoardError, match=r"nothing was changed.*shrink lights \(\d+ KB\)"):
            board.console("config lights.count 1000")
        assert board.console("config lights.count") == 30
        assert board.console("config lights.count 60") == 60
