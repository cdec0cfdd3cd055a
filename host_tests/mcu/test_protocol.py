"""The protocol layer's viper code on 32-bit words, against CPython and `websockets`."""

import itertools
import json
import random

import harness
import pytest
from websockets.frames import Frame
from websockets.streams import StreamReader


@pytest.fixture(scope="module")
def answers():
    """Runs a script's `answer(data)` on each input, and gives the printed answers."""
    files = harness.compiled("rawtoh/protocol/*.py") | {"hashlib.py": ""}

    def run(script, inputs):
        lines = "".join(data.hex() + "\n" for data in inputs)
        script += "\nfor line in open('inputs'): print(answer(bytes.fromhex(line.strip())))"
        return harness.run(script, files | {"inputs": lines}, heap=1 << 20).splitlines()

    return run


def accepts(parse, data):
    try:
        parse(data)
    except ValueError:
        return False
    return True


def unmasked(wire):
    reader = StreamReader()
    reader.feed_data(wire)
    with pytest.raises(StopIteration) as parsed:
        next(Frame.parse(reader.read_exact, mask=True))
    assert not reader.buffer
    return parsed.value.value.data


def test_frames_are_masked_at_every_length_and_alignment(answers):
    generator = random.Random(6455)
    payloads = [generator.randbytes(size) for size in [*range(300), 16_384]]
    script = """
from rawtoh.protocol.websocket import TEXT, Sender
sender = Sender()

def answer(data):
    view, cut = memoryview(data), len(data) // 3
    return sender.frame(TEXT, (view[:cut], view[cut:])).hex()
"""
    assert [unmasked(bytes.fromhex(line)) for line in answers(script, payloads)] == payloads


def test_utf8_check(answers):
    edges = b"\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xff"
    tails = [b"", b"\x80", b"\xbf\xbf", b"\x80\x7f", b"\xc0\x80", b"\x80\x80\x80"]
    inputs = [b"", "aé€😀".encode(), *(bytes([lead]) for lead in range(256))]
    inputs += [
        bytes(pair) + tail for pair in itertools.product(range(256), edges) for tail in tails
    ]
    script = "from rawtoh.protocol.text import is_utf8 as answer"
    assert answers(script, inputs) == [str(accepts(bytes.decode, data)) for data in inputs]


def test_json_grammar(answers):
    generator = random.Random(8259)
    samples = [
        b'{"id": -12, "params": {"colors": ["red", 0.5e-3, [], {}], "on": true}, "x": null}',
        b'[[[[[[[[[[[[{"deep": [false, 10E+2]}]]]]]]]]]]]]',
        b'"text"',
        b"0.25",
    ]
    inputs = list(samples)
    for _ in range(4000):
        text = bytearray(generator.choice(samples))
        at = generator.randrange(len(text))
        noise = generator.choices(b'{}[]:," \n\x01-+.019eEtn', k=generator.randrange(3))
        text[at : at + generator.randrange(3)] = noise
        inputs.append(bytes(text))
    script = """
from rawtoh.protocol.strict_json import scan

def answer(data):
    try:
        scan(data)
    except ValueError:
        return False
    return True
"""
    expected = [str(accepts(json.loads, text.decode())) for text in inputs]
    assert min(expected.count("True"), expected.count("False")) > 500
    assert answers(script, inputs) == expected


def test_json_nested_deeper_than_a_word_has_bits_is_too_complex(answers):
    depths = [1, 16, 17, 31, 32, 33, 64, 65, 1000]
    inputs = [b'{"a":' * depth + b"0" + b"}" * depth for depth in depths]
    script = "from rawtoh.protocol.strict_json import scan\nanswer = lambda d: bool(scan(d)[1])"
    assert answers(script, inputs) == [str(depth > 16) for depth in depths]
