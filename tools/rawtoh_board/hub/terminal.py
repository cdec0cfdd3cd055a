"""The hub at a terminal: a log of its traffic, and commands to type."""

import asyncio
import contextlib
import socket
import sys
import threading
import time
from pathlib import Path

from rawtoh_board.errors import UserError
from rawtoh_board.hub import jsonrpc
from rawtoh_board.hub.journal import Entry
from rawtoh_board.hub.jsonrpc import RpcError
from rawtoh_board.hub.server import DISCONNECTED, Hub

HELP = """\
  token               a new enroll line
  call METHOD [JSON]  call the board that connected last
  4000                disconnect it, as a user would
  4001                enroll its instance again with another key
  quit"""


async def run(host: str, port: int, manifest: Path) -> None:
    hub = Hub(host, port, subscribe=_event_names(manifest))
    hub.listeners.append(_log)
    try:
        try:
            await hub.start()
        except OSError as error:
            raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error
        _invite(hub)
        print(f"Commands:\n{HELP}", flush=True)
        lines = _typed_lines()
        while (line := await lines.get()) != "quit":
            try:
                await _obey(hub, line)
            except (RpcError, ValueError) as error:
                print(f"error: {printable(str(error))}", flush=True)
    finally:
        await hub.stop()


def printable(text: str) -> str:
    """Spells out control characters, so that a board cannot steer the terminal or forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def reachable_address(host: str) -> str:
    """What a board should dial to reach a hub that listens on `host`."""
    if host != "0.0.0.0":
        return host
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            # This sends nothing: it asks which interface leads to an address kept for examples.
            probe.connect(("192.0.2.1", 9))
        except OSError as error:
            raise UserError("No network found: give --host this machine's address.") from error
        return probe.getsockname()[0]


def _event_names(manifest: Path) -> list[str]:
    try:
        return [event["name"] for event in jsonrpc.loads(manifest.read_bytes())["x-events"]]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise UserError(f"{manifest} is not a readable manifest with x-events: {error}") from error


async def _obey(hub: Hub, line: str) -> None:
    match line.split(maxsplit=2):
        case []:
            pass
        case ["token"]:
            _invite(hub)
        case ["call", method, *text]:
            try:
                params = jsonrpc.loads(text[0]) if text else None
            except ValueError as error:
                raise ValueError(f"The parameters are not JSON: {error}") from error
            board = hub.latest()
            with contextlib.suppress(RpcError):  # the log shows results and errors alike
                await hub.call(method, params, board)
        case ["4000"]:
            await hub.disconnect(DISCONNECTED)
        case ["4001"]:
            hub.replace_key(hub.latest())
        case _:
            print(HELP, flush=True)


def _invite(hub: Hub) -> None:
    line = hub.enroll_line(host=reachable_address(hub.host))
    print("Paste this into a board's console. It works once, within 15 minutes:\n")
    print(f"{line}\n", flush=True)


def _log(entry: Entry) -> None:
    board = (entry.instance_id or "-")[:8]
    print(f"{time.strftime('%X')} {board:8} {entry.kind:9} {printable(entry.text)}", flush=True)


def _typed_lines() -> asyncio.Queue[str]:
    """The end of input is not a command: a hub in the background keeps serving."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str] = asyncio.Queue()

    def read() -> None:
        # Unbuffered, since a thread that holds sys.stdin's lock aborts the interpreter's exit.
        for line in open(sys.stdin.fileno(), "rb", buffering=0, closefd=False):  # noqa: SIM115
            loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace").strip())

    threading.Thread(target=read, daemon=True).start()
    return lines
