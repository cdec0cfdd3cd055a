"""A message of 10 KB, on a Pico W whose heap has no block of that size."""

from mcu.boards import power_on, settings_of
from rawtoh_board.build import bundle

WEAR = '''
kept = []

def setup(addon):
    @addon.method
    def wear() -> None:
        """Fill the heap with blocks, and keep every third."""
        blocks = [None] * 60
        try:
            for at in range(len(blocks)):
                blocks[at] = bytearray(2900)
        except MemoryError:
            pass
        for at in range(len(blocks)):
            if at % 3:
                blocks[at] = None
        kept.append(blocks)
'''


def test_a_thousand_colours_arrive_over_tls_in_a_worn_heap(tmp_path):
    (tmp_path / "worn.py").write_text(WEAR)
    files = bundle.build({"worn": tmp_path / "worn.py"}, "armv6m")
    settings = settings_of("pico-w", "lights.count = 1000\nlights.max_ma = 60000\n[addons.worn]")
    with power_on(settings, tls="rsa", files=files) as board:
        board.set_up()
        board.run(5000)
        board.call("worn.wear")
        board.run(100)
        assert board.heap().largest_free <= 8192
        for lit in 999, 0, 500:
            colors = ["#000000"] * 1000
            colors[lit] = "#ffffff"
            board.call("lights.set_pixels", colors=colors)
            board.run(1000)
            leds = bytes.fromhex([out["leds"] for out in board.wires_out if "leds" in out][-1])
            assert {at // 3 for at, level in enumerate(leds) if level} == {lit}
        assert board.hub.sign_ins == 1
