"""Reads lines from the serial port without ever blocking the event loop."""

import asyncio
import select
import sys

from micropython import const

from rawtoh.system import overlays
from rawtoh.system.log import hold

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
    editor = None
    while key := await reader.read(1):
        # Most boards are never typed at, and then the console costs no heap.
        editor = editor or overlays.swap_in("console.editor").LineEditor()
        echo = editor.feed(key)
        for _ in range(_KEYS_PER_TURN):
            if editor.finished or not poller.poll(0) or not (key := keyboard.read(1)):
                break
            echo += editor.feed(key)
        screen.write(echo)
        hold(bool(editor.line) and not editor.finished)
        if editor.finished:
            if not await overlays.swap_in("console.commands").execute(board, editor.take()):
                return
            overlays.unload()
