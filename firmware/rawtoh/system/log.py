"""Log lines on the serial port. Each starts with `[`, which no console reply does."""

import io
import sys

from micropython import const

from rawtoh.protocol.text import one_line

_MAX_HELD = const(16)

_held: list[str] | None = None


def log(source: str, text: object) -> None:
    line = "[%s] %s" % (source, one_line(text, 240))
    if _held is None:
        print(line)
    else:
        _held.append(line)
        if len(_held) > _MAX_HELD:
            _held.pop(0)


def traceback(error: BaseException) -> str:
    text = io.StringIO()
    sys.print_exception(error, text)  # type: ignore
    return text.getvalue().strip()  # type: ignore


def log_exception(source: str, error: BaseException) -> None:
    for line in traceback(error).split("\n"):
        log(source, line)


def hold(typing: bool) -> None:
    """Keep log lines out of the middle of a line that is being typed."""
    global _held
    if not typing:
        for line in _held or ():
            print(line)
        _held = None
    elif _held is None:
        _held = []
