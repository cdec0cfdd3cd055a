"""The current limit and the flash limit."""

import itertools
import random

import pytest

from rawtoh_board.sim.cpython import load_pure
from support.strip import (
    DARK,
    EFFECTS,
    colors,
    leds,
    milliamps,
    most_flashes_a_second,
    settled,
    strip,
)


@pytest.mark.parametrize("count", [60, 1000])
@pytest.mark.parametrize(
    "color, lit", [("red", (1, 0, 0)), ("#ff2000", (1, 0, 0)), ("#000001", (0, 0, 1))]
)
def test_a_colour_at_one_percent_is_lit_and_keeps_its_hue(rig, count, color, lit):
    board = strip(rig, count, max_ma=500)
    board.call("lights.set_color", {"color": color, "brightness": 1})
    assert set(settled(board)) == {lit}
    board.call("lights.set_brightness", {"brightness": 0})
    assert set(settled(board)) == {DARK}


@pytest.mark.parametrize("count, order", [(60, "GRB"), (1000, "GRB"), (60, "GRBW")])
def test_white_stays_within_the_limit_in_every_frame(rig, count, order):
    board = strip(rig, count, max_ma=500, order=order)
    board.call("lights.set_color", {"color": "white"})
    assert board.call("lights.get_state")["limiting"]
    rig.run(700)
    frame, state = board.frames[-1][1], board.call("lights.get_state")
    assert frame == frame[: len(order)] * count and milliamps(frame) > 450
    assert state["limiting"] and state["estimated_ma"] == int(milliamps(frame))
    for color in "red", "cyan", "off":
        board.call("lights.set_color", {"color": color})
        rig.run(400)
    assert max(milliamps(frame) for _, frame in board.frames) <= 500
    assert not board.call("lights.get_state")["limiting"]


def test_a_fade_from_limited_white_is_even(rig):
    board = strip(rig, 60, max_ma=500)
    board.call("lights.set_color", {"color": "white", "transition_ms": 0})
    board.call("lights.off", {"transition_ms": 1000})
    rig.run(500)
    assert 150 < milliamps(board.frames[-1][1]) < 300


def test_faint_leds_stay_lit_at_the_bright_ones_expense(rig):
    board = strip(rig, 1000, max_ma=500)
    board.call("lights.set_pixels", {"colors": ["#ffffff", "#010101"] * 500})
    assert milliamps(board.frames[-1][1]) <= 500
    assert set(leds(board)) == {(3, 3, 3), (1, 1, 1)}


def test_the_limit_wins_when_the_lowest_step_is_too_much(rig):
    board = strip(rig, 1000, max_ma=100)
    board.call("lights.set_color", {"color": "white", "transition_ms": 0})
    assert leds(board) == [DARK, DARK, DARK, (1, 1, 1)] * 250


@pytest.mark.parametrize("effect", EFFECTS)
def test_no_period_makes_an_effect_flash_too_fast(rig, effect):
    board = strip(rig, 12)
    board.call("lights.set_effect", {"effect": effect, "color": "white", "period_ms": 1})
    rig.run(4000)
    assert most_flashes_a_second(board.frames, lambda frame: sum(frame[:3])) <= 3
    if effect in ("blink", "breathe", "wipe"):
        assert most_flashes_a_second(board.frames) == 3


@pytest.mark.parametrize("count", [8, 60])
@pytest.mark.parametrize("effect", EFFECTS)
def test_an_effect_alone_is_never_held_back(effect, count):
    settings = {"count": count, "order": "GRB", "gamma": 2.2, "max_ma": 500, "ma_per_channel": 20}
    scene = load_pure("rawtoh.addons.lights.scene").Scene(
        settings | {"zones": {}}, bytearray(3 * count)
    )
    scene.zones[0].look.set(effect, 0xFFFFFF)
    for _ in range(400):
        scene.advance(17)
        assert scene.render()


def at_once(method, **params):
    return method, params | {"transition_ms": 0}


