"""Reads lines from the serial port without ever blocking the event loop."""

import asyncio
import select
import sys

from micropython import const

from rawtoh.console.editor import LineEditor
from rawtoh.system import log

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

# Other tasks get a turn this often during a long paste.
_KEYS_PER_TURN = const(64)


async def serve(board: Any) -> None:
    """Returns when the user asks for the REPL, or the input ends."""
    keyboard, screen = sys.stdin.buffer, sys.stdout.buffer  # type: ignore
    reader = asyncio.StreamReader(keyboard)  # type: ignore
    poller = select.poll()
    poller.register(keyboard, select.POLLIN)
    editor = LineEditor()
    while key := await reader.read(1):
        echo = editor.feed(key)
        for _ in range(_KEYS_PER_TURN):
            if editor.finished or not poller.poll(0) or not (key := keyboard.read(1)):
                break
            echo += editor.feed(key)
        screen.write(echo)
        log.hold(bool(editor.line) and not editor.finished)
        if editor.finished:
            # Most boards are never typed at, and then the commands cost no heap.
            from rawtoh.console.commands import execute

            if not await execute(board, editor.take()):
                return
