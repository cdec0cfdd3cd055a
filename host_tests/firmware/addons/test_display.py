from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rawtoh_board.hub import RpcError
from support.sign import PANEL, centred, columns, drawn
from support.strip import RED, leds, milliamps, most_flashes_a_second

RAIDER = "Thanks, WWMM_8808!"
SHELF = {"pin": 17, "count": 60}


def sign(rig, **settings):
    return rig.board({"lights": {"pin": 16, "max_ma": 100_000} | PANEL | settings})


def seen(board, after_ms=400):
    board.rig.run(after_ms)
    return columns(board.frames[-1][1])


def pictures(board):
    """Each new picture, and when it appeared."""
    runs = groupby(board.frames, lambda frame: columns(frame[1]))
    return [(next(frames)[0], picture) for picture, frames in runs]


def look(board):
    return board.call("lights.get_state")["zones"][0]


def endings(rig):
    return [event.payload for event in rig.hub.events if event.name == "display.countdown_ended"]


@pytest.mark.parametrize("text", ["88888", "888888", "12,345", "10:00", "gy"])
def test_text_that_fits_stands_in_the_middle(rig, text):
    board = sign(rig)
    assert board.call("display.set_text", {"text": text, "color": "red"}) == {"status": "ok"}
    assert seen(board) == seen(board, 1234) == centred(text)
    assert set(leds(board)) == {RED, (0, 0, 0)}


def test_a_taller_panel_has_the_text_halfway_down(rig):
    board = sign(rig, width=3, height=16, wiring="rows", serpentine=False)
    board.call("display.set_text", {"text": "!"})
    rig.run(400)
    assert [at for at, led in enumerate(leds(board)) if any(led)] == [
        3 * y + 1 for y in (4, 5, 6, 7, 8, 10)
    ]


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Zoë Ångström", "Zoe Angstrom"),
        ("Zoe\u0308\u0301", "Zoe"),
        ("Łukasz Đặng Søren ıİ", "Lukasz Dang Soren iI"),
        ("Straße Œuvre ǅ ﬁ", "Strasse OEuvre Dz fi"),
        ("𝓕𝓪𝓷𝓬𝔂 Ｗｉｄｅ ᴛɪɴʏ ⓞ", "Fancy Wide TINY o"),
        ("it’s “5€” – ok…", 'it\'s "5€" - ok...'),
        ("日本語", "□"),
        ("hi 👨‍👩‍👧🏽❤️ Иван", "hi □ □"),
        ("  a\n\tb\u00a0\u200b\u202e\0c \U000e0000", "a b c"),
        ("%s {0} \\n <b>", "%s {0} \\n <b>"),
        ("é" * 199 + "xyz", "e" * 199 + "x"),
    ],
)
def test_text_folds_to_what_the_font_has(rig, text, folded):
    board = sign(rig)
    board.call("display.set_text", {"text": text})
    assert look(board)["text"] == folded


def test_any_text_folds_to_glyphs_and_then_stays_as_it_is(rig):
    board = sign(rig)

    # The link has replaced lone surrogates by now.
    @given(st.text(st.characters(max_codepoint=0x2500) | st.characters(codec="utf-8"), max_size=60))
    def check(text):
        board.call("display.set_text", {"text": text})
        folded = look(board)["text"]
        board.call("display.set_text", {"text": folded})
        assert look(board)["text"] == folded

    check()


@pytest.mark.parametrize("max_ma", [100_000, 300])
def test_an_alert_scrolls_evenly_beside_an_effect_and_gives_way(rig, max_ma):
    board = sign(rig, strips={"shelf": SHELF}, max_ma=max_ma)
    board.call("lights.set_effect", {"effect": "rainbow", "zone": "shelf"})
    board.call("display.set_text", {"text": "42"})
    rig.run(1000)
    board.frames.clear()
    assert board.call("display.show_text", {"text": RAIDER, "repeat": 2}) == {"status": "playing"}
    assert seen(board, 14_000) == centred("42")

    tape = bytes(31) + drawn(RAIDER) + bytes(32)
    one_pass = [tape[at : at + 32] for at in range(len(tape) - 31)]
    times, shown = zip(*pictures(board), strict=True)
    assert list(shown) == one_pass * 2 + [centred("42")]
    assert max(later - earlier for earlier, later in pairwise(times[:-1])) < 50 + 20
    assert max(milliamps(frame) for _, frame in board.frames) <= max_ma


