"""Takes the keys of one line from the serial port, and echoes them."""

import select
import sys

from micropython import const

from rawtoh.console.editor import LineEditor
from rawtoh.system.log import hold

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

OVERLAY = True

# Other tasks get a turn this often during a long paste.
_KEYS_PER_TURN = const(64)


async def read_line(reader: Any, key: bytes) -> tuple[bytes | None, bytes]:
    """The line that starts with this key, as `take` gives it, and the key that ended it."""
    keyboard, screen = sys.stdin.buffer, sys.stdout.buffer  # type: ignore
    poller = select.poll()
    poller.register(keyboard, select.POLLIN)
    editor = LineEditor()
    while key:
        echo = editor.feed(key)
        for _ in range(_KEYS_PER_TURN):
            if editor.finished or not poller.poll(0) or not (key := keyboard.read(1)):
                break
            echo += editor.feed(key)
        screen.write(echo)
        hold(bool(editor.line) and not editor.finished)
        if editor.finished:
            line = editor.take()
            return line if line is None or line.strip() else b"", key
        key = await reader.read(1)
    return b"", key
