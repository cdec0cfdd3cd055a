import pytest

from rawtoh_board.device import images
from rawtoh_board.device.chips import CHIPS
from rawtoh_board.errors import UserError
from support.images import PROGRAM, esp_application, image_for, serve

NAME = "ESP32_GENERIC-20260824-v1.29.0.bin"


@pytest.fixture
def check(tmp_path):
    def check(data, chip):
        (tmp_path / "image").write_bytes(data)
        return images.check_file(tmp_path / "image", CHIPS[chip])

    return check


@pytest.mark.parametrize("chip", CHIPS)
def test_an_image_suits_its_own_chip_only(check, chip):
    assert check(image_for(chip), chip).exists()
    for other in CHIPS.keys() - {chip}:
        with pytest.raises(UserError, match="for another chip|is not an? "):
            check(image_for(other), chip)


@pytest.mark.parametrize("chip", CHIPS)
def test_an_image_that_is_cut_short_is_refused(check, chip):
    image = image_for(chip)
    for length in (10, 1024, len(image) - 512, len(image) - 1):
        with pytest.raises(UserError, match="cut short"):
            check(image[:length], chip)


@pytest.mark.parametrize("chip", ["esp32", "rp2040"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"MicroPython", b"WLED", "not MicroPython"),
        (b"WLAN", b"", "without Wi-Fi"),
        (b"v1.29", b"v1.9", "older MicroPython v1.9"),
    ],
)
def test_another_program_is_refused(check, chip, old, new, message):
    with pytest.raises(UserError, match=message):
        check(image_for(chip, PROGRAM.replace(old, new)), chip)


def test_a_flipped_bit_and_a_bare_application_are_refused(check):
    with pytest.raises(UserError, match="damaged"):
        check(image_for("esp32").replace(b"2026", b"2027"), "esp32")
    with pytest.raises(UserError, match="no bootloader"):
        check(esp_application("esp32c3", PROGRAM * 30), "esp32c3")


def test_a_download_is_cached_and_a_damaged_cache_is_replaced():
    image = image_for("esp32")
    with serve({NAME: image}) as site:
        path = images.download("ESP32_GENERIC", CHIPS["esp32"], site.url)
        images.download("ESP32_GENERIC", CHIPS["esp32"], site.url)
        assert site.requests == [NAME]
        path.write_bytes(image[:-100])
        assert images.download("ESP32_GENERIC", CHIPS["esp32"], site.url).read_bytes() == image


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "Not Found"),
        ({NAME: b"<html>Sign in to the hotel's Wi-Fi"}, "not an Espressif"),
        ({NAME: image_for("esp32")[:-9]}, "cut short"),
    ],
)
def test_a_failed_download_says_what_to_do_and_is_not_cached(files, cause):
    with serve(files) as site, pytest.raises(UserError, match=f"{NAME}.*{cause}.*--firmware"):
        images.download("ESP32_GENERIC", CHIPS["esp32"], site.url)
    assert not images.CACHE.exists()


def test_an_image_name_is_not_a_path():
    with serve({}) as site, pytest.raises(UserError, match="a name such as ESP32_GENERIC"):
        images.download("../x", CHIPS["esp32"], site.url)
