"""Reads lines from the serial port without ever blocking the event loop."""

import asyncio
import os
import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from rawtoh.board import Board


async def _read_line(reader: Any, key: bytes) -> tuple[bytes | None, bytes]:
    """Apart, as is _answer, so that the overlay is not held on to."""
    from rawtoh.console.keys import read_line

    return await read_line(reader, key)


async def _answer(board: Board, line: bytes | None) -> None:
    await asyncio.sleep_ms(0)
    from rawtoh.console.commands import execute

    print(await execute(board, line))


async def serve(board: Board) -> None:
    """Returns when the firmware is to stop, or the input ends."""
    if "pairing.json" in os.listdir():
        from rawtoh.console.lan import listen

        listen(board)
    reader = asyncio.StreamReader(sys.stdin.buffer)  # type: ignore
    last = b""
    while not board.ended.is_set() and (key := await reader.read(1)):
        if last + key != b"\r\n":
            try:
                line, key = await _read_line(reader, key)
                if line != b"":
                    await _answer(board, line)
            except MemoryError:
                print("error: out of memory")
            line = None
        last = key
