"""Runs the cases of board/cases.py in fresh interpreters: desktop, emulated or on a board."""

import ast
import os
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from rawtoh_board import interpreter
from rawtoh_board.bench.table import duration
from rawtoh_board.build import bundle
from rawtoh_board.build.compiler import compile_all
from rawtoh_board.build.pack import pack
from rawtoh_board.device import dialog, ports
from rawtoh_board.device.repl import Repl, RunFailed
from rawtoh_board.errors import UserError
from rawtoh_board.sim import staging


class Runner(NamedTuple):
    run: Callable[..., tuple[float, float]]
    """From a case, a side, the samples and its arguments, a cost and bytes. Raises RunFailed."""
    show: Callable[[float], str]  # a cost, with its unit


_FOLDER = "bench.tmp"


def _files(march: str) -> dict[str, bytes]:
    cases = {
        f"bench/{path.name}": path.read_bytes()
        for path in (Path(__file__).parent / "board").glob("*.py")
    }
    peer = distribution("micropython-websockets").locate_file("micropython_websockets")
    library = {"websockets.py": Path(str(peer), "websockets.py").read_bytes()}
    files = bundle.build({}, march, cases) | compile_all(library, march, "-O3")
    del files["main.py"]
    return files


def _script(arguments: tuple) -> str:
    return f"from bench.cases import main\nmain(*{arguments!r})"


@contextmanager
def desktop() -> Iterator[Runner]:
    micropython = interpreter.install_micropython()
    if not micropython:
        raise UserError("MicroPython does not run on this computer; measure a board with --port.")
    with _unix_port(micropython, interpreter.MARCH, {}) as run:
        yield Runner(run, duration)


@contextmanager
def emulator(counter: Path) -> Iterator[Runner]:
    """A Pico W's files on 32-bit MicroPython. `counter` is qemu's plugin for instructions."""
    with _unix_port(interpreter.ARMHF, "armv6m", {"QEMU_PLUGIN": str(counter)}) as run:
        yield Runner(run, "{:,.0f}".format)


@contextmanager
def _unix_port(micropython: Path, march: str, counter: dict[str, str]) -> Iterator[Callable]:
    with tempfile.TemporaryDirectory(prefix="rawtoh-bench-") as folder:
        driver = {"neopixel.mpy": staging.simulator_files(march)["neopixel.mpy"]}
        bundle.write_files(_files(march) | driver, Path(folder))

        def run(*arguments: object) -> tuple[float, float]:
            with socket.create_server(("127.0.0.1", 0)) as probe:
                script = _script((probe.getsockname()[1], bool(counter), *arguments))
            with tempfile.TemporaryDirectory(dir=folder) as flash:
                done = subprocess.run(
                    [micropython, "-X", "heapsize=512K", "-c", script],
                    cwd=flash,
                    env=os.environ | counter | {"MICROPYPATH": f"{folder}:.frozen"},
                    capture_output=True,
                    text=True,
                )
            last_line = (done.stdout + done.stderr).strip().rpartition("\n")[2]
            if not last_line.startswith("="):
                raise RunFailed(last_line)
            return ast.literal_eval(last_line[1:])

        yield run


@contextmanager
def board(name: str) -> Iterator[Runner]:
    """Works in a folder of its own, so the board's firmware, key and settings are not touched."""
    with ports.connected(name, "bench") as port:
        repl = Repl(port)
        found = repl.interpreter()
        if found.flaw or not found.march:
            raise UserError("This board's MicroPython will not do; run `rawtoh-board flash` first.")
        dialog.say(f"Copying the benchmark to an {found.chip.label}, MicroPython {found.release}.")
        packed = pack(_files(found.march))  # or a Pico W's flash would be too small
        files = {f"{_FOLDER}/{path}": data for path, data in packed.items()}
        _remove_folder(repl)
        for folder in sorted({parent for path in files for parent in Path(path).parents[:-1]}):
            repl.make_folder(folder.as_posix())
        for path, data in files.items():
            repl.write(path, data)

        def run(*arguments: object) -> tuple[float, float]:
            script = _script((None, False, *arguments))
            return Repl(port).run(f"os.chdir({_FOLDER!r})\n{script}")[-1]

        try:
            yield Runner(run, duration)
        finally:
            _remove_folder(Repl(port))


def _remove_folder(repl: Repl) -> None:
    for path, digest in sorted(repl.survey({_FOLDER}).items(), reverse=True):
        (repl.remove if digest else repl.remove_folder)(path)
