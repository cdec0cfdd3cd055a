"""What a broken hub might send, to real MicroPython with a board-sized heap."""

import json

import pytest

from support.frames import frame
from support.scripted_hub import ScriptedHub, pre_enroll
from support.sim_process import until


def call(params, method="lights.set_color"):
    return f'{{"jsonrpc":"2.0","id":7,"method":"{method}","params":{params}}}'


REFUSED = [
    (call("[" * 8000 + "]" * 8000), 7, -32602),
    (call('{"a":' * 2500 + "1" + "}" * 2500), 7, -32602),
    (call("[" + "{}," * 5400 + "0]"), 7, -32602),
    (call('{"color":[' + "1.5," * 4000 + "0]}"), 7, -32602),
    (call('{"color":"red","brightness":' + "9" * 16000 + "}"), 7, -32602),
    (call('{"color":"red","brightness":1e999}'), 7, -32602),
    (call('{"color":"' + "x" * 16000 + '"}'), 7, -32602),
    (call('{"color":"' + "\\n" * 8000 + '"}'), 7, -32602),
    (call('{"color":"' + "\\ud83d" * 2700 + '"}'), 7, -32602),
    (call('{"\\udc00":1}'), 7, -32602),
    (call("{}", "\\ud83d"), 7, -32601),
    (call("{}", "m" * 16000), 7, -32601),
    (call('{"color":"red"]'), None, -32700),
    (f"[{call('{}')}]", None, -32600),
    ("", None, -32700),
]
CLOSED = [
    (b"\x81\x7f" + (1 << 40).to_bytes(8, "big"), 1009),
    (b"\x81\x7e" + (16385).to_bytes(2, "big"), 1009),
    (frame(b"x" * 100, 0x01) + frame(b"x" * 100, 0x00) * 200, 1009),
    (frame(b"", 0x01) + frame(b"", 0x00) * 17000, 1009),
    (frame(b'"\xed\xa0\xbd"'), 1007),
    (frame(b"{}", 0x82), 1003),
    (frame(b"{}", 0xC1), 1002),
]


@pytest.fixture
def hub(real_sim, background):
    hub = background.serve(ScriptedHub())
    pre_enroll(real_sim.flash, hub.ws_url)
    real_sim.start("--heap", "224K")
    return hub


def test_a_bad_call_gets_a_short_error_and_the_link_stays(hub, background):
    async def talk():
        peer = await hub.signed_in_peer()
        for message, call_id, code in REFUSED * 3:
            peer.send({"id": 99, "result": "to a question that nobody asked"})
            reply = await peer.exchange(message)
            assert (reply["id"], reply["error"]["code"]) == (call_id, code), message[:80]
            assert len(json.dumps(reply)) < 400
        assert (await peer.call("lights.get_state"))["result"]["zones"][0]["look"] == "off"

    background.wait(talk())
    assert len(hub.accepted) == 1


def test_a_bad_frame_gets_its_close_code_and_the_board_comes_back(hub, real_sim, background):
    async def offend(data):
        peer = await hub.signed_in_peer()
        await peer.call("ping")
        peer.writer.write(data)
        code = await peer.receive()
        peer.writer.close()
        return code

    for data, code in CLOSED:
        assert background.wait(offend(data)) == code
        until(lambda: real_sim.status["state"] != "online")
        real_sim.console("connect")
    assert real_sim.count("[boot]") == 1
