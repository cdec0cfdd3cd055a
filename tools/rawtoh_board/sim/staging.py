"""Lays out the firmware and the fakes for an interpreter to import."""

from pathlib import Path

from rawtoh_board.build import bundle
from rawtoh_board.build.compiler import compile_all

_HERE = Path(__file__).parent


def simulator_files(march: str | None) -> dict[str, bytes]:
    """The fakes. For MicroPython they are compiled, so that they take little of its heap."""
    folders = ("fakes", "unix") if march else ("fakes",)
    sources = {
        path.name: path.read_bytes() for name in folders for path in (_HERE / name).glob("*.py")
    }
    return compile_all(sources, march) if march else sources


def stage(folder: Path, addons: dict[str, Path], march: str | None) -> None:
    bundle.write_files(bundle.build(addons, march) | simulator_files(march), folder)
