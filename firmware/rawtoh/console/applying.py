"""Puts a checked change of settings into effect. One that cannot run is undone."""

import asyncio
import gc

from micropython import const

from rawtoh.system import overlays
from rawtoh.system.steps import before_long_step

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.board import Board
    from rawtoh.settings.schema import Table

OVERLAY = True


async def apply(board: Board, changes: Table, plan: Table) -> None:
    resting = await _check_room(board, plan)
    try:
        failed = await _switch(board, plan, resting)
        if failed:
            cause = board.loader.failures[failed[0]]
            if cause.startswith("MemoryError") and board.state == "online":
                raise MemoryError  # so that it is tried again without the link
            raise ValueError("nothing was changed, as %s could not start: %s" % (failed[0], cause))
        await _save(changes, plan)
    except Exception:
        overlays.unload()
        await _switch(board, await _stored_plan(), plan["idle_levels"])
        raise
    board.settings_error = None


async def _stored_plan() -> Table:
    await _load_storage()
    from rawtoh.settings.plan import load

    await before_long_step()
    return load()


async def _load_storage() -> None:
    await asyncio.sleep_ms(0)
    from rawtoh.system import build, storage  # noqa: F401

    await asyncio.sleep_ms(0)


async def _check_room(board: Board, plan: Table) -> list:
    """Gives the levels that pins rest at now. A board that is over its limit may still shrink."""
    old = await _stored_plan()
    grows = sum(plan["costs"].values()) > sum(old["costs"].values())
    await asyncio.sleep_ms(0)
    if grows and not board.roomy:
        from rawtoh.settings.costs import shortage

        await asyncio.sleep_ms(0)
        problem = shortage(plan["chip"], plan["costs"], _needs_tls())
        if problem:
            raise ValueError("nothing was changed, as " + problem)
    return old["idle_levels"]


def _needs_tls() -> bool:
    from rawtoh.link.identity import load_identity
    from rawtoh.system.failure import Failure

    try:
        return not load_identity().ws_url.lower().startswith("ws:")
    except Failure:
        return True  # hosted Rawtoh is the default


def _pace_collections(board: Board, plan: Table) -> None:
    from rawtoh.system.chips import garbage_limit

    gc.threshold(garbage_limit(board.roomy, sum(plan["costs"].values())))


async def _switch(board: Board, plan: Table, resting: list) -> list[str]:
    overlays.drop()
    await asyncio.sleep_ms(0)
    _pace_collections(board, plan)
    overlays.drop()
    await before_long_step()
    from rawtoh.runtime.plans import switch

    await asyncio.sleep_ms(0)
    return await switch(board.loader, plan, resting)


async def _save(changes: Table, plan: Table) -> None:
    overlays.drop()
    await before_long_step()
    await _load_storage()
    from rawtoh.settings.plan import CHANGES, keep
    from rawtoh.system import storage

    await asyncio.sleep_ms(0)
    storage.save(CHANGES, changes)
    await before_long_step()
    keep(plan)
