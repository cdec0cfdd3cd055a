"""A board enrolls, signs in, emits events and shows a colour, on both interpreters."""

import json

from support.sim_process import until


def test_enrolls_signs_in_emits_events_and_shows_a_colour(sim):
    assert sim.status["state"] == "unenrolled"
    sim.connect()
    assert sim.call("lights.set_color", {"color": "blue"}) == {"status": "ok", "color": "#0000ff"}
    until(lambda: sim.leds[2] > 100)

    sim.wire({"button": "a", "down": True})
    assert until(lambda: sim.payloads("button.pressed")) == [{"button": "a"}]
    sim.wire({"button": "a", "down": False})
    assert until(lambda: sim.payloads("button.released"))[0]["button"] == "a"
    room = until(lambda: sim.payloads("sensor.temperature"))
    assert room == [{"sensor": "room", "celsius": 22}]
    assert sim.status["state"] == "online"
    assert not sim.hub.violations


def test_an_awkward_network_is_stored_intact(sim):
    name, password = 'Zoë\'s "5G" net', (' a "b" #c \\d' * 6)[:63]
    words = (json.dumps(word, ensure_ascii=False) for word in (name, password))
    assert sim.console("wifi " + " ".join(words))["name"] == name
    stored = json.loads((sim.flash / "wifi.json").read_bytes())
    assert stored == {"format": 1, "data": {"name": name, "password": password}}


def test_a_new_key_takes_over_while_online_and_outlasts_a_power_cut(sim):
    sim.connect()
    hub, old_key = sim.hub, (sim.flash / "identity.json").read_bytes()
    sim.console(hub.enroll_line(hub.latest()))
    until(lambda: hub.registrations == 2 and sim.status["state"] == "online")
    assert (sim.flash / "identity.json").read_bytes() != old_key
    sim.start()
    until(lambda: hub.registrations == 3)
    assert not hub.violations