def test_scrolling_text_keeps_one_brightness_under_the_current_limit(rig):
    board = sign(rig, max_ma=500)
    board.call("display.show_text", {"text": RAIDER})
    rig.run(7000)
    levels = {max(frame) for _, frame in board.frames} - {0}
    assert min(levels) >= 0.9 * max(levels)
    assert max(milliamps(frame) for _, frame in board.frames) > 450


def test_a_short_alert_stands_and_the_next_waits_its_turn(rig):
    board = sign(rig)
    board.call("display.show_text", {"text": "Ann"})
    assert board.call("display.show_text", {"text": "Bo", "repeat": 2}) == {"status": "queued"}
    assert [seen(board, ms) for ms in (2900, 500, 5500, 500)] == [
        centred("Ann"),
        centred("Bo"),
        centred("Bo"),
        bytes(32),
    ]


def test_an_alert_with_the_same_key_shows_the_new_text_from_its_start(rig):
    board = sign(rig)
    board.call("display.show_text", {"text": RAIDER, "key": "raid"})
    rig.run(4000)
    merged = board.call("display.show_text", {"text": "0123456789", "key": "raid"})
    assert merged == {"status": "merged"}
    assert seen(board, 31 * 50 + 25) == drawn("0123456789")[:32]
    board.call("display.show_text", {"text": RAIDER * 2, "key": "raid"})
    board.call("display.show_text", {"text": "0123456789", "key": "raid"})
    assert seen(board, 6000) == bytes(32)


def test_an_alert_with_nothing_to_draw_is_dropped(rig):
    assert sign(rig).call("display.show_text", {"text": " \u200b"}) == {"status": "dropped"}


def test_text_cannot_be_made_to_strobe(rig):
    board = sign(rig)
    for text in ["888888", "", "8888888888888", ""] * 15:
        board.call("display.set_text", {"text": text})
        rig.run(60)
    assert most_flashes_a_second(board.frames) <= 3


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0:00"), (59, "0:59"), (600, "10:00"), (35_999, "9:59:59"), (359_999, "99h59")],
)
def test_a_countdown_always_fits(rig, seconds, text):
    board = sign(rig)
    board.call("display.countdown", {"seconds": seconds})
    assert seen(board) == centred(text)


def test_a_countdown_does_not_drift_and_ends_once_even_under_an_alert(rig):
    board = sign(rig)
    rig.connect(board)
    board.frames.clear()
    began = rig.now
    board.call("display.countdown", {"seconds": 300})
    rig.run(298_500)
    times, shown = zip(*pictures(board), strict=True)
    assert list(shown) == [centred(f"{s // 60}:{s % 60:02}") for s in range(300, 1, -1)]
    assert max(abs(ms - began - 1000 * n) for n, ms in enumerate(times)) < 25

    board.call("display.show_text", {"text": "Hi"})
    rig.run(began + 299_990 - rig.now)
    assert endings(rig) == []
    rig.run(40)
    assert endings(rig) == [{"zone": "main"}]
    assert seen(board, 5000) == centred("0:00")
    assert len(endings(rig)) == 1


def test_a_countdown_that_is_replaced_never_ends(rig):
    board = sign(rig)
    rig.connect(board)
    board.call("display.countdown", {"seconds": 2})
    board.call("display.countdown", {"seconds": 5})
    rig.run(4000)
    board.call("lights.set_color", {"color": "red"})
    rig.run(4000)
    assert endings(rig) == []


def test_a_countdown_runs_on_while_the_lights_are_off(rig):
    board = sign(rig)
    rig.connect(board)
    board.call("display.countdown", {"seconds": 20})
    board.call("lights.off")
    rig.run(10_000)
    board.call("lights.on", {"transition_ms": 0})
    assert seen(board, 2500) == centred("0:08")
    rig.run(8000)
    assert len(endings(rig)) == 1


