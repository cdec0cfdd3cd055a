"""A coverage-guided run over every parser: `make fuzz`. Arguments go to libFuzzer."""

import sys
import tempfile
from pathlib import Path

import atheris

from support.properties import CHECKS

SEEDS = (
    b"\x01\x02he\x89\x01p\x80\x03llo\x88\x02\x0f\xa0",
    b'{"jsonrpc":"2.0","id":-1.5e3,"method":"a","params":{"b":["\\ud83d\\ude00",true,null]}}',
    b"HTTP/1.1 100 \r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2;x\r\n{}\r\n0\r\n",
    b"id\x81\x80\0\1\0\1\0\0\0\0\1a\0\0\1\0\1\xc0\x0c\0\1\0\1\0\0\0\0\0\4\1\2\3\4",
    b'wifi "a \\" b" c\x1b[A\x7f\r\ncall a {}\n',
    b"hsla(120deg 50% 50% / 0.5)",
)


def check(data):
    if data:
        CHECKS[data[0] % len(CHECKS)](data[1:])


if __name__ == "__main__":
    check(bytes([5]) + SEEDS[5])  # loads the colour parser's lazy half, so it is instrumented too
    atheris.instrument_all()
    corpus = Path(tempfile.mkdtemp())
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(bytes([number]) + seed)
    atheris.Setup([*sys.argv, str(corpus)], check)
    atheris.Fuzz()
