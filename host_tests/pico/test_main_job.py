"""One board's first minutes, on a stock image. Each test goes on from the one before."""

import pytest

from support.pico_workbench import Workbench

pytestmark = pytest.mark.timeout(3600)

LEDS = 30


@pytest.fixture(scope="module")
def bench(request, tmp_path_factory):
    image = request.config.getoption("--image", None)
    if not image:
        pytest.skip("needs MicroPython's image: make test-pico IMAGE=FILE")
    assert image.is_file(), "IMAGE must name a UF2 file of MicroPython for the Pico W"
    bench = Workbench(image, tmp_path_factory.mktemp("pico"))
    bench.start_hub("rsa", ["button.pressed"])
    yield bench
    bench.close()
    assert not bench.hub.violations


def presses(bench):
    return [event.payload for event in bench.hub.events]


def shown(bench):
    """The last frame, once any fade has ended, as the green, red and blue of each LED."""
    bench.board.run(0.7)
    frame = bench.strip.frames[-1]
    bench.board.run(0.01)
    return [tuple(frame.data[at : at + 3]) for at in range(0, len(frame.data), 3)]


def test_flash_installs_the_firmware_on_a_new_board(bench):
    output = bench.flash()
    assert "is running" in output and "Warning" not in output
    status = bench.console("status")
    assert (status["state"], status["last_crash"]) == ("unenrolled", None)


def test_setup_joins_enrolls_and_signs_in_over_tls(bench):
    assert "The board is online" in bench.set_up("rsa")
    bench.wait_online()


def test_a_press_reaches_the_hub(bench):
    bench.tap()
    assert bench.board.until(lambda: presses(bench)) == [{"button": "a"}]


def test_a_colour_reaches_the_pin(bench):
    assert bench.call("lights.set_color", color="blue") == {"status": "ok", "color": "#0000ff"}
    [(green, red, blue)] = set(leds := shown(bench))
    assert len(leds) == LEDS and green == red == 0 and blue > 100


def test_frames_stay_whole_while_the_radio_is_busy(bench):
    bench.call("lights.set_effect", effect="rainbow")
    first = len(bench.strip.frames)
    for _ in range(20):
        bench.call("lights.get_state")
    frames = bench.strip.frames[first:-1]
    assert len(frames) >= 5 and {len(frame.bits) for frame in frames} == {LEDS * 24}


def test_a_power_cut_keeps_the_look_and_the_key(bench):
    bench.call("lights.set_color", color="red")
    before = shown(bench)
    bench.board.run(5)  # a look is saved once it has stood for a while
    bench.power_cycle()
    bench.wait_online()
    assert shown(bench) == before
    status = bench.console("status")
    assert (status["last_crash"], status["failed_addons"]) == (None, [])