def test_presets_hold_text_and_start_a_countdown_afresh(rig):
    board = sign(rig)
    board.call("display.set_text", {"text": "5€", "color": "red"})
    board.call("lights.save_preset", {"name": "price"})
    board.call("display.countdown", {"seconds": 300})
    rig.run(5000)
    board.call("lights.save_preset", {"name": "break"})
    board.call("lights.recall_preset", {"name": "price"})
    assert seen(board, 700) == centred("5€")
    assert RED in leds(board)
    board.call("lights.recall_preset", {"name": "break"})
    assert seen(board, 1500) == centred("4:59")


def test_text_comes_back_after_a_power_cut(rig):
    board = sign(rig)
    board.call("display.set_text", {"text": "Zoë"})
    rig.run(5000)
    board.power_cycle()
    assert seen(board) == centred("Zoe")


@pytest.mark.parametrize(("away_s", "text", "ends"), [(20, "0:30", 1), (100, "0:00", 0)])
def test_a_countdown_goes_on_after_a_power_cut_once_the_date_is_known(rig, away_s, text, ends):
    rig.epoch = int(rig.epoch)
    board = sign(rig)
    rig.connect(board)
    rig.run(1000 - rig.now % 1000)
    board.call("display.countdown", {"seconds": 60})
    rig.run(5000)
    board.power_off()
    rig.run(away_s * 1000)
    board.surroundings["clock_error_s"] = 946_684_800 - rig.epoch
    board.power_on()
    assert seen(board, 400) == centred("-:--")
    assert seen(board, 5100) == centred(text)
    rig.run(40_000)
    assert len(endings(rig)) == ends


def test_a_countdown_fetches_the_date_with_no_hub(rig):
    board = sign(rig)
    board.surroundings["clock_error_s"] = 946_684_800 - rig.epoch
    board.power_cycle()
    board.console("wifi Studio password")
    board.call("display.countdown", {"seconds": 600})
    rig.run(10_000)
    board.power_off()
    rig.run(80_000)
    board.power_on()
    rig.run(10_000)
    assert look(board)["remaining_s"] == pytest.approx(500, abs=2)


def test_text_starts_to_scroll_when_its_panel_is_made_narrower(rig):
    board = sign(rig)
    board.call("display.set_text", {"text": "88888"})
    board.console("config lights.width 16")
    assert seen(board) != seen(board)


def test_a_reserved_panel_must_be_named_and_a_strip_is_refused(rig):
    zones = {"sign": {"count": 256, "reserved": True}}
    board = sign(rig, strips={"shelf": SHELF}, zones=zones)
    for params in {}, {"zone": "shelf"}:
        with pytest.raises(RpcError, match="panel at least 7 LEDs high; this board has sign") as no:
            board.call("display.set_text", {"text": "1"} | params)
        assert no.value.code == -32602
    board.call("display.set_text", {"text": "1", "zone": "sign"})
    assert seen(board) == centred("1")


def test_a_board_without_a_panel_refuses_and_loads_nothing(rig):
    board = rig.board()
    with pytest.raises(RpcError, match="no LED panel") as refusal:
        board.call("display.show_text", {"text": "hi"})
    assert refusal.value.code == -32000
    modules = board.desktop.importer.modules
    assert not {"rawtoh.addons.display.api", "rawtoh.addons.realtime.api"} & set(modules)


def test_text_and_a_countdown_outlast_a_restart_of_the_lights(rig):
    board = sign(rig)
    board.call("display.set_text", {"text": "42"})
    board.console("config lights.pin 18")
    assert look(board)["text"] == "42"
    board.call("display.countdown", {"seconds": 60})
    rig.run(20_000)
    board.console("config lights.pin 16")
    assert seen(board, 5400) in (centred("0:34"), centred("0:35"), centred("0:36"))


def test_countdowns_in_quick_succession_leave_no_tasks_behind(rig):
    board = sign(rig)
    board.call("display.countdown", {"seconds": 60})
    rig.run(10)
    tasks = len(board.desktop.tasks.alive)
    for seconds in range(1, 30):
        board.call("display.countdown", {"seconds": seconds})
        rig.run(10)
    assert len(board.desktop.tasks.alive) <= tasks
