"""The whole firmware under qemu, as the build compiles it for a chip, on a virtual clock."""

import json
import re
import resource
import struct
import subprocess
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

import ports
from stepped_hub import Connection, SteppedHub

from rawtoh_board.build.compiler import compile_all
from rawtoh_board.sim import staging

_DESK = Path(__file__).parent / "desk"
_HEAD = struct.Struct("<II")
_CONSOLE, _MACHINE_CODE, _MESSAGE = range(3)
_WIRES_PORT = 1
_BYTES_PER_NAME = 6
_TURN_MS = 100
_PATIENCE_MS = 120_000


class Chip(NamedTuple):
    march: str
    heap_areas: tuple[int, ...]
    has_system_heap: bool


CHIPS = {
    # Its 192,256 bytes, and the collector's tables.
    "rp2040": Chip("armv6m", (196_800,), False),
    # A third area would take the block of the system heap that TLS needs.
    "esp32": Chip("xtensawin", (56 * 1024, 56 * 1024), True),
    # These have more. The sizes here are round guesses on the low side.
    "rp2350": Chip("armv7emsp", (440 * 1024,), False),
    "esp32s3": Chip("xtensawin", (64 * 1024, 64 * 1024), True),
    "esp32c3": Chip("rv32imc", (64 * 1024, 64 * 1024), True),
}


class Heap(NamedTuple):
    """In bytes, after a collection. On an ESP32, TLS and machine code are not in `used`."""

    used: int
    free: int
    largest_free: int
    refusals: int  # allocations that have failed, even if the firmware coped
    tls: int
    tls_peak: int
    machine_code: int  # all that was ever loaded


class Names(NamedTuple):
    """Those that MicroPython has interned, the fakes' too."""

    kept: int
    unused_bytes: int  # of their table


class Work(NamedTuple):
    """The firmware's, without that of the fakes."""

    instructions: int  # outside collections. Only on a Pico, with count_instructions=True
    allocated: int  # bytes
    collections: int


class BoardError(Exception):
    """The board stopped, or did not do what was awaited. The message ends with its console."""


@cache
def _fakes() -> dict[str, bytes]:
    own = {name: (_DESK / name).read_bytes() for name in ("desktop.py", "turns.py")}
    sources = staging.simulator_files(None) | own
    return compile_all(sources, "armv6m")  # they have no machine code


def _with_folders(paths: list[str]) -> list[str]:
    folders = {f"{folder}/" for path in paths for folder in PurePosixPath(path).parents[:-1]}
    return sorted(folders) + paths


