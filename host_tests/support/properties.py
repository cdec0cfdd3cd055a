"""What must hold for any bytes at all. The property tests and the fuzzer both check these."""

import json
import re

from websockets.exceptions import ProtocolError
from websockets.frames import Close, Opcode
from websockets.protocol import CLIENT, OPEN, Protocol

from rawtoh_board.sim.cpython import load_pure

websocket = load_pure("rawtoh.protocol.websocket")
strict_json = load_pure("rawtoh.protocol.strict_json")
jsonrpc = load_pure("rawtoh.protocol.jsonrpc")
http = load_pure("rawtoh.protocol.http")
dns = load_pure("rawtoh.protocol.dns")
text = load_pure("rawtoh.protocol.text")
editor = load_pure("rawtoh.console.editor")
grammar = load_pure("rawtoh.console.grammar")
color = load_pure("rawtoh.addons.lights.color")


def pieces(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def receive(data, size=512):
    """Our reading of a server's bytes: (opcode, payload) pairs, then a close code if refused."""
    receiver, seen, data = websocket.Receiver(), [], memoryview(data)
    try:
        while data:
            space = receiver.space()
            count = min(size, len(space), len(data))
            assert count, "the receiver has no room and wants no more"
            space[:count], data = data[:count], data[count:]
            receiver.received(count)
            while opcode := receiver.take():
                if opcode == websocket.CLOSE:
                    return [*seen, (opcode, websocket.close_code(receiver.payload))]
                seen.append((opcode, bytes(receiver.payload)))
    except websocket.ProtocolError as error:
        seen.append(error.args[0])
    return seen


def _peer_receives(data):
    """The same by `websockets`, up to the first thing that it or we must refuse."""
    peer, seen, message = Protocol(CLIENT, state=OPEN, max_size=16384), [], b""
    peer.receive_data(data)
    for frame in peer.events_received():
        if frame.opcode is Opcode.CLOSE:
            return [*seen, (8, Close.parse(frame.data).code)], False
        if frame.opcode in (Opcode.PING, Opcode.PONG):
            seen.append((frame.opcode.value, bytes(frame.data)))
            continue
        message += frame.data
        if frame.opcode is Opcode.BINARY or (frame.fin and not is_utf8(message)):
            return seen, True
        if frame.fin:
            seen, message = [*seen, (1, message)], b""
    if "incomplete fragmented message" in str(peer.parser_exc):
        return None, False  # the RFC allows a close between fragments, and they do not
    return seen, isinstance(peer.parser_exc, ProtocolError | UnicodeError)


def check_websocket(data):
    ours = receive(data)
    assert receive(data, 1) == ours
    theirs, refused = _peer_receives(data)
    if theirs is None:
        return
    if ours[-1:] == [1002] and re.search(rb"[\x88-\x8a][\x7e\x7f]", data):
        # They allow a control frame's length in a long form, which the RFC does not.
        theirs = theirs[: len(ours) - 1]
    assert [each for each in ours if isinstance(each, tuple)] == theirs
    # We may refuse sooner: on a frame's first bytes, where they wait for all of it.
    if refused:
        assert ours[-1] in (1002, 1003, 1007, 1009)


def is_utf8(data):
    return data.decode(errors="ignore").encode() == data


def _refuse(constant):
    raise ValueError(constant)


def strict_loads(data):
    return json.loads(data.decode(), parse_constant=_refuse)


def _without_lone_surrogates(value):
    return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))


def check_json(data):
    assert bool(text.is_utf8(data)) == is_utf8(data)
    if not is_utf8(data):
        return
    try:
        mended, too_complex = strict_json.scan(data)
    except ValueError:
        mended = too_complex = None
    if not too_complex:
        try:
            expected = strict_loads(data)
        except (ValueError, RecursionError):
            assert mended is None
        else:
            assert strict_loads(bytes(mended)) == _without_lone_surrogates(expected)

    call_id, method, value = jsonrpc.parse(memoryview(data))
    if call_id and method is not None:
        outcome = value if isinstance(value, jsonrpc.RpcError) else method
        reply = strict_loads(b"".join(jsonrpc.reply(call_id, outcome)))
        assert isinstance(reply["id"], str | int | float | None)


def read_response(data, size, wants_body=True):
    response = http.Response(wants_body)
    try:
        next(piece for piece in [*pieces(data, size), b""] if response.feed(piece))
    except ValueError:
        return None
    return response


def check_http(data):
    whole, trickled = read_response(data, 256), read_response(data, 1)
    assert (whole is None) == (trickled is None)
    if whole:
        assert 100 <= whole.status <= 999
        assert (whole.status, whole.headers) == (trickled.status, trickled.headers)
        assert whole.body[:4096] == trickled.body[:4096]


def check_dns(data):
    assert re.fullmatch(r"(\d+(\.\d+){3})?", dns.address(data[:2], data) or "")


def check_console(data):
    line_editor = editor.LineEditor()
    for key in pieces(data + b"\r", 1):
        line_editor.feed(key)
        if line_editor.finished and (line := line_editor.take()).strip():
            assert not re.search(rb"[\x00-\x1f\x7f]", line)
            try:
                name, _, _ = grammar.parse(line)
            except ValueError:
                continue
            assert name in [command[0] for command in grammar.COMMANDS]


def check_color(data):
    try:
        assert 0 <= color.parse(data.decode(errors="ignore")) <= 0xFFFFFF
    except jsonrpc.RpcError as error:
        assert error.code == -32602 and len(error.message) < 120


CHECKS = check_websocket, check_json, check_http, check_dns, check_console, check_color
