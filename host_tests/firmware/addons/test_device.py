import pytest

from rawtoh_board.hub import RpcError

TALKS = '''
def setup(addon):
    @addon.method
    def say(text: str) -> None:
        """Log it."""
        addon.log(text)
'''


@pytest.fixture
def talker(rig, tmp_path):
    (tmp_path / "talk.py").write_text(TALKS)
    return rig.board(addons={"talk": tmp_path / "talk.py"})


def test_reboot_answers_first_and_is_no_crash(rig):
    board = rig.board()
    rig.connect(board)
    assert rig.wait(rig.hub.call("device.reboot")) == {"status": "ok"}
    rig.until(lambda: rig.hub.registrations == 2)
    assert board.resets == ["hard"] and board.status["last_crash"] is None


def test_the_log_keeps_its_last_lines_in_a_bounded_space(talker):
    for number in range(100):
        talker.call("talk.say", {"text": str(number)})
    assert talker.call("device.log")["lines"][-90:] == [f"[talk] {n}" for n in range(10, 100)]
    for _ in range(30):
        talker.call("talk.say", {"text": "é" * 1000})
    lines = talker.call("device.log")["lines"]
    assert {line[:8] for line in lines} == {"[talk] é"} and len("".join(lines).encode()) <= 1000


def test_the_log_has_nothing_that_was_typed(rig):
    board = rig.board(networks={"Studio": "password"})
    board.reply_to("wifi Studio hunter2hunter2")
    board.reply_to("hunter2")
    rig.connect(board)
    lines = rig.wait(rig.hub.call("device.log"))["lines"]
    assert "[link] online" in lines
    assert not [line for line in lines for word in ("hunter2", "Studio", "rth_") if word in line]


@pytest.mark.parametrize(("chip", "has_two"), [("esp32", True), ("rp2040", False)])
def test_info_has_a_second_heap_only_where_the_chip_has(rig, chip, has_two):
    info = rig.board({"chip": chip, "buttons": None, "encoders": None}).call("device.info")
    assert ("free_system_heap" in info) == has_two


def test_info_lists_notices(rig):
    board = rig.board()
    board.app.board.notices["lights"] = "the supply is small"
    assert "lights: the supply is small" in board.call("device.info")["notices"]


def test_the_hub_has_no_way_into_upkeep(rig):
    board = rig.board()
    rig.connect(board)
    for method in "begin", "switch", "console", "device.update", "upkeep.begin":
        with pytest.raises(RpcError) as refusal:
            rig.wait(rig.hub.call(method))
        assert refusal.value.code == -32601
