"""The whole simulated board, timed from outside. Each figure includes the host's share."""

import asyncio
import contextlib
import json
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from rawtoh_board.bench.table import Row, duration, print_table
from rawtoh_board.errors import UserError
from rawtoh_board.hub import Entry, Hub, RpcError
from rawtoh_board.profile import builtin_profiles
from rawtoh_board.sim.process import SimulatedBoard

_IDLE_S = 20  # two rounds of pings
_METHODS = {
    "ping": {},
    "device.info": {},
    "device.identify": {},
    "inputs.get_state": {},
    "encoder.set_value": {"encoder": "knob", "value": 7},
    "sensor.read": {},
}
_LINES = (
    *("help", "status", "scan", "config", "config lights.max_ma 600", "time", "entropy 00ff"),
    *("call lights.off", "connect", "wifi Studio password"),
)


async def _timed(work: Callable[[], Awaitable[object]], samples: int, pause_s: float = 0) -> str:
    times = []
    for _ in range(samples):
        await asyncio.sleep(pause_s)
        began = time.perf_counter()
        await work()
        times.append(time.perf_counter() - began)
    return duration(median(times) * 1e6)


class _Desk:
    def __init__(self, samples: int) -> None:
        self._samples = samples
        self._frame = asyncio.Event()
        self._event = asyncio.Event()
        self._turn = 0
        self._down = False
        self.hub = Hub(subscribe=["button.pressed", "button.released", "sensor.temperature"])
        self.hub.listeners.append(self._on_entry)
        self.board = SimulatedBoard(lambda _: None, lambda _: self._frame.set())

    def _on_entry(self, entry: Entry) -> None:
        if entry.text.startswith("button."):
            self._event.set()

    async def rows(self) -> AsyncIterator[Row]:
        board, hub, samples = self.board, self.hub, self._samples
        few = samples // 5 + 1
        await board.console("wifi Studio password")
        yield "`enroll`, until online", await _timed(self._enroll, few)
        yield "`reboot`, until online", await _timed(self._reboot, few)
        yield "Idle and online, of one core", await self._idle()
        # The pauses outlast the transition and the flash limit, and suit the hub's rate limit.
        yield "From a call to the changed LEDs", await _timed(self._change_color, samples, 0.4)
        yield "From a button's edge to the hub", await _timed(self._move_button, samples, 0.15)
        for method, params in _METHODS.items():
            yield f"`{method}`", await _timed(partial(hub.call, method, params), samples)
        for name, text in ("letters", "x"), ("escapes", "\n"):
            for kilobytes in 1, 16:
                params = {"color": text * (kilobytes * 990 // (len(json.dumps(text)) - 2))}
                work = partial(self._refused, params)
                yield f"Refusing {kilobytes} KB of {name}", await _timed(work, samples)
        for line in _LINES:
            yield f"Console: `{line}`", await _timed(partial(board.console, line), few)
        for kilobytes in 1, 16:
            line = "call lights.off {" + " " * (kilobytes * 1000) + "}"
            work = partial(board.console, line)
            yield f"Console: a line of {kilobytes} KB", await _timed(work, few)
        yield "Console: `forget yes`", await _timed(lambda: board.console("forget yes"), 1)

    async def _until_online_anew(self, line: str) -> None:
        before = self.hub.registrations
        await self.board.console(line)
        while self.hub.registrations == before:
            await asyncio.sleep(0.001)
        await self.hub.wait_online()

    async def _enroll(self) -> None:
        await self._until_online_anew(self.hub.enroll_line())

    async def _reboot(self) -> None:
        await self._until_online_anew("reboot")

    async def _idle(self) -> str:
        before = await self.hub.call("cpu.microseconds")
        await asyncio.sleep(_IDLE_S)
        return f"{(await self.hub.call('cpu.microseconds') - before) / (_IDLE_S * 1e6):.2%}"

    async def _change_color(self) -> None:
        self._turn += 1
        self._frame.clear()
        await self.hub.notify("lights.set_color", {"color": ("red", "blue")[self._turn % 2]})
        await self._frame.wait()

    async def _move_button(self) -> None:
        self._down = not self._down
        self._event.clear()
        self.board.wire({"button": "a", "down": self._down})
        await self._event.wait()

    async def _refused(self, params: dict[str, str]) -> None:
        with contextlib.suppress(RpcError):
            await self.hub.call("lights.set_color", params)


async def _command(*arguments: str) -> asyncio.subprocess.Process:
    program = (sys.executable, "-m", "rawtoh_board")
    return await asyncio.create_subprocess_exec(
        *program, *arguments, stdout=asyncio.subprocess.PIPE
    )


async def _finished(*arguments: str) -> None:
    process = await _command(*arguments)
    await process.communicate()
    if process.returncode:
        raise UserError(f"`rawtoh-board {arguments[0]}` failed, so it cannot be timed.")


async def _host_rows(folder: Path) -> AsyncIterator[Row]:
    for command in "--help", "manifest":
        yield f"`rawtoh-board {command}`", await _timed(partial(_finished, command), 5)
    simulator = await _command("sim", "--serial", "--dir", str(folder / "flash"))
    try:
        assert simulator.stdout
        port = (await simulator.stdout.readline()).split()[-1].decode()
        for title in "`flash`, onto bare MicroPython", "`flash`, again":
            yield title, await _timed(lambda: _finished("flash", "--port", port), 1, 0.5)
    finally:
        simulator.terminate()
        await simulator.wait()


async def _all_rows(samples: int) -> list[Row]:
    desk = _Desk(samples)
    with TemporaryDirectory(prefix="rawtoh-bench-") as folder:
        probe = json.dumps(str(Path(__file__).parent / "board" / "cpu_time.py"))
        profile = Path(folder, "bench.toml")
        profile.write_text(
            f"{builtin_profiles()['simulator'].read_text()}[addons.cpu]\nfile = {probe}"
        )
        await desk.hub.start()
        try:
            async with desk.board.running(str(profile), cpython=False):
                rows = [row async for row in desk.rows()]
        finally:
            await desk.hub.stop()
        return rows + [row async for row in _host_rows(Path(folder))]


def time_from_outside(samples: int) -> None:
    print_table(
        "The whole simulator, from outside", ["Work", "Time"], asyncio.run(_all_rows(samples))
    )
