"""Shows and changes settings."""

import asyncio

from micropython import const

from rawtoh.protocol import strict_json
from rawtoh.system import overlays
from rawtoh.system.steps import before_long_step

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.board import Board
    from rawtoh.settings.schema import Table


OVERLAY = True


async def config(board: Board, key: str = "", value: bytes = b"") -> object:
    if value and key.partition(".")[0] in ("chip", "image", ""):
        raise ValueError("only `rawtoh-board flash` changes the chip or the whole profile")
    try:
        return await _config(board, key, value)
    except MemoryError:
        if board.state != "online":
            raise
    await board.link.pause()  # for the heap that it holds
    try:
        return await _config(board, key, value)
    finally:
        board.link.resume()


async def _config(board: Board, key: str, value: bytes) -> object:
    changes = await _changes(key, value) if value else None
    overlays.drop()
    await before_long_step()
    settings, plan = await _resolve(changes)
    shown = _at(settings, key)
    del settings
    if changes is not None:
        overlays.drop()
        await before_long_step()
        from rawtoh.console.applying import apply

        await apply(board, changes, plan)
    elif shown is ...:
        raise ValueError("there is no setting %s; config alone shows them all" % key)
    return None if shown is ... else shown


async def _changes(key: str, value: bytes) -> Table:
    from rawtoh.settings.plan import changed

    await asyncio.sleep_ms(0)
    return changed(key, {} if value == b"default" else {key: _parsed(value)})


async def _resolve(changes: Table | None) -> tuple[Table, Table]:
    from rawtoh.settings import stored

    steps = stored.load() if changes is None else stored.resolve(changes)
    long_one_next = False
    try:
        while True:
            await (before_long_step() if long_one_next else asyncio.sleep_ms(0))
            long_one_next = next(steps)
    except StopIteration as end:
        return end.value


def _at(settings: object, key: str) -> object:
    for name in key.split(".") if key else ():
        settings = settings.get(name, ...) if isinstance(settings, dict) else ...
    return settings


def _parsed(text: bytes) -> object:
    """JSON where it is that, so that `60` is a number and `GRB` needs no quotes."""
    try:
        return strict_json.loads(text.lower() if text.isalpha() else text)
    except ValueError:
        if text[:1] in b"{[":
            raise
    from rawtoh.console.grammar import split

    return " ".join(split(text, len(text))[0])
