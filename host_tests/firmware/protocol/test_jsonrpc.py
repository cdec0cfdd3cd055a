import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.properties import check_json, jsonrpc, strict_json, text

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**70), 2**70)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4)
    ),
    max_leaves=12,
)


def parse(message):
    return jsonrpc.parse(memoryview(message.encode()))


@given(VALUES, st.integers() | st.text(), st.sampled_from([None, 1]))
def test_a_request_gives_back_its_parts(params, call_id, indent):
    message = {"params": params, "other": {"id": 0}, "method": "m", "id": call_id, "jsonrpc": "2.0"}
    raw_id, method, got = parse(json.dumps(message, indent=indent))
    assert (json.loads(raw_id), method) == (call_id, "m")
    assert got == strict_json.loads(json.dumps(params).encode())


@settings(max_examples=400)
@given(VALUES, st.data())
def test_damaged_json_is_judged_as_cpython_judges_it(value, data):
    encoded = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "m", "params": value}).encode()
    at = data.draw(st.integers(0, len(encoded)))
    insert = data.draw(st.sampled_from([b"", *map(str.encode, '[]{},:"\\-+.0eEu n\n\0'), b"\xc3"]))
    check_json(encoded)
    check_json(encoded[:at] + insert + encoded[at + data.draw(st.integers(0, 2)) :])


def test_utf8_is_judged_as_cpython_judges_it():
    for lead in range(0x80, 0x100):
        for second in (0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0):
            for tail in (b"", b"\x80", b"\x80\x80", b"\x80a", b"\x80\x80\x80"):
                check_json(bytes([lead, second]) + tail)


@pytest.mark.parametrize(
    ("message", "call_id", "code"),
    [
        ("", b"null", -32700),
        ("[1,2}", b"null", -32700),
        ("{1:2}", b"null", -32700),
        ('{"jsonrpc":"2.0","id":1,"method":"m","params":[NaN]}', b"null", -32700),
        ('{"jsonrpc":"2.0","id":"\\x","method":"m"}', b"null", -32700),
        ('[{"jsonrpc":"2.0","id":1,"method":"ping"}]', b"null", -32600),
        ("[]", b"null", -32600),
        ("{}", b"null", -32600),
        ('"method"', b"null", -32600),
        ('{"id":7,"method":"m"}', b"7", -32600),
        ('{"jsonrpc":"2.0","id":7,"method":5}', b"7", -32600),
        ('{"jsonrpc":"2.0","id":[7],"method":"m"}', b"null", -32600),
        ('{"jsonrpc":"2.0","id":true,"method":"m"}', b"null", -32600),
    ],
)
def test_what_is_no_request_is_refused(message, call_id, code):
    got_id, method, error = parse(message)
    assert (got_id, method, error.code) == (call_id, "", code)


@pytest.mark.parametrize(
    "params",
    ["[" * 8000 + "]" * 8000, "[" + "0," * 8000 + "0]", "[" + "{}," * 400 + "0]", "9" * 9000],
    ids=["deep", "many", "heavy", "long number"],
)
def test_params_that_would_exhaust_the_heap_are_refused_by_their_id(params):
    call_id, method, error = parse(f'{{"jsonrpc":"2.0","method":"m","params":{params},"id":"z"}}')
    assert (call_id, method, error.code) == (b'"z"', "m", -32602)


def test_a_reply_has_no_method():
    assert parse('{"jsonrpc":"2.0","id":3,"result":"pong"}') == (b"3", None, "pong")
    _, method, error = parse('{"jsonrpc":"2.0","id":3,"error":{"code":1,"message":"no"}}')
    assert (method, error.message) == (None, "no")


@pytest.mark.parametrize("value", [float("nan"), [float("inf")]])
def test_what_has_no_json_form_is_not_written(value):
    with pytest.raises(ValueError):
        strict_json.dumps(value)


def test_outside_text_is_repeated_as_one_short_line():
    assert text.one_line("a\r\nok\x1b[2J\x9bë", 9) == "a  ok [2J..."