BLINK = "set_effect", {"effect": "blink", "color": "white", "period_ms": 400}
WHITE_NOW = at_once("set_color", color="white")
ALERT = "alert", {"color": "white", "effect": "solid"}
STROBES = {
    "colours": [at_once("set_color", color="black"), WHITE_NOW],
    "short fades": [("set_color", {"color": c, "transition_ms": 40}) for c in ("black", "white")],
    "off": [at_once("off"), WHITE_NOW],
    "dim": [at_once("set_color", color=c, brightness=5) for c in ("black", "white")],
    "red and blue": [at_once("set_color", color=c) for c in ("red", "blue")],
    "colours in turn": [at_once("set_color", color=c) for c in ("red", "off", "blue", "off")],
    "brightness": [at_once("set_color", color="white", brightness=b) for b in (0, 100)],
    "pixels": [("set_pixels", {"colors": [c] * 8}) for c in ("black", "white")],
    "chequers": [("set_pixels", {"colors": c * 4}) for c in (["red", "off"], ["off", "red"])],
    "progress": [at_once("off"), ("set_progress", {"value": 1, "max": 1})],
    "restarted effect": [at_once("off"), BLINK],
    "dimmed effect": [BLINK, *[at_once("set_brightness", brightness=b) for b in (0, 100)]],
    "cleared alerts": [("clear_alerts", {}), ALERT],
    "short alerts": [("alert", ALERT[1] | {"duration_ms": 15})],
}


@pytest.mark.parametrize("gap_ms", [20, 110])
@pytest.mark.parametrize("strobe", STROBES)
def test_no_run_of_calls_flashes_more_than_three_times_a_second(rig, strobe, gap_ms):
    board = strip(rig)
    for method, params in itertools.islice(itertools.cycle(STROBES[strobe]), 3000 // gap_ms):
        board.call("lights." + method, params)
        rig.run(gap_ms)
    for light in sum, lambda frame: sum(frame[:3]), lambda frame: frame[1]:
        assert most_flashes_a_second(board.frames, light) <= 3
    assert len({frame for _, frame in board.frames}) > 1
    board.call("lights.set_color", {"color": "blue", "brightness": 100})
    board.call("lights.clear_alerts")
    assert settled(board) == [(0, 0, 255)] * 8


@pytest.mark.parametrize("transition_ms", [0, 300])
def test_chat_alternating_black_and_white_under_the_current_limit(rig, transition_ms):
    board = strip(rig, 60, max_ma=500)
    for color in ["black", "white"] * 100:
        board.call("lights.set_color", {"color": color, "transition_ms": transition_ms})
        rig.run(20)
    assert most_flashes_a_second(board.frames) <= 3
    assert set(settled(board)) == {(35, 35, 35)}


def test_zones_cannot_take_turns_to_flash_the_room(rig):
    zones = {f"z{n}": {"start": 15 * n, "count": 15} for n in range(4)}
    board = strip(rig, 60, max_ma=500, zones=zones)
    for zone in list(zones) * 8:
        for color in "white", "black":
            board.call("lights.set_color", {"color": color, "zone": zone, "transition_ms": 0})
            rig.run(50)
    assert most_flashes_a_second(board.frames) == 3


def test_a_small_zone_cannot_flash_beside_a_bright_one(rig):
    zones = {"tiny": {"start": 0, "count": 1}, "wall": {"start": 1, "count": 59}}
    board = strip(rig, 60, zones=zones)
    board.call("lights.set_color", {"color": "white"})
    for color in ["off", "red"] * 40:
        board.call("lights.set_color", {"color": color, "zone": "tiny", "transition_ms": 0})
        rig.run(30)
    assert most_flashes_a_second(board.frames, lambda frame: frame[1]) == 3


@pytest.mark.parametrize("seed", range(4))
def test_random_calls_keep_within_the_current_limit_and_the_last_wins(rig, seed):
    rng = random.Random(seed)
    zones = {"a": {"start": 0, "count": 9}, "b": {"start": 9, "count": 11, "reversed": True}}
    max_ma = rng.choice([3, 20, 150])
    board = strip(rig, 20, max_ma=max_ma, zones=zones)
    for _ in range(150):
        color = rng.choice(["white", "off", "#020202", rng.randbytes(3).hex()])
        method, params = rng.choice(
            [
                ("set_color", {"color": color, "transition_ms": rng.choice([0, 100, 900])}),
                ("set_brightness", {"brightness": rng.choice([1, 60, 100])}),
                ("set_effect", {"effect": rng.choice(EFFECTS), "color": color}),
                ("set_pixels", {"colors": [color] * 5, "start": rng.randrange(5)}),
                ("set_progress", {"value": rng.random(), "max": 1, "color": color}),
                ("alert", {"color": color, "duration_ms": 50}),
            ]
        )
        board.call("lights." + method, params | {"zone": rng.choice([None, "a", "b"])})
        rig.run(rng.choice([0, 5, 90]))
    board.call("lights.clear_alerts")
    board.call("lights.set_color", {"color": "red", "brightness": 100})
    rig.run(700)
    assert max(milliamps(frame) for _, frame in board.frames) <= max_ma
    (only,) = set(colors(board.frames[-1][1]))
    assert only[0] and not any(only[1:])
