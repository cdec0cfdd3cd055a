"""Console commands that only tell."""

import asyncio

from micropython import const

from rawtoh.net.radio import station
from rawtoh.system.failure import Failure

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.board import Board

OVERLAY = True


async def help(board: Board) -> str:
    from rawtoh.console.grammar import COMMANDS

    await asyncio.sleep_ms(0)
    return "".join(
        "  %-30s %s\n" % (name + " " + usage, summary) for name, _, _, usage, summary in COMMANDS
    )


def _hub(board: Board) -> dict:
    from rawtoh.link.identity import load_identity

    failure = board.link.failure
    report = {
        "state": board.state,
        "error": failure and failure.cause,
        "advice": failure and failure.advice,
    }
    try:
        identity = load_identity()
        return dict(report, instance_id=identity.instance_id, hub=identity.ws_url)
    except Failure:
        return dict(report, instance_id=None, hub=None)


def _network(board: Board) -> dict:
    if station.isconnected():
        return {"ip": station.ifconfig()[0], "wifi": station.config("ssid")}
    from rawtoh.net.saved_networks import load_networks

    try:
        return {"ip": None, "wifi": load_networks()[0]["name"]}
    except (Failure, IndexError):
        return {"ip": None, "wifi": None}


def _name(board: Board) -> dict:
    from rawtoh.net.host import host_name

    return {"host": host_name() + ".local"}


async def status(board: Board) -> object:
    from rawtoh.upkeep.report import info, is_paired

    await asyncio.sleep_ms(0)
    report = info(board)
    report["paired"] = is_paired()
    # Each part imports code and may read the flash, so the lights get a turn in between.
    for part in _network, _name, _hub:
        await asyncio.sleep_ms(0)
        report.update(part(board))
    await asyncio.sleep_ms(0)
    return report
