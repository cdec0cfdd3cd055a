"""The simulator as a child process, reached as a user would: by its console and its wires."""

import asyncio
import contextlib
import json
import socket
import sys
from collections.abc import AsyncIterator, Callable
from tempfile import TemporaryDirectory
from typing import Any

from rawtoh_board.errors import UserError

_REPLY_WITHIN_S = 60
_EXIT_WITHIN_S = 5


class ConsoleError(UserError):
    """The board answered `error:`, or did not answer."""


class SimulatedBoard:
    def __init__(self, on_log: Callable[[str], None], on_wire: Callable[[dict], None]) -> None:
        self._on_log = on_log
        self._on_wire = on_wire
        self._typing = asyncio.Lock()
        self._typed: str | None = None
        self._replies: asyncio.Queue[str | None] = asyncio.Queue()

    @contextlib.asynccontextmanager
    async def running(self, profile: str, cpython: bool) -> AsyncIterator[None]:
        port = _free_port()
        with TemporaryDirectory(prefix="rawtoh-flash-") as flash:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "rawtoh_board", "sim", "--dir", flash),
                *("--wires", str(port), "--board", profile, *(["--cpython"] if cpython else [])),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the demo, which then stops the board
            )
            assert self._process.stdin and self._process.stdout
            self._keyboard = self._process.stdin
            readers = [asyncio.create_task(self._read_console(self._process.stdout))]
            try:
                # The first start may install MicroPython, which takes as long as it takes.
                await self.console("status", timeout=None)
                outputs, self._inputs = await asyncio.open_connection("127.0.0.1", port)
                readers.append(asyncio.create_task(self._read_wires(outputs)))
                with contextlib.closing(self._inputs):
                    yield
            finally:
                self._keyboard.close()
                try:
                    await asyncio.wait_for(self._process.wait(), _EXIT_WITHIN_S)
                except TimeoutError:
                    self._process.terminate()
                for reader in readers:
                    reader.cancel()

    async def exited(self) -> int:
        return await self._process.wait()

    async def console(self, line: str, timeout: float | None = _REPLY_WITHIN_S) -> Any:
        async with self._typing:
            self._typed = line
            self._keyboard.write(line.encode() + b"\n")
            try:
                reply = await asyncio.wait_for(self._replies.get(), timeout)
            except TimeoutError:
                raise ConsoleError("The simulated board does not answer.") from None
        if reply is None:
            self._replies.put_nowait(None)
            raise ConsoleError("The simulator has stopped.")
        if reply.startswith("error: "):
            raise ConsoleError(reply.removeprefix("error: "))
        return json.loads(reply.removeprefix("ok") or "null")

    def wire(self, change: dict) -> None:
        self._inputs.write(json.dumps(change).encode() + b"\n")

    async def _read_console(self, screen: asyncio.StreamReader) -> None:
        echoed = False  # only a line after our own echo is a reply: an add-on may print "ok" too
        async for data in screen:
            line = data.decode(errors="replace").rstrip()
            if line == self._typed:
                echoed, self._typed = True, None
            elif echoed and (line == "ok" or line.startswith(("ok ", "error: "))):
                echoed = False
                self._replies.put_nowait(line)
            elif line:
                self._on_log(line)
        self._replies.put_nowait(None)

    async def _read_wires(self, outputs: asyncio.StreamReader) -> None:
        with contextlib.suppress(ConnectionError):
            async for line in outputs:
                self._on_wire(json.loads(line))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
