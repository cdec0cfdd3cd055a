"""A board enrolls, signs in, emits events and shows a colour, on both interpreters."""

from support.sim_process import until


def test_enrolls_signs_in_and_shows_a_colour(sim):
    assert sim.status["state"] == "unenrolled"
    sim.connect()
    assert sim.call("lights.set_color", {"color": "blue"}) == {"status": "ok", "color": "#0000ff"}
    until(lambda: sim.leds[2] > 100)
    assert sim.status["state"] == "online"
    assert not sim.hub.violations
