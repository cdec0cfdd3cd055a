"""Console commands that need no network."""

import asyncio

from micropython import const

from rawtoh.protocol import strict_json

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.board import Board

OVERLAY = True


async def call(board: Board, method: str, params: bytes = b"null") -> object:
    return await board.registry.call(method, strict_json.loads(params))


async def time(board: Board, seconds: str = "") -> object:
    from rawtoh.system import build, storage  # noqa: F401 (the clock's imports, a turn ahead)

    await asyncio.sleep_ms(0)
    from rawtoh.net import clock

    await asyncio.sleep_ms(0)
    if seconds:
        if not (seconds.isdigit() and len(seconds) <= 10):
            raise ValueError("the time is a count of seconds since 1970")
        clock.set_to(int(seconds))
    return clock.now()
