"""What is done ahead of a slow call, in steps, must not change what the call does."""

import asyncio

import pytest

from rawtoh_board.hub import RpcError
from rawtoh_board.profile import load_profile

PICO_W = load_profile("pico-w").settings
PRESS = {"on": "button.pressed", "match": {"button": "a"}}


def modules(board):
    return board.desktop.importer.modules


def call_in_steps(rig, board, method, params=None):
    return rig.wait(board.app.board.registry.call(method, params))


def test_rules_keep_their_order_when_the_first_has_code_to_load(rig):
    rules = {
        "a": PRESS | {"call": "lights.set_effect", "params": {"effect": "fire"}},
        "b": PRESS | {"call": "lights.set_color", "params": {"color": "#0000ff"}},
    }
    board = rig.board({"rules": rules})
    for _ in range(2):
        for down in True, False:
            board.wire({"button": "a", "down": down})
            rig.run(100)
        assert "rawtoh.addons.lights.loading" in modules(board)
        assert board.call("lights.get_state")["zones"][0]["look"] == "solid"


def test_rules_keep_up_with_a_knob_that_is_faster_than_their_steps(rig):
    turn = {"on": "encoder.turned", "call": "lights.set_progress"}
    board = rig.board({"rules": {"bar": turn | {"params": {"value": "$value", "max": 100}}}})

    def slow(*_):
        for _ in range(5):
            rig.loop.skip_us(20_000)
            yield board.module("rawtoh.system.steps").TURN

    board.app.board.registry.loaders["lights.set_progress"] = slow
    for _ in range(60):
        board.app.board.registry.events["encoder.turned"].tell({"value": 10})
    board.app.board.registry.events["encoder.turned"].tell({"value": 50})
    rig.run(600)
    assert board.call("lights.get_state")["zones"][0]["progress"] == 0.5


def test_no_overlay_is_dropped_between_steps(rig):
    board = rig.board()
    registry = board.app.board.registry

    def endless(*_):
        board.module("rawtoh.system.storage")
        while True:
            yield board.module("rawtoh.system.steps").TURN
            rig.loop.skip_us(10_000)

    registry.loaders["ping"] = endless
    task = rig.loop.create_task(registry.prepare("ping", None))
    rig.run(9000)
    assert "rawtoh.system.storage" in modules(board)
    task.cancel()
    rig.run(5000)
    assert "rawtoh.system.storage" not in modules(board)


def test_a_call_to_lights_that_are_gone_loads_none_of_their_code(rig):
    board = rig.board()
    board.console("config lights null")
    rig.run(5000)
    with pytest.raises(Exception, match="no LED|has no"):
        call_in_steps(rig, board, "lights.set_effect", {"effect": "fire"})
    assert "rawtoh.addons.lights.loading" not in modules(board)


def test_an_addons_own_params_are_left_as_they_were(rig):
    board, params = rig.board(), {"colors": ["red", "1,2,3"]}
    call_in_steps(rig, board, "lights.set_pixels", params)
    assert params == {"colors": ["red", "1,2,3"]}
    assert board.call("lights.get_state")["zones"][0]["look"] == "pixels"


@pytest.mark.parametrize(
    ("colors", "cause"),
    [
        (["red", 7], "must be a string"),
        (["red"] * 20 + ["no such"], "is not a color"),
        (["no such"] * 1000, "do not fit"),
        ("red", "must be"),
    ],
)
def test_bad_pixels_are_refused_for_their_cause(rig, colors, cause):
    board = rig.board()
    rig.connect(board)
    with pytest.raises(RpcError, match=cause):
        rig.wait(rig.hub.call("lights.set_pixels", {"colors": colors}))
    assert board.call("lights.get_state")["zones"][0]["look"] == "off"


def test_two_first_calls_start_a_lazy_addon_once(rig):
    board = rig.board()
    registry = board.app.board.registry

    async def both():
        return await asyncio.gather(*(registry.call("inputs.get_state") for _ in "12"))

    first, second = rig.wait(both())
    assert first == second
    assert not board.status["failed_addons"]


def test_the_limit_on_garbage_follows_the_profile_both_ways(rig):
    board = rig.board(dict.fromkeys(load_profile("simulator").settings) | PICO_W)
    limits = []
    board.module("gc").threshold = limits.append
    board.app.board.roomy = False
    for count in 1000, 30:
        board.console(f"config lights.count {count}")
    assert 6 * 1024 <= limits[0] < limits[1] == 24 * 1024


def test_an_addon_with_no_room_to_start_gets_the_heap_of_the_link(rig, tmp_path):
    source = "def setup(addon):\n    if addon.board.state == 'online':\n        raise MemoryError\n"
    (tmp_path / "big.py").write_text(source)
    board = rig.board(addons={"big": tmp_path / "big.py"})
    rig.connect(board)
    assert board.console("config addons.big.size 2") == 2
    rig.until(lambda: board.state == "online")
    assert not board.status["failed_addons"]
