"""The whole firmware with 32-bit objects, on rp2's stack of 8 KB."""

import pytest
import report
import resident_heap

TLS_BYTES = 27 * 1024


@pytest.mark.parametrize("profile", ["pico-w", "esp32-devkit"])
def test_the_heap_does_not_grow_unnoticed_and_keeps_room_for_tls(profile):
    sizes = resident_heap.measure(profile)
    assert sizes["resident"] < 96 * 1024
    assert sizes["largest_block"] > TLS_BYTES


def test_all_machine_code_fits_in_28_kb():
    assert 10_000 < report.native_bytes() <= 28 * 1024
