import re
import tomllib

import pytest

from rawtoh_board.commands.profile import command
from rawtoh_board.device.chips import CHIPS
from rawtoh_board.errors import UserError
from rawtoh_board.profile import builtin_profiles, load_profile, resolve


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_profile(path)

    return load


@pytest.mark.parametrize("chip", CHIPS.values(), ids=CHIPS)
def test_each_chip_has_a_profile_whose_examples_all_work_together(chip):
    settings = load_profile(chip.profile).settings
    assert (settings["chip"], settings["image"]) == (chip.name, chip.image)
    assert "gamma" not in settings["lights"]
    text = builtin_profiles()[chip.profile].read_text()
    board = resolve(tomllib.loads(re.sub(r"(?m)^# (?=\[[\w.]+\]$|\w+ = )", "", text)))
    assert set(board["lights"]["zones"]) == {"desk", "on_air"}
    assert board["encoders"]["knob"] and board["sensors"]["room"] and board["buttons"]["a"]


@pytest.mark.parametrize("chip", CHIPS.values(), ids=CHIPS)
def test_the_pins_that_a_profile_calls_free_are(chip):
    free = re.search(r"Free to use: ([\d, -]+)", builtin_profiles()[chip.profile].read_text())[1]
    for first, last in re.findall(r"(\d+)-?(\d*)", free):
        for pin in range(int(first), int(last or first) + 1):
            assert resolve({"chip": chip.name, "lights": {"pin": pin, "count": 1}})


def test_a_profile_saved_by_notepad(load):
    text = builtin_profiles()["pico-w"].read_text().replace("\n", "\r\n")
    assert load(text.encode("utf-8-sig")) == load_profile("pico-w")


def test_addon_files_are_relative_to_the_profile(load, tmp_path):
    for name in ("relay.py", "other.py"):
        (tmp_path / name).touch()
    profile = load('chip = "ESP32"\n[addons.relay]\npin = 4\n[addons.fan]\nfile = "other.py"')
    assert profile.addons == {"relay": tmp_path / "relay.py", "fan": tmp_path / "other.py"}
    assert profile.settings == {"chip": "esp32", "addons": {"relay": {"pin": 4}, "fan": {}}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('chip = "esp32"'.encode("utf-16"), "encoding UTF-8"),
        ("chip = “esp32”", "line 1.*straight quotes"),
        ('chip = "esp32"\n[lights]\npin = 7\ncount = 1', "mine.toml: lights.pin: GPIO 7"),
        ('chip = "esp32"\n[addons.relay]', "addons.relay.file: there is no .*relay.py"),
        ('chip = "esp32"\n[addons.a]\nfile = 3', "addons.a.file must be text"),
        ('chip = "esp32"\n[addons.a]\nfile = "mine.toml"\nat = 07:30:00', "addons.a.at cannot"),
        (f'chip = "esp32"\nimage = "{"x" * 9000}"', "more than 8192 bytes"),
        ("#" * 300_000, "at most 256 KB"),
    ],
    ids=range(8),
)
def test_refusals(load, content, message):
    with pytest.raises(UserError, match=message):
        load(content)


def test_a_missing_profile_gets_a_guess(tmp_path):
    with pytest.raises(UserError, match=r"did you mean pico-w\?"):
        load_profile("picow")
    (tmp_path / "mine.toml.txt").touch()
    with pytest.raises(UserError, match=r"did you mean .*mine.toml.txt\?"):
        load_profile(tmp_path / "mine.toml")


def test_the_command_lists_copies_and_checks(tmp_path, capsys):
    mine = tmp_path / "mine.toml"
    command()
    command("esp32-c3", mine)
    command(str(mine))
    with pytest.raises(UserError, match="exists"):
        command("pico-w", mine)
    assert load_profile(mine) == load_profile("esp32-c3")
    output = capsys.readouterr().out
    assert "Raspberry Pi Pico 2 W" in output and "valid profile for esp32c3" in output
