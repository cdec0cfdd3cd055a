"""The firmware in a board's real memory. docs/performance.md has the figures and the method."""

import pytest
from emulated_board import CHIPS

from mcu import footprint, trials
from mcu.boards import settings_of

pytestmark = pytest.mark.timeout(1200)

# Today's figures, which must not get worse. The aims are 8 KB and 0.
ESP32_SYSTEM_HEAP_TO_SPARE = 4000
LARGE_STUDIO_LACKS = 16 * 1024  # 12, and a step for how fragments fall from run to run


@pytest.mark.parametrize("profile", footprint.RELEASED)
def test_a_default_profile_takes_15_percent_less_heap_than_in_the_first_release(profile):
    heap = footprint.online(settings_of(profile)).heap
    assert 50_000 < heap <= 0.85 * footprint.RELEASED[profile]


def test_an_original_esp32_with_300_leds_needs_no_third_area():
    heap = trials.original_esp32()
    assert heap.refusals == 0
    assert footprint.system_heap_to_spare(heap) >= ESP32_SYSTEM_HEAP_TO_SPARE


def test_a_pico_w_shows_1000_colours_over_tls():
    assert trials.thousand_leds().refusals == 0


def test_the_large_studio_needs_little_more_than_a_pico_w_has():
    (area,) = CHIPS["rp2040"].heap_areas
    # How fragments fall can cost a retry or two. A heap that is short costs dozens.
    assert trials.large_studio(heap_areas=(area + LARGE_STUDIO_LACKS,)).refusals <= 2