class EmulatedBoard:
    """Time stands still between calls. `heap_areas` replaces the chip's own."""

    def __init__(
        self,
        files: dict[str, bytes],
        wiring: dict[str, Any],
        hub: SteppedHub,
        heap_areas: tuple[int, ...] | None = None,
        count_instructions: bool = False,
    ) -> None:
        chip = CHIPS[wiring["chip"]]
        self.hub = hub
        self.now_ms = 0
        self.screen = ""
        self.wires_out: list[dict] = []
        self.machine_code_run: set[bytes] = set()
        self._connections: dict[int, Callable[[bytes], object]] = {}
        self._unsent = bytearray()
        self._wire_text = b""
        qemu, *arguments = ports.command(chip.march)
        plugin = ["-plugin", ports.plugin("count_instructions")] if count_instructions else []
        self._process = subprocess.Popen(
            [qemu, *plugin, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        # Or a crash would leave qemu's dump of the board in the working folder.
        resource.prlimit(self._process.pid, resource.RLIMIT_CORE, (0, 0))
        plan = {
            "heap_areas": heap_areas or chip.heap_areas,
            "has_system_heap": chip.has_system_heap,
            "page_bytes": 32 if chip.has_system_heap else 256,
            "date": int(time.time()),
            "desk": {"wiring": wiring, "inputs": [], "port": _WIRES_PORT, "cause": "power_on"},
            "fakes": list(_fakes()),
            "files": _with_folders(list(files)),
        }
        script = (_DESK / "power_on.py").read_bytes()
        for data in script, json.dumps(plan).encode(), *_fakes().values(), *files.values():
            self._send(_MESSAGE, data)
        self._exchange()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def _send(self, kind: int, data: bytes) -> None:
        self._unsent += _HEAD.pack(kind, len(data)) + data

    def _order(self, *message: object) -> None:
        self._send(_MESSAGE, json.dumps(message).encode())

    def _fail(self, what: str) -> BoardError:
        return BoardError(f"{what}\n{self.screen[-3000:]}")

    def _exchange(self) -> Any:
        """Sends all that waits, and listens until the board is idle or has given a value."""
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(self._unsent)
            self._process.stdin.flush()
        except BrokenPipeError:
            pass  # its last words follow
        self._unsent.clear()
        while head := self._process.stdout.read(_HEAD.size):
            kind, size = _HEAD.unpack(head)
            data = self._process.stdout.read(size)
            if kind == _CONSOLE:
                self.screen += data.decode(errors="replace")
            elif kind == _MACHINE_CODE:
                self.machine_code_run.add(data)
            elif kind != _MESSAGE:
                self._connections[kind](data)
            else:
                match json.loads(data):
                    case "dial", number, port:
                        self._accept(number, port)
                    case "idle", now_us:
                        self.now_ms = now_us / 1000
                        return None
                    case "value", value:
                        return value
        raise self._fail(f"The board stopped with status {self._process.wait()}.")

    def _accept(self, number: int, port: int) -> None:
        if port == _WIRES_PORT:
            self._cable = number
            self._connections[number] = self._read_wires
        else:
            connection = Connection(self.hub, lambda data: self._send(number, data))
            self._connections[number] = connection.receive

    def _read_wires(self, data: bytes) -> None:
        *lines, self._wire_text = (self._wire_text + data).split(b"\n")
        self.wires_out += map(json.loads, lines)

    def _turn(self, until_ms: float) -> None:
        self._order("run", round(until_ms * 1000))
        self._exchange()

    def run(self, duration_ms: float) -> None:
        end = self.now_ms + duration_ms
        while self.now_ms < end:
            self._turn(end)

    def until(self, condition: Callable[[], Any]) -> Any:
        end = self.now_ms + _PATIENCE_MS
        while not (value := condition()):
            if self.now_ms > end:
                raise self._fail("It never happened.")
            self._turn(self.now_ms + _TURN_MS)
        return value

    def evaluate(self, expression: str) -> Any:
        """Beside the fakes, where it takes none of the board's heap."""
        self._order("evaluate", expression)
        return self._exchange()

    def heap(self) -> Heap:
        return Heap(*self.evaluate("mcu.heap_figures()"))

    def names(self) -> Names:
        start = len(self.screen)
        self.evaluate("__import__('micropython').qstr_info()")
        _, kept, text_bytes, all_bytes = map(int, re.findall(r"=(\d+)", self.screen[start:]))
        return Names(kept, all_bytes - text_bytes - kept * _BYTES_PER_NAME)

    def turns_of(self, action: Callable[[], object]) -> list[Work]:
        """The work of each turn of the event loop meanwhile."""
        self.evaluate("__import__('turns').watch()")
        action()
        self._turn(self.now_ms + 1)
        return [Work(*turn) for turn in self.evaluate("__import__('turns').take()")]

    def wire(self, message: dict) -> None:
        self._send(self._cable, json.dumps([0, message]).encode() + b"\n")

    def dial_in(self, receive: Callable[[bytes], object]) -> Callable[[bytes], None]:
        """Connects to the port that the board listens on, and gives the way to send."""
        self._order("call", None)
        number = self._exchange()
        self._connections[number] = receive
        return lambda data: self._send(number, data)

    def datagram(self, port: int, data: bytes) -> None:
        self._order("datagram", port)
        self._send(_MESSAGE, data)

    def console(self, line: str) -> Any:
        """The value of an `ok` reply."""
        start = len(self.screen)
        self._send(_CONSOLE, line.encode() + b"\r")

        def replies() -> list[str]:
            lines = self.screen[start:].split("\n")[:-1]
            return [line for line in lines if line.startswith(("ok", "error: "))]

        reply = self.until(replies)[0].strip()
        if not reply.startswith("ok"):
            raise self._fail(f"`{line}` was refused.")
        return json.loads(reply.removeprefix("ok") or "null")

    def set_up(self) -> None:
        """Types what `rawtoh-board setup` does, and waits for the board to sign in."""
        secure = "s" if self.hub.tls else ""
        self.console("wifi Studio password")
        self.console("entropy " + "5a" * 32)
        self.console(f"enroll rth_e_{'x' * 43} http{secure}://localhost ws{secure}://localhost")
        self._await_sign_in(0)

    def reconnect(self) -> None:
        before = self.hub.sign_ins
        assert self.hub.link
        self.hub.link.close()
        self._await_sign_in(before)

    def _await_sign_in(self, earlier: int) -> None:
        self.until(lambda: self.hub.sign_ins > earlier)
        self.run(_TURN_MS)  # for the board to hear of it

    def reply_to(self, text: bytes, id: object = "call") -> dict:
        assert self.hub.link
        self.hub.link.send_text(text)
        return self.until(lambda: self.hub.replies.pop(id, None))

    def call(self, method: str, **params: object) -> Any:
        request = {"jsonrpc": "2.0", "id": "call", "method": method, "params": params}
        reply = self.reply_to(json.dumps(request, separators=(",", ":")).encode())
        if "error" in reply:
            raise self._fail(f"{method} was refused: {reply['error']}")
        return reply["result"]
