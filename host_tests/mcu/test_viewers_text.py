"""MicroPython keeps for good each character that a loop or an index takes out of a str."""

import json
from itertools import count, islice

from mcu import trials
from mcu.boards import ROOMY, power_on, settings_of
from rawtoh_board.build.manifest import build_manifest

EXAMPLES = {"string": "red", "integer": 1, "number": 1, "array": ["red", "red"]}


def calls_with(text):
    """Each method with this text in each of its parameters, and in their names."""
    yield text(), {}
    for method in build_manifest({})["methods"]:
        schemas = {one["name"]: one["schema"] for one in method["params"]}
        required = [one["name"] for one in method["params"] if one.get("required")]
        usual = {name: EXAMPLES[schemas[name]["type"]] for name in required}
        yield method["name"], usual | {text(): 1}
        for name, schema in schemas.items():
            yield method["name"], usual | {name: [text()] * 2 if "items" in schema else text()}


def test_characters_never_seen_before_leave_nothing_in_the_heap():
    chinese, emoji = map(chr, count(0x4E00)), map(chr, count(0x1F300))

    def text():
        return "".join([*islice(chinese, 2), next(emoji)])

    with power_on(settings_of(trials.LARGE_STUDIO), heap_areas=ROOMY) as board:
        board.set_up()
        kept = []
        for _ in range(2):
            for escaped in True, False:
                for method, params in calls_with(text):
                    call = {"jsonrpc": "2.0", "id": "call", "method": method, "params": params}
                    board.reply_to(json.dumps(call, ensure_ascii=escaped).encode())
                board.call("display.set_text", text=text())
                board.call("lights.get_state")
                board.run(5000)
            kept.append(board.names().kept)
        assert kept[0] == kept[1]
