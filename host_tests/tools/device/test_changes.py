from rawtoh_board.device.changes import carry_over

OLD = {
    "chip": "esp32",
    "lights": {"pin": 16, "count": 30},
    "buttons": {"a": {"pin": 25}, "b": {"pin": 26}},
    "addons": {"relay": {}},
}
SWAPPED = {"buttons.a.pin": 26, "buttons.b.pin": 25}


def test_the_same_profile_keeps_every_change():
    changes = SWAPPED | {"lights.count": 144, "addons.relay.pin": 23}
    kept, notes = carry_over(changes, OLD, OLD)
    assert kept == changes
    assert all(note.startswith("Keeping `config ") for note in notes) and len(notes) == 4


def test_an_edit_to_the_profile_wins_over_an_earlier_change():
    new = OLD | {"lights": {"pin": 16, "count": 90}}
    kept, notes = carry_over({"lights.count": 144, "lights.order": "RGB"}, OLD, new)
    assert kept == {"lights.order": "RGB"}
    assert notes[0] == "Dropping `config lights.count 144`: the new profile changes that setting."


def test_a_clash_drops_only_its_cause():
    new = OLD | {"sensors": {"room": {"kind": "ds18b20", "pin": 5}}}
    kept, notes = carry_over(SWAPPED | {"buttons.c.pin": 5}, OLD, new)
    assert kept == SWAPPED
    assert "Dropping `config buttons.c.pin 5`" in notes[2] and "GPIO 5 is taken" in notes[2]


def test_changes_to_parts_that_are_gone_are_dropped():
    changes = {"lights.order": "RGB", "addons.relay.ms": 5, "buttons.c.pin": 5}
    kept, _ = carry_over(changes | {"buttons.c.active": "low"}, OLD, {"chip": "esp32"})
    assert kept == {"buttons.c.pin": 5, "buttons.c.active": "low"}
