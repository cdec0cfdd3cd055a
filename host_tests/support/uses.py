"""Every method and everyday command, for the benchmarks of a whole board."""

import random


def calls(count):
    """The method, with a note after any space, and its params."""
    generator = random.Random(count)
    colors = [generator.randbytes(3) for _ in range(count)]
    yield "ping", {}
    for color in "#ff8000", "Hot Pink", "hsl(20 100% 50%)":
        yield f"lights.set_color {color}", {"color": color}
    yield "lights.set_effect", {"effect": "fire"}
    yield "lights.set_gradient", {"colors": ["red", "3200K", "navy", "hsl(20 100% 50%)"] * 2}
    yield "lights.set_progress", {"value": 3, "max": 7}
    yield "lights.save_preset", {"name": "Chill"}
    yield "lights.recall_preset", {"name": "chill"}
    yield "lights.alert", {"color": "gold", "duration_ms": 100}
    yield "lights.show_test", {"color": "blue", "leds": {"0": "lime"}, "duration_ms": 100}
    yield "lights.clear_alerts", {}
    yield "lights.toggle", {}
    yield "lights.set_brightness", {"brightness": 40}
    yield "lights.get_state", {}
    yield "lights.set_pixels hex", {"colors": ["#" + rgb.hex() for rgb in colors]}
    yield "lights.set_pixels names", {"colors": ["teal", "gold", "off"] * (count // 3)}
    yield "lights.set_pixels r,g,b", {"colors": ["{},{},{}".format(*rgb) for rgb in colors]}
    yield "lights.save_preset of pixels", {"name": "Picture"}
    yield "lights.recall_preset of pixels", {"name": "picture"}
    yield "lights.delete_preset", {"name": "picture"}
    for method in "inputs.get_state", "sensor.read", "device.info", "device.log":
        yield method, {}


def calls_on_a_sign():
    yield "display.set_text", {"text": "1,234"}
    yield "display.show_text", {"text": "Thanks for the raid, Zoë! " * 7, "color": "2700K"}
    yield "display.countdown", {"seconds": 1}


RESTARTS = 'config buttons.b {"pin": 5}', "config buttons.b null"
LINES = (
    *("help", "status", "networks", "time", "config", "config lights.max_ma 900"),
    *RESTARTS,
    'call lights.set_effect {"effect": "comet", "color": "2700K"}',
    'call lights.recall_preset {"name": "chill"}',
)
