"""Runs docs/recipes.md under Node, and gives its calls to the manifest and to a simulated board."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

from rawtoh_board.hub import RpcError
from rawtoh_board.paths import MANIFEST
from support.strip import strip

PAGE = (Path(__file__).parents[1] / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])
MANIFEST = json.loads(MANIFEST.read_text(encoding="utf-8"))
METHODS = {method["name"]: method for method in MANIFEST["methods"]}
EVENTS = {event["name"]: event["payload"] for event in MANIFEST["x-events"]}

# Each call goes out as a line of JSON, and its outcome comes back as one.
RAWTOH = """
import { createInterface } from "node:readline";
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const event = JSON.parse(process.argv[1]);
const module = (group) => ({
  async request(method, params) {
    console.log(JSON.stringify([group, method, params]));
    const { result, error } = JSON.parse((await lines.next()).value);
    if (error) throw new Error(error);
    return result;
  },
});
"""
OTHERS_ANSWER = {
    "stream.get_status": {"outputActive": True},
    "subscriptions.get_count": {"total": 50, "points": 61},
}
ZONES = {
    "goal": {"start": 0, "count": 6},
    "onair": {"start": 6, "count": 2, "reserved": True},
}
ONLINE = "device.online", {"reason": "reconnect", "firmware": "0.1.0", "uptime_s": 5}

# Recipe, the event, and part of the last call that it must make (None if it must not trigger).
CASES = [
    ("`!color` in chat", "chat.message", {"message": "!Color hot pink"}, {"color": "hot pink"}),
    ("`!color` in chat", "chat.message", {"message": "!colorful"}, None),
    (
        "`!color` in chat",
        "chat.message",
        {"message": "!color /ban everyone"},
        {"message": "That did not work. Try !color hot pink or !color #ff8800"},
    ),
    (
        "Channel-point colour",
        "eventsub.channel_reward_redemption_add",
        {"reward_title": "Light colour", "input": "teal"},
        {"color": "teal"},
    ),
    ("Raid alert", "eventsub.channel_raid", {"viewers": 9000}, {"duration_ms": 20000}),
    ("Gift alert", "eventsub.channel_subscribe", {"is_gift": True}, {"key": "gift"}),
    ("Gift alert", "eventsub.channel_subscribe", {"is_gift": False}, None),
    ("On-air light", "stream.state_changed", {"outputActive": True}, {"color": "red"}),
    ("On-air light", *ONLINE, {"color": "red", "zone": "onair"}),
    ("Sub-goal bar", "eventsub.channel_subscribe", {"broadcaster_id": "7"}, {"value": 50}),
    ("Scene deck", "button.pressed", {"button": "b"}, {"sceneName": "Be right back"}),
    ("Scene deck", "button.pressed", {"button": "c"}, None),
    ("Push-to-mute", "button.pressed", {"button": "a"}, {"inputMuted": True}),
    ("Push-to-mute", "button.released", {"button": "a", "duration_ms": 9}, {"inputMuted": False}),
    ("Push-to-mute", *ONLINE, {"inputMuted": False}),
    (
        "Volume knob",
        "encoder.turned",
        {"encoder": "knob", "delta": 1, "value": 25},
        {"inputVolumeMul": 0.125},
    ),
    (
        "Overheating warning",
        "sensor.threshold",
        {"sensor": "room", "celsius": 30.6, "state": "above", "limit": 30},
        {"message": "It is 31 °C in here. Time for a break."},
    ),
]


def answer(board, group, method, params):
    if group != "board":
        return {"result": OTHERS_ANSWER.get(method, {})}
    declared = METHODS[method]["params"]
    schema = {
        "properties": {param["name"]: param["schema"] for param in declared},
        "required": [param["name"] for param in declared if param.get("required")],
        "additionalProperties": False,
    }
    jsonschema.validate(params, schema)
    try:
        return {"result": board.call(method, params)}
    except RpcError as error:
        return {"error": error.message}


def calls_of(recipe, event, board):
    trigger, action = re.findall(r"```ts\n(.*?)```", RECIPES[recipe], re.DOTALL)
    action, imports = re.subn(r'import \{ (event, )?module \} from "rawtoh";', "", action)
    assert imports == 1 and ("event." in action) == ("{ event," in RECIPES[recipe])
    trigger = trigger.replace("export default", "const triggered =")
    script = f"{RAWTOH}{trigger}if (triggered) {{{action}}}\nprocess.exit(0);"
    command = ["node", "--input-type=module", "-e", script, json.dumps(event)]
    calls = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        for line in node.stdout:
            calls.append(json.loads(line))
            node.stdin.write(json.dumps(answer(board, *calls[-1])).encode() + b"\n")
            node.stdin.flush()
    assert node.returncode == 0
    return calls


@pytest.mark.skipif(not shutil.which("node"), reason="the recipes need Node to run")
@pytest.mark.parametrize("recipe, name, payload, last_call", CASES)
def test_recipe(rig, recipe, name, payload, last_call):
    assert f"`{name}`" in RECIPES[recipe]
    if name.split(".")[0] not in ("chat", "eventsub", "stream"):
        jsonschema.validate(payload, EVENTS[name])
    board = strip(rig, zones=ZONES)
    if name == "button.pressed":
        board.wire({"button": "a", "down": True})
        rig.run(50)
    calls = calls_of(recipe, {"name": name, "payload": payload}, board)
    if last_call is None:
        assert not calls
    else:
        assert last_call.items() <= calls[-1][2].items()


def test_every_recipe_is_run_and_names_only_methods_that_exist():
    assert {case[0] for case in CASES} == set(RECIPES)
    called = set(re.findall(r'module\("board"\)\.request\("(.*?)"', PAGE))
    assert called and called <= set(METHODS)
